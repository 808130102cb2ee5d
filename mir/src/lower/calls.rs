//! Lowers calls of the runtime, of primitives and of other functions.

use spinel_frontend::names::Name;
use spinel_frontend::primitives::{Crossing, Effect, PrimitiveId};

use super::emitter::{equal, int, unequal, word};
use super::function::Lowering;
use crate::ir::FunctionKey;
use crate::layout::{self, call_site, callee};
use crate::lir::{Call, Inst, Operand, Signature, Type, Width};
use crate::proof::Proof;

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

    pub fn emit_call(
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

    /// A specialised function tests the site's cache itself, so that the processor can predict
    /// each site's target apart.
    pub fn send(&mut self, name: Name, flags: u64, operands: &[Operand], proof: Proof) -> Operand {
        let site = self.call_site(Some(name), flags);
        let looked_up = |this: &mut Self| this.call_dispatcher(site, operands);
        if !self.is_hot() || !matches!(self.mir.key, FunctionKey::Specialised(_)) {
            return looked_up(self);
        }
        let (receiver, block, args) = (operands[0], operands[2], &operands[3..]);
        let cached = |this: &mut Self, miss| {
            this.require_pointer(receiver, proof.kinds, miss);
            let cached_class = this.code.load_narrow(Width::Int, site, call_site::CLASS_ID);
            let is_cached = equal(this.class_id_of(receiver), cached_class);
            this.code.require(is_cached, miss);
            let method = this.code.load(site, call_site::CALLEE);
            let code = this.code.load(method, callee::CODE);
            let args = vec![receiver, this.pack(0, args), int(args.len() as i64), block, method];
            this.emit_call(code, args, Type::I64, true)
        };
        self.fast_or_slow(cached, looked_up)
    }

    fn call_dispatcher(&mut self, site: Operand, operands: &[Operand]) -> Operand {
        let (receiver, caller, block, args) =
            (operands[0], operands[1], operands[2], &operands[3..]);
        let short_form = ["sp_send0", "sp_send1", "sp_send2"].get(args.len());
        if let Some(function) = short_form.filter(|_| block == word(layout::NIL)) {
            return self.call_placed(function, &[&[receiver], args, &[site, caller]].concat());
        }
        let address = self.pack(0, args);
        self.call_placed(
            "sp_send",
            &[receiver, address, int(args.len() as i64), block, site, caller],
        )
    }

    pub fn call_primitive(&mut self, id: PrimitiveId, args: &[Operand]) -> Operand {
        let primitive = &self.unit.context.program.primitives[id];
        if let Some(callee) = &primitive.foreign {
            return self.call_foreign(primitive, callee, args);
        }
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
