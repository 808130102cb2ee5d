//! The forms that mean something else in the core library. See `docs/core-library.md`.

use ruby_prism::{CallNode, Node};

use super::Lowerer;
use super::variables::Variable;
use crate::builtins::Builtin;
use crate::hir::{Call, Literal, Op, Target};
use crate::syntax::{argument_list, has_receiver_named, is_bare_call};

/// Whether core code must see the user's definition of a method of this name.
pub fn is_protocol(name: &[u8]) -> bool {
    const NAMES: [&str; 14] = [
        "inspect", "each", "hash", "eql?", "==", "===", "<=>", "=~", "coerce", "call", "succ",
        "dig", "default", "new",
    ];
    const PREFIXES: [&str; 4] = ["to_", "respond_to?", "initialize", "deconstruct"];
    NAMES.iter().any(|protocol| name == protocol.as_bytes())
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
}

impl Lowerer<'_, '_> {
    pub(super) fn core_form(&mut self, node: &CallNode) -> Option<Op> {
        if !self.is_core {
            return None;
        }
        if has_receiver_named(node, b"Primitive") {
            return Some(self.primitive_form(node));
        }
        if is_bare_call(node, b"undefined") {
            return Some(Op::Literal(Literal::Undefined));
        }
        if is_bare_call(node, b"__callee__") {
            let scope = self.body.emit(Op::Scope);
            let entry = self.primitive("scope_method", &[scope]);
            return Some(self.primitive_op("method_name", &[entry]));
        }
        if node.receiver().is_none() && node.name().as_slice() == b"raise" {
            let core = self.body.emit(Op::Literal(Literal::Builtin(Builtin::Core)));
            return Some(self.call_on(core, node));
        }
        let test = match node.name().as_slice() {
            _ if node.arguments().is_some() || node.is_safe_navigation() => return None,
            b"!" => "is_falsy",
            b"nil?" => "is_nil",
            _ => return None,
        };
        let operand = self.value(&node.receiver()?);
        Some(self.primitive_op(test, &[operand]))
    }

    /// The operand of a `!` that is a test and not a call.
    pub(super) fn negated_in_core<'pr>(&self, node: &CallNode<'pr>) -> Option<Node<'pr>> {
        node.receiver().filter(|_| self.is_core && node.name().as_slice() == b"!")
    }

    fn primitive_form(&mut self, node: &CallNode) -> Op {
        let name = String::from_utf8_lossy(node.name().as_slice());
        let arguments = argument_list(node.arguments());
        match (&*name, arguments.as_slice()) {
            ("pass_frame", []) => Op::Literal(Literal::Nil),
            ("caller_frame", []) => Op::Copy(self.variable(Variable::Frame)),
            ("match_wanted?", []) => {
                let frame = self.variable(Variable::Frame);
                self.is_not_nil(frame)
            }
            ("declares", [role]) if let Some(role) = role.as_symbol_node() => {
                self.home_body().hir.declares = Some(self.intern(role.unescaped()));
                Op::Literal(Literal::Nil)
            }
            ("get", [object, name]) if let Some(name) = name.as_symbol_node() => {
                Op::IvarGet { object: self.value(object), name: self.intern(name.unescaped()) }
            }
            ("set", [object, name, value]) if let Some(name) = name.as_symbol_node() => {
                let (object, value) = (self.value(object), self.value(value));
                let name = self.intern(name.unescaped());
                self.body.perform(Op::IvarSet { object, name, value });
                Op::Copy(value)
            }
            ("send" | "public_send", [receiver, method, rest @ ..]) => {
                let (receiver, method) = (self.value(receiver), self.value(method));
                let target = Target::Named { name: method, public: name == "public_send" };
                self.indirect_call(target, receiver, rest, node)
            }
            ("call_proc", [proc, rest @ ..]) => {
                let proc = self.value(proc);
                self.indirect_call(Target::Proc, proc, rest, node)
            }
            ("call_callee", [callee, receiver, rest @ ..]) => {
                let (callee, receiver) = (self.value(callee), self.value(receiver));
                self.indirect_call(Target::Callee(callee), receiver, rest, node)
            }
            _ => {
                let args: Vec<_> = arguments.iter().map(|argument| self.value(argument)).collect();
                match name.strip_suffix('?') {
                    Some(test) => self.primitive_op(&format!("is_{test}"), &args),
                    None => self.primitive_op(&name, &args),
                }
            }
        }
    }

    fn indirect_call(
        &mut self,
        target: Target,
        receiver: crate::hir::Var,
        arguments: &[Node],
        node: &CallNode,
    ) -> Op {
        let (args, frame) = (self.arguments(arguments), self.passed_frame());
        let call = Call { target, receiver, args, block: None, frame, loads: None };
        self.complete_call(call, arguments, node.block())
    }
}
