//! Lowers the intrinsics on numbers. Fixnums stay tagged wherever that is as cheap.

use spinel_frontend::primitives::PrimitiveId;

use super::emitter::{below, int, unequal, word};
use super::function::Lowering;
use crate::ir::{Inst, Intrinsic};
use crate::layout::{self, FLONUM_BIAS, HeapKind};
use crate::lir::{self, BinaryOp, Label, Operand, Type, UnaryOp};
use crate::proof::Kinds;

impl Lowering<'_, '_> {
    pub fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        id: PrimitiveId,
        inst: &Inst,
        args: &[Operand],
    ) -> Operand {
        let float = |this: &mut Self, op| this.code.binary(op, args[0], args[1]);
        match intrinsic {
            Intrinsic::Add
            | Intrinsic::Subtract
            | Intrinsic::Multiply
            | Intrinsic::Divide
            | Intrinsic::ShiftLeft => {
                if self.proof(inst.dest).kinds == Kinds::FIXNUM {
                    return self.growing(intrinsic, inst, args, None);
                }
                self.fast_then_or_slow(
                    |this, slow| this.growing(intrinsic, inst, args, Some(slow)),
                    self.when_fixnum,
                    |this| this.call_primitive(id, args),
                )
            }
            Intrinsic::Modulo => self.modulo(inst, args),
            Intrinsic::And => self.code.binary(BinaryOp::And, args[0], args[1]),
            Intrinsic::Or => self.code.binary(BinaryOp::Or, args[0], args[1]),
            Intrinsic::Xor => {
                let doubled = self.doubled(args[1]);
                self.code.binary(BinaryOp::Xor, args[0], doubled)
            }
            Intrinsic::ShiftRight => {
                let count = self.code.untag(args[1]);
                let count = self.code.select(below(count, int(63)), count, int(63));
                let shifted = self.code.binary(BinaryOp::ShiftRightSigned, args[0], count);
                self.code.binary(BinaryOp::Or, shifted, int(1))
            }
            Intrinsic::FixnumToFloat => {
                let number = self.code.untag(args[0]);
                self.code.unary(UnaryOp::IntToFloat, number)
            }
            Intrinsic::FloatAdd => float(self, BinaryOp::Add),
            Intrinsic::FloatSubtract => float(self, BinaryOp::Sub),
            Intrinsic::FloatMultiply => float(self, BinaryOp::Mul),
            Intrinsic::FloatDivide => float(self, BinaryOp::Div),
            Intrinsic::FloatNegate => self.code.unary(UnaryOp::FloatNegate, args[0]),
            Intrinsic::FloatAbs => self.code.unary(UnaryOp::FloatAbs, args[0]),
            Intrinsic::FloatSqrt => self.code.unary(UnaryOp::FloatSqrt, args[0]),
            Intrinsic::FloatTruncate => {
                let number = self.code.unary(UnaryOp::FloatToInt, args[0]);
                self.code.tag(number)
            }
            _ => self.heap_intrinsic(intrinsic, id, inst, args),
        }
    }

    /// Twice the number in a Fixnum.
    pub fn doubled(&mut self, fixnum: Operand) -> Operand {
        self.code.binary(BinaryOp::Sub, fixnum, int(1))
    }

    /// An operation whose result may need a Bignum, in which case it leaves for `overflow`.
    fn growing(
        &mut self,
        intrinsic: Intrinsic,
        inst: &Inst,
        args: &[Operand],
        overflow: Option<Label>,
    ) -> Operand {
        let (left, right) = match intrinsic {
            Intrinsic::Add | Intrinsic::Subtract => {
                let op = if intrinsic == Intrinsic::Add { BinaryOp::Add } else { BinaryOp::Sub };
                let right = self.doubled(args[1]);
                return self.checked(op, args[0], right, overflow);
            }
            Intrinsic::Multiply | Intrinsic::ShiftLeft if doubles(intrinsic, args[1]) => {
                let right = self.doubled(args[0]);
                return self.checked(BinaryOp::Add, args[0], right, overflow);
            }
            Intrinsic::Multiply => (self.doubled(args[0]), self.code.untag(args[1])),
            Intrinsic::Divide => (self.quotient(inst, args), int(2)),
            _ => {
                let count = self.code.untag(args[1]);
                let Some(overflow) = overflow else { return self.shift_left(args[0], count) };
                if let Operand::Int(fixnum @ 1..) = args[0] {
                    self.code.require(below(count, int(fixnum.leading_zeros())), overflow);
                    return self.shift_left(args[0], count);
                }
                self.code.require(below(count, int(63)), overflow);
                (self.doubled(args[0]), self.code.binary(BinaryOp::ShiftLeft, int(1), count))
            }
        };
        let product = self.checked(BinaryOp::Mul, left, right, overflow);
        self.code.binary(BinaryOp::Add, product, int(1))
    }

    /// The result fits a Fixnum.
    fn shift_left(&mut self, fixnum: Operand, count: Operand) -> Operand {
        let (doubled, count) =
            (self.doubled(fixnum), self.code.binary(BinaryOp::And, count, int(63)));
        let shifted = self.code.binary(BinaryOp::ShiftLeft, doubled, count);
        self.code.binary(BinaryOp::Add, shifted, int(1))
    }

    fn checked(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        on_overflow: Option<Label>,
    ) -> Operand {
        let Some(on_overflow) = on_overflow else { return self.code.binary(op, left, right) };
        let overflow = self.code.register(Type::I64);
        let result = self.code.define(Type::I64, |dest| lir::Inst::Checked {
            dest,
            overflow,
            op,
            left,
            right,
        });
        // In this sense, C compilers branch on the processor's flag.
        let next = self.code.next_label();
        self.code.branch(unequal(Operand::Reg(overflow), int(0)), on_overflow, next);
        self.code.enter(next);
        result
    }

    pub fn box_float(&mut self, number: Operand) -> Operand {
        if !self.is_hot() {
            return self.call("sp_box_float", &[number]);
        }
        self.fast_or_slow(
            |this, slow| {
                let bits = this.code.unary(UnaryOp::FloatToBits, number);
                let biased = this.code.binary(BinaryOp::Add, bits, word(FLONUM_BIAS));
                let flonum = this.code.binary(BinaryOp::RotateLeft, biased, int(4));
                let fits = this.is_flonum(flonum);
                this.code.require(fits, slow);
                flonum
            },
            |this| this.call("sp_heap_float", &[number]),
        )
    }

    pub fn unbox_float(&mut self, float: Operand) -> Operand {
        let bits = self.fast_or_slow(
            |this, slow| this.flonum_bits(float, slow),
            |this| this.code.load(float, layout::PAYLOAD),
        );
        self.code.unary(UnaryOp::BitsToFloat, bits)
    }

    pub fn float_part(&mut self, value: Operand) -> Operand {
        let boxed_bits = |this: &mut Self, other| {
            this.require_pointer(value, Kinds::ALL, other);
            let is_float = this.has_heap_kind(value, HeapKind::Float);
            this.code.require(is_float, other);
            this.code.load(value, layout::PAYLOAD)
        };
        let bits = self.fast_or_slow(
            |this, slow| this.flonum_bits(value, slow),
            |this| this.fast_or_slow(boxed_bits, |_| int(0)),
        );
        self.code.unary(UnaryOp::BitsToFloat, bits)
    }

    pub fn join_float(&mut self, tag: Operand, number: Operand) -> Operand {
        if !self.is_hot() {
            return self.call("sp_join_float", &[tag, number]);
        }
        let boxed = |this: &mut Self, other| {
            let is_flonum = this.is_flonum(tag);
            this.code.require(is_flonum, other);
            this.box_float(number)
        };
        self.fast_or_slow(boxed, |_| tag)
    }

    fn flonum_bits(&mut self, value: Operand, otherwise: Label) -> Operand {
        let is_flonum = self.is_flonum(value);
        self.code.require(is_flonum, otherwise);
        let biased = self.code.binary(BinaryOp::RotateLeft, value, int(60));
        self.code.binary(BinaryOp::Sub, biased, word(FLONUM_BIAS))
    }
}

/// Whether a product or a shift by this operand just adds a number to itself, which is quicker.
fn doubles(intrinsic: Intrinsic, operand: Operand) -> bool {
    operand == word(layout::fixnum(if intrinsic == Intrinsic::Multiply { 2 } else { 1 }))
}
