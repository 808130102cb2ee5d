//! `spinel probe`: hunts for wrong answers.
//!
//! Some probes generate programs and ask CRuby for the right answer. The others rewrite existing
//! programs in ways that must change nothing.

mod findings;
mod generated;
mod rewritten;
mod workbench;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use crate::compiler::progress;
use crate::process;
use generated::{Sweep, builtin_row, random};
use rewritten::{dead_code, literal, operand, order};

/// Prism recurses as deeply as a program nests.
const STACK_BYTES: usize = 64 << 20;

/// Exit status: 0 no wrong answer; 1 a wrong answer; 4 the tool's own error.
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    probe: Probe,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Subcommand)]
enum Probe {
    /// Arguments reach parameters as in CRuby, by every path
    CallBinding(Sweep),
    /// A nil stays nil through everything that carries it
    ValueFlow(Sweep),
    /// What is known of a value is forgotten when something may change it
    NilNarrowing(Sweep),
    /// Core methods answer and raise as CRuby's do, whatever they are given
    BuiltinRow(builtin_row::Arguments),
    /// A String is one object, whichever route it takes
    Share(Sweep),
    /// Random programs print what CRuby prints, in every mode
    Random(random::Arguments),
    /// Types do not depend on the order of definitions
    Order(order::Arguments),
    /// Code that never runs changes no answer
    DeadCode(dead_code::Arguments),
    /// The text of a literal does not steer the compiler
    Literal(literal::Arguments),
    /// Operands run once each, from left to right
    Operand(operand::Arguments),
}

/// What every probe takes.
#[derive(clap::Args)]
struct Settings {
    /// The same seed gives the same run
    #[arg(long, global = true, default_value_t = 1)]
    seed: u64,
    /// How many programs to try at once
    #[arg(long, global = true, value_name = "J", default_value_t = 1)]
    jobs: usize,
    /// Where to write summary.txt and the findings [default: build/NAME-probe]
    #[arg(long, global = true, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The limit on each run
    #[arg(long, global = true, value_name = "SEC", default_value = "30", value_parser = process::parse_seconds)]
    timeout: Duration,
    /// The reference
    #[arg(long, global = true, value_name = "PATH", default_value = "ruby")]
    ruby: PathBuf,
    /// Pass an option to the compiler
    #[arg(long = "flag", global = true, value_name = "FLAG", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Report each finding as it was found
    #[arg(long, global = true)]
    no_reduce: bool,
    /// Keep the temporary files
    #[arg(long, global = true)]
    keep: bool,
}

pub fn run(Arguments { probe, settings }: &Arguments) -> Result<u8> {
    let cases = |text, sweep| generated::run_template(text, sweep, settings);
    let (name, summary) = match probe {
        Probe::CallBinding(sweep) => ("call-binding", cases(generated::CALL_BINDING, sweep)),
        Probe::ValueFlow(sweep) => ("value-flow", cases(generated::VALUE_FLOW, sweep)),
        Probe::NilNarrowing(sweep) => ("nil-narrowing", cases(generated::NIL_NARROWING, sweep)),
        Probe::Share(sweep) => ("share", cases(generated::SHARE, sweep)),
        Probe::BuiltinRow(arguments) => ("builtin-row", builtin_row::run(arguments, settings)),
        Probe::Random(arguments) => ("random", random::run(arguments, settings)),
        Probe::Order(arguments) => ("order", order::run(arguments, settings)),
        Probe::DeadCode(arguments) => ("dead-code", dead_code::run(arguments, settings)),
        Probe::Literal(arguments) => ("literal", literal::run(arguments, settings)),
        Probe::Operand(arguments) => ("operand", operand::run(arguments, settings)),
    };
    let folder = settings.out.clone().unwrap_or_else(|| format!("build/{name}-probe").into());
    summary?.publish(&folder)
}

impl Settings {
    /// Does the work on each item, `--jobs` at a time, and shows how far it has come.
    fn map<T: Sync, R: Send>(
        &self,
        what: &str,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs).stack_size(STACK_BYTES);
        let spinner = progress();
        let counted = |item| {
            spinner.inc(1);
            spinner.set_message(format!("{what} {} of {}", spinner.position(), items.len()));
            work(item)
        };
        pool.build()?.install(|| items.par_iter().map(counted).collect())
    }
}
