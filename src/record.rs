//! `spinel record`: runs a program once, and writes the profile that `--profile-use` takes.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use spinel_pipeline::{Backend, Compilation, Options, Profile, Recording};

use crate::arguments::Arguments;
use crate::compile::{default_output, read_entry};

pub const ABOUT: &str = "Run a program once, and write a profile for --profile-use";

/// Ends with the program's own status.
pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (entry, program_arguments) = read_entry(arguments)?;
    let name = entry.path.clone();
    let output = arguments.output.clone().unwrap_or(default_output(Path::new(&name), "profile"));
    Profile::check_output(&output)?;
    let options =
        Options { backend: Backend::Cranelift, infer: false, record: true, ..arguments.options()? };
    let compilation = Compilation::new(Some(entry), &options)?;
    let folder = tempfile::tempdir()?;
    let (executable, log) = (folder.path().join("program"), folder.path().join("log"));
    spinel_pipeline::build(&compilation, &executable)?;

    let mut command = Command::new(executable);
    command.arg0(&name).args(program_arguments).env(Recording::LOG_VARIABLE, &log);
    let status = command.status().context("cannot run the program")?;
    let log = fs::read_to_string(log).with_context(|| {
        format!("the program ended ({status}) without running its exit handlers")
    })?;
    let recording = compilation.recording.as_ref().expect("the options ask for one");
    recording.profile(&log)?.write(&output)?;
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}
