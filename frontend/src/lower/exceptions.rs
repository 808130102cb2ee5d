//! `rescue` and `ensure`.
//!
//! Raising does not set `$!`. A clause sets it on entry and puts the old value
//! back on every way out, so entering a `begin` costs nothing.

use ruby_prism::{BeginNode, EnsureNode, Node, RescueModifierNode, RescueNode};

use super::jumps::{Context, Jump};
use super::{Dest, Lowerer};
use crate::hir::{BlockId, Exit, HandlerKind, Literal, Op, Var};
use crate::syntax::match_node;

/// An ensure clause is lowered twice, for unwinding and for the other ways out.
/// Inside this many other clauses it is lowered once, which bounds the growth.
const MAX_COPIED_CLAUSE_DEPTH: u32 = 2;

/// What happens after an ensure clause.
#[derive(Clone, Copy)]
enum Sequel {
    GoTo(BlockId),
    Leave(Jump),
    Unwind(Var),
}

impl Lowerer<'_, '_> {
    pub(super) fn begin(&mut self, node: &BeginNode, dest: Dest) {
        match node.ensure_clause() {
            Some(clause) => self.begin_ensure(node, &clause, dest),
            None => self.begin_rescue(node, dest),
        }
    }

    fn begin_rescue(&mut self, node: &BeginNode, dest: Dest) {
        let Some(first_clause) = node.rescue_clause() else {
            return self.statements(node.statements(), dest);
        };
        let retry = self.body.label();
        let handler = self.body.protect(HandlerKind::Rescue);
        let else_clause = node.else_clause();
        self.statements(
            node.statements(),
            if else_clause.is_some() { Dest::Discard } else { dest },
        );
        self.body.unprotect(&handler);
        if let Some(clause) = else_clause {
            self.statements(clause.statements(), dest);
        }
        self.alternatively(handler.target, |this| {
            this.handling(handler.dest, retry, |this| {
                this.rescue_clauses(first_clause, handler.dest, dest);
            });
        });
    }

    pub(super) fn rescue_modifier(&mut self, node: &RescueModifierNode, dest: Dest) {
        let retry = self.body.label();
        let handler = self.body.protect(HandlerKind::Rescue);
        self.deliver(&node.expression(), dest);
        self.body.unprotect(&handler);
        self.alternatively(handler.target, |this| {
            this.handling(handler.dest, retry, |this| {
                let matched = this.body.new_block();
                this.rescue_standard_error(handler.dest, matched);
                this.body.exit(Exit::Unwind(handler.dest));
                this.body.start(matched);
                this.deliver(&node.rescue_expression(), dest);
            });
        });
    }

    fn handling(&mut self, error: Var, retry: BlockId, lower: impl FnOnce(&mut Self)) {
        let saved = self.primitive("current_error", &[]);
        self.perform_primitive("set_current_error", &[error]);
        self.restoring_error(saved, Some(retry), lower);
    }

    /// Sets `$!` to `saved` on every way out of the code.
    fn restoring_error(
        &mut self,
        saved: Var,
        retry: Option<BlockId>,
        lower: impl FnOnce(&mut Self),
    ) {
        let handler = self.body.protect(HandlerKind::Ensure);
        self.body.contexts.push(Context::Handling { saved, retry });
        lower(self);
        self.body.contexts.pop();
        self.body.unprotect(&handler);
        self.perform_primitive("set_current_error", &[saved]);
        self.alternatively(handler.target, |this| {
            this.perform_primitive("set_current_error", &[saved]);
            this.body.exit(Exit::Unwind(handler.dest));
        });
    }

    fn rescue_clauses(&mut self, first: RescueNode, error: Var, dest: Dest) {
        let done = self.body.new_block();
        for clause in std::iter::successors(Some(first), RescueNode::subsequent) {
            let [matched, next] = self.body.new_blocks();
            if clause.exceptions().is_empty() {
                self.rescue_standard_error(error, matched);
            }
            for class in &clause.exceptions() {
                let matches = self.at(&class.location(), |this| this.rescue_test(&class, error));
                self.body.jump_if(matches, matched);
            }
            self.body.jump(next);

            self.body.start(matched);
            if let Some(target) = clause.reference() {
                self.assign_to(&target, error);
            }
            self.statements(clause.statements(), dest);
            self.body.jump(done);
            self.body.start(next);
        }
        self.body.exit(Exit::Unwind(error));
        self.body.start(done);
    }

    fn rescue_standard_error(&mut self, error: Var, matched: BlockId) {
        let matches = self.helper("standard_error?", &[error]);
        self.body.jump_if(matches, matched);
    }

    fn rescue_test(&mut self, class: &Node, error: Var) -> Var {
        match_node!(class, {
            as_splat_node(splat) => {
                let classes = self.splat(&splat);
                self.helper("any_rescues?", &[classes, error])
            },
            _ => {
                let class = self.value(class);
                self.perform_helper("check_rescue_class", &[class]);
                self.send(class, "===", &[error])
            },
        })
    }

    fn begin_ensure(&mut self, node: &BeginNode, clause: &EnsureNode, dest: Dest) {
        let result = self.body.new_var();
        let handler = self.body.protect(HandlerKind::Ensure);
        self.body.contexts.push(Context::Ensured(Vec::new()));
        self.begin_rescue(node, if dest == Dest::Discard { dest } else { Dest::Into(result) });
        let Some(Context::Ensured(waiting)) = self.body.contexts.pop() else {
            unreachable!("contexts nest");
        };
        self.body.handler = handler.parent;

        let done = self.body.new_block();
        let mut ways: Vec<_> =
            waiting.into_iter().map(|(block, jump)| (block, Sequel::Leave(jump))).collect();
        ways.extend(self.body.current.take().map(|block| (block, Sequel::GoTo(done))));
        self.body.start(handler.target);
        let token = handler.dest;
        let unwinding = (handler.target, Sequel::Unwind(token));

        if self.open_ensure_clauses < MAX_COPIED_CLAUSE_DEPTH {
            self.ensure_clause(clause, &ways, None);
            self.ensure_clause(clause, &[unwinding], Some(token));
        } else {
            for &(block, _) in &ways {
                self.body.current = Some(block);
                self.body.assign(token, Op::Literal(Literal::Nil));
            }
            ways.push(unwinding);
            self.ensure_clause(clause, &ways, Some(token));
        }
        self.body.start(done);
        self.finish(Op::Copy(result), dest);
    }

    /// Runs one copy of the clause for all these unfinished blocks, and sends each on its way.
    fn ensure_clause(
        &mut self,
        clause: &EnsureNode,
        ways: &[(BlockId, Sequel)],
        token: Option<Var>,
    ) {
        let Some((&(_, last), others)) = ways.split_last() else { return };
        let (entry, way_in) = (self.body.new_block(), self.body.new_var());
        for (number, &(block, _)) in (0..).zip(ways) {
            self.body.current = Some(block);
            if !others.is_empty() {
                self.body.assign(way_in, Op::Literal(Literal::Fixnum(number)));
            }
            self.body.jump(entry);
        }

        self.body.start(entry);
        self.open_ensure_clauses += 1;
        let run = |this: &mut Self| this.statements(clause.statements(), Dest::Discard);
        match token {
            Some(token) => {
                let saved = self.show_unwinding_error(token);
                self.restoring_error(saved, None, run);
            }
            None => run(self),
        }
        self.open_ensure_clauses -= 1;

        for (number, &(_, sequel)) in (0..).zip(others) {
            let (number, next) = (self.body.integer(number), self.body.new_block());
            let came_this_way = self.primitive("is_same", &[way_in, number]);
            self.body.jump_unless(came_this_way, next);
            self.follow(sequel);
            self.body.start(next);
        }
        self.follow(last);
    }

    /// Sets `$!` if the token is an exception. Returns the old value.
    fn show_unwinding_error(&mut self, token: Var) -> Var {
        let saved = self.primitive("current_error", &[]);
        let done = self.body.new_block();
        if self.open_ensure_clauses > MAX_COPIED_CLAUSE_DEPTH {
            self.body.jump_unless(token, done);
        }
        let is_jump = self.primitive("is_jump", &[token]);
        self.body.jump_if(is_jump, done);
        self.perform_primitive("set_current_error", &[token]);
        self.body.continue_in(done);
        saved
    }

    fn follow(&mut self, sequel: Sequel) {
        match sequel {
            Sequel::GoTo(block) => self.body.jump(block),
            Sequel::Leave(jump) => self.leave(jump),
            Sequel::Unwind(token) => self.body.exit(Exit::Unwind(token)),
        }
    }
}
