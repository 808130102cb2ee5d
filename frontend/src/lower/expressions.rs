//! The dispatch on kinds of node.

use ruby_prism::{Node, StatementsNode};

use super::jumps::Jump;
use super::{Dest, Lowerer};
use crate::hir::{Literal, Op, Var};
use crate::scopes::IT;
use crate::syntax::{match_node, sole_statement};

impl Lowerer<'_, '_> {
    /// Evaluates `node` as an operand.
    pub(super) fn value(&mut self, node: &Node) -> Var {
        self.at(&node.location(), |this| {
            let op = this.operation(node);
            this.body.operand(op)
        })
    }

    pub(super) fn optional_value(&mut self, node: Option<Node>) -> Var {
        match node {
            Some(node) => self.value(&node),
            None => self.body.literal(Literal::Nil),
        }
    }

    pub(super) fn deliver(&mut self, node: &Node, dest: Dest) {
        self.at(&node.location(), |this| {
            if !this.deliver_control(node, dest) {
                let op = this.operation(node);
                this.finish(op, dest);
            }
        });
    }

    pub(super) fn deliver_optional(&mut self, node: Option<Node>, dest: Dest) {
        match node {
            Some(node) => self.deliver(&node, dest),
            None => self.finish(Op::Literal(Literal::Nil), dest),
        }
    }

    pub(super) fn statements(&mut self, node: Option<StatementsNode>, dest: Dest) {
        let mut statements = node.iter().flat_map(|node| node.body().iter()).peekable();
        if statements.peek().is_none() {
            self.finish(Op::Literal(Literal::Nil), dest);
        }
        while let Some(statement) = statements.next() {
            let is_last = statements.peek().is_none();
            self.statement(&statement, if is_last { dest } else { Dest::Discard });
        }
    }

    /// Runs the last step of an expression.
    pub(super) fn finish(&mut self, op: Op, dest: Dest) {
        match dest {
            Dest::Discard => self.body.perform(op),
            Dest::Into(var) => self.body.assign(var, op),
            Dest::Return => {
                let value = self.body.operand(op);
                self.leave(Jump::Finish(value));
            }
        }
    }

    /// Lowers the node if it is one that gives its value in several places, or in none.
    fn deliver_control(&mut self, node: &Node, dest: Dest) -> bool {
        match_node!(node, {
            as_statements_node(node) => self.statements(Some(node), dest),
            as_parentheses_node(node) => self.deliver_optional(node.body(), dest),
            as_embedded_statements_node(node) => self.statements(node.statements(), dest),
            as_pre_execution_node(node) => self.statements(node.statements(), dest),
            as_else_node(node) => self.statements(node.statements(), dest),
            as_if_node(node) => self.if_else(&node, dest),
            as_unless_node(node) => self.unless_else(&node, dest),
            as_and_node(node) => self.short_circuit(&node.left(), &node.right(), true, dest),
            as_or_node(node) => self.short_circuit(&node.left(), &node.right(), false, dest),
            as_case_node(node) => self.case_when(&node, dest),
            as_case_match_node(node) => self.case_in(&node, dest),
            as_match_predicate_node(_) => self.truth(node, dest),
            as_flip_flop_node(_) => self.truth(node, dest),
            as_defined_node(node) => self.defined(&node.value(), dest),
            as_while_node(node) => self.while_loop(&node, dest),
            as_until_node(node) => self.until_loop(&node, dest),
            as_begin_node(node) => self.begin(&node, dest),
            as_rescue_modifier_node(node) => self.rescue_modifier(&node, dest),
            as_multi_write_node(node) => self.multiple_assignment(&node, dest),
            as_return_node(node) => self.return_with(node.arguments()),
            as_break_node(node) => self.break_with(node.arguments()),
            as_next_node(node) => self.next_with(node.arguments()),
            as_redo_node(_) => self.leave(Jump::Redo),
            as_retry_node(_) => self.leave(Jump::Retry),
            _ => return false,
        });
        true
    }

    /// Runs all but the last step of `node`, and leaves the span at that step.
    pub(super) fn operation(&mut self, node: &Node) -> Op {
        if let Some(inner) = sole_statement(node) {
            self.body.span = self.span_of(&inner.location());
            return self.operation(&inner);
        }
        match_node!(node, {
            as_local_variable_read_node(node) => self.read_named_local(node.name().as_slice()),
            as_call_node(node) => self.call(&node),
            as_self_node(_) => Op::Copy(self.self_value()),
            as_it_local_variable_read_node(_) => self.read_named_local(IT),
            as_yield_node(node) => self.yield_to_block(&node),
            as_super_node(node) => self.explicit_super(&node),
            as_forwarding_super_node(node) => self.bare_super(&node),
            as_lambda_node(node) => self.lambda(&node),
            as_for_node(node) => self.for_loop(&node),
            as_post_execution_node(node) => self.post_execution(&node),
            as_match_write_node(node) => self.match_write(&node),
            as_match_required_node(node) => self.match_required(&node),
            as_back_reference_read_node(node) => self.back_reference(node.name().as_slice()),
            as_numbered_reference_read_node(node) => self.numbered_reference(node.number()),
            as_implicit_node(node) => self.operation(&node.value()),
            as_embedded_variable_node(node) => self.operation(&node.variable()),
            as_shareable_constant_node(node) => self.operation(&node.write()),
            _ => self.other_operation(node),
        })
    }

    fn other_operation(&mut self, node: &Node) -> Op {
        let lowered = (self.literal(node))
            .or_else(|| self.variable_read(node))
            .or_else(|| self.assignment(node))
            .or_else(|| self.definition(node));
        lowered.unwrap_or_else(|| {
            let result = self.body.new_var();
            if self.deliver_control(node, Dest::Into(result)) {
                Op::Copy(result)
            } else {
                self.complain("this syntax is not supported here")
            }
        })
    }
}
