//! The contents of Lists and Cells, and instance and global variables.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::names::Name;

use super::modules::ModuleId;
use super::places::Place;
use super::solver::Solver;
use super::values::{Atom, Site, Value};

impl Solver<'_> {
    pub fn list(&mut self, site: Site, items: Vec<Value>) -> Value {
        let items = self.values.union_all(items);
        self.join(Place::Contents(site), items);
        self.values.one(Atom::List(site))
    }

    pub fn list_or_array(&mut self, elements: Value) -> Value {
        if let Some(site) = self.current_site {
            return self.list(site, vec![elements]);
        }
        self.escape(elements);
        self.values.one(Atom::of(Builtin::Array))
    }

    /// Reads from Lists or Cells. Any other container may hold whatever has escaped.
    pub fn load_from(&mut self, containers: Value, place: fn(Site) -> Place) -> Value {
        let atoms = self.values.atoms(containers);
        let held = atoms.iter().map(|&atom| match atom {
            Atom::List(site) | Atom::Cell(site) => self.read(place(site)),
            Atom::NIL => Value::NONE,
            _ => Value::UNKNOWN,
        });
        let held: Vec<Value> = held.collect();
        self.values.union_all(held)
    }

    pub fn store_in(&mut self, containers: Value, place: fn(Site) -> Place, item: Value) {
        for &atom in self.values.atoms(containers).iter() {
            match atom {
                Atom::List(site) | Atom::Cell(site) => self.join(place(site), item),
                Atom::NIL => {}
                _ => self.escape(item),
            }
        }
    }

    pub fn assign_global(&mut self, name: Name) {
        self.join(Place::Assigned(name), Value::UNKNOWN);
        self.join(Place::Global(name), Value::UNKNOWN);
    }

    /// A variable that is not hidden can be read by any name, so its values escape.
    fn is_hidden(&self, name: Name) -> bool {
        !self.program.names.bytes(name).starts_with(b"@")
    }

    /// The classes whose fields the value has. None stands for any.
    fn holders(&mut self, object: Value) -> Vec<Option<ModuleId>> {
        let atoms = self.values.atoms(object);
        let class_of = |&atom| self.modules.class_of(atom).filter(|_| atom != Atom::SomeClass);
        atoms.iter().map(class_of).collect()
    }

    pub fn read_variable(&mut self, object: Value, name: Name) -> Value {
        if !self.is_hidden(name) {
            return Value::UNKNOWN;
        }
        if !self.is_ready(name) {
            return Value::NONE;
        }
        self.reached.hidden.entry(name).or_insert(false);
        let mut held = vec![Value::NIL, self.read(Place::Field(None, name))];
        for holder in self.holders(object) {
            // A copy of an object has its fields, and a copy of a class is a descendant.
            let is_exact = holder.is_some_and(|class| !self.modules.is_merged(class));
            held.push(self.read(if is_exact {
                Place::Field(holder, name)
            } else {
                Place::Fields(name)
            }));
        }
        self.values.union_all(held)
    }

    pub fn write_variable(&mut self, object: Value, name: Name, value: Value) {
        if !self.is_hidden(name) {
            return self.escape(value);
        }
        self.reached.hidden.insert(name, true);
        self.join(Place::Fields(name), value);
        for holder in self.holders(object) {
            self.join(Place::Field(holder, name), value);
        }
    }
}
