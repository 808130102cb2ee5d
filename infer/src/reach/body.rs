//! Runs a body of the core abstractly, along the edges that can be taken.

use std::collections::BTreeSet;

use spinel_frontend::hir::{Block, BlockId, Body, Exit, HandlerKind, Var};
use spinel_frontend::ids::IdVec;

use super::activations::Activation;
use super::places::Place;
use super::solver::{Solver, Task, TaskId};
use super::values::{Atom, Value};

pub type Vars = IdVec<Var, Value>;

/// The variables on entry to each block that has been reached, and the blocks still to run.
struct Frontier {
    entries: IdVec<BlockId, Option<Vars>>,
    pending: BTreeSet<BlockId>,
}

impl Solver<'_> {
    pub fn run(&mut self, task: TaskId) {
        let Task::Run(activation) = &self.tasks[task] else { unreachable!("it is an activation") };
        let activation = activation.clone();
        self.current_body = activation.body;
        if self.program.is_core(activation.body) {
            self.run_core(&activation);
        } else {
            self.run_own(&activation);
        }
    }

    fn run_core(&mut self, activation: &Activation) {
        let id = activation.body;
        let body = &self.program.bodies[id];
        let mut vars = Vars::filled(Value::NIL, body.vars.len());
        body.params.slots().zip(&activation.slots).for_each(|(var, &value)| vars[var] = value);
        body.captures.iter().zip(&activation.captures).for_each(|(&var, &value)| vars[var] = value);
        if let Some(rest) = body.params.rest {
            vars[rest] = self.list((self.current, rest), vec![vars[rest]]);
        }
        let entries = IdVec::filled(None, body.blocks.len());
        let mut frontier = Frontier { entries, pending: BTreeSet::new() };
        self.flow(&mut frontier, BlockId(0), &vars);
        while let Some(block) = frontier.pending.pop_first() {
            let started = self.run_block(activation, block, &mut frontier);
            let counts = self.reached.bodies.entry(id);
            let counts = counts.or_insert_with(|| IdVec::filled(0, body.blocks.len()));
            counts[block] = counts[block].max(started);
        }
    }

    /// Gives the count that `Reached::bodies` describes.
    fn run_block(
        &mut self,
        activation: &Activation,
        id: BlockId,
        frontier: &mut Frontier,
    ) -> usize {
        let body = &self.program.bodies[activation.body];
        let block = &body.blocks[id];
        let mut vars = frontier.entries[id].clone().expect("a pending block has been reached");
        self.unwind(body, id, &vars, frontier);
        for (index, instr) in block.instrs.iter().enumerate() {
            let value = self.step(activation, instr, &vars);
            // Definitions that follow must not wait for a call's result.
            if value == Value::NONE && !self.is_start_up(activation.body) {
                return index + 1;
            }
            if let Some(dest) = instr.dest {
                vars[dest] = value;
                self.unwind(body, id, &vars, frontier);
            }
        }
        self.leave(block, &vars, frontier);
        block.instrs.len() + 1
    }

    fn leave(&mut self, block: &Block, vars: &Vars, frontier: &mut Frontier) {
        match block.exit {
            Exit::Jump(target) => self.flow(frontier, target, vars),
            Exit::Branch { condition, then, otherwise } => {
                for (target, truth) in [(then, true), (otherwise, false)] {
                    if let Some(narrowed) = self.narrow(block, condition, truth, vars) {
                        self.flow(frontier, target, &narrowed);
                    }
                }
            }
            Exit::Return(var) => self.join(Place::Result(self.current), vars[var]),
            Exit::Throw { tag, value, .. } => self.store_in(vars[tag], Place::Thrown, vars[value]),
            Exit::Unwind(_) | Exit::Unreachable => {}
        }
    }

    fn unwind(&mut self, body: &Body, from: BlockId, vars: &Vars, frontier: &mut Frontier) {
        for handler in body.handlers_of(from) {
            let mut vars = vars.clone();
            vars[handler.dest] = match handler.kind {
                HandlerKind::Catch(tag) => self.load_from(vars[tag], Place::Thrown),
                HandlerKind::Rescue => self.read(Place::Errors),
                // The token may be a jump, which is no object.
                HandlerKind::Ensure => {
                    let errors = self.read(Place::Errors);
                    self.values.with(errors, Atom::Undefined)
                }
            };
            self.flow(frontier, handler.target, &vars);
        }
    }

    fn flow(&mut self, frontier: &mut Frontier, target: BlockId, vars: &Vars) {
        let is_new = frontier.entries[target].is_none();
        let entry = frontier.entries[target].get_or_insert_with(|| vars.clone());
        if is_new || self.values.join_each(entry.values_mut().zip(vars.values().copied())) {
            frontier.pending.insert(target);
        }
    }
}
