//! Abstract classes and modules, and their ancestors.
//!
//! Each of the core's is itself. All the others that descend from one core class are merged, and so
//! are all the other modules.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::builtins::Builtin;
use spinel_frontend::id_type;
use spinel_frontend::ids::IdVec;
use spinel_frontend::names::Name;

use super::lookup::{Found, Naming};
use super::places::Place;
use super::solver::Solver;
use super::values::{Atom, Value};

id_type!(ModuleId, "m");

impl ModuleId {
    /// The singleton class of the top level's self.
    pub const MAIN: ModuleId = ModuleId(Builtin::ALL.len() as u32);
    /// The modules that are not the core's.
    pub const MIXIN: ModuleId = ModuleId(Self::MAIN.0 + 1);

    pub const fn of(builtin: Builtin) -> ModuleId {
        ModuleId(builtin as u32)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Identity {
    Builtin(Builtin),
    Main,
    Mixin,
    /// A constant of this module names it.
    Named(ModuleId, Name),
    Descendant(ModuleId),
    /// The classes that this one makes as Struct and Data do, and their descendants.
    Record(ModuleId),
    Singleton(ModuleId),
    /// The singleton classes of the instances of this class. Lookups take it for a prepended module.
    Individual(ModuleId),
}

pub struct Module {
    pub identity: Identity,
    pub superclass: Option<ModuleId>,
    includes: Vec<ModuleId>,
    prepends: Vec<ModuleId>,
}

pub struct Modules {
    pub table: IdVec<ModuleId, Module>,
    ids: FxHashMap<Identity, ModuleId>,
    /// By module, where None stands for any.
    pub methods: FxHashMap<(Option<ModuleId>, Naming), Value>,
    /// The core's definitions, which hide those of ancestors.
    pub certain: FxHashSet<(ModuleId, Name)>,
    /// The mixins that every class that may have them does have.
    pub sure_mixins: FxHashSet<ModuleId>,
    ancestors: FxHashMap<ModuleId, Rc<[ModuleId]>>,
    pub lookups: FxHashMap<Name, FxHashMap<ModuleId, Found>>,
}

impl Modules {
    pub fn new() -> Self {
        let mut modules = Modules {
            table: IdVec::default(),
            ids: FxHashMap::default(),
            methods: FxHashMap::default(),
            certain: FxHashSet::default(),
            sure_mixins: FxHashSet::default(),
            ancestors: FxHashMap::default(),
            lookups: FxHashMap::default(),
        };
        for &builtin in Builtin::ALL {
            modules.get(Identity::Builtin(builtin), builtin.superclass().map(ModuleId::of));
        }
        let object = ModuleId::of(Builtin::Object);
        modules.get(Identity::Main, Some(object));
        modules.get(Identity::Mixin, None);
        modules.table[object].includes.push(ModuleId::of(Builtin::Kernel));
        modules
    }

    /// Makes the module if this is the first that is heard of it.
    pub fn get(&mut self, identity: Identity, superclass: Option<ModuleId>) -> ModuleId {
        let module = Module { identity, superclass, includes: Vec::new(), prepends: Vec::new() };
        *self.ids.entry(identity).or_insert_with(|| self.table.push(module))
    }

    pub fn find(&self, identity: Identity) -> Option<ModuleId> {
        self.ids.get(&identity).copied()
    }

    pub fn is_class(&self, module: ModuleId) -> bool {
        self.table[module].superclass.is_some() || module == ModuleId::of(Builtin::BasicObject)
    }

    /// Whether it stands for many, so that a definition in it is never certain.
    pub fn is_merged(&self, module: ModuleId) -> bool {
        match self.table[module].identity {
            Identity::Mixin
            | Identity::Descendant(_)
            | Identity::Record(_)
            | Identity::Individual(_) => true,
            Identity::Singleton(attached) => self.is_merged(attached),
            _ => false,
        }
    }

    pub fn attached(&self, module: ModuleId) -> Option<ModuleId> {
        match self.table[module].identity {
            Identity::Singleton(attached) => Some(attached),
            _ => None,
        }
    }

    pub fn real_class(&self, class: ModuleId) -> ModuleId {
        match self.table[class] {
            Module {
                identity: Identity::Singleton(_) | Identity::Individual(_) | Identity::Main,
                superclass,
                ..
            } => self.real_class(superclass.expect("a singleton class has a superclass")),
            _ => class,
        }
    }

    pub fn descendant(&mut self, parent: ModuleId) -> ModuleId {
        match self.table[parent].identity {
            Identity::Descendant(_)
            | Identity::Record(_)
            | Identity::Singleton(_)
            | Identity::Individual(_) => parent,
            _ => self.get(Identity::Descendant(parent), Some(parent)),
        }
    }

    /// That of a singleton class is merged into Class, which keeps them finite.
    pub fn singleton(&mut self, module: ModuleId) -> ModuleId {
        if self.real_class(module) != module {
            return ModuleId::of(Builtin::Class);
        }
        if let Some(singleton) = self.find(Identity::Singleton(module)) {
            return singleton;
        }
        let above = match self.table[module].superclass {
            Some(superclass) => self.singleton(superclass),
            None if self.is_class(module) => ModuleId::of(Builtin::Class),
            None => ModuleId::of(Builtin::Module),
        };
        self.get(Identity::Singleton(module), Some(above))
    }

    /// Where a lookup on the atom starts.
    pub fn class_of(&mut self, atom: Atom) -> Option<ModuleId> {
        Some(match atom {
            Atom::Instance(class) => class,
            Atom::Module(module) => self.singleton(module),
            Atom::Fixnum => ModuleId::of(Builtin::Integer),
            Atom::Symbol(_) | Atom::ComputedSymbol => ModuleId::of(Builtin::Symbol),
            Atom::List(_) => ModuleId::of(Builtin::Array),
            Atom::SomeClass => ModuleId::of(Builtin::Class),
            Atom::Closure(..) => ModuleId::of(Builtin::Proc),
            _ => return None,
        })
    }

    pub fn ancestors(&mut self, module: ModuleId) -> Rc<[ModuleId]> {
        if let Some(known) = self.ancestors.get(&module) {
            return known.clone();
        }
        let mut order = Vec::new();
        for class in std::iter::successors(Some(module), |&class| self.table[class].superclass) {
            let mut chain = Vec::new();
            self.add_chain(class, &mut chain, &mut Vec::new());
            order.extend(chain);
        }
        self.ancestors.entry(module).or_insert(order.into()).clone()
    }

    fn add_chain(&self, module: ModuleId, chain: &mut Vec<ModuleId>, seen: &mut Vec<ModuleId>) {
        if !seen.contains(&module) {
            seen.push(module);
            let Module { prepends, includes, .. } = &self.table[module];
            prepends.iter().for_each(|&mixin| self.add_chain(mixin, chain, seen));
            chain.push(module);
            // A sure mixin is the first to be included, and must hide none of the others.
            includes.iter().rev().for_each(|&mixin| self.add_chain(mixin, chain, seen));
        }
    }
}

impl Solver<'_> {
    /// In the order of a lookup, though the order among one class's mixins is not known.
    pub fn ancestors(&mut self, module: ModuleId) -> Rc<[ModuleId]> {
        self.read(Place::Ancestors(module));
        self.modules.ancestors(module)
    }

    /// The body that reopens a class may be run before the one that gives its superclass.
    pub fn set_superclass(&mut self, class: ModuleId, superclass: ModuleId) {
        if self.modules.table[class].superclass.replace(superclass) != Some(superclass) {
            let [singleton, above] = [class, superclass].map(|id| self.modules.singleton(id));
            self.modules.table[singleton].superclass = Some(above);
            [class, singleton].into_iter().for_each(|changed| self.note_change(Some(changed)));
        }
    }

    pub fn mix(&mut self, host: ModuleId, mixin: ModuleId, prepends: bool) {
        let module = &mut self.modules.table[host];
        let mixins = if prepends { &mut module.prepends } else { &mut module.includes };
        if !mixins.contains(&mixin) {
            mixins.push(mixin);
            self.note_change(Some(host));
        }
    }

    /// Any lookup through the module may now find more. None stands for every module.
    pub fn note_change(&mut self, module: Option<ModuleId>) {
        let is_affected = |_: &ModuleId, ancestors: &mut Rc<[ModuleId]>| {
            module.is_none_or(|module| ancestors.contains(&module))
        };
        let stale: Vec<_> = self.modules.ancestors.extract_if(is_affected).collect();
        for (class, _) in stale {
            self.notify(Place::Ancestors(class));
            let lookups = self.modules.lookups.iter_mut();
            let names = lookups.filter_map(|(&name, found)| found.remove(&class).map(|_| name));
            let names: Vec<Name> = names.collect();
            names.into_iter().for_each(|name| self.notify(Place::Definitions(name)));
        }
    }
}
