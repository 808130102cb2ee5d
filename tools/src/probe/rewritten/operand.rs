//! `spinel probe operand`: the receiver and arguments of a call run once each, from left to right.
//!
//! Each operand is passed through a method of its own, which logs it. CRuby's log and the binary's
//! are then read call by call.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use anyhow::Result;
use ruby_prism::Node;

use super::rewriter::{Edit, apply, range_of, text_of, walk};
use super::{Corpus, QUICK_BUILD, Subject};
use crate::diff::judge::{Label, Ruby};
use crate::diff::{Answer, describe};
use crate::probe::Settings;
use crate::probe::findings::{Finding, Summary, Tier};
use crate::probe::workbench::tier_of;

const LOG: &str = "operands.log";
const MAX_LOGGED: usize = 100_000;
/// How many of a program's findings are asked again with only their own call wrapped.
const ASKED_ALONE: usize = 3;
/// The compiler reads the arguments of these by their spelling.
const AS_WRITTEN: [&str; 6] =
    ["require", "require_relative", "load", "autoload", "using", "refine"];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    corpus: Corpus,
}

pub struct Operand {
    pub range: Range<usize>,
    call: usize,
    /// The operand of the same call that runs just before it.
    previous: Option<usize>,
    /// The operand in which its call is written, if that is in the same body.
    outer: Option<usize>,
}

/// The calls that have at least two operands worth wrapping, and those operands.
#[derive(Default)]
pub struct Calls {
    names: Vec<String>,
    pub operands: Vec<Operand>,
}

/// Running these has no effect, or the compiler reads them by their spelling.
fn is_inert(node: &Node) -> bool {
    matches!(
        node,
        Node::ConstantReadNode { .. }
            | Node::ConstantPathNode { .. }
            | Node::SelfNode { .. }
            | Node::SymbolNode { .. }
            | Node::NilNode { .. }
            | Node::TrueNode { .. }
            | Node::FalseNode { .. }
            | Node::RangeNode { .. }
            | Node::RegularExpressionNode { .. }
            | Node::HashNode { .. }
            | Node::LambdaNode { .. }
    )
}

impl Calls {
    pub fn of(source: &[u8]) -> Calls {
        let (mut calls, mut by_range) = (Calls::default(), HashMap::new());
        walk(source, |node, around| {
            let Some(call) = node.as_call_node() else { return };
            let arguments = call.arguments().into_iter().flat_map(|list| list.arguments().iter());
            let operands: Vec<Node> =
                call.receiver().into_iter().chain(arguments).filter(|own| !is_inert(own)).collect();
            let is_spread = |own: &Node| {
                matches!(
                    own,
                    Node::SplatNode { .. }
                        | Node::KeywordHashNode { .. }
                        | Node::ForwardingArgumentsNode { .. }
                )
            };
            let name = text_of(call.name().as_slice());
            if operands.len() < 2
                || operands.iter().any(is_spread)
                || AS_WRITTEN.contains(&name.as_str())
                || around.iter().any(|outer| outer.as_defined_node().is_some())
            {
                return;
            }
            let is_body = |outer: &&Node| {
                matches!(
                    outer,
                    Node::BlockNode { .. } | Node::LambdaNode { .. } | Node::DefNode { .. }
                )
            };
            let mut in_body =
                [node].into_iter().chain(around.iter().rev().take_while(|outer| !is_body(outer)));
            let outer = in_body.find_map(|outer| by_range.get(&range_of(outer)).copied());
            for (index, operand) in operands.iter().enumerate() {
                let (number, range) = (calls.operands.len(), range_of(operand));
                by_range.insert(range.clone(), number);
                let previous = (index > 0).then(|| number - 1);
                calls.operands.push(Operand { range, call: calls.names.len(), previous, outer });
            }
            calls.names.push(name);
        });
        calls
    }

    /// The calls of which an operand, or one inside that, ran before the operand ahead of it.
    fn misordered(&self, log: &[usize]) -> BTreeMap<usize, &'static str> {
        let (mut counts, mut found) = (vec![0; self.operands.len()], BTreeMap::new());
        for &logged in log {
            for number in std::iter::successors(Some(logged), |&own| self.operands[own].outer) {
                let Operand { call, previous, .. } = self.operands[number];
                if previous.is_some_and(|previous| counts[previous] <= counts[number]) {
                    found.entry(call).or_insert(if number == logged { "order" } else { "nested" });
                }
            }
            counts[logged] += 1;
        }
        found
    }

    /// What is wrong with each call, going by CRuby's log.
    fn faults(&self, expected: &[usize], actual: &[usize]) -> BTreeMap<usize, &'static str> {
        let (mut faults, excused) = (self.misordered(actual), self.misordered(expected));
        faults.retain(|call, _| !excused.contains_key(call));
        let mut surplus = vec![0_i64; self.operands.len()];
        actual.iter().for_each(|&number| surplus[number] += 1);
        expected.iter().for_each(|&number| surplus[number] -= 1);
        // A log that was cut short may end in the middle of any call.
        let is_whole = expected.len() < MAX_LOGGED;
        for (number, operand) in self.operands.iter().enumerate().filter(|_| is_whole) {
            if operand.previous.is_some_and(|previous| surplus[previous] != surplus[number]) {
                faults.insert(operand.call, "count");
            }
        }
        faults
    }

    /// The program, with the operands of one call wrapped, or of all.
    fn instrument(&self, subject: &Subject, only: Option<usize>) -> Vec<u8> {
        let log = subject.bench.path_of(LOG);
        let mut prelude = format!(
            "module OperandLog; SEEN = []; at_exit {{ File.write({log}, SEEN.join(' ')) }}; "
        );
        let mut edits = Vec::new();
        for (number, operand) in self.operands.iter().enumerate() {
            if only.is_none_or(|call| call == operand.call) {
                prelude += &format!(
                    "def self.op{number}(value) = (SEEN << {number} if SEEN.size < {MAX_LOGGED}; value); "
                );
                let (before, after) = (format!("::OperandLog.op{number}(("), "))".to_owned());
                edits.push(Edit { range: operand.range.clone(), before, after });
            }
        }
        let prelude = Edit::prelude(&subject.source, &(prelude + "end"));
        apply(&subject.source, [&prelude].into_iter().chain(&edits))
    }
}

pub(in crate::probe) fn run(arguments: &Arguments, settings: &Settings) -> Result<Summary> {
    Ruby::find(&settings.ruby)?;
    arguments.corpus.run(settings, |subject, summary| {
        let Some(expected) = subject.baseline(summary)? else { return Ok(()) };
        let calls = Calls::of(&subject.source);
        let program = calls.instrument(subject, None);
        let Some(logs) = logs_of(subject, &program, &expected, summary)? else { return Ok(()) };
        summary.count("calls", calls.names.len());
        summary.count("operands", calls.operands.len());
        let faults = calls.faults(&logs[0], &logs[1]);
        if faults.is_empty() && logs[0] != logs[1] {
            summary.note("a core method calls its block in another sequence", &subject.place(0));
        }
        for (index, (call, class)) in faults.into_iter().enumerate() {
            let first = calls.operands.iter().find(|operand| operand.call == call);
            let place = subject.place(first.map_or(0, |operand| operand.range.start));
            let family = format!("{class}: `{}`", calls.names[call]);
            let mut finding =
                Finding::new(Tier::Wrong, &family, &place, "").with("probe.rb", &*program);
            let alone = calls.instrument(subject, Some(call));
            if index < ASKED_ALONE
                && !settings.no_reduce
                && let Some(logs) = logs_of(subject, &alone, &expected, summary)?
                && !calls.faults(&logs[0], &logs[1]).is_empty()
            {
                finding = finding.with("alone.rb", alone);
            }
            summary.add(finding);
        }
        Ok(())
    })
}

/// CRuby's log and the binary's, if both still give the program's answer.
fn logs_of(
    subject: &Subject,
    program: &[u8],
    expected: &Answer,
    summary: &mut Summary,
) -> Result<Option<[Vec<usize>; 2]>> {
    let log =
        || subject.bench.collect(LOG).split(' ').filter_map(|word| word.parse().ok()).collect();
    if subject.ask_ruby(program)? != *expected {
        subject.leave_out("wrapping its operands changes what CRuby answers", summary);
        return Ok(None);
    }
    let reference = log();
    let trial = subject.bench.try_program(QUICK_BUILD, &subject.args, expected)?;
    if trial.label == Label::Same {
        return Ok(Some([reference, log()]));
    }
    let family = format!("{} once operands are wrapped", trial.label.name());
    let finding =
        Finding::new(tier_of(&trial), &family, &subject.place(0), &describe(expected, &trial));
    summary.add(finding.with("probe.rb", program));
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::Calls;

    #[test]
    fn classes_a_call_by_how_its_log_departs() {
        // The operands are `f(a, b)` and `g(c, d)`, and then a, b, c and d.
        let calls = Calls::of(b"f(a, b) + g(c, d)");
        let class =
            |log: &[usize]| calls.faults(&[2, 3, 0, 4, 5, 1], log).into_iter().collect::<Vec<_>>();
        assert_eq!(class(&[2, 3, 0, 4, 5, 1]), []);
        assert_eq!(class(&[3, 2, 0, 4, 5, 1]), [(1, "order")]);
        assert_eq!(class(&[2, 3, 4, 0, 5, 1]), [(0, "nested")]);
        assert_eq!(class(&[2, 3, 0, 4, 4, 5, 1]), [(2, "count")]);
    }
}
