//! Checks the rules that the rest of the compiler relies on.

use super::{BlockId, Body, BodyKind, Instr, Op, Spread};
use crate::ids::IdVec;
use crate::lower::reverse_postorder;
use crate::program::Program;

type Verdict = Result<(), &'static str>;

/// Names the first broken rule, and the body that breaks it.
pub fn verify(program: &Program) -> Result<(), String> {
    program.bodies.iter().try_for_each(|(id, body)| {
        verify_body(program, body).map_err(|rule| {
            format!("{id} at {}:{}: {rule}", program.files[body.file].path, body.span.line)
        })
    })
}

fn require(holds: bool, rule: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(rule) }
}

fn verify_body(program: &Program, body: &Body) -> Verdict {
    verify_graph(body)?;
    let first = body.blocks[BlockId(0)].instrs.first();
    let takes_frame = matches!(first, Some(Instr { op: Op::CallerFrame, .. }));
    require(takes_frame == body.takes_frame, "a body that takes a frame does so first")?;
    require(body.kind == BodyKind::Block || body.captures.is_empty(), "only blocks capture")?;
    let params = &body.params;
    let only_required = params.slots().count() == params.required.len();
    require(!params.forwards || only_required, "a body that forwards has only required slots")?;

    let mut all_declared = true;
    for block in body.blocks.values() {
        let mut check = |var| all_declared &= body.vars.get(var).is_some();
        block.exit.for_each_use(&mut check);
        for instr in &block.instrs {
            instr.op.for_each_use(&mut check);
            instr.dest.into_iter().for_each(&mut check);
            verify_op(program, body, &instr.op)?;
        }
    }
    require(all_declared, "every variable is declared")
}

fn verify_graph(body: &Body) -> Verdict {
    let mut is_jumped_to: IdVec<BlockId, bool> = IdVec::filled(false, body.blocks.len());
    for target in body.blocks.values().flat_map(|block| block.exit.targets()) {
        require(body.blocks.get(target).is_some(), "every jump has a target")?;
        is_jumped_to[target] = true;
    }
    require(!is_jumped_to[BlockId(0)], "nothing jumps to the entry")?;
    let landings_are_private = body.handlers.values().all(|handler| !is_jumped_to[handler.target]);
    require(landings_are_private, "nothing jumps to a handler's target")?;
    require(reverse_postorder(body).len() == body.blocks.len(), "every block is reachable")
}

fn verify_op(program: &Program, body: &Body, op: &Op) -> Verdict {
    match op {
        Op::Closure { body: block, captures, .. } => {
            let block = &program.bodies[*block];
            let fits = block.kind == BodyKind::Block && block.captures.len() == captures.len();
            require(fits, "a closure supplies its block's captures")
        }
        Op::Primitive(id, args) => {
            let fits = program.primitives[*id].params.len() == args.len();
            require(fits, "a primitive gets all its arguments")
        }
        Op::Call(call) => {
            let fits = call.args.spread != Spread::Forwarded || body.params.forwards;
            require(fits, "only a body that forwards passes forwarded arguments")
        }
        _ => Ok(()),
    }
}
