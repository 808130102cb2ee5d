//! Shares out the optimiser's effort, so that a large program's code stays a small multiple of its source.

use std::cmp::Reverse;

use spinel_frontend::ids::IdVec;
use spinel_frontend::program::Program;
use spinel_infer::analysis::{Analysis, InstanceId};
use spinel_infer::flow::Flows;

/// How many calls are built with each effort, those that are likely to be hottest first.
const FULL_CALLS: u32 = 2500;
const FRUGAL_CALLS: u32 = 6000;
/// What an instance costs beside its calls.
const ENTRY_CALLS: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Effort {
    /// The instance gets no function of its own.
    None,
    /// Only iterators and the smallest methods are inlined.
    Frugal,
    Full,
}

/// The effort for each instance of the user's code.
pub fn share_out(
    program: &Program,
    flows: &Flows,
    analysis: &Analysis,
) -> IdVec<InstanceId, Effort> {
    let heats = analysis.heats(program, flows);
    let is_own = |&id: &InstanceId| !program.is_core(analysis.instances[id].body);
    let mut ranked: Vec<InstanceId> = analysis.instances.ids().filter(is_own).collect();
    ranked.retain(|&id| heats[id].is_some());
    ranked.sort_by_key(|&id| Reverse(heats[id]));

    let mut efforts = IdVec::filled(Effort::None, analysis.instances.len());
    let mut spent = 0;
    for id in ranked {
        efforts[id] = if spent < FULL_CALLS {
            Effort::Full
        } else if spent < FULL_CALLS + FRUGAL_CALLS {
            Effort::Frugal
        } else {
            break;
        };
        spent += analysis.instances[id].sites.len() as u32 + ENTRY_CALLS;
    }
    efforts
}
