//! Builds calls: their arguments, the looked-up form of each, and calls of Procs.

use spinel_frontend::hir::{Args, Call, CallStyle, Keywords, Params, Spread, Target};
use spinel_frontend::names::Name;
use spinel_frontend::primitives::Effect;
use spinel_infer::analysis::Site;
use spinel_infer::binding::{self, Arguments, Plan, Source};

use super::Builder;
use super::cursor::{Join, Odds};
use super::frame::{Activation, Frame};
use crate::decisions::Decision;
use crate::ir::{Const, Op, Test, Value};
use crate::layout::{self, SHAPE_KEYWORDS, SPREAD_WORDS, call_flags, thread};
use crate::proof::{Kinds, Proof};

#[derive(Clone)]
pub(super) enum Passed {
    Known(Arguments<Value>),
    /// An address and a shape.
    Packed([Value; 2]),
}

impl Default for Passed {
    fn default() -> Self {
        Passed::Known(Arguments::default())
    }
}

/// A call with its operands worked out.
pub(super) struct Request {
    pub site: Site,
    pub lookup: Lookup,
    pub receiver: Value,
    pub args: Passed,
    pub block: Value,
    pub frame: Option<Value>,
}

#[derive(Clone, Copy)]
pub(super) enum Lookup {
    Name(Name, u64),
    Super,
    Computed(Value, u64),
    Callee(Value),
    Proc,
}

impl<'a> Builder<'a> {
    pub fn call(&mut self, frame: &Frame<'a>, site: Site, call: &Call) -> Value {
        let request = Request {
            site,
            lookup: self.lookup_of(frame, call.target),
            receiver: frame.vars[call.receiver],
            args: self.arguments(frame, &call.args),
            block: call.block.map_or_else(|| self.nil(), |block| frame.vars[block]),
            frame: call
                .frame
                .map(|var| frame.vars[var])
                .filter(|&value| self.proof(value).kinds != Kinds::NIL),
        };
        let (before, outer_start) = (self.function.blocks.len(), self.core_start);
        let is_outermost = self.stack.len() == 1 || !self.context.is_core(frame.given.body);
        if is_outermost {
            self.core_start = before;
        }
        let result = match request.lookup {
            Lookup::Proc => self.call_proc(frame, &request),
            _ => self.call_method(frame, &request),
        };
        // What a block of the user's adds does not count against the iterator that it is in.
        if is_outermost {
            self.core_start = outer_start + self.function.blocks.len() - before;
        }
        result
    }

    fn lookup_of(&self, frame: &Frame, target: Target) -> Lookup {
        match target {
            Target::Method { name, style, sealed } => {
                let style = match style {
                    CallStyle::Explicit => 0,
                    CallStyle::Implicit => call_flags::IMPLICIT,
                    CallStyle::Variable => call_flags::IMPLICIT | call_flags::VARIABLE,
                };
                Lookup::Name(name, style | if sealed { call_flags::SEALED } else { 0 })
            }
            Target::Named { name, public } => {
                let flags = if public { 0 } else { call_flags::IMPLICIT };
                Lookup::Computed(frame.vars[name], flags)
            }
            Target::Super => Lookup::Super,
            Target::Proc => Lookup::Proc,
            Target::Callee(callee) => Lookup::Callee(frame.vars[callee]),
        }
    }

    fn arguments(&mut self, frame: &Frame, args: &Args) -> Passed {
        let mut known = Arguments::default();
        known.positional.extend(args.positional.iter().map(|&var| frame.vars[var]));
        let mut hash = None;
        match &args.keywords {
            Keywords::None => {}
            Keywords::Named(pairs) => {
                known.keywords.extend(pairs.iter().map(|&(name, var)| (name, frame.vars[var])))
            }
            Keywords::Hash(var) => match self.fresh_keywords(frame.vars[*var]) {
                Some(keywords) => known.keywords = keywords,
                None => hash = Some(frame.vars[*var]),
            },
        }
        match (args.spread, &frame.given.forwarded) {
            (Spread::None, _) if hash.is_none() => Passed::Known(known),
            (Spread::None, _) => {
                let nothing = self.emit(Op::NewArray, Vec::new());
                self.spread(known, nothing, hash)
            }
            (Spread::Array(array), _)
                if let Some(items) =
                    self.plain_items(frame.vars[array]).filter(|_| hash.is_none()) =>
            {
                known.positional.extend(items);
                Passed::Known(known)
            }
            (Spread::Array(array), _) => self.spread(known, frame.vars[array], hash),
            (Spread::Forwarded, Passed::Known(forwarded)) => {
                known.positional.extend(&forwarded.positional);
                known.keywords.extend(&forwarded.keywords);
                Passed::Known(known)
            }
            (Spread::Forwarded, Passed::Packed(packed)) if known.positional.is_empty() => {
                Passed::Packed(*packed)
            }
            (Spread::Forwarded, Passed::Packed([address, shape])) => {
                self.collect("sp_spread_forwarded", known.positional, &[*address], *shape)
            }
        }
    }

    /// The items of a fresh Array, unless the last may be a Hash that ruby2_keywords marked.
    fn plain_items(&self, array: Value) -> Option<Vec<Value>> {
        self.fresh_items(array).filter(|items| {
            items.last().is_none_or(|&last| !self.proof(last).kinds.meets(Kinds::HASH))
        })
    }

    fn spread(&mut self, known: Arguments<Value>, array: Value, hash: Option<Value>) -> Passed {
        let none = self.function.raw(layout::NONE);
        let named = (!known.keywords.is_empty()).then(|| self.keyword_hash(&known.keywords));
        self.collect("sp_spread", known.positional, &[array, hash.or(named).unwrap_or(none)], none)
    }

    /// Calls a runtime function that gathers arguments, with an `SpSpread` of this shape.
    fn collect(
        &mut self,
        function: &'static str,
        leading: Vec<Value>,
        more: &[Value],
        shape: Value,
    ) -> Passed {
        let first = leading.len() as u32;
        let spread = self.emit(Op::Pack(first), vec![shape]);
        let room = self.emit(Op::Reserve(first, SPREAD_WORDS), Vec::new());
        let args = [&self.pack(leading), more, &[room]].concat();
        let address = self.emit(Op::Runtime(function, Effect::Writes), args);
        Passed::Packed([address, self.emit(Op::Load(0), vec![spread])])
    }

    fn keyword_hash(&mut self, keywords: &[(Name, Value)]) -> Value {
        let (names, values) = keywords.iter().copied().unzip();
        self.emit(Op::NewKeywords(names), values)
    }

    fn packed(&mut self, args: &Passed) -> [Value; 2] {
        match args {
            Passed::Packed(packed) => *packed,
            Passed::Known(known) if known.keywords.is_empty() => {
                self.pack(known.positional.clone())
            }
            Passed::Known(known) => {
                let all = [&known.positional[..], &[self.keyword_hash(&known.keywords)]].concat();
                let shape = self.function.raw(all.len() as u64 | SHAPE_KEYWORDS);
                [self.pack(all)[0], shape]
            }
        }
    }

    /// The values of a plan's slots. `lone` is the argument that `Source::Element` takes apart.
    pub fn bound_slots(&mut self, sources: &[Source<Value>], lone: Option<Value>) -> Vec<Value> {
        let find =
            |name| self.context.program.primitives.find(name).expect("an intrinsic is declared");
        let (destructure, entry) = (find("destructure"), find("array_entry"));
        let spreads = matches!(sources.first(), Some(Source::Element(_)));
        let array = lone.filter(|_| spreads).map(|lone| self.destructure(destructure, lone));
        let slots = sources.iter().map(|source| match source {
            Source::Argument(value) => *value,
            Source::Nil => self.nil(),
            Source::Undefined => self.function.immediate(layout::UNDEFINED),
            Source::Array(items) => {
                let items = self.bound_slots(items, None);
                self.emit(Op::NewArray, items)
            }
            Source::Hash(keywords) => self.keyword_hash(keywords),
            Source::Element(index) => {
                let args = vec![
                    array.expect("a spread plan has a lone argument"),
                    self.fixnum(*index as i64),
                ];
                self.primitive(entry, args)
            }
        });
        slots.collect()
    }

    /// The call as unoptimised code makes it.
    pub fn send(&mut self, frame: &Frame, request: &Request) -> Value {
        if let Some(result) = self.send_simple(frame, request) {
            return result;
        }
        let [address, shape] = self.packed(&request.args);
        let (function, rest) = match request.lookup {
            Lookup::Name(name, flags) => {
                let function = if request.frame.is_some() { "sp_send_framed" } else { "sp_send" };
                (function, vec![self.opaque(Const::CallSite(Some(name), flags)), frame.given.this])
            }
            Lookup::Super => {
                ("sp_send_super", vec![self.opaque(Const::CallSite(None, 0)), frame.given.scope])
            }
            Lookup::Computed(name, flags) => {
                ("sp_send_named", vec![name, self.function.raw(flags)])
            }
            Lookup::Callee(callee) => ("sp_call_callee", vec![callee]),
            Lookup::Proc => ("sp_call_proc", Vec::new()),
        };
        if let Some(offered) = request.frame {
            self.emit(Op::ThreadSet(thread::OFFERED_FRAME), vec![offered]);
        }
        self.runtime(
            function,
            [vec![request.receiver, address, shape, request.block], rest].concat(),
        )
    }

    fn send_simple(&mut self, frame: &Frame, request: &Request) -> Option<Value> {
        let (Lookup::Name(name, flags), Passed::Known(args), None) =
            (request.lookup, &request.args, request.frame)
        else {
            return None;
        };
        let operands = [&[request.receiver, frame.given.this, request.block], &args.positional[..]];
        args.keywords.is_empty().then(|| self.emit(Op::Send(name, flags), operands.concat()))
    }

    fn call_proc(&mut self, frame: &Frame, request: &Request) -> Value {
        if !self.optimises(frame) {
            return self.send(frame, request);
        }
        if let Some(result) = self.inline_block(request) {
            return result;
        }
        let (mut missing, mut done) = (Join::default(), Join::default());
        self.require(Test::Truthy, &[request.receiver], Odds::Likely, &mut missing);
        let [address, shape] = self.packed(&request.args);
        let result = self.emit(Op::CallProc, vec![request.receiver, address, shape, request.block]);
        self.arrive(&mut done, vec![result]);
        self.meet(missing);
        let none = self.function.raw(0);
        self.runtime("sp_call_proc", vec![request.receiver, none, none, request.block]);
        self.terminate(crate::ir::Exit::Unreachable);
        self.meet_value(done)
    }

    fn inline_block(&mut self, request: &Request) -> Option<Value> {
        let (closure, Passed::Known(args)) =
            (self.closures.get(&request.receiver)?.clone(), &request.args)
        else {
            return None;
        };
        let body = self.context.body(closure.body);
        let plan = static_plan(&body.params, args, closure.is_lambda)?;
        if !self.should_inline_block(&closure)
            || !self.context.allows(Decision::InlineBlock, closure.body, body.span)
        {
            return None;
        }
        self.closures.get_mut(&request.receiver)?.times_inlined += 1;
        let given = Activation {
            body: closure.body,
            instance: closure.instance,
            optimise: true,
            this: closure.this,
            block: request.block,
            scope: closure.scope,
            is_lambda: self.function.boolean(closure.is_lambda),
            caller_frame: Some(self.nil()),
            slots: self.bound_slots(&plan.slots, args.lone().copied()),
            captures: closure.captures,
            forwarded: Passed::Known(plan.forwarded),
            knows_method: closure.knows_method,
        };
        Some(self.run(given))
    }

    /// User code never holds the undefined marker, which spares a callee its tests for it.
    pub fn learn_defined(&mut self, args: &Arguments<Value>) {
        for &arg in args.values() {
            let proof: Proof = self.proof(arg);
            self.learn(arg, proof.without(Kinds::UNDEFINED));
        }
    }
}

/// How a call binds, unless that is up to ruby2_keywords, which is set at run time and marks the
/// Hash that a rest parameter collects.
pub(super) fn static_plan(
    params: &Params,
    args: &Arguments<Value>,
    is_strict: bool,
) -> Option<Plan<Value>> {
    let takes_keywords = !params.keywords.is_empty() || params.keyword_rest.is_some();
    if params.rest.is_some() && !takes_keywords && !args.keywords.is_empty() {
        return None;
    }
    binding::plan(params, args, is_strict)
}
