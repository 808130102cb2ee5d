//! Keeps Floats in floating-point registers across joins, and boxes them where they are used.
//!
//! A guard's cold path may bring any value to a join, so a parameter that is
//! only likely to be a Float becomes a pair: a double, and a word that is some
//! flonum when the double counts and is the value itself when not. Tests of kind
//! read the word as they would the value.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Context;
use crate::ir::{BlockId, Exit, Function, Inst, Op, PlaceId, Test, Value};
use crate::layout;
use crate::proof::{Kinds, Proof};

#[derive(Clone, Copy)]
struct Parts {
    /// None if the value is surely a Float.
    tag: Option<Value>,
    double: Value,
}

struct Unboxer<'a> {
    function: &'a mut Function,
    parts: FxHashMap<Value, Parts>,
    replacements: FxHashMap<Value, Value>,
    /// The instructions of the block that is being rewritten.
    insts: Vec<Inst>,
    place: PlaceId,
}

pub fn run(_context: &Context, function: &mut Function) {
    let boxes = function.insts().filter(|inst| inst.op == Op::BoxFloat);
    let mut parts: FxHashMap<Value, Parts> =
        boxes.map(|inst| (inst.dest, Parts { tag: None, double: inst.args[0] })).collect();
    for param in float_params(function) {
        let tag = (function.values[param].proof.kinds != Kinds::FLOAT).then_some(param);
        parts.insert(param, Parts { tag, double: function.new_double() });
    }
    if parts.is_empty() {
        return;
    }
    let mut unboxer = Unboxer {
        function,
        parts,
        replacements: FxHashMap::default(),
        insts: Vec::new(),
        place: PlaceId(0),
    };
    unboxer.function.blocks.ids().for_each(|block| unboxer.rewrite_block(block));
    for block in unboxer.function.blocks.values_mut() {
        let doubles = block
            .params
            .iter()
            .filter_map(|param| unboxer.parts.get(param))
            .map(|parts| parts.double);
        block.params.extend(doubles.collect::<Vec<_>>());
    }
    unboxer.function.substitute(&unboxer.replacements);
}

/// The parameters that lie on a path from a boxing to an unboxing.
fn float_params(function: &Function) -> Vec<Value> {
    let (mut forward, mut backward) = (FxHashMap::default(), FxHashMap::default());
    let mut sources: Vec<Value> =
        function.insts().filter(|inst| inst.op == Op::BoxFloat).map(|inst| inst.dest).collect();
    for block in function.blocks.values() {
        let Exit::Jump(target, args) = &block.exit else { continue };
        for (&param, &arg) in function.blocks[*target].params.iter().zip(args) {
            forward.entry(arg).or_insert_with(Vec::new).push(param);
            backward.entry(param).or_insert_with(Vec::new).push(arg);
            sources.extend(function.double_of(arg).map(|_| arg));
        }
    }
    let sinks = function.insts().filter(|inst| inst.op == Op::UnboxFloat).map(|inst| inst.args[0]);
    let (fed, feeding) = (reachable(sources, &forward), reachable(sinks.collect(), &backward));
    let params = function.blocks.values().skip(1).flat_map(|block| block.params.iter().copied());
    params.filter(|param| fed.contains(param) && feeding.contains(param)).collect()
}

fn reachable(mut pending: Vec<Value>, edges: &FxHashMap<Value, Vec<Value>>) -> FxHashSet<Value> {
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if seen.insert(value) {
            pending.extend(edges.get(&value).into_iter().flatten());
        }
    }
    seen
}

fn tests_kind(test: Test) -> bool {
    matches!(
        test,
        Test::Truthy | Test::Is(_) | Test::Class(_) | Test::Guard(_) | Test::Frozen | Test::Locked
    )
}

impl Unboxer<'_> {
    fn rewrite_block(&mut self, block: BlockId) {
        for mut inst in std::mem::take(&mut self.function.blocks[block].insts) {
            self.place = inst.place;
            match inst.op {
                Op::BoxFloat => continue,
                Op::UnboxFloat if let Some(double) = self.known_double(inst.args[0]) => {
                    self.replacements.insert(inst.dest, double);
                    continue;
                }
                Op::Test(test, _) if tests_kind(test) => inst.args[0] = self.tag(inst.args[0]),
                _ => inst.args.iter_mut().for_each(|arg| *arg = self.boxed(*arg)),
            }
            self.insts.push(inst);
        }
        let mut exit = std::mem::take(&mut self.function.blocks[block].exit);
        match &mut exit {
            Exit::Jump(target, args) => self.rewrite_arguments(*target, args),
            Exit::Branch { test, args, .. } if tests_kind(*test) => args[0] = self.tag(args[0]),
            other => other.args_mut().iter_mut().for_each(|arg| *arg = self.boxed(*arg)),
        }
        self.function.blocks[block].exit = exit;
        self.function.blocks[block].insts = std::mem::take(&mut self.insts);
    }

    fn rewrite_arguments(&mut self, target: BlockId, args: &mut Vec<Value>) {
        for (index, param) in self.function.blocks[target].params.clone().into_iter().enumerate() {
            let arg = args[index];
            if self.parts.contains_key(&param) {
                args[index] = self.tag(arg);
                args.push(self.double(arg));
            } else {
                args[index] = self.boxed(arg);
            }
        }
    }

    fn known_double(&mut self, value: Value) -> Option<Value> {
        let constant = self.function.double_of(value).map(|number| self.function.double(number));
        constant.or(self.parts.get(&value).map(|parts| parts.double))
    }

    fn tag(&mut self, value: Value) -> Value {
        let any_flonum = self.function.immediate(layout::flonum(0.0).expect("zero needs no box"));
        self.parts.get(&value).map_or(value, |parts| parts.tag.unwrap_or(any_flonum))
    }

    fn double(&mut self, value: Value) -> Value {
        if let Some(double) = self.known_double(value) {
            return double;
        }
        if !self.function.values[value].proof.kinds.meets(Kinds::FLOAT) {
            return self.function.double(0.0);
        }
        let dest = self.function.new_double();
        self.insts.push(Inst { dest, op: Op::FloatPart, args: vec![value], place: self.place });
        dest
    }

    fn boxed(&mut self, value: Value) -> Value {
        let Some(&Parts { tag, double }) = self.parts.get(&value) else { return value };
        let proof: Proof = self.function.values[value].proof;
        let (op, args) =
            tag.map_or((Op::BoxFloat, vec![double]), |tag| (Op::JoinFloat, vec![tag, double]));
        let dest = self.function.new_value(proof);
        self.insts.push(Inst { dest, op, args, place: self.place });
        dest
    }
}
