//! Decides whether a program needs the evaluator: whether it may run text that was not compiled.
//!
//! This errs towards yes, which costs only size. A program that is wrongly taken for closed gets an
//! error that names `--open-world`.

use std::collections::HashMap;

use spinel_frontend::hir::{Body, BodyId, Call, Literal, Op, Span, Spread, Target, Var};
use spinel_frontend::program::Program;

const EVALUATORS: [&[u8]; 4] = [b"eval", b"instance_eval", b"class_eval", b"module_eval"];

/// A place that opens a program.
#[derive(Clone, Copy, Debug)]
pub struct Opening {
    pub body: BodyId,
    pub span: Span,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Cause {
    Evaluates,
    Loads,
    Sends,
}

impl Cause {
    pub fn describe(self) -> &'static str {
        match self {
            Cause::Evaluates => "evaluates a String that is not known until run time",
            Cause::Loads => "loads a file that is not known until run time",
            Cause::Sends => "sends a computed name, which might be `eval`",
        }
    }
}

/// The plainest cause first.
pub fn openings(program: &Program) -> Vec<Opening> {
    let bodies = || program.bodies.iter().filter(|(_, body)| !program.files[body.file].is_core);
    let has_bindings = program.mentions_toplevel_binding
        || bodies().flat_map(|(_, body)| calls(program, body)).any(|(name, ..)| name == b"binding");
    let mut openings = Vec::new();
    for (id, body) in bodies() {
        let scan = Scan::new(program, body, has_bindings);
        for (name, call, span) in calls(program, body) {
            openings.extend(scan.cause(name, call).map(|cause| Opening { body: id, span, cause }));
        }
    }
    openings.sort_by_key(|opening| opening.cause);
    openings
}

fn calls<'a>(
    program: &'a Program,
    body: &'a Body,
) -> impl Iterator<Item = (&'a [u8], &'a Call, Span)> {
    body.blocks.values().flat_map(|block| &block.instrs).filter_map(|instr| match &instr.op {
        Op::Call(call) if let Target::Method { name, .. } = call.target => {
            Some((program.names.bytes(name), &**call, instr.span))
        }
        _ => None,
    })
}

struct Scan<'a> {
    program: &'a Program,
    has_bindings: bool,
    /// What assigns each temporary.
    definitions: HashMap<Var, &'a Op>,
    /// The frames that carry a text which the front end has compiled.
    foreseeing: Vec<Var>,
}

impl<'a> Scan<'a> {
    fn new(program: &'a Program, body: &'a Body, has_bindings: bool) -> Self {
        let instrs = body.blocks.values().flat_map(|block| &block.instrs);
        let definitions = instrs.filter_map(|instr| Some((instr.dest?, &instr.op)));
        let attachments = calls(program, body).filter(|(name, ..)| *name == b"attach_evaluation");
        Scan {
            program,
            has_bindings,
            definitions: definitions.filter(|(var, _)| body.vars[*var].is_none()).collect(),
            foreseeing: attachments
                .filter_map(|(_, call, _)| call.args.positional.first().copied())
                .collect(),
        }
    }

    fn cause(&self, name: &[u8], call: &Call) -> Option<Cause> {
        let args = &call.args.positional;
        let has_splat = call.args.spread != Spread::None;
        let argument = |index: usize| args.get(index).and_then(|var| self.definitions.get(var));
        let is_text = |index| {
            matches!(
                argument(index),
                Some(Op::NewString(_) | Op::Literal(Literal::FrozenString(_)))
            )
        };
        match name {
            _ if args.is_empty() && !has_splat => None,
            // Many classes have an `eval` of their own.
            b"eval" if !self.has_bindings && !self.passes_locals(call) => None,
            _ if EVALUATORS.contains(&name) => {
                let is_foreseen = call.frame.is_some_and(|frame| self.foreseeing.contains(&frame));
                (!is_foreseen || !is_text(0)).then_some(Cause::Evaluates)
            }
            b"require" | b"require_relative"
                if is_text(0) && !self.program.has_unknown_load_path =>
            {
                None
            }
            b"require" | b"require_relative" | b"load" if self.is_on_kernel(call) => {
                call.loads.is_none().then_some(Cause::Loads)
            }
            b"autoload" => (!is_text(1)).then_some(Cause::Loads),
            b"send" | b"__send__" | b"public_send" | b"method" | b"instance_method" => {
                let has_more = args.len() > 1 || has_splat;
                match argument(0) {
                    Some(Op::Literal(Literal::Symbol(sent))) => {
                        self.cause_by_name(self.program.names.bytes(*sent))
                    }
                    Some(Op::NewString(_) | Op::Literal(_) | Op::Concat(_)) => None,
                    _ => has_more.then_some(Cause::Sends),
                }
            }
            _ => None,
        }
    }

    fn cause_by_name(&self, name: &[u8]) -> Option<Cause> {
        match name {
            b"require" | b"require_relative" | b"load" => Some(Cause::Loads),
            _ => EVALUATORS.contains(&name).then_some(Cause::Evaluates),
        }
    }

    fn passes_locals(&self, call: &Call) -> bool {
        let maker = call.frame.and_then(|frame| self.definitions.get(&frame));
        matches!(maker, Some(Op::Call(maker)) if maker.args.positional.len() > 1)
    }

    /// As against `Marshal.load` and the like.
    fn is_on_kernel(&self, call: &Call) -> bool {
        match self.definitions.get(&call.receiver) {
            Some(Op::SelfValue) => true,
            Some(Op::ConstGet { name, .. }) => self.program.names.bytes(*name) == b"Kernel",
            _ => false,
        }
    }
}
