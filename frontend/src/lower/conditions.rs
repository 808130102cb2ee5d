//! Branching: `if`, `&&`, `||`, `case`/`when` and flip-flops.

use ruby_prism::{CaseNode, FlipFlopNode, IfNode, Node, UnlessNode};

use super::variables::Variable;
use super::{Dest, Lowerer, positional};
use crate::builtins::Builtin;
use crate::hir::{BlockId, CallStyle, Literal, Op, Var};
use crate::syntax::{is_bare_call, match_node, sole_statement};

impl Lowerer<'_, '_> {
    /// Branches on the truth of `node`.
    pub(super) fn condition(&mut self, node: &Node, then: BlockId, otherwise: BlockId) {
        if let Some(inner) = sole_statement(node) {
            return self.condition(&inner, then, otherwise);
        }
        if let Some(call) = node.as_call_node() {
            if is_bare_call(&call, b"block_given?") {
                let block = self.variable(Variable::Block);
                return self.body.branch(block, then, otherwise);
            }
            if let Some(negated) = self.negated_in_core(&call) {
                return self.condition(&negated, otherwise, then);
            }
        }
        match_node!(node, {
            as_true_node(_) => self.body.jump(then),
            as_false_node(_) => self.body.jump(otherwise),
            as_nil_node(_) => self.body.jump(otherwise),
            as_and_node(node) => {
                self.require(&node.left(), otherwise);
                self.condition(&node.right(), then, otherwise);
            },
            as_or_node(node) => {
                self.require_not(&node.left(), then);
                self.condition(&node.right(), then, otherwise);
            },
            as_match_predicate_node(node) => {
                self.match_predicate(&node, otherwise);
                self.body.jump(then);
            },
            as_flip_flop_node(node) => self.flip_flop(&node, then, otherwise),
            _ => {
                let value = self.value(node);
                self.body.branch(value, then, otherwise);
            },
        });
    }

    /// Goes on if `node` is true, and otherwise to `target`.
    pub(super) fn require(&mut self, node: &Node, target: BlockId) {
        let next = self.body.new_block();
        self.condition(node, next, target);
        self.body.start(next);
    }

    /// Goes on if `node` is false, and otherwise to `target`.
    pub(super) fn require_not(&mut self, node: &Node, target: BlockId) {
        let next = self.body.new_block();
        self.condition(node, target, next);
        self.body.start(next);
    }

    /// Ends the current arm, runs another from `block`, and goes on after both.
    pub(super) fn alternatively(&mut self, block: BlockId, lower: impl FnOnce(&mut Self)) {
        let done = self.body.new_block();
        self.body.jump(done);
        self.body.start(block);
        lower(self);
        self.body.continue_in(done);
    }

    /// Delivers true or false.
    pub(super) fn truth(&mut self, node: &Node, dest: Dest) {
        let otherwise = self.body.new_block();
        self.require(node, otherwise);
        self.finish(Op::Literal(Literal::True), dest);
        self.alternatively(otherwise, |this| this.finish(Op::Literal(Literal::False), dest));
    }

    pub(super) fn if_else(&mut self, node: &IfNode, dest: Dest) {
        let otherwise = self.body.new_block();
        self.require(&node.predicate(), otherwise);
        self.statements(node.statements(), dest);
        self.alternatively(otherwise, |this| this.deliver_optional(node.subsequent(), dest));
    }

    pub(super) fn unless_else(&mut self, node: &UnlessNode, dest: Dest) {
        let otherwise = self.body.new_block();
        self.require_not(&node.predicate(), otherwise);
        self.statements(node.statements(), dest);
        let else_clause = node.else_clause().and_then(|clause| clause.statements());
        self.alternatively(otherwise, |this| this.statements(else_clause, dest));
    }

    /// Evaluates `right` only if the truth of `left` is `goes_on`.
    pub(super) fn short_circuit(&mut self, left: &Node, right: &Node, goes_on: bool, dest: Dest) {
        let [evaluate, skip] = self.body.new_blocks();
        let (then, otherwise) = if goes_on { (evaluate, skip) } else { (skip, evaluate) };
        let result = if dest == Dest::Discard {
            self.condition(left, then, otherwise);
            Op::Literal(Literal::Nil)
        } else {
            let value = self.value(left);
            self.body.branch(value, then, otherwise);
            Op::Copy(value)
        };
        self.body.start(evaluate);
        self.deliver(right, dest);
        self.alternatively(skip, |this| this.finish(result, dest));
    }

    pub(super) fn case_when(&mut self, node: &CaseNode, dest: Dest) {
        let subject = node.predicate().map(|subject| self.value(&subject));
        let done = self.body.new_block();
        for clause in node.conditions().iter().filter_map(|clause| clause.as_when_node()) {
            let [matched, next] = self.body.new_blocks();
            for pattern in &clause.conditions() {
                self.at(&pattern.location(), |this| this.when_test(&pattern, subject, matched));
            }
            self.body.jump(next);
            self.body.start(matched);
            self.statements(clause.statements(), dest);
            self.body.jump(done);
            self.body.start(next);
        }
        self.statements(node.else_clause().and_then(|clause| clause.statements()), dest);
        self.body.continue_in(done);
    }

    fn when_test(&mut self, pattern: &Node, subject: Option<Var>, matched: BlockId) {
        let matches = match (pattern.as_splat_node(), subject) {
            (Some(splat), Some(subject)) => {
                let patterns = self.splat(&splat);
                let core = self.body.literal(Literal::Builtin(Builtin::Core));
                self.send(core, "any_case_equal?", &[patterns, subject])
            }
            (Some(splat), None) => {
                let conditions = self.splat(&splat);
                let any = self.sealed_call(conditions, "any?", &[]);
                self.body.emit(any)
            }
            (None, Some(subject)) => {
                let pattern = self.read_only_value(pattern);
                self.send(pattern, "===", &[subject])
            }
            (None, None) => return self.require_not(pattern, matched),
        };
        self.body.jump_if(matches, matched);
    }

    /// A call that Ruby makes on the program's behalf, whatever the method's visibility.
    pub(super) fn send(&mut self, receiver: Var, name: &str, args: &[Var]) -> Var {
        let name = self.intern(name);
        let call = self.method_call(receiver, name, CallStyle::Implicit, positional(args));
        self.body.emit(Op::Call(Box::new(call)))
    }

    fn flip_flop(&mut self, node: &FlipFlopNode, then: BlockId, otherwise: BlockId) {
        let state = self.variable(Variable::FlipFlop(self.body.scope, node.operator_loc().start()));
        let test_end = self.body.new_block();
        let is_on = self.body.emit(Op::CellGet(state));
        self.body.jump_if(is_on, test_end);

        self.require_optional(node.left(), otherwise);
        self.body.set_cell(state, Literal::True);
        self.body.jump(if node.is_exclude_end() { then } else { test_end });

        self.body.start(test_end);
        self.require_optional(node.right(), then);
        self.body.set_cell(state, Literal::False);
        self.body.jump(then);
    }

    fn require_optional(&mut self, node: Option<Node>, target: BlockId) {
        match node {
            Some(node) => self.require(&node, target),
            None => self.body.jump(target),
        }
    }
}
