//! Reads constants, binding those that are settled.

use spinel_frontend::hir::Literal;
use spinel_frontend::names::Name;
use spinel_infer::analysis::Kind;
use spinel_infer::world::{ClassId, Constant, ConstantValue};

use super::cursor::{Join, Odds};
use super::frame::Frame;
use super::{Builder, Trust};
use crate::decisions::Decision;
use crate::ir::{Const, ConstantLookup, Op, Premise, Region, Test, Value};
use crate::layout;
use crate::proof::Proof;

impl<'a> Builder<'a> {
    pub fn constant_get(&mut self, frame: &Frame, base: Option<Value>, name: Name) -> Value {
        // The generic core does without guarded constants, to stay small.
        let found = self.expected_constant(frame, base, name).filter(|_| {
            self.optimises(frame)
                && (self.trust != Trust::Nothing || !self.context.is_core(self.function.body))
                && self.allows(Decision::BindConstant)
        });
        match found {
            Some((constant, lookup)) if self.is_trusted(constant, &lookup, name) => {
                self.bind_constant(constant, lookup, name)
            }
            Some((constant, lookup)) => self.guard_constant(frame, base, constant, lookup, name),
            None => self.look_up_constant(frame, base, name),
        }
    }

    fn look_up_constant(&mut self, frame: &Frame, base: Option<Value>, name: Name) -> Value {
        let site = self.opaque(Const::VariableSite(name));
        match base {
            Some(base) => self.runtime("sp_const_get_under", vec![base, site]),
            None => self.runtime("sp_const_get", vec![frame.given.scope, site]),
        }
    }

    fn expected_constant(
        &self,
        frame: &Frame,
        base: Option<Value>,
        name: Name,
    ) -> Option<(&'a Constant, ConstantLookup)> {
        let world = self.context.world;
        let (constant, lookup) = match base {
            Some(base) => {
                let module = self.proved_module(base)?;
                (world.constant_under(module, name)?, ConstantLookup::Under(module))
            }
            None => {
                let nesting = world.nesting(self.context.program, frame.given.body)?;
                (world.constant_in(nesting, name)?, ConstantLookup::Lexical(nesting.to_vec()))
            }
        };
        lookup
            .modules()
            .iter()
            .all(|&module| world.is_nameable(module))
            .then_some((constant, lookup))
    }

    fn is_trusted(&self, constant: &Constant, lookup: &ConstantLookup, name: Name) -> bool {
        let world = self.context.world;
        world.is_constant_settled(name)
            && self.trusts(constant.origin)
            && lookup.modules().iter().all(|&module| self.trusts(world.classes[module].origin))
    }

    /// Reads a constant that may change from a premise with a region of its own.
    fn guard_constant(
        &mut self,
        frame: &Frame,
        base: Option<Value>,
        constant: &Constant,
        lookup: ConstantLookup,
        name: Name,
    ) -> Value {
        let world = self.context.world;
        // A class of the user's may be replaced while its value is still in use.
        let class =
            self.expected_class(constant, name).filter(|&class| world.classes[class].is_core);
        let exactly = expected_word(constant);
        let premise = self.premise(Premise::Constant { lookup, name, class, exactly });
        let region = Region { entry: Some(premise), premises: vec![premise], ..Region::default() };
        let region = self.function.regions.push(region);
        let (mut failed, mut done) = (Join::default(), Join::default());
        self.require(Test::Ready(region), &[], Odds::Likely, &mut failed);
        let found = self.opaque(Const::Found(premise));
        let proof = class.map_or(Proof::ANY, |class| Proof::of_class(world, class));
        let value = match exactly {
            Some(word) => self.function.immediate(word),
            None => self.emit_proved(Op::Snapshot, vec![found], proof),
        };
        self.arrive(&mut done, vec![value]);
        self.meet(failed);
        let value = self.look_up_constant(frame, base, name);
        self.arrive(&mut done, vec![value]);
        self.meet_value(done)
    }

    fn bind_constant(&mut self, constant: &Constant, lookup: ConstantLookup, name: Name) -> Value {
        let world = self.context.world;
        let (class, exactly) = (self.expected_class(constant, name), expected_word(constant));
        let premise = self.premise(Premise::Constant { lookup, name, class, exactly });
        self.function.regions[self.region].premises.push(premise);
        match (exactly, class, &constant.value) {
            (Some(word), ..) => self.function.immediate(word),
            (_, Some(_), ConstantValue::Module(module)) => {
                self.function.regions[self.region].classes.push(*module);
                self.module(*module)
            }
            _ => {
                let proof = class.map_or(Proof::ANY, |class| Proof::of_class(world, class));
                self.function.constant(Const::Found(premise), proof)
            }
        }
    }

    fn expected_class(&self, constant: &Constant, name: Name) -> Option<ClassId> {
        let (world, analysis) = (self.context.world, self.context.analysis);
        let class = match constant.value {
            ConstantValue::Module(module) => world.singleton_of(module),
            _ => match analysis.sole_kind(analysis.constant(constant.owner, name)) {
                Some(Kind::Object(class)) => Some(class),
                _ => None,
            },
        };
        class.filter(|&class| world.is_nameable(class))
    }
}

fn expected_word(constant: &Constant) -> Option<u64> {
    match constant.value {
        ConstantValue::Literal(Literal::Fixnum(number)) => Some(layout::fixnum(number)),
        ConstantValue::Literal(Literal::Float(number)) => layout::flonum(number),
        _ => None,
    }
}
