//! Finds the lookups that might change while the program is busy.
//!
//! Every definition that the load-time walk did not follow is a hazard, whether
//! or not it can run. A lookup with a hazard is checked at each call; any other
//! is settled, and is checked once for a whole region.

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{
    Body, BodyId, BodyKind, Call, Literal, Op, OpenTarget, Span, Spread, Target, Var,
};
use spinel_frontend::names::Name;
use spinel_frontend::program::Program;

use super::load::Followed;
use super::{ClassId, ClassKind, Role, World, enclosing_body};

/// A place in the user's code that unsettles lookups.
#[derive(Clone, Copy, Debug)]
pub struct Hazard {
    pub body: BodyId,
    pub span: Span,
}

#[derive(Default)]
pub struct Hazards {
    methods: FxHashSet<Name>,
    /// What a module that is included or extended somewhere might override.
    mixed_methods: FxHashSet<Name>,
    constants: FxHashSet<Name>,
    /// Any method of these modules may change.
    modules: FxHashSet<ClassId>,
    /// What may change any method of any class, if anything may.
    pub any_method: Option<Hazard>,
    pub any_constant: Option<Hazard>,
}

impl World {
    pub fn is_method_settled(&self, class: ClassId, name: Name) -> bool {
        use Builtin::{FalseClass, Float, Integer, NilClass, Symbol, TrueClass};
        let hazards = &self.hazards;
        // Checking every operator on numbers would slow each open program for a case that almost
        // never arises. If it does arise, the runtime refuses the redefinition by name.
        let is_immediate = matches!(
            self.classes[class].builtin,
            Some(Integer | Float | Symbol | NilClass | TrueClass | FalseClass)
        );
        // Nothing can be extended to come before such a class, so only what it inherits is at risk.
        let is_own = self.lookup(class, name).is_some_and(|method| method.owner == class);
        (hazards.any_method.is_none() || is_immediate)
            && (!hazards.mixed_methods.contains(&name) || (is_immediate && is_own))
            && !hazards.methods.contains(&name)
            && !self.ancestors(class).iter().any(|module| hazards.modules.contains(module))
    }

    /// Whether a class of the user's might have a method that the table does not show.
    pub fn may_gain_method(&self, class: ClassId, name: Name) -> bool {
        !self.classes[class].is_core && !self.is_method_settled(class, name)
    }

    pub fn is_settled_everywhere(&self, name: Name) -> bool {
        self.hazards.any_method.is_none()
            && self.hazards.modules.is_empty()
            && !self.hazards.methods.contains(&name)
            && !self.hazards.mixed_methods.contains(&name)
    }

    pub fn is_constant_settled(&self, name: Name) -> bool {
        self.hazards.any_constant.is_none() && !self.hazards.constants.contains(&name)
    }
}

struct Finder<'a> {
    world: &'a World,
    program: &'a Program,
    /// The roles of the core methods of each name.
    roles: FxHashMap<Name, Role>,
    /// Some module is mixed in where the walk did not follow.
    may_evaluate: bool,
    mixes: bool,
    prepends: bool,
    hazards: Hazards,
}

pub(super) fn find(
    world: &World,
    program: &Program,
    followed: &Followed,
    may_evaluate: bool,
) -> Hazards {
    let core_methods = world.classes.values().flat_map(|class| &class.core_methods);
    let roles =
        core_methods.filter_map(|(name, method)| Some((*name, Role::of_method(program, *method)?)));
    let roles = roles.filter(|(_, role)| role.changes_classes()).collect();
    let mut finder = Finder {
        world,
        program,
        roles,
        may_evaluate,
        mixes: false,
        prepends: false,
        hazards: Hazards::default(),
    };

    for (id, body) in program.bodies.iter().filter(|(_, body)| !program.files[body.file].is_core) {
        let definitions = single_definitions(body);
        for (block_id, block) in body.blocks.iter() {
            for (index, instr) in block.instrs.iter().enumerate() {
                if !followed.contains(&(id, block_id, index)) {
                    finder.visit(&instr.op, &definitions, Hazard { body: id, span: instr.span });
                }
            }
        }
    }
    if finder.mixes {
        finder.unsettle_mixins();
    }
    finder.hazards
}

/// The instruction that assigns each variable, for those that only one assigns.
type Definitions<'a> = FxHashMap<Var, Option<&'a Op>>;

fn single_definitions(body: &Body) -> Definitions<'_> {
    let mut definitions: Definitions = body.params.slots().map(|var| (var, None)).collect();
    for instr in body.blocks.values().flat_map(|block| &block.instrs) {
        if let Some(dest) = instr.dest {
            definitions.entry(dest).and_modify(|op| *op = None).or_insert(Some(&instr.op));
        }
    }
    definitions
}

fn symbol_in(definitions: &Definitions, var: Var) -> Option<Name> {
    match (*definitions.get(&var)?)? {
        Op::Literal(Literal::Symbol(name)) | Op::Def { name, .. } => Some(*name),
        _ => None,
    }
}

impl Finder<'_> {
    fn visit(&mut self, op: &Op, definitions: &Definitions, at: Hazard) {
        match op {
            Op::Def { name, .. } | Op::Alias { new: name, .. } | Op::Undef(name) => {
                self.hazards.methods.insert(*name);
            }
            Op::ConstSet { name, .. }
            | Op::Open {
                target: OpenTarget::Class { name, .. } | OpenTarget::Module { name, .. },
                ..
            } => {
                self.hazards.constants.insert(*name);
            }
            Op::Call(call) => self.visit_call(call, definitions, at),
            _ => {}
        }
    }

    fn visit_call(&mut self, call: &Call, definitions: &Definitions, at: Hazard) {
        let Target::Method { name, .. } = call.target else { return };
        let mut args = &call.args.positional[..];
        let mut role = self.roles.get(&name).copied();
        if role.is_none()
            && let Some((first, rest)) = args.split_first()
        {
            // As in `send(:define_method, ...)`.
            role = symbol_in(definitions, *first).and_then(|name| self.roles.get(&name)).copied();
            args = rest;
        }
        let Some(role) = role else { return };
        let has_splat = call.args.spread != Spread::None;
        if args.is_empty() && !has_splat {
            return;
        }
        if matches!(role, Role::DefineMethod | Role::AliasMethod | Role::ChangeConstant) {
            args = &args[..args.len().min(1)];
        }
        let names: Option<Vec<Name>> =
            args.iter().map(|&var| symbol_in(definitions, var)).collect();

        match (role, names.filter(|_| !has_splat)) {
            (Role::Include | Role::Extend, _) => self.mixes = true,
            (Role::Prepend, _) => (self.mixes, self.prepends) = (true, true),
            (Role::ChangeConstant, Some(names)) => self.hazards.constants.extend(names),
            (Role::ChangeConstant, None) => self.hazards.any_constant = Some(at),
            (Role::Evaluate, _) if !self.may_evaluate && call.block.is_none() => {}
            (Role::Evaluate, _) => {
                self.hazards.any_method = Some(at);
                self.hazards.any_constant = Some(at);
            }
            (_, Some(names)) => self.unsettle_names(&names),
            (_, None) => {
                let is_on_self =
                    matches!(definitions.get(&call.receiver), Some(Some(Op::SelfValue)));
                match self.module_that_self_is(at.body).filter(|_| is_on_self) {
                    Some(module) => {
                        self.hazards.modules.insert(module);
                        self.hazards.modules.extend(self.world.singleton_of(module));
                    }
                    None => self.hazards.any_method = Some(at),
                }
            }
        }
    }

    fn unsettle_names(&mut self, names: &[Name]) {
        for &name in names {
            let writer = self.program.names.find([self.program.names.bytes(name), b"="].concat());
            self.hazards.methods.extend(writer.into_iter().chain([name]));
        }
    }

    /// The module that self is, or inherits from, in a class body or a class method.
    fn module_that_self_is(&self, body: BodyId) -> Option<ClassId> {
        match self.program.bodies[enclosing_body(self.program, body)].kind {
            BodyKind::Class => self.world.nesting(self.program, body)?.first().copied(),
            _ => self.world.attached(self.world.home(self.program, body)?),
        }
    }

    /// A module may be mixed in anywhere, and override whatever it defines.
    fn unsettle_mixins(&mut self) {
        for (id, class) in self.world.classes.iter() {
            if class.kind == ClassKind::Module && class.builtin != Some(Builtin::Core) {
                if self.hazards.modules.contains(&id) {
                    let body = self.program.entry.map(|entry| self.program.files[entry].main);
                    self.hazards.any_method =
                        body.map(|body| Hazard { body, span: Span::default() });
                }
                if class.builtin.is_none() {
                    self.hazards.mixed_methods.extend(class.methods.keys());
                    // Any `list.prepend(item)` looks like a mixing, and must not unsettle `<`.
                    let may_be_prepended = self.prepends && !class.is_core;
                    self.hazards.methods.extend(class.methods.keys().filter(|_| may_be_prepended));
                    self.hazards.constants.extend(class.constants.keys());
                }
            }
        }
    }
}
