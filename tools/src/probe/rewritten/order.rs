//! `spinel probe order`: the types that inference settles on do not follow the order of `def`s.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::{Context, Result};
use fastrand::Rng;
use ruby_prism::Node;
use serde_json::Value;

use super::rewriter::{range_of, text_of, walk};
use super::{Corpus, Subject};
use crate::probe::Settings;
use crate::probe::findings::{Finding, Summary, Tier};
use crate::reduce::parses;

/// How many pairs of a program `swap` tries.
const MAX_SWAPS: usize = 40;
const MODIFIERS: [&[u8]; 6] = [
    b"private",
    b"protected",
    b"public",
    b"module_function",
    b"private_class_method",
    b"public_class_method",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// How each run of definitions is put in another order
    #[arg(long, value_enum, value_delimiter = ',', default_value = "reverse")]
    strategy: Vec<Strategy>,
    /// Move nothing. A control must find nothing
    #[arg(long, value_enum, conflicts_with = "strategy")]
    control: Option<Control>,
    #[command(flatten)]
    corpus: Corpus,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Strategy {
    Reverse,
    Rotate,
    Shuffle,
    /// Two neighbours at a time
    Swap,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Control {
    /// The file's own order, through the same writer
    Null,
    /// A comment line inside every run
    Shift,
    /// A `nil` at the top
    Ids,
}

/// Definitions that stand next to each other, and so may trade places.
type Run = Vec<Range<usize>>;

/// What replaces a range: some new text, and then another range of the source.
type Move = (Range<usize>, &'static str, Range<usize>);

/// Each expression's type or call's dispatch, by its range in the original program.
type Facts = BTreeMap<(&'static str, usize, usize), String>;

fn defined_name(statement: &Node) -> Option<(bool, Vec<u8>)> {
    let modified = || {
        let call =
            statement.as_call_node().filter(|call| MODIFIERS.contains(&call.name().as_slice()))?;
        call.arguments()?.arguments().first()?.as_def_node()
    };
    let method = statement.as_def_node().or_else(modified)?;
    Some((method.receiver().is_some(), method.name().as_slice().to_vec()))
}

/// Leaves out the runs whose order the program could notice.
fn runs_of(source: &[u8]) -> Vec<Run> {
    let (mut runs, mut has_hook) = (Vec::new(), false);
    walk(source, |node, _| {
        has_hook |= defined_name(node).is_some_and(|(_, name)| name.ends_with(b"method_added"));
        let statements: Vec<Node> =
            node.as_statements_node().iter().flat_map(|list| list.body().iter()).collect();
        for run in statements.split(|statement| defined_name(statement).is_none()) {
            let names: BTreeSet<_> = run.iter().map(defined_name).collect();
            if run.len() > 1 && names.len() == run.len() {
                runs.push(run.iter().map(range_of).collect::<Run>());
            }
        }
    });
    let all: Vec<Range<usize>> = runs.concat();
    let is_nested =
        |run: &Run| all.iter().any(|outer| outer.start < run[0].start && run[0].start < outer.end);
    runs.retain(|run| !has_hook && !is_nested(run));
    runs
}

fn moves_to(run: &Run, order: Run) -> impl Iterator<Item = Move> {
    run.iter().cloned().zip(order).map(|(place, moved)| (place, "", moved))
}

impl Arguments {
    /// The moves of each version of the program.
    fn versions(&self, source: &[u8], runs: &[Run], seed: u64) -> Vec<Vec<Move>> {
        let insertion = |at: usize, text| (at..at, text, at..at);
        let mut rng = Rng::with_seed(seed);
        let mut all_runs = |reorder: &dyn Fn(&mut Run, &mut Rng)| {
            let moves = runs.iter().flat_map(|run| {
                let mut order = run.clone();
                reorder(&mut order, &mut rng);
                moves_to(run, order).collect::<Vec<_>>()
            });
            vec![moves.collect()]
        };
        match self.control {
            Some(Control::Null) => return all_runs(&|_, _| ()),
            Some(Control::Shift) => {
                return vec![
                    runs.iter().map(|run| insertion(run[1].start, "# shifted\n")).collect(),
                ];
            }
            Some(Control::Ids) => {
                return vec![vec![insertion(
                    range_of(&ruby_prism::parse(source).node()).start,
                    "nil\n",
                )]];
            }
            None => {}
        }
        let swaps = runs.iter().flat_map(|run| run.windows(2)).take(MAX_SWAPS).map(|pair| {
            vec![(pair[0].clone(), "", pair[1].clone()), (pair[1].clone(), "", pair[0].clone())]
        });
        let versions = self.strategy.iter().flat_map(|strategy| match strategy {
            Strategy::Reverse => all_runs(&|run, _| run.reverse()),
            Strategy::Rotate => all_runs(&|run, _| run.rotate_left(1)),
            Strategy::Shuffle => all_runs(&|run, rng| rng.shuffle(run)),
            Strategy::Swap => swaps.clone().collect(),
        });
        versions.collect()
    }
}

/// The new text, and for each of its bytes where that was in the source.
fn rewrite(source: &[u8], mut moves: Vec<Move>) -> (Vec<u8>, Vec<Option<usize>>) {
    moves.sort_by_key(|(place, ..)| place.start);
    moves.push((source.len()..source.len(), "", 0..0));
    let (mut text, mut origins, mut position) = (Vec::new(), Vec::new(), 0);
    for (place, added, moved) in moves {
        text.extend(
            [&source[position..place.start], added.as_bytes(), &source[moved.clone()]].concat(),
        );
        origins.extend(
            (position..place.start)
                .map(Some)
                .chain(added.bytes().map(|_| None))
                .chain(moved.map(Some)),
        );
        position = place.end;
    }
    (text, origins)
}

/// None if the program does not compile.
fn facts_of(subject: &Subject, moves: Vec<Move>) -> Result<Option<Facts>> {
    let (text, origins) = rewrite(&subject.source, moves);
    subject.bench.load(&text)?;
    let outcome = subject.bench.compile(&["--emit-types"])?;
    if !outcome.succeeded() {
        return Ok(None);
    }
    let report: Value = serde_json::from_slice(&outcome.stdout)?;
    let mut facts = Facts::new();
    for (list, field) in [("types", "type"), ("calls", "dispatch")] {
        let records = report[list].as_array().context("--emit-types gave no such list")?;
        facts.extend(
            records.iter().filter(|record| record["file"] == subject.bench.name()).filter_map(
                |record| {
                    let origin = |field: &str, back| {
                        *origins.get((record[field].as_u64()? as usize).checked_sub(back)?)?
                    };
                    Some((
                        (field, origin("start", 0)?, origin("end", 1)? + 1),
                        record[field].as_str()?.to_owned(),
                    ))
                },
            ),
        );
    }
    Ok(Some(facts))
}

/// From the worst to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
enum Class {
    /// Two types, neither a wider form of the other.
    Disagreement,
    /// One order leaves untyped what the other types.
    Precision,
    /// One order does not reach the expression.
    Shape,
    /// The types agree, but a call is compiled another way.
    Representation,
}

fn class_of(field: &str, one: Option<&String>, other: Option<&String>) -> Class {
    match (one, other) {
        _ if field == "dispatch" => Class::Representation,
        (Some(one), Some(other)) if one.contains("untyped") || other.contains("untyped") => {
            Class::Precision
        }
        (Some(_), Some(_)) => Class::Disagreement,
        _ => Class::Shape,
    }
}

fn compare(subject: &Subject, one: &Facts, other: &Facts) -> Option<Finding> {
    let keys: BTreeSet<_> =
        one.keys().chain(other.keys()).filter(|key| one.get(key) != other.get(key)).collect();
    let worst = keys.iter().map(|key| class_of(key.0, one.get(key), other.get(key))).min()?;
    let lines = keys.iter().map(|&key @ &(_, start, end)| {
        let [one, other] = [one, other].map(|facts| facts.get(key).map_or("none", String::as_str));
        let code = text_of(&subject.source[start..end.max(start)]);
        format!(
            "{} {}: {one} -> {other}\n",
            subject.place(start),
            code.lines().next().unwrap_or_default()
        )
    });
    let tier = if worst == Class::Representation { Tier::Noted } else { Tier::Wrong };
    let family = format!("{worst:?}").to_lowercase();
    Some(Finding::new(tier, &family, &subject.place(0), &lines.collect::<String>()))
}

pub(in crate::probe) fn run(arguments: &Arguments, settings: &Settings) -> Result<Summary> {
    arguments.corpus.run(settings, |subject, summary| {
        let runs = runs_of(&subject.source);
        if runs.is_empty() {
            summary.count("programs with no definitions to move", 1);
            return Ok(());
        }
        let original = facts_of(subject, Vec::new())?;
        for moves in arguments.versions(&subject.source, &runs, settings.seed) {
            let (text, _) = rewrite(&subject.source, moves.clone());
            if !parses(&text) {
                subject.leave_out("a definition cannot move without its heredoc", summary);
                continue;
            }
            summary.count("orders compared", 1);
            let finding = match (&original, facts_of(subject, moves)?) {
                (Some(one), Some(other)) => compare(subject, one, &other),
                (None, None) => None,
                _ => Some(Finding::new(
                    Tier::Wrong,
                    "outcome",
                    &subject.place(0),
                    "only one order compiles",
                )),
            };
            if let Some(finding) = finding {
                summary.add(finding.with("a.rb", &*subject.source).with("b.rb", text));
            }
        }
        Ok(())
    })
}
