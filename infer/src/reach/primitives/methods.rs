//! Primitives that find and define methods.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BodyId, BodyKind};

use crate::reach::Obstacle;
use crate::reach::arguments::Given;
use crate::reach::lookup::Naming;
use crate::reach::places::Place;
use crate::reach::solver::Solver;
use crate::reach::values::{Atom, Value};
use crate::world::enclosing_body;

impl Solver<'_> {
    pub fn on_methods(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        Some(match (name, args) {
            ("find_method" | "own_method", &[modules, names]) => {
                let entries = self.entries_named(modules, names);
                self.values.with(entries, Atom::NIL)
            }
            (
                "set_visibility" | "method_visibility" | "own_method_visibility",
                &[modules, names, ..],
            ) => {
                self.entries_named(modules, names);
                Value::UNKNOWN
            }
            ("is_method_callable", &[object, names, _]) => {
                let classes = self.dispatch_classes(object);
                self.entries_named(classes, names);
                Value::UNKNOWN
            }
            ("send_with_frame", &[receiver, names, list, block, frame]) => {
                self.join(Place::Frames, frame);
                let more = self.load_from(list, Place::Contents);
                self.send_named(receiver, names, &Given { more, block, ..Given::default() })
            }
            ("define_method", &[modules, names, callee, _]) => {
                self.define_from(modules, names, callee);
                names
            }
            ("alias_method", &[modules, names, old]) => {
                let entries = self.entries_named(modules, old);
                self.define_named(modules, names, entries);
                names
            }
            ("define_writer", &[modules, names, _]) => {
                self.define_in(modules, Naming::Writer, Value::OWN_METHOD);
                names
            }
            ("define_reader", &[modules, names, _]) => {
                self.define_readers(modules, names);
                names
            }
            ("define_attribute", &[modules, names, _, writes, _]) => {
                if self.may_be(writes, true) {
                    self.define_in(modules, Naming::Writer, Value::OWN_METHOD);
                }
                if self.may_be(writes, false) {
                    self.define_readers(modules, names);
                }
                names
            }
            ("remove_method", &[modules, names]) => {
                self.require_own(modules);
                names
            }
            ("undefine_method", &[modules, names]) => {
                self.entries_named(modules, names);
                self.define_named(modules, names, Value::NONE);
                names
            }
            ("scope_method", &[scope]) => self.methods_of(scope),
            ("method_name" | "method_original_name", &[entries]) => {
                self.about_methods(entries, Place::Names, Atom::of(Builtin::Symbol))
            }
            ("method_owner" | "method_origin", &[entries]) => {
                let homes = self.about_methods(entries, Place::Home, Atom::Unknown);
                self.values.with(homes, Atom::Unknown)
            }
            ("pass_keywords", _) => Value::NIL,
            (
                "alias" | "undef" | "find_super_method" | "is_super_defined" | "refined_callee",
                _,
            ) => {
                self.give_up(Obstacle::Reflection);
                Value::NONE
            }
            _ => return None,
        })
    }

    fn entries_named(&mut self, modules: Value, names: Value) -> Value {
        let names = self.names(names);
        let entries: Vec<Value> =
            names.into_iter().map(|name| self.find_to_change(modules, name)).collect();
        self.values.union_all(entries)
    }

    /// The result is the program's own method, even if it runs the code of `entries`.
    fn define_named(&mut self, modules: Value, names: Value, entries: Value) {
        let entries = self.values.with(entries, Atom::OwnMethod);
        self.escape(names);
        for name in self.defined_names(names) {
            self.define_in(modules, name.map_or(Naming::Any, Naming::Exactly), entries);
        }
    }

    fn define_readers(&mut self, modules: Value, names: Value) {
        for name in self.defined_names(names) {
            let naming = name.map_or(Naming::Attribute, Naming::Exactly);
            self.define_in(modules, naming, Value::OWN_METHOD);
        }
    }

    fn define_from(&mut self, modules: Value, names: Value, callee: Value) {
        let methods = self.methods_in(callee);
        let others =
            self.values.filter(callee, |&atom| !matches!(atom, Atom::Method(_) | Atom::NIL));
        if others != Value::NONE {
            self.escape(others);
            self.join(Place::OtherSelves, Value::UNKNOWN);
        } else if self.makes_module_functions(modules, names, methods) {
            return;
        }
        self.define_named(modules, names, methods);
    }

    /// A lookup in the singleton class of a module finds that module's methods already.
    fn makes_module_functions(&mut self, modules: Value, names: Value, methods: Value) -> bool {
        let mut singletons = self.modules_in(modules).into_iter();
        let is_of_module = |class| {
            self.modules.attached(class).is_some_and(|module| !self.modules.is_class(module))
        };
        if !singletons.all(is_of_module) || self.defined_names(names).contains(&None) {
            return false;
        }
        let found = self.entries_named(modules, names);
        self.values.union(found, methods) == found
    }

    fn methods_of(&mut self, scope: Value) -> Value {
        let atoms = self.values.atoms(scope);
        let methods = atoms.iter().map(|atom| match *atom {
            Atom::Scope(body) => {
                let method = enclosing_body(self.program, body);
                let is_method = self.program.bodies[method].kind == BodyKind::Method;
                if is_method { Atom::Method(method) } else { Atom::NIL }
            }
            _ => Atom::Unknown,
        });
        self.values.of(methods.collect::<Vec<_>>())
    }

    /// What `place` holds for each of the core's methods, and `otherwise` for the program's own.
    fn about_methods(
        &mut self,
        entries: Value,
        place: fn(BodyId) -> Place,
        otherwise: Atom,
    ) -> Value {
        let mut facts = Vec::new();
        for &atom in self.expand(entries).iter() {
            if let Atom::Method(body) = atom {
                facts.push(self.read(place(body)));
            }
        }
        if entries == Value::UNKNOWN || self.values.has(entries, Atom::OwnMethod) {
            facts.push(self.values.one(otherwise));
        }
        self.values.union_all(facts)
    }
}
