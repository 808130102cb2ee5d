//! Tells the code that is worth optimising from what only start-up, exit and errors run.

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::hir::BodyId;

use super::places::Place;
use super::solver::{Solver, Task, TaskId};
use super::values::Value;

impl Solver<'_> {
    pub fn busy_bodies(&self) -> FxHashSet<BodyId> {
        let body_of = |task| match &self.tasks[task] {
            Task::Run(run) => Some(run.body),
            _ => None,
        };
        let mut callees: FxHashMap<TaskId, Vec<TaskId>> = FxHashMap::default();
        self.calls.iter().for_each(|&(from, to)| callees.entry(from).or_default().push(to));
        let is_own = |task: &TaskId| body_of(*task).is_some_and(|body| !self.program.is_core(body));
        let mut pending: Vec<TaskId> = self.tasks.ids().filter(is_own).collect();
        let mut busy = FxHashSet::default();
        while let Some(task) = pending.pop() {
            let returns = |&callee: &TaskId| {
                let result = self.stores.get(&Place::Result(callee)).map(|store| store.value);
                body_of(callee).is_none() || result.is_some_and(|value| value != Value::NONE)
            };
            busy.extend(body_of(task));
            // The program's own `raise` may well be busy, though it does not return.
            let next = callees.remove(&task).unwrap_or_default().into_iter();
            pending
                .extend(next.filter(|callee| is_own(&task) || !returns(&task) || returns(callee)));
        }
        busy
    }
}
