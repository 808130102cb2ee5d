//! Calls: dispatch on each class of the receiver, and calls of procs and method entries.

use std::collections::BTreeMap;

use spinel_frontend::names::Name;

use super::Obstacle;
use super::arguments::Given;
use super::modules::ModuleId;
use super::places::Place;
use super::solver::{Solver, TaskId};
use super::values::{Atom, Value};
use crate::world::enclosing_body;

impl Solver<'_> {
    pub fn send(&mut self, receiver: Value, name: Name, given: &Given) -> Value {
        if !self.is_ready(name) {
            return Value::NONE;
        }
        let mut result = Value::NONE;
        if self.values.has(receiver, Atom::Unknown) {
            result = Value::UNKNOWN;
            let block = if given.block == Value::NONE { Value::NIL } else { given.block };
            self.send_to_escaped(name, Some(Given { block, ..given.clone() }));
        }
        let receiver = self.expand_classes(receiver);
        for (entry, this) in self.dispatch(receiver, |solver, class| solver.targets(class, name)) {
            let answer = self.invoke(entry, this, given);
            result = self.values.union(result, answer);
        }
        result
    }

    pub fn send_named(&mut self, receiver: Value, names: Value, given: &Given) -> Value {
        let names = self.names(names);
        let results: Vec<Value> =
            names.into_iter().map(|name| self.send(receiver, name, given)).collect();
        self.values.union_all(results)
    }

    /// Each method entry that `find` gives, with the part of the receiver that has it.
    pub fn dispatch(
        &mut self,
        receiver: Value,
        mut find: impl FnMut(&mut Self, ModuleId) -> Value,
    ) -> Vec<(Value, Value)> {
        let mut groups: BTreeMap<Atom, Vec<Atom>> = BTreeMap::new();
        let mut last: Option<(ModuleId, Value)> = None;
        for &atom in self.values.atoms(receiver).iter() {
            let Some(class) = self.modules.class_of(atom) else { continue };
            let known = last.filter(|&(last, _)| last == class);
            let (_, entries) = *last.insert(known.unwrap_or_else(|| (class, find(self, class))));
            for &entry in self.values.atoms(entries).iter() {
                groups.entry(entry).or_default().push(atom);
            }
        }
        let groups = groups.into_iter();
        groups.map(|(entry, selves)| (self.values.one(entry), self.values.of(selves))).collect()
    }

    pub fn targets(&mut self, class: ModuleId, name: Name) -> Value {
        let entries = self.lookup(class, name).entries;
        self.or_missing(entries, name)
    }

    /// A call that is missing or private goes to the program's `method_missing`, if it has one.
    fn or_missing(&mut self, entries: Value, name: Name) -> Value {
        if !self.catches_missing() {
            return entries;
        }
        self.escape_atom(Atom::Symbol(name));
        self.values.with(entries, Atom::OwnMethod)
    }

    pub fn catches_missing(&mut self) -> bool {
        self.is_overridden(self.program.names.find("method_missing"))
    }

    /// Calls method entries, and closures with `this` as their self.
    fn invoke(&mut self, entries: Value, this: Value, given: &Given) -> Value {
        let mut results = Vec::new();
        for task in self.start_entries(entries, this, given) {
            self.hasten(task);
            results.push(self.read(Place::Result(task)));
        }
        results.extend(self.values.has(entries, Atom::OwnMethod).then_some(Value::UNKNOWN));
        self.values.union_all(results)
    }

    /// Gives the activations, which the program's own methods have already.
    pub fn start_entries(&mut self, entries: Value, this: Value, given: &Given) -> Vec<TaskId> {
        let mut results = Vec::new();
        for &entry in self.values.atoms(entries).iter() {
            match entry {
                Atom::Method(body) => results.extend(self.enter(body, this, given)),
                Atom::Closure(body, maker) => {
                    results.extend(self.enter_block(body, maker, this, given));
                }
                Atom::OwnMethod => {
                    self.escape(this);
                    self.escape_given(given);
                }
                _ => {}
            }
        }
        results
    }

    /// `Value::NONE` as a self stands for that of the closure.
    pub fn call_proc(&mut self, proc: Value, this: Value, given: &Given) -> Value {
        let mut entries = self.values.filter(proc, |atom| matches!(atom, Atom::Closure(..)));
        let is_escaped = |atom: &Atom| matches!(atom, Atom::Unknown | Atom::Instance(_));
        if self.values.atoms(proc).iter().any(|atom| is_escaped(atom) && *atom != Atom::NIL) {
            self.join(Place::OtherSelves, this);
            entries = self.values.with(entries, Atom::OwnMethod);
        }
        self.invoke(entries, this, given)
    }

    /// The method entries that the value may be.
    pub fn methods_in(&mut self, value: Value) -> Value {
        let atoms = self.expand(value);
        let is_entry = |atom: &Atom| matches!(atom, Atom::Method(_) | Atom::OwnMethod);
        self.values.of(atoms.iter().copied().filter(is_entry))
    }

    pub fn call_callee(&mut self, callee: Value, this: Value, given: &Given) -> Value {
        let methods = self.methods_in(callee);
        let results = [self.invoke(methods, this, given), self.call_proc(callee, this, given)];
        self.values.union_all(results)
    }

    /// `super` in the current body.
    pub fn call_super(&mut self, this: Value, given: &Given) -> Value {
        let method = enclosing_body(self.program, self.current_body);
        let is_core = self.program.is_core(method);
        // The program's block may be running as a method of any name.
        if !is_core && method != self.current_body {
            self.give_up(Obstacle::ComputedName);
        }
        // Each name that the core gives a method is its own, to `super`.
        let own_name = self.values.one(Atom::Symbol(self.program.bodies[method].name));
        let (names, home) = if is_core {
            let homes = self.read(Place::Home(method));
            let aliases = self.read(Place::Names(method));
            (self.values.union(own_name, aliases), self.modules_in(homes).first().copied())
        } else {
            (own_name, None)
        };
        let atoms = self.expand(this);
        let this = self.values.of(atoms.iter().copied());
        let mut results = Vec::new();
        for name in self.names(names) {
            let find = |solver: &mut Self, class| {
                let entries = solver.search_above(class, home, name);
                solver.or_missing(entries, name)
            };
            for (entry, this) in self.dispatch(this, find) {
                results.push(self.invoke(entry, this, given));
            }
        }
        self.values.union_all(results)
    }
}
