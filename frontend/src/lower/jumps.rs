//! Loops, and the ways out of code: `break`, `next`, `redo`, `retry` and `return`.

use ruby_prism::{ArgumentsNode, Node, StatementsNode, UntilNode, WhileNode};

use super::variables::Variable;
use super::{Dest, Lowerer};
use crate::hir::{BlockId, BodyKind, Exit, Literal, Op, Var};
use crate::syntax::argument_list;

/// A construct that a jump from inside it has to deal with.
pub enum Context {
    Loop(Loop),
    /// Code under an ensure clause, with the blocks that wait for it and where they then go.
    Ensured(Vec<(BlockId, Jump)>),
    /// Code that runs with `$!` changed from `saved`.
    Handling {
        saved: Var,
        retry: Option<BlockId>,
    },
}

#[derive(Clone, Copy)]
pub struct Loop {
    test: BlockId,
    body: BlockId,
    done: BlockId,
    dest: Dest,
}

#[derive(Clone, Copy)]
pub enum Jump {
    /// Ends the body with this value.
    Finish(Var),
    /// Ends the innermost loop with this value.
    Break(Var),
    Next,
    Redo,
    Retry,
}

impl Lowerer<'_, '_> {
    pub(super) fn while_loop(&mut self, node: &WhileNode, dest: Dest) {
        let tests_last = node.is_begin_modifier();
        self.conditional_loop(&node.predicate(), true, tests_last, node.statements(), dest);
    }

    pub(super) fn until_loop(&mut self, node: &UntilNode, dest: Dest) {
        let tests_last = node.is_begin_modifier();
        self.conditional_loop(&node.predicate(), false, tests_last, node.statements(), dest);
    }

    fn conditional_loop(
        &mut self,
        predicate: &Node,
        goes_on: bool,
        tests_last: bool,
        statements: Option<StatementsNode>,
        dest: Dest,
    ) {
        let [test, body, exhausted, done] = self.body.new_blocks();
        self.body.jump(if tests_last { body } else { test });
        self.body.contexts.push(Context::Loop(Loop { test, body, done, dest }));

        self.body.start(test);
        let (then, otherwise) = if goes_on { (body, exhausted) } else { (exhausted, body) };
        self.condition(predicate, then, otherwise);
        self.body.start(body);
        self.statements(statements, Dest::Discard);
        self.body.jump(test);

        self.body.contexts.pop();
        self.body.start(exhausted);
        self.finish(Op::Literal(Literal::Nil), dest);
        self.body.continue_in(done);
    }

    fn is_in_loop(&self) -> bool {
        self.body.contexts.iter().any(|context| matches!(context, Context::Loop(_)))
    }

    fn jump_value(&mut self, arguments: Option<ArgumentsNode>) -> Var {
        match argument_list(arguments).as_slice() {
            [] => self.body.literal(Literal::Nil),
            [only] if only.as_splat_node().is_none() => self.value(only),
            several => self.new_array(several),
        }
    }

    /// Ends the body, with a return of its own in each branch of the value.
    fn finish_with(&mut self, arguments: Option<ArgumentsNode>) {
        let list = arguments.as_ref().map(ArgumentsNode::arguments).filter(|list| list.len() == 1);
        match list.and_then(|list| list.first()).filter(|only| only.as_splat_node().is_none()) {
            Some(only) => self.deliver(&only, Dest::Return),
            None => {
                let value = self.jump_value(arguments);
                self.leave(Jump::Finish(value));
            }
        }
        self.body.exit(Exit::Unreachable);
    }

    pub(super) fn next_with(&mut self, arguments: Option<ArgumentsNode>) {
        if !self.is_in_loop() {
            return self.finish_with(arguments);
        }
        if arguments.is_some() {
            self.jump_value(arguments);
        }
        self.leave(Jump::Next);
    }

    pub(super) fn break_with(&mut self, arguments: Option<ArgumentsNode>) {
        if self.is_in_loop() {
            let value = self.jump_value(arguments);
            self.leave(Jump::Break(value));
        } else {
            self.leave_body(arguments, Variable::BreakTag);
        }
    }

    pub(super) fn return_with(&mut self, arguments: Option<ArgumentsNode>) {
        self.leave_body(arguments, Variable::OuterReturnTag);
    }

    /// Ends a method or a lambda. From a proc, throws to `tag`.
    fn leave_body(&mut self, arguments: Option<ArgumentsNode>, tag: Variable) {
        if self.body.hir.kind != BodyKind::Block || self.body.is_lambda {
            return self.finish_with(arguments);
        }
        let value = self.jump_value(arguments);
        let throw = self.body.new_block();
        let is_lambda = self.body.emit(Op::IsLambda);
        self.body.jump_unless(is_lambda, throw);
        self.leave(Jump::Finish(value));

        self.body.start(throw);
        let is_break = tag == Variable::BreakTag;
        let tag = self.variable(tag);
        self.body.exit(Exit::Throw { tag, value, is_break });
    }

    /// Jumps outwards through the open contexts. At an ensure clause the jump
    /// waits, and is taken up again when the clause has been lowered.
    pub(super) fn leave(&mut self, mut jump: Jump) {
        for depth in (0..self.body.contexts.len()).rev() {
            match (&self.body.contexts[depth], jump) {
                (Context::Ensured(_), _) => return self.wait_for_ensure(depth, jump),
                (&Context::Handling { saved, retry }, _) => {
                    self.perform_primitive("set_current_error", &[saved]);
                    if let (Jump::Retry, Some(retry)) = (jump, retry) {
                        return self.body.jump(retry);
                    }
                }
                (&Context::Loop(Loop { dest: Dest::Return, .. }), Jump::Break(value)) => {
                    jump = Jump::Finish(value);
                }
                (&Context::Loop(Loop { dest, done, .. }), Jump::Break(value)) => {
                    self.finish(Op::Copy(value), dest);
                    return self.body.jump(done);
                }
                (&Context::Loop(Loop { test, .. }), Jump::Next) => return self.body.jump(test),
                (&Context::Loop(Loop { body, .. }), Jump::Redo) => return self.body.jump(body),
                (Context::Loop(_), Jump::Finish(_) | Jump::Retry) => {}
            }
        }
        match jump {
            Jump::Finish(value) => self.body.exit(Exit::Return(value)),
            Jump::Redo => self.body.jump(self.body.restart),
            Jump::Break(_) | Jump::Next | Jump::Retry => {
                self.complain("this jump has nowhere to go");
            }
        }
    }

    fn wait_for_ensure(&mut self, depth: usize, mut jump: Jump) {
        if let Jump::Finish(value) | Jump::Break(value) = &mut jump {
            *value = self.body.snapshot(*value);
        }
        if let Context::Ensured(waiting) = &mut self.body.contexts[depth] {
            waiting.extend(self.body.current.take().map(|block| (block, jump)));
        }
    }
}
