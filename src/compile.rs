//! Does what the command line asks for with one program.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{IsTerminal, Write};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use spinel_pipeline::{Compilation, Entry};

use crate::arguments::Arguments;

/// What a program given with -e is called.
const INLINE_NAME: &str = "-e";

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (entry, rest) = read_entry(arguments)?;
    ensure!(arguments.run || rest.is_empty(), "give one program; to run it with arguments, use -E");
    let name = PathBuf::from(&entry.path);
    let options = arguments.options();
    let compilation = Compilation::new(Some(entry), &options)?;
    if arguments.verbose {
        list_contents(&compilation);
    }
    let output =
        |extension| arguments.output.clone().unwrap_or_else(|| default_output(&name, extension));

    if arguments.print_c {
        std::io::stdout().write_all(compilation.c_source().as_bytes())?;
    } else if arguments.write_c {
        let output = output("c");
        compilation.refuse_to_overwrite(&output)?;
        fs::write(&output, compilation.c_source())
            .with_context(|| format!("cannot write {}", output.display()))?;
    } else if arguments.run {
        return build_and_run(&compilation, arguments.output.as_deref(), &name, rest);
    } else {
        spinel_pipeline::build(&compilation, &output(""))?;
    }
    Ok(ExitCode::SUCCESS)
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
    for warning in &compilation.warnings {
        eprintln!("{}\n", warning.render(std::io::stderr().is_terminal()));
    }
}

/// The program, and the words that follow it.
fn read_entry(arguments: &Arguments) -> Result<(Entry, &[OsString])> {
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

fn default_output(program: &Path, extension: &str) -> PathBuf {
    let stem = program.file_stem().filter(|_| program != Path::new(INLINE_NAME));
    Path::new(stem.unwrap_or("a".as_ref())).with_added_extension(extension)
}

/// The program replaces this process, so its signals and exit status are its own. It runs
/// through a descriptor, which lets the temporary file go first.
fn build_and_run(
    compilation: &Compilation,
    keep_at: Option<&Path>,
    name: &Path,
    args: &[OsString],
) -> Result<ExitCode> {
    let folder = tempfile::tempdir()?;
    let path = keep_at.map_or_else(|| folder.path().join("program"), Path::to_owned);
    spinel_pipeline::build(compilation, &path)?;
    let executable = File::open(path)?;
    folder.close()?;
    let error = Command::new(format!("/proc/self/fd/{}", executable.as_raw_fd()))
        .arg0(name)
        .args(args)
        .exec();
    Err(error).context("cannot run the program")
}
