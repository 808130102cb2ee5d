//! Guesses how often each instance runs, from the loops, recursion and branches on the way to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use spinel_frontend::hir::{BlockId, Body, BodyKind, Op};
use spinel_frontend::ids::IdVec;
use spinel_frontend::program::Program;

use super::{Analysis, Instance, InstanceId};
use crate::flow::{Flow, Flows};

/// Grows by one each time that a count doubles. The top level has 0.
pub type Heat = i32;

const LOOP: Heat = 4;
/// Most blocks are the bodies of loops, but not all.
const BLOCK: Heat = 3;
/// A call whose receiver may be unknown may well not reach the methods that it is tried on.
const GUESS: Heat = -2;
/// Still less likely is an application's unknown value to be of a class from inside a library.
const FAR_GUESS: Heat = -8;
/// A call with more targets than this is a dispatch, and they are hot together.
const MOST_RIVALS: usize = 16;
/// Recursion would otherwise grow hotter for ever.
const MOST_VISITS: u8 = 3;

impl Analysis {
    /// The heat of each instance's hottest block. None for an instance that nothing calls.
    pub fn heats(&self, program: &Program, flows: &Flows) -> IdVec<InstanceId, Option<Heat>> {
        let mut heats = IdVec::filled(None, self.instances.len());
        let mut visits = IdVec::filled(0, self.instances.len());
        let mut calls = IdVec::filled(Vec::new(), self.instances.len());
        let of_root = |&root: &InstanceId| match program.bodies[self.instances[root].body].kind {
            BodyKind::File => (0, root),
            _ => (LOOP, root),
        };
        let mut pending: BinaryHeap<(Heat, InstanceId)> = self.roots.iter().map(of_root).collect();
        while let Some((heat, id)) = pending.pop() {
            if visits[id] == MOST_VISITS {
                continue;
            }
            let instance = &self.instances[id];
            let (body, flow) = (&program.bodies[instance.body], flows.of(program, instance.body));
            let (heat, blocks) = match flows.recorded.get(&instance.body) {
                Some(recorded) => (0, recorded.block_heats()),
                None if instance.callees().any(|callee| callee == id) => {
                    (heat + LOOP, block_heats(instance, body, flow))
                }
                None => (heat, block_heats(instance, body, flow)),
            };
            let hottest = blocks.values().map(|block| heat + block).max();
            if heats[id] >= hottest {
                continue;
            }
            heats[id] = hottest;
            visits[id] += 1;
            let changes = self.changes_of_heat(program, instance, &blocks).into_iter();
            let others = changes.filter(|&(callee, _)| callee != id);
            calls[id] = others.map(|(callee, change)| (heat + change, callee)).collect();
            pending.extend(&calls[id]);
        }
        for (id, bonus) in bonuses(calls.values().flatten()) {
            let is_counted = flows.recorded.contains_key(&self.instances[id].body);
            heats[id] = heats[id].map(|heat| if is_counted { heat } else { heat + bonus });
        }
        heats
    }

    /// How much hotter than an instance each of its callees is.
    fn changes_of_heat(
        &self,
        program: &Program,
        instance: &Instance,
        heats: &IdVec<BlockId, Heat>,
    ) -> Vec<(InstanceId, Heat)> {
        let file_of = |instance: &Instance| &program.files[program.bodies[instance.body].file];
        let is_in_library =
            |instance| !file_of(instance).is_core && program.is_library(file_of(instance));
        let is_in_application = !file_of(instance).is_core && !is_in_library(instance);
        let mut changes: Vec<_> = instance.opened.iter().map(|&opened| (opened, 0)).collect();
        for (site, arms) in &instance.sites {
            // A computed name that may be many is the mark of an interpreter, whose loop runs long.
            let is_interpreter =
                arms.len() > MOST_RIVALS && arms[0].name != arms[arms.len() - 1].name;
            let rivals = if is_interpreter { 1 } else { arms.len().clamp(1, MOST_RIVALS) };
            let share = heats[site.0] - rivals.ilog2() as Heat;
            let is_blind = instance.blind_sites.contains(site);
            for callee in arms.iter().filter_map(|arm| arm.instance) {
                let doubt = match is_blind {
                    false => 0,
                    true if is_in_application && is_in_library(&self.instances[callee]) => {
                        FAR_GUESS
                    }
                    true => GUESS,
                };
                changes.push((callee, share + doubt));
            }
        }
        for (id, block) in program.bodies[instance.body].blocks.iter() {
            for instr in &block.instrs {
                if let Op::Closure { body, .. } = instr.op {
                    let closure = instance.closures.get(&body);
                    changes.extend(closure.map(|&closure| (closure, heats[id] + BLOCK)));
                }
            }
        }
        changes
    }
}

/// How much hotter all its calls make each instance than the hottest does alone.
fn bonuses<'a>(calls: impl Iterator<Item = &'a (Heat, InstanceId)>) -> Vec<(InstanceId, Heat)> {
    let mut calls: Vec<_> = calls.map(|&(heat, callee)| (callee, Reverse(heat))).collect();
    calls.sort_unstable();
    let bonus = |calls: &[(InstanceId, Reverse<Heat>)]| {
        let (callee, Reverse(hottest)) = calls[0];
        let shares = calls.iter().map(|(_, Reverse(heat))| f64::from(heat - hottest).exp2());
        (callee, shares.sum::<f64>().log2() as Heat)
    };
    calls.chunk_by(|one, next| one.0 == next.0).map(bonus).collect()
}

/// Takes each way of a branch to be as likely as the other, and each loop to end.
fn block_heats(instance: &Instance, body: &Body, flow: &Flow) -> IdVec<BlockId, Heat> {
    let is_warm = |id: &BlockId| instance.reached.get(*id) == Some(&true) && !flow.is_cold[*id];
    let mut chances = IdVec::filled(0.0_f32, body.blocks.len());
    chances[BlockId(0)] = 1.0;
    for &id in &flow.graph.order {
        chances[id] = chances[id].min(chances[flow.graph.parent(id)]);
        let targets: Vec<BlockId> = body.blocks[id].exit.targets().filter(is_warm).collect();
        let leaves_loop = targets.iter().any(|&next| flow.loop_depth[next] < flow.loop_depth[id]);
        let share = chances[id] / if leaves_loop { 1.0 } else { targets.len() as f32 };
        for next in targets.into_iter().filter(|&next| flow.graph.rank(next) > flow.graph.rank(id))
        {
            chances[next] += share;
        }
    }
    let heat_of = |(id, chance): (BlockId, &f32)| {
        (chance.log2() as Heat).max(-2 * LOOP) + LOOP * flow.loop_depth[id] as Heat
    };
    chances.iter().map(heat_of).collect()
}
