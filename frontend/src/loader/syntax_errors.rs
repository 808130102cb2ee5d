//! What stops a parsed text from being lowered: Prism's errors, and nesting past the limit.

use std::ops::Range;

use ruby_prism::{self as prism, Node, ParseResult, Visit};

use crate::lower::Problem;

/// Later errors mostly follow from earlier ones, and each costs a pass over the text to show.
const MAX_ERRORS: usize = 20;
/// Passes over the tree recurse. Prism has the same limit, but not on the chains that it builds
/// in a loop, such as `a + b + c`.
const MAX_DEPTH: usize = 10_000;
const TOO_DEEP: &str = "nesting too deep";

/// Gives the tree back if it can be lowered.
pub fn checked(parsed: ParseResult<'_>) -> Result<ParseResult<'_>, Vec<Problem>> {
    let mut depth = Depth::default();
    depth.visit(&parsed.node());
    let problems = match depth.excess {
        Some(range) => {
            // Freeing the tree would recurse as deeply.
            std::mem::forget(parsed);
            return Err(vec![Problem { message: TOO_DEEP.into(), range }]);
        }
        None => parser_errors(&parsed),
    };
    if problems.is_empty() { Ok(parsed) } else { Err(problems) }
}

fn parser_errors(parsed: &ParseResult) -> Vec<Problem> {
    let problem_of = |error: prism::Diagnostic| Problem {
        message: String::from_utf8_lossy(error.message()).into_owned(),
        range: error.location().start()..error.location().end(),
    };
    let mut problems: Vec<Problem> = parsed.errors().take(MAX_ERRORS).map(problem_of).collect();
    problems.dedup();
    if problems.first().is_some_and(|first| first.message == TOO_DEEP) {
        problems.truncate(1);
    }
    problems
}

#[derive(Default)]
struct Depth {
    open_links: usize,
    /// The start of the first node that is too deep.
    excess: Option<Range<u32>>,
}

impl Depth {
    fn descend(&mut self, node: &Node, visit: impl FnOnce(&mut Self)) {
        if self.open_links == MAX_DEPTH {
            let start = node.location().start();
            self.excess.get_or_insert(start..start + 1);
            return;
        }
        self.open_links += 1;
        visit(self);
        self.open_links -= 1;
    }
}

/// Counts the kinds of node that can be the links of a chain.
macro_rules! count_links {
    ($($visit:ident($kind:ident))*) => {$(
        fn $visit(&mut self, node: &prism::$kind<'pr>) {
            self.descend(&node.as_node(), |depth| prism::$visit(depth, node));
        }
    )*};
}

impl<'pr> Visit<'pr> for Depth {
    count_links! {
        visit_alternation_pattern_node(AlternationPatternNode)
        visit_and_node(AndNode)
        visit_call_node(CallNode)
        visit_capture_pattern_node(CapturePatternNode)
        visit_constant_path_node(ConstantPathNode)
        visit_if_node(IfNode)
        visit_or_node(OrNode)
        visit_rescue_modifier_node(RescueModifierNode)
        visit_rescue_node(RescueNode)
        visit_unless_node(UnlessNode)
        visit_until_node(UntilNode)
        visit_while_node(WhileNode)
    }
}
