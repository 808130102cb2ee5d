//! Sees through the primitives that set up a Struct or a Data of a proved class.

use spinel_infer::world::{Class, Origin};

use super::Builder;
use crate::ir::{Const, Premise, Value};
use crate::layout::call_flags::IMPLICIT;

impl<'a> Builder<'a> {
    fn record_class(&self, record: Value) -> Option<&'a Class> {
        let class = &self.context.world.classes[self.proof(record).exact_class()?];
        (!class.members.is_empty()).then_some(class)
    }

    pub fn record_arity(&mut self, record: Value) -> Option<Value> {
        let class = self.record_class(record).filter(|class| class.is_positional)?;
        Some(self.fixnum(class.members.len() as i64))
    }

    pub fn fill_slots(&mut self, record: Value, values: &[Value]) -> Value {
        let slot_put =
            self.context.program.primitives.find("slot_put").expect("an intrinsic is declared");
        for (&value, index) in values.iter().zip(0..) {
            let args = vec![record, self.fixnum(index), value];
            self.primitive(slot_put, args);
        }
        self.nil()
    }

    pub fn fill_from_keywords(&mut self, record: Value, hash: Value) -> Option<Value> {
        let (members, given) = (&self.record_class(record)?.members, self.fresh_keywords(hash)?);
        let value_of =
            |member| given.iter().find(|(name, _)| name == member).map(|(_, value)| *value);
        let values: Vec<Value> = members.iter().map(value_of).collect::<Option<_>>()?;
        (values.len() == given.len()).then(|| {
            self.fill_slots(record, &values);
            self.function.boolean(true)
        })
    }

    /// true, if a settled lookup of the name on the object finds the core library's method.
    pub fn is_core_method(&mut self, object: Value, name: Value) -> Option<Value> {
        let (world, class) = (self.context.world, self.proof(object).kind()?.class());
        let &Const::Symbol(name) = self.function.const_of(name)? else { return None };
        let method = world.lookup(class, name).filter(|method| method.origin == Origin::Core)?;
        let is_settled =
            self.trusts(world.classes[class].origin) && world.is_method_settled(class, name);
        (is_settled && method.code.body().is_some()).then(|| {
            let premise = self.premise(Premise::Method {
                class,
                name,
                flags: IMPLICIT,
                code: method.code,
                after: None,
            });
            self.function.regions[self.region].premises.push(premise);
            self.function.boolean(true)
        })
    }
}
