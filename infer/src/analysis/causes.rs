//! Explains why a value is untyped, by following it back to where that began.

use rustc_hash::FxHashSet;
use spinel_frontend::hir::{BodyId, Call, Exit, Instr, Op, Span, Target, Var};
use spinel_frontend::program::Program;

use super::{Analysis, Instance, InstanceId, Site};
use crate::world::World;

/// One step of an explanation.
#[derive(Clone, Debug)]
pub struct Cause {
    pub body: BodyId,
    pub span: Span,
    pub text: String,
    /// What the user could change. Only the last step has one.
    pub help: Option<&'static str>,
}

/// A variable of an instance.
type Holder = (InstanceId, Var);

struct Step {
    cause: Option<(Span, String)>,
    next: Result<Holder, &'static str>,
}

const CHECK_CLASS: &str =
    "convert or test the value once, outside the loop, as with `Integer(x)` or `case x`";
const CALL_BY_NAME: &str =
    "call the method by a literal name, or choose among literal names with `case`";
const DEFINE_PLAINLY: &str = "define the method with `def` or `attr_reader` in the class body";

pub struct Explainer<'a> {
    pub program: &'a Program,
    pub world: &'a World,
    pub analysis: &'a Analysis,
}

impl Explainer<'_> {
    /// The chain from the variable back to the first untyped value.
    pub fn explain(&self, instance: InstanceId, var: Var) -> Vec<Cause> {
        let (mut causes, mut seen) = (Vec::<Cause>::new(), FxHashSet::default());
        let mut holder = (instance, var);
        let help = loop {
            if !seen.insert(holder) {
                break CHECK_CLASS;
            }
            let (body, Step { cause, next }) =
                (self.analysis.instances[holder.0].body, self.step(holder));
            causes.extend(cause.map(|(span, text)| Cause { body, span, text, help: None }));
            match next {
                Ok(earlier) => holder = earlier,
                Err(help) => break help,
            }
        };
        causes.last_mut().into_iter().for_each(|last| last.help = Some(help));
        causes
    }

    pub fn is_untyped(&self, (id, var): Holder) -> bool {
        self.analysis.instances[id]
            .types_of(self.program, var)
            .into_iter()
            .any(|of| self.analysis.types.has_any(of))
    }

    /// The variable that an untyped result is returned from.
    pub fn returned(&self, id: InstanceId) -> Option<Holder> {
        let blocks = self.program.bodies[self.analysis.instances[id].body].blocks.values();
        let returned = blocks.filter_map(|block| {
            if let Exit::Return(var) = block.exit { Some((id, var)) } else { None }
        });
        returned.into_iter().find(|&holder| self.is_untyped(holder))
    }

    fn instr(&self, instance: &Instance, (block, index): Site) -> &Instr {
        &self.program.bodies[instance.body].blocks[block].instrs[index as usize]
    }

    /// Every analysed instruction of the user's code.
    fn instrs(&self) -> impl Iterator<Item = (InstanceId, Site, &Instr)> {
        let instances = self.analysis.instances.iter();
        instances.flat_map(move |(id, instance)| {
            instance.values.keys().map(move |&site| (id, site, self.instr(instance, site)))
        })
    }

    fn step(&self, (id, var): Holder) -> Step {
        let instance = &self.analysis.instances[id];
        let body = &self.program.bodies[instance.body];
        let mut assignments =
            instance.values.iter().filter(|(_, value)| self.analysis.types.has_any(**value));
        if let Some((&site, _)) =
            assignments.find(|(site, _)| self.instr(instance, **site).dest == Some(var))
        {
            return self.assignment(id, site);
        }
        if let (Some(index), Some(parent)) =
            (body.captures.iter().position(|&capture| capture == var), instance.parent)
        {
            let mut instrs = self.analysis.instances[parent]
                .values
                .keys()
                .map(|&site| self.instr(&self.analysis.instances[parent], site));
            let captured = instrs.find_map(|instr| match &instr.op {
                Op::Closure { body, captures, .. } if *body == instance.body => {
                    Some((parent, captures[index]))
                }
                _ => None,
            });
            return Step { cause: None, next: captured.ok_or(CHECK_CLASS) };
        }
        let name = body.vars[var]
            .map_or("it".into(), |name| format!("`{}`", self.program.names.text(name)));
        let label = self.world.label(self.program, instance.body);
        match body.params.slots().position(|slot| slot == var) {
            Some(_) => Step {
                cause: Some((body.span, format!("{name} is a parameter of {label}"))),
                next: self.argument(id),
            },
            None => Step {
                cause: Some((
                    body.span,
                    format!("{name} is a rescued exception, or is never assigned"),
                )),
                next: Err(CHECK_CLASS),
            },
        }
    }

    /// An untyped operand of a call that reaches the method, or that the block is given to.
    fn argument(&self, callee: InstanceId) -> Result<Holder, &'static str> {
        let (instances, body) = (&self.analysis.instances, self.analysis.instances[callee].body);
        let mut operands = self.instrs().filter_map(|(id, site, instr)| {
            let Op::Call(call) = &instr.op else { return None };
            let calls_it = instances[id].arms(site).iter().any(|arm| arm.instance == Some(callee));
            let yields_to_it = call.block.is_some()
                && instances[id].closures.get(&body) == Some(&callee)
                && (instr.span.start..=instr.span.end)
                    .contains(&self.program.bodies[body].span.start);
            let mut vars = if yields_to_it { vec![call.receiver] } else { Vec::new() };
            call.args.for_each_use(|var| vars.extend((calls_it || yields_to_it).then_some(var)));
            vars.into_iter().map(|var| (id, var)).find(|&holder| self.is_untyped(holder))
        });
        operands.next().ok_or(CHECK_CLASS)
    }

    fn assignment(&self, id: InstanceId, site: Site) -> Step {
        let instr = self.instr(&self.analysis.instances[id], site);
        let named = |name| self.program.names.text(name).into_owned();
        let (text, next) = match &instr.op {
            Op::Copy(from) => return Step { cause: None, next: Ok((id, *from)) },
            Op::Call(call) => return self.call(id, site, call, instr.span),
            Op::IvarGet { name, .. } => (
                format!("{} holds untyped values", named(*name)),
                self.stored(|op| {
                    if let Op::IvarSet { name: other, value, .. } = op {
                        (other == name).then_some(*value)
                    } else {
                        None
                    }
                }),
            ),
            Op::GlobalGet(name) | Op::ConstGet { name, .. } => (
                format!("{} holds an untyped value", named(*name)),
                self.stored(|op| match op {
                    Op::GlobalSet(other, value) | Op::ConstSet { name: other, value, .. } => {
                        (other == name).then_some(*value)
                    }
                    _ => None,
                }),
            ),
            Op::CellGet(_) => (
                "a block shares this variable, which is given untyped values".to_owned(),
                Err(CHECK_CLASS),
            ),
            Op::SelfValue => {
                ("this block runs under a self that is not known".to_owned(), Err(DEFINE_PLAINLY))
            }
            _ => ("this value is not followed".to_owned(), Err(CHECK_CLASS)),
        };
        Step { cause: Some((instr.span, text)), next }
    }

    fn stored(&self, value_of: impl Fn(&Op) -> Option<Var>) -> Result<Holder, &'static str> {
        let mut stores =
            self.instrs().filter_map(|(id, _, instr)| Some((id, value_of(&instr.op)?)));
        stores.find(|&holder| self.is_untyped(holder)).ok_or(CHECK_CLASS)
    }

    fn call(&self, id: InstanceId, site: Site, call: &Call, span: Span) -> Step {
        let Target::Method { name, .. } = call.target else {
            return Step {
                cause: Some((span, "the result of this block or `super` is untyped".to_owned())),
                next: Err(CHECK_CLASS),
            };
        };
        let (name, arms) = (self.program.names.text(name), self.analysis.instances[id].arms(site));
        let callees = || arms.iter().filter_map(|arm| arm.instance);
        let computes_name = |callee: InstanceId| {
            let instrs = self.program.bodies[self.analysis.instances[callee].body]
                .blocks
                .values()
                .flat_map(|block| &block.instrs);
            instrs.into_iter().any(|instr| matches!(&instr.op, Op::Call(call) if matches!(call.target, Target::Named { .. })))
        };
        let (text, next) = if self.is_untyped((id, call.receiver)) {
            (format!("the receiver of `{name}` is untyped"), Ok((id, call.receiver)))
        } else if let Some(returned) = callees().find_map(|callee| self.returned(callee)) {
            (format!("`{name}` returns an untyped value"), Ok(returned))
        } else if callees().any(computes_name) {
            (format!("`{name}` calls a method whose name is computed"), Err(CALL_BY_NAME))
        } else if arms.is_empty() {
            (format!("`{name}` is defined while the program runs"), Err(DEFINE_PLAINLY))
        } else {
            (format!("`{name}` gives a value that inference does not follow"), Err(CHECK_CLASS))
        };
        Step { cause: Some((span, text)), next }
    }
}
