//! A body under construction.

use rustc_hash::{FxHashMap, FxHashSet};

use super::jumps::Context;
use super::parameters::Passed;
use super::variables::Variable;
use crate::hir::{
    Block, BlockId, Body, BodyId, Exit, Handler, HandlerId, HandlerKind, Instr, Literal, Op, Span,
    Var,
};
use crate::scopes::ScopeId;

/// Holds what is made on first need but must come first, such as cells.
pub const PROLOGUE: BlockId = BlockId(0);
/// Where the prologue goes on to.
pub const START: BlockId = BlockId(1);

pub struct Builder {
    pub id: BodyId,
    pub hir: Body,
    pub scope: ScopeId,
    /// Written as `->` or `lambda { }`.
    pub is_lambda: bool,
    /// The place that new instructions get.
    pub span: Span,
    /// The block being filled. With none, code is unreachable and is dropped.
    pub current: Option<BlockId>,
    pub handler: Option<HandlerId>,
    pub contexts: Vec<Context>,
    pub variables: FxHashMap<Variable, Var>,
    /// The variables of volatile locals.
    pub volatile: FxHashSet<Var>,
    /// The enclosing body's variable for each of `hir.captures`.
    pub captured: Vec<Var>,
    /// The enclosing body's variable for the tag that `break` throws to.
    pub break_tag: Option<Var>,
    /// The tag that a `return` in a nested block throws to, if it ends this body.
    pub return_tag: Option<Var>,
    /// Where `redo` starts a block again.
    pub restart: BlockId,
    /// What a bare `super` passes.
    pub passed: Vec<Passed>,
    pub once_slots: u32,
    /// This class body has said `extend FFI::Library`.
    pub extends_ffi_library: bool,
}

impl Builder {
    pub fn new(id: BodyId, hir: Body, scope: ScopeId) -> Self {
        let mut builder = Self {
            id,
            span: hir.span,
            hir,
            scope,
            is_lambda: false,
            current: None,
            handler: None,
            contexts: Vec::new(),
            variables: FxHashMap::default(),
            volatile: FxHashSet::default(),
            captured: Vec::new(),
            break_tag: None,
            return_tag: None,
            restart: START,
            passed: Vec::new(),
            once_slots: 0,
            extends_ffi_library: false,
        };
        let [prologue, start] = builder.new_blocks();
        builder.start(prologue);
        builder.continue_in(start);
        builder
    }

    pub fn new_var(&mut self) -> Var {
        self.hir.vars.push(None)
    }

    pub fn new_block(&mut self) -> BlockId {
        let (exit, exit_span) = (Exit::Unreachable, self.span);
        self.hir.blocks.push(Block { instrs: Vec::new(), exit, exit_span, handler: None })
    }

    pub fn new_blocks<const N: usize>(&mut self) -> [BlockId; N] {
        std::array::from_fn(|_| self.new_block())
    }

    /// Begins to fill a block, under the current handler.
    pub fn start(&mut self, block: BlockId) {
        self.hir.blocks[block].handler = self.handler;
        self.current = Some(block);
    }

    pub fn continue_in(&mut self, block: BlockId) {
        self.jump(block);
        self.start(block);
    }

    /// Goes on in a new block, which it returns so that code can jump back to it.
    pub fn label(&mut self) -> BlockId {
        let block = self.new_block();
        self.continue_in(block);
        block
    }

    pub fn push(&mut self, dest: Option<Var>, op: Op) {
        if let Some(block) = self.current {
            self.hir.blocks[block].instrs.push(Instr { dest, op, span: self.span });
        }
    }

    /// Runs `op` into a new variable.
    pub fn emit(&mut self, op: Op) -> Var {
        let dest = self.new_var();
        self.push(Some(dest), op);
        dest
    }

    pub fn assign(&mut self, dest: Var, op: Op) {
        if !matches!(op, Op::Copy(source) if source == dest) {
            self.push(Some(dest), op);
        }
    }

    /// Runs `op` for its effect, if it has one.
    pub fn perform(&mut self, op: Op) {
        let is_pure = matches!(
            op,
            Op::Literal(_)
                | Op::Copy(_)
                | Op::CellGet(_)
                | Op::NewString(_)
                | Op::NewArray(_)
                | Op::IvarGet { .. }
        );
        if !is_pure {
            self.push(None, op);
        }
    }

    /// A variable with the value of `op`, which later operands leave alone.
    pub fn operand(&mut self, op: Op) -> Var {
        match op {
            Op::Copy(var) if !self.volatile.contains(&var) => var,
            op => self.emit(op),
        }
    }

    /// A variable with the present value of `var`, which no assignment changes.
    pub fn snapshot(&mut self, var: Var) -> Var {
        if self.hir.vars[var].is_some() { self.emit(Op::Copy(var)) } else { var }
    }

    pub fn literal(&mut self, literal: Literal) -> Var {
        self.emit(Op::Literal(literal))
    }

    pub fn integer(&mut self, number: i64) -> Var {
        self.literal(Literal::Fixnum(number))
    }

    pub fn set_cell(&mut self, cell: Var, literal: Literal) {
        let value = self.literal(literal);
        self.perform(Op::CellSet { cell, value });
    }

    /// Runs `op` on entry to the body.
    pub fn emit_in_prologue(&mut self, op: Op) -> Var {
        let dest = self.new_var();
        let span = self.hir.span;
        self.hir.blocks[PROLOGUE].instrs.push(Instr { dest: Some(dest), op, span });
        dest
    }

    pub fn cell_in_prologue(&mut self, contents: Literal) -> Var {
        let contents = self.emit_in_prologue(Op::Literal(contents));
        self.emit_in_prologue(Op::NewCell(contents))
    }

    pub fn exit(&mut self, exit: Exit) {
        if let Some(block) = self.current.take() {
            self.hir.blocks[block].exit = exit;
            self.hir.blocks[block].exit_span = self.span;
        }
    }

    pub fn jump(&mut self, target: BlockId) {
        self.exit(Exit::Jump(target));
    }

    pub fn branch(&mut self, condition: Var, then: BlockId, otherwise: BlockId) {
        self.exit(Exit::Branch { condition, then, otherwise });
    }

    /// Goes on if the condition holds, and otherwise to `target`.
    pub fn jump_unless(&mut self, condition: Var, target: BlockId) {
        let next = self.new_block();
        self.branch(condition, next, target);
        self.start(next);
    }

    pub fn jump_if(&mut self, condition: Var, target: BlockId) {
        let next = self.new_block();
        self.branch(condition, target, next);
        self.start(next);
    }

    /// Puts the code that follows under a new handler, until `unprotect`.
    pub fn protect(&mut self, kind: HandlerKind) -> Handler {
        let handler =
            Handler { kind, dest: self.new_var(), target: self.new_block(), parent: self.handler };
        self.handler = Some(self.hir.handlers.push(handler.clone()));
        self.label();
        handler
    }

    pub fn unprotect(&mut self, handler: &Handler) {
        self.handler = handler.parent;
        if self.current.is_some() {
            self.label();
        }
    }
}
