//! Lowers the division of Fixnums, which floors, as cheaply as their proved bounds allow.

use super::emitter::{int, less, word};
use super::function::Lowering;
use crate::ir::Inst;
use crate::layout;
use crate::lir::{self, BinaryOp, Operand, Type};
use crate::proof::Proof;

/// A number below two to this power can be multiplied by a reciprocal within one word.
const SMALL_BITS: u32 = 31;

impl Lowering<'_, '_> {
    pub fn modulo(&mut self, inst: &Inst, args: &[Operand]) -> Operand {
        let [_, divisor] = self.mir.last_operands(inst);
        if power_of_two(divisor).is_some() {
            return self.code.binary(BinaryOp::And, args[0], word(layout::fixnum(divisor.low - 1)));
        }
        if divisor.low >= 0 {
            let (quotient, doubled) = (self.quotient(inst, args), self.doubled(args[1]));
            let multiple = self.code.binary(BinaryOp::Mul, quotient, doubled);
            return self.code.binary(BinaryOp::Sub, args[0], multiple);
        }
        let (remainder, rounds_up) = self.truncated_remainder(args);
        let divisor = self.code.untag(args[1]);
        let raised = self.code.binary(BinaryOp::Add, remainder, divisor);
        let floored = self.code.select(rounds_up, raised, remainder);
        self.code.tag(floored)
    }

    /// The quotient, with no tag.
    pub fn quotient(&mut self, inst: &Inst, args: &[Operand]) -> Operand {
        let [dividend, divisor] = self.mir.last_operands(inst);
        if let Some(power) = power_of_two(divisor) {
            return self.code.binary(BinaryOp::ShiftRightSigned, args[0], int(power + 1));
        }
        if divisor.low < 0 {
            return self.signed_quotient(args);
        }
        if dividend.low >= 0 {
            return self.natural_quotient(args[0], args[1], dividend.high);
        }
        // The quotient of a negative number is the complement of that of its complement.
        let sign = self.code.binary(BinaryOp::ShiftRightSigned, args[0], int(63));
        let natural = self.code.binary(BinaryOp::Xor, args[0], sign);
        let quotient = self.natural_quotient(natural, args[1], dividend.high.max(!dividend.low));
        self.code.binary(BinaryOp::Xor, quotient, sign)
    }

    /// Neither Fixnum is negative, and the first is at most `greatest`.
    fn natural_quotient(&mut self, dividend: Operand, divisor: Operand, greatest: i64) -> Operand {
        let dividend = self.code.binary(BinaryOp::ShiftRightUnsigned, dividend, int(1));
        match self.code.untag(divisor) {
            Operand::Int(divisor @ 1..) if greatest.max(divisor) < 1 << SMALL_BITS => {
                let shift = SMALL_BITS + (divisor as u64).next_power_of_two().ilog2();
                let reciprocal = (1_u64 << shift).div_ceil(divisor as u64);
                let product = self.code.binary(BinaryOp::Mul, dividend, word(reciprocal));
                self.code.binary(BinaryOp::ShiftRightUnsigned, product, int(shift))
            }
            divisor => self.code.binary(BinaryOp::Div, dividend, divisor),
        }
    }

    fn signed_quotient(&mut self, args: &[Operand]) -> Operand {
        let (_, condition) = self.truncated_remainder(args);
        let (dividend, divisor) = (self.code.untag(args[0]), self.code.untag(args[1]));
        let quotient = self.code.binary(BinaryOp::Div, dividend, divisor);
        let excess = self.code.define(Type::I64, |dest| lir::Inst::Compare { dest, condition });
        self.code.binary(BinaryOp::Sub, quotient, excess)
    }

    /// The remainder, and whether truncating rounded the quotient up.
    fn truncated_remainder(&mut self, args: &[Operand]) -> (Operand, lir::Condition) {
        let (dividend, divisor) = (self.code.untag(args[0]), self.code.untag(args[1]));
        let remainder = self.code.binary(BinaryOp::Rem, dividend, divisor);
        let negated = self.code.binary(BinaryOp::Sub, int(0), remainder);
        let signed = self.code.select(less(divisor, int(0)), negated, remainder);
        (remainder, less(signed, int(0)))
    }
}

/// The exponent, if the number is proved to be one power of two.
fn power_of_two(number: Proof) -> Option<u32> {
    let exact = u64::try_from(number.low).ok().filter(|_| number.low == number.high)?;
    exact.is_power_of_two().then(|| exact.ilog2())
}
