//! Finds the warm paths that a fast copy is better without.
//!
//! Where inference predicts that a number may be a Bignum, both forms of each operation are built.
//! A copy that left the Bignum forms in could prove nothing about their results.

use spinel_frontend::ids::IdVec;
use spinel_frontend::primitives::Crossing;
use spinel_infer::graph::Graph;

use crate::Context;
use crate::ir::{BlockId, Exit, Function, Inst, Op};

pub(super) fn find(
    context: &Context,
    function: &Function,
    graph: &Graph<BlockId>,
    depths: &IdVec<BlockId, u32>,
) -> Vec<BlockId> {
    let is_slow = slow_blocks(context, function, graph);
    let is_avoidable = |from: BlockId| {
        let exit = &function.blocks[from].exit;
        matches!(exit, Exit::Branch { .. })
            && exit.targets().any(|other| !is_slow[other] && depths[other] == depths[from])
    };
    let mut is_left_out: IdVec<BlockId, bool> =
        function.blocks.values().map(|block| block.is_cold).collect();
    let mut detours = Vec::new();
    for &id in graph.order[1..].iter().filter(|&&id| !function.blocks[id].is_cold) {
        let mut ways_in =
            graph.predecessors[id].iter().filter(|&&from| graph.rank(from) < graph.rank(id));
        if ways_in.all(|&from| is_left_out[from] || (is_slow[id] && is_avoidable(from))) {
            is_left_out[id] = true;
            detours.push(id);
        }
    }
    detours
}

/// The blocks from which every path comes to Bignum arithmetic or to cold code.
fn slow_blocks(
    context: &Context,
    function: &Function,
    graph: &Graph<BlockId>,
) -> IdVec<BlockId, bool> {
    let mut is_slow = IdVec::filled(false, function.blocks.len());
    for &id in graph.order.iter().rev() {
        let block = &function.blocks[id];
        let goes_on = block.exit.targets().next().is_some();
        is_slow[id] = block.is_cold
            || block.insts.iter().any(|inst| is_bignum_arithmetic(context, inst))
            || (goes_on && block.exit.targets().all(|next| is_slow[next]));
    }
    is_slow
}

fn is_bignum_arithmetic(context: &Context, inst: &Inst) -> bool {
    let Op::Primitive(id) = inst.op else { return false };
    let primitive = &context.program.primitives[id];
    let crossings = primitive.params.iter().chain([&primitive.result]);
    crossings.filter(|&&crossing| crossing == Crossing::Integer).count() >= 2
}
