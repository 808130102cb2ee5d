//! Estimates how much code each instance would come to, with what it inlines.

use spinel_frontend::hir::BodyKind;
use spinel_frontend::ids::IdVec;
use spinel_frontend::program::Program;

use super::{Analysis, Instance, InstanceId};

/// A block usually means a loop, whose iterator is inlined too.
const BLOCK_WEIGHT: u32 = 6;

struct Scales<'a> {
    analysis: &'a mut Analysis,
    program: &'a Program,
    is_weighed: IdVec<InstanceId, bool>,
}

pub(super) fn weigh_all(analysis: &mut Analysis, program: &Program) {
    let ids = analysis.instances.ids();
    let is_weighed = IdVec::filled(false, analysis.instances.len());
    let mut scales = Scales { analysis, program, is_weighed };
    for id in ids.rev() {
        scales.weigh(id);
    }
}

impl Scales<'_> {
    /// A recursive call finds its callee unfinished, and so too heavy to count as inlined.
    fn weigh(&mut self, id: InstanceId) -> u32 {
        if !std::mem::replace(&mut self.is_weighed[id], true) {
            self.analysis.instances[id].weight =
                if self.is_core(id) { self.weigh_core(id) } else { self.weigh_own(id) };
        }
        self.analysis.instances[id].weight
    }

    /// Counts calls. Those of the core library count as one each.
    fn weigh_own(&mut self, id: InstanceId) -> u32 {
        let mut weight = self.analysis.instances[id].calls();
        for callee in self.analysis.instances[id].callees().collect::<Vec<_>>() {
            let added = match (self.is_block(callee), self.is_core(callee)) {
                (true, _) => self.weigh(callee).saturating_add(BLOCK_WEIGHT),
                (false, true) => 0,
                (false, false) => self.weight_if_light(callee),
            };
            weight = weight.saturating_add(added);
        }
        weight
    }

    /// Counts primitives, and the calls that are not inlined.
    fn weigh_core(&mut self, id: InstanceId) -> u32 {
        let instance = &self.analysis.instances[id];
        let mut weight = instance.operations + instance.calls();
        for callee in instance.callees().collect::<Vec<_>>() {
            let added = match (self.is_block(callee), self.is_core(callee)) {
                (true, _) => self.weigh(callee),
                (false, true) => self.weight_if_light(callee).saturating_sub(1),
                (false, false) => 0,
            };
            weight = weight.saturating_add(added);
        }
        weight
    }

    fn weight_if_light(&mut self, id: InstanceId) -> u32 {
        let light = if self.is_core(id) { Instance::LIGHT_CORE } else { Instance::LIGHT };
        Some(self.weigh(id)).filter(|&weight| weight <= light).unwrap_or(0)
    }

    fn is_core(&self, id: InstanceId) -> bool {
        self.program.is_core(self.analysis.instances[id].body)
    }

    fn is_block(&self, id: InstanceId) -> bool {
        self.program.bodies[self.analysis.instances[id].body].kind == BodyKind::Block
    }
}
