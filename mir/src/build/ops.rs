//! Builds the HIR instructions that are not calls.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{self, BodyId, Instr, Literal, OpenTarget, Var};
use spinel_frontend::names::Name;
use spinel_frontend::primitives::Effect;
use spinel_infer::analysis::Site;
use spinel_infer::world::ClassId;

use super::frame::Frame;
use super::{Builder, Closure};
use crate::decisions::Decision;
use crate::ir::{Const, Op, StoreChecks, Value};
use crate::layout::{self, thread};
use crate::proof::Proof;

impl<'a> Builder<'a> {
    pub fn build_op(&mut self, frame: &Frame<'a>, site: Site, instr: &Instr) -> Value {
        let var = |var: &Var| frame.vars[*var];
        let vars = |vars: &[Var]| vars.iter().map(var).collect::<Vec<_>>();
        match &instr.op {
            hir::Op::Literal(literal) => self.literal(literal),
            hir::Op::Copy(from) => var(from),
            hir::Op::SelfValue => frame.given.this,
            hir::Op::BlockValue => frame.given.block,
            hir::Op::Scope => frame.given.scope,
            hir::Op::IsLambda => frame.given.is_lambda,
            hir::Op::CallerFrame => {
                frame.given.caller_frame.unwrap_or_else(|| self.take_caller_frame())
            }
            hir::Op::NewCell(value) => self.emit(Op::NewCell, vec![var(value)]),
            hir::Op::CellGet(cell) => self.emit(Op::CellGet, vec![var(cell)]),
            hir::Op::CellSet { cell, value } => self.emit(Op::CellSet, vec![var(cell), var(value)]),
            hir::Op::Closure { body, captures, is_lambda } => {
                self.closure(frame, *body, vars(captures), *is_lambda)
            }
            hir::Op::NewString(text) => self.emit(Op::NewString(text.clone()), Vec::new()),
            hir::Op::NewArray(items) => self.emit(Op::NewArray, vars(items)),
            hir::Op::Concat(parts) => {
                let parts = self.pack(vars(parts)).to_vec();
                self.emit_proved(
                    Op::Runtime("sp_concat", Effect::Raises),
                    parts,
                    self.builtin(Builtin::String),
                )
            }
            hir::Op::OnceGet(slot) => self.emit(Op::OnceGet(frame.given.body, *slot), Vec::new()),
            hir::Op::OnceSet(slot, value) => {
                self.emit(Op::OnceSet(frame.given.body, *slot), vec![var(value)])
            }
            hir::Op::IvarGet { object, name } => self.ivar_get(var(object), *name),
            hir::Op::IvarSet { object, name, value } => {
                self.ivar_set(var(object), *name, var(value))
            }
            hir::Op::GlobalGet(name) => self.emit(Op::GlobalGet(*name), Vec::new()),
            hir::Op::GlobalSet(name, value) => self.emit(Op::GlobalSet(*name), vec![var(value)]),
            hir::Op::ConstGet { base, name } => {
                self.constant_get(frame, base.as_ref().map(var), *name)
            }
            hir::Op::Call(call) => self.call(frame, site, call),
            hir::Op::Primitive(id, args) => self.primitive(*id, vars(args)),
            definition => self.definition(frame, definition),
        }
    }

    fn definition(&mut self, frame: &Frame, op: &hir::Op) -> Value {
        let none = self.function.raw(layout::NONE);
        let optional = |var: Option<Var>| var.map_or(none, |var| frame.vars[var]);
        let (function, args, body) = match *op {
            hir::Op::ConstSet { base, name, value } => {
                ("sp_const_set", vec![optional(base), self.symbol(name), frame.vars[value]], None)
            }
            hir::Op::Def { singleton, name, body } => {
                ("sp_def", vec![optional(singleton), self.symbol(name)], Some(body))
            }
            hir::Op::Alias { new, old } => {
                ("sp_alias", vec![self.symbol(new), self.symbol(old)], None)
            }
            hir::Op::Undef(name) => ("sp_undef", vec![self.symbol(name)], None),
            hir::Op::Open { target: OpenTarget::Class { base, name, superclass }, body } => (
                "sp_open_class",
                vec![optional(base), self.symbol(name), optional(superclass)],
                Some(body),
            ),
            hir::Op::Open { target: OpenTarget::Module { base, name }, body } => {
                ("sp_open_module", vec![optional(base), self.symbol(name)], Some(body))
            }
            hir::Op::Open { target: OpenTarget::Singleton(object), body } => {
                ("sp_open_singleton", vec![frame.vars[object]], Some(body))
            }
            _ => unreachable!("build_op takes every other instruction"),
        };
        let body = body.map(|body| self.opaque(Const::Body(body)));
        self.runtime(function, [frame.given.scope].into_iter().chain(args).chain(body).collect())
    }

    pub fn builtin(&self, builtin: Builtin) -> Proof {
        Proof::of_builtin(self.context.world, builtin)
    }

    /// Asks the registry about an optimisation at the current place.
    pub fn allows(&self, decision: Decision) -> bool {
        let place = self.function.places[self.place];
        self.function.is_optimised && self.context.allows(decision, place.body, place.span)
    }

    pub fn literal(&mut self, literal: &Literal) -> Value {
        match literal {
            Literal::Nil => self.nil(),
            Literal::True => self.function.boolean(true),
            Literal::False => self.function.boolean(false),
            Literal::Undefined => self.function.immediate(layout::UNDEFINED),
            Literal::Fixnum(number) => self.fixnum(*number),
            Literal::Bignum(digits) => self.emit(Op::Bignum(digits.clone()), Vec::new()),
            Literal::Float(number) => {
                let double = self.function.double(*number);
                self.box_float(double)
            }
            Literal::Symbol(name) => self.symbol(*name),
            Literal::FrozenString(text) => self.emit(Op::FrozenString(text.clone()), Vec::new()),
            Literal::Builtin(builtin) => self.module(ClassId::of(*builtin)),
        }
    }

    fn take_caller_frame(&mut self) -> Value {
        let (frame, nil) = (self.emit(Op::ThreadGet(thread::CALLER_FRAME), Vec::new()), self.nil());
        self.emit(Op::ThreadSet(thread::CALLER_FRAME), vec![nil]);
        frame
    }

    fn closure(
        &mut self,
        frame: &Frame,
        body: BodyId,
        captures: Vec<Value>,
        is_lambda: bool,
    ) -> Value {
        let (scope, this, knows_method) =
            (frame.given.scope, frame.given.this, frame.given.knows_method);
        let instance = frame.facts.and_then(|facts| facts.closures.get(&body)).copied();
        let proc = self.emit(
            Op::NewClosure { body, is_lambda, instance },
            [&[scope, this], &captures[..]].concat(),
        );
        let closure = Closure {
            body,
            instance,
            is_lambda,
            scope,
            this,
            captures,
            times_inlined: 0,
            knows_method,
        };
        self.closures.insert(proc, closure);
        proc
    }

    fn slot_of(&self, object: Value, name: Name) -> Option<usize> {
        let class = self.proof(object).exact_class()?;
        let index =
            self.context.world.classes[class].slots.iter().position(|&slot| slot == name)?;
        self.allows(Decision::FixSlot).then_some(index)
    }

    pub fn ivar_get(&mut self, object: Value, name: Name) -> Value {
        let literal = self.literal_slots.get(&object);
        let op = match self.slot_of(object, name) {
            Some(index) if let Some(&slot) = literal.and_then(|slots| slots.get(index)) => {
                return slot;
            }
            Some(index) => Op::SlotGet(index),
            None if self.proved_module(object).is_some() => Op::ModuleVariableGet(name),
            None => Op::IvarGet(name),
        };
        self.emit(op, vec![object])
    }

    pub fn ivar_set(&mut self, object: Value, name: Name, value: Value) -> Value {
        let op = match self.slot_of(object, name) {
            Some(index) => Op::SlotSet(index, name, StoreChecks { frozen: true, unset: true }),
            None if self.proved_module(object).is_some() => Op::ModuleVariableSet(name),
            None => Op::IvarSet(name),
        };
        self.emit(op, vec![object, value]);
        value
    }
}
