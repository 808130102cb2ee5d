//! Walks a program's syntax, and puts text around parts of it. No line moves.

use std::cmp::Reverse;
use std::ops::Range;

use ruby_prism::{Node, StatementsNode, Visit};

use crate::reduce::parses;

/// Text to put before and after a range. The ranges of two edits nest, or are apart.
#[derive(Clone)]
pub struct Edit {
    pub range: Range<usize>,
    pub before: String,
    pub after: String,
}

impl Edit {
    /// Runs a statement just ahead of the code in the range, which keeps its value.
    pub fn ahead_of(range: Range<usize>, statement: &str) -> Edit {
        Edit { range, before: format!("({statement}; "), after: ")".to_owned() }
    }

    /// Runs statements before all of the program, but after its magic comments.
    pub fn prelude(source: &[u8], statements: &str) -> Edit {
        let start = ruby_prism::parse(source).node().location().start() as usize;
        Edit { range: start..source.len(), before: format!("{statements}; "), after: String::new() }
    }

    pub fn fits(&self, source: &[u8]) -> bool {
        parses(&apply(source, [self]))
    }
}

/// Of edits with one range, the first goes outermost.
pub fn apply<'a>(source: &[u8], edits: impl IntoIterator<Item = &'a Edit>) -> Vec<u8> {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| (edit.range.start, Reverse(edit.range.end)));
    let closings = edits.iter().rev().map(|edit| (edit.range.end, &edit.after));
    let openings = edits.iter().map(|edit| (edit.range.start, &edit.before));
    let mut insertions: Vec<_> = closings.chain(openings).collect();
    insertions.sort_by_key(|(offset, _)| *offset);
    let (mut result, mut position) = (Vec::new(), 0);
    for (offset, text) in insertions {
        result.extend([&source[position..offset], text.as_bytes()].concat());
        position = offset;
    }
    [&result, &source[position..]].concat()
}

pub fn range_of(node: &Node) -> Range<usize> {
    node.location().start() as usize..node.location().end() as usize
}

pub fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The first statement of a method, a block or a lambda.
pub fn head_of<'pr>(node: &Node<'pr>) -> Option<Node<'pr>> {
    let body = (node.as_def_node().map(|method| method.body()))
        .or_else(|| node.as_block_node().map(|block| block.body()))
        .or_else(|| node.as_lambda_node().map(|lambda| lambda.body()))??;
    let statements = body.as_statements_node().or_else(|| body.as_begin_node()?.statements())?;
    statements.body().first()
}

/// Shows each node to `see`, with the nodes around it, outermost first.
pub fn walk(source: &[u8], see: impl FnMut(&Node, &[Node])) {
    let parsed = ruby_prism::parse(source);
    Walker { around: Vec::new(), see }.visit(&parsed.node());
}

struct Walker<'pr, F> {
    around: Vec<Node<'pr>>,
    see: F,
}

impl<'pr, F: FnMut(&Node, &[Node])> Visit<'pr> for Walker<'pr, F> {
    fn visit_branch_node_enter(&mut self, node: Node<'pr>) {
        if node.as_statements_node().is_none() {
            (self.see)(&node, &self.around);
        }
        self.around.push(node);
    }

    fn visit_branch_node_leave(&mut self) {
        self.around.pop();
    }

    fn visit_leaf_node_enter(&mut self, node: Node<'pr>) {
        (self.see)(&node, &self.around);
    }

    // The hooks above miss a list of statements where its type is fixed.
    fn visit_statements_node(&mut self, node: &StatementsNode<'pr>) {
        (self.see)(&node.as_node(), &self.around);
        ruby_prism::visit_statements_node(self, node);
    }
}

#[cfg(test)]
mod tests {
    use super::{Edit, apply};

    #[test]
    fn edits_nest_and_abut() {
        let edit =
            |range, name: &str| Edit { range, before: format!("{name}("), after: ")".to_owned() };
        let edits = [edit(1..2, "c"), edit(0..1, "b"), edit(0..2, "a"), edit(1..2, "d")];
        assert_eq!(apply(b"xy", &edits), b"a(b(x)c(d(y)))");
    }
}
