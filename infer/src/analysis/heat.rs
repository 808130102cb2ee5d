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
/// The most that all the loops on the way to an instance add. No program runs for ever, so in a
/// large one, what is surely reached must come before what many loops may lead to.
const MOST_LOOPS: Heat = 32;
/// Recursion would otherwise grow hotter for ever.
const MOST_VISITS: u8 = 3;

/// The heat at the end of a chain of calls.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Path {
    heat: Heat,
    /// What loops have added to it.
    loops: Heat,
}

impl Path {
    fn through_loops(self, loops: Heat) -> Path {
        Path { heat: self.heat + loops, loops: self.loops + loops }
    }

    /// An instance's own loops always count, and only those of its callers have a limit.
    fn on_entry(self) -> Path {
        self.through_loops((MOST_LOOPS - self.loops).min(0))
    }

    fn changed_by(self, change: Heat) -> Path {
        Path { heat: self.heat + change, ..self }
    }
}

impl Analysis {
    /// The heat of each instance's hottest block. None for an instance that nothing calls.
    pub fn heats(&self, program: &Program, flows: &Flows) -> IdVec<InstanceId, Option<Heat>> {
        let mut heats = IdVec::filled(None, self.instances.len());
        let mut visits = IdVec::filled(0, self.instances.len());
        let mut calls = IdVec::filled(Vec::new(), self.instances.len());
        let of_root = |&root: &InstanceId| match program.bodies[self.instances[root].body].kind {
            BodyKind::File => (Path::default(), root),
            _ => (Path::default().through_loops(LOOP), root),
        };
        let mut pending: BinaryHeap<(Path, InstanceId)> = self.roots.iter().map(of_root).collect();
        while let Some((path, id)) = pending.pop() {
            if visits[id] == MOST_VISITS {
                continue;
            }
            let instance = &self.instances[id];
            let (body, flow) = (&program.bodies[instance.body], flows.of(program, instance.body));
            let is_recursive = instance.callees().any(|callee| callee == id);
            let blocks = match flows.recorded.get(&instance.body) {
                Some(recorded) => {
                    let heats = recorded.block_heats();
                    heats.values().map(|&heat| Path::default().changed_by(heat)).collect()
                }
                None if is_recursive => block_paths(path.through_loops(LOOP), instance, body, flow),
                None => block_paths(path, instance, body, flow),
            };
            let hottest = blocks.values().map(|block| block.heat).max();
            if heats[id] >= hottest {
                continue;
            }
            heats[id] = hottest;
            visits[id] += 1;
            calls[id] = self.calls_of(program, instance, &blocks);
            calls[id].retain(|&(_, callee)| callee != id);
            calls[id].iter_mut().for_each(|(path, _)| *path = path.on_entry());
            pending.extend(&calls[id]);
        }
        for (id, bonus) in bonuses(calls.values().flatten()) {
            let is_counted = flows.recorded.contains_key(&self.instances[id].body);
            heats[id] = heats[id].map(|heat| if is_counted { heat } else { heat + bonus });
        }
        heats
    }

    /// The path to each callee of an instance, given that to each of its blocks.
    fn calls_of(
        &self,
        program: &Program,
        instance: &Instance,
        blocks: &IdVec<BlockId, Path>,
    ) -> Vec<(Path, InstanceId)> {
        let file_of = |instance: &Instance| &program.files[program.bodies[instance.body].file];
        let is_in_library =
            |instance| !file_of(instance).is_core && program.is_library(file_of(instance));
        let is_in_application = !file_of(instance).is_core && !is_in_library(instance);
        let mut calls: Vec<_> =
            instance.opened.iter().map(|&opened| (blocks[BlockId(0)], opened)).collect();
        for (site, arms) in &instance.sites {
            // A computed name that may be many is the mark of an interpreter, whose loop runs long.
            let is_interpreter =
                arms.len() > MOST_RIVALS && arms[0].name != arms[arms.len() - 1].name;
            let rivals = if is_interpreter { 1 } else { arms.len().clamp(1, MOST_RIVALS) };
            let share = blocks[site.0].changed_by(-(rivals.ilog2() as Heat));
            let is_blind = instance.blind_sites.contains(site);
            for callee in arms.iter().filter_map(|arm| arm.instance) {
                let doubt = match is_blind {
                    false => 0,
                    true if is_in_application && is_in_library(&self.instances[callee]) => {
                        FAR_GUESS
                    }
                    true => GUESS,
                };
                calls.push((share.changed_by(doubt), callee));
            }
        }
        for (id, block) in program.bodies[instance.body].blocks.iter() {
            for instr in &block.instrs {
                if let Op::Closure { body, .. } = instr.op {
                    let closure = instance.closures.get(&body);
                    calls
                        .extend(closure.map(|&closure| (blocks[id].through_loops(BLOCK), closure)));
                }
            }
        }
        calls
    }
}

/// How much hotter all its calls make each instance than the hottest does alone.
fn bonuses<'a>(calls: impl Iterator<Item = &'a (Path, InstanceId)>) -> Vec<(InstanceId, Heat)> {
    let mut calls: Vec<_> = calls.map(|&(path, callee)| (callee, Reverse(path.heat))).collect();
    calls.sort_unstable();
    let bonus = |calls: &[(InstanceId, Reverse<Heat>)]| {
        let (callee, Reverse(hottest)) = calls[0];
        let shares = calls.iter().map(|(_, Reverse(heat))| f64::from(heat - hottest).exp2());
        (callee, shares.sum::<f64>().log2() as Heat)
    };
    calls.chunk_by(|one, next| one.0 == next.0).map(bonus).collect()
}

/// Takes each way of a branch to be as likely as the other, and each loop to end.
fn block_paths(entry: Path, instance: &Instance, body: &Body, flow: &Flow) -> IdVec<BlockId, Path> {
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
    let path_to = |(id, chance): (BlockId, &f32)| {
        let looped = entry.through_loops(LOOP * flow.loop_depth[id] as Heat);
        looped.changed_by((chance.log2() as Heat).max(-2 * LOOP))
    };
    chances.iter().map(path_to).collect()
}
