//! Checks the rules of MIR.

use spinel_frontend::ids::IdVec;

use super::{BlockId, Exit, Function, Op, Value};

/// Returns the first broken rule.
pub fn verify(function: &Function) -> Result<(), String> {
    let graph = function.graph();
    let mut defined_in: IdVec<Value, Option<BlockId>> = IdVec::filled(None, function.values.len());
    for &id in &graph.order {
        let block = &function.blocks[id];
        let check_uses = |uses: &[Value], defined_in: &IdVec<Value, Option<BlockId>>| {
            let is_available = |value: Value| {
                function.const_of(value).is_some()
                    || defined_in[value].is_some_and(|home| graph.dominates(home, id))
            };
            match uses.iter().find(|&&value| !is_available(value)) {
                Some(value) => {
                    Err(format!("{id} uses {value}, whose definition does not dominate it"))
                }
                None => Ok(()),
            }
        };
        block.params.iter().for_each(|&param| defined_in[param] = Some(id));
        for inst in &block.insts {
            check_uses(&inst.args, &defined_in)?;
            if defined_in[inst.dest].replace(id).is_some() {
                return Err(format!("{} is defined twice", inst.dest));
            }
            let takes_double = inst.args.iter().any(|&arg| function.values[arg].is_double);
            let may_take_double = matches!(
                inst.op,
                Op::Primitive(_)
                    | Op::Intrinsic(..)
                    | Op::Test(..)
                    | Op::CallDirect(_)
                    | Op::HandOver(_)
                    | Op::Copy
                    | Op::BoxFloat
                    | Op::JoinFloat
            );
            if takes_double && !may_take_double {
                return Err(format!("{} takes a raw double", inst.dest));
            }
        }
        check_uses(block.exit.args(), &defined_in)?;
        check_edges(function, id)?;
    }
    Ok(())
}

fn check_edges(function: &Function, id: BlockId) -> Result<(), String> {
    let exit = &function.blocks[id].exit;
    let passed = if let Exit::Jump(_, args) = exit { &args[..] } else { &[] };
    let forms = |values: &[Value]| {
        values.iter().map(|&value| function.values[value].is_double).collect::<Vec<_>>()
    };
    match exit.targets().find(|&target| forms(&function.blocks[target].params) != forms(passed)) {
        Some(target) => Err(format!("{id} passes the wrong arguments to {target}")),
        None => Ok(()),
    }
}
