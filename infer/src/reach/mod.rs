//! Finds the part of the core library that a closed program can run, and removes the rest.
//!
//! Unlike `analysis`, this is a proof and not a prediction. It interprets the core abstractly, from
//! its start-up code, from the program's code and from what the C runtime calls back. The program's
//! own code all counts as running, and whatever it or C is handed has *escaped*: it may turn up
//! wherever a value is unknown.
//!
//! Invariant: what cannot be followed, such as a lookup by a computed name, keeps the whole core.
//! A fault here shows as a trap where a path was removed, or as a missing method or constant.

mod activations;
mod arguments;
mod body;
mod broadcasts;
mod busy;
mod calls;
mod constants;
mod definitions;
mod escapes;
mod instructions;
mod lookup;
mod modules;
mod names;
mod narrowing;
mod own_code;
mod places;
mod primitives;
mod prune;
mod solver;
mod storage;
mod values;

use rustc_hash::FxHashSet;
use spinel_frontend::hir::BodyId;
use spinel_frontend::program::Program;

use solver::Solver;

/// Why a program has the whole core.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Obstacle {
    /// This body looks up a method, a constant or a global by a name that is computed.
    ComputedName(BodyId),
    /// This body lists or rearranges the core's own definitions.
    Reflection(BodyId),
    /// It reaches so much that compiling its own core would not repay the time.
    Size,
}

impl Obstacle {
    pub fn describe(self, program: &Program) -> String {
        let name = |body: BodyId| program.names.text(program.bodies[body].name);
        match self {
            Obstacle::ComputedName(body) => {
                format!("`{}` may be given a computed name", name(body))
            }
            Obstacle::Reflection(body) => format!("`{}` may reflect on it", name(body)),
            Obstacle::Size => "the program reaches much of it".to_owned(),
        }
    }
}

/// Leaves the program with the core that it reaches, or else unchanged.
pub fn trim_core(program: &mut Program) -> Result<(), Obstacle> {
    let reached = Solver::new(program).solve()?;
    prune::keep_reached(program, &reached);
    Ok(())
}

/// Makes every start-up statement of the core unconditional.
pub fn keep_core(program: &mut Program) {
    prune::keep_all(program);
}

/// A guess at the bodies that the whole core runs as a program starts and ends.
pub fn start_up_bodies(program: &Program) -> FxHashSet<BodyId> {
    let mut solver = Solver::new(program);
    solver.is_proof = false;
    // What it has reached by the time of a limit will do.
    let _ = solver.run_to_fixpoint();
    solver.reached.bodies.into_keys().collect()
}
