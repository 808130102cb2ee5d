//! `spinel reduce`: shrinks a program while it still shows a fault.

mod inline;
mod shrink;
mod tree;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

pub use shrink::shrink;
pub use tree::parses;

use crate::compiler::{Compiler, read_program, scratch, write_result};
use crate::process::{self, Ending, Input};

/// The time allowed to the first test. Later ones get a multiple of what it took.
const FIRST_TIMEOUT: Duration = Duration::from_secs(3600);

#[derive(clap::Args)]
pub struct Arguments {
    /// One file: flatten a program of several first
    program: PathBuf,
    /// What a candidate must still show
    #[arg(long, value_enum, default_value = "build")]
    oracle: Oracle,
    /// Keep a candidate if this command exits 0; {} is its file
    #[arg(long, value_name = "CMD", conflicts_with = "oracle")]
    oracle_cmd: Option<String>,
    /// Where to write the result [default: standard output]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Options for the compiler, under the oracle `build`
    #[arg(last = true)]
    flags: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Oracle {
    /// The compiler fails
    Build,
    /// `doctor` finds something unsupported
    Unsupported,
    /// `doctor` finds a call or a constant that cannot be resolved
    Unresolved,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let (source, compiler, folder) =
        (read_program(&arguments.program)?.source, Compiler::find()?, scratch(false)?);
    let candidate = folder.path().join(arguments.program.file_name().unwrap_or_default());
    let test = |source: &[u8], timeout| -> Result<bool> {
        fs::write(&candidate, source)?;
        let mut command = Command::new(&compiler.path);
        match (&arguments.oracle_cmd, arguments.oracle) {
            (Some(template), _) => {
                return Ok(process::run(
                    process::shell(template, &candidate),
                    &Input::empty(),
                    timeout,
                )?
                .succeeded());
            }
            (_, Oracle::Build) => {
                command.args(&arguments.flags).arg("-o").arg(folder.path().join("a.out"))
            }
            (_, Oracle::Unsupported) => command.args(["doctor", "--only", "unsupported"]),
            (_, Oracle::Unresolved) => command.args(["doctor", "--only", "unresolved"]),
        };
        command.arg(&candidate);
        Ok(!matches!(
            process::run(command, &Input::empty(), timeout)?.ending,
            Ending::Exited(0) | Ending::TimedOut
        ))
    };

    let start = Instant::now();
    ensure!(test(&source, FIRST_TIMEOUT)?, "the program does not show the fault to begin with");
    let timeout = start.elapsed() * 3 + Duration::from_secs(2);
    let shrunk = shrink(source, |source| test(source, timeout))?;
    write_result(arguments.output.as_deref(), std::slice::from_ref(&arguments.program), &shrunk)?;
    Ok(0)
}
