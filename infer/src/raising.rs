//! Finds the core methods that never return.
//!
//! Unlike the rest of this crate, this is relied on: the code after a call of
//! such a method is dropped. Core code always reaches the core's own `raise`.

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::hir::{BlockId, Body, BodyId, BodyKind, Exit, Literal, Op, Target};
use spinel_frontend::names::Name;
use spinel_frontend::program::Program;

/// How long a chain of helpers may lead to the raise.
const ROUNDS: usize = 3;

#[derive(Default)]
pub struct Raisers {
    pub bodies: FxHashSet<BodyId>,
    /// The names of the methods that declare `raise`.
    pub raise_names: FxHashSet<Name>,
    /// The names under which the core defines nothing but methods that never return.
    helper_names: FxHashSet<Name>,
}

impl Raisers {
    pub fn find(program: &Program) -> Raisers {
        let is_core_method =
            |body: &Body| body.kind == BodyKind::Method && program.files[body.file].is_core;
        let methods: Vec<(BodyId, &Body)> =
            program.bodies.iter().filter(|(_, body)| is_core_method(body)).collect();
        let mut raisers = Raisers::default();
        for &(id, body) in &methods {
            if body.declares.is_some_and(|role| program.names.bytes(role) == b"raise") {
                raisers.bodies.insert(id);
                raisers.raise_names.insert(body.name);
            }
        }
        for _ in 0..ROUNDS {
            let mut all_raise: FxHashMap<Name, bool> = FxHashMap::default();
            for &(id, body) in &methods {
                let raises = raisers.bodies.contains(&id) || !raisers.may_return(body);
                raisers.bodies.extend(raises.then_some(id));
                *all_raise.entry(body.name).or_insert(true) &= raises;
            }
            // The user's own method may stand in for one with a public name.
            let is_internal = |name| program.names.bytes(name).contains(&b'_');
            raisers.helper_names.extend(
                all_raise
                    .into_iter()
                    .filter(|&(name, all)| all && is_internal(name))
                    .map(|(name, _)| name),
            );
        }
        raisers
    }

    /// Whether a call of this name is likely to raise, whoever makes it.
    pub fn is_likely(&self, name: Name) -> bool {
        self.raise_names.contains(&name) || self.helper_names.contains(&name)
    }

    fn may_return(&self, body: &Body) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![BlockId(0)];
        while let Some(id) = pending.pop() {
            if seen.insert(id) && !self.raises_in(body, id) {
                if matches!(body.blocks[id].exit, Exit::Return(_)) {
                    return true;
                }
                pending.extend(body.blocks[id].exit.targets());
            }
        }
        !body.handlers.is_empty()
    }

    fn raises_in(&self, body: &Body, block: BlockId) -> bool {
        let instrs = || body.blocks.values().flat_map(|block| &block.instrs);
        let is_builtin = |var| {
            instrs().any(|instr| {
                instr.dest == Some(var) && matches!(instr.op, Op::Literal(Literal::Builtin(_)))
            })
        };
        body.blocks[block].instrs.iter().any(|instr| match &instr.op {
            Op::Call(call) => matches!(call.target, Target::Method { name, .. }
                if self.helper_names.contains(&name) || (self.raise_names.contains(&name) && is_builtin(call.receiver))),
            _ => false,
        })
    }
}
