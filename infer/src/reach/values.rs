//! Abstract values: interned sets of atoms.

use std::sync::Arc;

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BodyId, Var};
use spinel_frontend::id_type;
use spinel_frontend::names::Name;

use super::modules::ModuleId;
use super::solver::TaskId;
use crate::sets::Sets;

/// The C runtime makes these, with no primitive to show it.
pub const ALWAYS_ESCAPED: [Atom; 11] = [
    Atom::Undefined,
    Atom::Fixnum,
    Atom::NIL,
    Atom::TRUE,
    Atom::FALSE,
    Atom::of(Builtin::Integer),
    Atom::of(Builtin::Float),
    Atom::of(Builtin::Symbol),
    Atom::of(Builtin::String),
    Atom::of(Builtin::Array),
    Atom::of(Builtin::Hash),
];

id_type!(Value, "a");

/// The activation that makes something, and the variable that it is made for.
pub type Site = (TaskId, Var);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Atom {
    /// Anything that has escaped.
    Unknown,
    Undefined,
    Fixnum,
    Symbol(Name),
    ComputedSymbol,
    /// An instance of Symbol, Array or Proc is one that has escaped.
    Instance(ModuleId),
    Module(ModuleId),
    /// The class or the singleton class of something that has escaped.
    SomeClass,
    /// A block, and the activation that made it.
    Closure(BodyId, TaskId),
    /// An Array whose elements are followed.
    List(Site),
    Cell(Site),
    Method(BodyId),
    /// Any method entry of the program's own.
    OwnMethod,
    Scope(BodyId),
}

impl Atom {
    pub const NIL: Atom = Atom::of(Builtin::NilClass);
    /// The core's helpers are called by name alone, so this never escapes.
    pub const CORE: Atom = Atom::Module(ModuleId::of(Builtin::Core));
    pub const TRUE: Atom = Atom::of(Builtin::TrueClass);
    pub const FALSE: Atom = Atom::of(Builtin::FalseClass);

    pub const fn of(class: Builtin) -> Atom {
        Atom::Instance(ModuleId::of(class))
    }

    /// Whether it may be truthy, or may be falsy.
    pub fn may_be(self, truth: bool) -> bool {
        self == Atom::Unknown || truth != (self == Atom::NIL || self == Atom::FALSE)
    }
}

impl Value {
    /// No value has arrived.
    pub const NONE: Value = Value(0);
    pub const UNKNOWN: Value = Value(1);
    pub const NIL: Value = Value(2);
    pub const OWN_METHOD: Value = Value(3);
}

pub struct Values {
    sets: Sets<Value, Atom>,
    /// A set with the unknown in it is just that. The atoms that it lost are here, and must escape.
    pub absorbed: Vec<Atom>,
}

impl Values {
    pub fn new() -> Self {
        let sets = Sets::starting_with(&[&[], &[Atom::Unknown], &[Atom::NIL], &[Atom::OwnMethod]]);
        Values { sets, absorbed: Vec::new() }
    }

    pub fn atoms(&self, value: Value) -> Arc<[Atom]> {
        self.sets.items(value).clone()
    }

    pub fn has(&self, value: Value, atom: Atom) -> bool {
        self.sets.items(value).binary_search(&atom).is_ok()
    }

    pub fn sole(&self, value: Value) -> Option<Atom> {
        self.sets.items(value).first().copied().filter(|_| self.sets.items(value).len() == 1)
    }

    pub fn one(&mut self, atom: Atom) -> Value {
        self.sets.intern(&[atom])
    }

    pub fn of(&mut self, atoms: impl IntoIterator<Item = Atom>) -> Value {
        let mut atoms: Vec<Atom> = atoms.into_iter().collect();
        atoms.sort_unstable();
        atoms.dedup();

        if atoms.first() == Some(&Atom::Unknown) {
            self.absorbed.extend(&atoms[1..]);
            return Value::UNKNOWN;
        }
        self.sets.intern(&atoms)
    }

    pub fn with(&mut self, value: Value, atom: Atom) -> Value {
        let one = self.one(atom);
        self.union(value, one)
    }

    pub fn filter(&mut self, value: Value, keeps: impl FnMut(&Atom) -> bool) -> Value {
        let kept: Vec<Atom> = self.sets.items(value).iter().copied().filter(keeps).collect();
        self.sets.intern(&kept)
    }

    pub fn union(&mut self, left: Value, right: Value) -> Value {
        if left == right || right == Value::NONE {
            return left;
        }
        if let Some(&known) = self.sets.unions.get(&(left, right)) {
            return known;
        }
        let both = self.of([&self.sets.items(left)[..], &self.sets.items(right)[..]].concat());
        self.sets.unions.insert((left, right), both);
        both
    }

    /// Adds each source to its target, and says whether any grew.
    pub fn join_each<'a>(&mut self, pairs: impl Iterator<Item = (&'a mut Value, Value)>) -> bool {
        let mut has_grown = false;
        for (target, source) in pairs {
            let joined = self.union(*target, source);
            has_grown |= joined != std::mem::replace(target, joined);
        }
        has_grown
    }

    pub fn union_all(&mut self, values: impl IntoIterator<Item = Value>) -> Value {
        values.into_iter().fold(Value::NONE, |all, value| self.union(all, value))
    }
}
