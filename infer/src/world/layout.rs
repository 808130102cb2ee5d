//! Gives each class's instance variables their slots.
//!
//! `instance_variables` lists variables in the order of first assignment, which
//! the runtime records only for objects that depart from slot order. So slots
//! follow the order in which `initialize` is expected to assign them.

use rustc_hash::FxHashSet;
use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BodyId, CallStyle, Op, Target};
use spinel_frontend::names::Name;
use spinel_frontend::program::Program;

use super::{ClassId, Code, Method, Origin, World};

/// An object's header counts its slots in one byte.
const MAX_SLOTS: usize = 254;

pub(super) fn assign_slots(world: &mut World, program: &Program) {
    let roots = [ClassId::of(Builtin::Object), ClassId::of(Builtin::BasicObject)];
    for class in world.classes.ids() {
        if world.has_slots(class) && !roots.contains(&class) {
            world.classes[class].slots = slots_of(world, program, class);
        }
    }
}

fn slots_of(world: &World, program: &Program, class: ClassId) -> Vec<Name> {
    let slots = world.classes[class].members.clone();
    let mut finder = SlotFinder { world, program, class, slots, seen: FxHashSet::default() };
    if let Some(initialize) = program.names.find("initialize") {
        finder.visit_method(finder.lookup(initialize));
    }
    let everyone = world.ancestors(ClassId::of(Builtin::Object));
    for module in world.ancestors(class).iter().filter(|module| !everyone.contains(module)) {
        let module = &world.classes[*module];
        let table =
            if world.classes[class].is_core { &module.core_methods } else { &module.methods };
        let mut methods: Vec<(&Name, &Method)> = table.iter().collect();
        methods.sort_by_key(|(name, method)| match method.code {
            Code::Body(body) => (Some(body), None),
            _ => (None, Some(program.names.bytes(**name))),
        });
        // Attributes go last: a writer usually runs after the methods that set an object up.
        let bodies_start =
            methods.partition_point(|(_, method)| !matches!(method.code, Code::Body(_)));
        methods.rotate_left(bodies_start);
        methods.into_iter().for_each(|(_, method)| finder.visit_method(Some(*method)));
    }
    finder.slots.truncate(MAX_SLOTS);
    finder.slots
}

struct SlotFinder<'a> {
    world: &'a World,
    program: &'a Program,
    class: ClassId,
    slots: Vec<Name>,
    seen: FxHashSet<BodyId>,
}

impl SlotFinder<'_> {
    /// The layout of a core class is the same in every program.
    fn lookup(&self, name: Name) -> Option<Method> {
        if self.world.classes[self.class].is_core {
            self.world.lookup_core(self.class, name)
        } else {
            self.world.lookup(self.class, name)
        }
    }

    fn add(&mut self, name: Name) {
        if !self.slots.contains(&name) {
            self.slots.push(name);
        }
    }

    fn visit_method(&mut self, method: Option<Method>) {
        let Some(method) = method else { return };
        let is_foreign = self.world.classes[self.class].is_core && method.origin != Origin::Core;
        let is_common = self.world.classes[method.owner].builtin == Some(Builtin::Kernel);
        match method.code {
            _ if is_foreign || is_common => {}
            Code::Body(body) => self.visit_body(body, method.owner),
            Code::Writer(name) => self.add(name),
            Code::Reader(_) | Code::Unknown => {}
        }
    }

    fn visit_body(&mut self, id: BodyId, owner: ClassId) {
        if !self.seen.insert(id) {
            return;
        }
        let body = &self.program.bodies[id];
        let mut instrs: Vec<_> = body.blocks.values().flat_map(|block| &block.instrs).collect();
        instrs.sort_by_key(|instr| instr.span.end);
        let is_self = |instr: &&&spinel_frontend::hir::Instr| matches!(instr.op, Op::SelfValue);
        let selves: FxHashSet<_> =
            instrs.iter().filter(is_self).filter_map(|instr| instr.dest).collect();
        for instr in instrs {
            match &instr.op {
                Op::IvarSet { object, name, .. } if selves.contains(object) => self.add(*name),
                Op::Closure { body, .. } => self.visit_body(*body, owner),
                Op::Call(call) if selves.contains(&call.receiver) => match call.target {
                    Target::Method {
                        name,
                        style: CallStyle::Implicit | CallStyle::Variable,
                        ..
                    } => {
                        self.visit_method(self.lookup(name));
                    }
                    Target::Super => {
                        self.visit_method(self.world.lookup_after(self.class, owner, body.name))
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }
}
