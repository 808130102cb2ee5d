//! Removes the empty, unreachable and needlessly split blocks that lowering leaves.

use crate::hir::{Block, BlockId, Body, Exit, Handler, HandlerId};
use crate::ids::IdVec;

const ENTRY: BlockId = BlockId(0);

pub fn tidy(body: &mut Body) {
    skip_empty_blocks(body);
    merge_chains(body);
    renumber(body);
}

fn retarget(exit: &mut Exit, mut map: impl FnMut(BlockId) -> BlockId) {
    match exit {
        Exit::Jump(target) => *target = map(*target),
        Exit::Branch { then, otherwise, .. } => {
            (*then, *otherwise) = (map(*then), map(*otherwise));
            if then == otherwise {
                *exit = Exit::Jump(*then);
            }
        }
        _ => {}
    }
}

fn skip_empty_blocks(body: &mut Body) {
    let mut ends: IdVec<BlockId, Option<BlockId>> = IdVec::filled(None, body.blocks.len());
    let mut path = Vec::new();
    for first in body.blocks.ids() {
        let mut block = first;
        while ends[block].is_none() {
            // Marking the block now ends the walk around an empty loop.
            ends[block] = Some(block);
            path.push(block);
            if let Block { instrs, exit: Exit::Jump(target), .. } = &body.blocks[block]
                && instrs.is_empty()
            {
                block = *target;
            }
        }
        let end = ends[block];
        path.drain(..).for_each(|passed| ends[passed] = end);
    }
    for block in body.blocks.values_mut() {
        retarget(&mut block.exit, |target| ends[target].unwrap_or(target));
    }
}

fn merge_chains(body: &mut Body) {
    let order = reverse_postorder(body);
    let mut entries: IdVec<BlockId, u32> = IdVec::filled(0, body.blocks.len());
    for &block in &order {
        body.blocks[block].exit.targets().for_each(|target| entries[target] += 1);
    }
    for block in order {
        while let Exit::Jump(next) = body.blocks[block].exit
            && entries[next] == 1
            && next != block
            && body.blocks[next].handler == body.blocks[block].handler
        {
            let absorbed = &mut body.blocks[next];
            let instrs = std::mem::take(&mut absorbed.instrs);
            let exit = std::mem::replace(&mut absorbed.exit, Exit::Unreachable);
            body.blocks[block].exit_span = absorbed.exit_span;
            body.blocks[block].exit = exit;
            body.blocks[block].instrs.extend(instrs);
        }
    }
}

/// The reachable blocks. Where it is free to, it keeps the order of the source.
pub fn reverse_postorder(body: &Body) -> Vec<BlockId> {
    let mut seen: IdVec<BlockId, bool> = IdVec::filled(false, body.blocks.len());
    let mut order = Vec::new();
    let mut stack = vec![(ENTRY, false)];
    while let Some((block, is_done)) = stack.pop() {
        if is_done {
            order.push(block);
        } else if !std::mem::replace(&mut seen[block], true) {
            stack.push((block, true));
            let landings = body.handlers_of(block).map(|handler| handler.target);
            let successors = body.blocks[block].exit.targets().chain(landings);
            stack.extend(successors.filter(|&next| !seen[next]).map(|next| (next, false)));
        }
    }
    order.reverse();
    order
}

fn renumber(body: &mut Body) {
    let order = reverse_postorder(body);
    let mut block_ids: IdVec<BlockId, Option<BlockId>> = IdVec::filled(None, body.blocks.len());
    let mut blocks = IdVec::default();
    for old in order {
        let block = &mut body.blocks[old];
        let instrs = std::mem::take(&mut block.instrs);
        block_ids[old] = Some(blocks.push(Block { instrs, ..block.clone() }));
    }

    let mut handlers: IdVec<HandlerId, Handler> = IdVec::default();
    let handler_ids: IdVec<HandlerId, Option<HandlerId>> = (body.handlers.values())
        .map(|old| Some(handlers.push(Handler { target: block_ids[old.target]?, ..old.clone() })))
        .collect();
    for handler in handlers.values_mut() {
        handler.parent = handler.parent.and_then(|old| handler_ids[old]);
    }
    for block in blocks.values_mut() {
        retarget(&mut block.exit, |old| block_ids[old].expect("a successor is reachable"));
        block.handler = block.handler.and_then(|old| handler_ids[old]);
    }
    (body.blocks, body.handlers) = (blocks, handlers);
}
