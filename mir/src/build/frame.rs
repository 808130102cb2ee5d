//! Builds one body, on its own or inlined, block by block.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use spinel_frontend::hir::{self, Body, BodyId, BodyKind, Var};
use spinel_frontend::ids::IdVec;
use spinel_frontend::program::FileId;
use spinel_infer::analysis::{Instance, InstanceId};
use spinel_infer::flow::Flow;

use super::Builder;
use super::calls::Passed;
use super::cursor::{Join, Odds};
use crate::ir::{BlockId, Exit, PlaceId, Test, Value};
use crate::proof::{Known, Proof};

/// What a body is run with.
pub(super) struct Activation {
    pub body: BodyId,
    pub instance: Option<InstanceId>,
    pub optimise: bool,
    pub this: Value,
    pub block: Value,
    pub scope: Value,
    pub is_lambda: Value,
    /// None if it comes through the thread's register.
    pub caller_frame: Option<Value>,
    pub slots: Vec<Value>,
    pub captures: Vec<Value>,
    pub forwarded: Passed,
    /// The scope is that of the method that the body is, or is written in.
    pub knows_method: bool,
}

pub(super) struct Frame<'a> {
    pub given: Activation,
    pub body: &'a Body,
    pub flow: &'a Flow,
    pub facts: Option<&'a Instance>,
    pub vars: IdVec<Var, Value>,
    pub inlined_at: Option<PlaceId>,
    /// The paths into each block that is still to be built, by its rank.
    pending: BTreeMap<u32, Join>,
    /// Each loop's block, and the variables that it takes as parameters.
    headers: FxHashMap<hir::BlockId, (BlockId, Vec<Var>)>,
    returns: Join,
    entry_facts: Known,
}

impl<'a> Builder<'a> {
    /// Builds the body here, and returns its result.
    pub fn run(&mut self, given: Activation) -> Value {
        let Some(start) = self.cursor else { return self.nil() };
        let (was_cold, place, loop_depth) = (self.is_cold(), self.place, self.loop_depth);
        let outer_effort = self.effort;
        self.effort = self.effort_in(&given);
        self.function.effort = self.function.effort.max(self.effort);
        let mut frame = self.new_frame(given, start.known);
        self.stack.push(frame.given.body);
        self.go_to(&mut frame, hir::BlockId(0));
        while let Some((rank, join)) = frame.pending.pop_first() {
            let id = frame.flow.graph.order[rank as usize];
            self.loop_depth = loop_depth + frame.flow.loop_depth[id];
            self.enter_block(&mut frame, id, join);
            self.build_block(&mut frame, id);
        }
        self.stack.pop();
        (self.place, self.loop_depth, self.effort) = (place, loop_depth, outer_effort);
        let result = self.meet_value(frame.returns);
        self.set_cold(was_cold);
        result
    }

    fn new_frame(&mut self, given: Activation, entry_facts: Known) -> Frame<'a> {
        let body = self.context.body(given.body);
        let mut vars = IdVec::filled(self.nil(), body.vars.len());
        let inputs = body
            .params
            .slots()
            .zip(&given.slots)
            .chain(body.captures.iter().copied().zip(&given.captures));
        inputs.for_each(|(var, &value)| vars[var] = value);
        Frame {
            body,
            flow: self.context.flow(given.body),
            facts: given.instance.map(|id| &self.context.analysis.instances[id]),
            vars,
            inlined_at: (!self.stack.is_empty()).then_some(self.place),
            pending: BTreeMap::new(),
            headers: FxHashMap::default(),
            returns: Join::default(),
            entry_facts,
            given,
        }
    }

    fn enter_block(&mut self, frame: &mut Frame<'a>, id: hir::BlockId, join: Join) {
        let live = &frame.flow.live_in[id];
        let values = if frame.flow.graph.is_loop_header(id) {
            self.enter_loop(frame, id, &join)
        } else {
            self.meet(join)
        };
        live.iter().zip(values).for_each(|(&var, value)| frame.vars[var] = value);
        if frame.flow.is_cold[id] || frame.facts.is_some_and(|facts| !facts.reached[id]) {
            self.set_cold(true);
        }
        let starts_block = id == hir::BlockId(0) && frame.body.kind == BodyKind::Block;
        if starts_block || frame.flow.graph.is_loop_header(id) {
            self.poll(frame, id);
        }
    }

    /// Core methods are as atomic as CRuby's, so an interrupt waits for the user's code.
    fn poll(&mut self, frame: &mut Frame<'a>, block: hir::BlockId) {
        if !self.context.settings.polls || self.context.is_core(frame.given.body) {
            return;
        }
        self.move_to(frame.given.body, frame.body.blocks[block].exit_span, frame.inlined_at);
        self.with_handlers(frame, block, |this, _| {
            let [interrupted, undisturbed] = this.split(Test::Interrupted, &[], Odds::Unlikely);
            let mut done = Join::default();
            done.paths.extend(undisturbed.map(|edge| (edge, Vec::new())));
            this.cursor = interrupted;
            this.runtime("sp_stack_check", Vec::new());
            this.arrive(&mut done, Vec::new());
            this.meet(done);
        });
    }

    fn enter_loop(&mut self, frame: &mut Frame, id: hir::BlockId, join: &Join) -> Vec<Value> {
        let flow = frame.flow;
        let needs_param: Vec<bool> = (flow.live_in[id].iter().enumerate())
            .map(|(index, &var)| {
                !flow.is_reducible
                    || flow.last_assigned[var] >= flow.graph.rank(id)
                    || join.paths.iter().any(|(_, values)| values[index] != join.paths[0].1[index])
            })
            .collect();
        let values = self.meet_in_new_block(join, &needs_param);
        self.start_epoch();
        let header = self.cursor.as_mut().expect("a join has just been entered");
        if !flow.is_reducible {
            header.known = frame.entry_facts;
        }
        for &param in &self.function.blocks[header.block].params {
            self.function.values[param].proof = Proof::ANY;
        }
        let params = flow.live_in[id].iter().zip(needs_param).filter(|(_, is_param)| *is_param);
        frame.headers.insert(id, (header.block, params.map(|(&var, _)| var).collect()));
        values
    }

    pub fn go_to(&mut self, frame: &mut Frame, target: hir::BlockId) {
        if let Some((header, params)) = frame.headers.get(&target) {
            self.terminate(Exit::Jump(
                *header,
                params.iter().map(|&var| frame.vars[var]).collect(),
            ));
        } else if self.cursor.is_some() {
            let values = frame.flow.live_in[target].iter().map(|&var| frame.vars[var]).collect();
            self.arrive(frame.pending.entry(frame.flow.graph.rank(target)).or_default(), values);
        }
    }

    fn build_block(&mut self, frame: &mut Frame<'a>, id: hir::BlockId) {
        let block = &frame.body.blocks[id];
        for (index, instr) in block.instrs.iter().enumerate() {
            self.move_to(frame.given.body, instr.span, frame.inlined_at);
            let value = self.with_handlers(frame, id, |this, frame| {
                this.build_op(frame, (id, index as u32), instr)
            });
            if self.cursor.is_none() {
                return;
            }
            if let Some(dest) = instr.dest {
                frame.vars[dest] = value;
            }
        }
        self.move_to(frame.given.body, block.exit_span, frame.inlined_at);
        match block.exit {
            hir::Exit::Jump(target) => self.go_to(frame, target),
            hir::Exit::Branch { condition, then, otherwise } => {
                for (edge, target) in
                    self.split_on(frame.vars[condition]).into_iter().zip([then, otherwise])
                {
                    self.cursor = edge;
                    self.go_to(frame, target);
                }
            }
            hir::Exit::Return(var) if frame.inlined_at.is_none() => {
                self.terminate(Exit::Return(frame.vars[var]))
            }
            hir::Exit::Return(var) => self.arrive(&mut frame.returns, vec![frame.vars[var]]),
            hir::Exit::Unwind(token) => {
                self.with_handlers(frame, id, |this, frame| this.resume(frame.vars[token]))
            }
            hir::Exit::Throw { tag, value, is_break } => {
                self.with_handlers(frame, id, |this, frame| {
                    this.throw(frame.vars[tag], frame.vars[value], is_break)
                });
            }
            hir::Exit::Unreachable => self.terminate(Exit::Unreachable),
        }
    }

    /// Whether this point is worth guards and inlining. Load-time code is so only in its loops.
    pub fn optimises(&self, frame: &Frame) -> bool {
        let runs_once = frame.body.kind.runs_once() && self.loop_depth == 0;
        frame.given.optimise && !runs_once && !self.is_cold()
    }

    /// The file of the innermost user code that is being built, or else of the function.
    pub fn user_file(&self) -> FileId {
        let body = self.stack.iter().rev().find(|&&body| !self.context.is_core(body));
        self.context.body(body.copied().unwrap_or(self.function.body)).file
    }
}
