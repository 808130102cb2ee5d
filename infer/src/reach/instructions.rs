//! The value and the effect of each instruction.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BodyId, Call, Instr, Literal, Op, Target};

use super::activations::Activation;
use super::arguments::Given;
use super::body::Vars;
use super::modules::ModuleId;
use super::places::Place;
use super::solver::Solver;
use super::values::{Atom, Value};

impl Solver<'_> {
    /// `Value::NONE` means that the instruction is not yet known to return.
    pub fn step(&mut self, activation: &Activation, instr: &Instr, vars: &Vars) -> Value {
        let id = activation.body;
        let is_core = self.program.is_core(id);
        let site = instr.dest.filter(|_| is_core).map(|dest| (self.current, dest));
        self.current_site = site;
        match instr.op {
            Op::Literal(ref literal) => self.values.one(atom_of(literal)),
            Op::Copy(var) => vars[var],
            Op::SelfValue => activation.this,
            Op::BlockValue if is_core => activation.forwarded.block,
            Op::Scope if is_core => self.values.one(Atom::Scope(id)),
            Op::BlockValue | Op::Scope | Op::IsLambda => Value::UNKNOWN,
            Op::CallerFrame => {
                let frames = self.read(Place::Frames);
                self.values.with(frames, Atom::NIL)
            }
            Op::NewCell(var) if let Some(site) = site => {
                self.join(Place::Contents(site), vars[var]);
                self.values.one(Atom::Cell(site))
            }
            Op::NewCell(_) => Value::UNKNOWN,
            Op::CellGet(cell) => self.load_from(vars[cell], Place::Contents),
            Op::CellSet { cell, value } => {
                self.store_in(vars[cell], Place::Contents, vars[value]);
                Value::NIL
            }
            Op::Closure { body, ref captures, .. } => {
                self.closure(activation, body, captures.iter().map(|&var| vars[var]))
            }
            Op::NewString(_) | Op::Concat(_) => self.values.one(Atom::of(Builtin::String)),
            Op::NewArray(ref items) if let Some(site) = site => {
                self.list(site, items.iter().map(|&item| vars[item]).collect())
            }
            Op::NewArray(_) => self.values.one(Atom::of(Builtin::Array)),
            Op::OnceGet(slot) => {
                let held = self.read(Place::Once(id, slot));
                self.values.with(held, Atom::Undefined)
            }
            Op::OnceSet(slot, var) => {
                self.join(Place::Once(id, slot), vars[var]);
                Value::NIL
            }
            Op::IvarGet { object, name } => self.read_variable(vars[object], name),
            Op::IvarSet { object, name, value } => {
                self.write_variable(vars[object], name, vars[value]);
                Value::NIL
            }
            Op::GlobalGet(name) if self.is_ready(name) => {
                let held = self.read(Place::Global(name));
                self.values.with(held, Atom::NIL)
            }
            Op::GlobalGet(_) => Value::NONE,
            Op::GlobalSet(name, var) => {
                self.is_ready(name);
                self.assign_global(name);
                self.escape(vars[var]);
                Value::NIL
            }
            Op::Call(ref call) => self.call(activation, call, vars),
            Op::Primitive(primitive, ref args) => {
                self.primitive(primitive, &args.iter().map(|&arg| vars[arg]).collect::<Vec<_>>())
            }
            _ => self.definition(&instr.op, vars),
        }
    }

    fn closure(
        &mut self,
        maker: &Activation,
        body: BodyId,
        captures: impl Iterator<Item = Value>,
    ) -> Value {
        let this = maker.this;
        if !self.program.is_core(body) {
            self.escape(this);
            self.enter(body, Value::UNKNOWN, &Given::ANYTHING);
            return self.values.one(Atom::of(Builtin::Proc));
        }
        self.join(Place::BlockSelves, this);
        for (index, value) in std::iter::once(this).chain(captures).enumerate() {
            self.join(Place::Capture(body, self.current, index), value);
        }
        self.values.one(Atom::Closure(body, self.current))
    }

    fn call(&mut self, activation: &Activation, call: &Call, vars: &Vars) -> Value {
        let given = self.given(activation, call, vars);
        if let Some(frame) = call.frame {
            self.join(Place::Frames, vars[frame]);
        }
        let receiver = vars[call.receiver];
        let is_block_awaited = call.block.is_some() && given.block == Value::NONE;
        if is_block_awaited || given.known.values().any(|&value| value == Value::NONE) {
            return Value::NONE;
        }
        match call.target {
            Target::Method { name, .. } => self.send(receiver, name, &given),
            Target::Super => self.call_super(receiver, &given),
            Target::Proc => self.call_proc(receiver, Value::NONE, &given),
            Target::Callee(callee) => self.call_callee(vars[callee], receiver, &given),
            Target::Named { name, .. } => self.send_named(receiver, vars[name], &given),
        }
    }
}

fn atom_of(literal: &Literal) -> Atom {
    match *literal {
        Literal::Nil => Atom::NIL,
        Literal::True => Atom::TRUE,
        Literal::False => Atom::FALSE,
        Literal::Undefined => Atom::Undefined,
        Literal::Fixnum(_) => Atom::Fixnum,
        Literal::Bignum(_) => Atom::of(Builtin::Integer),
        Literal::Float(_) => Atom::of(Builtin::Float),
        Literal::Symbol(name) => Atom::Symbol(name),
        Literal::FrozenString(_) => Atom::of(Builtin::String),
        Literal::Builtin(builtin) => Atom::Module(ModuleId::of(builtin)),
    }
}
