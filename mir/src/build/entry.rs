//! How each kind of function receives its arguments.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BodyId, BodyKind, Params};
use spinel_frontend::primitives::Effect;
use spinel_infer::analysis::{InstanceId, Kind};
use spinel_infer::binding::{self, Arguments, Source};
use spinel_infer::world::ClassId;

use super::calls::Passed;
use super::cursor::{Join, Odds};
use super::frame::Activation;
use super::{Builder, Trust};
use crate::Context;
use crate::ir::{BIND, ENTRY, Exit, FunctionKey, Op, Test, Value};
use crate::layout::{WORD, callee};
use crate::proof::{Kinds, Proof};

/// Self, the arguments' address and shape, the block and the callee.
pub const GENERIC_PARAMS: usize = 5;
/// How many argument counts a generic function binds without calling the runtime.
const MAX_FAST_SHAPES: usize = 4;

/// The parameters of a plain or specialised function: self, the callee and the
/// block if it wants them, and then the bound slots. The caller proves each kind.
pub struct Convention {
    pub this: Option<Kind>,
    pub takes_callee: bool,
    pub takes_block: bool,
    pub slots: Vec<Option<Kind>>,
    /// Of a block. They are not parameters, but the caller proves them too.
    pub captures: Vec<Option<Kind>>,
}

/// The values that go in a `Convention`'s parameters.
pub(super) struct Inputs {
    pub this: Value,
    pub callee: Value,
    pub block: Value,
    pub slots: Vec<Value>,
}

impl Convention {
    pub fn of(context: &Context, key: FunctionKey) -> Convention {
        let (body, instance) = match key {
            FunctionKey::Generic(body) | FunctionKey::Plain(body) => (body, None),
            FunctionKey::Specialised(id) => {
                let instance = &context.analysis.instances[id];
                (instance.body, Some(instance))
            }
        };
        let flow = context.flow(body);
        let kind_of = |predicted| {
            context.analysis.sole_kind(predicted).filter(|kind| kind.is_testable(context.world))
        };
        let slots = (0..context.body(body).params.slots().count())
            .map(|index| instance.and_then(|instance| kind_of(instance.slots[index])));
        // A Fixnum is tested as quickly where it is used, and may turn out to be a Bignum.
        let captures = (0..context.body(body).captures.len())
            .map(|index| kind_of(instance?.captures[index]).filter(|&kind| kind != Kind::Fixnum));
        Convention {
            this: instance.and_then(|instance| kind_of(instance.this)).filter(|_| flow.uses_self),
            takes_callee: flow.uses_scope || context.body(body).kind == BodyKind::Block,
            takes_block: flow.uses_block,
            slots: slots.collect(),
            captures: captures.collect(),
        }
    }

    /// Which parameters are raw doubles.
    pub fn doubles(&self) -> Vec<bool> {
        let leading = 1 + usize::from(self.takes_callee) + usize::from(self.takes_block);
        let slots = self.slots.iter().map(|&kind| kind == Some(Kind::Float));
        std::iter::repeat_n(false, leading).chain(slots).collect()
    }
}

const BLOCK_OR_NIL: Proof = Proof::of(Kinds(Kinds::PROC.0 | Kinds::NIL.0));

impl Builder<'_> {
    pub fn build_function(&mut self, entries: &[InstanceId]) {
        let body = self.function.body;
        self.move_to(body, self.context.body(body).span, None);
        let runs_once = self.context.body(body).kind.runs_once();
        match self.function.key {
            FunctionKey::Generic(_) if entries.is_empty() => {
                self.function.is_optimised = self.context.optimises_blindly(body);
                let (inputs, forwarded) = self.receive_generic();
                self.run_inputs(inputs, forwarded, None);
            }
            FunctionKey::Generic(_) => {
                self.function.is_optimised = true;
                let (inputs, _) = self.receive_generic();
                if self.function.takes_interrupts(self.context) {
                    self.emit(Op::CheckStack, Vec::new());
                }
                self.hand_over(&inputs, entries);
            }
            FunctionKey::Plain(_) => {
                self.function.is_optimised = self.context.optimises_blindly(body);
                let inputs = self.receive_direct();
                self.run_inputs(inputs, Passed::default(), None);
            }
            FunctionKey::Specialised(instance) => {
                self.function.is_optimised = true;
                self.trust = if runs_once { Trust::Core } else { Trust::Everything };
                let inputs = self.receive_direct();
                self.run_inputs(inputs, Passed::default(), Some(instance));
            }
        }
    }

    fn param(&mut self, proof: Proof) -> Value {
        let param = self.function.new_value(proof);
        self.function.blocks[ENTRY].params.push(param);
        param
    }

    fn proof_of(&self, kind: Option<Kind>) -> Proof {
        kind.map_or(Proof::ANY, |kind| Proof::of_kind(self.context.world, kind))
    }

    fn receive_direct(&mut self) -> Inputs {
        let convention = Convention::of(self.context, self.function.key);
        let this = self.param(self.proof_of(convention.this));
        let callee = if convention.takes_callee { self.param(Proof::ANY) } else { self.nil() };
        let block = if convention.takes_block { self.param(BLOCK_OR_NIL) } else { self.nil() };
        let slots = convention.slots.iter().map(|&kind| {
            if kind != Some(Kind::Float) {
                return self.param(self.proof_of(kind));
            }
            let double = self.function.new_double();
            self.function.blocks[ENTRY].params.push(double);
            self.box_float(double)
        });
        Inputs { this, callee, block, slots: slots.collect() }
    }

    fn receive_generic(&mut self) -> (Inputs, Passed) {
        let id = self.function.body;
        let this = self.param(self.proof_of_self(id));
        let [address, shape] = [Proof::ANY; 2].map(|proof| self.param(proof));
        let [block, callee] = [BLOCK_OR_NIL, Proof::ANY].map(|proof| self.param(proof));
        let params = &self.context.body(id).params;
        if self.context.body(id).kind.runs_once() {
            return (Inputs { this, callee, block, slots: Vec::new() }, Passed::default());
        }
        if !params.forwards {
            let slots = self.bind(params, callee, address, shape);
            return (Inputs { this, callee, block, slots }, Passed::default());
        }
        let (slots, forwarded) = self.bind_leading(params.required.len(), callee, address, shape);
        (Inputs { this, callee, block, slots }, Passed::Packed(forwarded))
    }

    /// A core method of a built-in class runs only on that class's layout, and a helper on Core.
    fn proof_of_self(&self, body: BodyId) -> Proof {
        let world = self.context.world;
        let is_core_method = self.function.is_optimised
            && self.context.is_core(body)
            && self.context.body(body).kind == BodyKind::Method;
        let home = world.home(self.context.program, body).filter(|_| is_core_method);
        if home == world.singleton_of(ClassId::of(Builtin::Core)) {
            return self.proof_of(home.map(Kind::Object));
        }
        let kinds = home.and_then(|home| world.classes[home].builtin).and_then(Kinds::of_builtin);
        kinds.map_or(Proof::ANY, Proof::of)
    }

    fn bind(&mut self, params: &Params, callee: Value, address: Value, shape: Value) -> Vec<Value> {
        let mut bound = Join::default();
        let shapes = fast_shapes(params, self.context.body(self.function.body).kind);
        let tried = if self.function.is_optimised { MAX_FAST_SHAPES } else { 1 };
        for (count, sources) in shapes.into_iter().take(tried) {
            let mut other = Join::default();
            let expected = self.function.raw(count as u64);
            self.require(Test::Same, &[shape, expected], Odds::Even, &mut other);
            let slots = sources.iter().map(|source| match source {
                Source::Argument(index) => self.word_at(address, *index),
                _ => self.function.immediate(crate::layout::UNDEFINED),
            });
            let slots = slots.collect();
            self.arrive(&mut bound, slots);
            self.meet(other);
        }
        let slots = self.bind_in_runtime(params.slots().count(), callee, address, shape);
        self.arrive(&mut bound, slots);
        self.meet(bound)
    }

    /// The slots of a body that forwards all but `count` arguments, and what it forwards.
    fn bind_leading(
        &mut self,
        count: usize,
        callee: Value,
        address: Value,
        shape: Value,
    ) -> (Vec<Value>, [Value; 2]) {
        if count == 0 {
            return (Vec::new(), [address, shape]);
        }
        let (mut bound, mut other) = (Join::default(), Join::default());
        self.require(Test::Gives(count as u32), &[shape], Odds::Likely, &mut other);
        let mut values: Vec<Value> = (0..count).map(|index| self.word_at(address, index)).collect();
        values.push(self.emit(Op::Offset(-(count as i32)), vec![shape]));
        self.arrive(&mut bound, values);

        self.meet(other);
        let mut values = self.bind_in_runtime(count, callee, address, shape);
        let args = vec![shape, self.function.raw(count as u64)];
        values.push(self.emit(Op::Runtime("sp_forwarded_shape", Effect::Reads), args));
        self.arrive(&mut bound, values);

        let mut slots = self.meet(bound);
        let shape = slots.pop().expect("the shape follows the slots");
        (slots, [self.emit(Op::Offset(count as i32 * WORD), vec![address]), shape])
    }

    fn bind_in_runtime(
        &mut self,
        count: usize,
        callee: Value,
        address: Value,
        shape: Value,
    ) -> Vec<Value> {
        let area = self.emit(Op::Reserve(0, count as u32), Vec::new());
        self.runtime(BIND, vec![callee, address, shape, area]);
        (0..count).map(|index| self.word_at(area, index)).collect()
    }

    fn word_at(&mut self, address: Value, index: usize) -> Value {
        self.emit(Op::Load(index as i32 * WORD), vec![address])
    }

    fn run_inputs(&mut self, inputs: Inputs, forwarded: Passed, instance: Option<InstanceId>) {
        // After binding, so that the registers of the arguments need not be saved for it.
        self.emit(Op::CheckStack, Vec::new());
        let id = self.function.body;
        let body = self.context.body(id);
        let field = |this: &mut Self, offset| this.emit(Op::Load(offset), vec![inputs.callee]);
        let scope =
            if self.context.flow(id).uses_scope { field(self, callee::SCOPE) } else { self.nil() };
        let kinds = Convention::of(self.context, self.function.key).captures;
        let captures = kinds
            .into_iter()
            .enumerate()
            .map(|(index, kind)| self.capture(inputs.callee, index, kind));
        let captures = captures.collect();
        let is_block = body.kind == BodyKind::Block;
        let is_lambda = if is_block {
            self.test_value(Test::Lambda, vec![inputs.callee], true)
        } else {
            self.nil()
        };
        self.run(Activation {
            body: id,
            instance,
            optimise: self.function.is_optimised,
            this: inputs.this,
            block: inputs.block,
            scope,
            is_lambda,
            caller_frame: None,
            slots: inputs.slots,
            captures,
            forwarded,
            knows_method: !is_block,
        });
    }

    fn capture(&mut self, proc: Value, index: usize, kind: Option<Kind>) -> Value {
        let load = Op::Load(callee::CAPTURES + index as i32 * WORD);
        self.emit_proved(load, vec![proc], self.proof_of(kind))
    }

    /// Calls the first instance that fits the arguments, or else the plain function.
    fn hand_over(&mut self, inputs: &Inputs, entries: &[InstanceId]) {
        let keys = entries.iter().map(|&instance| FunctionKey::Specialised(instance));
        for key in keys.chain([FunctionKey::Plain(self.function.body)]) {
            let mut unfit = Join::default();
            self.require_fit(key, inputs, Odds::Even, &mut unfit);
            let args = self.direct_arguments(key, inputs);
            let result = self.emit(Op::HandOver(key), args);
            self.terminate(Exit::Return(result));
            self.meet(unfit);
        }
    }

    /// Goes on only if the function may be called with these inputs.
    pub fn require_fit(&mut self, key: FunctionKey, inputs: &Inputs, odds: Odds, unfit: &mut Join) {
        let convention = Convention::of(self.context, key);
        let slots = convention.slots.iter().copied().zip(inputs.slots.iter().copied());
        for (kind, value) in [(convention.this, inputs.this)].into_iter().chain(slots) {
            if let Some(kind) = kind {
                self.require(kind_test(self.context, kind), &[value], odds, unfit);
            }
        }
        for (index, kind) in convention.captures.into_iter().enumerate() {
            if let Some(kind) = kind {
                let value = self.capture(inputs.callee, index, None);
                self.require(kind_test(self.context, kind), &[value], odds, unfit);
            }
        }
        if let FunctionKey::Specialised(instance) = key
            && key != self.function.key
        {
            self.require(Test::Callable(instance), &[], odds, unfit);
        }
    }

    pub fn direct_arguments(&mut self, key: FunctionKey, inputs: &Inputs) -> Vec<Value> {
        let convention = Convention::of(self.context, key);
        let mut args = vec![inputs.this];
        args.extend(convention.takes_callee.then_some(inputs.callee));
        args.extend(convention.takes_block.then_some(inputs.block));
        for (&kind, &slot) in convention.slots.iter().zip(&inputs.slots) {
            args.push(if kind == Some(Kind::Float) { self.unbox_float(slot) } else { slot });
        }
        args
    }
}

pub(super) fn kind_test(context: &Context, kind: Kind) -> Test {
    match kind {
        Kind::Object(class) => Test::Class(class),
        _ => Test::Is(Proof::of_kind(context.world, kind).kinds),
    }
}

/// The argument counts that bind by moves alone, whether the body runs as a proc or a lambda.
fn fast_shapes(params: &Params, kind: BodyKind) -> Vec<(usize, Vec<Source<usize>>)> {
    let least = params.required.len() + params.post.len();
    let plans = (least..=least + params.optional.len()).filter_map(|count| {
        let args = Arguments { positional: (0..count).collect(), keywords: Vec::new() };
        let slots = binding::plan(params, &args, true)?.slots;
        let is_same_for_procs =
            kind != BodyKind::Block || binding::plan(params, &args, false)?.slots == slots;
        let only_moves =
            slots.iter().all(|source| matches!(source, Source::Argument(_) | Source::Undefined));
        (is_same_for_procs && only_moves).then_some((count, slots))
    });
    plans.collect()
}
