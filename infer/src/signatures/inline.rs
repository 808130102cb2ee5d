//! Finds the signatures that a Ruby file has in `#:` comments.

use std::ops::Range;

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{Block, Body, Instr, Literal, Op, Target};
use spinel_frontend::program::Program;

use crate::world::{ClassId, Role, World};

const MARK: &str = "#:";
const CONTINUATION: &str = "#|";

pub fn has_any(text: &str) -> bool {
    text.contains(MARK)
}

/// The text of each signature in the comments right above the line that holds `offset`.
pub fn above(text: &str, offset: usize) -> Vec<Range<usize>> {
    let mut end = line_start(text, offset);
    let (mut found, mut continued_to) = (Vec::new(), None);
    while end > 0 {
        let start = line_start(text, end - 1);
        let comment = text[start..end].trim_start();
        if comment.starts_with(CONTINUATION) {
            continued_to.get_or_insert(end);
        } else if comment.starts_with('#') {
            let last = continued_to.take().unwrap_or(end);
            found.extend(signature(text, end - comment.len()..last));
        } else {
            break;
        }
        end = start;
    }
    found
}

/// The text of the signature that is all that follows `offset` on its line.
pub fn after(text: &str, offset: usize) -> Option<Range<usize>> {
    let rest = text.get(offset..)?.lines().next()?;
    let end = offset + rest.len();
    signature(text, end - rest.trim_start().len()..end)
}

/// The text of the type that ends the first line of a `def`.
pub fn result_of(text: &str, body: &Body) -> Option<Range<usize>> {
    let start = body.span.start as usize;
    let head = text.get(start..)?.lines().next()?;
    let mark = head.rfind(MARK).filter(|&mark| !head[mark..].contains(['"', '\'']))?;
    after(text, start + mark)
}

/// RDoc's directives, such as `#:nodoc:`, are not signatures.
fn signature(text: &str, comment: Range<usize>) -> Option<Range<usize>> {
    let rest = text[comment.clone()].strip_prefix(MARK)?;
    let is_directive = rest.trim_start().starts_with(':') || rest.starts_with(char::is_lowercase);
    (!is_directive).then_some(comment.start + MARK.len()..comment.end)
}

fn line_start(text: &str, offset: usize) -> usize {
    text.as_bytes()[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |index| index + 1)
}

/// The instance variables that an instruction assigns, or makes attributes of.
pub fn variables_of(program: &Program, world: &World, block: &Block, instr: &Instr) -> Vec<String> {
    let call = match &instr.op {
        Op::IvarSet { name, .. } => return vec![program.names.text(*name).into_owned()],
        Op::Call(call) => call,
        _ => return Vec::new(),
    };
    let Target::Method { name, .. } = call.target else { return Vec::new() };
    let method = world.lookup_core(ClassId::of(Builtin::Module), name);
    let role = method.and_then(|method| Role::of_method(program, method));
    if !matches!(role, Some(Role::Attribute { .. })) {
        return Vec::new();
    }
    let is_argument =
        |instr: &&Instr| instr.dest.is_some_and(|var| call.args.positional.contains(&var));
    let names = block.instrs.iter().filter(is_argument).filter_map(|instr| match instr.op {
        Op::Literal(Literal::Symbol(name)) => Some(format!("@{}", program.names.text(name))),
        _ => None,
    });
    names.collect()
}
