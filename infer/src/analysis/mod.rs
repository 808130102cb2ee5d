//! Predicts types and call targets by abstract interpretation of the whole program.
//!
//! A method is analysed once for each context that calls it, as an *instance*.
//! A core method's context is its call site, so that what `map` makes in one
//! place stays apart from what it makes in another. A user method's context is
//! its receiver and argument types, up to a cap. Each instance records what it
//! reads, and runs again when that grows.

mod body;
mod callbacks;
mod calls;
mod causes;
mod containers;
mod contexts;
mod declared;
mod entry_call;
mod heat;
mod merging;
mod narrowing;
mod primitives;
mod queries;
mod settings;
mod solver;
mod types;
mod weights;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use spinel_frontend::hir::{BlockId, BodyId};
use spinel_frontend::id_type;
use spinel_frontend::ids::IdVec;
use spinel_frontend::names::Name;
use spinel_frontend::program::Program;

pub use causes::{Cause, Explainer};
pub use heat::Heat;
pub use settings::{EntryCall, Frame, Observer, Settings, Unobserved};
pub use solver::run;
pub use types::{Atom, Birth, Kind, Type, Types};

use crate::world::ClassId;

id_type!(InstanceId, "i");

/// An instruction: its block and its index there.
pub type Site = (BlockId, u32);

/// One of the things that a call is expected to run.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Arm {
    pub kind: Kind,
    pub name: Name,
    /// None for an attribute.
    pub instance: Option<InstanceId>,
}

/// A body, with the types that it is expected to run on.
pub struct Instance {
    pub body: BodyId,
    /// Numbers the instances of one body.
    pub serial: u32,
    /// The instance that first called or created this one.
    pub parent: Option<InstanceId>,
    /// The instance that stands for this one, because both would compile to the same code.
    pub merged_into: Option<InstanceId>,
    pub this: Type,
    /// In the order of `Params::slots`.
    pub slots: Vec<Type>,
    pub captures: Vec<Type>,
    pub result: Type,
    pub reached: IdVec<BlockId, bool>,
    /// The primitives that it runs, other than tests.
    pub operations: u32,
    /// How much code it comes to, counting its blocks and the light methods that it calls.
    pub weight: u32,
    pub sites: Vec<(Site, Vec<Arm>)>,
    /// The calls whose receivers may be unknown, so that some of their arms are guesses.
    pub blind_sites: BTreeSet<Site>,
    /// What each instruction gives, in the user's code only.
    pub values: BTreeMap<Site, Type>,
    pub closures: BTreeMap<BodyId, InstanceId>,
    /// The class bodies and files that it runs.
    pub opened: Vec<InstanceId>,
}

/// The default predicts nothing.
#[derive(Default)]
pub struct Analysis {
    pub types: Types,
    pub instances: IdVec<InstanceId, Instance>,
    /// The instances of the user's files, and of methods that only the core library calls.
    pub roots: Vec<InstanceId>,
    /// What came of `Settings::call`.
    pub called: Option<Result<InstanceId, String>>,
    pub constants: FxHashMap<(ClassId, Name), Type>,
    /// The instance variables of the user's classes.
    pub variables: FxHashMap<(ClassId, Name), Type>,
    /// Where each container and cell is made.
    pub births: IdVec<Birth, (InstanceId, Site)>,
    /// The keys of each Hash, and its values or an Array's elements.
    pub contents: FxHashMap<Birth, (Type, Type)>,
}

impl Instance {
    /// The greatest weight of a method that its callers are expected to inline.
    pub const LIGHT: u32 = 20;
    /// The same for a method of the core library.
    pub const LIGHT_CORE: u32 = 32;

    fn new(program: &Program, body: BodyId, serial: u32, parent: Option<InstanceId>) -> Instance {
        Instance {
            body,
            serial,
            parent,
            merged_into: None,
            this: Type::EMPTY,
            slots: vec![Type::EMPTY; program.bodies[body].params.slots().count()],
            captures: vec![Type::EMPTY; program.bodies[body].captures.len()],
            result: Type::EMPTY,
            reached: IdVec::default(),
            operations: 0,
            weight: u32::MAX,
            sites: Vec::new(),
            blind_sites: BTreeSet::new(),
            values: BTreeMap::new(),
            closures: BTreeMap::new(),
            opened: Vec::new(),
        }
    }

    pub fn arms(&self, site: Site) -> &[Arm] {
        self.sites
            .binary_search_by_key(&site, |(site, _)| *site)
            .map_or(&[], |index| &self.sites[index].1)
    }

    /// Counts a call once for each of its arms.
    pub fn calls(&self) -> u32 {
        self.sites.iter().map(|(_, arms)| arms.len().max(1) as u32).sum()
    }

    /// The methods that it calls, the blocks that it makes and the bodies that it opens.
    pub fn callees(&self) -> impl Iterator<Item = InstanceId> {
        let called = self.sites.iter().flat_map(|(_, arms)| arms).filter_map(|arm| arm.instance);
        called.chain(self.closures.values().copied()).chain(self.opened.iter().copied())
    }
}

impl Analysis {
    pub fn constant(&self, owner: ClassId, name: Name) -> Type {
        self.constants.get(&(owner, name)).copied().unwrap_or(Type::EMPTY)
    }

    pub fn has_kinds(&self, of: Type) -> bool {
        !self.types.kinds(of).is_empty()
    }

    /// The kind, if it is the only one and nothing unknown may come instead.
    pub fn sole_kind(&self, of: Type) -> Option<Kind> {
        let mut kinds = self.types.atoms(of).iter().map(|atom| atom.kind());
        kinds.next()?.filter(|&first| kinds.all(|other| other == Some(first)))
    }

    /// The one known kind beside nil, which any read of a container may give.
    pub fn sole_kind_but_nil(&self, of: Type) -> Option<Kind> {
        match self.types.kinds(of)[..] {
            [kind] | [kind, Kind::Nil] => Some(kind),
            _ => None,
        }
    }
}
