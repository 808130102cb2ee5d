//! Builds the way into the fast copy of a loop.
//!
//! It makes once the tests that the copy would repeat, and the reads that nothing in the copy can
//! change. If a test fails, the turn runs in the original.

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::primitives::Effect;

use crate::Context;
use crate::ir::{Block, BlockId, Exit, Function, Inst, Intrinsic, Op, Test, Value};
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
    hoisted: Vec<Inst>,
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
            tested: FxHashMap::default(),
            hoisted: Vec::new(),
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
            self.hoist_test(block);
        }
        self.function.blocks[self.last].exit = Exit::Jump(self.copies[0], inputs);
    }

    /// Gives what stays in the loop.
    fn hoist_read(&mut self, inst: Inst) -> Inst {
        let is_invariant = inst.args.iter().all(|arg| !self.varying.contains(arg));
        if !is_invariant || self.hoisted.len() >= MOST_HOISTED || !self.may_hoist(&inst) {
            return inst;
        }
        let args: Vec<Value> = inst.args.iter().map(|&arg| self.outside(arg)).collect();
        let earlier = self.hoisted.iter().find(|other| other.op == inst.op && other.args == args);
        let value = earlier.map(|earlier| earlier.dest).unwrap_or_else(|| {
            let dest = self.function.values.push(self.function.values[inst.dest].clone());
            self.hoisted.push(Inst { dest, args, ..inst.clone() });
            self.function.blocks[self.last].insts.extend(self.hoisted.last().cloned());
            dest
        });
        self.varying.remove(&inst.dest);
        self.inputs.insert(inst.dest, value);
        Inst { op: Op::Copy, args: vec![value], ..inst }
    }

    fn may_hoist(&self, inst: &Inst) -> bool {
        let operand = || self.proof(self.outside(inst.args[0]));
        let is_safe = match inst.op {
            Op::UnboxFloat => return operand().kinds == Kinds::FLOAT,
            Op::IvarGet(_) | Op::ModuleVariableGet(_) | Op::CellGet => true,
            Op::SlotGet(index) => (operand().exact_class())
                .is_some_and(|class| index < self.context.world.classes[class].slots.len()),
            Op::Intrinsic(Intrinsic::ArraySize, _) => operand().kinds == Kinds::ARRAY,
            _ => false,
        };
        is_safe && !self.writes.iter().any(|write| may_change(write, &inst.op))
    }

    fn hoist_test(&mut self, block: BlockId) {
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
        if self.varying.contains(&value) || self.tested.contains_key(&value) {
            return;
        }
        let proof = self.function.values[value].proof;
        // Where another kind is expected too, the value stays as it is.
        if !self.function.blocks[otherwise].is_cold {
            self.tested.insert(value, proof);
            return;
        }
        let [refined, _] = proof::refinements(self.context, self.function, test, true, &[proof]);
        self.tested.insert(value, refined.unwrap_or(proof));
        let then = self.function.blocks.push(Block::default());
        self.function.blocks[self.last].exit =
            Exit::Branch { test, args: vec![value], then, otherwise: self.general };
        self.last = then;
    }

    fn outside(&self, value: Value) -> Value {
        self.inputs.get(&value).copied().unwrap_or(value)
    }

    fn proof(&self, value: Value) -> Proof {
        self.tested.get(&value).copied().unwrap_or(self.function.values[value].proof)
    }
}

fn may_change(write: &Op, read: &Op) -> bool {
    match (write, read) {
        (Op::SlotSet(written, _), Op::SlotGet(index)) => written == index,
        (Op::SlotSet(_, written), Op::IvarGet(name) | Op::ModuleVariableGet(name)) => {
            written == name
        }
        (Op::SlotSet(..) | Op::Intrinsic(Intrinsic::ArrayPut, _), _) => false,
        (Op::CellSet, _) => *read == Op::CellGet,
        (Op::Intrinsic(Intrinsic::ArrayPush, _), _) => matches!(read, Op::Intrinsic(..)),
        _ => true,
    }
}
