//! Finds what in one file's text has to change when it joins others.

use std::collections::BTreeSet;
use std::ops::Range;

use ruby_prism::{self as prism, Node, Visit};

#[derive(Default)]
pub struct Survey {
    pub requires: Vec<Require>,
    /// `__FILE__` and `__dir__`, the second marked true.
    pub locations: Vec<(Range<usize>, bool)>,
    /// Where `.freeze` can go after each plain String literal.
    pub string_ends: Vec<usize>,
    /// The ends of `%w` lists.
    pub word_list_ends: Vec<usize>,
    /// Plain literals, other than heredocs, with their bytes.
    pub strings: Vec<(Range<usize>, Vec<u8>)>,
    pub top_locals: BTreeSet<Vec<u8>>,
    /// Every name that is, or could be taken for, a local variable.
    pub bare_names: BTreeSet<Vec<u8>>,
    pub returns_early: bool,
    top_statements: Vec<Range<usize>>,
    /// The number of methods around the node being visited.
    depth: usize,
}

pub struct Require {
    pub range: Range<usize>,
    pub path: String,
    /// It is a statement of the file's top level, so it runs exactly once, in order.
    pub is_top_level: bool,
}

fn range_of(location: &prism::Location) -> Range<usize> {
    location.start() as usize..location.end() as usize
}

pub fn survey(root: &Node) -> Survey {
    let mut survey = Survey::default();
    if let Some(program) = root.as_program_node() {
        survey.top_locals = program.locals().iter().map(|name| name.as_slice().to_vec()).collect();
        survey.top_statements =
            program.statements().body().iter().map(|node| range_of(&node.location())).collect();
    }
    survey.visit(root);
    survey
}

impl Survey {
    fn visit_embedded(&mut self, parts: &prism::NodeList) {
        parts
            .iter()
            .filter(|part| part.as_string_node().is_none())
            .for_each(|part| self.visit(&part));
    }
}

impl<'pr> Visit<'pr> for Survey {
    fn visit_call_node(&mut self, node: &prism::CallNode<'pr>) {
        let (name, range) = (node.name().as_slice(), range_of(&node.location()));
        let argument = node.arguments().and_then(|list| list.arguments().first()?.as_string_node());
        match (name, node.receiver(), argument) {
            (b"require_relative", None, Some(path)) => {
                let (path, is_top_level) = (
                    String::from_utf8_lossy(path.unescaped()).into_owned(),
                    self.top_statements.contains(&range),
                );
                return self.requires.push(Require { range, path, is_top_level });
            }
            (b"__dir__", None, None) => self.locations.push((range, true)),
            _ if node.is_variable_call() => self.bare_names.extend([name.to_vec()]),
            _ => {}
        }
        prism::visit_call_node(self, node);
    }

    fn visit_local_variable_write_node(&mut self, node: &prism::LocalVariableWriteNode<'pr>) {
        self.bare_names.insert(node.name().as_slice().to_vec());
        prism::visit_local_variable_write_node(self, node);
    }

    fn visit_local_variable_target_node(&mut self, node: &prism::LocalVariableTargetNode<'pr>) {
        self.bare_names.insert(node.name().as_slice().to_vec());
    }

    fn visit_local_variable_or_write_node(&mut self, node: &prism::LocalVariableOrWriteNode<'pr>) {
        self.bare_names.insert(node.name().as_slice().to_vec());
        prism::visit_local_variable_or_write_node(self, node);
    }

    fn visit_source_file_node(&mut self, node: &prism::SourceFileNode<'pr>) {
        self.locations.push((range_of(&node.location()), false));
    }

    fn visit_string_node(&mut self, node: &prism::StringNode<'pr>) {
        let Some(opening) = node.opening_loc() else { return };
        self.string_ends.push(node.location().end() as usize);
        if !opening.as_slice().starts_with(b"<<") {
            self.strings.push((range_of(&node.location()), node.unescaped().to_vec()));
        }
    }

    fn visit_interpolated_string_node(&mut self, node: &prism::InterpolatedStringNode<'pr>) {
        if node.parts().iter().all(|part| part.as_string_node().is_some()) {
            self.string_ends.push(node.location().end() as usize);
        }
        self.visit_embedded(&node.parts());
    }

    fn visit_array_node(&mut self, node: &prism::ArrayNode<'pr>) {
        if node.opening_loc().is_some_and(|opening| opening.as_slice().starts_with(b"%w")) {
            self.word_list_ends.push(node.location().end() as usize);
        }
        prism::visit_array_node(self, node);
    }

    // A literal in a pattern takes no method call, and is never seen as an object.
    fn visit_in_node(&mut self, node: &prism::InNode<'pr>) {
        node.statements().iter().for_each(|statements| self.visit_statements_node(statements));
    }

    fn visit_match_predicate_node(&mut self, node: &prism::MatchPredicateNode<'pr>) {
        self.visit(&node.value());
    }

    fn visit_match_required_node(&mut self, node: &prism::MatchRequiredNode<'pr>) {
        self.visit(&node.value());
    }

    fn visit_def_node(&mut self, node: &prism::DefNode<'pr>) {
        self.depth += 1;
        prism::visit_def_node(self, node);
        self.depth -= 1;
    }

    fn visit_return_node(&mut self, node: &prism::ReturnNode<'pr>) {
        self.returns_early |= self.depth == 0;
        prism::visit_return_node(self, node);
    }
}
