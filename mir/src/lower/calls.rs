//! Lowers calls of the runtime, of primitives and of other functions.

use spinel_frontend::primitives::{Crossing, Effect, PrimitiveId};

use super::emitter::{int, unequal, word};
use super::function::Lowering;
use crate::ir::FunctionKey;
use crate::layout::{self, callee};
use crate::lir::{Call, Inst, Operand, Signature, Type};

impl Lowering<'_, '_> {
    /// Calls a C function that cannot run Ruby code.
    pub fn call(&mut self, name: &str, args: &[Operand]) -> Operand {
        self.call_named(name, args, Type::I64, false)
    }

    /// Calls a C function that may run Ruby code or raise, and so may want a backtrace.
    pub fn call_placed(&mut self, name: &str, args: &[Operand]) -> Operand {
        self.call_named(name, args, Type::I64, true)
    }

    fn call_named(
        &mut self,
        name: &str,
        args: &[Operand],
        result: Type,
        is_placed: bool,
    ) -> Operand {
        let params = args.iter().map(|&arg| self.code.type_of(arg)).collect();
        let is_placed = is_placed || self.unit.context.settings.profile;
        let callee = self.unit.symbol(name, Some(Signature { params, result: Some(result) }));
        self.emit_call(Operand::Address(callee), args.to_vec(), result, is_placed)
    }

    fn emit_call(
        &mut self,
        callee: Operand,
        args: Vec<Operand>,
        result: Type,
        is_placed: bool,
    ) -> Operand {
        let place = is_placed.then(|| self.place_record(self.place));
        self.code.define(result, |dest| Inst::Call(Call { dest: Some(dest), callee, args, place }))
    }

    pub fn call_direct(
        &mut self,
        key: FunctionKey,
        args: Vec<Operand>,
        is_placed: bool,
    ) -> Operand {
        let callee = Operand::Address(self.unit.function(key));
        self.emit_call(callee, args, Type::I64, is_placed)
    }

    pub fn call_proc(&mut self, args: &[Operand]) -> Operand {
        let proc = args[0];
        let this = self.code.load(proc, callee::SELF);
        let code = self.code.load(proc, callee::CODE);
        self.emit_call(code, vec![this, args[1], args[2], args[3], proc], Type::I64, true)
    }

    pub fn call_primitive(&mut self, id: PrimitiveId, args: &[Operand]) -> Operand {
        let primitive = &self.unit.context.program.primitives[id];
        let crossed: Vec<Operand> = (primitive.params.iter().zip(args))
            .map(|(crossing, &arg)| match crossing {
                Crossing::Int => self.code.untag(arg),
                Crossing::Bool => {
                    let condition = self.truthy(arg);
                    self.code.define(Type::I64, |dest| Inst::Compare { dest, condition })
                }
                _ => arg,
            })
            .collect();
        let kind = if primitive.result == Crossing::Float { Type::F64 } else { Type::I64 };
        let name = format!("sp_{}", primitive.name);
        let result = self.call_named(&name, &crossed, kind, primitive.effect == Effect::Raises);
        match primitive.result {
            Crossing::Int => self.code.tag(result),
            Crossing::Bool => {
                self.code.select(unequal(result, int(0)), word(layout::TRUE), word(layout::FALSE))
            }
            Crossing::Void => word(layout::NIL),
            _ => result,
        }
    }
}
