//! Starts inference from a call that a tool names.

use spinel_frontend::builtins::Builtin;

use super::solver::{Context, Inputs, Solver};
use super::{Atom, EntryCall, InstanceId, Kind, Type};
use crate::binding::{self, Arguments, Source};
use crate::world::ClassId;

impl Solver<'_> {
    pub fn start_call(&mut self, call: &EntryCall) -> Result<InstanceId, String> {
        let mut class = self.class_named(&call.receiver)?;
        if call.is_singleton {
            class = self.world.singleton_of(class).unwrap_or(class);
        }
        let method =
            self.program.names.find(&call.method).and_then(|name| self.world.lookup(class, name));
        let body = method.and_then(|method| method.code.body());
        let body = body.ok_or_else(|| {
            format!("{} has no method {} written in Ruby", call.receiver, call.method)
        })?;

        let mut given = Arguments::default();
        for name in &call.arguments {
            given.positional.push(self.type_named(name)?);
        }
        let plan = binding::plan(&self.program.bodies[body].params, &given, true);
        let plan = plan.ok_or_else(|| {
            format!("{} does not take {} arguments", call.method, call.arguments.len())
        })?;
        let slots = plan.slots.iter().map(|source| match source {
            Source::Argument(given) => *given,
            Source::Undefined => self.out.types.of([Atom::Undefined]),
            _ => Type::ANY,
        });
        let slots = slots.collect();
        let (this, block) = (self.instances_of(class), self.out.types.plain(Kind::Nil));
        let id = self.instance(body, Context::Once, None);
        self.supply(
            id,
            &Inputs { this, block, slots, forwarded: plan.forwarded, ..Inputs::default() },
        );
        Ok(id)
    }

    fn class_named(&self, name: &str) -> Result<ClassId, String> {
        let path = self.program.names.find(name);
        let class =
            self.world.classes.iter().find(|(_, class)| path.is_some() && class.path == path);
        class.map(|(id, _)| id).ok_or_else(|| format!("the program has no class {name}"))
    }

    fn type_named(&mut self, name: &str) -> Result<Type, String> {
        Ok(match name {
            "untyped" => Type::ANY,
            "nil" => self.out.types.plain(Kind::Nil),
            _ => self.instances_of(self.class_named(name)?),
        })
    }

    pub fn instances_of(&mut self, class: ClassId) -> Type {
        self.out.types.plain(match self.world.classes[class].builtin {
            Some(Builtin::Integer) => Kind::Fixnum,
            Some(Builtin::Float) => Kind::Float,
            Some(Builtin::Symbol) => Kind::Symbol,
            Some(Builtin::NilClass) => Kind::Nil,
            Some(Builtin::TrueClass) => Kind::True,
            Some(Builtin::FalseClass) => Kind::False,
            _ => Kind::Object(class),
        })
    }
}
