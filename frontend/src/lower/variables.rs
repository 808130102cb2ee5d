//! Locals, the hidden variables that blocks share with their home, and their capture.

use super::Lowerer;
use crate::hir::{BodyKind, Literal, Op, Var};
use crate::scopes::{LocalId, ScopeId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variable {
    Local(LocalId),
    SelfValue,
    /// The block passed to the home method.
    Block,
    /// The home's `$~` cell or, in core code, its caller's frame.
    Frame,
    /// A parameter of the home that has no local, for a bare `super`.
    Parameter(Var),
    /// The cell of the flip-flop at this offset.
    FlipFlop(ScopeId, u32),
    /// The tag to which a `return` in this block throws.
    OuterReturnTag,
    /// The tag to which a `return` in this body's blocks throws.
    OfferedReturnTag,
    /// The tag to which a `break` in this block throws.
    BreakTag,
}

impl Lowerer<'_, '_> {
    /// This body's variable for `variable`, which is made or captured on first use.
    pub(super) fn variable(&mut self, variable: Variable) -> Var {
        if let Some(&var) = self.body.variables.get(&variable) {
            return var;
        }
        let kind = self.body.hir.kind;
        let var = match variable {
            Variable::SelfValue => self.body.emit_in_prologue(Op::SelfValue),
            Variable::OfferedReturnTag => self.offer_return_tag(),
            Variable::OuterReturnTag => self.capture(Variable::OfferedReturnTag),
            Variable::BreakTag => {
                let tag = self.in_enclosing_body(|outer| outer.body.new_var());
                self.body.break_tag = Some(tag);
                self.capture_var(tag)
            }
            Variable::Local(local) if self.scopes.locals[local].scope == self.body.scope => {
                return self.bind_local(local, None);
            }
            Variable::Local(local) => {
                let var = self.capture(variable);
                self.body.hir.vars[var] = Some(self.scopes.locals[local].name);
                var
            }
            _ if kind == BodyKind::Block => self.capture(variable),
            Variable::Block if kind == BodyKind::Method => {
                self.body.emit_in_prologue(Op::BlockValue)
            }
            Variable::Block => self.body.emit_in_prologue(Op::Literal(Literal::Nil)),
            Variable::Frame => self.new_frame_variable(),
            Variable::Parameter(var) => var,
            Variable::FlipFlop(..) => self.body.cell_in_prologue(Literal::False),
        };
        self.body.variables.insert(variable, var);
        var
    }

    /// Gives a local of this body its variable. A parameter starts as `argument`.
    pub(super) fn bind_local(&mut self, local: LocalId, argument: Option<Var>) -> Var {
        let facts = &self.scopes.locals[local];
        let var = match (facts.is_cell, argument) {
            (true, Some(argument)) => self.body.emit_in_prologue(Op::NewCell(argument)),
            (true, None) => self.body.cell_in_prologue(Literal::Nil),
            (false, Some(argument)) => argument,
            (false, None) => self.body.new_var(),
        };
        if facts.is_volatile && !facts.is_cell {
            self.body.volatile.insert(var);
        }
        self.body.hir.vars[var] = Some(facts.name);
        self.body.variables.insert(Variable::Local(local), var);
        var
    }

    fn capture(&mut self, variable: Variable) -> Var {
        let outer = self.in_enclosing_body(|outer| outer.variable(variable));
        self.capture_var(outer)
    }

    fn capture_var(&mut self, outer: Var) -> Var {
        let inner = self.body.new_var();
        self.body.captured.push(outer);
        self.body.hir.captures.push(inner);
        inner
    }

    fn in_enclosing_body<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.enclosing.pop().expect("a block is inside a body");
        let inner = std::mem::replace(&mut self.body, outer);
        let result = lower(self);
        self.enclosing.push(std::mem::replace(&mut self.body, inner));
        result
    }

    pub(super) fn self_value(&mut self) -> Var {
        self.variable(Variable::SelfValue)
    }

    pub(super) fn local(&mut self, name: &[u8]) -> LocalId {
        let name = self.intern(name);
        self.scopes.resolve(self.body.scope, name).expect("the survey declares every local")
    }

    pub(super) fn read_local(&mut self, local: LocalId) -> Op {
        let var = self.variable(Variable::Local(local));
        if self.scopes.locals[local].is_cell { Op::CellGet(var) } else { Op::Copy(var) }
    }

    pub(super) fn read_named_local(&mut self, name: &[u8]) -> Op {
        let local = self.local(name);
        self.read_local(local)
    }

    pub(super) fn local_value(&mut self, local: LocalId) -> Var {
        let read = self.read_local(local);
        self.body.operand(read)
    }

    /// Returns a variable that has the value.
    pub(super) fn write_local(&mut self, local: LocalId, value: Op) -> Var {
        let var = self.variable(Variable::Local(local));
        if self.scopes.locals[local].is_cell {
            let value = self.body.operand(value);
            self.body.perform(Op::CellSet { cell: var, value });
            value
        } else {
            self.body.assign(var, value);
            var
        }
    }
}
