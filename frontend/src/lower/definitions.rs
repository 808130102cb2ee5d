//! `def`, `class`, `module`, `alias` and `undef`.

use ruby_prism::{
    AliasGlobalVariableNode, AliasMethodNode, ClassNode, DefNode, Location, ModuleNode, Node,
    SingletonClassNode, UndefNode,
};

use super::{Dest, Lowerer};
use crate::hir::{Literal, Op, OpenTarget, Var};
use crate::names::Name;
use crate::syntax::match_node;

impl Lowerer<'_, '_> {
    pub(super) fn definition(&mut self, node: &Node) -> Option<Op> {
        Some(match_node!(node, {
            as_def_node(node) => self.def(&node),
            as_class_node(node) => self.class(&node),
            as_module_node(node) => self.module(&node),
            as_singleton_class_node(node) => self.singleton_class(&node),
            as_alias_method_node(node) => self.alias(&node),
            as_alias_global_variable_node(node) => self.alias_global(&node),
            as_undef_node(node) => self.undef(&node),
            _ => return None,
        }))
    }

    fn def(&mut self, node: &DefNode) -> Op {
        let singleton = node.receiver().map(|receiver| self.value(&receiver));
        let name = self.name(node.name());
        let built = self.nested_body(&node.location(), name, |this| {
            if let Some(parameters) = node.parameters() {
                this.parameters(&parameters);
            }
            this.deliver_optional(node.body(), Dest::Return);
        });
        Op::Def { singleton, name, body: built.id }
    }

    fn class(&mut self, node: &ClassNode) -> Op {
        let (base, name) = (self.definition_base(&node.constant_path()), self.name(node.name()));
        let superclass = node.superclass().map(|superclass| self.value(&superclass));
        let label = [b"<class:", node.name().as_slice(), b">"].concat();
        let target = OpenTarget::Class { base, name, superclass };
        self.open(target, &label, &node.location(), node.body())
    }

    fn module(&mut self, node: &ModuleNode) -> Op {
        let (base, name) = (self.definition_base(&node.constant_path()), self.name(node.name()));
        let label = [b"<module:", node.name().as_slice(), b">"].concat();
        self.open(OpenTarget::Module { base, name }, &label, &node.location(), node.body())
    }

    fn singleton_class(&mut self, node: &SingletonClassNode) -> Op {
        let target = OpenTarget::Singleton(self.value(&node.expression()));
        self.open(target, b"singleton class", &node.location(), node.body())
    }

    fn definition_base(&mut self, path: &Node) -> Option<Var> {
        path.as_constant_path_node().map(|path| self.constant_base(path.parent()))
    }

    fn open(&mut self, target: OpenTarget, label: &[u8], at: &Location, body: Option<Node>) -> Op {
        let label = self.intern(label);
        let built = self.nested_body(at, label, |this| this.deliver_optional(body, Dest::Return));
        Op::Open { target, body: built.id }
    }

    /// The name in `alias` or `undef`, unless it is interpolated.
    fn fixed_name(&mut self, node: &Node) -> Option<Name> {
        node.as_symbol_node().map(|symbol| self.intern(symbol.unescaped()))
    }

    fn alias(&mut self, node: &AliasMethodNode) -> Op {
        let (new, old) = (node.new_name(), node.old_name());
        if let (Some(new), Some(old)) = (self.fixed_name(&new), self.fixed_name(&old)) {
            self.body.perform(Op::Alias { new, old });
        } else {
            let args = [self.body.emit(Op::Scope), self.value(&new), self.value(&old)];
            self.perform_primitive("alias", &args);
        }
        Op::Literal(Literal::Nil)
    }

    fn alias_global(&mut self, node: &AliasGlobalVariableNode) -> Op {
        let [new, old] = [node.new_name(), node.old_name()].map(|name| name.location().as_slice());
        self.program.match_aliases.note(new, old);
        let names = [new, old].map(|name| {
            let name = self.intern(name);
            self.symbol(name)
        });
        self.perform_primitive("alias_global", &names);
        Op::Literal(Literal::Nil)
    }

    fn undef(&mut self, node: &UndefNode) -> Op {
        for name in &node.names() {
            if let Some(name) = self.fixed_name(&name) {
                self.body.perform(Op::Undef(name));
            } else {
                let args = [self.body.emit(Op::Scope), self.value(&name)];
                self.perform_primitive("undef", &args);
            }
        }
        Op::Literal(Literal::Nil)
    }
}
