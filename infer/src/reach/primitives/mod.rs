//! What primitives do to values. Most only make a value of some kind, and let their operands escape.
//!
//! Each of the other files follows some primitives more closely, and gives None for the rest.

mod arrays;
mod classes;
mod methods;
mod values;
mod variables;

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::Op;
use spinel_frontend::primitives::{
    Crossing, Effect, Flow, Part, PlaceRoot, Primitive, PrimitiveId,
};

use crate::reach::Obstacle;
use crate::reach::arguments::Given;
use crate::reach::solver::Solver;
use crate::reach::values::{Atom, Value};

impl Solver<'_> {
    pub fn primitive(&mut self, id: PrimitiveId, args: &[Value]) -> Value {
        if args.contains(&Value::NONE) {
            return Value::NONE;
        }
        if let Some(test) = self.test_of(id) {
            return self.answer(test, args);
        }
        let primitive = &self.program.primitives[id];
        let name = primitive.name.as_str();
        self.run_callbacks_of(name);
        let followed = (self.on_values(name, args))
            .or_else(|| self.on_arrays(name, args))
            .or_else(|| self.on_classes(name, args))
            .or_else(|| self.on_methods(name, args))
            .or_else(|| self.on_variables(name, args));
        followed.unwrap_or_else(|| self.opaque(primitive, args))
    }

    /// Runs the method of `language/callbacks.rb` that stands for what this C code calls.
    pub fn run_callbacks_of(&mut self, name: &str) {
        if let Some(&body) = self.callbacks.get(name.as_bytes()) {
            self.enter(body, Value::NIL, &Given::ANYTHING);
        }
    }

    pub fn find_callbacks(&mut self) {
        let program = self.program;
        let marker = program.names.find("callbacks");
        let holders = program.bodies.values().filter(|body| body.declares.is_some());
        let blocks =
            holders.filter(|body| body.declares == marker).flat_map(|body| body.blocks.values());
        for instr in blocks.flat_map(|block| &block.instrs) {
            if let Op::Def { name, body, .. } = instr.op {
                self.callbacks.insert(program.names.bytes(name), body);
            }
        }
    }

    fn opaque(&mut self, primitive: &Primitive, args: &[Value]) -> Value {
        let may_hold = matches!(primitive.result, Crossing::Any | Crossing::Array | Crossing::Hash);
        for (&kind, &arg) in primitive.params.iter().zip(args) {
            let is_passed_on = matches!(kind, Crossing::Any | Crossing::Array | Crossing::Hash);
            if is_passed_on && (may_hold || primitive.effect != Effect::Reads) {
                self.escape(arg);
            }
        }
        if let Some(known) = self.kinds_of_result(primitive) {
            return known;
        }
        match primitive.result {
            Crossing::Any => Value::UNKNOWN,
            Crossing::Void => Value::NIL,
            Crossing::Bool => self.values.of([Atom::TRUE, Atom::FALSE]),
            Crossing::Int => self.values.one(Atom::Fixnum),
            Crossing::Symbol => self.values.one(Atom::ComputedSymbol),
            Crossing::Integer => self.values.one(Atom::of(Builtin::Integer)),
            Crossing::Float => self.values.one(Atom::of(Builtin::Float)),
            Crossing::String => self.values.one(Atom::of(Builtin::String)),
            Crossing::Array => self.values.one(Atom::of(Builtin::Array)),
            Crossing::Hash => self.values.one(Atom::of(Builtin::Hash)),
        }
    }

    /// What the flows of a primitive promise, if they name every kind of its result.
    fn kinds_of_result(&mut self, primitive: &Primitive) -> Option<Value> {
        let parts = match primitive.result {
            Crossing::Any => &[][..],
            Crossing::Array => &[Part::Element],
            _ => return None,
        };
        let into_result =
            |flow: &&Flow| flow.to.root == PlaceRoot::Result && flow.to.parts == parts;
        let mut atoms = Vec::new();
        for flow in primitive.flows.iter().filter(into_result) {
            let PlaceRoot::Kind(kind) = &flow.from.root else { return None };
            match kind.as_str() {
                "Any" => return None,
                // A list of names, which would lack those that were trimmed.
                "Symbol" if !parts.is_empty() => self.give_up(Obstacle::Reflection),
                "Nil" | "Undefined" => atoms.push(Atom::NIL),
                "Bool" => atoms.extend([Atom::TRUE, Atom::FALSE]),
                "Int" => atoms.push(Atom::of(Builtin::Integer)),
                class => atoms.push(Atom::of(Builtin::named(class.as_bytes())?)),
            }
        }
        if atoms.is_empty() {
            return None;
        }
        if parts.is_empty() {
            return Some(self.values.of(atoms.into_iter().chain([Atom::NIL, Atom::Undefined])));
        }
        let elements = self.values.of(atoms);
        Some(self.list_or_array(elements))
    }

    pub fn may_be(&self, value: Value, truth: bool) -> bool {
        self.values.atoms(value).iter().any(|atom| atom.may_be(truth))
    }
}
