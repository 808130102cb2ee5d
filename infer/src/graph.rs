//! Orders and dominators of a control-flow graph whose entry is node 0.

use std::collections::BTreeSet;

use spinel_frontend::ids::{Id, IdVec};

const UNREACHED: u32 = u32::MAX;

pub struct Graph<N> {
    /// The reachable nodes in reverse postorder.
    pub order: Vec<N>,
    /// The reachable predecessors, once for each edge.
    pub predecessors: IdVec<N, Vec<N>>,
    rank: IdVec<N, u32>,
    parent: IdVec<N, N>,
    /// The range of preorder numbers that each node's dominator subtree covers.
    subtree: IdVec<N, (u32, u32)>,
    is_loop_header: IdVec<N, bool>,
    is_reducible: bool,
}

impl<N: Id + Eq> Graph<N> {
    pub fn new(successors: &IdVec<N, Vec<N>>) -> Self {
        let size = successors.len();
        let mut graph = Graph {
            order: reverse_postorder(successors),
            predecessors: IdVec::filled(Vec::new(), size),
            rank: IdVec::filled(UNREACHED, size),
            parent: IdVec::filled(N::from_index(0), size),
            subtree: IdVec::filled((0, 1), size),
            is_loop_header: IdVec::filled(false, size),
            is_reducible: false,
        };
        for (rank, &node) in graph.order.iter().enumerate() {
            graph.rank[node] = rank as u32;
            for &successor in &successors[node] {
                graph.predecessors[successor].push(node);
                graph.is_loop_header[successor] |= graph.rank[successor] != UNREACHED;
            }
        }
        graph.find_dominators();
        graph.number_subtrees();
        let heads_its_loop =
            |&node: &N| graph.latches(node).all(|latch| graph.dominates(node, latch));
        graph.is_reducible = graph.order.iter().all(heads_its_loop);
        graph
    }

    pub fn rank(&self, node: N) -> u32 {
        self.rank[node]
    }

    pub fn is_reachable(&self, node: N) -> bool {
        self.rank[node] != UNREACHED
    }

    /// The immediate dominator. The entry is its own.
    pub fn parent(&self, node: N) -> N {
        self.parent[node]
    }

    pub fn dominates(&self, above: N, below: N) -> bool {
        let (first, size) = self.subtree[above];
        (first..first + size).contains(&self.subtree[below].0)
    }

    /// The sources of the edges that run backwards into `node`.
    pub fn latches(&self, node: N) -> impl Iterator<Item = N> {
        self.predecessors[node]
            .iter()
            .copied()
            .filter(move |&from| self.rank[from] >= self.rank[node])
    }

    pub fn is_loop_header(&self, node: N) -> bool {
        self.is_loop_header[node]
    }

    pub fn is_reducible(&self) -> bool {
        self.is_reducible
    }

    /// Whether no loop starts between two nodes, the first of which dominates the second.
    pub fn runs_once_after(&self, above: N, below: N) -> bool {
        let between = std::iter::successors(Some(below), |&node| Some(self.parent(node)));
        between.take_while(|&node| node != above).all(|node| !self.is_loop_header(node))
    }

    pub fn has_loop(&self) -> bool {
        self.order.iter().any(|&node| self.is_loop_header(node))
    }

    /// The nodes of the natural loop that `header` starts, in order.
    pub fn loop_of(&self, header: N) -> Vec<N> {
        let mut ranks = BTreeSet::from([self.rank[header]]);
        let mut pending: Vec<N> = self.latches(header).collect();
        while let Some(node) = pending.pop() {
            if self.dominates(header, node) && ranks.insert(self.rank[node]) {
                pending.extend(&self.predecessors[node]);
            }
        }
        ranks.into_iter().map(|rank| self.order[rank as usize]).collect()
    }

    /// How many natural loops each node is in.
    pub fn loop_depths(&self) -> IdVec<N, u32> {
        let mut depths = IdVec::filled(0, self.rank.len());
        for &header in self.order.iter().filter(|&&node| self.is_loop_header(node)) {
            self.loop_of(header).into_iter().for_each(|node| depths[node] += 1);
        }
        depths
    }

    /// Cooper, Harvey and Kennedy's iteration.
    fn find_dominators(&mut self) {
        let mut known = IdVec::filled(false, self.rank.len());
        known[N::from_index(0)] = true;
        // The last turn in which each node was climbed past.
        let (mut climbed, mut turn) = (IdVec::filled(0, self.rank.len()), 0_u64);
        let mut changed = true;
        while changed {
            changed = false;
            for &node in &self.order[1..] {
                let sources = self.predecessors[node].iter().copied().filter(|&from| known[from]);
                turn += 1;
                let mut is_new = |node: N| std::mem::replace(&mut climbed[node], turn) != turn;
                let parent =
                    sources.reduce(|left, right| self.common_dominator(left, right, &mut is_new));
                let parent = parent.expect("a node follows a predecessor in reverse postorder");
                changed |= !known[node] || self.parent[node] != parent;
                self.parent[node] = parent;
                known[node] = true;
            }
        }
    }

    /// Whatever an earlier climb has passed is under `left`, so each node is climbed past only once.
    fn common_dominator(&self, mut left: N, mut right: N, mut is_new: impl FnMut(N) -> bool) -> N {
        while left != right {
            if self.rank[left] > self.rank[right] {
                is_new(left);
                left = self.parent[left];
            } else if is_new(right) {
                right = self.parent[right];
            } else {
                break;
            }
        }
        left
    }

    fn number_subtrees(&mut self) {
        for &node in self.order[1..].iter().rev() {
            self.subtree[self.parent[node]].1 += self.subtree[node].1;
        }
        let mut next_free = IdVec::filled(1, self.rank.len());
        for &node in &self.order[1..] {
            let first = next_free[self.parent[node]];
            self.subtree[node].0 = first;
            next_free[self.parent[node]] += self.subtree[node].1;
            next_free[node] = first + 1;
        }
    }
}

/// Visits the last successor first, so that the first one comes first in the order.
fn reverse_postorder<N: Id>(successors: &IdVec<N, Vec<N>>) -> Vec<N> {
    let entry = N::from_index(0);
    let mut seen = IdVec::filled(false, successors.len());
    let mut order = Vec::new();
    let mut stack = vec![(entry, successors[entry].iter().rev())];
    seen[entry] = true;
    while let Some((node, rest)) = stack.last_mut() {
        match rest.find(|&&next| !seen[next]) {
            Some(&next) => {
                seen[next] = true;
                stack.push((next, successors[next].iter().rev()));
            }
            None => {
                order.push(*node);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use spinel_frontend::hir::BlockId;

    use super::*;

    #[test]
    fn a_node_dominates_those_that_cannot_be_reached_without_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        for size in (2..30).cycle().take(500) {
            let mut targets = || (0..rng.usize(1..4)).map(|_| BlockId(rng.u32(1..size))).collect();
            let successors: IdVec<BlockId, Vec<BlockId>> = (0..size).map(|_| targets()).collect();
            let graph = Graph::new(&successors);
            for &above in &graph.order {
                let mut cut = successors.clone();
                cut[above].clear();
                let reached = reverse_postorder(&cut);
                for &below in graph.order.iter().filter(|&&below| below != above) {
                    assert_eq!(graph.dominates(above, below), !reached.contains(&below));
                }
            }
        }
    }
}
