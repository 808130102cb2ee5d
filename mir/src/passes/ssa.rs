//! Puts variables that are assigned in several blocks into SSA form.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use spinel_infer::graph::Graph;

use crate::ir::{Block, BlockId, Exit, Function, Value};
use crate::proof::Proof;

/// Every path to a read must pass an assignment, and no edge may be critical.
pub struct Variables<'a, V> {
    graph: &'a Graph<BlockId>,
    on_exit: FxHashMap<(BlockId, V), Value>,
    on_entry: FxHashMap<(BlockId, V), Value>,
}

impl<'a, V: Copy + Eq + Hash> Variables<'a, V> {
    pub fn new(graph: &'a Graph<BlockId>) -> Self {
        Variables { graph, on_exit: FxHashMap::default(), on_entry: FxHashMap::default() }
    }

    pub fn assign(&mut self, block: BlockId, variable: V, value: Value) {
        self.on_exit.insert((block, variable), value);
    }

    /// What the block itself last assigned.
    pub fn assigned_in(&self, block: BlockId, variable: V) -> Option<Value> {
        self.on_exit.get(&(block, variable)).copied()
    }

    /// Gives each join on the way back a parameter. `simplify` drops those that have one value.
    pub fn on_entry(
        &mut self,
        function: &mut Function,
        block: BlockId,
        variable: V,
        is_double: bool,
    ) -> Value {
        if let Some(&value) = self.on_entry.get(&(block, variable)) {
            return value;
        }
        let sources = &self.graph.predecessors[block];
        if let [only] = sources[..] {
            let value = self.on_exit(function, only, variable, is_double);
            self.on_entry.insert((block, variable), value);
            return value;
        }
        let param = if is_double { function.new_double() } else { function.new_value(Proof::ANY) };
        self.on_entry.insert((block, variable), param);
        let values: Vec<Value> =
            sources.iter().map(|&from| self.on_exit(function, from, variable, is_double)).collect();
        function.blocks[block].params.push(param);
        for (&from, value) in sources.iter().zip(values) {
            if let Exit::Jump(_, args) = &mut function.blocks[from].exit {
                args.push(value);
            }
        }
        param
    }

    fn on_exit(
        &mut self,
        function: &mut Function,
        block: BlockId,
        variable: V,
        is_double: bool,
    ) -> Value {
        self.assigned_in(block, variable)
            .unwrap_or_else(|| self.on_entry(function, block, variable, is_double))
    }
}

/// Gives each edge from a branch to a join a block of its own, so that it can pass arguments.
pub fn split_critical_edges(function: &mut Function) {
    let graph = function.graph();
    for &id in &graph.order {
        let mut exit = std::mem::take(&mut function.blocks[id].exit);
        if let Exit::Branch { then, otherwise, .. } = &mut exit {
            for target in [then, otherwise] {
                if graph.predecessors[*target].len() > 1 {
                    let is_cold = function.blocks[id].is_cold || function.blocks[*target].is_cold;
                    *target = function.blocks.push(Block::jumping(*target, Vec::new(), is_cold));
                }
            }
        }
        function.blocks[id].exit = exit;
    }
}
