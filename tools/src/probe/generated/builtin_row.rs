//! `spinel probe builtin-row`: each method of the core's value classes, with its operands varied.
//!
//! An *op* is a class, a method and a count of arguments, for which CRuby answers a plain call.

use anyhow::{Result, ensure};
use regex_lite::Regex;

use super::{Sweep, run_templates, template};
use crate::diff::judge::Ruby;
use crate::probe::Settings;
use crate::probe::findings::Summary;
use crate::probe::workbench::Workbench;

const CASES: &str = include_str!("cases/builtin_row.txt");
/// Prints, for each op, its name and then the sections that complete the template.
const OPS: &str = include_str!("cases/builtin_ops.rb");

#[derive(clap::Args)]
pub struct Arguments {
    /// Only the ops that match, such as 'Array#zip/1'
    #[arg(long, value_name = "RE", default_value = "")]
    ops: Regex,
    #[command(flatten)]
    sweep: Sweep,
}

pub(in crate::probe) fn run(
    Arguments { ops, sweep }: &Arguments,
    settings: &Settings,
) -> Result<Summary> {
    Ruby::find(&settings.ruby)?;
    let bench = Workbench::new(settings, "ops.rb")?;
    bench.load(OPS.as_bytes())?;
    let listing = bench.run_ruby(&[])?;
    ensure!(listing.exception.is_none(), "CRuby cannot list the ops: {:?}", listing.exception);
    let shared = template(CASES);
    let all = listing.stdout.split("\n\n").filter_map(|op| op.split_once('\n'));
    let chosen = all.filter(|(name, _)| ops.is_match(name));
    let templates: Vec<_> = chosen.map(|(_, sections)| shared.clone().with(sections)).collect();
    let mut summary = run_templates(&templates, sweep, settings)?;
    summary.count("ops", templates.len());
    Ok(summary)
}
