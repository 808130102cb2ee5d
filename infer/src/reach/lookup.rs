//! Method tables, and the lookup of names in them.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::names::Name;

use super::modules::ModuleId;
use super::places::Place;
use super::solver::Solver;
use super::values::{Atom, Value};

/// The names that a definition may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Naming {
    Exactly(Name),
    /// Any that ends in `=`.
    Writer,
    /// Any, but of a method that takes no argument, and so is no hook.
    Attribute,
    Any,
}

/// What a lookup may find. If it is not `certain`, it may also find nothing.
#[derive(Clone, Copy)]
pub struct Found {
    pub entries: Value,
    pub certain: bool,
}

impl Solver<'_> {
    /// Adds what `name` may be in `module`. None stands for any.
    pub fn define(&mut self, module: Option<ModuleId>, name: Naming, entries: Value) {
        let held = self.modules.methods.entry((module, name)).or_default();
        let joined = self.values.union(*held, entries);
        if joined == std::mem::replace(held, joined) {
            return;
        }
        match name {
            Naming::Exactly(name) => {
                self.modules.lookups.remove(&name);
                self.notify(Place::Definitions(name));
            }
            _ => {
                self.note_change(module);
                // It may be a module function.
                if let Some(module) = module.filter(|&module| !self.modules.is_class(module)) {
                    let singleton = self.modules.singleton(module);
                    self.note_change(Some(singleton));
                }
            }
        }
        let symbol = self.values.one(match name {
            Naming::Exactly(name) => Atom::Symbol(name),
            _ => Atom::ComputedSymbol,
        });
        for &entry in self.values.atoms(entries).iter() {
            match entry {
                Atom::Method(body) => self.join(Place::Names(body), symbol),
                _ => self.join(Place::Overridden(name), Value::UNKNOWN),
            }
        }
    }

    pub fn define_for_certain(&mut self, module: ModuleId, name: Name, entries: Value) {
        self.modules.certain.insert((module, name));
        self.define(Some(module), Naming::Exactly(name), entries);
    }

    pub fn lookup(&mut self, class: ModuleId, name: Name) -> Found {
        self.read(Place::Definitions(name));
        if let Some(&found) = self.modules.lookups.get(&name).and_then(|found| found.get(&class)) {
            return found;
        }
        let ancestors = self.modules.ancestors(class);
        let mut found = self.search(&ancestors, name);
        // `module_function` with no arguments copies definitions unseen.
        let module = self.modules.attached(class).filter(|&module| !self.modules.is_class(module));
        if let Some(module) = module {
            let functions = self.search(&[module], name).entries;
            found.entries = self.values.union(found.entries, functions);
        }
        self.modules.lookups.entry(name).or_default().insert(class, found);
        found
    }

    /// Searches `modules` in order, up to a class that is certain to have the name.
    fn search(&mut self, modules: &[ModuleId], name: Name) -> Found {
        self.read(Place::Definitions(name));
        let mut found = Found { entries: Value::NONE, certain: false };
        let mut entries = self.entries(None, name).to_vec();
        for &module in modules {
            entries.extend(self.entries(Some(module), name));
            let is_sure =
                self.modules.is_class(module) || self.modules.sure_mixins.contains(&module);
            if is_sure && self.modules.certain.contains(&(module, name)) {
                found.certain = true;
                break;
            }
        }
        // Every Object has Kernel, though of the classes that are merged only some have a mixin.
        let kernel = ModuleId::of(Builtin::Kernel);
        found.certain |= modules.contains(&ModuleId::of(Builtin::Object))
            && self.modules.certain.contains(&(kernel, name));
        found.entries = self.values.union_all(entries);
        self.keep(found.entries);
        found
    }

    /// Every definition among the ancestors, hidden or not.
    fn search_all(&mut self, class: ModuleId, name: Name) -> Value {
        let ancestors = self.ancestors(class);
        let found: Vec<Value> =
            ancestors.iter().map(|&module| self.search(&[module], name).entries).collect();
        self.values.union_all(found)
    }

    pub fn search_above(&mut self, class: ModuleId, home: Option<ModuleId>, name: Name) -> Value {
        let ancestors = self.ancestors(class);
        let position = ancestors.iter().position(|&ancestor| Some(ancestor) == home);
        match position.filter(|&at| self.modules.is_class(ancestors[at])) {
            Some(at) => self.search(&ancestors[at + 1..], name).entries,
            None => self.search_all(class, name),
        }
    }

    fn entries(&self, module: Option<ModuleId>, name: Name) -> [Value; 4] {
        let entries = |naming| self.modules.methods.get(&(module, naming)).copied();
        let [exact, writer, any] = self.namings(name);
        [exact, writer, any, Naming::Attribute].map(|naming| entries(naming).unwrap_or_default())
    }

    fn namings(&self, name: Name) -> [Naming; 3] {
        let is_writer = self.program.names.bytes(name).ends_with(b"=");
        [Naming::Exactly(name), if is_writer { Naming::Writer } else { Naming::Any }, Naming::Any]
    }

    fn keep(&mut self, entries: Value) {
        for atom in self.values.atoms(entries).iter() {
            if let Atom::Method(body) = atom {
                self.reached.found.insert(*body);
            }
        }
    }

    /// Whether the program may define a method of this name.
    pub fn is_overridden(&mut self, name: Option<Name>) -> bool {
        let namings = name.map_or([Naming::Any; 3], |name| self.namings(name));
        namings.into_iter().any(|naming| self.read(Place::Overridden(naming)) != Value::NONE)
    }
}
