//! Decides whether a program's loops must look out for signals and for other threads' turns.
//!
//! A call looks out for them anyway. In a loop with no call that does not, a signal that would end
//! the program still does, after a second.

use std::collections::HashMap;

use spinel_frontend::hir::{Body, Op, OpenTarget, Target, Var};
use spinel_frontend::names::Name;
use spinel_frontend::program::Program;
use spinel_infer::world::Role;

/// What the core library's methods and classes declare, by name.
type Roles = HashMap<Name, Role>;

pub fn may_be_interrupted(program: &Program) -> bool {
    let roles = declared_roles(program);
    let mut own = program.bodies.iter().filter(|(id, _)| !program.is_core(*id));
    own.any(|(_, body)| expects_interruptions(&roles, body))
}

fn declared_roles(program: &Program) -> Roles {
    let core = program.bodies.iter().filter(|(id, _)| program.is_core(*id));
    let instrs = core.flat_map(|(_, body)| body.blocks.values()).flat_map(|block| &block.instrs);
    let roles = instrs.filter_map(|instr| match instr.op {
        Op::Def { name, body, .. } | Op::Open { target: OpenTarget::Class { name, .. }, body } => {
            Some((name, Role::of_body(program, body)?))
        }
        _ => None,
    });
    roles.filter(|(_, role)| matches!(role, Role::Interrupts | Role::Inquiry)).collect()
}

fn expects_interruptions(roles: &Roles, body: &Body) -> bool {
    let mut mentions = 0;
    let mut classes: Vec<Var> = Vec::new();
    let mut inquiries = 0;
    for instr in body.blocks.values().flat_map(|block| &block.instrs) {
        match &instr.op {
            Op::ConstGet { name, .. } if roles.get(name) == Some(&Role::Interrupts) => {
                mentions += 1;
                classes.extend(instr.dest);
            }
            Op::Call(call) if let Target::Method { name, .. } = call.target => {
                match roles.get(&name) {
                    Some(Role::Interrupts) => return true,
                    Some(Role::Inquiry) if classes.contains(&call.receiver) => inquiries += 1,
                    _ => {}
                }
            }
            _ => {}
        }
    }
    // Many libraries name Thread only for its local variables.
    mentions > inquiries
}
