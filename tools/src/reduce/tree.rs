//! A program's syntax tree, reduced to the ranges of text that can be cut or moved.

use std::ops::Range;

use ruby_prism::{Node, Visit};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A list of statements.
    Statements,
    /// A list whose items are separated by commas.
    List,
    /// `when`, `in`, `else`, `rescue` or `ensure`, with its body.
    Clause,
    Other,
}

pub struct Piece {
    pub range: Range<usize>,
    pub shape: Shape,
    pub depth: usize,
    pub parent: Option<usize>,
}

#[derive(Default)]
struct Collector {
    pieces: Vec<Piece>,
    open: Vec<usize>,
}

/// Every node, each before those inside it.
pub fn pieces(source: &[u8]) -> Vec<Piece> {
    let mut collector = Collector::default();
    collector.visit(&ruby_prism::parse(source).node());
    collector.pieces
}

pub fn parses(source: &[u8]) -> bool {
    ruby_prism::parse(source).is_success()
}

impl Collector {
    fn enter(&mut self, node: &Node) {
        let shape = match node {
            Node::StatementsNode { .. } => Shape::Statements,
            Node::ArgumentsNode { .. }
            | Node::ArrayNode { .. }
            | Node::HashNode { .. }
            | Node::KeywordHashNode { .. } => Shape::List,
            Node::WhenNode { .. } | Node::InNode { .. } | Node::RescueNode { .. } => Shape::Clause,
            _ => Shape::Other,
        };
        let range = node.location().start() as usize..node.location().end() as usize;
        self.pieces.push(Piece {
            range,
            shape,
            depth: self.open.len(),
            parent: self.open.last().copied(),
        });
        self.open.push(self.pieces.len() - 1);
    }
}

impl<'pr> Visit<'pr> for Collector {
    fn visit_branch_node_enter(&mut self, node: Node<'pr>) {
        self.enter(&node);
    }

    fn visit_branch_node_leave(&mut self) {
        self.open.pop();
    }

    fn visit_leaf_node_enter(&mut self, node: Node<'pr>) {
        self.enter(&node);
    }

    fn visit_leaf_node_leave(&mut self) {
        self.open.pop();
    }

    // The hooks above are not called for a child whose type is fixed, as these two often are.
    fn visit_statements_node(&mut self, node: &ruby_prism::StatementsNode<'pr>) {
        self.enter(&node.as_node());
        ruby_prism::visit_statements_node(self, node);
        self.open.pop();
    }

    fn visit_arguments_node(&mut self, node: &ruby_prism::ArgumentsNode<'pr>) {
        self.enter(&node.as_node());
        ruby_prism::visit_arguments_node(self, node);
        self.open.pop();
    }
}
