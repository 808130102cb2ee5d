//! Lowers calls of the C functions that a program declares.
//!
//! Every integer and pointer crosses as a whole register, and every float as a double, which the
//! calling conventions of x86-64 and AArch64 allow. Ruby has widened them, and narrows the result.

use spinel_frontend::primitives::{Callee, Crossing, Primitive};

use super::emitter::{equal, word};
use super::function::Lowering;
use crate::layout;
use crate::lir::{Operand, Signature, Type};

impl Lowering<'_, '_> {
    pub fn call_foreign(
        &mut self,
        primitive: &Primitive,
        callee: &Callee,
        args: &[Operand],
    ) -> Operand {
        let mut crossed: Vec<Operand> = (primitive.params.iter().zip(args))
            .map(
                |(&crossing, &arg)| {
                    if crossing == Crossing::Float { arg } else { self.raw_word(arg) }
                },
            )
            .collect();
        let kind = if primitive.result == Crossing::Float { Type::F64 } else { Type::I64 };
        let target = match callee {
            Callee::Address => crossed.remove(0),
            Callee::Symbol(symbol) => {
                let params = crossed.iter().map(|&arg| self.code.type_of(arg)).collect();
                let signature = Signature { params, result: Some(kind) };
                Operand::Address(self.unit.foreign_function(&primitive.name, symbol, signature))
            }
        };
        let result = self.emit_call(target, crossed, kind, false);
        match primitive.result {
            Crossing::Float => result,
            Crossing::Void => word(layout::NIL),
            _ => self.integer_of(result),
        }
    }

    /// The low bits of an Integer, or the address of a String's bytes. This never collects.
    fn raw_word(&mut self, value: Operand) -> Operand {
        self.fast_or_slow(
            |this, slow| {
                let is_fixnum = this.code.masked(value, 1, 1);
                this.code.require(is_fixnum, slow);
                this.code.untag(value)
            },
            |this| this.call("sp_ffi_raw_word", &[value]),
        )
    }

    fn integer_of(&mut self, number: Operand) -> Operand {
        self.fast_or_slow(
            |this, slow| {
                let fixnum = this.code.tag(number);
                let kept = this.code.untag(fixnum);
                this.code.require(equal(kept, number), slow);
                fixnum
            },
            |this| this.call("sp_integer_from_i64", &[number]),
        )
    }
}
