//! Decides which functions a program needs, builds them, and groups them into units.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use spinel_frontend::blame::Blame;
use spinel_frontend::hir::BodyId;

use spinel_infer::analysis::{Heat, InstanceId};
use spinel_infer::reach;

use crate::build::{Convention, build};
use crate::ir::{Function, FunctionKey, Op};
use crate::lir::Unit;
use crate::lower::{Directory, UnitBuilder, function_symbol};
use crate::{Context, passes};

/// The most instances that a generic function tests its arguments against.
const MAX_ENTRIES: usize = 8;
/// A larger program has this many blocks of its hottest functions, and the rest are minor.
const MAJOR_BLOCKS: usize = 16_000;
/// A function of fewer blocks than this earns its place with less heat.
const SMALL_BLOCKS: usize = 256;
/// Each unit has its own names and premises, which start-up registers, so the core has few.
const CORE_UNITS: usize = 8;
const TRIMMED_CORE_UNITS: usize = 2;
/// The blocks that a unit of the user's has at least, and on average has beyond those.
const LEAST_UNIT_BLOCKS: usize = 500;
const MORE_UNIT_BLOCKS: u64 = 1000;
/// Minor units are this many times larger, as they compile quickly and each repeats many records.
const MINOR_UNIT_SCALE: u64 = 4;

/// The generic core library. Unless it is trimmed, it is the same for every program.
pub fn core_units(context: &Context) -> Vec<Unit> {
    let mut bodies = context.program.linked_core();
    let names = core_unit_names(context);
    if context.program.trimmed_core.is_none() {
        // Pages are mapped many at a time, so those that every run touches had best be few.
        let early = reach::start_up_bodies(context.program);
        bodies.sort_by_key(|&body| (!early.contains(&body), !context.is_busy_core(body)));
    }
    bodies.sort_by_key(|&body| !context.body(body).kind.runs_once());
    let directory = Directory::default();
    let groups = bodies.par_chunks(bodies.len().div_ceil(names.len())).zip(names);
    let units = groups.map(|(bodies, name)| {
        let functions =
            bodies.par_iter().map(|&body| compile(context, FunctionKey::Generic(body), &[]));
        let mut unit = UnitBuilder::new(context, &directory, &name);
        unit.add_functions(&functions.collect::<Vec<_>>());
        unit.finish()
    });
    units.collect()
}

fn core_unit_names(context: &Context) -> Vec<String> {
    let count =
        if context.program.trimmed_core.is_some() { TRIMMED_CORE_UNITS } else { CORE_UNITS };
    (0..count).map(|index| format!("core{index}")).collect()
}

/// Every function of the user's code.
pub fn user_functions(context: &Context) -> Vec<Function> {
    let mut planner =
        Planner { context, exposed: BTreeSet::new(), wanted: BTreeSet::new(), queue: Vec::new() };
    context.analysis.roots.iter().for_each(|&root| planner.expose(root));
    let mut functions = planner.build_specialised();

    let entries = planner.entries();
    let mut keys = Vec::new();
    for body in context.program.bodies.ids().filter(|&body| !context.is_core(body)) {
        keys.push(FunctionKey::Generic(body));
        keys.extend(entries.contains_key(&body).then_some(FunctionKey::Plain(body)));
    }
    functions.par_extend(keys.into_par_iter().map(|key| match key {
        FunctionKey::Generic(body) => {
            compile(context, key, entries.get(&body).map_or(&[], Vec::as_slice))
        }
        _ => compile(context, key, &[]),
    }));
    mark_minor(context, &mut functions);
    functions.sort_by_key(|function| (grade(function), function.body, function.key));
    functions
}

fn mark_minor(context: &Context, functions: &mut [Function]) {
    let blocks: usize = functions.iter().map(|function| function.blocks.len()).sum();
    if blocks <= MAJOR_BLOCKS || !context.settings.optimise {
        return;
    }
    let heat_of = |function: &Function| match function.key {
        FunctionKey::Specialised(id) => {
            // A small function takes little of the budget, and so need not be as hot.
            let size = function.blocks.len().min(SMALL_BLOCKS);
            Some(context.heats[id]? - size.ilog2() as Heat)
        }
        _ => None,
    };
    functions.sort_by_key(|function| (Reverse(heat_of(function)), function.key));
    let mut spent = 0;
    for function in functions {
        spent += function.blocks.len();
        function.is_minor = spent > MAJOR_BLOCKS || heat_of(function).is_none();
    }
}

/// The functions of a unit all have the same.
fn grade(function: &Function) -> (bool, bool) {
    (function.is_minor, !function.is_optimised)
}

/// Lowers the user's functions. The last unit defines `sp_program`.
pub fn user_units(context: &Context, functions: &[Function], load_path: &[PathBuf]) -> Vec<Unit> {
    let name_of = |group: &[Function]| format!("{:016x}", symbol_hash(context, &group[0]));
    let groups: Vec<(String, &[Function])> =
        group(context, functions).into_iter().map(|group| (name_of(group), group)).collect();
    let mut directory = Directory::default();
    groups.iter().for_each(|(name, group)| directory.add_unit(name, group));
    let mut names = core_unit_names(context);
    names.extend(groups.iter().map(|(name, _)| name.clone()));

    let units = groups.par_iter().map(|(name, group)| {
        let mut unit = UnitBuilder::new(context, &directory, name);
        unit.add_functions(group);
        if names.last() == Some(name) {
            unit.define_program(&names, load_path);
        }
        unit.finish()
    });
    units.collect()
}

fn compile(context: &Context, key: FunctionKey, entries: &[InstanceId]) -> Function {
    let _blame = Blame(context.program, key.body(context));
    let mut function = build(context, key, entries);
    passes::run(context, &mut function);
    function
}

/// Splits functions into runs of one grade. Where a run ends depends on
/// the names nearby, so that an edit leaves most runs as they were.
fn group<'a>(context: &Context, functions: &'a [Function]) -> Vec<&'a [Function]> {
    let mut blocks = 0;
    let runs = functions.chunk_by(|last, next| {
        blocks += last.blocks.len();
        let spacing = MORE_UNIT_BLOCKS * if last.is_minor { MINOR_UNIT_SCALE } else { 1 };
        let may_end = symbol_hash(context, last) % spacing < last.blocks.len() as u64;
        let ends = (may_end && blocks >= LEAST_UNIT_BLOCKS) || grade(last) != grade(next);
        blocks = if ends { 0 } else { blocks };
        !ends
    });
    runs.collect()
}

fn symbol_hash(context: &Context, function: &Function) -> u64 {
    FxBuildHasher.hash_one(function_symbol(context, function.key))
}

struct Planner<'a> {
    context: &'a Context<'a>,
    /// The instances that are expected to be reached through a lookup or a Proc.
    exposed: BTreeSet<InstanceId>,
    wanted: BTreeSet<InstanceId>,
    queue: Vec<InstanceId>,
}

impl Planner<'_> {
    fn want(&mut self, instance: InstanceId) {
        if self.wanted.insert(instance) {
            self.queue.push(instance);
            for &opened in &self.context.analysis.instances[instance].opened {
                self.expose(opened);
            }
        }
    }

    /// An instance that gets no function of its own runs unspecialised, and so looks up its calls.
    fn expose(&mut self, root: InstanceId) {
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            if !self.exposed.insert(id) {
                continue;
            }
            let instance = &self.context.analysis.instances[id];
            let runs_once = self.context.body(instance.body).kind.runs_once()
                && !self.context.loops_at_load_time(instance);
            // The core library's generic functions are shared, and hand over to no instance.
            if !runs_once && !self.context.is_core(instance.body) && self.context.may_specialise(id)
            {
                self.want(id);
            } else {
                pending.extend(instance.callees());
            }
        }
    }

    fn build_specialised(&mut self) -> Vec<Function> {
        let mut functions = Vec::new();
        while !self.queue.is_empty() {
            let wave = std::mem::take(&mut self.queue).into_par_iter();
            let built: Vec<Function> =
                wave.map(|id| compile(self.context, FunctionKey::Specialised(id), &[])).collect();
            built.iter().for_each(|function| self.follow(function));
            functions.extend(built);
        }
        functions
    }

    fn follow(&mut self, function: &Function) {
        function.exposed.iter().for_each(|&instance| self.expose(instance));
        for block in function.blocks.values() {
            for inst in &block.insts {
                match inst.op {
                    Op::CallDirect(FunctionKey::Specialised(instance)) => self.want(instance),
                    Op::NewClosure { instance: Some(instance), .. } if !block.is_cold => {
                        self.expose(instance)
                    }
                    _ => {}
                }
            }
        }
    }

    /// For each body, the instances that its generic function tries, the most demanding first.
    fn entries(&self) -> BTreeMap<BodyId, Vec<InstanceId>> {
        let mut candidates: Vec<_> = (self.wanted.iter())
            .filter(|&&id| !self.context.is_core(self.context.analysis.instances[id].body))
            .map(|&id| {
                let convention = Convention::of(self.context, FunctionKey::Specialised(id));
                (id, [vec![convention.this], convention.slots, convention.captures].concat())
            })
            .collect();
        candidates.sort_by_key(|(id, kinds)| {
            (!self.exposed.contains(id), kinds.iter().filter(|kind| kind.is_none()).count())
        });

        let mut entries: BTreeMap<BodyId, Vec<InstanceId>> = BTreeMap::new();
        let mut seen = BTreeSet::new();
        for (id, kinds) in candidates {
            let body = self.context.analysis.instances[id].body;
            let list = entries.entry(body).or_default();
            if list.len() < MAX_ENTRIES && seen.insert((body, kinds)) {
                list.push(id);
            }
        }
        entries
    }
}
