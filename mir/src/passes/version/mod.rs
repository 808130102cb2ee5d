//! Gives each innermost loop, and each stretch of code between loops, a fast copy of its hot path.
//!
//! A failed guard leads to cold code, which rejoins the hot path with a value of any type. So the
//! next use must test again. Cold code never rejoins the fast copy: it goes on in the original,
//! until the next turn or stretch. In the copy, `prove` then settles most tests.
//!
//! An inner loop that only computes goes in the copy of the loop around it. A guard that fails
//! there starts that inner turn afresh in the original, so every loop keeps a single way in.

mod copy;
mod detours;
mod hoist;

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::ids::IdVec;
use spinel_frontend::primitives::Effect;
use spinel_infer::graph::Graph;

use super::memory::Area;
use super::ssa::{Variables, split_critical_edges};
use super::uses::uses;
use crate::Context;
use crate::effort::Effort;
use crate::ir::{Block, BlockId, Exit, Function, Inst, Test, Value};
use crate::proof::Kinds;

/// The most hot blocks that are copied: in one stretch, and in a function.
const LARGEST_STRETCH: usize = 500;
const MOST_COPIED: usize = 2000;
/// A copy must spare this many rejoinings for each call on its hot path, and for the stretch.
const REJOININGS_PER_CALL: usize = 2;
const LEAST_REJOININGS_WITHOUT_LOOP: usize = 5;

/// Hot blocks in order, which are entered only through the first.
struct Stretch {
    blocks: Vec<BlockId>,
    is_loop: bool,
    /// For each block of an inner loop, the start of the outermost such loop.
    restarts: FxHashMap<BlockId, BlockId>,
}

impl Stretch {
    fn may_grow(&self) -> bool {
        !self.is_loop && self.blocks.len() < LARGEST_STRETCH
    }
}

/// A value of the original, and what stands for it in the copy, each with its block.
struct Twin {
    original: (BlockId, Value),
    copy: (BlockId, Value),
}

pub fn run(context: &Context, function: &mut Function) {
    let graph = function.graph();
    if !graph.is_reducible() || function.effort < Effort::Full {
        return;
    }
    let depths = graph.loop_depths();
    let detours = detours::find(context, function, &graph, &depths);
    detours.iter().for_each(|&block| function.blocks[block].is_cold = true);
    add_fast_copies(context, function, &graph, &depths);
    detours.iter().for_each(|&block| function.blocks[block].is_cold = false);
}

fn add_fast_copies(
    context: &Context,
    function: &mut Function,
    graph: &Graph<BlockId>,
    depths: &IdVec<BlockId, u32>,
) {
    let mut stretches = stretches(context, function, graph);
    stretches.retain(|stretch| depths[stretch.blocks[0]] > 0 || function.effort == Effort::Lavish);
    stretches
        .sort_by_cached_key(|stretch| Reverse(stretch.blocks.iter().map(|&id| depths[id]).max()));
    let mut copied = 0;
    stretches.retain(|stretch| {
        let fits = copied + stretch.blocks.len() <= MOST_COPIED;
        let is_taken = fits && is_worth_copying(context, function, graph, stretch);
        copied += if is_taken { stretch.blocks.len() } else { 0 };
        is_taken
    });
    let mut twins = Vec::new();
    for stretch in &mut stretches {
        test_for_overflow(function, stretch);
        twins.extend(copy::add_fast_copy(context, function, stretch));
    }
    if !twins.is_empty() {
        join_twins(function, &twins);
    }
}

fn stretches(context: &Context, function: &Function, graph: &Graph<BlockId>) -> Vec<Stretch> {
    let is_hot = |id: &BlockId| !function.blocks[*id].is_cold;
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut owners: IdVec<BlockId, Option<usize>> = IdVec::filled(None, function.blocks.len());
    for id in graph.order.iter().copied().filter(is_hot) {
        if owners[id].is_some() {
            continue;
        }
        let mut sources =
            graph.predecessors[id].iter().copied().filter(is_hot).map(|from| owners[from]);
        let sole_source =
            sources.next().flatten().filter(|&first| sources.all(|other| other == Some(first)));
        if let Some(index) =
            sole_source.filter(|&index| stretches[index].may_grow() && !graph.is_loop_header(id))
        {
            stretches[index].blocks.push(id);
            owners[id] = Some(index);
            continue;
        }
        let stretch = whole_loop(context, function, graph, id).unwrap_or(Stretch {
            blocks: vec![id],
            is_loop: false,
            restarts: FxHashMap::default(),
        });
        stretch.blocks.iter().for_each(|&block| owners[block] = Some(stretches.len()));
        stretches.push(stretch);
    }
    stretches
}

/// The loop that starts here, unless it is too large, or holds another that is better off with a
/// copy of its own.
fn whole_loop(
    context: &Context,
    function: &Function,
    graph: &Graph<BlockId>,
    start: BlockId,
) -> Option<Stretch> {
    let hot_blocks = |header| {
        let mut blocks = graph.loop_of(header);
        blocks.retain(|&block| !function.blocks[block].is_cold);
        blocks
    };
    let blocks = graph.is_loop_header(start).then(|| hot_blocks(start));
    let blocks = blocks.filter(|blocks| blocks.len() <= LARGEST_STRETCH)?;
    let mut restarts = FxHashMap::default();
    for &inner in blocks[1..].iter().filter(|&&block| graph.is_loop_header(block)) {
        for block in hot_blocks(inner) {
            restarts.entry(block).or_insert(inner);
        }
    }
    let only_computes =
        |inst: &Inst| inst.op.effect(context) == Effect::Reads && Area::read_by(&inst.op).is_none();
    let mut inner_insts = restarts.keys().flat_map(|&block| &function.blocks[block].insts);
    let may_restart = inner_insts.all(only_computes);
    let stretch = Stretch { blocks, is_loop: true, restarts };
    let may_nest = || may_restart && is_worth_copying(context, function, graph, &stretch);
    (stretch.restarts.is_empty() || may_nest()).then_some(stretch)
}

fn is_worth_copying(
    context: &Context,
    function: &Function,
    graph: &Graph<BlockId>,
    stretch: &Stretch,
) -> bool {
    let insts = || stretch.blocks.iter().flat_map(|&block| &function.blocks[block].insts);
    let calls = insts().filter(|inst| inst.op.may_run_ruby(context)).count();
    let is_rejoined = |&&block: &&BlockId| {
        graph.predecessors[block].iter().any(|&from| function.blocks[from].is_cold)
    };
    let rejoinings = stretch.blocks.iter().filter(is_rejoined).count()
        + insts().filter(|inst| may_overflow(function, inst)).count();
    let is_left_at_once = stretch.is_loop
        && graph.latches(stretch.blocks[0]).all(|latch| function.blocks[latch].is_cold);
    let least = if stretch.is_loop { 1 } else { LEAST_REJOININGS_WITHOUT_LOOP };
    // A hot block that only a cold loop leads to would have no way in.
    let members: FxHashSet<BlockId> = stretch.blocks.iter().copied().collect();
    let has_way_in =
        |&block: &BlockId| graph.predecessors[block].iter().any(|from| members.contains(from));
    !is_left_at_once
        && rejoinings >= least + calls * REJOININGS_PER_CALL
        && stretch.blocks[1..].iter().all(has_way_in)
}

fn may_overflow(function: &Function, inst: &Inst) -> bool {
    inst.op.is_intrinsic() && function.values[inst.dest].proof.kinds == Kinds::INTEGER
}

/// Follows arithmetic that may give a Bignum with a guard, so that the copy has only Fixnums.
fn test_for_overflow(function: &mut Function, stretch: &mut Stretch) {
    let mut position = 0;
    while let Some(&id) = stretch.blocks.get(position) {
        position += 1;
        let mut insts = function.blocks[id].insts.iter();
        let Some(index) = insts.position(|inst| may_overflow(function, inst)) else {
            continue;
        };
        let block = &mut function.blocks[id];
        let (args, insts) = (vec![block.insts[index].dest], block.insts.split_off(index + 1));
        let exit = std::mem::take(&mut block.exit);
        let then = function.blocks.push(Block { insts, exit, ..Block::default() });
        let otherwise = function.blocks.push(Block::jumping(then, Vec::new(), true));
        let test = Test::Is(Kinds::FIXNUM);
        function.blocks[id].exit = Exit::Branch { test, args, then, otherwise };
        stretch.blocks.insert(position, then);
        if let Some(&restart) = stretch.restarts.get(&id) {
            stretch.restarts.insert(then, restart);
        }
    }
}

/// Code that the copy leaves for gets each value from whichever side it came.
fn join_twins(function: &mut Function, twins: &[Twin]) {
    split_critical_edges(function);
    let graph = function.graph();
    let uses = uses(function, &graph.order);
    let mut variables = Variables::new(&graph);
    let mut renamings = Vec::new();
    for &Twin { original: (home, value), copy } in twins {
        variables.assign(home, value, value);
        variables.assign(copy.0, value, copy.1);
        let is_double = function.values[value].is_double;
        for used in uses[value].iter().filter(|used| used.at.block != home) {
            renamings.push((*used, variables.on_entry(function, used.at.block, value, is_double)));
        }
    }
    for (used, value) in renamings {
        *used.operand_mut(function) = value;
    }
}
