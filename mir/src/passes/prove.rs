//! Proves types and ranges, and removes the tests that they settle.
//!
//! The analysis is optimistic: an edge counts only once it is shown that it can
//! be taken. So a loop counter that stays a Fixnum as long as its guard holds is
//! proved to be one, and the guard goes with its cold path.

use rustc_hash::FxHashMap;
use spinel_frontend::ids::IdVec;
use spinel_frontend::primitives::Effect;
use spinel_infer::graph::Graph;

use crate::Context;
use crate::ir::{BlockId, ENTRY, Exit, Function, Inst, Op, RegionId, Test, Value};
use crate::proof::{self, Facts, Kinds, Known, Proof};

/// A loop's exit is not seen to be taken until its counter has widened, so loops in a row would
/// take rounds one after another. After this many, a comparison is taken to go either way.
const PATIENT_ROUNDS: usize = 24;

struct Prover<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
    graph: &'a Graph<BlockId>,
    keeps_facts_in_loops: bool,
    proofs: IdVec<Value, Proof>,
    facts: Facts,
    /// What is known on entry to each block that this round has reached.
    known: IdVec<BlockId, Option<Known>>,
    /// The loop headers that any round has reached.
    entered_loops: IdVec<BlockId, bool>,
    answers: IdVec<BlockId, Option<bool>>,
    last_operands: FxHashMap<Value, [Proof; 2]>,
    /// The jumps back into loops, which wait for the end of the round. If a parameter widened at
    /// once, code that leaves the loop would see it without the bounds that its tests then give.
    back_jumps: Vec<(BlockId, Vec<Proof>, Known)>,
    rounds: usize,
    changed: bool,
}

pub fn run(context: &Context, function: &mut Function) {
    let graph = function.graph();
    let mut prover = Prover {
        context,
        function,
        graph: &graph,
        keeps_facts_in_loops: graph.is_reducible(),
        proofs: function.values.values().map(|info| info.proof).collect(),
        facts: Facts::default(),
        known: IdVec::default(),
        entered_loops: IdVec::filled(false, function.blocks.len()),
        answers: IdVec::filled(None, function.blocks.len()),
        last_operands: FxHashMap::default(),
        back_jumps: Vec::new(),
        rounds: 0,
        changed: true,
    };
    let params = graph.order[1..].iter().flat_map(|&id| &function.blocks[id].params);
    params.for_each(|&param| prover.proofs[param] = Proof::NOTHING);
    while std::mem::take(&mut prover.changed) {
        prover.round();
    }
    let Prover { proofs, answers, known, last_operands, .. } = prover;
    function.last_operands = last_operands;
    for &id in graph.order.iter().filter(|&&id| known[id].is_some()) {
        fold_branch(function, id, answers[id]);
    }
    replace_settled_values(context, function, &proofs);
}

impl Prover<'_> {
    fn round(&mut self) {
        self.rounds += 1;
        self.facts = Facts::default();

        self.known = IdVec::filled(None, self.function.blocks.len());
        self.known[ENTRY] = Some(Known::default());
        for &id in &self.graph.order {
            if self.entered_loops[id] && !self.keeps_facts_in_loops {
                self.known[id] = Some(Known::default());
            }
            if let Some(known) = self.known[id] {
                self.function.blocks[id].insts.iter().for_each(|inst| self.visit_inst(inst, known));
                self.visit_exit(id, known);
            }
        }
        for (header, args, known) in std::mem::take(&mut self.back_jumps) {
            self.take_edge(header, &args, known);
        }
    }

    fn proofs_of(&self, values: &[Value], known: Known) -> Vec<Proof> {
        values
            .iter()
            .map(|&value| self.facts.find(known, value).unwrap_or(self.proofs[value]))
            .collect()
    }

    fn visit_inst(&mut self, inst: &Inst, known: Known) {
        if inst.op.gains_by_facts()
            && let [.., left, right] = self.proofs_of(&inst.args, known)[..]
        {
            self.last_operands.insert(inst.dest, [left, right]);
        }
        let proof = match inst.op {
            Op::Test(test, answer) => {
                let operands = self.proofs_of(&inst.args, known);
                Some(Proof::of(
                    match proof::decide(self.context, self.function, test, &inst.args, &operands) {
                        Some(truth) if truth == answer => Kinds::TRUE,
                        Some(_) => Kinds::FALSE,
                        None => Kinds::BOOLEAN,
                    },
                ))
            }
            Op::Intrinsic(..) | Op::Pick => {
                proof::result_of(self.context, &inst.op, &self.proofs_of(&inst.args, known))
            }
            _ => None,
        };
        self.proofs[inst.dest] = proof.unwrap_or(self.proofs[inst.dest]);
    }

    fn visit_exit(&mut self, id: BlockId, known: Known) {
        match &self.function.blocks[id].exit {
            Exit::Jump(target, args) if self.graph.dominates(*target, id) => {
                self.back_jumps.push((*target, self.proofs_of(args, known), known));
            }
            Exit::Jump(target, args) => {
                self.take_edge(*target, &self.proofs_of(args, known), known)
            }
            Exit::Branch { test, args, then, otherwise } => {
                let operands = self.proofs_of(args, known);
                let is_doubted =
                    self.rounds > PATIENT_ROUNDS && matches!(test, Test::Less | Test::LessOrEqual);
                let answer = proof::decide(self.context, self.function, *test, args, &operands)
                    .filter(|_| !is_doubted);
                self.answers[id] = answer;
                for (truth, target) in [(true, *then), (false, *otherwise)] {
                    if answer.is_none_or(|answer| answer == truth) {
                        let refined = proof::refinements(
                            self.context,
                            self.function,
                            *test,
                            truth,
                            &operands,
                        );
                        let known = self.learn(known, args, &operands, refined);
                        self.take_edge(target, &[], known);
                    }
                }
            }
            Exit::Return(_) | Exit::Unreachable => {}
        }
    }

    fn learn(
        &mut self,
        mut known: Known,
        args: &[Value],
        before: &[Proof],
        after: [Option<Proof>; 2],
    ) -> Known {
        for ((&arg, &before), after) in args.iter().zip(before).zip(after) {
            if let Some(after) = after.filter(|&after| after != before) {
                known = self.facts.add(known, arg, after);
            }
        }
        known
    }

    fn take_edge(&mut self, target: BlockId, args: &[Proof], known: Known) {
        let earlier = self.known[target];
        self.known[target] =
            Some(earlier.map_or(known, |earlier| self.facts.common(earlier, known)));
        let is_loop = self.graph.is_loop_header(target);
        self.changed |= is_loop && !self.keeps_facts_in_loops && !self.entered_loops[target];
        self.entered_loops[target] = is_loop;
        for (&param, &arg) in self.function.blocks[target].params.iter().zip(args) {
            let before = self.proofs[param];
            self.proofs[param] = match earlier {
                _ if is_loop => before.widen(arg),
                Some(_) => before.join(arg),
                None => arg,
            };
            // The first edge into a loop is taken before its body is visited.
            self.changed |= is_loop
                && self.proofs[param] != before
                && (earlier.is_some() || !self.keeps_facts_in_loops);
        }
    }
}

fn fold_branch(function: &mut Function, id: BlockId, answer: Option<bool>) {
    if let (Some(truth), &Exit::Branch { test, then, otherwise, .. }) =
        (answer, &function.blocks[id].exit)
    {
        function.blocks[id].exit = Exit::Jump(if truth { then } else { otherwise }, Vec::new());
        if let (Test::Guard(region), true) = (test, truth) {
            merge_region(function, region);
        }
    }
}

/// Hands a region's premises to the one around it, which is checked in its place.
/// The records stay, because threading may have left other copies of the guard.
fn merge_region(function: &mut Function, id: RegionId) {
    let (premises, classes) =
        (function.regions[id].premises.clone(), function.regions[id].classes.clone());
    function.regions[id].is_merged = true;
    let parent = function.regions[id].parent.expect("a guarded region has a parent");
    function.regions[parent].premises.extend(premises);
    function.regions[parent].classes.extend(classes);
    if function.regions[parent].is_merged {
        merge_region(function, parent);
    }
}

fn replace_settled_values(
    context: &Context,
    function: &mut Function,
    proofs: &IdVec<Value, Proof>,
) {
    let params = function.blocks.values().flat_map(|block| block.params.iter().copied());
    let pure = function
        .insts()
        .filter(|inst| inst.op.effect(context) == Effect::Reads)
        .map(|inst| inst.dest);
    let settled: Vec<(Value, u64)> =
        params.chain(pure).filter_map(|value| Some((value, proofs[value].immediate()?))).collect();
    for (value, &proof) in proofs.iter() {
        function.values[value].proof = proof;
    }
    let replacements: FxHashMap<Value, Value> =
        settled.into_iter().map(|(value, word)| (value, function.immediate(word))).collect();
    function.substitute(&replacements);
}
