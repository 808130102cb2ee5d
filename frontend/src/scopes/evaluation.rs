//! Strings that `eval` and its relatives are seen to run, which are just more code.
//!
//! The text is a guess. At run time it is compared with the String that arrives.

use ruby_prism::{CallNode, Node, Options, ParseResult, Scope, Version};

use super::ScopeId;
use crate::syntax::{argument_list, is_bare_call, match_node};

#[derive(Clone)]
pub struct Evaluation {
    pub text: Vec<u8>,
    /// The call names this file as the text's own. Other names are left to the evaluator.
    pub is_in_same_file: bool,
    pub first_line: i32,
    /// The names of the caller's locals.
    pub outer_locals: Vec<Vec<u8>>,
    /// The text's own scope, which is that of a block.
    pub scope: ScopeId,
}

impl Evaluation {
    /// Describes the call, if `text_of` knows its source and its other arguments are plain to see.
    pub fn of_call(
        call: &CallNode,
        text_of: impl FnOnce(&Node) -> Option<Vec<u8>>,
    ) -> Option<Self> {
        let mut arguments = argument_list(call.arguments()).into_iter();
        let text = text_of(&arguments.next()?)?;
        let runs_here = match call.name().as_slice() {
            b"eval" => arguments.next().is_none_or(|binding| is_own_binding(&binding)),
            name => name.ends_with(b"_eval"),
        };
        let is_in_same_file = match arguments.next() {
            None => false,
            Some(Node::SourceFileNode { .. }) => true,
            Some(_) => return None,
        };
        let first_line = arguments.next().map_or(Some(1), |node| line(&node))?;
        let (outer_locals, scope) = (Vec::new(), ScopeId::default());
        runs_here.then_some(Self { text, is_in_same_file, first_line, outer_locals, scope })
    }

    pub fn parse<T>(&self, read: impl FnOnce(&ParseResult) -> T) -> T {
        // The last scope is the text's own.
        let scopes = vec![Scope::default().locals(self.outer_locals.clone()), Scope::default()];
        let options = Options::default().version(Version::CRuby4_0).line(self.first_line);
        read(&ruby_prism::parse_with_options(&self.text, &options.scopes(scopes).build()))
    }
}

/// The text of a String literal that interpolates nothing.
pub fn literal_text(node: &Node) -> Option<Vec<u8>> {
    match_node!(node, {
        as_string_node(string) => Some(string.unescaped().to_vec()),
        as_interpolated_string_node(string) => {
            let parts = string.parts().iter().map(|part| literal_text(&part));
            parts.collect::<Option<Vec<_>>>().map(|parts| parts.concat())
        },
        _ => None,
    })
}

fn is_own_binding(node: &Node) -> bool {
    node.as_nil_node().is_some()
        || node.as_call_node().is_some_and(|call| is_bare_call(&call, b"binding"))
}

fn line(node: &Node) -> Option<i32> {
    match_node!(node, {
        as_integer_node(number) => number.value().try_into().ok(),
        as_source_line_node(here) => Some(here.location().start_line()),
        as_call_node(sum) => match (sum.name().as_slice(), &argument_list(sum.arguments())[..]) {
            (b"+", [offset]) => line(&sum.receiver()?)?.checked_add(line(offset)?),
            _ => None,
        },
        _ => None,
    })
}
