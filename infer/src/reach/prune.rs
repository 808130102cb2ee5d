//! Rewrites the core's HIR to what is reached.

use rustc_hash::FxHashSet;
use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{
    Block, BlockId, Body, BodyId, Exit, Instr, Literal, Op, OpenTarget, Var,
};
use spinel_frontend::ids::IdVec;
use spinel_frontend::names::Name;
use spinel_frontend::primitives::PrimitiveId;
use spinel_frontend::program::{Program, TrimmedCore};
use spinel_frontend::tidy;

use super::solver::Reached;

pub fn keep_all(program: &mut Program) {
    let guard = primitive(program, "is_wanted");
    answer_whether_trimmed(program, Literal::False);
    for id in core_bodies(program) {
        let body = &mut program.bodies[id];
        if body.kind.runs_once() && settle_guards(body, guard, |_| true) {
            tidy(body);
        }
    }
}

pub fn keep_reached(program: &mut Program, reached: &Reached) {
    let (guard, trap) = (primitive(program, "is_wanted"), primitive(program, "trimmed_away"));
    answer_whether_trimmed(program, Literal::True);
    let mut idle = FxHashSet::default();
    // A class body comes after the body that opens it.
    for id in core_bodies(program).into_iter().rev() {
        let is_builtin = |name| Builtin::named(program.names.bytes(name)).is_some();
        let is_needless = |op: &Op| match *op {
            Op::Def { body, .. } => !reached.found.contains(&body),
            Op::Open { target: OpenTarget::Singleton(_), body } => idle.contains(&body),
            Op::Open {
                target: OpenTarget::Class { name, .. } | OpenTarget::Module { name, .. },
                body,
            } => idle.contains(&body) && is_builtin(name),
            _ => false,
        };
        let body = &mut program.bodies[id];
        let Some(started) = reached.bodies.get(&id) else {
            empty(body, trap);
            continue;
        };
        settle_guards(body, guard, |name| reached.wanted.contains(&name));
        cut(body, started, trap);
        read_as_nil(body, |name| reached.hidden.get(&name) == Some(&false));
        tidy(body);
        if body.kind.runs_once() {
            drop_definitions(body, is_needless);
            if body.blocks.values().flat_map(|block| &block.instrs).all(|instr| is_pure(&instr.op))
            {
                idle.insert(id);
            }
        }
    }
    let files = program.files.values().filter(|file| file.is_core).map(|file| file.main);
    let bodies = linked(program, files.filter(|id| !idle.contains(id)).collect());
    program.trimmed_core = Some(TrimmedCore { bodies, busy: reached.busy.clone() });
}

fn answer_whether_trimmed(program: &mut Program, answer: Literal) {
    let question = primitive(program, "is_core_trimmed");
    let blocks = program.bodies.values_mut().flat_map(|body| body.blocks.values_mut());
    for instr in blocks.flat_map(|block| &mut block.instrs) {
        if matches!(instr.op, Op::Primitive(id, _) if id == question) {
            instr.op = Op::Literal(answer.clone());
        }
    }
}

fn primitive(program: &Program, name: &str) -> PrimitiveId {
    program.primitives.find(name).expect("the runtime declares it")
}

fn core_bodies(program: &Program) -> Vec<BodyId> {
    program.bodies.ids().filter(|&id| program.is_core(id)).collect()
}

fn is_pure(op: &Op) -> bool {
    matches!(op, Op::Literal(_) | Op::Copy(_) | Op::SelfValue | Op::Scope)
}

/// A guard ends its block: a Symbol, the test of it, and a branch. Says whether there were any.
fn settle_guards(body: &mut Body, guard: PrimitiveId, is_wanted: impl Fn(Name) -> bool) -> bool {
    let mut has_guards = false;
    for block in body.blocks.values_mut() {
        if let [.., symbol, test] = &mut block.instrs[..]
            && let (&Op::Literal(Literal::Symbol(name)), &Op::Primitive(id, _)) =
                (&symbol.op, &test.op)
            && let Exit::Branch { then, otherwise, .. } = block.exit
            && id == guard
        {
            block.instrs.truncate(block.instrs.len() - 2);
            block.exit = Exit::Jump(if is_wanted(name) { then } else { otherwise });
            has_guards = true;
        }
    }
    has_guards
}

fn trap_block(body: &Body, trap: PrimitiveId) -> Block {
    let instr = Instr { dest: None, op: Op::Primitive(trap, Vec::new()), span: body.span };
    Block { instrs: vec![instr], exit: Exit::Unreachable, exit_span: body.span, handler: None }
}

/// The parameters stay, for reflection and for the errors of calls that do not fit.
fn empty(body: &mut Body, trap: PrimitiveId) {
    body.blocks = [trap_block(body, trap)].into_iter().collect();
    body.handlers = IdVec::default();
    body.takes_frame = false;
}

fn cut(body: &mut Body, started: &IdVec<BlockId, usize>, trap: PrimitiveId) {
    let trap = body.blocks.push(trap_block(body, trap));
    for (block, &count) in body.blocks.values_mut().zip(started.values()) {
        if count <= block.instrs.len() {
            block.instrs.truncate(count);
            block.exit = Exit::Jump(trap);
        }
    }
}

/// A variable that nothing assigns has no slot, and each read of it would search for one.
fn read_as_nil(body: &mut Body, is_unassigned: impl Fn(Name) -> bool) {
    for instr in body.blocks.values_mut().flat_map(|block| &mut block.instrs) {
        if matches!(instr.op, Op::IvarGet { name, .. } if is_unassigned(name)) {
            instr.op = Op::Literal(Literal::Nil);
        }
    }
}

fn drop_definitions(body: &mut Body, is_needless: impl Fn(&Op) -> bool) {
    for block in body.blocks.values_mut() {
        for instr in block.instrs.iter_mut().filter(|instr| is_needless(&instr.op)) {
            instr.op = Op::Literal(Literal::Nil);
        }
    }
    let mut used: FxHashSet<Var> = FxHashSet::default();
    for block in body.blocks.values() {
        block.instrs.iter().for_each(|instr| instr.op.for_each_use(|var| used.extend([var])));
        block.exit.for_each_use(|var| used.extend([var]));
    }
    for block in body.blocks.values_mut() {
        let is_used = |instr: &Instr| instr.dest.is_some_and(|dest| used.contains(&dest));
        block.instrs.retain(|instr| !is_pure(&instr.op) || is_used(instr));
    }
}

/// These bodies, and all that they refer to.
fn linked(program: &Program, mut bodies: Vec<BodyId>) -> Vec<BodyId> {
    let mut next = 0;
    while let Some(&id) = bodies.get(next) {
        for instr in program.bodies[id].blocks.values().flat_map(|block| &block.instrs) {
            if let Op::Def { body, .. } | Op::Open { body, .. } | Op::Closure { body, .. } =
                instr.op
            {
                bodies.push(body);
            }
        }
        next += 1;
    }
    bodies.sort();
    bodies.dedup();
    bodies
}
