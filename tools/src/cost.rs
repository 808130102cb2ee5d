//! `spinel cost`: what two compilers make of the same programs, where the answers cannot show it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::compiler::{Compiler, progress, scratch};
use crate::process::{self, Input, Outcome};

const RUN_TIMEOUT: Duration = Duration::from_secs(300);
/// Growth counts if it is more than a fifth, and more than this many allocations or bytes.
const LEAST_GROWTH: [u64; 2] = [1000, 64 << 10];

/// Exit status: 0, or 1 if the new compiler costs more.
#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_enum)]
    measure: Measure,
    /// The compiler to compare with
    #[arg(value_name = "REF")]
    reference: PathBuf,
    /// The compiler to judge
    new: PathBuf,
    #[arg(required = true)]
    programs: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Measure {
    /// How parameters and instance variables are held
    Repr,
    /// Lookups, boxings, allocations and copies in the optimised code
    Ops,
    /// Allocations when the program runs, with its .args and .stdin files
    Alloc,
}

/// What to print, and whether anything got worse.
type Comparison = (String, bool);

pub fn run(arguments: &Arguments) -> Result<u8> {
    let compilers = [Compiler::at(&arguments.reference)?, Compiler::at(&arguments.new)?];
    let mut is_worse = false;
    for program in &arguments.programs {
        let spinner = progress().with_message(program.display().to_string());
        let (text, grew) = match arguments.measure {
            Measure::Repr => compare_representations(&outputs(&compilers, program, "--dump-repr")?),
            Measure::Ops => compare_operations(&outputs(&compilers, program, "--emit-costs")?)?,
            Measure::Alloc => compare_allocations(&compilers, program)?,
        };
        drop(spinner);
        println!("{}: {text}", program.display());
        is_worse |= grew;
    }
    Ok(is_worse.into())
}

fn checked(outcome: Outcome, program: &Path) -> Result<Outcome> {
    ensure!(
        outcome.succeeded(),
        "{} does not compile:\n{}",
        program.display(),
        outcome.stderr.trim_end()
    );
    Ok(outcome)
}

fn outputs(compilers: &[Compiler; 2], program: &Path, flag: &str) -> Result<[String; 2]> {
    let output = |compiler: &Compiler| -> Result<String> {
        Ok(String::from_utf8(checked(compiler.run(&[flag], program, &[])?, program)?.stdout)?)
    };
    Ok([output(&compilers[0])?, output(&compilers[1])?])
}

fn compare_representations(dumps: &[String; 2]) -> Comparison {
    let [old, new] = dumps.each_ref().map(|dump| {
        dump.lines().filter_map(|line| line.split_once(": ")).collect::<BTreeMap<_, _>>()
    });
    let (mut counts, mut lines) = ([0; 3], String::new());
    for slot in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let [before, after] = [&old, &new].map(|forms| forms.get(slot).copied().unwrap_or("boxed"));
        let became = |form| after.contains(form) && !before.contains(form);
        if before != after {
            counts[[became("boxed"), became("table"), true]
                .iter()
                .position(|&holds| holds)
                .unwrap_or_default()] += 1;
            lines += &format!("\n  {slot}: {before} -> {after}");
        }
    }
    let [boxed, tabled, others] = counts;
    (
        format!(
            "{boxed} slots became boxed, {tabled} left a fixed layout, {others} other changes{lines}"
        ),
        boxed + tabled > 0,
    )
}

/// By method and kind: how many in all, and how many in loops.
type Counts = BTreeMap<String, BTreeMap<String, [u64; 2]>>;

fn compare_operations(documents: &[String; 2]) -> Result<Comparison> {
    let read = |text: &str| -> Result<Counts> {
        Ok(serde_json::from_value(
            serde_json::from_str::<serde_json::Value>(text)?["methods"].take(),
        )?)
    };
    let (old, new) = (read(&documents[0])?, read(&documents[1])?);
    let totals = ["lookups", "boxings", "allocations", "copies"].map(|kind| {
        let total = |counts: &Counts, index: usize| {
            counts.values().filter_map(|kinds| kinds.get(kind)).map(|pair| pair[index]).sum::<u64>()
        };
        format!(
            "{kind} {} -> {} (in loops {} -> {})",
            total(&old, 0),
            total(&new, 0),
            total(&old, 1),
            total(&new, 1)
        )
    });
    let mut grown = String::new();
    for (method, kind, [_, after]) in new
        .iter()
        .flat_map(|(method, kinds)| kinds.iter().map(move |(kind, pair)| (method, kind, pair)))
    {
        let before = old.get(method).and_then(|kinds| kinds.get(kind)).map_or(0, |pair| pair[1]);
        if *after > before {
            grown += &format!("\n  {} more {kind} inside a loop of {method}", after - before);
        }
    }
    Ok((format!("{}{grown}", totals.join(", ")), !grown.is_empty()))
}

fn compare_allocations(compilers: &[Compiler; 2], program: &Path) -> Result<Comparison> {
    let folder = scratch(false)?;
    let [old, new] = [0, 1].map(|side| folder.path().join(format!("side{side}")));
    for (compiler, binary) in compilers.iter().zip([&old, &new]) {
        checked(compiler.build(&["--backend=cranelift"], program, binary)?, program)?;
    }
    let [(first, before), (again, repeated), (second, after)] =
        [count(&old, program)?, count(&old, program)?, count(&new, program)?];
    let answer = |outcome: Outcome| (outcome.ending, outcome.stdout);
    let first = answer(first);
    if first != answer(again) || grew(before, repeated) || grew(repeated, before) {
        return Ok(("skipped: it does not do the same twice".to_owned(), false));
    }
    if first != answer(second) {
        return Ok(("skipped: the two builds print or exit differently".to_owned(), false));
    }
    let flag = if grew(before, after) { "  GREW" } else { "" };
    Ok((
        format!(
            "allocations {} -> {}, bytes {} -> {}{flag}",
            before[0], after[0], before[1], after[1]
        ),
        grew(before, after),
    ))
}

fn grew(before: [u64; 2], after: [u64; 2]) -> bool {
    (0..2).any(|index| after[index] > before[index] + (before[index] / 5).max(LEAST_GROWTH[index]))
}

/// Runs a binary, and returns its allocations and their bytes.
fn count(binary: &Path, program: &Path) -> Result<(Outcome, [u64; 2])> {
    let report = binary.with_extension("report");
    let args = fs::read_to_string(program.with_added_extension("args")).unwrap_or_default();
    let input =
        fs::read(program.with_added_extension("stdin")).map_or_else(|_| Input::empty(), Input::of);
    let mut command = Command::new(binary);
    command.args(shell_words::split(&args)?).env("SPINEL_ALLOC_REPORT", &report);
    let outcome = process::run(command, &input, RUN_TIMEOUT)?;
    let text = fs::read(report)
        .with_context(|| format!("{} wrote no report ({})", program.display(), outcome.ending))?;
    let totals: Vec<u64> = String::from_utf8_lossy(&text)
        .lines()
        .last()
        .unwrap_or_default()
        .split(' ')
        .filter_map(|word| word.parse().ok())
        .collect();
    Ok((outcome, totals.try_into().ok().context("the report has no totals")?))
}
