//! Moves an allocation that only cold blocks use, or only one block, into those blocks.
//!
//! Once a block has been inlined, its Proc is wanted only by the looked-up call that a failed
//! guard leads to. An object has an identity, so it moves only if no run can reach two such blocks.

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_infer::graph::Graph;

use super::uses::uses;
use crate::Context;
use crate::ir::{BlockId, Function, Inst, Op, Value};

const MAX_COPIES: usize = 24;
/// How many blocks the search for a path between two uses may visit.
const MAX_SEARCHED: usize = 500;

pub fn run(_context: &Context, function: &mut Function) {
    let graph = function.graph();
    let uses = uses(function, &graph.order);
    let mut moves: Vec<(Inst, Vec<BlockId>)> = Vec::new();
    for &home in graph.order.iter().filter(|&&block| !function.blocks[block].is_cold) {
        for inst in function.blocks[home].insts.iter().filter(|inst| is_allocation(&inst.op)) {
            let mut blocks: Vec<BlockId> =
                uses[inst.dest].iter().map(|used| used.at.block).collect();
            blocks.dedup();
            if may_move(function, &graph, home, &blocks) {
                moves.push((inst.clone(), blocks));
            }
        }
    }
    // What is left behind is unused, and `dead_code` removes it.
    for (allocation, blocks) in moves {
        for block in blocks {
            copy_into(function, block, &allocation);
        }
    }
}

fn is_allocation(op: &Op) -> bool {
    matches!(
        op,
        Op::NewClosure { .. }
            | Op::NewObject { .. }
            | Op::NewArray
            | Op::NewKeywords(_)
            | Op::NewString(_)
    )
}

fn may_move(
    function: &Function,
    graph: &Graph<BlockId>,
    home: BlockId,
    blocks: &[BlockId],
) -> bool {
    let runs_at_most_once = |&block: &BlockId| graph.runs_once_after(home, block);
    let has_sole_user = matches!(blocks, [only] if *only != home);
    blocks.len() <= MAX_COPIES
        && (has_sole_user || blocks.iter().all(|&block| function.blocks[block].is_cold))
        && graph.is_reducible()
        && blocks.iter().all(runs_at_most_once)
        && !may_reach_another(function, graph, blocks)
}

/// `blocks` are in order, and no loop holds one of them but not the allocation.
fn may_reach_another(function: &Function, graph: &Graph<BlockId>, blocks: &[BlockId]) -> bool {
    let Some((&last, earlier)) = blocks.split_last() else { return false };
    let mut pending = earlier.to_vec();
    let mut seen = FxHashSet::default();
    while let Some(block) = pending.pop() {
        let ranks = graph.rank(block) + 1..=graph.rank(last);
        for next in function.blocks[block].exit.targets() {
            if !ranks.contains(&graph.rank(next)) || !seen.insert(next) {
                continue;
            }
            if blocks.contains(&next) || seen.len() > MAX_SEARCHED {
                return true;
            }
            pending.push(next);
        }
    }
    false
}

/// The copy goes first, because lowering it may use the scratch area that a call goes on to fill.
fn copy_into(function: &mut Function, block: BlockId, allocation: &Inst) {
    let dest = function.new_value(function.values[allocation.dest].proof);
    let renamed: FxHashMap<Value, Value> = [(allocation.dest, dest)].into_iter().collect();
    function.blocks[block].substitute(&renamed);
    function.blocks[block].insts.insert(0, Inst { dest, ..allocation.clone() });
}
