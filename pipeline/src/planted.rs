//! Faults that the tests of the debugging tools plant, one in each layer.
//!
//! Only a build with the feature `planted-faults` has them, and `SPINEL_PLANT` chooses one.

use spinel_mir::ir::{Const, Function, Premise};
use spinel_mir::lir::{Inst, UnaryOp, Unit};

fn is_planted(layer: &str) -> bool {
    std::env::var_os("SPINEL_PLANT").is_some_and(|chosen| chosen == layer)
}

/// `Integer#pred` is wrong for one number.
pub fn in_runtime(mut core_files: Vec<(String, Vec<u8>)>) -> Vec<(String, Vec<u8>)> {
    if is_planted("runtime") {
        let source = "class Integer\n  def pred = self == 1234 ? 0 : self - 1\nend\n";
        core_files.push(("planted.rb".to_owned(), source.into()));
    }
    core_files
}

/// Binding a constant whose value is 1234 gives 1235.
pub fn in_optimiser(mut functions: Vec<Function>) -> Vec<Function> {
    let (right, wrong) = (1234 << 1 | 1, 1235 << 1 | 1);
    let binds_it = |premise: &Premise| matches!(*premise, Premise::Constant { exactly, .. } if exactly == Some(right));
    for function in functions
        .iter_mut()
        .filter(|function| is_planted("optimiser") && function.premises.values().any(binds_it))
    {
        let constants = function.values.values_mut().filter_map(|value| value.constant.as_mut());
        constants
            .filter(|constant| **constant == Const::Immediate(right))
            .for_each(|constant| *constant = Const::Immediate(wrong));
    }
    functions
}

/// Cranelift takes the absolute value of a Float by negating it.
pub fn in_cranelift(unit: &Unit) -> Unit {
    let mut unit = unit.clone();
    let blocks = unit.functions.iter_mut().flat_map(|function| function.blocks.values_mut());
    for inst in blocks.flat_map(|block| &mut block.insts) {
        if let Inst::Unary { op: op @ UnaryOp::FloatAbs, .. } = inst
            && is_planted("cranelift")
        {
            *op = UnaryOp::FloatNegate;
        }
    }
    unit
}
