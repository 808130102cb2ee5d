//! Gives the registers that are assigned more than once their Cranelift variables.
//!
//! Cranelift keeps a table of every block for each variable. So that a very large function does
//! not cost the product of the two, registers that are never live together share a variable.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use cranelift_frontend::{FunctionBuilder, Variable};
use spinel_mir::lir::{Function, Operand, Reg, Type};

use crate::machine_type;

#[derive(Clone, Copy)]
struct Usage {
    definitions: u32,
    /// The first and last blocks that mention the register.
    first: u32,
    last: u32,
}

/// The variable of each register. One with a single definition needs none, and is just a value.
pub(crate) fn declare(
    function: &Function,
    param_count: usize,
    builder: &mut FunctionBuilder,
) -> Vec<Option<Variable>> {
    let mut shared: Vec<(Reg, Usage)> = (function.registers.ids())
        .zip(usages(function, param_count))
        .filter(|(_, usage)| usage.definitions > 1)
        .collect();
    shared.sort_by_key(|(_, usage)| usage.first);

    let loops = loops(function);
    let mut variables = vec![None; function.registers.len()];
    // For each type, the latest holder of each variable, by the last block in which it is live.
    let mut taken: [BinaryHeap<(Reverse<u32>, Reg)>; 2] = Default::default();
    for (reg, usage) in shared {
        let kind = function.registers[reg];
        let taken = &mut taken[usize::from(kind == Type::F64)];
        let is_one_free = taken.peek().is_some_and(|&(Reverse(last), _)| last < usage.first);
        let free = if is_one_free {
            taken.pop().and_then(|(_, last)| variables[last.0 as usize])
        } else {
            None
        };
        let variable = free.unwrap_or_else(|| builder.declare_var(machine_type(kind)));
        taken.push((Reverse(last_live_block(usage, &loops)), reg));
        variables[reg.0 as usize] = Some(variable);
    }
    variables
}

fn usages(function: &Function, param_count: usize) -> Vec<Usage> {
    let unused = Usage { definitions: 0, first: u32::MAX, last: 0 };
    let mut usages = vec![unused; function.registers.len()];
    usages[..param_count].fill(Usage { definitions: 1, first: 0, last: 0 });
    for (label, block) in function.blocks.iter() {
        let mut mention = |reg: Reg, definitions| {
            let usage = &mut usages[reg.0 as usize];
            usage.definitions += definitions;
            (usage.first, usage.last) = (usage.first.min(label.0), label.0);
        };
        block.insts.iter().filter_map(|inst| inst.dest()).for_each(|dest| mention(dest, 1));
        block.each_operand(|operand| {
            if let Operand::Reg(reg) = operand {
                mention(reg, 0);
            }
        });
    }
    usages
}

/// From each block that is jumped back to, to the last block that does so.
fn loops(function: &Function) -> BTreeMap<u32, u32> {
    let edges = (function.blocks.iter())
        .flat_map(|(from, block)| block.exit.targets().map(move |to| (to.0, from.0)));
    edges.filter(|(to, from)| to <= from).collect()
}

/// A register that is live at the start of a loop is so all through it.
fn last_live_block(usage: Usage, loops: &BTreeMap<u32, u32>) -> u32 {
    let mut last = usage.last;
    for (&start, &end) in loops.range(usage.first..) {
        if start > last {
            break;
        }
        last = last.max(end);
    }
    last
}
