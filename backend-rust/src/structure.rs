//! Finds how a function's blocks nest, because Rust has no `goto`.
//!
//! This is Ramsey's method ("Beyond Relooper"). Each block is written inside the text of its
//! immediate dominator: in place of the jump to it if there is only one, and otherwise after a
//! labelled block that the jumps break out of. The header of a loop opens a `loop`.

use spinel_frontend::ids::IdVec;
use spinel_infer::graph::Graph;
use spinel_mir::lir::{Function, Label};

pub(crate) struct Structure {
    graph: Graph<Label>,
    /// The blocks that each dominates immediately, and at which paths meet, in order.
    joins: IdVec<Label, Vec<Label>>,
    is_join: IdVec<Label, bool>,
    /// How many blocks each dominates.
    sizes: IdVec<Label, usize>,
}

/// How control gets from one block to another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Edge {
    Continue,
    Break,
    Inline,
}

impl Structure {
    /// None if some loop has two ways in, which no nesting can express.
    pub fn of(function: &Function) -> Option<Structure> {
        let successors = function.blocks.values().map(|block| block.exit.targets().collect());
        let graph = Graph::<Label>::new(&successors.collect());
        if !graph.is_reducible() {
            return None;
        }
        let count = function.blocks.len();
        let mut joins = IdVec::filled(Vec::new(), count);
        let mut is_join = IdVec::filled(false, count);
        for &label in &graph.order[1..] {
            if graph.predecessors[label].len() - graph.latches(label).count() > 1 {
                is_join[label] = true;
                joins[graph.parent(label)].push(label);
            }
        }
        let mut sizes = IdVec::filled(1, count);
        for &label in graph.order[1..].iter().rev() {
            sizes[graph.parent(label)] += sizes[label];
        }
        Some(Structure { graph, joins, is_join, sizes })
    }

    pub fn is_loop_header(&self, label: Label) -> bool {
        self.graph.is_loop_header(label)
    }

    pub fn joins_under(&self, label: Label) -> &[Label] {
        &self.joins[label]
    }

    pub fn edge(&self, from: Label, to: Label) -> Edge {
        if self.graph.rank(to) <= self.graph.rank(from) {
            Edge::Continue
        } else if self.is_join[to] {
            Edge::Break
        } else {
            Edge::Inline
        }
    }

    /// How many blocks are written in place of this jump.
    pub fn inlined_blocks(&self, from: Label, to: Label) -> usize {
        if self.edge(from, to) == Edge::Inline { self.sizes[to] } else { 0 }
    }
}
