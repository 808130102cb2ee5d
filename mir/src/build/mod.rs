//! HIR to MIR: builds SSA, and inlines what inference predicts behind guards.
//!
//! The builder folds each test that the proofs so far settle, so the arms of an
//! inlined method that cannot run are never built. A guard that fails leads to
//! the same looked-up call that unoptimised code makes.

mod bound;
mod calls;
mod constants;
mod cursor;
mod entry;
mod frame;
mod fresh;
mod ops;
mod policy;
mod primitives;
mod records;
mod unwinding;

use rustc_hash::FxHashMap;
use spinel_frontend::hir::BodyId;
use spinel_infer::analysis::InstanceId;

pub use entry::{Convention, GENERIC_PARAMS};

use crate::Context;
use crate::effort::Effort;
use crate::ir::{Function, FunctionKey, PlaceId, Premise, PremiseId, ROOT, RegionId, Test, Value};
use crate::proof::Facts;
use cursor::Edge;
use fresh::Fresh;
use unwinding::UnwindScope;

/// Which premises the current region can take on. It is checked before it is
/// entered, so a premise that is false by then shuts the whole region.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trust {
    /// Nothing checks the region: it is the generic core library.
    Nothing,
    /// It is entered before the user's definitions have run.
    Core,
    Everything,
}

/// A closure made in this function.
#[derive(Clone)]
struct Closure {
    body: BodyId,
    instance: Option<InstanceId>,
    is_lambda: bool,
    scope: Value,
    this: Value,
    captures: Vec<Value>,
    times_inlined: usize,
    /// Its scope is that of the method that it is written in.
    knows_method: bool,
}

struct Builder<'a> {
    context: &'a Context<'a>,
    function: Function,
    /// Where instructions go. None after control has left.
    cursor: Option<Edge>,
    facts: Facts,
    place: PlaceId,
    region: RegionId,
    trust: Trust,
    loop_depth: u32,
    effort: Effort,
    /// How many blocks there were when the user's code last made a call.
    core_start: usize,
    /// The bodies that are being built, outermost first.
    stack: Vec<BodyId>,
    unwind_scopes: Vec<UnwindScope>,
    premises: FxHashMap<Premise, PremiseId>,
    closures: FxHashMap<Value, Closure>,
    /// The values that are a test's answer, with its operands and which answer gives true.
    tests: FxHashMap<Value, (Test, Vec<Value>, bool)>,
    /// The raw double in each Float boxed here.
    unboxed: FxHashMap<Value, Value>,
    /// The objects made here, each with the epoch in which it was made.
    fresh: FxHashMap<Value, (u32, Fresh)>,
    epochs: u32,
    /// The slots of each literal Range.
    literal_slots: FxHashMap<Value, Vec<Value>>,
}

/// `entries` lists the instances that a generic function may hand over to.
pub fn build(context: &Context, key: FunctionKey, entries: &[InstanceId]) -> Function {
    let body = key.body(context);
    let mut builder = Builder {
        context,
        function: Function::new(key, body),
        cursor: Some(Edge::default()),
        facts: Facts::default(),
        place: PlaceId(0),
        region: ROOT,
        trust: Trust::Nothing,
        loop_depth: 0,
        effort: Effort::Frugal,
        core_start: 0,
        stack: Vec::new(),
        unwind_scopes: Vec::new(),
        premises: FxHashMap::default(),
        closures: FxHashMap::default(),
        tests: FxHashMap::default(),
        unboxed: FxHashMap::default(),
        fresh: FxHashMap::default(),
        epochs: 0,
        literal_slots: FxHashMap::default(),
    };
    builder.build_function(entries);
    builder.function
}
