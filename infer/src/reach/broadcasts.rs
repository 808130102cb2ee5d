//! Calls on an unknown receiver. Those of one name that are alike share a task.

use spinel_frontend::names::Name;

use super::arguments::{Given, Shape};
use super::places::Place;
use super::solver::{Solver, Task, TaskId};
use super::values::Value;

pub type BroadcastKey = (Shape, Vec<Option<Value>>, [bool; 2]);

/// A call on everything that has escaped. Its results escape, so callers need not wait for them.
#[derive(Clone)]
pub struct Broadcast {
    name: Name,
    /// None for a lookup that calls nothing.
    given: Option<Given>,
    /// The receivers that have been called, and how often the name had been defined by then.
    served: (Value, u32),
}

impl Solver<'_> {
    pub fn send_to_escaped(&mut self, name: Name, given: Option<Given>) {
        let key = (name, given.as_ref().map(|given| self.broadcast_key(given)));
        let Some(&task) = self.broadcasts.get(&key) else {
            let broadcast = Broadcast { name, given, served: (Value::NONE, 0) };
            let task = self.add_task(Task::Send(broadcast));
            self.broadcasts.insert(key, task);
            self.calls.insert((self.current, task));
            return;
        };
        self.calls.insert((self.current, task));
        let Task::Send(Broadcast { given: Some(held), served, .. }) = &mut self.tasks[task] else {
            return;
        };
        let given = given.expect("the shapes are the same");
        let targets = held.known.values_mut().chain([&mut held.more, &mut held.block]);
        if self.values.join_each(targets.zip(given.values().chain([given.block]))) {
            served.0 = Value::NONE;
            self.wake(task);
        }
    }

    fn broadcast_of(&mut self, task: TaskId) -> &mut Broadcast {
        let Task::Send(broadcast) = &mut self.tasks[task] else { unreachable!("it is a send") };
        broadcast
    }

    /// A block, or the lack of one, and a name as an argument decide much of what a method does.
    fn broadcast_key(&self, given: &Given) -> BroadcastKey {
        let names = given.values().map(|value| self.is_names(value).then_some(value));
        let has_block = [true, false].map(|truth| self.may_be(given.block, truth));
        (given.shape(), names.collect(), has_block)
    }

    pub fn broadcast(&mut self, task: TaskId) {
        let Broadcast { name, given, served: (served, changes) } = self.broadcast_of(task).clone();
        let escaped = self.read(Place::Escaped);
        let now = self.changes_to(Place::Definitions(name)) + u32::from(self.catches_missing());
        self.broadcast_of(task).served = (escaped, now);
        let served = self.values.atoms(if changes == now { served } else { Value::NONE });
        let fresh = self.values.filter(escaped, |atom| served.binary_search(atom).is_err());
        for (entry, this) in self.dispatch(fresh, |solver, class| solver.targets(class, name)) {
            let started = given.iter().flat_map(|given| self.start_entries(entry, this, given));
            for task in started.collect::<Vec<_>>() {
                self.leak(Place::Result(task));
            }
        }
    }
}
