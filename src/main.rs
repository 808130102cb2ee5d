//! The `spinel` command.

mod arguments;
mod compile;

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode};

use spinel_pipeline::SourceErrors;

fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    if words.get(1).is_some_and(|word| spinel_tools::is_tool(word)) {
        return spinel_tools::run(&words);
    }
    try_external_tool(&words[1..]);
    let arguments = arguments::Arguments::read(&words);
    spinel_pipeline::with_threads(|| compile::run(&arguments)).unwrap_or_else(|error| {
        match error.downcast_ref::<SourceErrors>() {
            Some(errors) => eprintln!("{errors}"),
            None => eprintln!("spinel: {error:#}"),
        }
        ExitCode::FAILURE
    })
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
