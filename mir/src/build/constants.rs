//! Reads constants, binding those that are settled.

use spinel_frontend::hir::Literal;
use spinel_frontend::names::Name;
use spinel_infer::analysis::Kind;
use spinel_infer::world::{ClassId, Constant, ConstantValue};

use super::Builder;
use super::frame::Frame;
use crate::decisions::Decision;
use crate::ir::{Const, ConstantLookup, Premise, Value};
use crate::layout;
use crate::proof::Proof;

impl Builder<'_> {
    pub fn constant_get(&mut self, frame: &Frame, base: Option<Value>, name: Name) -> Value {
        if self.optimises(frame)
            && let Some(value) = self.bind_constant(frame, base, name)
        {
            return value;
        }
        let site = self.opaque(Const::VariableSite(name));
        match base {
            Some(base) => self.runtime("sp_const_get_under", vec![base, site]),
            None => self.runtime("sp_const_get", vec![frame.given.scope, site]),
        }
    }

    fn bind_constant(&mut self, frame: &Frame, base: Option<Value>, name: Name) -> Option<Value> {
        let world = self.context.world;
        let (constant, modules) = match base {
            Some(base) => {
                let module = world.attached(self.proof(base).exact_class()?)?;
                (world.constant_under(module, name)?, vec![module])
            }
            None => {
                let nesting = world.nesting(self.context.program, frame.given.body)?;
                (world.constant_in(nesting, name)?, nesting.to_vec())
            }
        };
        let is_trusted = world.is_constant_settled(name)
            && self.trusts(constant.origin)
            && modules.iter().all(|&module| {
                world.is_nameable(module) && self.trusts(world.classes[module].origin)
            });
        if !is_trusted || !self.allows(Decision::BindConstant) {
            return None;
        }

        let lookup = if base.is_some() {
            ConstantLookup::Under(modules[0])
        } else {
            ConstantLookup::Lexical(modules)
        };
        let (class, exactly) = (self.expected_class(constant, name), expected_word(constant));
        let premise = self.premise(Premise::Constant { lookup, name, class, exactly });
        self.function.regions[self.region].premises.push(premise);
        Some(match (exactly, class, &constant.value) {
            (Some(word), ..) => self.function.immediate(word),
            (_, Some(_), ConstantValue::Module(module)) => {
                self.function.regions[self.region].classes.push(*module);
                self.module(*module)
            }
            _ => {
                let proof = class.map_or(Proof::ANY, |class| Proof::of_class(world, class));
                self.function.constant(Const::Found(premise), proof)
            }
        })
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
