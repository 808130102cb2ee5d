//! The worklist of tasks, each of which runs again when a place that it read has grown.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BlockId, BodyId};
use spinel_frontend::id_type;
use spinel_frontend::ids::IdVec;
use spinel_frontend::names::Name;
use spinel_frontend::program::Program;

use super::Obstacle;
use super::activations::{Activation, ActivationKey};
use super::arguments::Given;
use super::broadcasts::{Broadcast, BroadcastKey};
use super::modules::{ModuleId, Modules};
use super::places::{Place, Store};
use super::values::{ALWAYS_ESCAPED, Atom, Site, Value, Values};

/// Past any of these, a program takes the whole core, which is compiled already.
const MAX_RUNS: usize = 20_000;
const MAX_CORE_BODIES: usize = 2000;
const MAX_PROGRAM_BODIES: usize = 600;
/// A guess has seen what matters by then, and later runs are slow.
const MAX_GUESSING_RUNS: usize = 7000;
/// How many tasks may run one within another.
const MAX_DEPTH: usize = 40;

id_type!(TaskId, "t");

pub enum Task {
    Run(Activation),
    Send(Broadcast),
    /// Calls a closure that has escaped, in any way.
    CallEscaped(Atom),
    /// Lets the class of whatever has escaped escape too.
    LeakClasses,
}

/// Definitions come first, so that no lookup passes over one that is still to come. The readers of
/// what has escaped come last, so that each run of them sees much that is new.
#[derive(Clone, Copy)]
pub enum Urgency {
    Definitions,
    Usual,
    Escapes,
}

/// What the program can run of the core.
#[derive(Default)]
pub struct Reached {
    /// For each block of each body that is entered, how many instructions can start. The exit
    /// counts as one more.
    pub bodies: FxHashMap<BodyId, IdVec<BlockId, usize>>,
    /// The methods that some lookup finds, whether or not they are then entered.
    pub found: FxHashSet<BodyId>,
    pub wanted: FxHashSet<Name>,
    /// The hidden variables that are used, and whether anything assigns each.
    pub hidden: FxHashMap<Name, bool>,
    /// The bodies that the program's own code may lead to, other than by a fatal error.
    pub busy: FxHashSet<BodyId>,
}

pub struct Solver<'a> {
    pub program: &'a Program,
    pub values: Values,
    pub modules: Modules,
    pub reached: Reached,
    pub tasks: IdVec<TaskId, Task>,
    /// For each task that the core's start-up first led to, the length of that chain of calls.
    depths: IdVec<TaskId, Option<usize>>,
    /// From a task to those that it may start.
    pub calls: FxHashSet<(TaskId, TaskId)>,
    pub activations: FxHashMap<ActivationKey, TaskId>,
    pub copies: FxHashMap<BodyId, usize>,
    pub broadcasts: FxHashMap<(Name, Option<BroadcastKey>), TaskId>,
    /// The methods of `language/callbacks.rb`, by name.
    pub callbacks: FxHashMap<&'a [u8], BodyId>,
    /// The task that is running, and its body.
    pub current: TaskId,
    pub current_body: BodyId,
    /// The variable that its current instruction assigns, in a core body.
    pub current_site: Option<Site>,
    pub obstacle: Option<Obstacle>,
    /// Otherwise it passes over what it cannot follow.
    pub is_proof: bool,
    pub stores: FxHashMap<Place, Store>,
    pub escaped: FxHashSet<Value>,
    pub escaped_atoms: FxHashSet<Atom>,
    queues: [VecDeque<TaskId>; 3],
    queued: FxHashSet<TaskId>,
    running: Vec<TaskId>,
    runs: usize,
}

impl<'a> Solver<'a> {
    pub fn new(program: &'a Program) -> Self {
        Solver {
            program,
            values: Values::new(),
            modules: Modules::new(),
            reached: Reached::default(),
            tasks: IdVec::default(),
            depths: IdVec::default(),
            calls: FxHashSet::default(),
            activations: FxHashMap::default(),
            copies: FxHashMap::default(),
            broadcasts: FxHashMap::default(),
            callbacks: FxHashMap::default(),
            current: TaskId::default(),
            current_body: BodyId::default(),
            current_site: None,
            obstacle: None,
            is_proof: true,
            stores: FxHashMap::default(),
            escaped: FxHashSet::default(),
            escaped_atoms: FxHashSet::default(),
            queues: Default::default(),
            queued: FxHashSet::default(),
            running: Vec::new(),
            runs: 0,
        }
    }

    pub fn solve(mut self) -> Result<Reached, Obstacle> {
        let program = self.program;
        if program.bodies.ids().filter(|&id| !program.is_core(id)).count() > MAX_PROGRAM_BODIES {
            return Err(Obstacle::Size);
        }
        self.run_to_fixpoint()?;
        self.reached.busy = self.busy_bodies();
        Ok(self.reached)
    }

    pub fn run_to_fixpoint(&mut self) -> Result<(), Obstacle> {
        self.start();
        while let Some(task) = self.queues.iter_mut().find_map(VecDeque::pop_front) {
            if self.queued.remove(&task) {
                self.perform(task);
            }
            if let Some(obstacle) = self.obstacle {
                return Err(obstacle);
            }
        }
        Ok(())
    }

    fn start(&mut self) {
        self.define_builtin_constants();
        self.find_callbacks();
        let main = self.values.one(Atom::Instance(ModuleId::MAIN));
        for file in self.program.files.values() {
            self.enter(file.main, main, &Given::default());
        }
        let object = Atom::Module(ModuleId::of(Builtin::Object));
        let made_by_c = self.values.of(ALWAYS_ESCAPED.into_iter().chain([object]));
        self.escape(made_by_c);
        self.run_callbacks_of("runtime");
        self.run_callbacks_of("modules");
    }

    fn perform(&mut self, task: TaskId) {
        let most_runs = if self.is_proof { MAX_RUNS } else { MAX_GUESSING_RUNS };
        if self.runs > most_runs || self.reached.bodies.len() > MAX_CORE_BODIES {
            self.obstacle.get_or_insert(Obstacle::Size);
        }
        if self.obstacle.is_some() {
            return;
        }
        let outer = (self.current, self.current_body, self.current_site);
        self.current = task;
        self.running.push(task);
        self.runs += 1;
        match self.tasks[task] {
            Task::Run(_) => self.run(task),
            Task::Send(_) => self.broadcast(task),
            Task::CallEscaped(closure) => self.call_escaped(closure),
            Task::LeakClasses => {
                let classes = self.classes_of_escaped();
                self.escape(classes);
            }
        }
        while let Some(atom) = self.values.absorbed.pop() {
            self.escape_atom(atom);
        }
        self.running.pop();
        (self.current, self.current_body, self.current_site) = outer;
    }

    /// Runs a waiting task within the current one, which then need not run again for its result.
    pub fn hasten(&mut self, task: TaskId) {
        let is_free = self.running.len() < MAX_DEPTH && !self.running.contains(&task);
        if is_free && self.has_defined() && self.queued.remove(&task) {
            self.perform(task);
        }
    }

    /// Runs the start-up bodies that wait, and says whether all have run.
    pub fn has_defined(&mut self) -> bool {
        if self.running.iter().any(|&task| self.defines(task)) {
            return false;
        }
        while let Some(task) = self.queues[Urgency::Definitions as usize].pop_front() {
            self.queued.remove(&task);
            self.perform(task);
        }
        true
    }

    pub fn defines(&self, task: TaskId) -> bool {
        matches!(&self.tasks[task], Task::Run(run) if self.is_start_up(run.body))
    }

    /// Whether it is a file or a class body of the core.
    pub fn is_start_up(&self, body: BodyId) -> bool {
        self.program.bodies[body].kind.runs_once() && self.program.is_core(body)
    }

    pub fn add_task(&mut self, task: Task) -> TaskId {
        let id = self.tasks.push(task);
        let depth = if self.defines(id) { Some(0) } else { self.depth().map(|depth| depth + 1) };
        self.depths.push(depth);
        self.wake(id);
        id
    }

    pub fn depth(&self) -> Option<usize> {
        self.depths[*self.running.last()?]
    }

    pub fn wake(&mut self, task: TaskId) {
        self.enqueue(task, if self.defines(task) { Urgency::Definitions } else { Urgency::Usual });
    }

    pub fn enqueue(&mut self, task: TaskId, urgency: Urgency) {
        if self.queued.insert(task) {
            self.queues[urgency as usize].push_back(task);
        }
    }

    pub fn give_up(&mut self, obstacle: fn(BodyId) -> Obstacle) {
        if self.is_proof {
            self.obstacle.get_or_insert(obstacle(self.current_body));
        }
    }
}
