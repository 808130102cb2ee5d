//! The calls that look at their caller, known by name.

use ruby_prism::{CallNode, Node};

use crate::hir::BodyKind;
use crate::syntax::{argument_list, has_receiver_named, is_function_call, match_node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FrameNeed {
    Nothing,
    /// The caller's `$~`.
    LastMatch,
    /// The caller's self, lexical scope, block and path.
    Scope,
    /// All of those, and its locals.
    Locals,
}

/// `home` is the kind of the nearest body around the call that is not a block.
pub fn frame_need(call: &CallNode, home: BodyKind) -> FrameNeed {
    let name = call.name().as_slice();
    let arguments = argument_list(call.arguments());
    if !matches!(name, b"send" | b"__send__" | b"public_send") {
        return need_by_name(call, name, &arguments, is_function_call(call));
    }
    let Some((sent, arguments)) = arguments.split_first() else { return FrameNeed::Nothing };
    match_node!(sent, {
        as_symbol_node(symbol) => need_by_name(call, symbol.unescaped(), arguments, true),
        as_string_node(string) => need_by_name(call, string.unescaped(), arguments, true),
        // As in `send(visibility)`. In a method, where `send` is hot, that would change nothing.
        _ => match home != BodyKind::Method && is_function_call(call) && arguments.is_empty() {
            true => FrameNeed::Scope,
            false => FrameNeed::Nothing,
        },
    })
}

fn need_by_name(
    call: &CallNode,
    name: &[u8],
    arguments: &[Node],
    reaches_private: bool,
) -> FrameNeed {
    let has_arguments = !arguments.is_empty();
    let may_have_none = arguments.iter().all(|argument| argument.as_splat_node().is_some());
    match name {
        b"last_match" => FrameNeed::LastMatch,
        b"instance_eval" | b"class_eval" | b"module_eval" if has_arguments => FrameNeed::Locals,
        b"nesting" | b"constants" | b"used_modules" | b"used_refinements"
            if has_receiver_named(call, b"Module") =>
        {
            FrameNeed::Scope
        }
        b"binding" | b"local_variables" | b"eval" if reaches_private => FrameNeed::Locals,
        b"private" | b"public" | b"protected" | b"module_function" | b"block_given?"
            if may_have_none && reaches_private =>
        {
            FrameNeed::Scope
        }
        b"attr" | b"attr_reader" | b"attr_writer" | b"attr_accessor" | b"define_method"
        | b"using" | b"__method__" | b"__callee__" | b"__dir__" | b"require_relative"
        | b"autoload" | b"autoload?" | b"lambda"
            if reaches_private =>
        {
            FrameNeed::Scope
        }
        _ => FrameNeed::Nothing,
    }
}
