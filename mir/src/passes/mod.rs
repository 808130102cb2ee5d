//! The passes over MIR. Skipping any of them changes speed and nothing else.

mod check;
mod count;
mod dead_code;
mod defer;
mod floats;
mod forward;
mod memory;
mod prove;
mod scalarise;
mod simplify;
mod sink;
mod ssa;
mod uses;
mod version;

use crate::Context;
use crate::decisions::Decision;
use crate::ir::{self, Function};

pub struct Pass {
    pub name: &'static str,
    /// None for a pass that only tidies.
    decision: Option<Decision>,
    run: fn(&Context, &mut Function),
}

const PROVE: Pass = Pass { name: "prove", decision: Some(Decision::Prove), run: prove::run };
const SIMPLIFY: Pass = Pass { name: "simplify", decision: None, run: simplify::run };
const DEAD_CODE: Pass = Pass { name: "dead-code", decision: None, run: dead_code::run };
const SINK: Pass = Pass { name: "sink", decision: Some(Decision::SinkAllocation), run: sink::run };
const SCALARISE: Pass =
    Pass { name: "scalarise", decision: Some(Decision::Scalarise), run: scalarise::run };
const DEFER: Pass =
    Pass { name: "defer", decision: Some(Decision::DeferAllocation), run: defer::run };
const FORWARD: Pass =
    Pass { name: "forward", decision: Some(Decision::Forward), run: forward::run };
const COUNT: Pass = Pass { name: "count", decision: Some(Decision::CountLoop), run: count::run };
const VERSION: Pass =
    Pass { name: "version", decision: Some(Decision::Version), run: version::run };
const FLOATS: Pass =
    Pass { name: "floats", decision: Some(Decision::UnboxFloats), run: floats::run };

/// Objects escape mostly on the cold paths of guards, so guards are proved before objects are
/// taken apart. That in turn proves more guards, so the two alternate. Only what is left is worth
/// a fast copy, where no cold code comes between one read and the next. Floats go last, because
/// the other passes know a Float only as a word.
pub const OPTIMISED: &[Pass] = &[
    SIMPLIFY, PROVE, SIMPLIFY, DEAD_CODE, SINK, SCALARISE, //
    SIMPLIFY, FORWARD, PROVE, SIMPLIFY, DEAD_CODE, SINK, SCALARISE, //
    SIMPLIFY, PROVE, SIMPLIFY, DEAD_CODE, DEFER, DEAD_CODE, COUNT, VERSION, //
    SIMPLIFY, FORWARD, PROVE, SIMPLIFY, DEAD_CODE, SINK, DEFER, //
    FLOATS, DEAD_CODE, SIMPLIFY,
];
const PLAIN: &[Pass] = &[DEAD_CODE, SIMPLIFY];

pub fn run(context: &Context, function: &mut Function) {
    let span = context.body(function.body).span;
    finish(context, function, "build");
    for pass in if function.is_optimised { OPTIMISED } else { PLAIN } {
        if !context.settings.skipped_passes.iter().any(|name| name == pass.name)
            && pass.decision.is_none_or(|decision| context.allows(decision, function.body, span))
        {
            (pass.run)(context, function);
            finish(context, function, pass.name);
        }
    }
    if context.settings.check_types && function.is_optimised {
        check::run(function);
    }
}

fn finish(context: &Context, function: &Function, after: &str) {
    context.settings.observer.after_pass(context, after, function);
    if context.settings.check_types
        && let Err(fault) = ir::verify(function)
    {
        panic!("MIR is broken after {after}: {fault}\n{}", ir::print(context, function));
    }
}
