//! Reuses what was read, stored or worked out earlier on every path to a point.
//!
//! A value that is reused has usually been tested already, so `prove` then drops the second test.
//! A store to a slot loses the checks that an earlier access has made.

use rustc_hash::FxHashMap;
use spinel_frontend::ids::IdVec;
use spinel_frontend::primitives::Effect;

use super::memory::Area;
use crate::Context;
use crate::ir::{BlockId, Const, Exit, Function, Inst, Intrinsic, Op, StoreChecks, Test, Value};
use crate::layout;
use crate::proof::Kinds;

/// Older knowledge is forgotten, which keeps each step constant in time.
const MOST_KNOWN: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    /// A part of an object, with the index of an item or a byte.
    Read(Value, Area, Option<Value>),
    Computed(Intrinsic, Value, Value),
    SlotIsSet(Value, usize),
    Unfrozen(Value),
    /// The object was made here, and nothing else refers to it yet.
    Private(Value),
}

/// The value of each key. A key that is just a fact has its subject as its value.
#[derive(Clone, Default)]
struct Known(Vec<(Key, Value)>);

struct Forwarder<'a> {
    context: &'a Context<'a>,
    function: &'a mut Function,
    replacements: FxHashMap<Value, Value>,
    /// The slots of each object that was frozen as it was made.
    frozen: FxHashMap<Value, Vec<Value>>,
}

pub fn run(context: &Context, function: &mut Function) {
    let graph = function.graph();
    let mut on_entry: IdVec<BlockId, Option<Known>> = IdVec::filled(None, function.blocks.len());
    let (replacements, frozen) = Default::default();
    let mut forwarder = Forwarder { context, function, replacements, frozen };
    for &id in &graph.order {
        let known = on_entry[id].take().filter(|_| !graph.is_loop_header(id));
        let known = forwarder.visit_block(id, known.unwrap_or_default());
        for (target, known) in forwarder.edges(id, known) {
            match &mut on_entry[target] {
                Some(other) => other.0.retain(|entry| known.0.contains(entry)),
                unvisited => *unvisited = Some(known),
            }
        }
    }
    forwarder.function.substitute(&forwarder.replacements);
}

impl Forwarder<'_> {
    fn visit_block(&mut self, id: BlockId, mut known: Known) -> Known {
        let mut insts = std::mem::take(&mut self.function.blocks[id].insts);
        insts.retain_mut(|inst| {
            inst.args.iter_mut().for_each(|arg| *arg = self.resolve(*arg));
            if let Some(earlier) = self.earlier_value(inst, &known) {
                self.replacements.insert(inst.dest, earlier);
                return false;
            }
            if let Op::SlotSet(index, _, StoreChecks { frozen, unset }) = &mut inst.op {
                *frozen &= !known.holds(Key::Unfrozen(inst.args[0]));
                *unset &= !known.holds(Key::SlotIsSet(inst.args[0], *index));
            }
            known.forget_changed(self.context, inst);
            self.learn(inst, &mut known);
            true
        });
        self.function.blocks[id].insts = insts;
        self.function.blocks[id].substitute(&self.replacements);
        known
    }

    fn resolve(&self, value: Value) -> Value {
        self.replacements.get(&value).copied().unwrap_or(value)
    }

    fn earlier_value(&self, inst: &Inst, known: &Known) -> Option<Value> {
        if let Op::SlotGet(index) = inst.op
            && let Some(slots) = self.frozen.get(&inst.args[0])
        {
            return slots.get(index).copied().filter(|&value| self.is_set(value));
        }
        known.get(key_of(inst)?)
    }

    fn is_set(&self, slot: Value) -> bool {
        self.function.const_of(slot) != Some(&Const::Raw(layout::NONE))
    }

    fn learn(&mut self, inst: &Inst, known: &mut Known) {
        match (&inst.op, &inst.args[..]) {
            (&Op::SlotSet(index, ..), &[object, value]) => {
                known.store_slot(object, index, value);
                known.insert(Key::Unfrozen(object), object);
            }
            (Op::CellSet, &[cell, value]) => known.insert(Key::Read(cell, Area::Cell, None), value),
            (Op::Intrinsic(Intrinsic::ArrayPut, _), &[array, index, item]) => {
                known.insert(Key::Read(array, Area::ArrayItem, Some(index)), item);
            }
            (Op::NewObject { is_frozen: true, .. }, slots) => {
                self.frozen.insert(inst.dest, slots.to_vec());
            }
            (Op::NewObject { .. } | Op::NewArray | Op::NewString(_), _) => {
                self.learn_contents(inst, known);
                known.insert(Key::Unfrozen(inst.dest), inst.dest);
                known.insert(Key::Private(inst.dest), inst.dest);
            }
            (Op::FrozenString(_), _) => self.learn_contents(inst, known),
            // Each Bignum is an object of its own, so such a result waits for its test.
            _ if self.function.values[inst.dest].proof.kinds == Kinds::INTEGER => {}
            _ => key_of(inst).into_iter().for_each(|key| known.insert(key, inst.dest)),
        }
    }

    fn learn_contents(&mut self, made: &Inst, known: &mut Known) {
        let mut fixnum = |number: usize| self.function.immediate(layout::fixnum(number as i64));
        match &made.op {
            Op::NewArray => {
                known.insert(Key::Read(made.dest, Area::ArraySize, None), fixnum(made.args.len()));
            }
            Op::NewString(text) | Op::FrozenString(text) => {
                known.insert(Key::Read(made.dest, Area::Text, None), fixnum(text.bytes.len()));
                if let Some(&byte) = text.bytes.first() {
                    let first = Key::Read(made.dest, Area::Text, Some(fixnum(0)));
                    known.insert(first, fixnum(byte.into()));
                }
            }
            _ => {
                let slots = made.args.iter().enumerate().filter(|&(_, &slot)| self.is_set(slot));
                slots.for_each(|(index, &slot)| known.store_slot(made.dest, index, slot));
            }
        }
    }

    /// What is known on each way out of a block.
    fn edges(&mut self, id: BlockId, mut known: Known) -> Vec<(BlockId, Known)> {
        let block = &self.function.blocks[id];
        let (test, args, then, otherwise) = match block.exit {
            Exit::Jump(target, ref args) => {
                known.publish(args);
                return vec![(target, known)];
            }
            Exit::Branch { test, ref args, then, otherwise } => (test, args, then, otherwise),
            Exit::Return(_) | Exit::Unreachable => return Vec::new(),
        };
        let mut if_true = known.clone();
        match test {
            Test::Unwound => if_true = Known::default(),
            Test::Frozen if known.holds(Key::Unfrozen(args[0])) => {
                self.function.blocks[id].exit = Exit::Jump(otherwise, Vec::new());
                // The other block is still visited, so it must not count as unreached.
                return vec![(then, if_true), (otherwise, known)];
            }
            Test::Frozen => known.insert(Key::Unfrozen(args[0]), args[0]),
            _ if test.rules_out_nil() => if_true.note_not_nil(args[0]),
            _ => {}
        }
        let tested = block.insts.last().filter(|inst| args.first() == Some(&inst.dest));
        if let Some(inst) = tested.filter(|_| test == Test::Is(Kinds::FIXNUM))
            && let Some(key @ Key::Computed(..)) = key_of(inst)
        {
            if_true.insert(key, inst.dest);
        }
        vec![(then, if_true), (otherwise, known)]
    }
}

fn key_of(inst: &Inst) -> Option<Key> {
    match inst.op {
        Op::Intrinsic(intrinsic, _) if intrinsic.is_fixnum_arithmetic() => {
            Some(Key::Computed(intrinsic, inst.args[0], inst.args[1]))
        }
        _ => Area::read_by(&inst.op)
            .map(|area| Key::Read(inst.args[0], area, inst.args.get(1).copied())),
    }
}

impl Known {
    fn get(&self, key: Key) -> Option<Value> {
        self.0.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    fn holds(&self, fact: Key) -> bool {
        self.get(fact).is_some()
    }

    fn insert(&mut self, key: Key, value: Value) {
        self.0.retain(|entry| entry.0 != key);
        if self.0.len() == MOST_KNOWN {
            self.0.remove(0);
        }
        self.0.push((key, value));
    }

    fn store_slot(&mut self, object: Value, index: usize, value: Value) {
        self.insert(Key::Read(object, Area::Slot(index), None), value);
        self.insert(Key::SlotIsSet(object, index), object);
    }

    /// A slot that reads as something other than nil is set.
    fn note_not_nil(&mut self, value: Value) {
        let slot = self.0.iter().find_map(|&entry| match entry {
            (Key::Read(object, Area::Slot(index), _), held) if held == value => {
                Some((object, index))
            }
            _ => None,
        });
        if let Some((object, index)) = slot {
            self.insert(Key::SlotIsSet(object, index), object);
        }
    }

    fn publish(&mut self, values: &[Value]) {
        self.0.retain(|entry| !matches!(entry.0, Key::Private(object) if values.contains(&object)));
    }

    fn forget_changed(&mut self, context: &Context, inst: &Inst) {
        let is_access = Area::read_by(&inst.op).is_some() || matches!(inst.op, Op::SlotSet(..));
        self.publish(&inst.args[usize::from(is_access)..]);
        if inst.op.effect(context) == Effect::Reads {
            return;
        }
        let before = self.clone();
        let is_out_of_reach =
            |object| before.holds(Key::Private(object)) && !inst.args.contains(&object);
        self.0.retain(|entry| {
            let (object, area) = match entry.0 {
                Key::Read(object, area, _) => (object, area),
                Key::SlotIsSet(object, _) | Key::Unfrozen(object) => (object, Area::Status),
                // To keep a number across a call costs more than to work it out again.
                Key::Computed(..) => return !inst.op.may_run_ruby(context),
                Key::Private(_) => return true,
            };
            !area.may_be_changed_by(context, &inst.op) || is_out_of_reach(object)
        });
    }
}
