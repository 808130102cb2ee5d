//! Runs a body of the program's own. Every block counts as running, every value escapes, and only
//! a temporary that is assigned once has a known value.

use spinel_frontend::hir::{Body, BodyKind, Exit, Op, Target, Var};
use spinel_frontend::ids::IdVec;

use super::activations::Activation;
use super::body::Vars;
use super::places::Place;
use super::solver::Solver;
use super::values::{Atom, Value};

impl Solver<'_> {
    pub fn run_own(&mut self, activation: &Activation) {
        let body = &self.program.bodies[activation.body];
        let instrs = || body.blocks.values().flat_map(|block| &block.instrs);
        let mut assignments: IdVec<Var, usize> = IdVec::filled(0, body.vars.len());
        let bound = body.params.slots().chain(body.handlers.values().map(|handler| handler.dest));
        bound.chain(instrs().filter_map(|instr| instr.dest)).for_each(|var| assignments[var] += 1);

        let mut vars = Vars::filled(Value::UNKNOWN, body.vars.len());
        if !body.handlers.is_empty() {
            self.leak(Place::Errors);
        }
        let final_value = final_value(body);
        for instr in instrs() {
            self.reveal_name(&instr.op);
            let value = self.step(activation, instr, &vars);
            let Some(dest) = instr.dest else { continue };
            let is_sole = assignments[dest] == 1 && body.vars[dest].is_none();
            if is_sole {
                vars[dest] = value;
            }
            if !is_sole || Some(dest) != final_value {
                self.escape(value);
            }
        }
        self.join(Place::Result(self.current), final_value.map_or(Value::UNKNOWN, |var| vars[var]));
    }

    /// Hooks and NameErrors tell the program the names that its instructions use.
    fn reveal_name(&mut self, op: &Op) {
        match *op {
            Op::Call(ref call) if let Target::Method { name, .. } = call.target => {
                self.escape_atom(Atom::Symbol(name));
            }
            Op::ConstGet { name, .. }
            | Op::ConstSet { name, .. }
            | Op::Def { name, .. }
            | Op::Alias { new: name, .. }
            | Op::Undef(name) => self.escape_atom(Atom::Symbol(name)),
            _ => {}
        }
    }
}

/// The variable for the last statement of a class body, if nothing but the body's result has it.
/// What `attr_reader` gives there is seldom wanted, and would spoil much if it escaped.
fn final_value(body: &Body) -> Option<Var> {
    let mut returning = body.blocks.values().filter(|block| matches!(block.exit, Exit::Return(_)));
    let block = returning.next().filter(|_| returning.next().is_none())?;
    let last = block.instrs.last()?.dest?;
    (body.kind == BodyKind::Class && matches!(block.exit, Exit::Return(var) if var == last))
        .then_some(last)
}
