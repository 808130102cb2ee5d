//! Removes the instructions and block parameters that nothing needs.

use spinel_frontend::ids::IdVec;
use spinel_frontend::primitives::Effect;

use crate::Context;
use crate::ir::{BlockId, ENTRY, Exit, Function, Value};

pub fn run(context: &Context, function: &mut Function) {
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
