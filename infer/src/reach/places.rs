//! Places: all that the analysis knows outside a body. Their values only grow.

use rustc_hash::FxHashSet;
use spinel_frontend::hir::BodyId;
use spinel_frontend::names::Name;

use super::lookup::Naming;
use super::modules::ModuleId;
use super::solver::{Solver, TaskId, Urgency};
use super::values::{Atom, Site, Value};

/// In a key with an optional module or name, None stands for any.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Place {
    /// The classes and modules of what has escaped, and the method entries that have.
    Escaped,
    EscapedSymbols,
    /// Not empty once something looks the name up. Start-up statements wait for it.
    Wanted(Name),
    Result(TaskId),
    /// What a List or a Cell holds.
    Contents(Site),
    Thrown(Site),
    /// Not empty if the List or the module may be frozen.
    Frozen(Atom),
    /// Not empty if the module stands for its copies too.
    Copied(ModuleId),
    /// Not empty if the module has methods of the core's, as the singleton class of ENV does.
    HoldsCore(ModuleId),
    Once(BodyId, u32),
    /// What a closure holds: its self, and then its captures.
    Capture(BodyId, TaskId, usize),
    /// What an escaped block may be given as its self.
    OtherSelves,
    /// The selves of all the core's blocks.
    BlockSelves,
    /// All the frames that calls hand to the core.
    Frames,
    /// A hidden variable of the instances of a class.
    Field(Option<ModuleId>, Name),
    /// All the fields of this name.
    Fields(Name),
    Constant(ModuleId, Option<Name>),
    /// All that may be raised.
    Errors,
    Global(Name),
    /// Not empty if the global may be assigned.
    Assigned(Name),
    /// The modules that a class body opens, or that a method is defined in.
    Home(BodyId),
    /// The names that a method has.
    Names(BodyId),
    /// These two hold nothing, and only tell that lookups may find more.
    Definitions(Name),
    Ancestors(ModuleId),
    /// Not empty if the program defines a method of this name.
    Overridden(Naming),
}

#[derive(Default)]
pub struct Store {
    pub value: Value,
    readers: FxHashSet<TaskId>,
    /// Whatever arrives here escapes.
    leaks: bool,
    changes: u32,
}

impl Solver<'_> {
    pub fn read(&mut self, place: Place) -> Value {
        let store = self.stores.entry(place).or_default();
        store.readers.insert(self.current);
        store.value
    }

    pub fn changes_to(&mut self, place: Place) -> u32 {
        self.read(place);
        self.stores[&place].changes
    }

    pub fn join(&mut self, place: Place, value: Value) {
        let store = self.stores.entry(place).or_default();
        let joined = self.values.union(store.value, value);
        if joined != std::mem::replace(&mut store.value, joined) {
            if store.leaks {
                self.escape(value);
            }
            self.notify(place);
        }
    }

    /// Readers ask again when they run again.
    pub fn notify(&mut self, place: Place) {
        let Some(store) = self.stores.get_mut(&place) else { return };
        store.changes += 1;
        for reader in std::mem::take(&mut store.readers) {
            if place == Place::Escaped && !self.defines(reader) {
                self.enqueue(reader, Urgency::Escapes);
            } else {
                self.wake(reader);
            }
        }
    }

    pub fn leak(&mut self, place: Place) {
        let store = self.stores.entry(place).or_default();
        if !std::mem::replace(&mut store.leaks, true) {
            let held = store.value;
            self.escape(held);
        }
    }
}
