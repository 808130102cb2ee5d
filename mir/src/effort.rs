//! Shares out the optimiser's effort, so that a large program's code stays a small multiple of its source.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::hir::{BodyId, BodyKind};
use spinel_frontend::ids::IdVec;
use spinel_frontend::program::Program;
use spinel_infer::analysis::{Analysis, Heat, InstanceId};
use spinel_infer::flow::Flows;

/// How many of the user's calls are built with each effort, and how hot they must be for it.
/// Those that are likely to be hottest come first.
const SHARES: [(Effort, u32, Heat); 3] =
    [(Effort::Lavish, 700, 4), (Effort::Full, 2500, Heat::MIN), (Effort::Frugal, 8500, Heat::MIN)];
/// The same for the methods of the core library that are too heavy to inline.
const CORE_SHARES: [(Effort, u32, Heat); 1] = [(Effort::Full, 1000, 4)];
const LEAST_CORE_WEIGHT: u32 = 6;
/// How many instructions of HIR are optimised with nothing predicted.
const BLIND_SHARE: usize = 25_000;
/// Inference foresees nearly all that a program of this many bodies does.
const FORESEEN_BODIES: usize = 200;
/// What an instance costs beside its calls.
const ENTRY_CALLS: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Effort {
    /// The instance gets no function of its own.
    None,
    /// Only iterators and the smallest methods are inlined.
    Frugal,
    Full,
    /// Code outside loops is treated as if it were in one.
    Lavish,
}

pub fn share_out(
    program: &Program,
    flows: &Flows,
    analysis: &Analysis,
    heats: &IdVec<InstanceId, Option<Heat>>,
) -> IdVec<InstanceId, Effort> {
    let mut ranked: Vec<(InstanceId, Heat)> =
        heats.iter().filter_map(|(id, heat)| Some((id, (*heat)?))).collect();
    ranked.sort_by_key(|&(_, heat)| Reverse(heat));

    let mut efforts = IdVec::filled(Effort::None, analysis.instances.len());
    let (mut spent_on_own, mut spent_on_core) = (0, 0);
    for (id, heat) in ranked {
        let instance = &analysis.instances[id];
        if flows.recorded.get(&instance.body).is_some_and(|recorded| !recorded.is_hot()) {
            continue;
        }
        let is_method = program.bodies[instance.body].kind == BodyKind::Method;
        let (shares, spent) = if !program.is_core(instance.body) {
            (&SHARES[..], &mut spent_on_own)
        } else if is_method && instance.weight >= LEAST_CORE_WEIGHT {
            (&CORE_SHARES[..], &mut spent_on_core)
        } else {
            continue;
        };
        let share = shares.iter().find(|&&(_, calls, least)| *spent < calls && heat >= least);
        efforts[id] = share.map_or(Effort::None, |&(effort, ..)| effort);
        *spent += instance.sites.len() as u32 + ENTRY_CALLS;
    }
    efforts
}

/// The user's bodies whose unspecialised functions are worth optimising all the same. Much of a
/// large program runs in ways that inference does not foresee, or is past the other shares.
pub fn blind_bodies(
    program: &Program,
    analysis: &Analysis,
    heats: &IdVec<InstanceId, Option<Heat>>,
) -> FxHashSet<BodyId> {
    let mut hottest: FxHashMap<BodyId, Option<Heat>> = FxHashMap::default();
    for (id, instance) in analysis.instances.iter() {
        let heat = hottest.entry(instance.body).or_default();
        *heat = heats[id].max(*heat);
    }
    let own = program.bodies.ids().filter(|&id| !program.is_core(id));
    let mut ranked: Vec<BodyId> = own.filter(|&id| !program.bodies[id].kind.runs_once()).collect();
    if ranked.len() <= FORESEEN_BODIES {
        return FxHashSet::default();
    }
    ranked.sort_by_key(|id| Reverse(hottest.get(id).copied().flatten()));
    let mut spent = 0;
    let fitting = ranked.into_iter().take_while(|&id| {
        spent += program.bodies[id].blocks.values().map(|block| block.instrs.len()).sum::<usize>();
        spent <= BLIND_SHARE
    });
    fitting.collect()
}
