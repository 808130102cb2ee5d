//! The names that Symbols stand for, in lookups and in definitions.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::names::Name;

use super::Obstacle;
use super::places::Place;
use super::solver::Solver;
use super::values::{Atom, Value};

impl Solver<'_> {
    /// Notes that something looks `name` up. If definitions of it may still be to come, the answer
    /// is no, and the current task runs again after them.
    pub fn is_ready(&mut self, name: Name) -> bool {
        if !self.reached.wanted.insert(name) {
            return true;
        }
        self.join(Place::Wanted(name), Value::UNKNOWN);
        let is_ready = self.has_defined();
        if !is_ready {
            self.wake(self.current);
        }
        is_ready
    }

    /// The Symbols that the value may be, and whether it may be a computed one too.
    pub fn symbols(&mut self, mut value: Value) -> (Vec<Name>, bool) {
        if value == Value::UNKNOWN {
            value = self.read(Place::EscapedSymbols);
        } else if self.values.has(value, Atom::of(Builtin::Symbol)) {
            let escaped = self.read(Place::EscapedSymbols);
            value = self.values.union(value, escaped);
        }
        let atoms = self.values.atoms(value);
        let names = atoms.iter().filter_map(|atom| match atom {
            Atom::Symbol(name) => Some(*name),
            _ => None,
        });
        (names.collect(), self.values.has(value, Atom::ComputedSymbol))
    }

    /// The names that a lookup by this value may be for, and that are ready to be looked up.
    pub fn names(&mut self, value: Value) -> Vec<Name> {
        let (mut names, is_computed) = self.symbols(value);
        if is_computed {
            self.give_up(Obstacle::ComputedName);
        }
        names.retain(|&name| self.is_ready(name));
        names
    }

    /// The names that a definition by this value may be of. None stands for any.
    pub fn defined_names(&self, value: Value) -> Vec<Option<Name>> {
        let atoms = self.values.atoms(value);
        let names = atoms.iter().filter_map(|&atom| match atom {
            Atom::Symbol(name) => Some(Some(name)),
            Atom::Unknown | Atom::ComputedSymbol => Some(None),
            _ => (atom == Atom::of(Builtin::Symbol)).then_some(None),
        });
        names.collect()
    }
}
