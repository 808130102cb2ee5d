//! The calls that look at their caller, known by name.

use ruby_prism::{CallNode, Node};

use crate::syntax::{argument_list, has_receiver_named, is_function_call};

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

pub fn frame_need(call: &CallNode) -> FrameNeed {
    let name = call.name().as_slice();
    let arguments = argument_list(call.arguments());
    if !matches!(name, b"send" | b"__send__" | b"public_send") {
        return need_by_name(call, name, &arguments);
    }
    match arguments.first().and_then(|first| first.as_symbol_node()) {
        Some(symbol) => need_by_name(call, symbol.unescaped(), &arguments[1..]),
        None => FrameNeed::Nothing,
    }
}

fn need_by_name(call: &CallNode, name: &[u8], arguments: &[Node]) -> FrameNeed {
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
        b"binding" | b"local_variables" | b"eval" if is_function_call(call) => FrameNeed::Locals,
        b"private" | b"public" | b"protected" | b"module_function" | b"block_given?"
            if may_have_none && is_function_call(call) =>
        {
            FrameNeed::Scope
        }
        b"attr" | b"attr_reader" | b"attr_writer" | b"attr_accessor" | b"define_method"
        | b"using" | b"__method__" | b"__callee__" | b"__dir__" | b"require_relative"
        | b"autoload" | b"autoload?" | b"lambda"
            if is_function_call(call) =>
        {
            FrameNeed::Scope
        }
        _ => FrameNeed::Nothing,
    }
}
