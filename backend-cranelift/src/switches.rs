//! Finds runs of blocks that only compare one register with constants, to make a table of each.

use cranelift_codegen::ir::{self, InstBuilder, Value};
use cranelift_frontend::FunctionBuilder;
use spinel_mir::lir::{Block, Condition, Exit, Function, Inst, Label, Operand, Reg, Relation};

/// Fewer are tried in turn about as quickly.
const LEAST_CASES: usize = 8;

pub(crate) struct Switch {
    pub subject: Reg,
    cases: Vec<(i64, Label)>,
    otherwise: Label,
}

/// The switch that can stand for each block's exit.
pub(crate) fn find(function: &Function) -> Vec<Option<Switch>> {
    let mut is_absorbed = vec![false; function.blocks.len()];
    let switches = function.blocks.iter().map(|(label, block)| {
        let mut switch = comparison(block).filter(|_| !is_absorbed[label.0 as usize])?;
        while let Some(next) = continuation(function, &switch)
            && !std::mem::replace(&mut is_absorbed[switch.otherwise.0 as usize], true)
        {
            switch.cases.extend(next.cases);
            switch.otherwise = next.otherwise;
        }
        (switch.cases.len() >= LEAST_CASES).then_some(switch)
    });
    switches.collect()
}

fn comparison(block: &Block) -> Option<Switch> {
    let Exit::Branch { condition, then, otherwise } = block.exit else { return None };
    match condition {
        Condition {
            relation: Relation::Equal,
            left: Operand::Reg(subject),
            right: Operand::Int(word),
        } => Some(Switch { subject, cases: vec![(word, then)], otherwise }),
        _ => None,
    }
}

fn continuation(function: &Function, switch: &Switch) -> Option<Switch> {
    let block = &function.blocks[switch.otherwise];
    let is_bare = block.insts.iter().all(|inst| matches!(inst, Inst::At(_)));
    comparison(block).filter(|next| is_bare && next.subject == switch.subject)
}

impl Switch {
    pub fn emit(&self, builder: &mut FunctionBuilder, subject: Value, blocks: &[ir::Block]) {
        // The constants are often all odd. With the lowest bit on top, those are dense.
        let index = builder.ins().rotr_imm_u(subject, 1);
        let mut table = cranelift_frontend::Switch::new();
        for &(word, target) in &self.cases {
            let entry = (word as u64).rotate_right(1).into();
            if !table.entries().contains_key(&entry) {
                table.set_entry(entry, blocks[target.0 as usize]);
            }
        }
        table.emit(builder, index, blocks[self.otherwise.0 as usize]);
    }
}
