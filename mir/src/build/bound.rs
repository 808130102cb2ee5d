//! Binds a method call to its predicted targets.
//!
//! Each target is an arm: a guard on the receiver, guards on the arguments that
//! the callee will test, and then an attribute access, the inlined body or a
//! direct call. Every guard that fails ends at the one looked-up call.

use spinel_frontend::hir::BodyId;
use spinel_frontend::names::Name;
use spinel_frontend::primitives::Effect;
use spinel_infer::analysis::{Arm, InstanceId, Kind};
use spinel_infer::binding::{Arguments, Plan};
use spinel_infer::world::{Code, Method, Origin, enclosing_body};

use super::calls::{Lookup, Passed, Request, static_plan};
use super::cursor::{Join, Odds};
use super::entry::{Inputs, kind_test};
use super::frame::{Activation, Frame};
use super::{Builder, Trust};
use crate::decisions::Decision;
use crate::ir::{
    CallRecord, Const, Dispatch, Exit, FunctionKey, Op, Premise, PremiseId, Region, Test, Value,
};
use crate::layout::call_flags::{IMPLICIT, SEALED};
use crate::layout::thread;

/// What a call asks for.
#[derive(Clone, Copy)]
struct Selector {
    name: Name,
    flags: u64,
    /// For `super`, the method that it is in.
    after: Option<BodyId>,
}

struct Target {
    /// None if every object has the method.
    kind: Option<Kind>,
    premise: Premise,
    standing: Standing,
    action: Action,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// The lookup cannot change.
    Sealed,
    /// The enclosing region can vouch for the lookup.
    Settled,
    Unsettled,
}

enum Action {
    Read(Name),
    Write(Name, Value),
    Inline(BodyId, Option<InstanceId>, Plan<Value>),
    Call(InstanceId, Plan<Value>),
}

impl Action {
    fn dispatch(&self) -> Dispatch {
        match self {
            Action::Read(_) | Action::Write(..) => Dispatch::Attribute,
            Action::Inline(..) => Dispatch::Inlined,
            Action::Call(..) => Dispatch::Direct,
        }
    }
}

impl<'a> Builder<'a> {
    pub fn call_method(&mut self, frame: &Frame<'a>, request: &Request) -> Value {
        if self.always_raises(frame, request) {
            self.set_cold(true);
            let result = self.send(frame, request);
            self.terminate(Exit::Unreachable);
            return result;
        }
        let predicted = frame.facts.map_or(&[][..], |facts| facts.arms(request.site));
        let is_warm = !self.is_cold();
        let (targets, unbound) = self.choose_targets(frame, request, predicted);
        if is_warm {
            self.function.exposed.extend(unbound.iter().filter_map(|arm| arm.instance));
        }

        let (mut fallback, mut done) = (Join::default(), Join::default());
        let count = targets.len();
        let is_exhaustive = unbound.iter().all(|arm| self.is_rare(arm));
        if let Some(instance) =
            frame.given.instance.filter(|_| is_warm && !self.context.is_core(frame.given.body))
        {
            let bound =
                targets.iter().map(|target| (target.kind, target.action.dispatch())).collect();
            self.function.calls.push(CallRecord {
                instance,
                site: request.site,
                bound,
                is_looked_up: count == 0 || !is_exhaustive,
            });
        }
        for (index, target) in targets.into_iter().enumerate() {
            let odds = if index + 1 == count && is_exhaustive { Odds::Likely } else { Odds::Even };
            let mut other_receiver = Join::default();
            let result =
                self.build_arm(request, target, odds, (&mut other_receiver, &mut fallback));
            self.arrive(&mut done, vec![result]);
            self.meet(other_receiver);
        }
        self.arrive(&mut fallback, Vec::new());
        self.meet(fallback);
        if self.cursor.is_some() {
            self.set_cold(self.is_cold() || (is_exhaustive && !unbound.is_empty()));
            let result = self.send(frame, request);
            self.arrive(&mut done, vec![result]);
        }
        self.meet_value(done)
    }

    /// Whether the call is bound to a core method that never returns.
    fn always_raises(&mut self, frame: &Frame, request: &Request) -> bool {
        let (world, raisers) = (self.context.world, &self.context.flows.raisers);
        let (Lookup::Name(name, flags), Some(kind)) =
            (request.lookup, self.proof(request.receiver).kind())
        else {
            return false;
        };
        if !frame.given.optimise || !raisers.is_likely(name) || !self.allows(Decision::BindCall) {
            return false;
        }
        let raises =
            |method: &Method| method.code.body().is_some_and(|body| raisers.bodies.contains(&body));
        let class = kind.class();
        if let Some(sealed) = world.lookup_sealed(class, name).filter(|_| flags & SEALED != 0) {
            return raises(&sealed);
        }
        let is_settled =
            self.trusts(world.classes[class].origin) && world.is_method_settled(class, name);
        let Some(method) = world.lookup(class, name).filter(|method| is_settled && raises(method))
        else {
            return false;
        };
        let premise = self.premise(Premise::Method {
            class,
            name,
            flags: IMPLICIT,
            code: method.code,
            after: None,
        });
        self.function.regions[self.region].premises.push(premise);
        true
    }

    /// The targets to bind, and the predicted arms that are left to the lookup.
    fn choose_targets(
        &mut self,
        frame: &Frame,
        request: &Request,
        predicted: &[Arm],
    ) -> (Vec<Target>, Vec<Arm>) {
        let is_user_code = !self.context.program.files[frame.body.file].has_core_dialect();
        let selector = self
            .selector(frame, request)
            .filter(|_| self.optimises(frame) || self.starts_loop(frame, request));
        let (Some(selector), Passed::Known(args)) = (selector, &request.args) else {
            return (Vec::new(), predicted.to_vec());
        };
        if !self.allows(Decision::BindCall) {
            return (Vec::new(), predicted.to_vec());
        }
        if is_user_code {
            self.learn_defined(args);
        }
        if let Some(target) = self.universal_target(request, selector, args, predicted) {
            return (vec![target], Vec::new());
        }
        let is_blind = frame.facts.is_some_and(|facts| facts.blind_sites.contains(&request.site));
        let arms = self.candidate_arms(request.receiver, selector.name, predicted, is_blind);
        let (chosen, mut unbound) = self.likeliest_arms(arms);
        let mut targets = Vec::new();
        for &arm in &chosen {
            // However many kinds a number may be, it is most often this one.
            let rivals = if arm.kind == Kind::Fixnum { 1 } else { chosen.len() };
            match self.target(request, selector, args, arm, rivals) {
                Some(target) => targets.push(target),
                None => unbound.push(arm),
            }
        }
        (targets, unbound)
    }

    fn selector(&self, frame: &Frame, request: &Request) -> Option<Selector> {
        match request.lookup {
            Lookup::Name(name, flags) => {
                Some(Selector { name, flags: flags & (IMPLICIT | SEALED), after: None })
            }
            Lookup::Computed(name, flags) => match self.function.const_of(name) {
                Some(&Const::Symbol(name)) => Some(Selector { name, flags, after: None }),
                _ => None,
            },
            Lookup::Super if frame.given.knows_method => {
                let method = enclosing_body(self.context.program, frame.given.body);
                Some(Selector {
                    name: self.context.body(method).name,
                    flags: IMPLICIT,
                    after: Some(method),
                })
            }
            _ => None,
        }
    }

    fn universal_target(
        &self,
        request: &Request,
        selector: Selector,
        args: &Arguments<Value>,
        predicted: &[Arm],
    ) -> Option<Target> {
        let (world, Selector { name, flags, after }) = (self.context.world, selector);
        if after.is_some() || self.proof(request.receiver).kind().is_some() {
            return None;
        }
        let method = world.lookup_universal(name).filter(|method| method.is_public)?;
        // Its own calls can be bound only for one predicted receiver at a time.
        let makes_calls =
            method.code.body().is_some_and(|body| self.context.flow(body).makes_calls);
        if makes_calls && (2..=self.max_arms()).contains(&predicted.len()) {
            return None;
        }
        let instance =
            predicted.first().and_then(|arm| arm.instance).filter(|_| predicted.len() == 1);
        let action = self.action(request, method, args, instance, 1)?;
        let Action::Inline(body, ..) = action else { return None };
        let is_settled = world.is_settled_everywhere(name) && self.trusts(Origin::Core);
        let standing = if is_settled { Standing::Settled } else { Standing::Unsettled };
        Some(Target {
            kind: None,
            premise: Premise::Universal { name, flags: flags & IMPLICIT, body },
            standing,
            action,
        })
    }

    fn target(
        &self,
        request: &Request,
        selector: Selector,
        args: &Arguments<Value>,
        arm: Arm,
        arms: usize,
    ) -> Option<Target> {
        let (world, class, Selector { name, mut flags, after }) =
            (self.context.world, arm.kind.class(), selector);
        let sealed = world.lookup_sealed(class, name).filter(|_| flags & SEALED != 0);
        let method = match after {
            Some(body) => world.lookup_after(class, world.home(self.context.program, body)?, name),
            None => sealed.or_else(|| world.lookup(class, name)),
        };
        let method = method.filter(|method| {
            arm.kind.is_testable(world) && (method.is_public || flags & IMPLICIT != 0)
        })?;
        let standing = if sealed.is_some() {
            Standing::Sealed
        } else {
            flags &= !SEALED;
            let is_trusted = self.trusts(method.origin) && self.trusts(world.classes[class].origin);
            // A region of its own lets a loop in load-time code rely on the user's definitions.
            let wants_region =
                self.trust == Trust::Core && self.closures.contains_key(&request.block);
            if is_trusted && !wants_region && world.is_method_settled(class, name) {
                Standing::Settled
            } else {
                Standing::Unsettled
            }
        };
        Some(Target {
            kind: Some(arm.kind),
            premise: Premise::Method { class, name, flags, code: method.code, after },
            standing,
            action: self.action(request, method, args, arm.instance, arms)?,
        })
    }

    fn action(
        &self,
        request: &Request,
        method: Method,
        args: &Arguments<Value>,
        instance: Option<InstanceId>,
        arms: usize,
    ) -> Option<Action> {
        let id = match method.code {
            Code::Reader(variable) => {
                return (args.values().count() == 0).then_some(Action::Read(variable));
            }
            Code::Writer(variable) => {
                return args.lone().map(|&value| Action::Write(variable, value));
            }
            Code::Unknown => return None,
            Code::Body(id) => id,
        };
        let plan = static_plan(&self.context.body(id).params, args, true)?;
        let instance =
            instance.filter(|&instance| self.context.analysis.instances[instance].body == id);
        if self.should_inline(id, instance, request, arms) && self.allows(Decision::InlineMethod) {
            return Some(Action::Inline(id, instance, plan));
        }
        instance
            .filter(|&instance| self.context.may_specialise(instance))
            .map(|instance| Action::Call(instance, plan))
    }

    /// Whether the current region can take on a premise about a definition of this origin.
    pub fn trusts(&self, origin: Origin) -> bool {
        match self.trust {
            Trust::Nothing => false,
            Trust::Core => origin == Origin::Core,
            Trust::Everything => self.context.world.is_expected(origin, self.user_file()),
        }
    }

    /// Receivers of another class go to the first join, and every other failure to the second.
    fn build_arm(
        &mut self,
        request: &Request,
        target: Target,
        odds: Odds,
        failures: (&mut Join, &mut Join),
    ) -> Value {
        let outer = (self.region, self.trust, self.place);
        let premise = self.premise(target.premise.clone());
        let (other_receiver, fallback) = failures;
        self.guard_receiver(request.receiver, &target, premise, odds, other_receiver);
        if self.context.settings.check_types && target.standing != Standing::Sealed {
            let args = vec![request.receiver, self.opaque(Const::Premise(premise))];
            self.emit(Op::Runtime("sp_check_premise", Effect::Writes), args);
        }
        let result = self.perform(request, target.action, premise, fallback);
        (self.region, self.trust, self.place) = outer;
        result
    }

    /// Leaves the cursor in a region that vouches for the lookup on this receiver.
    fn guard_receiver(
        &mut self,
        receiver: Value,
        target: &Target,
        premise: PremiseId,
        odds: Odds,
        failures: &mut Join,
    ) {
        let guarded = match target.kind {
            Some(Kind::Object(class)) => Some(class),
            _ => None,
        };
        // A class of the user's may never be loaded, which must not shut the enclosing region.
        let may_be_absent = guarded.is_some_and(|class| {
            !self.context.world.classes[class].is_core
                && self.proof(receiver).exact_class() != Some(class)
        });
        let needs_region = target.standing == Standing::Unsettled || may_be_absent;
        if let Some(kind) = target.kind.filter(|_| !needs_region || guarded.is_none()) {
            self.require(kind_test(self.context, kind), &[receiver], odds, failures);
        }
        if needs_region {
            let (parent, may_merge) = (Some(self.region), target.standing == Standing::Settled);
            let region =
                Region { parent, guarded, entry: Some(premise), may_merge, ..Region::default() };
            self.region = self.function.regions.push(region);
            self.trust = Trust::Everything;
            match guarded {
                Some(_) => self.require(Test::Guard(self.region), &[receiver], odds, failures),
                None => self.require(Test::Ready(self.region), &[], Odds::Likely, failures),
            }
        }
        if target.standing != Standing::Sealed {
            self.function.regions[self.region].premises.push(premise);
        }
    }

    fn perform(
        &mut self,
        request: &Request,
        action: Action,
        premise: PremiseId,
        fallback: &mut Join,
    ) -> Value {
        match action {
            Action::Read(variable) => self.ivar_get(request.receiver, variable),
            Action::Write(variable, value) => self.ivar_set(request.receiver, variable, value),
            Action::Call(instance, plan) => {
                let key = FunctionKey::Specialised(instance);
                let (callee, slots) =
                    (self.opaque(Const::Found(premise)), self.bound_slots(&plan.slots, None));
                let inputs = Inputs { this: request.receiver, callee, block: request.block, slots };
                self.require_fit(key, &inputs, Odds::Likely, fallback);
                let args = self.direct_arguments(key, &inputs);
                if let Some(frame) =
                    request.frame.filter(|_| self.context.body(key.body(self.context)).takes_frame)
                {
                    self.emit(Op::ThreadSet(thread::CALLER_FRAME), vec![frame]);
                }
                self.emit(Op::CallDirect(key), args)
            }
            Action::Inline(body, instance, plan) => {
                let slots = self.bound_slots(&plan.slots, None);
                for (index, &slot) in slots.iter().enumerate() {
                    if let Some(test) = self.argument_guard(body, instance, index, slot) {
                        self.require(test, &[slot], Odds::Likely, fallback);
                    }
                }
                let given = Activation {
                    body,
                    instance,
                    optimise: true,
                    this: request.receiver,
                    block: request.block,
                    scope: self.opaque(Const::ScopeOf(premise)),
                    is_lambda: self.nil(),
                    caller_frame: Some(request.frame.unwrap_or_else(|| self.nil())),
                    slots,
                    captures: Vec::new(),
                    forwarded: Passed::Known(plan.forwarded),
                    knows_method: true,
                };
                self.run(given)
            }
        }
    }
}
