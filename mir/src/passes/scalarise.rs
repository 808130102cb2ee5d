//! Replaces the cells, objects and Arrays that do not escape with their fields.

use rustc_hash::FxHashMap;
use spinel_infer::graph::Graph;

use super::ssa::{Variables, split_critical_edges};
use super::uses::{Use, uses};
use crate::Context;
use crate::ir::{BlockId, Exit, Function, Inst, Intrinsic, Op, Test, Value};
use crate::layout;

/// An Array of up to this many items can be indexed by a chain of selects.
const MAX_PICKED: usize = 4;

/// A field of an allocation.
type Field = (Value, usize);

struct Scalariser<'a> {
    context: &'a Context<'a>,
    function: &'a mut Function,
    /// The allocations that are being replaced.
    virtuals: FxHashMap<Value, Inst>,
    fields: Variables<'a, Field>,
    /// The reads that see a value from before their block.
    exposed_reads: Vec<(BlockId, Field, Value)>,
    replacements: FxHashMap<Value, Value>,
}

pub fn run(context: &Context, function: &mut Function) {
    let virtuals = find_virtuals(function, &function.graph());
    if virtuals.is_empty() {
        return;
    }
    split_critical_edges(function);
    let graph = function.graph();
    let mut scalariser = Scalariser {
        context,
        function,
        virtuals,
        fields: Variables::new(&graph),
        exposed_reads: Vec::new(),
        replacements: FxHashMap::default(),
    };
    graph.order.iter().for_each(|&block| scalariser.rewrite_block(block));
    for (block, field, read) in std::mem::take(&mut scalariser.exposed_reads) {
        let value = scalariser.fields.on_entry(scalariser.function, block, field, false);
        scalariser.replacements.insert(read, value);
    }
    scalariser.function.substitute(&scalariser.replacements);
}

fn find_virtuals(function: &Function, graph: &Graph<BlockId>) -> FxHashMap<Value, Inst> {
    let uses = uses(function, &graph.order);
    let allocations = graph.order.iter().flat_map(|&block| &function.blocks[block].insts);
    let allocations = allocations
        .filter(|inst| matches!(inst.op, Op::NewCell | Op::NewArray | Op::NewObject { .. }));
    let contained = allocations
        .filter(|inst| uses[inst.dest].iter().all(|&used| is_harmless(function, inst, used)));
    contained.map(|inst| (inst.dest, inst.clone())).collect()
}

fn is_harmless(function: &Function, allocation: &Inst, used: Use) -> bool {
    let block = &function.blocks[used.at.block];
    let Some(inst) = block.insts.get(used.at.index) else {
        return match block.exit {
            Exit::Branch { test: Test::Frozen, .. } => true,
            // A tag is compared with the one that a jump carries, which cannot be one that never escaped.
            Exit::Branch { test: Test::Same, ref args, .. } => args[0] != args[1],
            _ => false,
        };
    };
    let has_constant_index = || function.fixnum_of(inst.args[1]).is_some();
    match (&allocation.op, &inst.op, used.operand) {
        (Op::NewCell, Op::CellGet | Op::CellSet, 0) | (Op::NewObject { .. }, Op::SlotGet(_), 0) => {
            true
        }
        (Op::NewObject { is_frozen, .. }, Op::SlotSet(..), 0) => !is_frozen,
        (Op::NewArray, Op::Intrinsic(intrinsic, _), operand) => match (intrinsic, operand) {
            (Intrinsic::ArraySize, 0) => true,
            (Intrinsic::ArrayEntry, 0) => has_constant_index(),
            (Intrinsic::ArrayAt, 0) => has_constant_index() || allocation.args.len() <= MAX_PICKED,
            _ => false,
        },
        _ => false,
    }
}

impl Scalariser<'_> {
    fn rewrite_block(&mut self, block: BlockId) {
        let mut kept = Vec::new();
        for inst in std::mem::take(&mut self.function.blocks[block].insts) {
            let owner = inst
                .args
                .iter()
                .take(2)
                .enumerate()
                .find(|(_, arg)| self.virtuals.contains_key(arg));
            match owner {
                _ if self.virtuals.contains_key(&inst.dest) => self.initialise(block, &inst),
                Some((_, &owner)) if self.virtuals[&owner].op == Op::NewArray => {
                    let items = self.virtuals[&owner].args.clone();
                    self.rewrite_array_use(inst, &items, &mut kept);
                }
                Some(_) => self.rewrite_field_use(block, &inst),
                None => kept.push(inst),
            }
        }
        self.function.blocks[block].insts = kept;
        if let Exit::Branch { test, ref args, then, otherwise } = self.function.blocks[block].exit
            && let Some(allocation) = args.iter().find_map(|arg| self.virtuals.get(arg))
        {
            let holds = test == Test::Frozen
                && matches!(allocation.op, Op::NewObject { is_frozen: true, .. });
            // Both edges stay until `simplify`, since the graph is still being read.
            let args = vec![self.function.boolean(holds)];
            self.function.blocks[block].exit =
                Exit::Branch { test: Test::Truthy, args, then, otherwise };
        }
    }

    fn initialise(&mut self, block: BlockId, allocation: &Inst) {
        let count = match allocation.op {
            Op::NewObject { class, .. } => self.context.world.classes[class].slots.len(),
            Op::NewCell => 1,
            _ => 0,
        };
        let (unset, nil) = (self.function.raw(layout::NONE), self.function.immediate(layout::NIL));
        for index in 0..count {
            let value = allocation.args.get(index).copied().filter(|&value| value != unset);
            self.fields.assign(block, (allocation.dest, index), value.unwrap_or(nil));
        }
    }

    fn rewrite_field_use(&mut self, block: BlockId, inst: &Inst) {
        let field = match inst.op {
            Op::SlotGet(index) | Op::SlotSet(index, ..) => (inst.args[0], index),
            _ => (inst.args[0], 0),
        };
        if let Some(&stored) = inst.args.get(1) {
            self.fields.assign(block, field, stored);
            self.replacements.insert(inst.dest, self.function.immediate(layout::NIL));
        } else if let Some(value) = self.fields.assigned_in(block, field) {
            self.replacements.insert(inst.dest, value);
        } else {
            self.exposed_reads.push((block, field, inst.dest));
        }
    }

    fn rewrite_array_use(&mut self, inst: Inst, items: &[Value], kept: &mut Vec<Inst>) {
        let nil = self.function.immediate(layout::NIL);
        let value = match inst.op {
            Op::Intrinsic(Intrinsic::ArraySize, _) => {
                self.function.immediate(layout::fixnum(items.len() as i64))
            }
            _ => match self.function.fixnum_of(inst.args[1]) {
                Some(index) => {
                    let position = if index < 0 { index + items.len() as i64 } else { index };
                    usize::try_from(position)
                        .ok()
                        .and_then(|position| items.get(position))
                        .copied()
                        .unwrap_or(nil)
                }
                None if items.is_empty() => nil,
                None => {
                    return kept.push(Inst {
                        op: Op::Pick,
                        args: [&inst.args[1..], items].concat(),
                        ..inst
                    });
                }
            },
        };
        self.replacements.insert(inst.dest, value);
    }
}
