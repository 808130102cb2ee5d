//! Ranks the calls that stay looked up by how deep in loops they run.

use std::cmp::Reverse;

use spinel_frontend::hir::{BodyId, Op, Spread};
use spinel_infer::analysis::{Arm, InstanceId, Site};

use crate::report::{Note, Report};

const MAX_SHOWN: usize = 12;

pub fn rank(report: &Report) -> Vec<Note> {
    let mut ranked = Vec::new();
    for ((body, site), records) in report.calls() {
        let own_depth =
            report.compilation.flows.of(&report.compilation.program, body).loop_depth[site.0];
        let depth_of = |id| {
            report
                .instances
                .get(&body)?
                .iter()
                .find(|(instance, _)| *instance == id)
                .map(|(_, depth)| depth + own_depth)
        };
        let slow = records.iter().filter_map(|record| {
            Some((
                depth_of(record.instance).filter(|&depth| depth > 0)?,
                reasons(report, body, site, record.instance, record.is_looked_up)?,
            ))
        });
        if let Some((depth, details)) = slow.max() {
            let message = format!(
                "`{}` works on boxed values, at loop depth {depth}",
                report.call_name(body, site)
            );
            ranked.push((
                Reverse(depth),
                Note { place: report.place(body, report.instr(body, site).span), message, details },
            ));
        }
    }
    ranked.sort();
    ranked.into_iter().take(MAX_SHOWN).map(|(_, note)| note).collect()
}

/// None for a call that is as quick as it can be. A large core method is looked up by choice.
fn reasons(
    report: &Report,
    body: BodyId,
    site: Site,
    id: InstanceId,
    is_looked_up: bool,
) -> Option<Vec<String>> {
    let Op::Call(call) = &report.instr(body, site).op else { return None };
    let (world, arms) =
        (&report.compilation.world, report.compilation.analysis.instances[id].arms(site));
    if report.explainer().is_untyped((id, call.receiver)) {
        return Some(report.causes(id, call.receiver));
    }
    let is_users = |arm: &Arm| !world.is_core_method(arm.kind.class(), arm.name);
    let (why, help) = match arms {
        _ if !is_looked_up => return None,
        [] => (
            "the method is defined while the program runs",
            "define it with `def` or `attr_reader` in the class body",
        ),
        _ if !arms.iter().any(is_users) => return None,
        [arm, ..] if report.name(arm.name) == "method_missing" => {
            ("it goes to `method_missing`", "define the method")
        }
        _ if call.args.spread != Spread::None => {
            ("a splat hides how many arguments there are", "pass the arguments one by one")
        }
        [_] | [_, _] => (
            "the receiver's class has no name, or the arguments need binding at run time",
            "assign the class to a constant at load time",
        ),
        _ => (
            "the receiver has too many classes to test for each",
            "split the collection by class, or move the loop into the classes",
        ),
    };
    Some(vec![format!("because {why}"), format!("help: {help}")])
}
