//! The class table as it is expected to stand once the program has loaded.

mod hazards;
mod layout;
mod load;
mod roles;

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BodyId, BodyKind, Literal};
use spinel_frontend::id_type;
use spinel_frontend::ids::IdVec;
use spinel_frontend::names::Name;
use spinel_frontend::program::{FileId, Program};

use crate::signatures::Signatures;
pub use hazards::{Hazard, Hazards};
pub use roles::Role;

id_type!(
    /// A class, a module or a singleton class. As a type, its direct instances.
    ClassId,
    "c"
);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ClassKind {
    Class,
    Module,
    /// The singleton class of this class or module.
    Singleton(ClassId),
    /// The singleton class of the top level's self.
    Main,
}

pub struct Class {
    pub kind: ClassKind,
    /// The permanent name, by which the runtime finds the class.
    pub path: Option<Name>,
    pub superclass: Option<ClassId>,
    pub singleton: Option<ClassId>,
    pub builtin: Option<Builtin>,
    pub is_core: bool,
    pub origin: Origin,
    /// The members of a Struct or Data, inherited ones too.
    pub members: Vec<Name>,
    /// The members may be given by position.
    pub is_positional: bool,
    /// The instance variables that have slots, in slot order.
    pub slots: Vec<Name>,
    pub subclasses: Vec<ClassId>,
    ancestors: Vec<ClassId>,
    includes: Vec<ClassId>,
    prepends: Vec<ClassId>,
    methods: FxHashMap<Name, Method>,
    core_methods: FxHashMap<Name, Method>,
    constants: FxHashMap<Name, Constant>,
}

/// When a definition runs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Origin {
    Core,
    /// Whenever this file is loaded.
    File(FileId),
    Conditional,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Method {
    pub code: Code,
    pub owner: ClassId,
    pub is_public: bool,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Code {
    Body(BodyId),
    Reader(Name),
    Writer(Name),
    /// Removed, or defined in a way that is not followed.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub owner: ClassId,
    pub value: ConstantValue,
    pub origin: Origin,
}

#[derive(Clone, PartialEq, Debug)]
pub enum ConstantValue {
    Module(ClassId),
    Literal(Literal),
    Computed,
}

pub struct World {
    pub classes: IdVec<ClassId, Class>,
    pub main: ClassId,
    pub hazards: Hazards,
    pub signatures: Signatures,
    /// The lexical modules around each method and class body, innermost first.
    nestings: FxHashMap<BodyId, Vec<ClassId>>,
    /// The module in which each method body is defined.
    homes: FxHashMap<BodyId, ClassId>,
    /// The files that each file is sure to load.
    loads: FxHashMap<FileId, FxHashSet<FileId>>,
    eager_files: FxHashSet<FileId>,
    /// The modules in which the user defines each name.
    definers: FxHashMap<Name, Vec<ClassId>>,
    /// How many modules of the core library define each name.
    core_definitions: FxHashMap<Name, usize>,
}

impl Code {
    pub fn body(self) -> Option<BodyId> {
        match self {
            Code::Body(body) => Some(body),
            _ => None,
        }
    }
}

impl ClassId {
    pub const fn of(builtin: Builtin) -> ClassId {
        ClassId(2 * builtin as u32)
    }
}

impl World {
    /// Interns the names that load-time code makes up, such as attribute writers.
    /// `may_evaluate` is false if the program is built without the evaluator, whatever it asks for.
    pub fn build(program: &mut Program, may_evaluate: bool) -> World {
        let mut world = World::with_builtins(program);
        let walked = load::walk(&mut world, program);
        world.link();
        world.hazards = hazards::find(&world, program, &walked, may_evaluate);
        layout::assign_slots(&mut world, program);
        world
    }

    pub fn singleton_of(&self, module: ClassId) -> Option<ClassId> {
        self.classes[module].singleton
    }

    /// The module that is the one instance of this class, if it is a singleton class.
    pub fn attached(&self, class: ClassId) -> Option<ClassId> {
        match self.classes[class].kind {
            ClassKind::Singleton(module) => Some(module),
            _ => None,
        }
    }

    pub fn ancestors(&self, class: ClassId) -> &[ClassId] {
        &self.classes[class].ancestors
    }

    pub fn superclasses(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| self.classes[class].superclass)
    }

    /// The class and all that inherit from it.
    pub fn family(&self, class: ClassId) -> Vec<ClassId> {
        let mut family = vec![class];
        let mut next = 0;
        while let Some(&member) = family.get(next) {
            family.extend(&self.classes[member].subclasses);
            next += 1;
        }
        family
    }

    /// The nearest built-in superclass, which decides the layout of instances.
    pub fn builtin_base(&self, class: ClassId) -> Builtin {
        let mut builtins = self.superclasses(class).filter_map(|class| self.classes[class].builtin);
        builtins.next().unwrap_or(Builtin::Object)
    }

    /// Whether instances are a header and slots.
    pub fn has_slots(&self, class: ClassId) -> bool {
        use Builtin::{BasicObject, Exception, Object, Range};
        self.classes[class].kind == ClassKind::Class
            && matches!(self.builtin_base(class), BasicObject | Object | Range | Exception)
    }

    /// Whether the runtime can find the class, so that code can be specialised for it.
    pub fn is_nameable(&self, class: ClassId) -> bool {
        class == self.main || self.classes[self.attached(class).unwrap_or(class)].path.is_some()
    }

    pub fn lookup(&self, class: ClassId, name: Name) -> Option<Method> {
        self.first_method(self.ancestors(class), name)
    }

    /// What `super` finds from a method of `owner`.
    pub fn lookup_after(&self, class: ClassId, owner: ClassId, name: Name) -> Option<Method> {
        let ancestors = self.ancestors(class);
        let position = ancestors.iter().position(|&ancestor| ancestor == owner)?;
        self.first_method(&ancestors[position + 1..], name)
    }

    /// What a sealed call finds, if sealing applies to this class.
    pub fn lookup_sealed(&self, class: ClassId, name: Name) -> Option<Method> {
        let seals = match self.attached(class) {
            Some(module) => self.classes[module].builtin.is_some(),
            None => self.classes[class].builtin.is_some_and(Builtin::seals_instances),
        };
        self.lookup_core(class, name).filter(|_| seals)
    }

    /// The method that every object has under this name, if no other is expected.
    pub fn lookup_universal(&self, name: Name) -> Option<Method> {
        let method = self.lookup(ClassId::of(Builtin::Object), name)?;
        let root = ClassId::of(Builtin::BasicObject);
        let everyone_has_it = method.owner == root
            || self.classes[root].subclasses.iter().all(|&class| self.classes[class].is_core);
        let is_alone =
            self.core_definitions.get(&name) == Some(&1) && self.definers(name).is_empty();
        (everyone_has_it && is_alone).then_some(method)
    }

    /// The user's `method_missing` for a class, and that name.
    pub fn missing_method_handler(
        &self,
        program: &Program,
        class: ClassId,
    ) -> Option<(Name, Method)> {
        let name = program.names.find("method_missing")?;
        self.lookup(class, name)
            .filter(|method| method.origin != Origin::Core)
            .map(|method| (name, method))
    }

    /// Whether an unknown receiver of this name is most often a Fixnum. An alias does not count:
    /// `===` is asked of much else.
    pub fn is_fixnum_operator(&self, program: &Program, name: Name) -> bool {
        let method = self.lookup_core(ClassId::of(Builtin::Integer), name);
        method.and_then(|method| method.code.body()).is_some_and(|body| {
            Role::of_body(program, body) == Some(Role::FixnumOperator)
                && program.bodies[body].name == name
        })
    }

    /// Whether the core library gives the class a method of this name.
    pub fn is_core_method(&self, class: ClassId, name: Name) -> bool {
        self.lookup(class, name).is_some_and(|method| method.origin == Origin::Core)
    }

    /// The first class up from this one that is not a singleton class.
    pub fn real_class(&self, class: ClassId) -> Option<ClassId> {
        self.superclasses(class).find(|&class| self.classes[class].kind == ClassKind::Class)
    }

    pub fn definers(&self, name: Name) -> &[ClassId] {
        self.definers.get(&name).map_or(&[], Vec::as_slice)
    }

    /// The methods of a class that the user wrote, in a fixed order.
    pub fn user_methods(&self, class: ClassId) -> Vec<Name> {
        let methods =
            self.ancestors(class).iter().flat_map(|&module| &self.classes[module].methods);
        let written = methods.filter(|(_, method)| method.origin != Origin::Core);
        let mut names: Vec<Name> = written.map(|(name, _)| *name).collect();
        names.sort();
        names.dedup();
        names
    }

    /// The module in which a body, or the method that a block is in, is defined.
    pub fn home(&self, program: &Program, body: BodyId) -> Option<ClassId> {
        self.homes.get(&enclosing_body(program, body)).copied()
    }

    pub fn nesting(&self, program: &Program, body: BodyId) -> Option<&[ClassId]> {
        self.nestings.get(&enclosing_body(program, body)).map(Vec::as_slice)
    }

    pub fn constant_in(&self, nesting: &[ClassId], name: Name) -> Option<&Constant> {
        let object = ClassId::of(Builtin::Object);
        let innermost =
            nesting.first().map_or(object, |&class| self.attached(class).unwrap_or(class));
        let lexical = nesting.iter().find_map(|&module| self.classes[module].constants.get(&name));
        lexical
            .or_else(|| self.constant_under(innermost, name))
            .or_else(|| self.constant_under(object, name))
    }

    pub fn constant_under(&self, module: ClassId, name: Name) -> Option<&Constant> {
        self.ancestors(module).iter().find_map(|&module| self.classes[module].constants.get(&name))
    }

    /// Whether a definition can be expected to have run by the time code in `file` is busy.
    pub fn is_expected(&self, origin: Origin, file: FileId) -> bool {
        match origin {
            Origin::Core => true,
            Origin::Conditional => false,
            Origin::File(defining) => {
                defining == file
                    || self.eager_files.contains(&defining)
                    || self.loads.get(&file).is_some_and(|loaded| loaded.contains(&defining))
            }
        }
    }

    /// `Foo` for a class, and `#<Class:Foo>` for its singleton class.
    pub fn describe(&self, program: &Program, class: ClassId) -> String {
        match (self.classes[class].kind, self.classes[class].path) {
            (ClassKind::Main, _) => "main".to_owned(),
            (ClassKind::Singleton(module), _) => {
                format!("#<Class:{}>", self.describe(program, module))
            }
            (_, Some(path)) => program.names.text(path).into_owned(),
            (_, None) => "(anonymous)".to_owned(),
        }
    }

    /// `Foo#bar`, `Foo.bar`, `block in Foo#bar` or `<main>`.
    pub fn label(&self, program: &Program, id: BodyId) -> String {
        let body = &program.bodies[id];
        let prefix = if body.kind == BodyKind::Block { "block in " } else { "" };
        let owner = self.home(program, id).map(|home| match self.attached(home) {
            Some(module) => format!("{}.", self.describe(program, module)),
            None => format!("{}#", self.describe(program, home)),
        });
        format!("{prefix}{}{}", owner.unwrap_or_default(), program.names.text(body.name))
    }

    fn first_method(&self, modules: &[ClassId], name: Name) -> Option<Method> {
        modules.iter().find_map(|&module| self.classes[module].methods.get(&name)).copied()
    }

    pub(crate) fn lookup_core(&self, class: ClassId, name: Name) -> Option<Method> {
        let mut ancestors = self.ancestors(class).iter();
        ancestors.find_map(|&module| self.classes[module].core_methods.get(&name)).copied()
    }

    fn with_builtins(program: &mut Program) -> World {
        let mut world = World {
            classes: IdVec::default(),
            main: ClassId::default(),
            hazards: Hazards::default(),
            signatures: Signatures::default(),
            nestings: FxHashMap::default(),
            homes: FxHashMap::default(),
            loads: FxHashMap::default(),
            eager_files: FxHashSet::default(),
            definers: FxHashMap::default(),
            core_definitions: FxHashMap::default(),
        };
        for &builtin in Builtin::ALL {
            let kind = if builtin.is_module() { ClassKind::Module } else { ClassKind::Class };
            let id = world.add_module(kind, builtin.superclass().map(ClassId::of), Origin::Core);
            world.classes[id].builtin = Some(builtin);
            world.classes[id].path = Some(program.names.intern(builtin.name()));
        }
        let object = ClassId::of(Builtin::Object);
        for &builtin in Builtin::ALL.iter().filter(|&&builtin| builtin != Builtin::Core) {
            let value = ConstantValue::Module(ClassId::of(builtin));
            let constant = Constant { owner: object, value, origin: Origin::Core };
            world.classes[object].constants.insert(program.names.intern(builtin.name()), constant);
        }
        world.classes[object].includes.push(ClassId::of(Builtin::Kernel));
        world.main = world.add_class(ClassKind::Main, Some(object), Origin::Core);
        world.link();
        world
    }

    /// Adds a class or module, and its singleton class right after it.
    fn add_module(
        &mut self,
        kind: ClassKind,
        superclass: Option<ClassId>,
        origin: Origin,
    ) -> ClassId {
        let module = self.add_class(kind, superclass, origin);
        let above = match (kind, superclass) {
            (ClassKind::Module, _) => Some(ClassId::of(Builtin::Module)),
            (_, Some(superclass)) => self.singleton_of(superclass),
            (_, None) => Some(ClassId::of(Builtin::Class)),
        };
        self.classes[module].singleton =
            Some(self.add_class(ClassKind::Singleton(module), above, origin));
        module
    }

    fn add_class(
        &mut self,
        kind: ClassKind,
        superclass: Option<ClassId>,
        origin: Origin,
    ) -> ClassId {
        let above = superclass.and_then(|superclass| self.classes.get(superclass));
        let id = self.classes.next_id();
        self.classes.push(Class {
            kind,
            path: None,
            superclass,
            singleton: None,
            builtin: None,
            is_core: origin == Origin::Core,
            origin,
            members: above.map(|class| class.members.clone()).unwrap_or_default(),
            is_positional: above.is_some_and(|class| class.is_positional),
            slots: Vec::new(),
            subclasses: Vec::new(),
            ancestors: [&[id][..], above.map_or(&[][..], |class| &class.ancestors)].concat(),
            includes: Vec::new(),
            prepends: Vec::new(),
            methods: FxHashMap::default(),
            core_methods: FxHashMap::default(),
            constants: FxHashMap::default(),
        })
    }

    /// Works out every class's ancestors and subclasses afresh.
    fn link(&mut self) {
        self.classes.values_mut().for_each(|class| class.subclasses.clear());
        for class in self.classes.ids() {
            self.relink(class);
            if let Some(superclass) = self.classes[class].superclass {
                self.classes[superclass].subclasses.push(class);
            }
        }
    }

    fn relink(&mut self, class: ClassId) {
        let chain: Vec<ClassId> = self.superclasses(class).collect();
        let mut ancestors = Vec::new();
        for &class in chain.iter().rev() {
            let mut own = Vec::new();
            self.add_mixins(class, &mut own, &mut ancestors.clone());
            ancestors.splice(0..0, own);
        }
        self.classes[class].ancestors = ancestors;
    }

    fn add_mixins(&self, module: ClassId, order: &mut Vec<ClassId>, seen: &mut Vec<ClassId>) {
        if seen.contains(&module) {
            return;
        }
        seen.push(module);
        for &prepended in self.classes[module].prepends.iter().rev() {
            self.add_mixins(prepended, order, seen);
        }
        order.push(module);
        for &included in self.classes[module].includes.iter().rev() {
            self.add_mixins(included, order, seen);
        }
    }
}

/// The method, class body or file that a block is written in; any other body itself.
pub fn enclosing_body(program: &Program, mut body: BodyId) -> BodyId {
    while let (BodyKind::Block, Some(parent)) =
        (program.bodies[body].kind, program.bodies[body].parent)
    {
        body = parent;
    }
    body
}
