//! What inference and the MIR builder both need to know of a body's control flow.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use spinel_frontend::hir::{BlockId, Body, BodyId, Exit, Handler, HandlerKind, Op, Target, Var};
use spinel_frontend::ids::IdVec;

use spinel_frontend::primitives::Crossing;
use spinel_frontend::program::Program;

use crate::graph::Graph;
use crate::raising::Raisers;
use crate::recorded::{Recorded, RecordedBody};

pub struct Flow {
    /// Includes the edges to handlers.
    pub graph: Graph<BlockId>,
    pub is_reducible: bool,
    pub live_in: IdVec<BlockId, Vec<Var>>,
    pub loop_depth: IdVec<BlockId, u32>,
    /// The block leads only to a raise, or a recorded run avoided it.
    pub is_cold: IdVec<BlockId, bool>,
    /// The latest rank of a block that assigns each variable.
    pub last_assigned: IdVec<Var, u32>,
    pub uses_self: bool,
    pub uses_block: bool,
    pub uses_scope: bool,
    /// It makes an Array or a Hash, other than to hold its arguments.
    pub makes_containers: bool,
    pub makes_calls: bool,
    /// The instructions in blocks that are not cold.
    pub size: usize,
}

/// The flows of a program's bodies, each worked out when it is first wanted.
pub struct Flows {
    flows: IdVec<BodyId, OnceLock<Flow>>,
    pub raisers: Raisers,
    pub recorded: Recorded,
}

impl Flows {
    pub fn new(program: &Program, recorded: Recorded) -> Self {
        Flows {
            flows: program.bodies.values().map(|_| OnceLock::new()).collect(),
            raisers: Raisers::find(program),
            recorded,
        }
    }

    pub fn of(&self, program: &Program, body: BodyId) -> &Flow {
        self.flows[body].get_or_init(|| {
            Flow::new(program, &program.bodies[body], &self.raisers, self.recorded.get(&body))
        })
    }
}

/// The handlers that can receive a token from `block`: none past the first ensure.
pub fn reachable_handlers(body: &Body, block: BlockId) -> impl Iterator<Item = &Handler> {
    let mut blocked = false;
    body.handlers_of(block).take_while(move |handler| {
        !std::mem::replace(&mut blocked, handler.kind == HandlerKind::Ensure)
    })
}

impl Flow {
    fn new(
        program: &Program,
        body: &Body,
        raisers: &Raisers,
        recorded: Option<&RecordedBody>,
    ) -> Self {
        let successors = body.blocks.iter().map(|(id, block)| {
            let handlers = reachable_handlers(body, id).map(|handler| handler.target);
            block.exit.targets().chain(handlers).collect()
        });
        let graph = Graph::new(&successors.collect());
        let mut is_cold = cold_blocks(body, &graph, raisers);
        if let Some(recorded) = recorded {
            for &id in &graph.order[1..] {
                let parent = graph.parent(id);
                is_cold[id] = recorded.is_avoided(id, parent)
                    || (recorded.counts[id] == 0 && (is_cold[id] || is_cold[parent]));
            }
        }
        let ops = || body.blocks.values().flat_map(|block| &block.instrs).map(|instr| &instr.op);
        let warm = body.blocks.iter().filter(|(id, _)| !is_cold[*id]);
        Flow {
            is_reducible: graph.is_reducible(),
            live_in: live_variables(body, &graph),
            loop_depth: graph.loop_depths(),
            last_assigned: last_assignments(body, &graph),
            uses_self: ops().any(|op| matches!(op, Op::SelfValue | Op::Closure { .. })),
            uses_block: ops().any(|op| matches!(op, Op::BlockValue)),
            uses_scope: ops().any(uses_scope),
            makes_containers: ops().any(|op| makes_container(program, op)),
            makes_calls: ops().any(|op| matches!(op, Op::Call(_))),
            size: warm.map(|(_, block)| block.instrs.len() + 1).sum(),
            is_cold,
            graph,
        }
    }

    pub fn has_loop(&self) -> bool {
        self.loop_depth.values().any(|&depth| depth > 0)
    }
}

fn makes_container(program: &Program, op: &Op) -> bool {
    match op {
        Op::NewArray(_) => true,
        Op::Primitive(id, _) => {
            let primitive = &program.primitives[*id];
            matches!(primitive.result, Crossing::Array | Crossing::Hash)
                || primitive.name == "allocate"
        }
        _ => false,
    }
}

fn uses_scope(op: &Op) -> bool {
    match op {
        Op::Call(call) => matches!(call.target, Target::Super),
        Op::ConstGet { base, .. } => base.is_none(),
        Op::Scope
        | Op::Closure { .. }
        | Op::ConstSet { .. }
        | Op::Def { .. }
        | Op::Alias { .. }
        | Op::Undef(_)
        | Op::Open { .. } => true,
        _ => false,
    }
}

fn cold_blocks(body: &Body, graph: &Graph<BlockId>, raisers: &Raisers) -> IdVec<BlockId, bool> {
    let raises = |op: &Op| match op {
        Op::Call(call) => {
            matches!(call.target, Target::Method { name, .. } if raisers.is_likely(name))
        }
        _ => false,
    };
    let mut is_cold = IdVec::filled(false, body.blocks.len());
    for &id in graph.order.iter().rev() {
        let block = &body.blocks[id];
        let ends_badly = match block.exit {
            Exit::Unreachable | Exit::Unwind(_) => true,
            Exit::Return(_) | Exit::Throw { .. } => false,
            Exit::Jump(_) | Exit::Branch { .. } => block.exit.targets().all(|next| is_cold[next]),
        };
        // In `list.each { return it if ... }; raise`, the work comes before the raise.
        let may_loop = block.instrs.iter().any(|instr| matches!(instr.op, Op::Closure { .. }));
        is_cold[id] =
            !may_loop && (ends_badly || block.instrs.iter().any(|instr| raises(&instr.op)));
    }
    is_cold
}

fn last_assignments(body: &Body, graph: &Graph<BlockId>) -> IdVec<Var, u32> {
    let mut last = IdVec::filled(0, body.vars.len());
    for &id in &graph.order {
        let handled = reachable_handlers(body, id).map(|handler| handler.dest);
        for var in body.blocks[id].instrs.iter().filter_map(|instr| instr.dest).chain(handled) {
            last[var] = graph.rank(id);
        }
    }
    last
}

/// Walks back from each use, so the cost is the size of the answer.
fn live_variables(body: &Body, graph: &Graph<BlockId>) -> IdVec<BlockId, Vec<Var>> {
    let mut assigned = FxHashSet::default();
    let mut exposed_in: IdVec<Var, Vec<BlockId>> = IdVec::filled(Vec::new(), body.vars.len());
    for &id in &graph.order {
        for handler in reachable_handlers(body, id) {
            if let HandlerKind::Catch(tag) = handler.kind {
                exposed_in[tag].push(id);
            }
        }
        let mut note_use = |assigned: &FxHashSet<_>, var| {
            if !assigned.contains(&(id, var)) {
                exposed_in[var].push(id);
            }
        };
        for instr in &body.blocks[id].instrs {
            instr.op.for_each_use(|var| note_use(&assigned, var));
            assigned.extend(instr.dest.map(|dest| (id, dest)));
        }
        body.blocks[id].exit.for_each_use(|var| note_use(&assigned, var));
    }

    let mut live_in: IdVec<BlockId, Vec<Var>> = IdVec::filled(Vec::new(), body.blocks.len());
    for var in body.vars.ids() {
        let mut pending = std::mem::take(&mut exposed_in[var]);
        while let Some(id) = pending.pop() {
            if live_in[id].last() == Some(&var) {
                continue;
            }
            live_in[id].push(var);
            pending.extend(graph.predecessors[id].iter().filter(|&&from| {
                // A block may unwind before any of its assignments.
                match reachable_handlers(body, from).find(|handler| handler.target == id) {
                    Some(handler) => handler.dest != var,
                    None => !assigned.contains(&(from, var)),
                }
            }));
        }
    }
    live_in
}
