//! Calls on an unknown receiver. All those of one name and shape share a task.

use spinel_frontend::names::Name;

use super::arguments::Given;
use super::places::Place;
use super::solver::{Solver, Task, TaskId};
use super::values::Value;

/// A call on everything that has escaped. Its results escape, so callers need not wait for them.
pub struct Broadcast {
    name: Name,
    /// None for a lookup that calls nothing.
    given: Option<Given>,
    /// The receivers that have been called, and how often the name had been defined by then.
    served: (Value, u32),
}

impl Solver<'_> {
    pub fn send_to_escaped(&mut self, name: Name, given: Option<Given>) {
        let key = (name, given.as_ref().map(Given::shape));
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

    pub fn broadcast(&mut self, task: TaskId) {
        let Task::Send(Broadcast { name, .. }) = self.tasks[task] else {
            unreachable!("it is a send")
        };
        let changes = self.changes_to(Place::Definitions(name)) + u32::from(self.catches_missing());
        let now = (self.read(Place::Escaped), changes);
        let Task::Send(broadcast) = &mut self.tasks[task] else { unreachable!("it is a send") };
        let (given, (served, changes)) =
            (broadcast.given.clone(), std::mem::replace(&mut broadcast.served, now));
        let served = self.values.atoms(if changes == now.1 { served } else { Value::NONE });
        let fresh = self.values.filter(now.0, |atom| served.binary_search(atom).is_err());
        for (entry, this) in self.dispatch(fresh, |solver, class| solver.targets(class, name)) {
            let started = given.iter().flat_map(|given| self.start_entries(entry, this, given));
            for task in started.collect::<Vec<_>>() {
                self.leak(Place::Result(task));
            }
        }
    }
}
