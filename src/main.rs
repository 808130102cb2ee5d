//! The `spinel` command.

mod arguments;
mod compile;
mod housekeeping;
mod progress;
mod record;

use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode};

// Unlike that of std, this does not panic on a closed pipe.
use anstream::eprintln;
use clap::{Parser, Subcommand};
use spinel_pipeline::SourceErrors;

use housekeeping::Chore;

/// The passes make many small vectors, on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    if words.get(1).is_some_and(|word| spinel_tools::is_tool(word)) {
        return spinel_tools::run(&words);
    }
    run(&words).unwrap_or_else(|error| {
        match error.downcast_ref::<SourceErrors>() {
            Some(errors) => eprintln!("{errors}"),
            None if is_broken_pipe(&error) => {}
            None => eprintln!("spinel: {error:#}"),
        }
        ExitCode::FAILURE
    })
}

fn run(words: &[OsString]) -> anyhow::Result<ExitCode> {
    if words.get(1).and_then(|word| word.to_str()).is_some_and(Chore::has_subcommand) {
        let chore = Chore::parse_from(words);
        return spinel_pipeline::with_threads(|| chore.run()).map(|()| ExitCode::SUCCESS);
    }
    if words.get(1).is_some_and(|word| word == "record") {
        let arguments = arguments::Arguments::parse_from([&words[..1], &words[2..]].concat());
        return spinel_pipeline::with_jobs(arguments.jobs, || record::run(&arguments));
    }
    try_external_tool(&words[1..]);
    let arguments = arguments::Arguments::read(words);
    spinel_pipeline::with_jobs(arguments.jobs, || compile::run(&arguments))
}

/// The reader of the output, such as `head`, has seen enough.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// `spinel NAME` becomes `spinel-NAME`, if NAME is no file and PATH has such a command.
fn try_external_tool(words: &[OsString]) {
    let is_name = |word: &&str| {
        !word.starts_with('-') && !word.contains(['.', '/']) && !Path::new(word).exists()
    };
    if let Some(name) = words.first().and_then(|word| word.to_str()).filter(is_name) {
        // If there is none, the word is reported as a program that cannot be read.
        drop(Command::new(format!("spinel-{name}")).args(&words[1..]).exec());
    }
}
