//! What a recorded run showed. Like a prediction, it affects only speed.

use rustc_hash::FxHashMap;
use spinel_frontend::hir::{BlockId, BodyId};
use spinel_frontend::ids::IdVec;

use crate::analysis::{Heat, Kind, Site};

/// A block that never ran is taken to be cold if the way to it was passed this often.
const CONVINCING_COUNT: u64 = 16;

/// Holds nothing for a body that has changed since.
pub type Recorded = FxHashMap<BodyId, RecordedBody>;

pub struct RecordedBody {
    pub counts: IdVec<BlockId, u64>,
    /// Only for the calls all of whose receivers had classes that the compiler knows.
    pub receivers: FxHashMap<Site, Vec<Kind>>,
}

impl RecordedBody {
    pub fn is_avoided(&self, block: BlockId, dominator: BlockId) -> bool {
        self.counts[block] == 0 && self.counts[dominator] >= CONVINCING_COUNT
    }

    pub fn is_hot(&self) -> bool {
        self.counts.values().any(|&count| count >= CONVINCING_COUNT)
    }

    pub fn block_heats(&self) -> IdVec<BlockId, Heat> {
        self.counts.values().map(|&count| heat_of(count)).collect()
    }
}

fn heat_of(count: u64) -> Heat {
    count.checked_ilog2().map_or(-1, |doublings| doublings as Heat)
}
