//! Where each value is used.

use spinel_frontend::ids::IdVec;

use crate::ir::{BlockId, Function, Value};

/// An instruction. The index past the last stands for the block's exit.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Point {
    pub block: BlockId,
    pub index: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub at: Point,
    pub operand: usize,
}

impl Use {
    pub fn operand_mut(self, function: &mut Function) -> &mut Value {
        let block = &mut function.blocks[self.at.block];
        match block.insts.get_mut(self.at.index) {
            Some(inst) => &mut inst.args[self.operand],
            None => &mut block.exit.args_mut()[self.operand],
        }
    }
}

/// Each value's uses, in the order of `blocks`.
pub fn uses(function: &Function, blocks: &[BlockId]) -> IdVec<Value, Vec<Use>> {
    let mut uses: IdVec<Value, Vec<Use>> = IdVec::filled(Vec::new(), function.values.len());
    for &id in blocks {
        let block = &function.blocks[id];
        let operand_lists =
            block.insts.iter().map(|inst| &inst.args[..]).chain([block.exit.args()]);
        for (index, operands) in operand_lists.enumerate() {
            for (operand, &value) in operands.iter().enumerate() {
                uses[value].push(Use { at: Point { block: id, index }, operand });
            }
        }
    }
    uses
}
