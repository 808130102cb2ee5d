//! Copies the blocks of a stretch.

use rustc_hash::FxHashMap;

use super::hoist::Hoister;
use super::{Stretch, Twin};
use crate::Context;
use crate::ir::{Block, BlockId, Exit, Function, Inst, Value};

struct Copier<'a> {
    function: &'a mut Function,
    blocks: FxHashMap<BlockId, BlockId>,
    values: FxHashMap<Value, Value>,
    /// How many edges of the stretch lead to each block.
    edges: FxHashMap<BlockId, usize>,
}

/// The stretch's first block becomes the fork between the original and the copy.
pub(super) fn add_fast_copy(
    context: &Context,
    function: &mut Function,
    stretch: &Stretch,
) -> Vec<Twin> {
    let fork = stretch.blocks[0];
    let start = function.blocks.push(Block::default());
    function.blocks[start] = std::mem::take(&mut function.blocks[fork]);
    let inputs = fresh_values(function, &function.blocks[start].params.clone());
    function.blocks[fork].params.clone_from(&inputs);
    let originals = [&[start], &stretch.blocks[1..]].concat();

    let mut copier = Copier::new(function, &originals);
    if stretch.is_loop {
        copier.blocks.insert(fork, copier.blocks[&start]);
    }
    originals.iter().for_each(|&block| copier.copy_block(block));
    for block in &stretch.blocks {
        if let Some(&header) = stretch.restarts.get(block) {
            copier.restart_on_leaving(*block, header);
        }
    }
    let copies: Vec<BlockId> = originals.iter().map(|block| copier.blocks[block]).collect();
    let twins = originals.iter().flat_map(|&block| copier.twins_in(block)).collect();

    if stretch.is_loop {
        let general = function.blocks.push(Block::jumping(start, inputs, false));
        Hoister::new(context, function, fork, general, &copies).run();
    } else {
        function.blocks[fork].exit = Exit::Jump(copies[0], inputs);
    }
    twins
}

fn fresh_values(function: &mut Function, like: &[Value]) -> Vec<Value> {
    like.iter().map(|&value| function.values.push(function.values[value].clone())).collect()
}

impl<'a> Copier<'a> {
    fn new(function: &'a mut Function, originals: &[BlockId]) -> Self {
        let mut edges = FxHashMap::default();
        for target in originals.iter().flat_map(|&block| function.blocks[block].exit.targets()) {
            *edges.entry(target).or_default() += 1;
        }
        let blocks = originals.iter().map(|&block| (block, function.blocks.push(Block::default())));
        Copier { blocks: blocks.collect(), function, values: FxHashMap::default(), edges }
    }

    fn copy_block(&mut self, id: BlockId) {
        let Block { mut params, insts, exit, .. } = self.function.blocks[id].clone();
        params.retain(|param| !self.values.contains_key(param));
        let params = params.into_iter().map(|param| self.define(param)).collect();
        let insts = insts.into_iter().map(|inst| {
            let args = self.rename(&inst.args);
            Inst { dest: self.define(inst.dest), args, ..inst }
        });
        let insts = insts.collect();
        let exit = self.copy_exit(exit);
        self.function.blocks[self.blocks[&id]] = Block { params, insts, exit, is_cold: false };
    }

    fn copy_exit(&mut self, exit: Exit) -> Exit {
        let args = self.rename(exit.args());
        let copy_of = |block| self.blocks.get(&block).copied().unwrap_or(block);
        match exit {
            Exit::Jump(target, given) if self.has_one_way_in(target) && self.are_own(&given) => {
                let target_copy = copy_of(target);
                self.values.extend(self.function.blocks[target].params.iter().copied().zip(args));
                Exit::Jump(target_copy, Vec::new())
            }
            Exit::Jump(target, _) => Exit::Jump(copy_of(target), args),
            Exit::Branch { test, then, otherwise, .. } => {
                Exit::Branch { test, args, then: copy_of(then), otherwise: copy_of(otherwise) }
            }
            Exit::Return(_) => Exit::Return(args[0]),
            Exit::Unreachable => Exit::Unreachable,
        }
    }

    /// Makes the ways from a block's copy to the original go to the start of its inner loop.
    fn restart_on_leaving(&mut self, block: BlockId, header: BlockId) {
        let args = self.rename(&self.function.blocks[header].params);
        let restart = self.function.blocks.push(Block::jumping(header, args, true));
        let original = self.function.blocks[block].exit.clone();
        let leaves = |target| !self.blocks.contains_key(&target);
        match (original, &mut self.function.blocks[self.blocks[&block]].exit) {
            (Exit::Jump(target, _), exit) if leaves(target) => {
                *exit = Exit::Jump(restart, Vec::new());
            }
            (original, Exit::Branch { then, otherwise, .. }) => {
                for (target, copy) in original.targets().zip([then, otherwise]) {
                    *copy = if leaves(target) { restart } else { *copy };
                }
            }
            _ => {}
        }
    }

    /// Such a block needs no parameters in the copy. The start of a loop has been copied already.
    fn has_one_way_in(&self, block: BlockId) -> bool {
        let is_ahead =
            |copy: &BlockId| matches!(self.function.blocks[*copy].exit, Exit::Unreachable);
        self.edges[&block] == 1 && self.blocks.get(&block).is_some_and(is_ahead)
    }

    /// Only these may stand for a parameter. A value from another stretch has a twin of its own,
    /// so each use of it must be in the code when the twins are joined.
    fn are_own(&self, originals: &[Value]) -> bool {
        let is_constant = |value| self.function.const_of(value).is_some();
        originals.iter().all(|&value| self.values.contains_key(&value) || is_constant(value))
    }

    fn define(&mut self, original: Value) -> Value {
        let copy = fresh_values(self.function, &[original])[0];
        self.values.insert(original, copy);
        copy
    }

    fn rename(&self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|value| *self.values.get(value).unwrap_or(value)).collect()
    }

    fn twins_in(&self, id: BlockId) -> impl Iterator<Item = Twin> {
        let block = &self.function.blocks[id];
        let defined = block.params.iter().copied().chain(block.insts.iter().map(|inst| inst.dest));
        defined.map(move |value| Twin {
            original: (id, value),
            copy: (self.blocks[&id], self.values[&value]),
        })
    }
}
