//! Small questions about Prism's tree.

use ruby_prism::{ArgumentsNode, CallNode, Node};

/// Picks the first arm whose `as_*_node` conversion succeeds.
macro_rules! match_node {
    ($node:expr, { $($cast:ident($bound:pat) => $arm:expr,)* _ => $default:expr, }) => {
        $(if let Some($bound) = $node.$cast() { $arm } else)* { $default }
    };
}

pub(crate) use match_node;

pub fn argument_list(arguments: Option<ArgumentsNode<'_>>) -> Vec<Node<'_>> {
    arguments.map_or_else(Vec::new, |arguments| arguments.arguments().iter().collect())
}

pub fn is_constant_named(node: &Node, name: &[u8]) -> bool {
    match_node!(node, {
        as_constant_read_node(read) => read.name().as_slice() == name,
        as_constant_path_node(path) => {
            path.parent().is_none() && path.name().is_some_and(|id| id.as_slice() == name)
        },
        _ => false,
    })
}

pub fn has_receiver_named(call: &CallNode, name: &[u8]) -> bool {
    call.receiver().is_some_and(|receiver| is_constant_named(&receiver, name))
}

/// Whether the call is written the way one calls a function of Kernel.
pub fn is_function_call(call: &CallNode) -> bool {
    call.receiver().is_none_or(|receiver| {
        receiver.as_self_node().is_some() || is_constant_named(&receiver, b"Kernel")
    })
}

/// Whether the call is just this name, with no receiver or arguments.
pub fn is_bare_call(call: &CallNode, name: &[u8]) -> bool {
    call.name().as_slice() == name && call.receiver().is_none() && call.arguments().is_none()
}

/// Looks through parentheses that hold one expression.
pub fn sole_statement<'pr>(node: &Node<'pr>) -> Option<Node<'pr>> {
    match_node!(node, {
        as_parentheses_node(parentheses) => parentheses.body(),
        as_embedded_statements_node(embedded) => embedded.statements().map(|list| list.as_node()),
        as_statements_node(list) => list.body().first().filter(|_| list.body().len() == 1),
        _ => None,
    })
}
