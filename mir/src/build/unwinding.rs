//! Routes unwinding to handlers, and turns a throw to a known tag into a jump.

use spinel_frontend::hir::{self, Handler, HandlerKind};
use spinel_frontend::primitives::Effect;
use spinel_infer::flow::reachable_handlers;

use super::Builder;
use super::cursor::{Edge, Join, Odds};
use super::frame::Frame;
use crate::ir::{Exit, Inst, Op, Test, Value};
use crate::layout::{self, jump, thread};
use crate::proof::Proof;

/// The handlers around one HIR instruction. Whatever is inlined there cannot
/// assign the frame's variables, so the paths that reach a handler carry none.
pub(super) struct UnwindScope {
    unwound: Join,
    /// The tag of each catch, innermost first, and the throws that go straight to it.
    catches: Vec<(Value, Join)>,
    has_ensure: bool,
}

impl<'a> Builder<'a> {
    /// Runs `build`, and then routes whatever unwound from it to the handlers of `block`.
    pub fn with_handlers<T>(
        &mut self,
        frame: &mut Frame<'a>,
        block: hir::BlockId,
        build: impl FnOnce(&mut Self, &Frame<'a>) -> T,
    ) -> T {
        let handlers: Vec<&Handler> = reachable_handlers(frame.body, block).collect();
        if handlers.is_empty() {
            return build(self, frame);
        }
        let tag_of = |handler: &Handler| match handler.kind {
            HandlerKind::Catch(tag) => Some(frame.vars[tag]),
            _ => None,
        };
        let catchers: Vec<&Handler> =
            handlers.iter().copied().filter(|handler| tag_of(handler).is_some()).collect();
        self.unwind_scopes.push(UnwindScope {
            unwound: Join::default(),
            catches: handlers
                .iter()
                .filter_map(|handler| Some((tag_of(handler)?, Join::default())))
                .collect(),
            has_ensure: handlers.iter().any(|handler| handler.kind == HandlerKind::Ensure),
        });
        let result = build(self, frame);
        let scope = self.unwind_scopes.pop().expect("the scope was just pushed");

        let next = self.cursor.take();
        for (handler, (_, throws)) in catchers.into_iter().zip(scope.catches) {
            let value = self.meet_value(throws);
            self.enter_handler(frame, handler, value);
        }
        self.meet(scope.unwound);
        if self.cursor.is_some() {
            self.dispatch_token(frame, &handlers);
        }
        self.cursor = next;
        result
    }

    pub fn check_unwinding(&mut self, result: Value) {
        let [unwound, returned] = self.split(Test::Unwound, &[result], Odds::Unlikely);
        self.cursor = unwound;
        self.unwind();
        self.cursor = returned;
    }

    /// Goes on unwinding with a token that a handler received.
    pub fn resume(&mut self, token: Value) {
        self.emit(Op::ThreadSet(thread::UNWINDING), vec![token]);
        self.unwind();
    }

    pub fn throw(&mut self, tag: Value, value: Value, is_break: bool) {
        let Some((scope, index, passed)) = self.find_catch(tag) else {
            let args = vec![tag, value, self.function.raw(is_break.into())];
            let dest = self.function.new_value(Proof::ANY);
            if let Some(Edge { block, .. }) = self.cursor {
                let op = Op::Runtime("sp_throw", Effect::Raises);
                self.function.blocks[block].insts.push(Inst { dest, op, args, place: self.place });
            }
            return self.unwind();
        };
        passed.into_iter().for_each(|tag| self.close(tag));
        let path = self.cursor.take().map(|edge| (edge, vec![value]));
        self.unwind_scopes[scope].catches[index].1.paths.extend(path);
    }

    /// Where the catch of this tag is, and the tags up to it, unless an ensure is in the way.
    fn find_catch(&self, tag: Value) -> Option<(usize, usize, Vec<Value>)> {
        let mut passed = Vec::new();
        for (depth, scope) in self.unwind_scopes.iter().enumerate().rev() {
            for (index, (open, _)) in scope.catches.iter().enumerate() {
                passed.push(*open);
                if *open == tag {
                    return Some((depth, index, passed));
                }
            }
            if scope.has_ensure {
                break;
            }
        }
        None
    }

    fn close(&mut self, tag: Value) {
        let closed = self.function.boolean(false);
        self.emit(Op::CellSet, vec![tag, closed]);
    }

    fn unwind(&mut self) {
        match self.unwind_scopes.last_mut() {
            Some(scope) => {
                scope.unwound.paths.extend(self.cursor.take().map(|edge| (edge, Vec::new())))
            }
            None => {
                let unwind = self.function.raw(layout::NONE);
                self.terminate(Exit::Return(unwind));
            }
        }
    }

    fn dispatch_token(&mut self, frame: &mut Frame, handlers: &[&Handler]) {
        let token = self.emit(Op::ThreadGet(thread::UNWINDING), Vec::new());
        for handler in handlers {
            let mut declined = Join::default();
            let mut received = token;
            match handler.kind {
                HandlerKind::Ensure => {}
                HandlerKind::Rescue => {
                    let [is_jump, is_exception] = self.split(Test::Jump, &[token], Odds::Even);
                    declined.paths.extend(is_jump.map(|edge| (edge, Vec::new())));
                    self.cursor = is_exception;
                }
                HandlerKind::Catch(tag) => {
                    self.close(frame.vars[tag]);
                    self.require(Test::Jump, &[token], Odds::Even, &mut declined);
                    let thrown_to = self.emit(Op::Load(jump::TAG), vec![token]);
                    self.require(
                        Test::Same,
                        &[thrown_to, frame.vars[tag]],
                        Odds::Even,
                        &mut declined,
                    );
                    received = self.emit(Op::Load(jump::VALUE), vec![token]);
                }
            }
            self.enter_handler(frame, handler, received);
            self.meet(declined);
        }
        self.unwind();
    }

    fn enter_handler(&mut self, frame: &mut Frame, handler: &Handler, received: Value) {
        let before = std::mem::replace(&mut frame.vars[handler.dest], received);
        self.go_to(frame, handler.target);
        frame.vars[handler.dest] = before;
    }
}
