//! The tools: `spinel diff`, `spinel doctor` and the rest, and the compiler's reports.
//!
//! Those that judge binaries run the compiler as a command, so that it can be
//! another one. Those that look inside use the pipeline as a library.

mod bisect;
mod compiler;
mod cost;
mod diff;
mod doctor;
mod flatten;
mod inspect;
mod probe;
mod process;
mod reduce;
pub mod report;
mod scale;
mod search;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// The exit status of a tool that could not do its job.
const OWN_ERROR: u8 = 4;

#[derive(Parser)]
#[command(name = "spinel")]
enum Tool {
    /// Compare a program under CRuby and under Spinel
    Diff(diff::Arguments),
    /// Name the optimisations behind a wrong answer
    Bisect(bisect::Arguments),
    /// Shrink a program while it still shows a fault
    Reduce(reduce::Arguments),
    /// Make one file of a program and what it loads with require_relative
    Flatten(flatten::Arguments),
    /// Report on a program's health and speed
    Doctor(doctor::Arguments),
    /// Look at inference and at each stage of compilation
    Inspect(inspect::Arguments),
    /// Compare what two compilers make of the same programs
    Cost(cost::Arguments),
    /// Time the compiler on generated programs of growing size
    Scale(scale::Arguments),
    /// Hunt for wrong answers, with generated and rewritten programs
    Probe(probe::Arguments),
}

/// The description of the tools, as subcommands.
pub fn command() -> clap::Command {
    Tool::command()
}

pub fn is_tool(name: &std::ffi::OsStr) -> bool {
    Tool::command().find_subcommand(name).is_some()
}

/// A line for each tool, for the command's help.
pub fn summary() -> String {
    let describe = |tool: &clap::Command| {
        format!("  {:8} {}\n", tool.get_name(), tool.get_about().cloned().unwrap_or_default())
    };
    format!(
        "Tools (spinel TOOL --help):\n{}",
        Tool::command().get_subcommands().map(describe).collect::<String>()
    )
}

/// Runs the tool that the second word names.
pub fn run(words: &[OsString]) -> ExitCode {
    let tool = match Tool::try_parse_from(words) {
        Ok(tool) => tool,
        Err(error) => {
            error.print().ok();
            return ExitCode::from(if error.use_stderr() { OWN_ERROR } else { 0 });
        }
    };
    process::end_when_output_closes();
    let status = spinel_pipeline::with_threads(|| match &tool {
        Tool::Diff(arguments) => diff::run(arguments),
        Tool::Bisect(arguments) => bisect::run(arguments),
        Tool::Reduce(arguments) => reduce::run(arguments),
        Tool::Flatten(arguments) => flatten::run(arguments),
        Tool::Doctor(arguments) => compiler::hand_over(words).and_then(|()| doctor::run(arguments)),
        Tool::Inspect(arguments) => {
            compiler::hand_over(words).and_then(|()| inspect::run(arguments))
        }
        Tool::Cost(arguments) => cost::run(arguments),
        Tool::Scale(arguments) => scale::run(arguments),
        Tool::Probe(arguments) => probe::run(arguments),
    });
    ExitCode::from(status.unwrap_or_else(|error| {
        eprintln!("spinel {}: {error:#}", words[1].display());
        OWN_ERROR
    }))
}
