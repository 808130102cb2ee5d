//! Tells the code that is worth optimising from what only start-up, exit and fatal errors run.

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::hir::{BodyId, BodyKind, HandlerKind};

use super::places::Place;
use super::solver::{Solver, Task, TaskId};
use super::values::Value;

impl Solver<'_> {
    pub fn busy_bodies(&self) -> FxHashSet<BodyId> {
        let is_own = |body: BodyId| !self.program.is_core(body);
        let own_bodies = self.program.bodies.iter().filter(|&(id, _)| is_own(id));
        let mut handlers = own_bodies.flat_map(|(_, body)| body.handlers.values());
        let survives_errors = handlers.any(|handler| handler.kind == HandlerKind::Rescue);

        let mut callees: FxHashMap<TaskId, Vec<TaskId>> = FxHashMap::default();
        for &(caller, callee) in &self.calls {
            if survives_errors || !self.only_raises(callee) {
                callees.entry(caller).or_default().push(callee);
            }
        }
        let roots = self.tasks.ids().filter(|&task| self.body_of(task).is_some_and(is_own));
        let mut pending: Vec<TaskId> = roots.collect();
        let mut busy = FxHashSet::default();
        while let Some(task) = pending.pop() {
            busy.extend(self.body_of(task));
            pending.extend(callees.remove(&task).unwrap_or_default());
        }
        busy
    }

    fn body_of(&self, task: TaskId) -> Option<BodyId> {
        match &self.tasks[task] {
            Task::Run(activation) => Some(activation.body),
            _ => None,
        }
    }

    /// A body that never returns may still loop, or leave through a block's `break`.
    fn only_raises(&self, task: TaskId) -> bool {
        let Task::Run(activation) = &self.tasks[task] else { return false };
        let result = self.stores.get(&Place::Result(task)).map(|store| store.value);
        let is_method = self.program.bodies[activation.body].kind == BodyKind::Method;
        is_method
            && activation.forwarded.block == Value::NIL
            && result.unwrap_or_default() == Value::NONE
    }
}
