//! The legs that read the analysis for what will go wrong.

use std::collections::BTreeSet;

use spinel_frontend::hir::{BodyId, Call, Instr, Literal, Op, Target};
use spinel_infer::analysis::{Instance, Kind, Site};
use spinel_infer::world::Origin;

use super::{Finding, Status};
use crate::report::{Note, Report};

/// Runs `check` on each instruction of the user's code that is expected to run.
fn each_instr(
    report: &Report,
    check: impl Fn(&Instance, Site, &Instr) -> Option<(Status, String)>,
) -> Vec<Finding> {
    let mut findings = BTreeSet::new();
    for (_, instance) in report.instances.keys().flat_map(|&body| report.instances_of(body)) {
        for &site in instance.values.keys() {
            let instr = report.instr(instance.body, site);
            let place = || report.place(instance.body, instr.span);
            findings.extend(check(instance, site, instr).map(|(status, message)| {
                (Note { place: place(), message, details: Vec::new() }, status)
            }));
        }
    }
    findings.into_iter().map(|(note, status)| (status, note)).collect()
}

/// Calls of core methods that do nothing but raise NotImplementedError.
pub fn unsupported(report: &Report) -> Vec<Finding> {
    let (program, world) = (&report.compilation.program, &report.compilation.world);
    let refuses = |body: BodyId| {
        let mut instrs = program.bodies[body].blocks.values().flat_map(|block| &block.instrs);
        report.compilation.flows.raisers.bodies.contains(&body)
            && instrs.any(|instr| matches!(instr.op, Op::ConstGet { name, .. } if report.name(name) == "NotImplementedError"))
    };
    let mut findings = BTreeSet::new();
    for (id, body) in program.bodies.iter().filter(|(id, _)| report.instances.contains_key(id)) {
        for instr in body.blocks.values().flat_map(|block| &block.instrs) {
            let Op::Call(call) = &instr.op else { continue };
            let Target::Method { name, .. } = call.target else { continue };
            let kinds = report.instances_of(id).flat_map(|(_, instance)| {
                receiver_kinds(report, instance, call).unwrap_or_default()
            });
            let targets = kinds.filter_map(|kind| world.lookup(kind.class(), name)?.code.body());
            for target in targets.filter(|&target| refuses(target)) {
                let message = format!(
                    "{} is not implemented, and raises NotImplementedError",
                    report.label(target)
                );
                findings.insert((
                    Status::Error,
                    Note { place: report.place(id, instr.span), message, details: Vec::new() },
                ));
            }
        }
    }
    findings.into_iter().collect()
}

/// None if the receiver may be anything.
fn receiver_kinds(report: &Report, instance: &Instance, call: &Call) -> Option<Vec<Kind>> {
    let (types, held) = (
        &report.compilation.analysis.types,
        instance.types_of(&report.compilation.program, call.receiver),
    );
    held.iter()
        .all(|&of| !types.has_any(of))
        .then(|| held.iter().flat_map(|&of| types.kinds(of)).collect())
}

/// Calls and constants that would raise a NameError, here as in CRuby.
pub fn unresolved(report: &Report) -> Vec<Finding> {
    let (program, world) = (&report.compilation.program, &report.compilation.world);
    each_instr(report, |instance, _, instr| match &instr.op {
        Op::Call(call) if let Target::Method { name, .. } = call.target => {
            let kinds = receiver_kinds(report, instance, call)?;
            let is_missing = |kind: &Kind| {
                let class = kind.class();
                world.lookup(class, name).is_none()
                    && world.missing_method_handler(program, class).is_none()
                    && world.is_method_settled(class, name)
            };
            let kind = kinds
                .iter()
                .find(|&&kind| kind != Kind::Nil)
                .filter(|_| kinds.iter().all(is_missing))?;
            Some((
                Status::Error,
                format!(
                    "{} has no method `{}`",
                    world.describe(program, kind.class()),
                    report.name(name)
                ),
            ))
        }
        Op::ConstGet { base: None, name } => {
            let is_missing =
                world.constant_in(world.nesting(program, instance.body)?, *name).is_none();
            let may_come = !world.is_constant_settled(*name) || mentions(report, *name);
            (is_missing && !may_come).then(|| {
                (Status::Error, format!("the constant {} is not defined", report.name(*name)))
            })
        }
        _ => None,
    })
}

/// Whether a Symbol of this name appears anywhere, as it does for `autoload` and `const_set`.
fn mentions(report: &Report, name: spinel_frontend::names::Name) -> bool {
    let mut instrs = report
        .compilation
        .program
        .bodies
        .values()
        .flat_map(|body| body.blocks.values())
        .flat_map(|block| &block.instrs);
    instrs.any(|instr| matches!(instr.op, Op::Literal(Literal::Symbol(other)) if other == name))
}

/// The sites that let any method change, so that every call is checked.
pub fn openings(report: &Report) -> Vec<Finding> {
    let hazard = report.compilation.world.hazards.any_method;
    let note = hazard.map(|hazard| Note {
        place: report.place(hazard.body, hazard.span),
        message:
            "this keeps the whole program open: it may change any method, so each call is checked"
                .to_owned(),
        details: vec![
            "help: define methods with `def` or by literal names, and call them with `public_send`"
                .to_owned(),
        ],
    });
    note.into_iter().map(|note| (Status::Warning, note)).collect()
}

/// Where each `require` leads.
pub fn requires(report: &Report) -> Vec<Finding> {
    let (program, world) = (&report.compilation.program, &report.compilation.world);
    each_instr(report, |instance, site, instr| {
        let Op::Call(call) = &instr.op else { return None };
        let is_core = |arm: &spinel_infer::analysis::Arm| {
            world
                .lookup(arm.kind.class(), arm.name)
                .is_some_and(|method| method.origin == Origin::Core)
        };
        (report.call_name(instance.body, site) == "require"
            && instance.arms(site).iter().all(is_core))
        .then_some(())?;
        Some(match call.loads {
            Some(file) => (Status::Info, format!("compiles in {}", program.files[file].real_path)),
            None => (Status::Warning, "no file is compiled in for this: the feature is built in or computed, or it raises LoadError".to_owned()),
        })
    })
}
