//! Multiple assignment, and destructuring in general.
//!
//! The operands of the targets are evaluated first, then the value, and then
//! the targets are assigned from left to right.

use ruby_prism::{MultiWriteNode, Node, NodeList};

use super::assignment::Place;
use super::{Dest, Lowerer};
use crate::hir::{Literal, Op, Var};

enum Target {
    Place(Place),
    List(TargetList),
}

struct TargetList {
    leading: Vec<Target>,
    rest: Option<Box<Target>>,
    trailing: Vec<Target>,
}

impl Lowerer<'_, '_> {
    pub(super) fn multiple_assignment(&mut self, node: &MultiWriteNode, dest: Dest) {
        let targets = self.target_list(&node.lefts(), node.rest(), &node.rights());
        let is_flat = targets.rest.is_none() && targets.trailing.is_empty();
        if let Some(values) = node.value().as_array_node()
            && is_flat
            && values.elements().iter().all(|value| is_single_value(&value))
        {
            return self.assign_pairwise(&targets.leading, &values.elements(), dest);
        }
        let value = self.value(&node.value());
        let value = self.body.snapshot(value);
        self.destructure(&targets, value);
        self.finish(Op::Copy(value), dest);
    }

    /// `a, b = b, a`, which needs an Array only as its value.
    fn assign_pairwise(&mut self, targets: &[Target], nodes: &NodeList, dest: Dest) {
        let mut values = Vec::new();
        for node in nodes {
            let value = self.value(&node);
            values.push(self.body.snapshot(value));
        }
        for (index, target) in targets.iter().enumerate() {
            let value = values.get(index).copied();
            let value = value.unwrap_or_else(|| self.body.literal(Literal::Nil));
            self.assign_target(target, value);
        }
        self.finish(Op::NewArray(values), dest);
    }

    pub(super) fn assign_to(&mut self, node: &Node, value: Var) {
        if let Some(target) = self.target(node) {
            self.assign_target(&target, value);
        }
    }

    /// Gives none for what discards its value, such as a bare `*`.
    fn target(&mut self, node: &Node) -> Option<Target> {
        if let Some(splat) = node.as_splat_node() {
            return self.target(&splat.expression()?);
        }
        match node.as_multi_target_node() {
            Some(list) => {
                Some(Target::List(self.target_list(&list.lefts(), list.rest(), &list.rights())))
            }
            None => self.target_place(node).map(Target::Place),
        }
    }

    fn target_list(
        &mut self,
        lefts: &NodeList,
        rest: Option<Node>,
        rights: &NodeList,
    ) -> TargetList {
        TargetList {
            leading: lefts.iter().filter_map(|node| self.target(&node)).collect(),
            rest: rest.and_then(|node| self.target(&node)).map(Box::new),
            trailing: rights.iter().filter_map(|node| self.target(&node)).collect(),
        }
    }

    fn assign_target(&mut self, target: &Target, value: Var) {
        match target {
            Target::List(list) => self.destructure(list, value),
            Target::Place(place) => {
                self.if_reachable(place, |this| {
                    this.write(place, value);
                    Op::Copy(value)
                });
            }
        }
    }

    fn destructure(&mut self, targets: &TargetList, value: Var) {
        let array = self.primitive("destructure", &[value]);
        // An assignment may change the Array, so every item is read first.
        let mut assignments = Vec::new();
        for (index, target) in (0..).zip(&targets.leading) {
            let index = self.body.integer(index);
            assignments.push((target, self.primitive("array_entry", &[array, index])));
        }
        if targets.rest.is_some() || !targets.trailing.is_empty() {
            let before = self.body.integer(targets.leading.len() as i64);
            let after = self.body.integer(targets.trailing.len() as i64);
            if let Some(rest) = &targets.rest {
                assignments.push((rest, self.primitive("array_middle", &[array, before, after])));
            }
            for (index, target) in (0..).zip(&targets.trailing) {
                let args = [array, before, after, self.body.integer(index)];
                assignments.push((target, self.helper("trailing_item", &args)));
            }
        }
        for (target, item) in assignments {
            self.assign_target(target, item);
        }
    }
}

/// Whether an element of an Array literal always stands for one item.
pub fn is_single_value(node: &Node) -> bool {
    !matches!(node, Node::SplatNode { .. } | Node::KeywordHashNode { .. })
}
