//! `defined?`.

use ruby_prism::{CallNode, ConstantPathNode, Node};

use super::calls::call_style;
use super::variables::Variable;
use super::{Dest, Lowerer};
use crate::encodings;
use crate::hir::{BlockId, CallStyle, HandlerKind, Literal, Op, Text, Var};
use crate::names::Name;
use crate::syntax::{argument_list, match_node, sole_statement};

impl Lowerer<'_, '_> {
    pub(super) fn defined(&mut self, node: &Node, dest: Dest) {
        if dest == Dest::Discard {
            return;
        }
        let undefined = self.body.new_block();
        // An exception from evaluating a receiver means "not defined".
        let handler = self.body.protect(HandlerKind::Rescue);
        let description = self.require_defined(node, undefined);
        self.body.unprotect(&handler);
        let text = Text { bytes: description.as_bytes().into(), encoding: encodings::US_ASCII };
        self.finish(Op::Literal(Literal::FrozenString(text)), dest);
        self.alternatively(handler.target, |this| {
            this.body.continue_in(undefined);
            this.finish(Op::Literal(Literal::Nil), dest);
        });
    }

    /// Goes on if `node` is defined, and says what it is.
    fn require_defined(&mut self, node: &Node, undefined: BlockId) -> &'static str {
        if let Some(inner) = sole_statement(node).or_else(|| plain_begin_body(node)) {
            return self.require_defined(&inner, undefined);
        }
        let (test, description) = match_node!(node, {
            as_call_node(call) => {
                if call.block().is_some_and(|block| block.as_block_node().is_some()) {
                    return "expression";
                }
                self.require_callable(&call, undefined);
                return "method";
            },
            as_constant_path_node(path) => {
                self.require_constant_path(&path, undefined);
                return "constant";
            },
            as_constant_read_node(read) => {
                let name = self.name(read.name());
                (Op::Copy(self.is_constant_defined(None, name)), "constant")
            },
            as_instance_variable_read_node(read) => {
                let name = self.instance_name(read.name());
                let args = [self.self_value(), self.symbol(name)];
                (self.primitive_op("is_ivar_defined", &args), "instance-variable")
            },
            as_class_variable_read_node(read) => {
                let name = self.name(read.name());
                (self.scoped_primitive("is_class_variable_defined", name, None), "class variable")
            },
            as_global_variable_read_node(read) => {
                if matches!(read.name().as_slice(), b"$~" | b"$_" | b"$!") {
                    return "global-variable";
                }
                let name = self.name(read.name());
                let name = self.symbol(name);
                (self.primitive_op("is_global_defined", &[name]), "global-variable")
            },
            as_back_reference_read_node(_) => (self.operation(node), "global-variable"),
            as_numbered_reference_read_node(_) => (self.operation(node), "global-variable"),
            as_yield_node(_) => (Op::Copy(self.variable(Variable::Block)), "yield"),
            as_super_node(_) => (self.is_super_defined(), "super"),
            as_forwarding_super_node(_) => (self.is_super_defined(), "super"),
            as_implicit_node(implicit) => return self.require_defined(&implicit.value(), undefined),
            as_match_write_node(write) => {
                return self.require_defined(&write.call().as_node(), undefined);
            },
            _ => {
                for part in parts_of(node) {
                    self.require_defined(&part, undefined);
                }
                return describe(node);
            },
        });
        let test = self.body.operand(test);
        self.body.jump_unless(test, undefined);
        description
    }

    /// Evaluates a receiver, once, having checked each step of it.
    fn defined_value(&mut self, node: &Node, undefined: BlockId) -> Var {
        if let Some(call) = node.as_call_node().filter(|call| call.block().is_none()) {
            let receiver = self.require_callable(&call, undefined);
            let is_safe = call.is_safe_navigation();
            let result = self.unless_nil(receiver, is_safe, |this| this.call_on(receiver, &call));
            return self.body.operand(result);
        }
        if let Some(path) = node.as_constant_path_node() {
            let read = self.require_constant_path(&path, undefined);
            return self.body.emit(read);
        }
        self.require_defined(node, undefined);
        self.value(node)
    }

    /// Returns the receiver.
    fn require_callable(&mut self, call: &CallNode, undefined: BlockId) -> Var {
        for argument in argument_list(call.arguments()) {
            self.require_defined(&argument, undefined);
        }
        let receiver = match call.receiver() {
            Some(receiver) => self.defined_value(&receiver, undefined),
            None => self.self_value(),
        };
        let caller = match call_style(call.receiver()) {
            CallStyle::Explicit => self.self_value(),
            _ => self.body.literal(Literal::Undefined),
        };
        let name = self.name(call.name());
        let args = [receiver, self.symbol(name), caller];
        let is_callable = self.primitive("is_method_callable", &args);
        self.body.jump_unless(is_callable, undefined);
        receiver
    }

    /// Returns the step that would read the constant.
    fn require_constant_path(&mut self, path: &ConstantPathNode, undefined: BlockId) -> Op {
        let base = Some(match path.parent() {
            Some(parent) => self.defined_value(&parent, undefined),
            None => self.constant_base(None),
        });
        let name = self.intern(path.name().map_or(&[][..], |name| name.as_slice()));
        let is_defined = self.is_constant_defined(base, name);
        self.body.jump_unless(is_defined, undefined);
        Op::ConstGet { base, name }
    }

    pub(super) fn is_constant_defined(&mut self, base: Option<Var>, name: Name) -> Var {
        let test = match base {
            Some(base) => {
                let name = self.symbol(name);
                self.primitive_op("is_constant_under", &[base, name])
            }
            None => self.scoped_primitive("is_constant_visible", name, None),
        };
        self.body.emit(test)
    }

    fn is_super_defined(&mut self) -> Op {
        let args = [self.self_value(), self.body.emit(Op::Scope)];
        self.primitive_op("is_super_defined", &args)
    }
}

fn plain_begin_body<'pr>(node: &Node<'pr>) -> Option<Node<'pr>> {
    let begin = node.as_begin_node()?;
    let is_plain = begin.rescue_clause().is_none() && begin.ensure_clause().is_none();
    begin.statements().filter(|_| is_plain).map(|statements| statements.as_node())
}

/// The parts of a collection, all of which must be defined for it to be.
fn parts_of<'pr>(node: &Node<'pr>) -> Vec<Node<'pr>> {
    match_node!(node, {
        as_array_node(array) => array.elements().iter().collect(),
        as_hash_node(hash) => hash.elements().iter().collect(),
        as_keyword_hash_node(hash) => hash.elements().iter().collect(),
        as_assoc_node(pair) => vec![pair.key(), pair.value()],
        as_assoc_splat_node(splat) => splat.value().into_iter().collect(),
        as_splat_node(splat) => splat.expression().into_iter().collect(),
        _ => Vec::new(),
    })
}

fn describe(node: &Node) -> &'static str {
    match node {
        Node::NilNode { .. } => "nil",
        Node::ParenthesesNode { .. } | Node::BeginNode { .. } if is_empty(node) => "nil",
        Node::SelfNode { .. } => "self",
        Node::TrueNode { .. } => "true",
        Node::FalseNode { .. } => "false",
        Node::LocalVariableReadNode { .. } | Node::ItLocalVariableReadNode { .. } => {
            "local-variable"
        }
        _ if is_assignment(node) => "assignment",
        _ => "expression",
    }
}

fn is_empty(node: &Node) -> bool {
    match_node!(node, {
        as_parentheses_node(parentheses) => parentheses.body().is_none(),
        as_begin_node(begin) => begin.statements().is_none() && begin.rescue_clause().is_none(),
        _ => false,
    })
}

fn is_assignment(node: &Node) -> bool {
    macro_rules! is_any_of {
        ($($kind:ident)*) => { matches!(node, $(Node::$kind { .. })|*) };
    }
    is_any_of! {
        MultiWriteNode
        LocalVariableWriteNode LocalVariableAndWriteNode
        LocalVariableOrWriteNode LocalVariableOperatorWriteNode
        InstanceVariableWriteNode InstanceVariableAndWriteNode
        InstanceVariableOrWriteNode InstanceVariableOperatorWriteNode
        ClassVariableWriteNode ClassVariableAndWriteNode
        ClassVariableOrWriteNode ClassVariableOperatorWriteNode
        GlobalVariableWriteNode GlobalVariableAndWriteNode
        GlobalVariableOrWriteNode GlobalVariableOperatorWriteNode
        ConstantWriteNode ConstantAndWriteNode ConstantOrWriteNode ConstantOperatorWriteNode
        ConstantPathWriteNode ConstantPathAndWriteNode
        ConstantPathOrWriteNode ConstantPathOperatorWriteNode
        CallAndWriteNode CallOrWriteNode CallOperatorWriteNode
        IndexAndWriteNode IndexOrWriteNode IndexOperatorWriteNode
    }
}
