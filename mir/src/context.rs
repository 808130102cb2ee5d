//! What every stage of this crate reads.

use rustc_hash::FxHashSet;
use spinel_frontend::hir::{Body, BodyId};
use spinel_frontend::ids::IdVec;
use spinel_frontend::primitives::PrimitiveId;
use spinel_frontend::program::Program;
use spinel_infer::analysis::{Analysis, Heat, InstanceId};
use spinel_infer::flow::{Flow, Flows};
use spinel_infer::world::World;

use crate::Observer;
use crate::decisions::{Decision, Decisions};
use crate::effort::{self, Effort};
use crate::intrinsics::{Intrinsic, Understood};

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// Without it every value is boxed and every call is looked up.
    pub optimise: bool,
    /// Assert each proven type and bound lookup at run time.
    pub check_types: bool,
    /// Give functions their Ruby names, and every call a place, so that allocations have one.
    pub profile: bool,
    /// The user's loops and blocks look out for signals and for other threads' turns.
    pub polls: bool,
    /// Methods, as `Foo#bar` or `Foo.bar`.
    pub never_inline: &'a [String],
    pub skipped_passes: &'a [String],
    pub observer: &'a dyn Observer,
}

pub struct Context<'a> {
    pub program: &'a Program,
    pub world: &'a World,
    pub flows: &'a Flows,
    pub analysis: &'a Analysis,
    pub decisions: &'a Decisions,
    pub settings: Settings<'a>,
    pub(crate) understood: IdVec<PrimitiveId, Option<Understood>>,
    pub(crate) heats: IdVec<InstanceId, Option<Heat>>,
    pub(crate) efforts: IdVec<InstanceId, Effort>,
    pub(crate) blind_bodies: FxHashSet<BodyId>,
}

impl<'a> Context<'a> {
    pub fn new(
        program: &'a Program,
        world: &'a World,
        flows: &'a Flows,
        analysis: &'a Analysis,
        decisions: &'a Decisions,
        settings: Settings<'a>,
    ) -> Self {
        let primitives = program.primitives.iter();
        let understood =
            primitives.map(|(_, primitive)| Understood::named(&primitive.name)).collect();
        let heats = analysis.heats(program, flows);
        let efforts = effort::share_out(program, flows, analysis, &heats);
        let blind_bodies = effort::blind_bodies(program, analysis, &heats);
        Context {
            program,
            world,
            flows,
            analysis,
            decisions,
            settings,
            understood,
            heats,
            efforts,
            blind_bodies,
        }
    }

    pub fn body(&self, id: BodyId) -> &'a Body {
        &self.program.bodies[id]
    }

    pub fn flow(&self, id: BodyId) -> &'a Flow {
        self.flows.of(self.program, id)
    }

    pub fn is_core(&self, id: BodyId) -> bool {
        self.program.is_core(id)
    }

    pub(crate) fn primitive_of(&self, intrinsic: Intrinsic) -> PrimitiveId {
        let wanted = Some(Understood::Intrinsic(intrinsic));
        let found = self.understood.iter().find(|(_, understood)| **understood == wanted);
        found.expect("each intrinsic is declared").0
    }

    /// Asks the registry about an optimisation at `span` of `body`.
    pub fn allows(
        &self,
        decision: Decision,
        body: BodyId,
        span: spinel_frontend::hir::Span,
    ) -> bool {
        let file = &self.program.files[self.body(body).file];
        self.settings.optimise && self.decisions.allow(decision, file, span)
    }
}
