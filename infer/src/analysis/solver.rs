//! The worklist, and the stores that instances read and write.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::blame::Blame;
use spinel_frontend::hir::BodyId;
use spinel_frontend::ids::IdVec;
use spinel_frontend::names::Name;
use spinel_frontend::primitives::PrimitiveId;
use spinel_frontend::program::{FileId, Program};

use super::containers::Shape;
use super::primitives::Meaning;
use super::{
    Analysis, Atom, Birth, Frame, Instance, InstanceId, Kind, Observer, Settings, Site, Type,
    contexts, merging, weights,
};
use crate::binding::Arguments;
use crate::flow::Flows;
use crate::signatures::Choice;
use crate::world::{ClassId, World};

/// How many instances may be in progress, one inside another, before new ones wait their turn.
const MAX_NESTING: usize = 200;
/// An instance runs at once when its inputs grow, this many times. Then it waits for more growth.
const EAGER_RUNS: u32 = 3;
/// Past this many runs, an instance keeps the prediction that it has.
const MAX_RUNS: u32 = 40;
const MAX_COARSE_RUNS: u32 = 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Field {
    Variable(Name),
    /// Any element of an Array.
    Element,
    /// One position of an Array literal.
    Index(usize),
    /// What is stored in a container other than by its literal.
    Added,
    Key,
    Value,
    /// The value under one Symbol.
    Entry(Name),
}

/// Something that holds a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Store {
    Field(Atom, Field),
    Global(Name),
    Constant(ClassId, Name),
    Once(BodyId, u32),
    Result(InstanceId),
}

#[derive(Default)]
struct Contents {
    held: Type,
    readers: Vec<InstanceId>,
}

/// What tells one instance of a body from another.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(super) enum Context {
    Once,
    /// A call site, the receiver's kind, and the shape of what is forwarded.
    Site(InstanceId, Site, Kind, Arguments<()>),
    Types(Vec<Type>, Arguments<Type>),
    /// Whatever is left, for one kind of receiver.
    Merged(Kind, Arguments<()>),
    /// Whatever is left after that.
    Shared(Arguments<()>),
    CreatedIn(InstanceId),
}

/// What flows into an instance.
#[derive(Clone, Default)]
pub(super) struct Inputs {
    pub this: Type,
    pub block: Type,
    pub slots: Vec<Type>,
    pub captures: Vec<Type>,
    pub forwarded: Arguments<Type>,
    /// What a splat may add to those.
    pub more_forwarded: Type,
}

#[derive(Default)]
pub(super) struct Progress {
    pub inputs: Inputs,
    pub is_lambda: bool,
    /// How many core instances lie between this one and the user's code.
    pub depth: usize,
    /// It no longer waits for values that have no type yet.
    pub is_forced: bool,
    pub is_coarse: bool,
    runs: u32,
    is_queued: bool,
    is_running: bool,
}

pub(super) struct Solver<'a> {
    pub program: &'a Program,
    pub world: &'a World,
    pub flows: &'a Flows,
    pub settings: &'a Settings,
    observer: &'a dyn Observer,
    pub out: Analysis,
    pub progress: IdVec<InstanceId, Progress>,
    pub meanings: IdVec<PrimitiveId, Option<Meaning>>,
    pub contexts: FxHashMap<(BodyId, Context), InstanceId>,
    pub copies: FxHashMap<BodyId, u32>,
    pub births: FxHashMap<(InstanceId, Site, u32), Birth>,
    pub shapes: IdVec<Birth, Shape>,
    pub declared_containers: FxHashMap<Choice, Atom>,
    /// The user's classes that have instances.
    pub instantiated: BTreeSet<ClassId>,
    /// The names that are called on unknown receivers.
    pub blind_names: BTreeSet<Name>,
    /// The Symbol literals of each file that sends a computed name.
    pub symbols: FxHashMap<FileId, FxHashSet<Name>>,
    pub coarse_files: IdVec<FileId, bool>,
    stores: FxHashMap<Store, Contents>,
    reads: FxHashSet<(Store, InstanceId)>,
    queue: VecDeque<InstanceId>,
    /// The instances that skipped something for want of a type.
    pub waiting: BTreeSet<InstanceId>,
    nesting: usize,
}

pub fn run(
    program: &Program,
    world: &World,
    flows: &Flows,
    settings: &Settings,
    observer: &dyn Observer,
) -> Analysis {
    let mut solver = Solver {
        program,
        world,
        flows,
        settings,
        observer,
        out: Analysis::default(),
        progress: IdVec::default(),
        meanings: program
            .primitives
            .iter()
            .map(|(_, primitive)| Meaning::named(&primitive.name))
            .collect(),
        contexts: FxHashMap::default(),
        copies: FxHashMap::default(),
        births: FxHashMap::default(),
        shapes: IdVec::default(),
        declared_containers: FxHashMap::default(),
        instantiated: BTreeSet::new(),
        blind_names: BTreeSet::new(),
        symbols: FxHashMap::default(),
        coarse_files: contexts::coarse_files(program),
        stores: FxHashMap::default(),
        reads: FxHashSet::default(),
        queue: VecDeque::new(),
        waiting: BTreeSet::new(),
        nesting: 0,
    };
    let main = solver.out.types.plain(Kind::Object(world.main));
    for file in program.files.values().filter(|file| !file.is_core) {
        let root = solver.instance(file.main, Context::Once, None);
        solver.out.roots.push(root);
        solver.supply(root, &Inputs { this: main, ..Inputs::default() });
    }
    solver.settle();
    solver.add_callbacks();
    if let Some(call) = &settings.call {
        let called = solver.start_call(call);
        solver.out.roots.extend(called.iter());
        solver.out.called = Some(called);
        solver.settle();
    }
    solver.finish()
}

impl Solver<'_> {
    pub fn is_core(&self, body: BodyId) -> bool {
        self.program.is_core(body)
    }

    /// Finds or makes an instance. A new one runs when it is first supplied.
    pub fn instance(
        &mut self,
        body: BodyId,
        context: Context,
        parent: Option<InstanceId>,
    ) -> InstanceId {
        let key = (body, context);
        if let Some(&id) = self.contexts.get(&key) {
            return id;
        }
        let (depth, is_coarse) = match parent.filter(|_| self.is_core(body)) {
            Some(parent) => (self.progress[parent].depth + 1, self.progress[parent].is_coarse),
            None => (0, self.coarse_files[self.program.bodies[body].file]),
        };
        let copies = self.copies.entry(body).or_default();
        self.progress.push(Progress { depth, is_coarse, ..Progress::default() });
        let id = self.out.instances.push(Instance::new(self.program, body, *copies, parent));
        *copies += 1;
        self.contexts.insert(key, id);
        id
    }

    /// Joins these inputs to an instance's, and brings it up to date.
    pub fn supply(&mut self, id: InstanceId, given: &Inputs) {
        if self.progress[id].is_running {
            self.observer.found_cycle(&self.frame(id));
        }
        let is_new = self.out.instances[id].reached.is_empty();
        let given = &self.with_declared_slots(id, given);
        if self.join_inputs(id, given) || is_new {
            let Progress { is_running, runs, .. } = self.progress[id];
            if is_running || runs >= EAGER_RUNS || self.nesting >= MAX_NESTING {
                self.enqueue(id);
            } else {
                self.run_instance(id);
            }
        }
    }

    /// Returns whether anything grew.
    pub fn join_inputs(&mut self, id: InstanceId, given: &Inputs) -> bool {
        let (held, types) = (&mut self.progress[id].inputs, &mut self.out.types);
        held.slots.resize(held.slots.len().max(given.slots.len()), Type::EMPTY);
        held.captures.resize(held.captures.len().max(given.captures.len()), Type::EMPTY);
        if held.forwarded.values().count() == 0 {
            held.forwarded.clone_from(&given.forwarded);
        }
        let pairs = [
            (&mut held.this, &given.this),
            (&mut held.block, &given.block),
            (&mut held.more_forwarded, &given.more_forwarded),
        ]
        .into_iter();
        let pairs = pairs
            .chain(held.slots.iter_mut().zip(&given.slots))
            .chain(held.captures.iter_mut().zip(&given.captures));
        let mut grew = false;
        for (held, &given) in pairs.chain(held.forwarded.values_mut().zip(given.forwarded.values()))
        {
            let joined = types.join(*held, given);
            grew |= std::mem::replace(held, joined) != joined;
        }
        grew
    }

    pub fn read(&mut self, store: Store, reader: InstanceId) -> Type {
        let contents = self.stores.entry(store).or_default();
        if self.reads.insert((store, reader)) {
            contents.readers.push(reader);
        }
        contents.held
    }

    pub fn write(&mut self, store: Store, value: Type) {
        let value = self.as_declared_for(store, value);
        let contents = self.stores.entry(store).or_default();
        let joined = self.out.types.join(contents.held, value);
        if std::mem::replace(&mut contents.held, joined) != joined {
            contents.readers.clone().into_iter().for_each(|reader| self.enqueue(reader));
            if let Store::Field(
                Atom::Container(_, birth),
                field @ (Field::Element | Field::Key | Field::Value),
            ) = store
            {
                let parts = self.out.contents.entry(birth).or_default();
                *(if field == Field::Key { &mut parts.0 } else { &mut parts.1 }) = joined;
            }
        }
    }

    pub fn enqueue(&mut self, id: InstanceId) {
        let progress = &mut self.progress[id];
        let most = if progress.is_coarse { MAX_COARSE_RUNS } else { MAX_RUNS };
        if progress.runs < most && !std::mem::replace(&mut progress.is_queued, true) {
            self.queue.push_back(id);
        }
    }

    fn frame(&self, id: InstanceId) -> Frame<'_> {
        let inputs = &self.progress[id].inputs;
        Frame {
            program: self.program,
            world: self.world,
            analysis: &self.out,
            instance: id,
            body: self.out.instances[id].body,
            this: inputs.this,
            arguments: &inputs.slots,
            result: self
                .stores
                .get(&Store::Result(id))
                .map_or(Type::EMPTY, |contents| contents.held),
        }
    }

    fn run_instance(&mut self, id: InstanceId) {
        let _blame = Blame(self.program, self.out.instances[id].body);
        self.nesting += 1;
        self.progress[id].runs += 1;
        self.waiting.remove(&id);
        (self.progress[id].is_queued, self.progress[id].is_running) = (false, true);
        self.observer.entered(&self.frame(id));
        self.interpret(id);
        self.observer.left(&self.frame(id));
        self.progress[id].is_running = false;
        self.nesting -= 1;
    }

    /// Runs to a fixpoint. Then the instances that still wait for a type go on without it, a
    /// generation at a time, since what one finds is often what those it created were waiting for.
    pub fn settle(&mut self) {
        loop {
            while let Some(id) = self.queue.pop_front() {
                if self.progress[id].is_queued {
                    self.run_instance(id);
                }
            }
            let waiting = std::mem::take(&mut self.waiting);
            if waiting.is_empty() {
                return;
            }
            for &id in &waiting {
                if self.out.instances[id].parent.is_some_and(|parent| waiting.contains(&parent)) {
                    self.waiting.insert(id);
                } else {
                    self.progress[id].is_forced = true;
                    self.progress[id].runs = self.progress[id].runs.min(EAGER_RUNS);
                    self.enqueue(id);
                }
            }
        }
    }

    fn finish(mut self) -> Analysis {
        for (store, contents) in &self.stores {
            match *store {
                Store::Constant(owner, name) => {
                    self.out.constants.insert((owner, name), contents.held);
                }
                Store::Result(id) => self.out.instances[id].result = contents.held,
                Store::Field(Atom::Plain(Kind::Object(class)), Field::Variable(name)) => {
                    self.out.variables.insert((class, name), contents.held);
                }
                _ => {}
            }
        }
        for (id, progress) in self.progress.iter() {
            let instance = &mut self.out.instances[id];
            instance.this = progress.inputs.this;
            let slots = instance.slots.iter_mut().zip(&progress.inputs.slots);
            let captures = instance.captures.iter_mut().zip(&progress.inputs.captures);
            slots.chain(captures).for_each(|(input, &held)| *input = held);
        }
        merging::merge_equal(&mut self.out);
        weights::weigh_all(&mut self.out, self.program);
        self.out
    }
}
