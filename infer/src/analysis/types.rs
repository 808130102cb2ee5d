//! Predicted types: small interned sets of atoms.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::id_type;
use spinel_frontend::names::Name;

use super::InstanceId;
use crate::sets::Sets;
use crate::world::{ClassId, World};

id_type!(Type, "t");
id_type!(
    /// The allocation site, in one instance, that a container comes from.
    Birth,
    "a"
);

/// Past this many atoms, a type forgets which Symbols and which containers it holds.
const MAX_DETAILED_ATOMS: usize = 24;
/// Past this many classes, it is `Any`.
const MAX_ATOMS: usize = 48;
const MAX_BLURRED_KINDS: usize = 2;

/// What a call dispatches on. Fixnums and Bignums share a class, but little code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Kind {
    Fixnum,
    Float,
    Symbol,
    Object(ClassId),
    True,
    False,
    Bignum,
    Nil,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Atom {
    /// Any value of the kind. All such objects of a class share their fields.
    Plain(Kind),
    Symbol(Name),
    Container(ClassId, Birth),
    /// A Proc. It has one instance, whatever calls it.
    Closure(InstanceId),
    Cell(Birth),
    Undefined,
    /// Stands beside the atoms that are known, for whatever else may come.
    Any,
}

impl Kind {
    pub fn of(builtin: Builtin) -> Kind {
        Kind::Object(ClassId::of(builtin))
    }

    pub fn class(self) -> ClassId {
        ClassId::of(match self {
            Kind::Object(class) => return class,
            Kind::Fixnum | Kind::Bignum => Builtin::Integer,
            Kind::Float => Builtin::Float,
            Kind::Symbol => Builtin::Symbol,
            Kind::True => Builtin::TrueClass,
            Kind::False => Builtin::FalseClass,
            Kind::Nil => Builtin::NilClass,
        })
    }

    /// Whether generated code can test a value for this kind.
    pub fn is_testable(self, world: &World) -> bool {
        world.is_nameable(self.class())
    }
}

impl Atom {
    pub fn kind(self) -> Option<Kind> {
        match self {
            Atom::Plain(kind) => Some(kind),
            Atom::Symbol(_) => Some(Kind::Symbol),
            Atom::Container(class, _) => Some(Kind::Object(class)),
            Atom::Closure(_) => Some(Kind::of(Builtin::Proc)),
            Atom::Cell(_) | Atom::Undefined | Atom::Any => None,
        }
    }
}

impl Type {
    /// No value has been seen.
    pub const EMPTY: Type = Type(0);
    pub const ANY: Type = Type(1);
}

pub struct Types {
    sets: Sets<Type, Atom>,
}

impl Default for Types {
    fn default() -> Self {
        Types { sets: Sets::starting_with(&[&[], &[Atom::Any]]) }
    }
}

impl Types {
    pub fn atoms(&self, of: Type) -> &[Atom] {
        self.sets.items(of)
    }

    /// The distinct kinds, in order.
    pub fn kinds(&self, of: Type) -> Vec<Kind> {
        let mut kinds: Vec<Kind> = self.atoms(of).iter().filter_map(|atom| atom.kind()).collect();
        kinds.sort();
        kinds.dedup();
        kinds
    }

    pub fn has_any(&self, of: Type) -> bool {
        self.atoms(of).last() == Some(&Atom::Any)
    }

    pub fn plain(&mut self, kind: Kind) -> Type {
        self.of([Atom::Plain(kind)])
    }

    pub fn of(&mut self, atoms: impl IntoIterator<Item = Atom>) -> Type {
        self.sets.intern(&capped(atoms.into_iter().collect()))
    }

    pub fn filter(&mut self, of: Type, keep: impl Fn(Atom) -> bool) -> Type {
        if self.atoms(of).iter().all(|&atom| keep(atom)) {
            return of;
        }
        let kept: Vec<Atom> = self.atoms(of).iter().copied().filter(|&atom| keep(atom)).collect();
        self.of(kept)
    }

    /// Only the kinds, and `Any` if they are many. There are few such types.
    pub fn blurred(&mut self, of: Type) -> Type {
        if self.has_any(of) || self.kinds(of).len() > MAX_BLURRED_KINDS {
            return Type::ANY;
        }
        let plain = self.atoms(of).iter().map(|atom| atom.kind().map_or(*atom, Atom::Plain));
        self.of(plain.collect::<Vec<_>>())
    }

    pub fn join(&mut self, left: Type, right: Type) -> Type {
        if left == right || right == Type::EMPTY {
            return left;
        }
        if left == Type::EMPTY {
            return right;
        }
        self.sets.unions.get(&(left, right)).copied().unwrap_or_else(|| {
            // A type that is full takes no more, so that joining always comes to an end.
            let is_full = self.atoms(left).len() >= MAX_ATOMS;
            let added = if is_full { Type::ANY } else { right };
            let joined = self.of([self.atoms(left), self.atoms(added)].concat());
            self.sets.unions.insert((left, right), joined);
            joined
        })
    }
}

/// Sorts the atoms and applies the caps. A plain Symbol absorbs the named ones, and once a
/// type is crowded each plain kind absorbs its containers, so a capped type stays capped.
fn capped(mut atoms: Vec<Atom>) -> Vec<Atom> {
    atoms.sort();
    atoms.dedup();
    let is_detail =
        |atom: &Atom| matches!(atom, Atom::Symbol(_) | Atom::Container(..) | Atom::Closure(_));
    if atoms.iter().filter(|atom| is_detail(atom)).count() > MAX_DETAILED_ATOMS {
        let plain: Vec<Atom> =
            atoms.iter().filter_map(|atom| atom.kind()).map(Atom::Plain).collect();
        atoms.retain(|atom| !is_detail(atom));
        atoms.extend(plain);
        atoms.push(Atom::Any);
        atoms.sort();
        atoms.dedup();
    }
    let absorbs = |kind| {
        let is_capped = kind == Kind::Symbol || atoms.last() == Some(&Atom::Any);
        is_capped && atoms.contains(&Atom::Plain(kind))
    };
    let mut kept: Vec<Atom> = atoms
        .iter()
        .copied()
        .filter(|atom| !is_detail(atom) || !atom.kind().is_some_and(absorbs))
        .collect();
    if kept.len() > MAX_ATOMS {
        kept.truncate(MAX_ATOMS - 1);
        kept.push(Atom::Any);
    }
    kept
}
