//! Chooses which calls of a method share an instance.
//!
//! An application is analysed in detail. Large libraries, and an application past a size, are
//! analysed coarsely: with one instance for each receiver class, and less detail in the core.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::BodyId;
use spinel_frontend::ids::IdVec;
use spinel_frontend::program::{File, FileId, Program};

use super::body::Run;
use super::solver::{Context, Inputs, Solver};
use super::{Atom, InstanceId, Kind, Type};
use crate::binding::Arguments;
use crate::world::ClassId;

/// The most bodies that an application, and all its libraries, may have and be analysed in detail.
const DETAILED_APPLICATION: usize = 1500;
const DETAILED_LIBRARIES: usize = 300;
/// Once there are this many instances, the rest are coarse.
const DETAILED_INSTANCES: usize = 25_000;

/// A user method's copies may add up to this many instructions, but it may always have a few.
const COPY_BUDGET: usize = 1500;
const LEAST_COPIES: usize = 6;
const COARSE_COPIES: usize = 3;
const COARSE_CORE_DEPTH: usize = 3;
/// How far into the core an unknown argument is followed.
const MAX_BLIND_DEPTH: usize = 2;
const MAX_MAKER_DEPTH: usize = 8;

/// Which files are analysed coarsely.
pub(super) fn coarse_files(program: &Program) -> IdVec<FileId, bool> {
    let is_library = |file: &File| program.is_library(file);
    let size_of = |libraries: bool| -> usize {
        let files = program.files.values().filter(|file| !file.is_core);
        files.filter(|file| is_library(file) == libraries).map(|file| file.bodies.len()).sum()
    };
    let has_large_application = size_of(false) > DETAILED_APPLICATION;
    let has_large_libraries = size_of(true) > DETAILED_LIBRARIES;
    let files = program.files.values();
    files.map(|file| has_large_application || (has_large_libraries && is_library(file))).collect()
}

impl Solver<'_> {
    /// The instance for a call, whose inputs may lose detail to fit it. None if a core call is
    /// so far into the handling of unknown values that to follow it would teach nothing.
    pub fn callee_instance(
        &mut self,
        run: &Run,
        body: BodyId,
        kind: Kind,
        inputs: &mut Inputs,
    ) -> Option<InstanceId> {
        if !self.flows.of(self.program, body).uses_block {
            inputs.block = Type::EMPTY;
        }
        let context = if !self.is_core(body) {
            if let Some(maker) = self.maker_of_argument(body, inputs) {
                return Some(maker);
            }
            self.user_context(body, kind, inputs)
        } else if self.is_lost(run, inputs) {
            return None;
        } else if let Some(open) = self.recursion(run.id, body) {
            return Some(open);
        } else {
            self.core_context(run, body, kind, inputs)
        };
        Some(self.instance(body, context, Some(run.id)))
    }

    fn user_context(&self, body: BodyId, kind: Kind, inputs: &Inputs) -> Context {
        let copies = self.copies.get(&body).map_or(0, |&copies| copies as usize);
        let is_coarse = self.coarse_files[self.program.bodies[body].file] || self.is_crowded();
        let size = self.flows.of(self.program, body).size.max(1);
        let (detailed, merged) = if is_coarse {
            (0, COARSE_COPIES)
        } else {
            let detailed = (COPY_BUDGET / size).max(LEAST_COPIES).min(self.settings.max_copies);
            (detailed, usize::MAX)
        };
        let choices =
            [(by_types(inputs), detailed), (Context::Merged(kind, shape_of(inputs)), merged)];
        let fitting = choices.into_iter().find(|(context, limit)| {
            copies < *limit || self.contexts.contains_key(&(body, context.clone()))
        });
        fitting.map_or_else(|| Context::Shared(shape_of(inputs)), |(context, _)| context)
    }

    fn core_context(
        &mut self,
        run: &Run,
        body: BodyId,
        kind: Kind,
        inputs: &mut Inputs,
    ) -> Context {
        let by_site = Context::Site(run.id, run.site, kind, shape_of(inputs));
        if self.contexts.contains_key(&(body, by_site.clone())) {
            return by_site;
        }
        let module = self.world.attached(kind.class());
        let is_constructor = module.is_some_and(|module| module != ClassId::of(Builtin::Core));
        let allocates = is_constructor || self.flows.of(self.program, body).makes_containers;
        let depth = self.progress[run.id].depth;
        if !self.progress[run.id].is_coarse && !self.is_crowded() {
            return match (depth < self.settings.max_core_depth, allocates) {
                (true, true) => by_site,
                (true, false) => by_types(inputs),
                (false, _) => Context::Merged(kind, shape_of(inputs)),
            };
        }
        let carries_detail = self.program.bodies[body].params.forwards
            || [inputs.this, inputs.block].into_iter().any(|of| self.has_contents(of));
        if depth < COARSE_CORE_DEPTH && (allocates || carries_detail) {
            return by_site;
        }
        let others = inputs.slots.iter_mut().chain(inputs.forwarded.values_mut());
        for input in [&mut inputs.this, &mut inputs.block].into_iter().chain(others) {
            *input = self.out.types.blurred(*input);
        }
        by_types(inputs)
    }

    /// In `cells = step(cells)`, each new instance would make a new container, and so call for
    /// another. So a container goes back to the instance that made it, if that has the same body.
    fn maker_of_argument(&self, body: BodyId, inputs: &Inputs) -> Option<InstanceId> {
        let atoms = inputs.slots.iter().flat_map(|&slot| self.out.types.atoms(slot));
        let makers = atoms.filter_map(|atom| match atom {
            Atom::Container(_, birth) => Some(self.out.births[*birth].0),
            _ => None,
        });
        let mut callers = makers.flat_map(|maker| self.callers(maker).take(MAX_MAKER_DEPTH));
        callers.find(|&id| {
            self.out.instances[id].body == body
                && self.progress[id].inputs.this == inputs.this
                && self.progress[id].inputs.block == inputs.block
        })
    }

    /// The instance, the one that first called it, and so on.
    fn callers(&self, id: InstanceId) -> impl Iterator<Item = InstanceId> {
        std::iter::successors(Some(id), |&id| self.out.instances[id].parent)
    }

    fn is_crowded(&self) -> bool {
        self.out.instances.len() > DETAILED_INSTANCES
    }

    fn has_contents(&self, of: Type) -> bool {
        let atoms = self.out.types.atoms(of);
        atoms.iter().any(|atom| matches!(atom, Atom::Container(..) | Atom::Closure(_)))
    }

    fn is_lost(&self, run: &Run, inputs: &Inputs) -> bool {
        !self.has_contents(inputs.block)
            && self.progress[run.id].depth >= MAX_BLIND_DEPTH
            && inputs.slots.contains(&Type::ANY)
    }

    /// The second instance of `body` up the chain of core calls that led here. One is allowed,
    /// since an Array of Arrays is not recursion.
    fn recursion(&self, from: InstanceId, body: BodyId) -> Option<InstanceId> {
        let mut same = self
            .callers(from)
            .take(self.progress[from].depth)
            .filter(|&id| self.out.instances[id].body == body);
        let nearest = same.next()?;
        same.next().map(|_| nearest)
    }
}

fn by_types(inputs: &Inputs) -> Context {
    let types = [&[inputs.this, inputs.block, inputs.more_forwarded], &inputs.slots[..]].concat();
    Context::Types(types, inputs.forwarded.clone())
}

/// What is forwarded, without its types.
fn shape_of(inputs: &Inputs) -> Arguments<()> {
    Arguments {
        positional: vec![(); inputs.forwarded.positional.len()],
        keywords: inputs.forwarded.keywords.iter().map(|&(name, _)| (name, ())).collect(),
    }
}
