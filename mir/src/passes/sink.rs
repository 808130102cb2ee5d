//! Folds the stores that initialise an object into its allocation.
//!
//! While the first use of a new object is a store that precedes all its other
//! uses, the allocation moves down to that store and takes its value. Such a
//! store then needs no check for freezing, slot order or the write barrier.

use rustc_hash::FxHashMap;
use spinel_infer::graph::Graph;
use spinel_infer::world::ClassId;

use super::uses::{Point, Use, uses};
use crate::Context;
use crate::ir::{BlockId, Function, Inst, Intrinsic, Op, Value};
use crate::layout;

struct Allocation {
    class: ClassId,
    is_frozen: bool,
    slots: Vec<Value>,
}

pub fn run(context: &Context, function: &mut Function) {
    let graph = function.graph();
    let uses = uses(function, &graph.order);
    let mut allocations = Vec::new();
    for &block in &graph.order {
        let insts = function.blocks[block].insts.iter().enumerate();
        let objects = insts.filter(|(_, inst)| matches!(inst.op, Op::NewObject { .. }));
        allocations.extend(objects.map(|(index, inst)| (Point { block, index }, inst.dest)));
    }
    let mut replacements = FxHashMap::default();
    for (at, object) in allocations {
        sink(context, function, &graph, at, &uses[object], &mut replacements);
    }
    function.substitute(&replacements);
}

fn sink(
    context: &Context,
    function: &mut Function,
    graph: &Graph<BlockId>,
    start: Point,
    uses: &[Use],
    replacements: &mut FxHashMap<Value, Value>,
) {
    let Inst { dest: object, op: Op::NewObject { class, is_frozen }, args: slots, .. } =
        function.blocks[start.block].insts[start.index].clone()
    else {
        return;
    };
    let mut allocation = Allocation { class, is_frozen, slots };
    let mut folded = Vec::new();
    let mut end = start;
    for (position, &Use { at, operand }) in uses.iter().enumerate() {
        let Some(inst) =
            function.blocks[at.block].insts.get(at.index).filter(|_| operand == 0).cloned()
        else {
            break;
        };
        let precedes_rest = uses[position + 1..]
            .iter()
            .all(|later| later.at != at && graph.dominates(at.block, later.at.block));
        if !graph.runs_once_after(end.block, at.block) {
            break;
        }
        let result = if let Op::SlotGet(index) = inst.op {
            allocation
                .slots
                .get(index)
                .copied()
                .filter(|&value| value != function.raw(layout::NONE))
        } else if precedes_rest {
            allocation.absorb(context, function, &inst).map(|()| {
                end = at;
                function.immediate(layout::NIL)
            })
        } else {
            None
        };
        let Some(result) = result else { break };
        replacements.insert(inst.dest, result);
        folded.push(at);
    }
    // What is left in place of each folded instruction has no effect, and `dead_code` removes it.
    for at in folded.into_iter().chain([start]) {
        let dest = function.new_value(crate::proof::Proof::ANY);
        let inst = &mut function.blocks[at.block].insts[at.index];
        *inst = Inst { dest, op: Op::Reserve(0, 0), args: Vec::new(), place: inst.place };
    }
    let inst = &mut function.blocks[end.block].insts[end.index];
    let op = Op::NewObject { class, is_frozen: allocation.is_frozen };
    *inst = Inst { dest: object, op, args: allocation.slots, place: inst.place };
}

impl Allocation {
    fn absorb(&mut self, context: &Context, function: &mut Function, inst: &Inst) -> Option<()> {
        let (index, value) = match inst.op {
            Op::Intrinsic(Intrinsic::SetFrozen, _) => {
                self.is_frozen = true;
                return Some(());
            }
            Op::SlotSet(index, ..) if !self.is_frozen => (index, inst.args[1]),
            Op::Intrinsic(Intrinsic::SlotPut, _) => {
                (usize::try_from(function.fixnum_of(inst.args[1])?).ok()?, inst.args[2])
            }
            _ => return None,
        };
        let unset = function.raw(layout::NONE);
        let keeps_order = self.slots.get(index) != Some(&unset);
        if !keeps_order || index >= context.world.classes[self.class].slots.len() {
            return None;
        }
        self.slots.resize(self.slots.len().max(index + 1), unset);
        self.slots[index] = value;
        Some(())
    }
}
