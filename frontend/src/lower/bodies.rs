//! Opening and closing bodies, and the closures and tags of blocks.

use ruby_prism::{BlockNode, ForNode, LambdaNode, Location, Node, PostExecutionNode};

use super::builder::{Builder, PROLOGUE, START};
use super::variables::Variable;
use super::{Dest, Lowerer, tidy};
use crate::builtins::Builtin;
use crate::hir::{
    Args, Body, BodyId, BodyKind, Call, CallStyle, Exit, Handler, HandlerKind, Literal, Op,
    ParamKind, Params, Span, Spread, Var,
};
use crate::ids::IdVec;
use crate::names::Name;
use crate::program::{FileId, Program};
use crate::scopes::ScopeId;

/// A block's Proc, not yet made, and the variable in which it expects a tag for `break`.
pub struct Closure {
    pub op: Op,
    pub break_tag: Option<Var>,
}

/// Takes the next id for an empty body, so that the bodies inside it can refer to it.
pub fn reserve(
    program: &mut Program,
    kind: BodyKind,
    name: Name,
    file: FileId,
    span: Span,
    parent: Option<BodyId>,
) -> (BodyId, Body) {
    let body = Body {
        kind,
        name,
        file,
        span,
        parent,
        params: Params::default(),
        captures: Vec::new(),
        vars: IdVec::default(),
        blocks: IdVec::default(),
        handlers: IdVec::default(),
        takes_frame: false,
        declares: None,
    };
    (program.bodies.push(body.clone()), body)
}

impl Lowerer<'_, '_> {
    /// Lowers the body of the scope at `location`.
    pub(super) fn nested_body(
        &mut self,
        location: &Location,
        name: Name,
        lower: impl FnOnce(&mut Self),
    ) -> Builder {
        let scope = self.scopes.by_place[&(self.body.scope, location.start())];
        self.body_in_scope(self.scopes.scopes[scope].kind, scope, location, name, lower)
    }

    pub(super) fn body_in_scope(
        &mut self,
        kind: BodyKind,
        scope: ScopeId,
        location: &Location,
        name: Name,
        lower: impl FnOnce(&mut Self),
    ) -> Builder {
        let (span, parent) = (self.span_of(location), Some(self.body.id));
        let (id, hir) = reserve(self.program, kind, name, self.source.file, span, parent);
        self.enclosing.push(std::mem::replace(&mut self.body, Builder::new(id, hir, scope)));
        if kind == BodyKind::Method && self.scopes.scopes[scope].takes_frame {
            self.take_caller_frame();
        }
        lower(self);
        self.finish_body();
        let outer = self.enclosing.pop().expect("it was pushed above");
        std::mem::replace(&mut self.body, outer)
    }

    pub(super) fn finish_body(&mut self) {
        if let Some(tag) = self.body.return_tag {
            self.catch_returns(tag);
        }
        tidy::tidy(&mut self.body.hir);
        std::mem::swap(&mut self.program.bodies[self.body.id], &mut self.body.hir);
    }

    /// The method, class body or file that the current code is in.
    pub(super) fn home_body(&mut self) -> &mut Builder {
        let mut bodies = self.enclosing.iter_mut().chain([&mut self.body]);
        bodies.rfind(|body| body.hir.kind != BodyKind::Block).expect("a file is not a block")
    }

    pub(super) fn offer_return_tag(&mut self) -> Var {
        if self.body.hir.kind == BodyKind::Class {
            return self.body.cell_in_prologue(Literal::False);
        }
        let own = self.body.cell_in_prologue(Literal::True);
        self.body.return_tag = Some(own);
        if self.body.hir.kind != BodyKind::Block || self.body.is_lambda {
            return own;
        }
        // `catch_returns` makes this the block's own tag when it runs as a lambda.
        let outer = self.variable(Variable::OuterReturnTag);
        self.body.emit_in_prologue(Op::Copy(outer))
    }

    /// Puts the finished body under a handler for its return tag.
    fn catch_returns(&mut self, tag: Var) {
        let body = &mut self.body;
        let blocks = body.hir.blocks.ids().skip(1);
        let catch = body.hir.handlers.next_id();
        for handler in body.hir.handlers.values_mut() {
            handler.parent.get_or_insert(catch);
        }
        for block in blocks {
            body.hir.blocks[block].handler.get_or_insert(catch);
            if matches!(body.hir.blocks[block].exit, Exit::Return(_)) {
                body.current = Some(block);
                body.set_cell(tag, Literal::False);
            }
        }
        let (dest, target) = (body.new_var(), body.new_block());
        let kind = HandlerKind::Catch(tag);
        body.hir.handlers.push(Handler { kind, dest, target, parent: None });
        body.start(target);
        body.exit(Exit::Return(dest));

        let offered = body.variables[&Variable::OfferedReturnTag];
        if offered != tag {
            body.start(PROLOGUE);
            let is_lambda = body.emit(Op::IsLambda);
            body.jump_unless(is_lambda, START);
            body.assign(offered, Op::Copy(tag));
            body.jump(START);
        }
    }

    fn closure(&mut self, location: &Location, lower: impl FnOnce(&mut Self)) -> Closure {
        let built = self.nested_body(location, self.body.hir.name, lower);
        let op =
            Op::Closure { body: built.id, captures: built.captured, is_lambda: built.is_lambda };
        Closure { op, break_tag: built.break_tag }
    }

    fn block_body(&mut self, parameters: Option<Node>, body: Option<Node>) {
        if let Some(parameters) = parameters {
            self.block_parameters(&parameters);
        }
        self.body.restart = self.body.label();
        self.deliver_optional(body, Dest::Return);
    }

    pub(super) fn block(&mut self, node: &BlockNode, is_lambda: bool) -> Closure {
        self.closure(&node.location(), |this| {
            this.body.is_lambda = is_lambda;
            this.block_body(node.parameters(), node.body());
        })
    }

    pub(super) fn lambda(&mut self, node: &LambdaNode) -> Op {
        let closure = self.closure(&node.location(), |this| {
            this.body.is_lambda = true;
            this.block_body(node.parameters(), node.body());
        });
        closure.op
    }

    /// `&:name`, as the lambda `->(receiver, ...) { receiver.name(...) }`.
    pub(super) fn symbol_block(&mut self, location: &Location, name: Name) -> Op {
        let (scope, label) = (self.body.scope, self.body.hir.name);
        let built = self.body_in_scope(BodyKind::Block, scope, location, label, |this| {
            let receiver = this.body.new_var();
            this.body.hir.params = Params {
                required: vec![receiver],
                forwards: true,
                reflected: vec![(ParamKind::Required, None), (ParamKind::Rest, None)],
                ..Params::default()
            };
            let args = Args { spread: Spread::Forwarded, ..Args::default() };
            let target = this.method_target(name, CallStyle::Explicit);
            let block = Some(this.body.emit(Op::BlockValue));
            let call = Call { target, receiver, args, block, frame: None, loads: None };
            this.finish(Op::Call(Box::new(call)), Dest::Return);
        });
        Op::Closure { body: built.id, captures: Vec::new(), is_lambda: true }
    }

    /// Makes the call with this block, catching the block's `break`.
    pub(super) fn call_with_closure(&mut self, mut call: Call, closure: Closure) -> Op {
        let Some(tag) = closure.break_tag else {
            call.block = Some(self.body.emit(closure.op));
            return Op::Call(Box::new(call));
        };
        let open = self.body.literal(Literal::True);
        self.body.assign(tag, Op::NewCell(open));
        call.block = Some(self.body.emit(closure.op));

        let handler = self.body.protect(HandlerKind::Catch(tag));
        self.body.assign(handler.dest, Op::Call(Box::new(call)));
        self.body.unprotect(&handler);
        self.body.set_cell(tag, Literal::False);
        let done = self.body.new_block();
        self.body.jump(done);
        self.body.start(handler.target);
        self.body.continue_in(done);
        Op::Copy(handler.dest)
    }

    pub(super) fn for_loop(&mut self, node: &ForNode) -> Op {
        let collection = self.value(&node.collection());
        let closure = self.closure(&node.location(), |this| {
            let item = this.body.new_var();
            this.body.hir.params = Params {
                required: vec![item],
                packs: node.index().as_multi_target_node().is_some(),
                reflected: vec![(ParamKind::Required, None)],
                ..Params::default()
            };
            this.assign_to(&node.index(), item);
            this.block_body(None, node.statements().map(|statements| statements.as_node()));
        });
        let each = self.intern("each");
        let call = self.method_call(collection, each, CallStyle::Explicit, Args::default());
        self.call_with_closure(call, closure)
    }

    pub(super) fn post_execution(&mut self, node: &PostExecutionNode) -> Op {
        self.once(|this| {
            let closure = this.closure(&node.location(), |this| {
                this.block_body(None, node.statements().map(|statements| statements.as_node()));
            });
            let kernel = this.body.literal(Literal::Builtin(Builtin::Kernel));
            let at_exit = this.intern("at_exit");
            let call = this.method_call(kernel, at_exit, CallStyle::Implicit, Args::default());
            this.call_with_closure(call, closure)
        });
        Op::Literal(Literal::Nil)
    }
}
