//! Builds calls of primitives, and sees through those that MIR understands.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::primitives::{Crossing, PrimitiveId};
use spinel_infer::analysis::Kind;
use spinel_infer::world::{ClassId, ClassKind};

use super::Builder;
use super::cursor::{Join, Odds};
use crate::decisions::Decision;
use crate::intrinsics::Understood;
use crate::ir::{Intrinsic, Op, Test, Value};
use crate::proof::{Kinds, Proof};

impl Builder<'_> {
    pub fn primitive(&mut self, id: PrimitiveId, mut args: Vec<Value>) -> Value {
        let primitive = &self.context.program.primitives[id];
        for (arg, _) in args
            .iter_mut()
            .zip(&primitive.params)
            .filter(|(_, crossing)| **crossing == Crossing::Float)
        {
            *arg = self.unbox_float(*arg);
        }
        let understood = self.context.understood[id];
        if let Some(value) =
            understood.and_then(|understood| self.see_through(understood, id, &args))
        {
            return value;
        }
        let op = match understood {
            Some(Understood::Intrinsic(intrinsic)) => Op::Intrinsic(intrinsic, id),
            _ => Op::Primitive(id),
        };
        if primitive.result == Crossing::Float {
            let double = self.emit_double(op, args);
            return self.box_float(double);
        }
        let result = self.emit(op, args);
        self.proof(result).immediate().map_or(result, |word| self.function.immediate(word))
    }

    fn see_through(
        &mut self,
        understood: Understood,
        id: PrimitiveId,
        args: &[Value],
    ) -> Option<Value> {
        match understood {
            Understood::Intrinsic(intrinsic) => self.read_fresh_array(intrinsic, args),
            Understood::HashSize => {
                self.fresh_keywords(args[0]).map(|keywords| self.fixnum(keywords.len() as i64))
            }
            Understood::RecordArity => self.record_arity(args[0]),
            Understood::FillSlots => {
                self.fresh_items(args[1]).map(|values| self.fill_slots(args[0], &values))
            }
            Understood::FillFromKeywords => self.fill_from_keywords(args[0], args[1]),
            Understood::IsCoreMethod => self.is_core_method(args[0], args[1]),
            Understood::Test(Test::Frozen | Test::Locked) if self.fresh(args[0]).is_some() => {
                Some(self.function.boolean(false))
            }
            // Its answer can change, so it is not one to repeat at a later branch.
            Understood::Test(test @ (Test::Frozen | Test::Locked)) => {
                Some(self.either(test, args, Odds::Even, |this| this.function.boolean(false)))
            }
            Understood::Test(test) => Some(self.test_value(test, args.to_vec(), true)),
            Understood::Falsy => Some(self.test_value(Test::Truthy, args.to_vec(), false)),
            Understood::KindOf => self.kind_of(id, args),
            Understood::ClassOf => {
                let class = self.proof(args[0]).kind().map(Kind::class)?;
                (self.context.world.classes[class].kind == ClassKind::Class)
                    .then(|| self.module(class))
            }
            Understood::LiteralRange => Some(self.literal_range(args[0], &args[1..])),
            Understood::Allocate => self.allocate(args[0]),
            Understood::Destructure => Some(self.destructure(id, args[0])),
        }
    }

    /// Gives the Range again, as a value whose class and slots are known.
    fn literal_range(&mut self, range: Value, slots: &[Value]) -> Value {
        if !self.allows(Decision::BindConstant) {
            return range;
        }
        let known = self.emit_proved(Op::Snapshot, vec![range], self.builtin(Builtin::Range));
        self.literal_slots.insert(known, slots.to_vec());
        known
    }

    fn read_fresh_array(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Option<Value> {
        let items = self.fresh_items(args[0])?;
        match intrinsic {
            Intrinsic::ArraySize => Some(self.fixnum(items.len() as i64)),
            Intrinsic::ArrayAt | Intrinsic::ArrayEntry => {
                let index = usize::try_from(self.function.fixnum_of(args[1])?).ok()?;
                Some(items.get(index).copied().unwrap_or_else(|| self.nil()))
            }
            _ => None,
        }
    }

    pub fn test_value(&mut self, test: Test, args: Vec<Value>, answer: bool) -> Value {
        if let Some(truth) = self.decide(test, &args) {
            return self.function.boolean(truth == answer);
        }
        let value = self.emit(Op::Test(test, answer), args.clone());
        self.tests.insert(value, (test, args, answer));
        value
    }

    /// true if the test holds, or else what `otherwise` builds.
    fn either(
        &mut self,
        test: Test,
        args: &[Value],
        odds: Odds,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (mut failed, mut done) = (Join::default(), Join::default());
        self.require(test, args, odds, &mut failed);
        let yes = self.function.boolean(true);
        self.arrive(&mut done, vec![yes]);
        self.meet(failed);
        let other = otherwise(self);
        self.arrive(&mut done, vec![other]);
        self.meet_value(done)
    }

    pub fn proved_module(&self, value: Value) -> Option<ClassId> {
        self.context.world.attached(self.proof(value).exact_class()?)
    }

    fn kind_of(&mut self, id: PrimitiveId, args: &[Value]) -> Option<Value> {
        let module = self.proved_module(args[1])?;
        let class = &self.context.world.classes[module];
        if let Some(kinds) = class.builtin.and_then(Kinds::of_builtin) {
            return Some(self.test_value(Test::Is(kinds), vec![args[0]], true));
        }
        let is_leaf = class.kind == ClassKind::Class && class.subclasses.is_empty();
        let look_further = |this: &mut Self| {
            let [inherited, alone] = this.split(Test::Inherited, &args[1..], Odds::Unlikely);
            let mut done = Join::default();
            done.paths.extend(alone.map(|edge| (edge, vec![this.function.boolean(false)])));
            this.cursor = inherited;
            let answer = this.emit(Op::Primitive(id), args.to_vec());
            this.arrive(&mut done, vec![answer]);
            this.meet_value(done)
        };
        (is_leaf && self.function.is_optimised)
            .then(|| self.either(Test::Class(module), &args[..1], Odds::Even, look_further))
    }

    fn allocate(&mut self, module: Value) -> Option<Value> {
        let world = self.context.world;
        let class = self.proved_module(module)?;
        match world.classes[class].builtin {
            Some(Builtin::Array) => return Some(self.emit(Op::NewArray, Vec::new())),
            Some(Builtin::Hash) => return Some(self.emit(Op::NewKeywords(Vec::new()), Vec::new())),
            _ => {}
        }
        if world.classes[class].slots.is_empty() || !self.trusts(world.classes[class].origin) {
            return None;
        }
        self.allows(Decision::InlineAllocation).then(|| {
            self.function.regions[self.region].classes.push(class);
            self.emit(Op::NewObject { class, is_frozen: false }, Vec::new())
        })
    }

    pub fn destructure(&mut self, id: PrimitiveId, value: Value) -> Value {
        let (mut other, mut done) = (Join::default(), Join::default());
        self.require(Test::Is(Kinds::ARRAY), &[value], Odds::Likely, &mut other);
        self.arrive(&mut done, vec![value]);
        self.meet(other);
        let converted = self.emit_proved(Op::Primitive(id), vec![value], Proof::of(Kinds::ARRAY));
        self.arrive(&mut done, vec![converted]);
        self.meet_value(done)
    }
}
