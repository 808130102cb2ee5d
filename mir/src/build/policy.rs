//! The builder's judgement calls: what to inline, and what to guess. They affect only speed.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{self, BodyId, BodyKind};
use spinel_frontend::names::Name;
use spinel_infer::analysis::{Arm, Instance, InstanceId, Kind};
use spinel_infer::world::{ClassId, Role};

use super::calls::Request;
use super::entry::kind_test;
use super::frame::{Activation, Frame};
use super::{Builder, Closure};
use crate::Context;
use crate::decisions::Decision;
use crate::effort::Effort;
use crate::intrinsics::Understood;
use crate::ir::{FunctionKey, Test, Value};
use crate::proof::{Kinds, Proof};

const MAX_INLINE_DEPTH: usize = 16;
const LEAST_ROOM: usize = 400;
const BLOCKS_PER_CALL: usize = 60;
const MOST_ROOM: usize = 3000;
/// A hot method is inlined in itself this deep, while the function has fewer blocks than this.
const MOST_UNROLLINGS: usize = 3;
const UNROLLING_ROOM: usize = 400;
/// Past this many blocks nothing is inlined, which bounds the time that any function takes.
const LARGEST_FUNCTION: usize = 30_000;

/// In HIR instructions.
const LARGEST_TOP_LEVEL: usize = 2000;
/// Past this many receiver classes, the runtime's cache is as quick as a chain of guards.
const MAX_ARMS: usize = 10;
const MAX_FRUGAL_ARMS: usize = 2;

/// The greatest weight of a core method that is inlined.
const TINY_CORE: u32 = 5;
const TINY_HOT_CORE: u32 = 8;
const SMALL_CORE: u32 = Instance::LIGHT_CORE;
const FRUGAL_ITERATOR: u32 = 24;
const ITERATOR: u32 = 120;

/// The same where nothing is predicted, in HIR instructions.
const TINY_BODY: usize = 24;
const SMALL_BODY: usize = 50;
const ITERATOR_BODY: usize = 160;
/// Such inlining stops once one call has grown to this many blocks.
const BLIND_EXPANSION: usize = 10;

/// The most calls that a method of the user's may make, counting those that it inlines.
const TINY_METHOD: u32 = 4;
const TINY_HOT_METHOD: u32 = 6;
const SMALL_METHOD: u32 = Instance::LIGHT;
const METHOD_WITH_BLOCK: u32 = 40;

impl Context<'_> {
    /// Whether a core method declares that it is a slow path.
    fn is_rare(&self, body: BodyId) -> bool {
        Role::of_body(self.program, body) == Some(Role::Rare)
    }

    /// Whether a core body is a slow path, or is in a file that declares itself one.
    pub fn is_seldom_run(&self, body: BodyId) -> bool {
        let file = &self.program.files[self.body(body).file];
        self.is_rare(file.main) || self.flows.raisers.bodies.contains(&body)
    }

    /// Whether a body is of the core, and is worth optimising for any caller.
    pub fn is_busy_core(&self, body: BodyId) -> bool {
        self.is_core(body)
            && !self.body(body).kind.runs_once()
            && !self.is_seldom_run(body)
            && self.program.trimmed_core.as_ref().is_none_or(|core| core.busy.contains(&body))
    }

    /// Whether the functions of a body that predict nothing get guards and inlining.
    pub fn optimises_blindly(&self, body: BodyId) -> bool {
        let is_chosen = self.blind_bodies.contains(&body)
            && !self.is_seldom_run(body)
            && self.allows(Decision::Specialise, body, self.body(body).span);
        is_chosen || (self.settings.optimise && self.is_busy_core(body))
    }

    /// Whether a file or class body has a loop that is worth optimising.
    pub fn loops_at_load_time(&self, instance: &Instance) -> bool {
        let flow = self.flow(instance.body);
        let is_library =
            self.program.is_library(&self.program.files[self.body(instance.body).file]);
        let has_tight_loop = instance.closures.values().any(|&block| self.is_tight(block));
        flow.has_loop() || (has_tight_loop && !is_library && flow.size <= LARGEST_TOP_LEVEL)
    }

    /// Whether a block does so little that a call of it would count.
    fn is_tight(&self, block: InstanceId) -> bool {
        (1..=SMALL_METHOD).contains(&self.analysis.instances[block].weight)
    }

    /// Whether an instance may have a function of its own.
    pub fn may_specialise(&self, instance: InstanceId) -> bool {
        let id = self.analysis.instances[instance].body;
        let body = self.body(id);
        self.efforts[instance] > Effort::None
            && !body.params.forwards
            && !self.is_rare(id)
            && !self.is_seldom_run(id)
            && self.allows(Decision::Specialise, id, body.span)
    }
}

impl Builder<'_> {
    /// An inlined method gets its caller's effort, but a block may be hotter than its maker.
    pub fn effort_in(&self, given: &Activation) -> Effort {
        let is_block = self.context.body(given.body).kind == BodyKind::Block;
        let own = given.instance.filter(|_| is_block || self.stack.is_empty());
        own.map_or(self.effort, |id| self.context.efforts[id].max(self.effort))
    }

    /// Whether a call in load-time code passes a block that is worth inlining.
    pub fn starts_loop(&self, frame: &Frame, request: &Request) -> bool {
        let block = self.closures.get(&request.block).and_then(|closure| closure.instance);
        frame.given.optimise
            && !self.is_cold()
            && block.is_some_and(|block| self.context.is_tight(block))
    }

    /// How many blocks the function may have before only the smallest methods are inlined in it.
    fn room(&self) -> usize {
        let FunctionKey::Specialised(id) = self.function.key else { return 0 };
        let weight = self.context.analysis.instances[id].weight as usize;
        let per_call = if self.context.is_core(self.function.body) { 0 } else { BLOCKS_PER_CALL };
        weight.saturating_mul(per_call).saturating_add(LEAST_ROOM).min(MOST_ROOM)
    }

    pub fn max_arms(&self) -> usize {
        if self.effort >= Effort::Full && !self.context.is_core(self.function.body) {
            MAX_ARMS
        } else {
            MAX_FRUGAL_ARMS
        }
    }

    pub fn should_inline(
        &self,
        body: BodyId,
        instance: Option<InstanceId>,
        request: &Request,
        arms: usize,
    ) -> bool {
        let Context { world, program, settings, .. } = self.context;
        if settings.never_inline.iter().any(|label| *label == world.label(program, body)) {
            return false;
        }
        let size = self.function.blocks.len();
        let is_core = self.context.is_core(body);
        let flow = self.context.flow(body);
        let facts = instance.map(|id| &self.context.analysis.instances[id]);
        let recursions = self.stack.iter().filter(|&&open| open == body).count();
        let allowed_recursions = match facts {
            // An iterator is on the stack again when one loop is inside another's block.
            _ if is_core => {
                3 * usize::from(
                    flow.uses_block || facts.is_some_and(|facts| facts.weight <= TINY_CORE),
                )
            }
            Some(facts) if facts.weight <= SMALL_METHOD / 2 => self.allowed_unrollings(body),
            _ => 0,
        };
        if self.stack.len() >= MAX_INLINE_DEPTH
            || size > LARGEST_FUNCTION
            || recursions > allowed_recursions
        {
            return false;
        }
        // Inlining may then spare the block, or the receiver, its allocation.
        let takes_closure = (flow.uses_block && self.closures.contains_key(&request.block))
            || (self.effort >= Effort::Full && self.fresh(request.receiver).is_some());
        let is_roomy = self.effort >= Effort::Full && size < self.room() && arms <= 2;
        if is_core {
            return self.should_inline_core(body, facts, is_roomy, takes_closure);
        }
        let limit = match (is_roomy, takes_closure) {
            (false, _) if self.effort == Effort::Lavish => TINY_HOT_METHOD,
            (false, _) => TINY_METHOD,
            (true, false) if flow.has_loop() => 0,
            (true, false) if self.loop_depth == 0 && self.effort < Effort::Lavish => {
                SMALL_METHOD / 2
            }
            (true, false) => SMALL_METHOD,
            (true, true) => METHOD_WITH_BLOCK,
        };
        facts.is_some_and(|facts| facts.weight <= limit)
    }

    /// How many copies of a small method may be open when it calls itself.
    fn allowed_unrollings(&self, body: BodyId) -> usize {
        let is_unrolling = self.effort == Effort::Lavish
            && self.function.blocks.len() < UNROLLING_ROOM
            && self.stack.iter().all(|&open| open == body);
        if is_unrolling { MOST_UNROLLINGS } else { usize::from(self.stack.len() == 1) }
    }

    fn should_inline_core(
        &self,
        body: BodyId,
        facts: Option<&Instance>,
        is_roomy: bool,
        takes_closure: bool,
    ) -> bool {
        if self.context.is_rare(body) || self.context.is_seldom_run(body) {
            return false;
        }
        if let Some(facts) = facts {
            let limit = match (is_roomy, takes_closure) {
                (false, false) if self.effort == Effort::Lavish => TINY_HOT_CORE,
                (false, false) => TINY_CORE,
                (true, false) => SMALL_CORE,
                (false, true) => FRUGAL_ITERATOR,
                (true, true) => ITERATOR,
            };
            return facts.weight <= limit;
        }
        let flow = self.context.flow(body);
        let has_room = self.function.blocks.len() - self.core_start <= BLIND_EXPANSION;
        let has_fast_path = self.first_test_of(body, 0).is_some() && !flow.has_loop();
        let limit = match (takes_closure, has_fast_path) {
            (true, _) => ITERATOR_BODY,
            (false, true) if has_room || self.loop_depth > 0 => SMALL_BODY,
            _ if has_room || !flow.makes_calls => TINY_BODY,
            _ => 0,
        };
        flow.size <= limit
    }

    pub fn is_rare(&self, arm: &Arm) -> bool {
        let method = self.context.world.lookup(arm.kind.class(), arm.name);
        method
            .is_none_or(|method| method.code.body().is_some_and(|body| self.context.is_rare(body)))
    }

    pub fn should_inline_block(&self, closure: &Closure) -> bool {
        let weight = closure.instance.map(|id| self.context.analysis.instances[id].weight);
        let is_small = weight
            .map_or(self.context.flow(closure.body).size <= SMALL_BODY, |weight| {
                weight <= SMALL_METHOD
            });
        self.stack.len() < 2 * MAX_INLINE_DEPTH
            && !self.stack.contains(&closure.body)
            && closure.times_inlined < if is_small { 4 } else { 1 }
    }

    /// The predicted arms that the receiver's proof allows, and a guess if there may be others.
    pub fn candidate_arms(
        &self,
        receiver: Value,
        name: Name,
        predicted: &[Arm],
        is_blind: bool,
    ) -> Vec<Arm> {
        let may_be = |kind| self.decide(kind_test(self.context, kind), &[receiver]) != Some(false);
        let mut arms: Vec<Arm> =
            predicted.iter().copied().filter(|arm| arm.name == name && may_be(arm.kind)).collect();
        if arms.is_empty() || (is_blind && arms.len() < self.max_arms()) {
            let is_new = |&kind: &Kind| may_be(kind) && arms.iter().all(|arm| arm.kind != kind);
            let guess = self.guess_kind(self.proof(receiver), name).filter(is_new);
            arms.extend(guess.map(|kind| Arm { kind, name, instance: None }));
        }
        arms
    }

    /// The arms to bind, and the rest. Of too many, only the commonest built-in kinds are bound.
    pub fn likeliest_arms(&self, arms: Vec<Arm>) -> (Vec<Arm>, Vec<Arm>) {
        if arms.len() <= self.max_arms() {
            return (arms, Vec::new());
        }
        let commonest =
            [Kind::Fixnum, Kind::of(Builtin::Array), Kind::of(Builtin::Hash), Kind::Float];
        let present = commonest.into_iter().filter(|&kind| arms.iter().any(|arm| arm.kind == kind));
        let chosen: Vec<Kind> = present.take(MAX_FRUGAL_ARMS).collect();
        arms.into_iter().partition(|arm| chosen.contains(&arm.kind))
    }

    fn guess_kind(&self, proof: Proof, name: Name) -> Option<Kind> {
        let kinds = proof.kinds - Kinds::NIL;
        let layouts = [Builtin::String, Builtin::Array, Builtin::Hash, Builtin::Proc];
        let layout = layouts.into_iter().find(|&builtin| Kinds::of_builtin(builtin) == Some(kinds));
        let is_numeric = kinds == Kinds::INTEGER
            || self.context.world.is_fixnum_operator(self.context.program, name);
        proof
            .kind()
            .or(layout.map(|builtin| Kind::Object(ClassId::of(builtin))))
            .or(is_numeric.then_some(Kind::Fixnum))
    }

    /// A test to make before inlining a core method, so that its own tests of the argument fold.
    /// All such failures share one looked-up call, which is smaller than the method's other arms.
    pub fn argument_guard(
        &self,
        body: BodyId,
        instance: Option<InstanceId>,
        slot: usize,
        value: Value,
    ) -> Option<Test> {
        let tested = self.first_test_of(body, slot)?;
        let analysis = self.context.analysis;
        let test = match instance
            .map(|id| analysis.instances[id].slots[slot])
            .filter(|&given| analysis.has_kinds(given))
        {
            Some(given) => match analysis.sole_kind_but_nil(given)? {
                Kind::Object(class) => Test::Is(Proof::of_class(self.context.world, class).kinds),
                kind => kind_test(self.context, kind),
            },
            None => Test::Is(tested),
        };
        (test != Test::Is(Kinds::OTHER) && self.decide(test, &[value]).is_none()).then_some(test)
    }

    fn first_test_of(&self, body: BodyId, slot: usize) -> Option<Kinds> {
        let body = self.context.body(body);
        let param = body.params.slots().nth(slot)?;
        body.blocks.values().flat_map(|block| &block.instrs).find_map(|instr| match &instr.op {
            hir::Op::Primitive(id, args) if args[..] == [param] => {
                match self.context.understood[*id] {
                    Some(Understood::Test(Test::Is(kinds)))
                        if !kinds.meets(Kinds::NIL | Kinds::UNDEFINED) =>
                    {
                        Some(kinds)
                    }
                    _ => None,
                }
            }
            _ => None,
        })
    }
}
