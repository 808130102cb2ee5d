//! Does what the command line asks for with one program.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anstream::{eprint, eprintln};
use anyhow::{Context, Result, ensure};
use spinel_pipeline::{Backend, Compilation, Diagnostic, Entry};
use spinel_tools::report::Report;
use tempfile::TempDir;

use crate::arguments::{Arguments, Emit};
use crate::progress;

/// What a program given with -e is called.
const INLINE_NAME: &str = "-e";

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (entry, rest) = read_entry(arguments)?;
    ensure!(arguments.run || rest.is_empty(), "give one program; to run it with arguments, use -E");
    let name = PathBuf::from(&entry.path);
    let options = arguments.options()?;
    let progress = progress::show_when_slow(&options.progress);
    // Freeing it piece by piece would be a tenth of a small build, just before the process ends.
    let compilation = ManuallyDrop::new(Compilation::new(Some(entry), &options)?);
    if arguments.verbose {
        options.progress.suspend(|| list_contents(&compilation));
    }
    let Compilation { program, world, analysis, .. } = &*compilation;
    options.progress.suspend(|| warn(&world.signatures.warnings(program, world, analysis)));
    if arguments.warn_widen {
        let notes = Report::new(&compilation).widenings();
        options.progress.suspend(|| notes.iter().for_each(|note| eprintln!("warning: {note}")));
    }
    let folder = tempfile::tempdir()?;
    let executable = produce(arguments, &compilation, &name, folder.path())?;
    drop(progress);
    if let Some(log) = &arguments.decisions_log {
        compilation.refuse_to_overwrite(log)?;
        spinel_pipeline::write_decisions(&options.decisions, log, arguments.force)?;
    }
    if arguments.timings {
        eprint!("{}", compilation.timings);
    }
    match executable.filter(|_| arguments.run) {
        Some(executable) => run_in_place(&executable, folder, &name, rest),
        None => Ok(ExitCode::SUCCESS),
    }
}

/// Writes what is asked for. Returns the executable's path, if that is what it is.
fn produce(
    arguments: &Arguments,
    compilation: &Compilation,
    name: &Path,
    scratch: &Path,
) -> Result<Option<PathBuf>> {
    let output = arguments.output.as_deref();
    if let Some(text) = report(&arguments.emit, compilation) {
        deliver(compilation, &text, output)?;
    } else if arguments.print_c {
        deliver(compilation, &compilation.source()?, output)?;
    } else if arguments.write_c {
        write_source(compilation, name, output)?;
    } else {
        let usual = if arguments.run { scratch.join("program") } else { default_output(name, "") };
        let executable = output.map_or(usual, Path::to_owned);
        spinel_pipeline::build(compilation, &executable)?;
        return Ok(Some(executable));
    }
    Ok(None)
}

/// With no path, the text goes to standard output.
fn deliver(compilation: &Compilation, text: &str, path: Option<&Path>) -> Result<()> {
    let Some(path) = path else {
        let print = || std::io::stdout().write_all(text.as_bytes());
        return Ok(compilation.options.progress.suspend(print)?);
    };
    compilation.refuse_to_overwrite(path)?;
    spinel_pipeline::write_file(path, text)
}

fn write_source(compilation: &Compilation, name: &Path, output: Option<&Path>) -> Result<()> {
    if compilation.options.backend == Backend::Rust {
        let stem = default_output(name, "").display().to_string();
        let usual = PathBuf::from(format!("{stem}-rust"));
        return compilation.write_package(&stem, output.unwrap_or(&usual));
    }
    let usual = default_output(name, "c");
    ensure!(
        output.is_some() || !usual.exists() || spinel_pipeline::is_generated(&usual),
        "{} exists, and Spinel did not write it; choose another output with -o",
        usual.display()
    );
    deliver(compilation, &compilation.source()?, Some(output.unwrap_or(&usual)))
}

fn report(emit: &Emit, compilation: &Compilation) -> Option<String> {
    let report = || Report::new(compilation);
    Some(match emit {
        Emit { emit_rbs: true, .. } => report().rbs(),
        Emit { emit_types: true, .. } => report().types_json(),
        Emit { emit_symbol_map: true, .. } => report().symbol_map(),
        Emit { emit_costs: true, .. } => report().costs_json(),
        Emit { dump_repr: true, .. } => report().representations(),
        _ => return None,
    })
}

fn list_contents(compilation: &Compilation) {
    let program = &compilation.program;
    for file in program.files.values().filter(|file| !file.is_core) {
        eprintln!("compiled: {}", file.path);
    }
    for path in &compilation.embedding.data {
        eprintln!("embedded: {}", path.display());
    }
    if let Some(opening) = compilation.openings.first().filter(|_| compilation.links_evaluator()) {
        let (path, line) =
            (&program.files[program.bodies[opening.body].file].path, opening.span.line);
        eprintln!("linked: the evaluator, because {path}:{line} {}", opening.cause.describe());
    }
    if let Some(obstacle) = compilation.whole_core_cause {
        eprintln!("linked: the whole core library, because {}", obstacle.describe(program));
    }
    warn(&compilation.warnings);
}

fn warn(warnings: &[Diagnostic]) {
    for warning in warnings {
        eprintln!("{}\n", warning.render(std::io::stderr().is_terminal()));
    }
}

/// The program, and the words that follow it.
pub fn read_entry(arguments: &Arguments) -> Result<(Entry, &[OsString])> {
    match arguments.words.split_first() {
        Some((path, rest)) if arguments.code.is_empty() => {
            let source =
                fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            let path = path
                .to_str()
                .with_context(|| format!("the path {} is not UTF-8", path.display()))?;
            Ok((Entry { path: path.to_owned(), source }, rest))
        }
        _ => {
            let source = arguments.code.join("\n".as_ref()).into_vec();
            Ok((Entry { path: INLINE_NAME.to_owned(), source }, &arguments.words))
        }
    }
}

pub fn default_output(program: &Path, extension: &str) -> PathBuf {
    let stem = program.file_stem().filter(|_| program != Path::new(INLINE_NAME));
    Path::new(stem.unwrap_or("a".as_ref())).with_added_extension(extension)
}

/// The program replaces this process, so its signals and exit status are its own. It runs
/// through a descriptor, which lets the temporary file go first.
fn run_in_place(path: &Path, folder: TempDir, name: &Path, args: &[OsString]) -> Result<ExitCode> {
    let executable = File::open(path)?;
    folder.close()?;
    let error = Command::new(format!("/proc/self/fd/{}", executable.as_raw_fd()))
        .arg0(name)
        .args(args)
        .exec();
    Err(error).context("cannot run the program")
}
