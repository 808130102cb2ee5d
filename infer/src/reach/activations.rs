//! Which calls of a body share one analysis of it.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::BodyId;
use spinel_frontend::names::Name;

use super::arguments::{Given, Shape};
use super::places::Place;
use super::solver::{Solver, Task, TaskId};
use super::values::{Atom, Value};

/// A body has this many activations for particular atoms, as many again for the classes of its
/// inputs, and then one for the rest.
const MAX_COPIES: usize = 4;
/// Small bodies such as `Array#<<` have many callers, whose values must not be mixed. So have the
/// few calls by which a class body's `include` or `private` does its work.
const MAX_SMALL_COPIES: usize = 40;
const SMALL_SIZE: usize = 12;
const DECLARATION_DEPTH: usize = 6;
/// For a small body that is given a name. If names were mixed, each lookup would look for them all.
const MAX_NAME_COPIES: usize = 400;

/// A body, and the join of what some of its calls pass.
#[derive(Clone, PartialEq)]
pub struct Activation {
    pub body: BodyId,
    pub this: Value,
    /// That of a rest parameter has its elements.
    pub slots: Vec<Value>,
    pub captures: Vec<Value>,
    /// What `...` stands for, and the block.
    pub forwarded: Given,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ActivationKey {
    body: BodyId,
    /// An iterator has an activation for each block, whatever the level of detail.
    block: Option<BodyId>,
    /// What each input is, where that is plain.
    inputs: Vec<Value>,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Atoms,
    Classes,
    None,
}

impl Solver<'_> {
    /// None if the arguments cannot fit.
    pub fn enter(&mut self, body: BodyId, this: Value, given: &Given) -> Option<TaskId> {
        let inputs = self.bind(body, this, given)?;
        Some(self.activate(inputs))
    }

    pub fn enter_block(
        &mut self,
        body: BodyId,
        maker: TaskId,
        this: Value,
        given: &Given,
    ) -> Option<TaskId> {
        let count = self.program.bodies[body].captures.len();
        let mut held = (0..=count).map(|index| self.read(Place::Capture(body, maker, index)));
        let (own, captures) = (held.next()?, held.collect());
        let inputs = self.bind(body, if this == Value::NONE { own } else { this }, given)?;
        Some(self.activate(Activation { captures, ..inputs }))
    }

    fn activate(&mut self, inputs: Activation) -> TaskId {
        let (key, known) = self.find_activation(&inputs);
        let task = known.unwrap_or_else(|| {
            *self.copies.entry(inputs.body).or_default() += 1;
            let task = self.add_task(Task::Run(inputs.clone()));
            self.activations.insert(key, task);
            task
        });
        self.supply(task, &inputs);
        self.calls.insert((self.current, task));
        task
    }

    /// The most detailed key that has an activation, or for which there is room for one.
    fn find_activation(&mut self, inputs: &Activation) -> (ActivationKey, Option<TaskId>) {
        let copies = self.copies.get(&inputs.body).copied().unwrap_or(0);
        let most = self.most_copies(inputs);
        for (detail, room) in [(Detail::Atoms, most), (Detail::Classes, 2 * most)] {
            let key = self.key_of(inputs, detail);
            let known = self.activations.get(&key).copied();
            if known.is_some() || copies < room {
                return (key, known);
            }
        }
        let key = self.key_of(inputs, Detail::None);
        let known = self.activations.get(&key).copied();
        (key, known)
    }

    fn most_copies(&self, inputs: &Activation) -> usize {
        let blocks = self.program.bodies[inputs.body].blocks.values();
        let is_small = blocks.map(|block| block.instrs.len()).sum::<usize>() <= SMALL_SIZE;
        match inputs.slots[..] {
            _ if !self.program.is_core(inputs.body) => 0,
            [sole] if is_small && self.is_names(sole) => MAX_NAME_COPIES,
            _ if is_small => MAX_SMALL_COPIES,
            _ if self.depth().is_some_and(|depth| depth < DECLARATION_DEPTH) => MAX_SMALL_COPIES,
            _ => MAX_COPIES,
        }
    }

    fn key_of(&mut self, inputs: &Activation, detail: Detail) -> ActivationKey {
        let Activation { body, this, slots, captures, forwarded } = inputs;
        let all = slots
            .iter()
            .chain(captures)
            .copied()
            .chain(forwarded.values())
            .chain([*this, forwarded.block]);
        let summaries = all.map(|value| match detail {
            Detail::Atoms if self.values.sole(value).is_some() || self.is_names(value) => value,
            Detail::Atoms | Detail::Classes => {
                let class = self.sole_class(value);
                self.values.of(class)
            }
            Detail::None if value == Value::UNKNOWN => value,
            Detail::None => Value::NONE,
        });
        let summaries = summaries.collect();
        ActivationKey {
            body: *body,
            block: self.values.atoms(forwarded.block).iter().find_map(|atom| match atom {
                Atom::Closure(block, _) => Some(*block),
                _ => None,
            }),
            inputs: summaries,
            shape: forwarded.shape(),
        }
    }

    pub fn is_names(&self, value: Value) -> bool {
        let atoms = self.values.atoms(value);
        !atoms.is_empty() && atoms.iter().all(|atom| matches!(atom, Atom::Symbol(_)))
    }

    /// An atom that stands for all of the value's, if they are alike.
    fn sole_class(&self, value: Value) -> Option<Atom> {
        let atoms = self.values.atoms(value);
        let mut kinds = atoms.iter().map(|&atom| match atom {
            Atom::Symbol(_) => Atom::Symbol(Name::default()),
            Atom::Fixnum => Atom::of(Builtin::Integer),
            Atom::List(_) | Atom::Cell(_) => Atom::of(Builtin::Array),
            Atom::Closure(body, _) => Atom::Closure(body, TaskId::default()),
            Atom::Module(_) => Atom::of(Builtin::Module),
            _ => atom,
        });
        let first = kinds.next()?;
        if first == Atom::Unknown || kinds.all(|kind| kind == first) { Some(first) } else { None }
    }

    fn supply(&mut self, task: TaskId, inputs: &Activation) {
        let Task::Run(held) = &mut self.tasks[task] else { unreachable!("it is an activation") };
        let Given { known, more, block } = &mut held.forwarded;
        let targets = held.slots.iter_mut().chain(&mut held.captures).chain(known.values_mut());
        let sources =
            inputs.slots.iter().chain(&inputs.captures).copied().chain(inputs.forwarded.values());
        let targets = targets.chain([more, block, &mut held.this]);
        if self.values.join_each(targets.zip(sources.chain([inputs.forwarded.block, inputs.this])))
        {
            self.wake(task);
        }
    }
}
