//! Builds the way into the fast copy of a loop.
//!
//! It makes once the tests that the copy would repeat, and the reads that nothing in the copy can
//! change. If a test fails, the turn runs in the original.

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::primitives::Effect;

use crate::Context;
use crate::ir::{Block, BlockId, Const, Exit, Function, Inst, Intrinsic, Op, Test, Value};
use crate::passes::memory::{Area, may_share_buffer};
use crate::proof::{self, Kinds, Proof};

/// More would only be spilled, and be paid for by loops that end at once.
const MOST_HOISTED: usize = 24;

pub(super) struct Hoister<'a> {
    context: &'a Context<'a>,
    function: &'a mut Function,
    /// The end of the way in, so far.
    last: BlockId,
    general: BlockId,
    copies: &'a [BlockId],
    /// What each parameter of the loop is on the way in.
    inputs: FxHashMap<Value, Value>,
    varying: FxHashSet<Value>,
    /// What the way in has proved.
    tested: FxHashMap<Value, Proof>,
    /// The operations of the copy that have an effect.
    writes: Vec<Op>,
    shares_buffers: bool,
    hoisted: Vec<Inst>,
    /// The tests of state that the way in has made.
    settled: Vec<(Test, Vec<Value>, bool)>,
    /// Whether the test of some region has stayed in the loop.
    enters_region: bool,
}

impl<'a> Hoister<'a> {
    pub fn new(
        context: &'a Context<'a>,
        function: &'a mut Function,
        fork: BlockId,
        general: BlockId,
        copies: &'a [BlockId],
    ) -> Self {
        let blocks = || copies.iter().map(|&block| &function.blocks[block]);
        let insts = || blocks().flat_map(|block| &block.insts);
        let params = blocks().flat_map(|block| block.params.iter().copied());
        let writes = insts().filter(|inst| inst.op.effect(context) != Effect::Reads);
        let inputs = function.blocks[copies[0]].params.iter().zip(&function.blocks[fork].params);
        Hoister {
            inputs: inputs.map(|(&param, &input)| (param, input)).collect(),
            varying: params.chain(insts().map(|inst| inst.dest)).collect(),
            writes: writes.map(|inst| inst.op.clone()).collect(),
            shares_buffers: insts().any(|inst| may_share_buffer(context, &inst.op)),
            tested: FxHashMap::default(),
            hoisted: Vec::new(),
            settled: Vec::new(),
            enters_region: false,
            last: fork,
            context,
            function,
            general,
            copies,
        }
    }

    pub fn run(mut self) {
        let inputs = self.function.blocks[self.last].params.clone();
        for &block in self.copies {
            let insts = std::mem::take(&mut self.function.blocks[block].insts);
            let insts = insts.into_iter().map(|inst| self.hoist_read(inst)).collect();
            self.function.blocks[block].insts = insts;
            self.hoist_kind_test(block);
            self.hoist_state_test(block);
        }
        self.function.blocks[self.last].exit = Exit::Jump(self.copies[0], inputs);
    }

    /// Gives what stays in the loop.
    fn hoist_read(&mut self, inst: Inst) -> Inst {
        let is_invariant = inst.args.iter().all(|&arg| self.is_invariant(arg));
        if !is_invariant || self.hoisted.len() >= MOST_HOISTED || !self.may_hoist(&inst) {
            return inst;
        }
        let args: Vec<Value> = inst.args.iter().map(|&arg| self.outside(arg)).collect();
        let earlier = self.hoisted.iter().find(|other| other.op == inst.op && other.args == args);
        let value = earlier.map(|earlier| earlier.dest).unwrap_or_else(|| {
            let dest = self.function.values.push(self.function.values[inst.dest].clone());
            if inst.op.is_intrinsic() {
                // What was proved of the result may rest on tests that stay in the loop.
                let operands: Vec<Proof> = args.iter().map(|&arg| self.proof(arg)).collect();
                let proof = proof::result_of(self.context, &inst.op, &operands);
                self.function.values[dest].proof = proof.unwrap_or(Proof::ANY);
            }
            self.hoisted.push(Inst { dest, args, ..inst.clone() });
            self.function.blocks[self.last].insts.extend(self.hoisted.last().cloned());
            dest
        });
        self.varying.remove(&inst.dest);
        self.inputs.insert(inst.dest, value);
        Inst { op: Op::Copy, args: vec![value], ..inst }
    }

    /// Whether the operation is safe to run on the way in, and gives the same in every turn.
    fn may_hoist(&self, inst: &Inst) -> bool {
        let operand = |index: usize| self.proof(self.outside(inst.args[index]));
        let are = |kinds: &[Kinds]| (0..kinds.len()).all(|at| operand(at).kinds == kinds[at]);
        let is_safe = match inst.op {
            Op::Snapshot => self.is_unchanged(Area::Status),
            Op::UnboxFloat => are(&[Kinds::FLOAT]),
            Op::IvarGet(_) | Op::ModuleVariableGet(_) | Op::CellGet => true,
            Op::SlotGet(index) => (operand(0).exact_class())
                .is_some_and(|class| index < self.context.world.classes[class].slots.len()),
            Op::Intrinsic(Intrinsic::ArraySize, _) => are(&[Kinds::ARRAY]),
            Op::Intrinsic(Intrinsic::StringSize, _) => are(&[Kinds::STRING]),
            Op::Intrinsic(Intrinsic::ArrayEntry, _) => are(&[Kinds::ARRAY, Kinds::FIXNUM]),
            Op::Intrinsic(Intrinsic::Add | Intrinsic::Subtract | Intrinsic::Multiply, _) => {
                are(&[Kinds::FIXNUM, Kinds::FIXNUM])
            }
            _ => false,
        };
        is_safe && Area::read_by(&inst.op).is_none_or(|area| self.is_unchanged(area))
    }

    /// What a premise finds may be read only inside its region.
    fn is_invariant(&self, value: Value) -> bool {
        let is_found =
            matches!(self.function.const_of(value), Some(Const::Found(_) | Const::Module(_)));
        !(self.varying.contains(&value) || (is_found && self.enters_region))
    }

    fn is_unchanged(&self, area: Area) -> bool {
        !self.writes.iter().any(|write| area.may_be_changed_by(self.context, write))
    }

    /// `prove` removes the test in the loop.
    fn hoist_kind_test(&mut self, block: BlockId) {
        let Exit::Branch { test, ref args, otherwise, .. } = self.function.blocks[block].exit
        else {
            return;
        };
        let test = match test {
            Test::Is(_) | Test::Class(_) => test,
            Test::Guard(region) if let Some(class) = self.function.regions[region].guarded => {
                Test::Class(class)
            }
            _ => return,
        };
        let value = self.outside(args[0]);
        if !self.is_invariant(value) || self.tested.contains_key(&value) {
            return;
        }
        let proof = self.function.values[value].proof;
        // Where another kind is expected too, the value stays as it is.
        if !self.function.blocks[otherwise].is_cold {
            self.tested.insert(value, proof);
            return;
        }
        let [refined, _] = proof::refinements(self.context, self.function, test, true, &[proof]);
        // A variable that walks from object to object would be tested again in each turn.
        if self.varying.contains(&args[0]) && refined.is_some_and(|of| of.kinds == Kinds::OTHER) {
            return;
        }
        self.tested.insert(value, refined.unwrap_or(proof));
        self.require(test, vec![value], true);
    }

    /// Moves out a test of a lookup, or of freezing, whose other way is cold.
    fn hoist_state_test(&mut self, block: BlockId) {
        let Exit::Branch { test, ref args, then, otherwise } = self.function.blocks[block].exit
        else {
            return;
        };
        let (answer, next, other) = match test {
            Test::Guard(_) | Test::Ready(_) | Test::Callable(_) => (true, then, otherwise),
            Test::Frozen => (false, otherwise, then),
            Test::Locked if !self.shares_buffers => (false, otherwise, then),
            _ => return,
        };
        if !args.iter().all(|&arg| self.is_invariant(arg))
            || !args.iter().all(|&arg| self.fits(test, arg))
            || !self.function.blocks[other].is_cold
            || !self.is_unchanged(Area::Status)
            || self.settled.len() >= MOST_HOISTED
        {
            self.enters_region |= !matches!(test, Test::Frozen | Test::Locked);
            return;
        }
        let args: Vec<Value> = args.iter().map(|&arg| self.outside(arg)).collect();
        if !self.settled.contains(&(test, args.clone(), answer)) {
            self.settled.push((test, args.clone(), answer));
            self.require(test, args, answer);
        }
        self.function.blocks[block].exit = Exit::Jump(next, Vec::new());
    }

    /// Whether the way in has shown that the operand is of the kind that the test is meant for. In
    /// the loop, the test may be in one of several arms.
    fn fits(&self, test: Test, operand: Value) -> bool {
        let proof = self.proof(self.outside(operand));
        match test {
            Test::Guard(region) => proof.exact_class() == self.function.regions[region].guarded,
            Test::Locked => proof.kinds == Kinds::ARRAY,
            _ => proof.kinds.is_within(Kinds::OBJECT),
        }
    }

    fn require(&mut self, test: Test, args: Vec<Value>, answer: bool) {
        let next = self.function.blocks.push(Block::default());
        let (then, otherwise) = if answer { (next, self.general) } else { (self.general, next) };
        self.function.blocks[self.last].exit = Exit::Branch { test, args, then, otherwise };
        self.last = next;
    }

    fn outside(&self, value: Value) -> Value {
        self.inputs.get(&value).copied().unwrap_or(value)
    }

    fn proof(&self, value: Value) -> Proof {
        self.tested.get(&value).copied().unwrap_or(self.function.values[value].proof)
    }
}
