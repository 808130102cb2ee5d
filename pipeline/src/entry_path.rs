//! Keeps the folder of the build out of an executable that has no use for it.

use spinel_frontend::hir::{Body, BodyId, Literal, Op, Target};
use spinel_frontend::program::Program;

/// The methods through which a file can learn its own absolute path, or be found by it.
const ASKING_METHODS: [&[u8]; 4] = [b"__dir__", b"absolute_path", b"load", b"require_relative"];

/// Leaves the entry with only the path that it was given by, unless the program may ask for more.
/// Other files are known by their absolute paths, as in CRuby, and so may refer to it by its own.
pub fn forget_if_unused(program: &mut Program) {
    let Some(entry) = program.entry else { return };
    let is_alone = program.files.iter().all(|(id, file)| id == entry || file.has_core_dialect());
    let mut bodies = program.files[entry].bodies.clone().map(|id| &program.bodies[BodyId(id)]);
    if is_alone && !bodies.any(|body| asks(program, body)) {
        let file = &mut program.files[entry];
        file.real_path.clone_from(&file.path);
    }
}

fn asks(program: &Program, body: &Body) -> bool {
    let is_asking = |name| ASKING_METHODS.contains(&program.names.bytes(name));
    body.blocks.values().flat_map(|block| &block.instrs).any(|instr| match &instr.op {
        Op::Call(call) if call.loads == program.entry => true,
        Op::Call(call) => matches!(call.target, Target::Method { name, .. } if is_asking(name)),
        Op::Literal(Literal::Symbol(name)) => is_asking(*name),
        _ => false,
    })
}
