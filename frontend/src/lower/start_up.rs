//! Guards the core's start-up statements, so that a program can leave out those it has no use for.
//!
//! A statement is about the names that it defines, or about the Symbols that its arguments start
//! with. It runs if the program wants one of them. A statement about no name always runs.

use ruby_prism::{CallNode, Node};

use super::{Dest, Lowerer};
use crate::builtins::Builtin;
use crate::hir::{Literal, Op};
use crate::syntax::{argument_list, match_node};

impl Lowerer<'_, '_> {
    /// Lowers a statement of a list.
    pub(super) fn statement(&mut self, node: &Node, dest: Dest) {
        let is_start_up =
            self.program.files[self.source.file].is_core && self.body.hir.kind.runs_once();
        let subjects = if is_start_up { subjects(node) } else { Vec::new() };
        if subjects.is_empty() {
            return self.deliver(node, dest);
        }
        let [run, done] = self.body.new_blocks();
        for subject in subjects {
            let name = self.intern(subject);
            let symbol = self.symbol(name);
            let is_wanted = self.primitive("is_wanted", &[symbol]);
            self.body.jump_if(is_wanted, run);
        }
        self.body.jump(done);
        self.body.start(run);
        self.deliver(node, Dest::Discard);
        self.body.continue_in(done);
        self.finish(Op::Literal(Literal::Nil), dest);
    }
}

fn subjects(node: &Node) -> Vec<Vec<u8>> {
    let unless_builtin = |name: &[u8]| Builtin::named(name).is_none().then(|| name.to_vec());
    let subject = match_node!(node, {
        as_call_node(node) => return leading_symbols(&node),
        as_constant_write_node(node) => {
            return [vec![node.name().as_slice().to_vec()], subjects(&node.value())].concat();
        },
        as_class_node(node) => unless_builtin(node.name().as_slice()),
        as_module_node(node) => unless_builtin(node.name().as_slice()),
        as_singleton_class_node(node) => {
            let constant = node.expression().as_constant_read_node();
            constant.and_then(|constant| unless_builtin(constant.name().as_slice()))
        },
        as_instance_variable_write_node(node) => Some(node.name().as_slice()[1..].to_vec()),
        as_alias_method_node(node) => symbol_text(&node.new_name()),
        as_alias_global_variable_node(node) => Some(node.new_name().location().as_slice().to_vec()),
        _ => None,
    });
    subject.into_iter().collect()
}

/// A `def` counts as its name.
fn leading_symbols(call: &CallNode) -> Vec<Vec<u8>> {
    let arguments = argument_list(call.arguments());
    let names = arguments.iter().map_while(|argument| match argument.as_def_node() {
        Some(definition) => Some(definition.name().as_slice().to_vec()),
        None => symbol_text(argument),
    });
    let is_declaration = call.name().as_slice() == b"declares";
    names.filter(|_| !is_declaration).collect()
}

fn symbol_text(node: &Node) -> Option<Vec<u8>> {
    node.as_symbol_node().map(|symbol| symbol.unescaped().to_vec())
}
