//! Tidies the control-flow graph.
//!
//! Drops unreachable blocks and parameters that have one value, merges chains of
//! blocks, and threads a jump through a block that only tests its parameters. The
//! last is what turns an inlined predicate's true or false back into a branch.

use rustc_hash::FxHashMap;
use spinel_frontend::ids::IdVec;
use spinel_infer::graph::Graph;

use crate::Context;
use crate::ir::{Block, BlockId, Exit, Function, Op, Test, Value};
use crate::proof;

/// Each round can expose more; later ones find little.
const MAX_ROUNDS: usize = 4;

pub fn run(context: &Context, function: &mut Function) {
    drop_copies(function);
    for _ in 0..if function.is_optimised { MAX_ROUNDS } else { 1 } {
        let graph = function.graph();
        drop_unreachable(function, &graph);
        let changed =
            drop_trivial_params(function, &graph) | thread_jumps(context, function, &graph);
        merge_chains(function);
        if !changed {
            break;
        }
    }
    compact(function);
}

fn drop_copies(function: &mut Function) {
    let copies = function.insts().filter(|inst| inst.op == Op::Copy);
    let replacements = copies.map(|inst| (inst.dest, inst.args[0])).collect();
    function.substitute(&replacements);
}

fn drop_unreachable(function: &mut Function, graph: &Graph<BlockId>) {
    for id in function.blocks.ids().filter(|&id| !graph.is_reachable(id)) {
        function.blocks[id] = Block::default();
    }
}

fn drop_trivial_params(function: &mut Function, graph: &Graph<BlockId>) -> bool {
    let mut replacements: FxHashMap<Value, Value> = FxHashMap::default();
    for &id in &graph.order[1..] {
        for index in (0..function.blocks[id].params.len()).rev() {
            let param = function.blocks[id].params[index];
            let resolve = |value| {
                std::iter::successors(Some(value), |value| replacements.get(value).copied()).last()
            };
            let passed = graph.predecessors[id]
                .iter()
                .filter_map(|&from| resolve(function.blocks[from].exit.args()[index]));
            let mut others = passed.filter(|&value| value != param);
            let Some(only) = others.next().filter(|&first| others.all(|other| other == first))
            else {
                continue;
            };
            replacements.insert(param, only);
            function.blocks[id].params.remove(index);
            for &from in &graph.predecessors[id] {
                if let Exit::Jump(_, args) = &mut function.blocks[from].exit {
                    args.remove(index);
                }
            }
        }
    }
    function.substitute(&replacements);
    !replacements.is_empty()
}

/// The blocks that do nothing but leave, and whose parameters nothing else uses.
fn passable_blocks(function: &Function, graph: &Graph<BlockId>) -> IdVec<BlockId, bool> {
    let mut use_counts: IdVec<Value, usize> = IdVec::filled(0, function.values.len());
    for block in function.blocks.values() {
        let operands = block.insts.iter().flat_map(|inst| &inst.args).chain(block.exit.args());
        operands.for_each(|&value| use_counts[value] += 1);
    }
    let passable = function.blocks.iter().map(|(id, block)| {
        let is_local = |param: &Value| {
            use_counts[*param] == block.exit.args().iter().filter(|&arg| arg == param).count()
        };
        block.insts.is_empty() && !graph.is_loop_header(id) && block.params.iter().all(is_local)
    });
    passable.collect()
}

fn thread_jumps(context: &Context, function: &mut Function, graph: &Graph<BlockId>) -> bool {
    let is_passable = passable_blocks(function, graph);
    let tests: FxHashMap<Value, (Test, Vec<Value>, bool)> = (function.insts())
        .filter_map(|inst| match inst.op {
            Op::Test(test, answer) => Some((inst.dest, (test, inst.args.clone(), answer))),
            _ => None,
        })
        .collect();
    let mut first_returns = FxHashMap::default();
    let mut changed = false;
    for &id in graph.order.iter().rev() {
        if let Exit::Jump(target, args) = &function.blocks[id].exit
            && is_passable[*target]
            && let Some(exit) = exit_through(&function.blocks[*target], args)
        {
            function.blocks[id].exit = exit;
            changed = true;
        }
        changed |= sharpen_branch(context, function, id, &tests);
        skip_empty_targets(function, id, &mut first_returns);
    }
    changed
}

/// Points a branch past empty blocks. All that only return one constant become one block.
fn skip_empty_targets(
    function: &mut Function,
    id: BlockId,
    first_returns: &mut FxHashMap<Value, BlockId>,
) {
    let Exit::Branch { then, otherwise, .. } = function.blocks[id].exit else { return };
    let targets = [then, otherwise].map(|target| {
        let block = &function.blocks[target];
        match block.exit {
            _ if !block.insts.is_empty() => target,
            Exit::Jump(next, ref args)
                if args.is_empty() && function.blocks[next].is_cold == block.is_cold =>
            {
                next
            }
            Exit::Return(value) if block.is_cold && function.const_of(value).is_some() => {
                *first_returns.entry(value).or_insert(target)
            }
            _ => target,
        }
    });
    if let Exit::Branch { then, otherwise, .. } = &mut function.blocks[id].exit {
        [*then, *otherwise] = targets;
    }
}

/// What jumping to `block` with these arguments comes to.
fn exit_through(block: &Block, args: &[Value]) -> Option<Exit> {
    let tests_params = block.exit.args().iter().any(|arg| block.params.contains(arg));
    if matches!(block.exit, Exit::Branch { .. }) && !tests_params {
        return None;
    }
    let mut exit = block.exit.clone();
    for value in exit.args_mut() {
        *value = block
            .params
            .iter()
            .position(|param| param == value)
            .map_or(*value, |index| args[index]);
    }
    Some(exit)
}

/// Branches on a test rather than on its answer, and folds a branch that is settled.
fn sharpen_branch(
    context: &Context,
    function: &mut Function,
    id: BlockId,
    tests: &FxHashMap<Value, (Test, Vec<Value>, bool)>,
) -> bool {
    let Exit::Branch { test, ref args, then, otherwise } = function.blocks[id].exit else {
        return false;
    };
    let proofs: Vec<_> = args.iter().map(|&arg| function.values[arg].proof).collect();
    // Only `prove` folds a guard, because it must also merge the guard's region.
    let answer = proof::decide(context, function, test, args, &proofs)
        .filter(|_| !matches!(test, Test::Guard(_)));
    let source = args.first().and_then(|arg| tests.get(arg)).filter(|_| test == Test::Truthy);
    function.blocks[id].exit = match (answer, source.cloned()) {
        (Some(truth), _) => Exit::Jump(if truth { then } else { otherwise }, Vec::new()),
        (_, Some((test, args, true))) => Exit::Branch { test, args, then, otherwise },
        (_, Some((test, args, false))) => {
            Exit::Branch { test, args, then: otherwise, otherwise: then }
        }
        _ => return false,
    };
    true
}

fn merge_chains(function: &mut Function) {
    let graph = function.graph();
    drop_unreachable(function, &graph);
    let mut replacements = FxHashMap::default();
    for &id in &graph.order {
        while let Exit::Jump(next, ref args) = function.blocks[id].exit
            && graph.predecessors[next].len() == 1
            && (function.blocks[id].is_cold == function.blocks[next].is_cold
                || function.blocks[id].insts.is_empty())
        {
            replacements
                .extend(function.blocks[next].params.iter().copied().zip(args.iter().copied()));
            let next = std::mem::take(&mut function.blocks[next]);
            let block = &mut function.blocks[id];
            block.insts.extend(next.insts);
            block.exit = next.exit;
            block.is_cold = next.is_cold;
        }
    }
    function.substitute(&replacements);
}

/// Renumbers the reachable blocks in order. A block that only cold ones lead to is cold, and so
/// is one that does nothing but go to a cold one.
fn compact(function: &mut Function) {
    let graph = function.graph();
    for &id in graph.order[1..].iter().rev() {
        if let Block { ref insts, exit: Exit::Jump(next, _), .. } = function.blocks[id] {
            function.blocks[id].is_cold |= insts.is_empty() && function.blocks[next].is_cold;
        }
    }
    for &id in &graph.order[1..] {
        let mut forward =
            graph.predecessors[id].iter().filter(|&&from| graph.rank(from) < graph.rank(id));
        let follows_cold = forward.all(|&from| function.blocks[from].is_cold);
        function.blocks[id].is_cold |= follows_cold;
    }
    let blocks = graph.order.iter().map(|&id| {
        let mut block = std::mem::take(&mut function.blocks[id]);
        match &mut block.exit {
            Exit::Jump(target, _) => *target = BlockId(graph.rank(*target)),
            Exit::Branch { then, otherwise, .. } => {
                (*then, *otherwise) = (BlockId(graph.rank(*then)), BlockId(graph.rank(*otherwise)));
            }
            Exit::Return(_) | Exit::Unreachable => {}
        }
        block
    });
    function.blocks = blocks.collect();
}
