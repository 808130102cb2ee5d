//! Sends the calls that a refinement may take over through the runtime's refined lookup.
//!
//! Runs once every file is lowered, because a refinement is usually in another file than its
//! uses. Only calls of a refined name, in a file that has `using` or `refine`, pay anything.

use rustc_hash::FxHashSet;

use crate::hir::{Body, BodyId, Call, CallStyle, Instr, Literal, Op, Target};
use crate::names::Name;
use crate::program::{File, Program};

#[derive(Default)]
struct RefinedNames {
    known: FxHashSet<Name>,
    /// Some refinement is out of sight, or gets methods in another way than by `def` or `alias`.
    has_others: bool,
}

pub fn apply_to_program(program: &mut Program) {
    apply(program, RefinedNames::default(), false);
}

/// Evaluated code may use any refinement of the running program.
pub fn apply_to_text(text: &mut Program, starts_refined: bool) {
    apply(text, RefinedNames { has_others: true, ..RefinedNames::default() }, starts_refined);
}

fn apply(program: &mut Program, mut names: RefinedNames, starts_refined: bool) {
    let files: Vec<Vec<BodyId>> = (program.files.iter())
        .map(|(_, file)| user_bodies(file))
        .filter(|bodies| {
            starts_refined || bodies.iter().any(|&body| activates_refinements(program, body))
        })
        .collect();
    names.known.extend(["send", "__send__", "public_send"].map(|name| program.names.intern(name)));
    for &body in files.iter().flatten() {
        for block in refine_blocks(program, &program.bodies[body]) {
            collect_names(program, block, &mut names);
        }
    }
    for &body in files.iter().flatten() {
        redirect_calls(program, body, &names);
    }
}

fn user_bodies(file: &File) -> Vec<BodyId> {
    file.bodies.clone().filter(|_| !file.is_core).map(BodyId).collect()
}

fn instrs(body: &Body) -> impl Iterator<Item = &Instr> {
    body.blocks.iter().flat_map(|(_, block)| &block.instrs)
}

/// The call and its name, if it has no receiver.
fn function_call<'a>(program: &'a Program, instr: &'a Instr) -> Option<(&'a Call, &'a [u8])> {
    let Op::Call(call) = &instr.op else { return None };
    let Target::Method { name, style: CallStyle::Implicit, .. } = call.target else { return None };
    Some((call, program.names.bytes(name)))
}

fn activates_refinements<'a>(program: &'a Program, body: BodyId) -> bool {
    // The Symbol is for `send(:using, ...)`.
    let name_in = |instr: &'a Instr| match (function_call(program, instr), &instr.op) {
        (Some((_, name)), _) => Some(name),
        (_, Op::Literal(Literal::Symbol(name))) => Some(program.names.bytes(*name)),
        _ => None,
    };
    instrs(&program.bodies[body])
        .filter_map(name_in)
        .any(|name| matches!(name, b"using" | b"refine"))
}

fn refine_blocks(program: &Program, body: &Body) -> Vec<BodyId> {
    let closure_in = |var| {
        instrs(body).find_map(|instr| match instr.op {
            Op::Closure { body, .. } if instr.dest == Some(var) => Some(body),
            _ => None,
        })
    };
    instrs(body)
        .filter_map(|instr| function_call(program, instr))
        .filter(|(_, name)| *name == b"refine")
        .filter_map(|(call, _)| closure_in(call.block?))
        .collect()
}

fn collect_names(program: &Program, block: BodyId, names: &mut RefinedNames) {
    for instr in instrs(&program.bodies[block]) {
        match instr.op {
            Op::Def { name, .. } | Op::Alias { new: name, .. } => {
                names.known.insert(name);
            }
            Op::Closure { body, .. } => collect_names(program, body, names),
            _ => {
                let name = function_call(program, instr).map(|(_, name)| name);
                names.has_others |= name.is_some_and(|name| !sets_visibility(name));
            }
        }
    }
}

fn sets_visibility(name: &[u8]) -> bool {
    matches!(name, b"private" | b"protected" | b"public")
}

/// Each such call comes to run the callee that the primitive `refined_callee` finds.
fn redirect_calls(program: &mut Program, body: BodyId, names: &RefinedNames) {
    let Some(lookup) = program.primitives.find("refined_callee") else { return };
    let Body { blocks, vars, .. } = &mut program.bodies[body];
    for block in blocks.values_mut() {
        for mut instr in std::mem::take(&mut block.instrs) {
            if let Op::Call(call) = &mut instr.op
                && let Target::Method { name, style, sealed: false } = call.target
                && (names.has_others || names.known.contains(&name))
                && !is_load_time_call(program.names.bytes(name), call)
            {
                let mut emit = |op| {
                    let dest = vars.push(None);
                    block.instrs.push(Instr { dest: Some(dest), op, span: instr.span });
                    dest
                };
                let caller = match style {
                    CallStyle::Explicit => Op::SelfValue,
                    CallStyle::Implicit | CallStyle::Variable => Op::Literal(Literal::Undefined),
                };
                let (scope, name) = (emit(Op::Scope), emit(Op::Literal(Literal::Symbol(name))));
                let args = vec![scope, call.receiver, name, emit(caller)];
                call.target = Target::Callee(emit(Op::Primitive(lookup, args)));
            }
            block.instrs.push(instr);
        }
    }
}

/// Inference must still see the calls that load files and make refinements.
fn is_load_time_call(name: &[u8], call: &Call) -> bool {
    call.loads.is_some() || matches!(name, b"using" | b"refine")
}
