//! Appends instructions, splits control flow and joins it again.

use spinel_frontend::hir::{BodyId, Span};
use spinel_frontend::names::Name;
use spinel_frontend::primitives::Effect;
use spinel_infer::world::ClassId;

use super::Builder;
use super::fresh::Fresh;
use crate::ir::{
    Block, BlockId, Const, Exit, Inst, Op, Place, PlaceId, Premise, PremiseId, Test, Value,
};
use crate::layout;
use crate::proof::{self, Kinds, Known, Proof};

/// A block that has no exit yet, and what is known at its end.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub block: BlockId,
    pub known: Known,
    /// Changes at every side effect.
    pub epoch: u32,
}

/// Paths that are to meet, each bringing the same number of values.
#[derive(Default)]
pub(super) struct Join {
    pub paths: Vec<(Edge, Vec<Value>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Odds {
    Even,
    Likely,
    Unlikely,
}

impl Builder<'_> {
    pub fn is_cold(&self) -> bool {
        self.cursor.is_none_or(|edge| self.function.blocks[edge.block].is_cold)
    }

    pub fn proof(&self, value: Value) -> Proof {
        self.proof_at(self.cursor.unwrap_or_default(), value)
    }

    fn proof_at(&self, edge: Edge, value: Value) -> Proof {
        let info = &self.function.values[value];
        if info.constant.is_some() {
            info.proof
        } else {
            self.facts.find(edge.known, value).unwrap_or(info.proof)
        }
    }

    pub fn nil(&mut self) -> Value {
        self.function.immediate(layout::NIL)
    }

    pub fn fixnum(&mut self, number: i64) -> Value {
        self.function.immediate(layout::fixnum(number))
    }

    pub fn symbol(&mut self, name: Name) -> Value {
        self.function.constant(Const::Symbol(name), Proof::of(Kinds::SYMBOL))
    }

    pub fn module(&mut self, module: ClassId) -> Value {
        let singleton =
            self.context.world.singleton_of(module).expect("a module has a singleton class");
        self.function
            .constant(Const::Module(module), Proof::of_class(self.context.world, singleton))
    }

    /// A constant that is not a Ruby value, or of which nothing is known.
    pub fn opaque(&mut self, constant: Const) -> Value {
        self.function.constant(constant, Proof::ANY)
    }

    pub fn premise(&mut self, premise: Premise) -> PremiseId {
        *self
            .premises
            .entry(premise)
            .or_insert_with_key(|premise| self.function.premises.push(premise.clone()))
    }

    pub fn move_to(&mut self, body: BodyId, span: Span, inlined_at: Option<PlaceId>) {
        let place = Place { body, span, inlined_at, region: self.region };
        if self.function.places.get(self.place) != Some(&place) {
            self.place = self.function.places.push(place);
        }
    }

    /// Appends an instruction, and the check for unwinding if it needs one.
    pub fn emit(&mut self, op: Op, args: Vec<Value>) -> Value {
        let proofs: Vec<Proof> = args.iter().map(|&arg| self.proof(arg)).collect();
        let proof = proof::result_of(self.context, &op, &proofs).unwrap_or(Proof::ANY);
        let dest = self.function.new_value(proof);
        self.append(dest, op, args)
    }

    pub fn emit_proved(&mut self, op: Op, args: Vec<Value>, proof: Proof) -> Value {
        let dest = self.function.new_value(proof);
        self.append(dest, op, args)
    }

    pub fn emit_double(&mut self, op: Op, args: Vec<Value>) -> Value {
        let dest = self.function.new_double();
        self.append(dest, op, args)
    }

    /// Calls a runtime function that may unwind.
    pub fn runtime(&mut self, name: &'static str, args: Vec<Value>) -> Value {
        self.emit(Op::Runtime(name, Effect::Raises), args)
    }

    fn append(&mut self, dest: Value, op: Op, args: Vec<Value>) -> Value {
        let Some(edge) = self.cursor else { return dest };
        let effect = op.effect(self.context);
        self.fresh.extend(Fresh::of(&op, &args).map(|fresh| (dest, (edge.epoch, fresh))));
        self.function.blocks[edge.block].insts.push(Inst { dest, op, args, place: self.place });
        if effect != Effect::Reads {
            self.start_epoch();
        }
        if effect == Effect::Raises {
            self.check_unwinding(dest);
        }
        dest
    }

    /// Stores values in the scratch area, and returns their address and count.
    pub fn pack(&mut self, values: Vec<Value>) -> [Value; 2] {
        let count = self.function.raw(values.len() as u64);
        [
            if values.is_empty() { self.function.raw(0) } else { self.emit(Op::Pack(0), values) },
            count,
        ]
    }

    pub fn box_float(&mut self, double: Value) -> Value {
        if let Some(word) = self.function.double_of(double).and_then(layout::flonum) {
            return self.function.immediate(word);
        }
        let boxed = self.emit(Op::BoxFloat, vec![double]);
        self.unboxed.insert(boxed, double);
        boxed
    }

    pub fn unbox_float(&mut self, float: Value) -> Value {
        match (self.function.double_of(float), self.unboxed.get(&float)) {
            (Some(number), _) => self.function.double(number),
            (_, Some(&double)) => double,
            _ => self.emit_double(Op::UnboxFloat, vec![float]),
        }
    }

    pub fn new_block(&mut self, is_cold: bool) -> BlockId {
        self.function.blocks.push(Block { is_cold, ..Block::default() })
    }

    pub fn terminate(&mut self, exit: Exit) {
        if let Some(edge) = self.cursor.take() {
            self.function.blocks[edge.block].exit = exit;
        }
    }

    /// Goes on in a block that is as cold as asked.
    pub fn set_cold(&mut self, is_cold: bool) {
        if let Some(edge) = self.cursor.filter(|_| self.is_cold() != is_cold) {
            let block = self.new_block(is_cold);
            self.terminate(Exit::Jump(block, Vec::new()));
            self.cursor = Some(Edge { block, ..edge });
        }
    }

    pub fn learn(&mut self, value: Value, proof: Proof) {
        if let Some(edge) = self.cursor.filter(|_| proof != self.proof(value)) {
            self.cursor = Some(Edge { known: self.facts.add(edge.known, value, proof), ..edge });
        }
    }

    pub fn decide(&self, test: Test, args: &[Value]) -> Option<bool> {
        let proofs: Vec<Proof> = args.iter().map(|&arg| self.proof(arg)).collect();
        proof::decide(self.context, &self.function, test, args, &proofs)
    }

    /// Ends the block with a test. Returns the edges for true and false, if each can be taken.
    pub fn split(&mut self, test: Test, args: &[Value], odds: Odds) -> [Option<Edge>; 2] {
        let Some(edge) = self.cursor else { return [None, None] };
        if let Some(truth) = self.decide(test, args) {
            let edge = self.cursor.take();
            return if truth { [edge, None] } else { [None, edge] };
        }
        let proofs: Vec<Proof> = args.iter().map(|&arg| self.proof(arg)).collect();
        let [then, otherwise] =
            [(true, Odds::Unlikely), (false, Odds::Likely)].map(|(truth, cold_odds)| {
                let mut known = edge.known;
                let refined =
                    proof::refinements(self.context, &self.function, test, truth, &proofs);
                for (&arg, proof) in args.iter().zip(refined) {
                    known = proof.map_or(known, |proof| self.facts.add(known, arg, proof));
                }
                Edge { block: self.new_block(self.is_cold() || odds == cold_odds), known, ..edge }
            });
        self.terminate(Exit::Branch {
            test,
            args: args.to_vec(),
            then: then.block,
            otherwise: otherwise.block,
        });
        [Some(then), Some(otherwise)]
    }

    /// Splits on the truthiness of a value, or on the test that made it.
    pub fn split_on(&mut self, condition: Value) -> [Option<Edge>; 2] {
        let Some((test, args, answer)) = self.tests.get(&condition).cloned() else {
            return self.split(Test::Truthy, &[condition], Odds::Even);
        };
        let [then, otherwise] = match test {
            Test::Truthy => self.split_on(args[0]),
            _ => self.split(test, &args, Odds::Even),
        };
        if answer { [then, otherwise] } else { [otherwise, then] }
    }

    /// Goes on where the test holds, and adds the other path to `failures`.
    pub fn require(&mut self, test: Test, args: &[Value], odds: Odds, failures: &mut Join) {
        let [then, otherwise] = self.split(test, args, odds);
        failures.paths.extend(otherwise.map(|edge| (edge, Vec::new())));
        self.cursor = then;
    }

    /// Ends the current path at a join.
    pub fn arrive(&mut self, join: &mut Join, values: Vec<Value>) {
        join.paths.extend(self.cursor.take().map(|edge| (edge, values)));
    }

    /// Goes on where the paths meet, and returns their values there.
    pub fn meet(&mut self, join: Join) -> Vec<Value> {
        if join.paths.len() > 1 {
            let differs = |index| {
                join.paths.iter().any(|(_, values)| values[index] != join.paths[0].1[index])
            };
            let needs_param: Vec<bool> = (0..join.paths[0].1.len()).map(differs).collect();
            return self.meet_in_new_block(&join, &needs_param);
        }
        let path = join.paths.into_iter().next();
        self.cursor = path.as_ref().map(|(edge, _)| *edge);
        path.map(|(_, values)| values).unwrap_or_default()
    }

    pub fn meet_value(&mut self, join: Join) -> Value {
        self.meet(join).pop().unwrap_or_else(|| self.nil())
    }

    pub fn meet_in_new_block(&mut self, join: &Join, needs_param: &[bool]) -> Vec<Value> {
        let is_cold = join.paths.iter().all(|(edge, _)| self.function.blocks[edge.block].is_cold);
        let block = self.new_block(is_cold);
        let mut merged = join.paths[0].1.clone();
        let positions: Vec<usize> = (0..merged.len()).filter(|&index| needs_param[index]).collect();
        for &index in &positions {
            let proofs =
                join.paths.iter().map(|(edge, values)| self.proof_at(*edge, values[index]));
            merged[index] = self.function.new_value(proofs.fold(Proof::NOTHING, Proof::join));
            self.function.blocks[block].params.push(merged[index]);
        }
        let mut known = join.paths[0].0.known;
        for (edge, values) in &join.paths {
            let args = positions.iter().map(|&index| values[index]).collect();
            self.function.blocks[edge.block].exit = Exit::Jump(block, args);
            known = self.facts.common(known, edge.known);
        }
        let first = join.paths[0].0;
        self.cursor = Some(Edge { block, known, ..first });
        if join.paths.iter().any(|(edge, _)| edge.epoch != first.epoch) {
            self.start_epoch();
        }
        merged
    }
}
