//! Walks load-time code in order, and records what it defines.
//!
//! Only literals, constants and the declared roles of core methods are
//! followed. Whatever is not followed is left for `hazards` to account for.

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{
    BlockId, Body, BodyId, Call, Exit, Keywords, Literal, Op, OpenTarget, Spread, Target, Var,
};
use spinel_frontend::ids::IdVec;
use spinel_frontend::names::{Name, Names};
use spinel_frontend::program::{FileId, Program};

use super::{ClassId, ClassKind, Code, Constant, ConstantValue, Method, Origin, Role, World};
use crate::graph::Graph;

/// The instructions whose effect on classes is in the table: body, block and index.
pub(super) type Followed = FxHashSet<(BodyId, BlockId, usize)>;

#[derive(Clone, PartialEq, Default)]
enum Known {
    #[default]
    Unknown,
    Main,
    Module(ClassId),
    Literal(Literal),
    Closure(BodyId),
}

#[derive(Clone)]
struct Scope {
    this: Known,
    definee: ClassId,
    nesting: Vec<ClassId>,
    is_public: bool,
    makes_module_functions: bool,
    origin: Origin,
}

struct Walker<'a> {
    world: &'a mut World,
    program: &'a Program,
    names: &'a mut Names,
    roles: FxHashMap<BodyId, Role>,
    started: FxHashSet<FileId>,
    followed: Followed,
}

pub(super) fn walk(world: &mut World, program: &mut Program) -> Followed {
    let roles =
        program.bodies.ids().filter_map(|id| Some((id, Role::of_body(program, id)?))).collect();
    let mut names = std::mem::take(&mut program.names);
    let mut walker = Walker {
        world,
        program,
        names: &mut names,
        roles,
        started: FxHashSet::default(),
        followed: Followed::default(),
    };
    for (file, _) in program.files.iter().filter(|(_, file)| file.is_core) {
        walker.walk_file(file);
    }
    walker.world.link();
    if let Some(entry) = program.entry {
        walker.walk_file(entry);
        walker.world.eager_files = walker.world.loads.get(&entry).cloned().unwrap_or_default();
        walker.world.eager_files.insert(entry);
    }
    program.files.ids().for_each(|file| walker.walk_file(file));
    let followed = walker.followed;
    program.names = names;
    followed
}

/// The blocks in order, each with whether it runs exactly once.
fn blocks_in_order(body: &Body) -> Vec<(BlockId, bool)> {
    let successors = body.blocks.values().map(|block| block.exit.targets().collect());
    let graph: Graph<BlockId> = Graph::new(&successors.collect());
    let depths = graph.loop_depths();
    let returns = |id: &&BlockId| matches!(body.blocks[**id].exit, Exit::Return(_));
    let exits: Vec<BlockId> = graph.order.iter().filter(returns).copied().collect();
    let is_certain = |id| depths[id] == 0 && exits.iter().all(|&exit| graph.dominates(id, exit));
    graph.order.iter().map(|&id| (id, is_certain(id))).collect()
}

impl Walker<'_> {
    fn walk_file(&mut self, id: FileId) {
        if !self.started.insert(id) {
            return;
        }
        let file = &self.program.files[id];
        let scope = Scope {
            this: Known::Main,
            definee: ClassId::of(Builtin::Object),
            nesting: Vec::new(),
            is_public: false,
            makes_module_functions: false,
            origin: if file.is_core { Origin::Core } else { Origin::File(id) },
        };
        self.walk_body(file.main, scope);
    }

    fn walk_body(&mut self, id: BodyId, mut scope: Scope) {
        let body = &self.program.bodies[id];
        let origin = scope.origin;
        self.world.nestings.insert(id, scope.nesting.clone());
        let mut vars = IdVec::filled(Known::Unknown, body.vars.len());
        for (block, is_certain) in blocks_in_order(body) {
            scope.origin =
                if is_certain || origin == Origin::Core { origin } else { Origin::Conditional };
            for (index, instr) in body.blocks[block].instrs.iter().enumerate() {
                let value = self.step(&instr.op, &vars, &mut scope);
                if value.is_some() && scope.origin != Origin::Conditional {
                    self.followed.insert((id, block, index));
                }
                if let Some(dest) = instr.dest {
                    vars[dest] = value.unwrap_or_default();
                }
            }
        }
    }

    /// Returns the instruction's value, or None if it was not followed.
    fn step(&mut self, op: &Op, vars: &IdVec<Var, Known>, scope: &mut Scope) -> Option<Known> {
        match op {
            Op::Literal(Literal::Builtin(builtin)) => Some(Known::Module(ClassId::of(*builtin))),
            Op::Literal(literal) => Some(Known::Literal(literal.clone())),
            Op::NewString(text) => Some(Known::Literal(Literal::FrozenString(text.clone()))),
            Op::Copy(var) => Some(vars[*var].clone()),
            Op::SelfValue => Some(scope.this.clone()),
            Op::Closure { body, .. } => Some(Known::Closure(*body)),
            Op::ConstGet { base, name } => {
                let constant = match base {
                    Some(base) => self.world.constant_under(module_of(&vars[*base])?, *name),
                    None => self.world.constant_in(&scope.nesting, *name),
                };
                match &constant?.value {
                    ConstantValue::Module(module) => Some(Known::Module(*module)),
                    ConstantValue::Literal(literal) => Some(Known::Literal(literal.clone())),
                    ConstantValue::Computed => None,
                }
            }
            Op::ConstSet { base, name, value } => {
                let owner = constant_owner(*base, vars, scope)?;
                self.set_constant(owner, *name, &vars[*value], scope.origin)
            }
            Op::Def { singleton, name, body } => {
                self.world.nestings.insert(*body, scope.nesting.clone());
                self.def(singleton.map(|var| &vars[var]), *name, *body, scope)
            }
            Op::Alias { new, old } => self.alias(scope.definee, *new, *old, scope.origin),
            Op::Undef(name) => self.define(scope.definee, *name, Code::Unknown, true, scope.origin),
            Op::Open { target, body } => {
                let module = self.open(target, vars, scope)?;
                let nesting = [&[module], &scope.nesting[..]].concat();
                self.walk_body(*body, Scope { nesting, ..module_scope(module, scope) });
                Some(Known::Unknown)
            }
            Op::Call(call) => self.call(call, vars, scope),
            _ => None,
        }
    }

    fn set_constant(
        &mut self,
        owner: ClassId,
        name: Name,
        value: &Known,
        origin: Origin,
    ) -> Option<Known> {
        let value = match value {
            Known::Module(module) => {
                self.name_module(*module, owner, name);
                ConstantValue::Module(*module)
            }
            Known::Literal(literal @ (Literal::Fixnum(_) | Literal::Float(_))) => {
                ConstantValue::Literal(literal.clone())
            }
            _ => ConstantValue::Computed,
        };
        let previous =
            self.world.classes[owner].constants.insert(name, Constant { owner, value, origin });
        previous.is_none().then_some(Known::Unknown)
    }

    fn name_module(&mut self, module: ClassId, owner: ClassId, name: Name) {
        let path = if owner == ClassId::of(Builtin::Object) {
            Some(name)
        } else {
            self.world.classes[owner].path.map(|outer| {
                let path = [self.names.bytes(outer), b"::", self.names.bytes(name)].concat();
                self.names.intern(path)
            })
        };
        let class = &mut self.world.classes[module];
        class.path = class.path.or(path);
    }

    fn open(
        &mut self,
        target: &OpenTarget,
        vars: &IdVec<Var, Known>,
        scope: &Scope,
    ) -> Option<ClassId> {
        let (base, name) = match *target {
            OpenTarget::Singleton(object) => return self.class_of(&vars[object]),
            OpenTarget::Class { base, name, .. } | OpenTarget::Module { base, name } => {
                (base, name)
            }
        };
        if scope.origin == Origin::Core && self.names.bytes(name) == Builtin::Core.name().as_bytes()
        {
            return Some(ClassId::of(Builtin::Core));
        }
        let owner = constant_owner(base, vars, scope)?;
        if let Some(existing) = self.world.classes[owner].constants.get(&name) {
            let ConstantValue::Module(module) = existing.value else { return None };
            return Some(module);
        }
        let (kind, superclass) = match *target {
            OpenTarget::Class { superclass: Some(var), .. } => {
                (ClassKind::Class, Some(self.inheritable(&vars[var])?))
            }
            OpenTarget::Class { .. } => (ClassKind::Class, Some(ClassId::of(Builtin::Object))),
            _ => (ClassKind::Module, None),
        };
        let module = self.world.add_module(kind, superclass, scope.origin);
        self.set_constant(owner, name, &Known::Module(module), scope.origin);
        Some(module)
    }

    fn inheritable(&self, value: &Known) -> Option<ClassId> {
        module_of(value).filter(|&class| self.world.classes[class].kind == ClassKind::Class)
    }

    fn class_of(&self, value: &Known) -> Option<ClassId> {
        match value {
            Known::Main => Some(self.world.main),
            Known::Module(module) => self.world.singleton_of(*module),
            _ => None,
        }
    }

    fn def(
        &mut self,
        singleton: Option<&Known>,
        name: Name,
        body: BodyId,
        scope: &Scope,
    ) -> Option<Known> {
        let owner = singleton.map_or(Some(scope.definee), |object| self.class_of(object))?;
        let is_always_private = matches!(
            self.names.bytes(name),
            b"initialize"
                | b"initialize_copy"
                | b"initialize_dup"
                | b"initialize_clone"
                | b"respond_to_missing?"
        );
        let is_public = singleton.is_some() || (scope.is_public && !is_always_private);
        self.world.homes.insert(body, owner);
        let value = self.define(owner, name, Code::Body(body), is_public, scope.origin);
        if scope.makes_module_functions && singleton.is_none() {
            self.make_module_function(owner, name, scope.origin);
        }
        value
    }

    fn define(
        &mut self,
        owner: ClassId,
        name: Name,
        code: Code,
        is_public: bool,
        origin: Origin,
    ) -> Option<Known> {
        let method = Method { code, owner, is_public, origin };
        let class = &mut self.world.classes[owner];
        let previous = class.methods.insert(name, method);
        if origin == Origin::Core {
            class.core_methods.insert(name, method);
            *self.world.core_definitions.entry(name).or_default() +=
                usize::from(previous.is_none());
        } else if previous.is_none_or(|previous| previous.origin == Origin::Core) {
            self.world.definers.entry(name).or_default().push(owner);
        }
        // Which of two files' definitions wins depends on which are loaded, and when.
        let is_contested =
            previous.is_some_and(|previous| previous.origin != origin && previous.code != code);
        (!is_contested).then_some(Known::Literal(Literal::Symbol(name)))
    }

    fn find(&self, module: ClassId, name: Name) -> Option<Method> {
        self.world
            .lookup(module, name)
            .or_else(|| self.world.lookup(ClassId::of(Builtin::Object), name))
    }

    fn alias(&mut self, owner: ClassId, new: Name, old: Name, origin: Origin) -> Option<Known> {
        let method = self.find(owner, old);
        let code = method.map_or(Code::Unknown, |method| method.code);
        self.define(owner, new, code, method.is_none_or(|method| method.is_public), origin)
    }

    fn set_visibility(&mut self, owner: ClassId, name: Name, is_public: bool, origin: Origin) {
        let code = self.find(owner, name).map_or(Code::Unknown, |method| method.code);
        self.define(owner, name, code, is_public, origin);
    }

    fn make_module_function(&mut self, module: ClassId, name: Name, origin: Origin) {
        if let (Some(method), Some(singleton)) =
            (self.find(module, name), self.world.singleton_of(module))
        {
            self.define(singleton, name, method.code, true, origin);
            self.set_visibility(module, name, false, origin);
        }
    }

    fn call(&mut self, call: &Call, vars: &IdVec<Var, Known>, scope: &mut Scope) -> Option<Known> {
        if let Some(file) = call.loads {
            self.load(file, scope.origin);
        }
        let Target::Method { name, .. } = call.target else { return None };
        let receiver = &vars[call.receiver];
        let class =
            self.class_of(receiver).or(module_of(receiver).map(|_| ClassId::of(Builtin::Class)))?;
        let Code::Body(body) = self.world.lookup(class, name)?.code else { return None };
        let role = *self.roles.get(&body)?;
        if call.args.spread != Spread::None {
            return None;
        }
        let args: Vec<&Known> = call.args.positional.iter().map(|&var| &vars[var]).collect();
        let module = module_of(receiver).unwrap_or(ClassId::of(Builtin::Object));
        if !role.creates() {
            return self.change(role, module, &args, scope);
        }
        let created = self.create(role, module, &args, scope.origin)?;
        if let Role::NewRecord { .. } = role {
            self.world.classes[created].is_positional =
                matches!(call.args.keywords, Keywords::None);
        }
        if let Some(Known::Closure(block)) = call.block.map(|var| &vars[var]) {
            self.walk_body(*block, module_scope(created, scope));
        }
        Some(Known::Module(created))
    }

    fn load(&mut self, file: FileId, origin: Origin) {
        self.walk_file(file);
        if let Origin::File(loader) = origin {
            let indirect = self.world.loads.get(&file).cloned().unwrap_or_default();
            self.world.loads.entry(loader).or_default().extend(indirect.into_iter().chain([file]));
        }
    }

    fn change(
        &mut self,
        role: Role,
        module: ClassId,
        args: &[&Known],
        scope: &mut Scope,
    ) -> Option<Known> {
        let origin = scope.origin;
        match role {
            Role::Include | Role::Prepend => self.mix(role, module, args)?,
            Role::Extend => self.mix(Role::Include, self.world.singleton_of(module)?, args)?,
            Role::Attribute { reader, writer } => {
                for name in self.names_of(args)? {
                    let variable = self.names.intern([b"@", self.names.bytes(name)].concat());
                    self.define_accessors(module, (name, variable), (reader, writer), scope);
                }
            }
            Role::Visibility { .. } | Role::ModuleFunction if args.is_empty() => {
                scope.is_public = role == Role::Visibility { public: true };
                scope.makes_module_functions = role == Role::ModuleFunction;
            }
            Role::Visibility { public } => {
                for name in self.names_of(args)? {
                    self.set_visibility(module, name, public, origin);
                }
            }
            Role::ModuleFunction => {
                for name in self.names_of(args)? {
                    self.make_module_function(module, name, origin);
                }
            }
            Role::AliasMethod => {
                let [new, old] = self.names_of(args)?[..] else { return None };
                return self.alias(module, new, old, origin);
            }
            Role::DefineMethod | Role::RemoveMethod | Role::ClassVisibility
                if origin == Origin::Core =>
            {
                let owner = if role == Role::ClassVisibility {
                    self.world.singleton_of(module)?
                } else {
                    module
                };
                for name in self.names_of(args)? {
                    self.define(owner, name, Code::Unknown, true, origin);
                }
            }
            _ => return None,
        }
        Some(Known::Unknown)
    }

    fn mix(&mut self, role: Role, module: ClassId, args: &[&Known]) -> Option<()> {
        for arg in args.iter().rev() {
            let class = &mut self.world.classes[module];
            let list =
                if role == Role::Prepend { &mut class.prepends } else { &mut class.includes };
            list.push(module_of(arg)?);
        }
        self.world.relink(module);
        Some(())
    }

    fn define_accessors(
        &mut self,
        owner: ClassId,
        (name, variable): (Name, Name),
        (reader, writer): (bool, bool),
        scope: &Scope,
    ) {
        let is_public = scope.is_public || scope.definee != owner;
        if reader {
            self.define(owner, name, Code::Reader(variable), is_public, scope.origin);
        }
        if writer {
            let setter = self.names.intern([self.names.bytes(name), b"="].concat());
            self.define(owner, setter, Code::Writer(variable), is_public, scope.origin);
        }
    }

    fn create(
        &mut self,
        role: Role,
        receiver: ClassId,
        args: &[&Known],
        origin: Origin,
    ) -> Option<ClassId> {
        let object = ClassId::of(Builtin::Object);
        match role {
            Role::NewModule => Some(self.world.add_module(ClassKind::Module, None, origin)),
            Role::NewRecord { mutable } => self.create_record(receiver, args, mutable, origin),
            _ => {
                let superclass = args.first().map_or(Some(object), |arg| self.inheritable(arg))?;
                Some(self.world.add_module(ClassKind::Class, Some(superclass), origin))
            }
        }
    }

    fn create_record(
        &mut self,
        base: ClassId,
        args: &[&Known],
        mutable: bool,
        origin: Origin,
    ) -> Option<ClassId> {
        if !args.iter().all(|arg| matches!(arg, Known::Literal(Literal::Symbol(_)))) {
            return None;
        }
        let members = self.names_of(args)?;
        let helper = self.names.find(if mutable { "StructClass" } else { "DataClass" })?;
        let ConstantValue::Module(helper) =
            self.world.constant_under(ClassId::of(Builtin::Core), helper)?.value
        else {
            return None;
        };
        let class = self.world.add_module(ClassKind::Class, Some(base), origin);
        self.mix(Role::Include, self.world.singleton_of(class)?, &[&Known::Module(helper)]);
        let scope = Scope {
            this: Known::Module(class),
            definee: class,
            nesting: Vec::new(),
            is_public: true,
            makes_module_functions: false,
            origin,
        };
        for &member in &members {
            self.define_accessors(class, (member, member), (true, mutable), &scope);
        }
        self.world.classes[class].members = members;
        Some(class)
    }

    fn names_of(&mut self, args: &[&Known]) -> Option<Vec<Name>> {
        let names = args.iter().map(|arg| match arg {
            Known::Literal(Literal::Symbol(name)) => Some(*name),
            Known::Literal(Literal::FrozenString(text)) => Some(self.names.intern(&text.bytes)),
            _ => None,
        });
        names.collect()
    }
}

fn module_of(value: &Known) -> Option<ClassId> {
    match value {
        Known::Module(module) => Some(*module),
        _ => None,
    }
}

fn constant_owner(base: Option<Var>, vars: &IdVec<Var, Known>, scope: &Scope) -> Option<ClassId> {
    match base {
        Some(base) => module_of(&vars[base]),
        None => Some(scope.nesting.first().copied().unwrap_or(ClassId::of(Builtin::Object))),
    }
}

fn module_scope(module: ClassId, outer: &Scope) -> Scope {
    Scope {
        this: Known::Module(module),
        definee: module,
        nesting: outer.nesting.clone(),
        is_public: true,
        makes_module_functions: false,
        origin: outer.origin,
    }
}
