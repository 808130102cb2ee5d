//! Finds the methods that are likely to be called by ways that the analysis did not follow.

use std::collections::BTreeSet;

use spinel_frontend::hir::{BodyId, Op, Target};
use spinel_frontend::names::Name;

use super::solver::{Context, Inputs, Solver};
use super::{Kind, Type};
use crate::binding::Arguments;
use crate::recorded::RecordedBody;
use crate::world::{ClassId, ClassKind, enclosing_body};

/// Each round may make more calls on unknown receivers.
const ROUNDS: usize = 3;

impl Solver<'_> {
    /// Not every path through the core library is followed, nor every call on an unknown
    /// receiver. So a method of such a name that has no instance gets one for unknown arguments.
    /// So does any other that was hot in a recorded run.
    pub fn add_callbacks(&mut self) {
        let names = self.names_called_by_core();
        let classes = self.instantiated.iter().copied();
        let mut methods: Vec<(ClassId, Name)> =
            classes.flat_map(|class| names.iter().map(move |&name| (class, name))).collect();
        for _ in 0..ROUNDS {
            for name in std::mem::take(&mut self.blind_names) {
                methods.extend(self.world.definers(name).iter().map(|&module| (module, name)));
            }
            for (module, name) in methods.drain(..) {
                let method = self.world.lookup(module, name);
                self.add_callback(module, method.and_then(|method| method.code.body()));
            }
            self.settle();
        }
        for body in self.program.bodies.ids() {
            let is_hot = self.flows.recorded.get(&body).is_some_and(RecordedBody::is_hot);
            let method = enclosing_body(self.program, body);
            if let Some(home) = self.world.home(self.program, method).filter(|_| is_hot) {
                self.add_callback(home, Some(method));
            }
        }
        self.settle();
    }

    fn names_called_by_core(&self) -> BTreeSet<Name> {
        let bodies = self.program.bodies.iter().filter(|(id, _)| self.is_core(*id));
        let blocks = bodies.flat_map(|(_, body)| body.blocks.values());
        let names = blocks.flat_map(|block| &block.instrs).filter_map(|instr| match &instr.op {
            Op::Call(call) if let Target::Method { name, sealed: false, .. } = call.target => {
                Some(name)
            }
            _ => None,
        });
        names.collect()
    }

    fn add_callback(&mut self, module: ClassId, body: Option<BodyId>) {
        let is_unreached = |body: &BodyId| !self.is_core(*body) && !self.copies.contains_key(body);
        let Some(body) = body.filter(is_unreached) else { return };
        let kind = Kind::Object(module);
        let this = match self.world.classes[module].kind {
            ClassKind::Module => Type::ANY,
            _ if self.world.classes[module].is_core => Type::ANY,
            _ => self.out.types.plain(kind),
        };
        let id = self.instance(body, Context::Merged(kind, Arguments::default()), None);
        let slots = vec![Type::ANY; self.out.instances[id].slots.len()];
        self.out.roots.push(id);
        self.supply(id, &Inputs { this, block: Type::ANY, slots, ..Inputs::default() });
    }
}
