//! What has escaped: whatever may turn up where a value is unknown.

use std::sync::Arc;

use spinel_frontend::builtins::Builtin;

use super::arguments::Given;
use super::modules::ModuleId;
use super::places::Place;
use super::solver::{Solver, Task};
use super::values::{Atom, Value};

impl Solver<'_> {
    pub fn escape(&mut self, value: Value) {
        if self.escaped.insert(value) {
            self.values.atoms(value).iter().for_each(|&atom| self.escape_atom(atom));
        }
    }

    pub fn escape_atom(&mut self, atom: Atom) {
        if !self.escaped_atoms.insert(atom) {
            return;
        }
        let one = self.values.one(atom);
        match atom {
            Atom::Unknown | Atom::Fixnum | Atom::Scope(_) | Atom::OwnMethod | Atom::CORE => {}
            Atom::Symbol(_) | Atom::ComputedSymbol => self.join(Place::EscapedSymbols, one),
            Atom::List(site) | Atom::Cell(site) => {
                for place in [Place::Contents(site), Place::Thrown(site), Place::Frozen(atom)] {
                    self.join(place, Value::UNKNOWN);
                }
            }
            Atom::Closure(_, maker) => {
                self.escape_atom(Atom::of(Builtin::Proc));
                let caller = self.add_task(Task::CallEscaped(atom));
                self.calls.insert((maker, caller));
            }
            Atom::SomeClass => _ = self.add_task(Task::LeakClasses),
            Atom::Module(module) if let Some(attached) = self.modules.attached(module) => {
                self.join(Place::Escaped, one);
                self.escape_atom(Atom::Module(attached));
            }
            _ => self.join(Place::Escaped, one),
        }
    }

    pub fn escape_given(&mut self, given: &Given) {
        given.values().chain([given.block]).for_each(|value| self.escape(value));
        let keys = self.values.of(given.known.keywords.iter().map(|&(key, _)| Atom::Symbol(key)));
        self.escape(keys);
    }

    pub fn call_escaped(&mut self, closure: Atom) {
        let closure = self.values.one(closure);
        for this in [Value::NONE, self.read(Place::OtherSelves)] {
            for task in self.start_entries(closure, this, &Given::ANYTHING) {
                self.leak(Place::Result(task));
            }
        }
    }

    /// The atoms, with what has escaped in place of the unknown.
    pub fn expand(&mut self, value: Value) -> Arc<[Atom]> {
        let mut all = self.expand_classes(value);
        if self.values.has(all, Atom::Unknown) {
            let escaped = self.read(Place::Escaped);
            all = self.values.filter(all, |&atom| atom != Atom::Unknown);
            all = self.values.union(all, escaped);
        }
        self.values.atoms(all)
    }

    /// The value, with modules in place of `Atom::SomeClass`.
    pub fn expand_classes(&mut self, value: Value) -> Value {
        if !self.values.has(value, Atom::SomeClass) {
            return value;
        }
        let classes = self.classes_of_escaped();
        let others = self.values.filter(value, |&atom| atom != Atom::SomeClass);
        self.values.union(others, classes)
    }

    pub fn classes_of_escaped(&mut self) -> Value {
        let classes = self.classes_of(Value::UNKNOWN);
        let real = classes.iter().map(|&class| Atom::Module(self.modules.real_class(class)));
        let real = self.values.of(real);
        let escaped = self.read(Place::Escaped);
        let starts = self.dispatch_classes(escaped);
        self.values.union(real, starts)
    }

    /// The modules that the value may be.
    pub fn modules_in(&mut self, value: Value) -> Vec<ModuleId> {
        let atoms = self.expand(value);
        let modules = atoms.iter().filter_map(|atom| match atom {
            Atom::Module(module) => Some(*module),
            _ => None,
        });
        modules.collect()
    }

    /// The classes that lookups on the value may start from.
    fn classes_of(&mut self, value: Value) -> Vec<ModuleId> {
        self.expand(value).iter().filter_map(|&atom| self.modules.class_of(atom)).collect()
    }
}
