//! Works out at once what a loop that only counts would come to.
//!
//! The turn of such a loop has no effect, and adds the same amount to each variable every time. If
//! its tests pass in the first turn and in the last, they pass in all. So the way into the loop runs
//! the first turn, multiplies, runs the last turn, and enters the loop with nothing left to do. If
//! a test fails, as on overflow, it enters the loop with the values that it came with.

mod turn;

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_infer::graph::Graph;

use crate::Context;
use crate::ir::{Block, BlockId, Exit, Function, Inst, Intrinsic, Op, PlaceId, Test, Value};
use crate::layout;
use crate::proof::{self, Kinds, Proof};
use turn::{Condition, End, Step, Turn};

/// Each costs time in proportion to the function.
const MOST_LOOPS_COUNTED: usize = 32;

/// Builds the way into a loop.
struct Shortcut<'a> {
    context: &'a Context<'a>,
    function: &'a mut Function,
    header: BlockId,
    /// The values that the loop's parameters come with.
    inputs: Vec<Value>,
    /// The end of the way, so far.
    last: BlockId,
    /// What stands for each value of the loop in the turn that was run last.
    copies: FxHashMap<Value, Value>,
    place: PlaceId,
}

pub fn run(context: &Context, function: &mut Function) {
    let mut graph = function.graph();
    if !graph.is_reducible() {
        return;
    }
    let headers = graph.order.iter().rev().copied();
    let inner_first: Vec<BlockId> = headers.filter(|&id| graph.is_loop_header(id)).collect();
    let mut counted = 0;
    for header in inner_first {
        if counted < MOST_LOOPS_COUNTED && count(context, function, &graph, header) {
            counted += 1;
            graph = function.graph();
        }
    }
}

fn count(
    context: &Context,
    function: &mut Function,
    graph: &Graph<BlockId>,
    header: BlockId,
) -> bool {
    let members: FxHashSet<BlockId> = graph.loop_of(header).into_iter().collect();
    let mut ways_in = graph.predecessors[header].iter().filter(|from| !members.contains(from));
    let (Some(&way_in), None) = (ways_in.next(), ways_in.next()) else { return false };
    let Some(turn) = Turn::of(context, function, header, &members) else { return false };
    let Exit::Jump(_, inputs) = function.blocks[way_in].exit.clone() else { return false };
    if is_idle(function, &turn, &members) {
        function.blocks[way_in].exit = Exit::Jump(turn.end.exit, Vec::new());
        return true;
    }
    let (copies, place) = (FxHashMap::default(), PlaceId(0));
    Shortcut { context, function, header, inputs, last: way_in, copies, place }.build(&turn);
    for &block in members.iter().filter(|&&block| block != header) {
        function.blocks[block].is_cold = true;
    }
    true
}

/// Whether the loop surely ends, and nothing uses what it works out.
fn is_idle(function: &Function, turn: &Turn, members: &FxHashSet<BlockId>) -> bool {
    let only_ends = |step: &Step| !matches!(step, Step::Require(test) if !test.is_end);
    if !turn.steps.iter().all(only_ends) {
        return false;
    }
    let inside = members.iter().map(|&id| &function.blocks[id]);
    let defined: FxHashSet<Value> = inside
        .flat_map(|block| block.insts.iter().map(|inst| &inst.dest).chain(&block.params))
        .copied()
        .collect();
    let outside = function.blocks.iter().filter(|(id, _)| !members.contains(id));
    let mut used = outside.flat_map(|(_, block)| {
        block.insts.iter().flat_map(|inst| &inst.args).chain(block.exit.args())
    });
    !used.any(|value| defined.contains(value))
}

impl Shortcut<'_> {
    fn build(mut self, turn: &Turn) {
        let inputs = self.inputs.clone();
        let after_first = self.run_turn(turn, &inputs, true);
        let skipped = self.turns_after_first(turn.end);
        let mut before_last = Vec::new();
        for ((&input, next), &stride) in inputs.iter().zip(after_first).zip(&turn.strides) {
            before_last.push(self.advance(input, next, stride, skipped));
        }
        let outputs = self.run_turn(turn, &before_last, false);
        self.function.blocks[self.last].exit = Exit::Jump(self.header, outputs);
    }

    /// Gives the parameters of the next turn.
    fn run_turn(&mut self, turn: &Turn, start: &[Value], is_first: bool) -> Vec<Value> {
        let params = self.function.blocks[self.header].params.clone();
        self.copies.extend(params.iter().copied().zip(start.iter().copied()));
        for step in &turn.steps {
            match step {
                Step::Run(inst) => {
                    self.place = inst.place;
                    let is_double = self.function.values[inst.dest].is_double;
                    let copy = self.emit(inst.op.clone(), self.rename(&inst.args), is_double);
                    self.copies.insert(inst.dest, copy);
                    // The loop may do without this test, for bounds that only its own turns keep.
                    if self.function.values[copy].proof.kinds == Kinds::INTEGER {
                        self.require(Test::Is(Kinds::FIXNUM), vec![copy], true, false);
                    }
                }
                Step::Require(Condition { test, args, answer, is_end }) => {
                    // A loop may well have no turn at all.
                    self.require(*test, self.rename(args), *answer, *is_end && is_first);
                }
                Step::Pass(args, target) => {
                    let params = self.function.blocks[*target].params.iter().copied();
                    let passed: Vec<_> = params.zip(self.rename(args)).collect();
                    if *target == self.header {
                        return passed.into_iter().map(|(_, value)| value).collect();
                    }
                    self.copies.extend(passed);
                }
            }
        }
        unreachable!("a turn ends with the jump to its first block")
    }

    fn turns_after_first(&mut self, End { small, large, gap, closing, .. }: End) -> Value {
        let distance = self.calculate(Intrinsic::Subtract, self.rename(&[large, small]));
        let (gap, closing) = (self.fixnum(gap), self.fixnum(closing));
        let room = self.calculate(Intrinsic::Subtract, vec![distance, gap]);
        self.calculate(Intrinsic::Divide, vec![room, closing])
    }

    /// What a variable that went from `input` to `next` in one turn is after so many.
    fn advance(&mut self, input: Value, next: Value, stride: Option<i64>, turns: Value) -> Value {
        if input == next {
            return input;
        }
        self.require(Test::Is(Kinds::FIXNUM), vec![input], true, false);
        let stride = match stride {
            Some(stride) => self.fixnum(stride),
            None => {
                self.require(Test::Is(Kinds::FIXNUM), vec![next], true, false);
                self.calculate(Intrinsic::Subtract, vec![next, input])
            }
        };
        let total = self.calculate(Intrinsic::Multiply, vec![stride, turns]);
        self.calculate(Intrinsic::Add, vec![input, total])
    }

    /// Goes on only with a Fixnum.
    fn calculate(&mut self, intrinsic: Intrinsic, args: Vec<Value>) -> Value {
        let op = Op::Intrinsic(intrinsic, self.context.primitive_of(intrinsic));
        let result = self.emit(op, args, false);
        self.require(Test::Is(Kinds::FIXNUM), vec![result], true, false);
        result
    }

    fn emit(&mut self, op: Op, args: Vec<Value>, is_double: bool) -> Value {
        let proof = proof::result_of(self.context, &op, &self.proofs(&args)).unwrap_or(Proof::ANY);
        if let Some(word) = proof.immediate() {
            return self.function.immediate(word);
        }
        let dest =
            if is_double { self.function.new_double() } else { self.function.new_value(proof) };
        self.function.blocks[self.last].insts.push(Inst { dest, op, args, place: self.place });
        dest
    }

    fn require(&mut self, test: Test, args: Vec<Value>, answer: bool, may_fail: bool) {
        let decided = proof::decide(self.context, self.function, test, &args, &self.proofs(&args));
        // Only `prove` folds a guard, because it must also merge the guard's region.
        if decided == Some(answer) && !matches!(test, Test::Guard(_)) {
            return;
        }
        let is_cold = self.function.blocks[self.last].is_cold;
        let failure = Block::jumping(self.header, self.inputs.clone(), is_cold || !may_fail);
        let failed = self.function.blocks.push(failure);
        let passed = self.function.blocks.push(Block { is_cold, ..Block::default() });
        let (then, otherwise) = if answer { (passed, failed) } else { (failed, passed) };
        self.function.blocks[self.last].exit = Exit::Branch { test, args, then, otherwise };
        self.last = passed;
    }

    fn fixnum(&mut self, number: i64) -> Value {
        self.function.immediate(layout::fixnum(number))
    }

    fn proofs(&self, values: &[Value]) -> Vec<Proof> {
        values.iter().map(|&value| self.function.values[value].proof).collect()
    }

    fn rename(&self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|value| *self.copies.get(value).unwrap_or(value)).collect()
    }
}
