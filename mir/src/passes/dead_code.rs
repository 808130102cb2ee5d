//! Removes the instructions and block parameters that nothing needs.

use spinel_frontend::ids::IdVec;
use spinel_frontend::primitives::Effect;

use crate::Context;
use crate::ir::{BIND, BlockId, ENTRY, Exit, Function, Op, Value};

pub fn run(context: &Context, function: &mut Function) {
    if !may_recurse(context, function) && !function.takes_interrupts(context) {
        let blocks = function.blocks.values_mut();
        blocks.for_each(|block| block.insts.retain(|inst| inst.op != Op::CheckStack));
    }
    let is_live = live_values(context, function);
    let kept: IdVec<BlockId, Vec<bool>> = function
        .blocks
        .values()
        .map(|block| block.params.iter().map(|&param| is_live[param]).collect())
        .collect();
    for id in function.blocks.ids() {
        let block = &mut function.blocks[id];
        block.insts.retain(|inst| is_live[inst.dest]);
        block.params.retain(|&param| is_live[param]);
        if let Exit::Jump(target, args) = &mut block.exit {
            let mut kept = kept[*target].iter();
            args.retain(|_| kept.next() == Some(&true));
        }
    }
}

fn live_values(context: &Context, function: &Function) -> IdVec<Value, bool> {
    let mut inputs: IdVec<Value, Vec<Value>> = IdVec::filled(Vec::new(), function.values.len());
    let mut pending = function.blocks[ENTRY].params.clone();
    for block in function.blocks.values() {
        for inst in &block.insts {
            inputs[inst.dest].clone_from(&inst.args);
            pending.extend((inst.op.effect(context) != Effect::Reads).then_some(inst.dest));
        }
        match &block.exit {
            Exit::Jump(target, args) => {
                function.blocks[*target]
                    .params
                    .iter()
                    .zip(args)
                    .for_each(|(&param, &arg)| inputs[param].push(arg));
            }
            exit => pending.extend(exit.args()),
        }
    }
    let mut is_live = IdVec::filled(false, function.values.len());
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_live[value], true) {
            pending.extend(&inputs[value]);
        }
    }
    is_live
}

/// Only a function that can run other Ruby code can recurse. What binding runs has checks of its
/// own, and has returned by the time of this function's.
fn may_recurse(context: &Context, function: &Function) -> bool {
    let mut raising = function.insts().filter(|inst| inst.op.effect(context) == Effect::Raises);
    raising.any(|inst| !matches!(inst.op, Op::Runtime(BIND, _)))
}
