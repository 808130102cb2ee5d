//! Runs ruby/spec under the real mspec, compiled, and counts its passes against CRuby's.

mod compare;
mod run;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use rayon::prelude::*;

use compare::Failure;
use run::{Driver, FileRun};

/// These reach beyond what they set up. The first, run as root, changes the priority of all the
/// user's processes. The others connect to, or look up, hosts and ports that are not their own.
const INTRUSIVE_FILES: [&str; 9] = [
    "core/process/setpriority_spec.rb",
    "library/socket/ipsocket/getaddress_spec.rb",
    "library/socket/socket/connect_nonblock_spec.rb",
    "library/socket/socket/connect_spec.rb",
    "library/socket/socket/getaddrinfo_spec.rb",
    "library/socket/socket/tcp_spec.rb",
    "library/socket/tcpsocket/initialize_spec.rb",
    "library/socket/tcpsocket/open_spec.rb",
    "library/socket/udpsocket/connect_spec.rb",
];

const SHARED_FIXTURES: [&str; 2] =
    ["fixtures/code/**/*.rb", "core/module/fixtures/autoload_empty.rb"];

#[derive(Parser)]
#[command(about = "Runs ruby/spec, compiled, and counts its passes against CRuby's")]
struct Options {
    /// A checkout of ruby/spec
    #[arg(long, value_name = "DIR")]
    specs: PathBuf,
    /// A checkout of mspec
    #[arg(long, value_name = "DIR")]
    mspec: PathBuf,
    /// The compiler, by its absolute path, and its options
    #[arg(long, value_name = "CMD")]
    compiler: String,
    /// CRuby, by its absolute path. Only the examples that it passes count
    #[arg(long, value_name = "CMD")]
    ruby: String,
    /// Keep CRuby's results here, and reuse them
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Print each failure
    #[arg(long)]
    failures: bool,
    /// Fail unless the failures are exactly those listed in this folder
    #[arg(long, value_name = "DIR")]
    known: Option<PathBuf>,
    /// Rewrite the lists of known failures instead
    #[arg(long, requires = "known")]
    update: bool,
    /// Give up on a spec file after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 20)]
    timeout: u32,
    /// Folders or spec files inside ruby/spec, such as core/array
    #[arg(required = true)]
    targets: Vec<String>,
}

struct FileReport {
    /// The path inside ruby/spec.
    name: String,
    expected_count: usize,
    failures: Vec<Failure>,
    run: FileRun,
}

fn main() -> Result<ExitCode> {
    let mut options = Options::parse();
    options.specs = options.specs.canonicalize().context("cannot find ruby/spec")?;
    options.mspec = options.mspec.canonicalize().context("cannot find mspec")?;

    let (mut passed, mut expected, mut is_as_known) = (0, 0, true);
    for target in &options.targets {
        let target = target.trim_end_matches('/');
        let reports = run_target(&options, target).with_context(|| format!("in {target}"))?;
        let count: usize = reports.iter().map(|report| report.expected_count).sum();
        let failed: usize = reports.iter().map(|report| report.failures.len()).sum();
        if options.failures {
            reports.iter().for_each(print_failures);
        }
        print_count(target, count - failed, count);
        passed += count - failed;
        expected += count;
        if let Some(folder) = &options.known {
            is_as_known &= check_known(folder, target, &reports, options.update)?;
        }
    }
    print_count("total", passed, expected);
    Ok(if is_as_known { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn files_under(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let folder = glob::Pattern::escape(&folder.to_string_lossy());
    Ok(glob::glob(&format!("{folder}/{pattern}"))?.collect::<Result<_, _>>()?)
}

fn spec_files(path: &Path) -> Result<Vec<PathBuf>> {
    ensure!(path.exists(), "there is no such folder or spec file");
    let mut files =
        if path.is_file() { vec![path.to_owned()] } else { files_under(path, "**/*_spec.rb")? };
    files.retain(|file| !INTRUSIVE_FILES.iter().any(|name| file.ends_with(name)));
    Ok(files)
}

/// Specs load fixtures by computed paths, which the compiler cannot follow.
fn fixture_files(specs: &Path, path: &Path) -> Result<Vec<PathBuf>> {
    let folder = if path.is_file() { path.parent().unwrap_or(specs) } else { path };
    let mut files = files_under(folder, "**/fixtures/**/*.rb")?;
    for pattern in SHARED_FIXTURES {
        files.extend(files_under(specs, pattern)?);
    }
    Ok(files)
}

fn run_target(options: &Options, target: &str) -> Result<Vec<FileReport>> {
    let path = options.specs.join(target);
    let files = spec_files(&path)?;
    let sources = [files.clone(), fixture_files(&options.specs, &path)?].concat();
    let work = tempfile::tempdir()?;
    let (ruby, compiler) = (words_of(&options.ruby)?, words_of(&options.compiler)?);
    let oracle = Driver::interpreted(&ruby, &options.mspec, work.path())?;
    let compiled = Driver::compiled(&compiler, &options.mspec, work.path(), &sources)?;

    let report_on = |file: &PathBuf| {
        let name = file.strip_prefix(&options.specs)?.to_string_lossy().into_owned();
        let expected = expected_passes(options, &oracle, file, &name)?;
        let run = compiled.run(file, options.timeout)?;
        let failures = compare::failures(&expected, &run);
        Ok(FileReport { name, expected_count: expected.len(), failures, run })
    };
    files.par_iter().map(report_on).collect()
}

fn words_of(command: &str) -> Result<Vec<String>> {
    let words = shell_words::split(command)?;
    ensure!(!words.is_empty(), "a command is empty");
    Ok(words)
}

/// The descriptions of the examples that CRuby passes.
fn expected_passes(
    options: &Options,
    oracle: &Driver,
    file: &Path,
    name: &str,
) -> Result<Vec<String>> {
    let cached = options.cache.as_ref().map(|folder| folder.join(name).with_extension("txt"));
    if let Some(text) = cached.as_ref().and_then(|path| fs::read_to_string(path).ok()) {
        return Ok(text.lines().map(String::from).collect());
    }
    let run = oracle.run(file, options.timeout.max(120))?;
    let passes = run.examples.into_iter().filter(|example| example.problem.is_none());
    let descriptions: Vec<_> = passes.map(|example| example.description).collect();
    if let Some(path) = cached {
        write_lines(&path, &descriptions)?;
    }
    Ok(descriptions)
}

fn write_lines<'a>(path: &Path, lines: impl IntoIterator<Item = &'a String>) -> Result<()> {
    fs::create_dir_all(path.parent().context("a list needs a folder")?)?;
    Ok(fs::write(path, lines.into_iter().map(|line| format!("{line}\n")).collect::<String>())?)
}

fn print_count(label: &str, passed: usize, expected: usize) {
    let percent = if expected == 0 { 100.0 } else { 100.0 * passed as f64 / expected as f64 };
    println!("{label:<28} {passed:>6} / {expected:<6} {percent:>5.1}%");
}

fn print_failures(report: &FileReport) {
    let name = &report.name;
    for Failure { description, problem } in &report.failures {
        if let Some(problem) = problem {
            println!("{name}: {description}\n    {problem}");
        }
    }
    let unrun = report.failures.iter().filter(|failure| failure.problem.is_none()).count();
    if unrun > 0 {
        let last = report.run.examples.last();
        let reason = report.run.crash.as_ref().or(last.and_then(|last| last.problem.as_ref()));
        let place = last.map_or("the start", |last| &last.description);
        let reason = reason.map_or("guarded or described differently", |reason| reason);
        println!("{name}: {unrun} not run, after {place}\n    {reason}");
    }
}

/// Whether the target's list of known failures is right. A listed example that passes is wrong too.
fn check_known(folder: &Path, target: &str, reports: &[FileReport], update: bool) -> Result<bool> {
    let lines_of = |report: &FileReport| {
        let line_of = |failure: &Failure| format!("{}: {}", report.name, failure.description);
        report.failures.iter().map(line_of).collect::<Vec<_>>()
    };
    let actual: BTreeSet<_> = reports.iter().flat_map(lines_of).collect();
    let path = folder.join(target).with_extension("txt");
    if update {
        if !actual.is_empty() {
            write_lines(&path, &actual)?;
        } else if path.exists() {
            fs::remove_file(&path)?;
        }
        return Ok(true);
    }
    let known = fs::read_to_string(&path).unwrap_or_default().lines().map(String::from).collect();
    let differences = compare::differences(&known, &actual);
    differences.iter().for_each(|line| println!("{line}"));
    Ok(differences.is_empty())
}
