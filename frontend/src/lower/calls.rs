//! Method calls, `yield` and `super`.

use ruby_prism::{BlockArgumentNode, CallNode, ForwardingSuperNode, Node, SuperNode, YieldNode};

use super::core_dialect::is_protocol;
use super::variables::Variable;
use super::{Lowerer, positional};
use crate::hir::{Args, BodyKind, Call, CallStyle, Literal, Op, Spread, Target, Var};
use crate::names::Name;
use crate::scopes::ANONYMOUS_BLOCK;
use crate::syntax::{argument_list, has_receiver_named, is_bare_call, match_node};

impl Lowerer<'_, '_> {
    pub(super) fn method_target(&self, name: Name, style: CallStyle) -> Target {
        if self.is_core {
            let sealed = !is_protocol(self.program.names.bytes(name));
            Target::Method { name, style: CallStyle::Implicit, sealed }
        } else {
            Target::Method { name, style, sealed: false }
        }
    }

    pub(super) fn method_call(
        &mut self,
        receiver: Var,
        name: Name,
        style: CallStyle,
        args: Args,
    ) -> Call {
        let (target, frame) = (self.method_target(name, style), self.frame_for_method(name));
        Call { target, receiver, args, block: None, frame, loads: None }
    }

    /// A call that finds the core library's method on a built-in receiver.
    pub(super) fn sealed_call(&mut self, receiver: Var, name: &str, args: &[Var]) -> Op {
        let name = self.intern(name);
        let target = Target::Method { name, style: CallStyle::Implicit, sealed: true };
        let args = positional(args);
        Op::Call(Box::new(Call { target, receiver, args, block: None, frame: None, loads: None }))
    }

    pub(super) fn call(&mut self, node: &CallNode) -> Op {
        if let Some(op) = self.core_form(node).or_else(|| self.keyword_like_call(node)) {
            return op;
        }
        if let Some(op) = self.foreign_declaration(node) {
            return op;
        }
        let receiver = self.receiver(node.receiver());
        self.unless_nil(receiver, node.is_safe_navigation(), |this| this.call_on(receiver, node))
    }

    pub(super) fn receiver(&mut self, node: Option<Node>) -> Var {
        match node {
            Some(node) => self.value(&node),
            None => self.self_value(),
        }
    }

    /// With `is_safe`, gives nil for a nil receiver, as `&.` does.
    pub(super) fn unless_nil(
        &mut self,
        receiver: Var,
        is_safe: bool,
        lower: impl FnOnce(&mut Self) -> Op,
    ) -> Op {
        if !is_safe {
            return lower(self);
        }
        let skip = self.body.new_block();
        let is_nil = self.primitive("is_nil", &[receiver]);
        self.body.jump_if(is_nil, skip);
        let op = lower(self);
        let result = self.body.emit(op);
        self.alternatively(skip, |this| this.body.assign(result, Op::Literal(Literal::Nil)));
        Op::Copy(result)
    }

    /// The calls that CRuby's compiler, too, takes at their word.
    fn keyword_like_call(&mut self, node: &CallNode) -> Option<Op> {
        if is_bare_call(node, b"block_given?") {
            let block = self.variable(Variable::Block);
            return Some(self.is_not_nil(block));
        }
        if is_bare_call(node, b"lambda") {
            return Some(self.block(&node.block()?.as_block_node()?, true).op);
        }
        let is_plain = node.arguments().is_none() && node.block().is_none();
        if is_plain && matches!(node.name().as_slice(), b"freeze" | b"-@") {
            let text = self.string_text(&node.receiver()?.as_string_node()?);
            return Some(Op::Literal(Literal::FrozenString(text)));
        }
        None
    }

    pub(super) fn is_not_nil(&mut self, value: Var) -> Op {
        let is_nil = self.primitive("is_nil", &[value]);
        self.primitive_op("is_falsy", &[is_nil])
    }

    pub(super) fn call_on(&mut self, receiver: Var, node: &CallNode) -> Op {
        self.program.files[self.source.file].names_its_folder |= is_bare_call(node, b"__dir__");
        let name = self.name(node.name());
        let style =
            if node.is_variable_call() { CallStyle::Variable } else { call_style(node.receiver()) };
        let mut arguments = argument_list(node.arguments());
        let assigned = if node.is_attribute_write() { arguments.pop() } else { None };
        let mut args = self.arguments(&arguments);
        let assigned = assigned.map(|value| self.value(&value));
        if let Some(value) = assigned {
            self.append_argument(&mut args, value);
        }
        if let Some(message) = node.message_loc() {
            self.body.span.line = self.span_of(&message).line;
        }

        let mut call = self.method_call(receiver, name, style, args);
        if let Target::Method { sealed, .. } = &mut call.target {
            // The helpers are no protocols, whatever their names.
            *sealed |= self.is_core && has_receiver_named(node, b"Core");
        }
        call.frame = self.full_frame_for(node).or(call.frame);
        call.loads = self.find_loaded_files(node);
        let op = self.complete_call(call, &arguments, node.block());
        let Some(value) = assigned else { return op };
        self.body.perform(op);
        Op::Copy(value)
    }

    /// Adds the block that the call's syntax gives it, if there is one.
    pub(super) fn complete_call(
        &mut self,
        mut call: Call,
        arguments: &[Node],
        block: Option<Node>,
    ) -> Op {
        if let Some(literal) = block.as_ref().and_then(Node::as_block_node) {
            let closure = self.block(&literal, false);
            return self.call_with_closure(call, closure);
        }
        if let Some(argument) = block.as_ref().and_then(Node::as_block_argument_node) {
            // Finding the block may change the Array that was splatted.
            if let Spread::Array(spread) = &mut call.args.spread
                && argument.expression().is_some_and(|block| !is_variable_or_literal(&block))
            {
                *spread = self.copy_array(*spread);
            }
            call.block = Some(self.block_argument(&argument));
        } else if arguments.last().is_some_and(|last| last.as_forwarding_arguments_node().is_some())
        {
            call.block = Some(self.variable(Variable::Block));
        }
        Op::Call(Box::new(call))
    }

    pub(super) fn block_argument(&mut self, node: &BlockArgumentNode) -> Var {
        let Some(expression) = node.expression() else {
            let local = self.local(ANONYMOUS_BLOCK);
            return self.local_value(local);
        };
        let is_proc_or_nil = match_node!(expression, {
            as_symbol_node(symbol) => {
                let name = self.intern(symbol.unescaped());
                let closure = self.symbol_block(&node.location(), name);
                return self.body.emit(closure);
            },
            as_local_variable_read_node(read) => {
                let local = self.local(read.name().as_slice());
                let local = &self.scopes.locals[local];
                local.is_block_parameter && !local.is_assigned
            },
            as_lambda_node(_) => true,
            as_nil_node(_) => true,
            _ => false,
        });
        let value = self.value(&expression);
        if is_proc_or_nil { value } else { self.convert_to_block(value) }
    }

    fn convert_to_block(&mut self, value: Var) -> Var {
        let (block, done) = (self.body.emit(Op::Copy(value)), self.body.new_block());
        for test in ["is_proc", "is_nil"] {
            let passes = self.primitive(test, &[value]);
            self.body.jump_if(passes, done);
        }
        let converted = self.helper_op("to_proc", &[value]);
        self.body.assign(block, converted);
        self.body.continue_in(done);
        block
    }

    pub(super) fn yield_to_block(&mut self, node: &YieldNode) -> Op {
        // Prism lets these pass in an evaluated text.
        let home = self.home_body().hir.kind;
        if home == BodyKind::Class || (home == BodyKind::File && self.source.evaluated_at.is_some())
        {
            self.raise_syntax_error("Invalid yield");
        }
        let args = self.arguments(&argument_list(node.arguments()));
        let (target, receiver) = (Target::Proc, self.variable(Variable::Block));
        Op::Call(Box::new(Call { target, receiver, args, block: None, frame: None, loads: None }))
    }

    pub(super) fn explicit_super(&mut self, node: &SuperNode) -> Op {
        let args = self.arguments(&argument_list(node.arguments()));
        self.super_call(args, node.block())
    }

    pub(super) fn bare_super(&mut self, node: &ForwardingSuperNode) -> Op {
        if self.body.hir.kind == BodyKind::Block && self.home_body().hir.kind != BodyKind::Method {
            return self.helper_op("raise_implicit_super", &[]);
        }
        let args = self.implicit_arguments();
        self.super_call(args, node.block().map(|block| block.as_node()))
    }

    fn super_call(&mut self, args: Args, block: Option<Node>) -> Op {
        let call = Call {
            target: Target::Super,
            receiver: self.self_value(),
            args,
            block: block.is_none().then(|| self.variable(Variable::Block)),
            frame: self.passed_frame(),
            loads: None,
        };
        self.complete_call(call, &[], block)
    }
}

fn is_variable_or_literal(node: &Node) -> bool {
    matches!(
        node,
        Node::LocalVariableReadNode { .. }
            | Node::InstanceVariableReadNode { .. }
            | Node::SymbolNode { .. }
            | Node::LambdaNode { .. }
    )
}

pub fn call_style(receiver: Option<Node>) -> CallStyle {
    match receiver {
        None | Some(Node::SelfNode { .. }) => CallStyle::Implicit,
        Some(_) => CallStyle::Explicit,
    }
}
