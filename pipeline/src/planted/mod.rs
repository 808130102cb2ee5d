//! Faults that the tests of the tools plant: one in each layer, and one for each probe to find.
//!
//! Only a build with the feature `planted-faults` has them, and `SPINEL_PLANT` chooses one.

mod front_end;

use spinel_mir::ir::{Const, Exit, Function, Intrinsic, Op, Premise, Test};
use spinel_mir::lir::{Inst, UnaryOp, Unit};
use spinel_mir::proof::Kinds;

/// Its name, and how to plant it.
type Fault<T> = (&'static str, fn(&mut T));

pub use front_end::in_front_end;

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

pub fn in_optimiser(mut functions: Vec<Function>) -> Vec<Function> {
    let faults: [Fault<Function>; 3] =
        [("optimiser", misbind_constant), ("nil", take_nil_for_a_number), ("mask", mask_wrongly)];
    for (_, plant) in faults.into_iter().filter(|(name, _)| is_planted(name)) {
        functions.iter_mut().for_each(plant);
    }
    functions
}

/// Binding a constant whose value is 1234 gives 1235.
fn misbind_constant(function: &mut Function) {
    let (right, wrong) = (1234 << 1 | 1, 1235 << 1 | 1);
    let binds_it = |premise: &Premise| matches!(*premise, Premise::Constant { exactly, .. } if exactly == Some(right));
    if function.premises.values().any(binds_it) {
        let constants = function.values.values_mut().filter_map(|value| value.constant.as_mut());
        constants
            .filter(|constant| **constant == Const::Immediate(right))
            .for_each(|constant| *constant = Const::Immediate(wrong));
    }
}

/// Every guard for a Fixnum is taken as proved, so nil gets through.
fn take_nil_for_a_number(function: &mut Function) {
    for block in function.blocks.values_mut().filter(|_| function.is_optimised) {
        if let Exit::Branch { test: test @ Test::Is(Kinds::FIXNUM), args, .. } = &mut block.exit {
            (*test, *args) = (Test::Same, vec![args[0], args[0]]);
        }
    }
}

/// An inlined `^` is an `|`.
fn mask_wrongly(function: &mut Function) {
    for inst in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
        if let Op::Intrinsic(intrinsic @ Intrinsic::Xor, _) = &mut inst.op {
            *intrinsic = Intrinsic::Or;
        }
    }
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
