//! Decides whether a program's loops must look out for signals and for other threads' turns.
//!
//! A call looks out for them anyway. In a loop with no call that does not, a signal that would end
//! the program still does, after a second.

use spinel_frontend::hir::{Body, Op, Target, Var};
use spinel_frontend::program::Program;

pub fn may_be_interrupted(program: &Program) -> bool {
    let mut own = program.bodies.iter().filter(|(id, _)| !program.is_core(*id));
    own.any(|(_, body)| expects_interruptions(program, body))
}

fn expects_interruptions(program: &Program, body: &Body) -> bool {
    let instrs = || body.blocks.values().flat_map(|block| &block.instrs);
    let mut thread_classes: Vec<Var> = Vec::new();
    let mut thread_queries = 0;
    for instr in instrs() {
        match &instr.op {
            Op::ConstGet { name, .. } => match program.names.bytes(*name) {
                b"Interrupt" | b"SignalException" => return true,
                b"Thread" => thread_classes.extend(instr.dest),
                _ => {}
            },
            Op::Call(call) if let Target::Method { name, .. } = call.target => {
                match program.names.bytes(name) {
                    b"trap" => return true,
                    b"current" | b"main" if thread_classes.contains(&call.receiver) => {
                        thread_queries += 1;
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    // Many libraries name Thread only for its local variables.
    thread_classes.len() > thread_queries
}
