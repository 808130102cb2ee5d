//! What a call passes, and how that is bound to parameters.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BodyId, BodyKind, Call, Keywords, Params, Spread};
use spinel_frontend::names::Name;

use super::activations::Activation;
use super::body::Vars;
use super::places::Place;
use super::solver::Solver;
use super::values::{Atom, Value};
use crate::binding::{self, Arguments, Source};

/// More arguments than this lose their positions, which ends a forwarding that keeps adding one.
const MAX_FORWARDED: usize = 6;

/// What a call passes.
#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub struct Given {
    pub known: Arguments<Value>,
    /// Any number of these may follow, or be keywords.
    pub more: Value,
    /// `Value::NONE` stands for nil.
    pub block: Value,
}

/// The count of positional arguments, the keywords, and whether more may follow.
pub type Shape = (usize, Vec<Name>, bool);

impl Given {
    pub const ANYTHING: Given = Given {
        known: Arguments { positional: Vec::new(), keywords: Vec::new() },
        more: Value::UNKNOWN,
        block: Value::UNKNOWN,
    };

    pub fn shape(&self) -> Shape {
        let keywords = self.known.keywords.iter().map(|&(name, _)| name).collect();
        (self.known.positional.len(), keywords, self.more != Value::NONE)
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.known.values().copied().chain([self.more])
    }
}

impl Solver<'_> {
    pub fn given(&mut self, activation: &Activation, call: &Call, vars: &Vars) -> Given {
        let mut given = match call.args.spread {
            Spread::None => Given::default(),
            Spread::Array(array) => {
                Given { more: self.load_from(vars[array], Place::Contents), ..Given::default() }
            }
            Spread::Forwarded if self.program.is_core(activation.body) => {
                activation.forwarded.clone()
            }
            Spread::Forwarded => Given::ANYTHING,
        };
        given.known.positional.splice(0..0, call.args.positional.iter().map(|&var| vars[var]));
        match &call.args.keywords {
            Keywords::None => {}
            Keywords::Named(pairs) => {
                given.known.keywords.extend(pairs.iter().map(|&(name, var)| (name, vars[var])));
            }
            Keywords::Hash(_) => given.more = self.values.with(given.more, Atom::of(Builtin::Hash)),
        }
        given.block = call.block.map_or(Value::NONE, |var| vars[var]);
        given
    }

    pub fn bind(&mut self, id: BodyId, this: Value, given: &Given) -> Option<Activation> {
        let body = &self.program.bodies[id];
        let is_strict = body.kind != BodyKind::Block;
        let may_spread = !is_strict && body.params.spreads && given.known.lone().is_some();
        let is_counted = given.more == Value::NONE && !may_spread;
        let plan = binding::plan(&body.params, &given.known, is_strict)
            .filter(|plan| is_counted && plan.forwarded.positional.len() <= MAX_FORWARDED);
        let mut forwarded = Given::default();
        let slots = if let Some(plan) = plan {
            forwarded.known = plan.forwarded;
            let sources = plan.slots.iter().zip(body.params.slots());
            sources
                .map(|(source, var)| self.value_of(source, body.params.rest == Some(var)))
                .collect()
        } else if is_counted && is_strict && !body.params.forwards && !has_keywords(given) {
            return None;
        } else {
            self.bind_loosely(id, given, may_spread, &mut forwarded)
        };
        forwarded.block = if given.block == Value::NONE { Value::NIL } else { given.block };
        Some(Activation { body: id, this, slots, captures: Vec::new(), forwarded })
    }

    fn value_of(&mut self, source: &Source<Value>, is_rest: bool) -> Value {
        match source {
            Source::Argument(value) => *value,
            Source::Nil => Value::NIL,
            Source::Undefined => self.values.one(Atom::Undefined),
            Source::Element(_) => unreachable!("a call that may spread has no plan"),
            Source::Array(items) => {
                let items: Vec<Value> =
                    items.iter().map(|item| self.value_of(item, false)).collect();
                let items = self.values.union_all(items);
                if is_rest {
                    return items;
                }
                self.escape(items);
                self.values.one(Atom::of(Builtin::Array))
            }
            Source::Hash(pairs) => {
                let known = Arguments { positional: Vec::new(), keywords: pairs.clone() };
                self.escape_given(&Given { known, ..Given::default() });
                self.values.one(Atom::of(Builtin::Hash))
            }
        }
    }

    /// Binds when the count is not known. Leading arguments keep their places, and any other may
    /// go to any later parameter.
    fn bind_loosely(
        &mut self,
        id: BodyId,
        given: &Given,
        may_spread: bool,
        forwarded: &mut Given,
    ) -> Vec<Value> {
        let body = &self.program.bodies[id];
        let params = &body.params;
        let is_scattered = body.kind == BodyKind::Block && (params.spreads || params.packs);
        let placed = if may_spread || is_scattered { 0 } else { params.required.len() };
        let (leading, others) =
            given.known.positional.split_at(placed.min(given.known.positional.len()));
        let mut any = self.values.union_all(others.iter().copied().chain([given.more]));
        // Elements and keywords pass through containers, and a final Hash may be keywords.
        if is_scattered || has_keywords(given) || takes_keywords(params) {
            self.escape_given(&Given { block: Value::NONE, ..given.clone() });
            any = self.values.with(any, Atom::Unknown);
        }
        if body.kind == BodyKind::Block {
            any = self.values.with(any, Atom::NIL);
        }
        forwarded.more = if params.forwards { any } else { Value::NONE };
        let slots = params.slots().enumerate().map(|(index, var)| match leading.get(index) {
            Some(&value) => value,
            None if params.rest == Some(var) => any,
            None if params.keyword_rest == Some(var) => self.values.one(Atom::of(Builtin::Hash)),
            None if index < params.required.len() => any,
            None => self.values.with(any, Atom::Undefined),
        });
        slots.collect()
    }
}

fn has_keywords(given: &Given) -> bool {
    !given.known.keywords.is_empty()
}

fn takes_keywords(params: &Params) -> bool {
    !params.keywords.is_empty() || params.keyword_rest.is_some()
}
