//! The instructions that define methods, modules and constants, and that read constants.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BodyId, BodyKind, Op, OpenTarget};
use spinel_frontend::names::Name;

use super::arguments::Given;
use super::body::Vars;
use super::lookup::Naming;
use super::modules::{Identity, ModuleId};
use super::places::Place;
use super::solver::Solver;
use super::values::{Atom, Value};

impl Solver<'_> {
    pub fn definition(&mut self, op: &Op, vars: &Vars) -> Value {
        let is_core = self.program.is_core(self.current_body);
        match *op {
            Op::ConstGet { base, name } => self.constant(base.map(|var| vars[var]), name),
            Op::ConstSet { base, name, value } => {
                let containers = self.containers(base.map(|var| vars[var]));
                self.set_constant(&containers, Some(name), vars[value]);
                self.announce(name)
            }
            Op::Def { singleton, name, body } => {
                let definees = match singleton {
                    Some(object) => self.make_singletons(vars[object]),
                    None => self.definees(),
                };
                if is_core {
                    self.define_core_method(definees, name, body);
                } else {
                    self.define_own_method(definees, name, body);
                }
                self.values.one(Atom::Symbol(name))
            }
            Op::Alias { new, old } => {
                self.alias_here(new, old);
                self.announce(new)
            }
            Op::Undef(name) => {
                let definees = self.definees();
                if !is_core && self.is_ready(name) {
                    self.find_to_change(definees, name);
                }
                self.define_in(definees, Naming::Exactly(name), Value::OWN_METHOD);
                self.announce(name)
            }
            Op::Open { ref target, body } => {
                let modules = self.open(target, vars);
                if modules == Value::NONE {
                    return modules;
                }
                self.join(Place::Home(body), modules);
                let task = self.enter(body, modules, &Given::default());
                if is_core {
                    return Value::NIL;
                }
                self.escape(modules);
                let result = task.map_or(Value::NONE, |task| self.read(Place::Result(task)));
                self.values.with(result, Atom::NIL)
            }
            _ => unreachable!("the other instructions define nothing"),
        }
    }

    /// The program's definition may clash with the core's, and hooks are told its name.
    fn announce(&mut self, name: Name) -> Value {
        if !self.program.is_core(self.current_body) {
            self.is_ready(name);
        }
        self.values.one(Atom::Symbol(name))
    }

    /// The modules that `def` defines in here.
    fn definees(&mut self) -> Value {
        match self.program.bodies[self.current_body].kind {
            BodyKind::Class => self.read(Place::Home(self.current_body)),
            BodyKind::File => self.values.one(Atom::Module(ModuleId::of(Builtin::Object))),
            _ => Value::UNKNOWN,
        }
    }

    fn define_core_method(&mut self, definees: Value, name: Name, body: BodyId) {
        self.join(Place::Home(body), definees);
        for module in self.modules_in(definees) {
            self.join(Place::HoldsCore(module), Value::UNKNOWN);
        }
        let entry = self.values.one(Atom::Method(body));
        self.define_here(definees, name, entry);
    }

    fn define_here(&mut self, definees: Value, name: Name, entries: Value) {
        match self.values.sole(definees) {
            Some(Atom::Module(module))
                if self.is_start_up(self.current_body) && !self.modules.is_merged(module) =>
            {
                self.define_for_certain(module, name, entries);
            }
            _ => self.define_in(definees, Naming::Exactly(name), entries),
        }
    }

    pub fn define_in(&mut self, definees: Value, name: Naming, entries: Value) {
        for &atom in self.values.atoms(definees).iter() {
            match atom {
                Atom::Module(module) => self.define(Some(module), name, entries),
                Atom::Unknown | Atom::SomeClass => self.define(None, name, entries),
                _ => {}
            }
        }
    }

    fn define_own_method(&mut self, definees: Value, name: Name, body: BodyId) {
        self.define_in(definees, Naming::Exactly(name), Value::OWN_METHOD);
        let atoms = self.values.atoms(definees);
        let selves = atoms.iter().map(|&atom| match atom {
            Atom::Module(class) => match self.modules.table[class].identity {
                Identity::Descendant(_) | Identity::Record(_) => Atom::Instance(class),
                Identity::Singleton(module) if self.modules.is_merged(module) => {
                    Atom::Module(module)
                }
                _ => Atom::Unknown,
            },
            _ => Atom::Unknown,
        });
        let selves: Vec<Atom> = selves.collect();
        let this = self.values.of(selves);
        self.enter(body, this, &Given::ANYTHING);
    }

    fn alias_here(&mut self, new: Name, old: Name) {
        let definees = self.definees();
        if self.is_ready(old) {
            let mut entries = self.find_to_change(definees, old);
            if !self.program.is_core(self.current_body) {
                entries = self.values.with(entries, Atom::OwnMethod);
            }
            self.define_here(definees, new, entries);
        }
    }

    /// What an alias or a change of visibility finds. For a module, that includes Object's methods.
    pub fn find_to_change(&mut self, modules: Value, name: Name) -> Value {
        let mut starts = self.modules_in(modules);
        let mut entries = Vec::new();
        while let Some(start) = starts.pop() {
            let found = self.lookup(start, name);
            entries.push(found.entries);
            let is_in_core_module = found.entries != Value::NONE && !self.modules.is_merged(start);
            if !self.modules.is_class(start) && !is_in_core_module {
                starts.push(ModuleId::of(Builtin::Object));
            }
        }
        self.values.union_all(entries)
    }

    fn open(&mut self, target: &OpenTarget, vars: &Vars) -> Value {
        let (base, name, superclass) = match *target {
            OpenTarget::Singleton(object) => return self.make_singletons(vars[object]),
            OpenTarget::Module { base, name } => (base, name, None),
            OpenTarget::Class { base, name, superclass } => {
                let object = self.values.one(Atom::Module(ModuleId::of(Builtin::Object)));
                (base, name, Some(superclass.map_or(object, |var| vars[var])))
            }
        };
        let has_core_dialect =
            self.program.files[self.program.bodies[self.current_body].file].has_core_dialect();
        if has_core_dialect && self.program.names.bytes(name) == Builtin::Core.name().as_bytes() {
            return self.values.one(Atom::Module(ModuleId::of(Builtin::Core)));
        }
        let containers = self.containers(base.map(|var| vars[var]));
        if self.program.is_core(self.current_body) {
            let module = self.open_core_module(&containers, name, superclass);
            self.values.of(module.map(Atom::Module))
        } else {
            self.open_own_module(&containers, name, superclass)
        }
    }

    /// `superclass` is None for a module. The program may have added to the constants that name the
    /// container and the superclass, but not before the core's start-up reads them.
    fn open_core_module(
        &mut self,
        containers: &[ModuleId],
        name: Name,
        superclass: Option<Value>,
    ) -> Option<ModuleId> {
        let object = ModuleId::of(Builtin::Object);
        let container = *containers.iter().min_by_key(|&&id| self.modules.is_merged(id))?;
        let builtin = Builtin::named(self.program.names.bytes(name));
        if let Some(builtin) = builtin.filter(|_| container == object) {
            return Some(ModuleId::of(builtin));
        }
        let parent = match superclass.map(|value| self.modules_in(value)) {
            Some(parents) => {
                Some(parents.into_iter().min_by_key(|&id| self.modules.is_merged(id))?)
            }
            None => None,
        };
        let module = self.modules.get(Identity::Named(container, name), parent);
        if let Some(parent) = parent.filter(|&parent| parent != object) {
            self.set_superclass(module, parent);
        }
        let value = self.values.one(Atom::Module(module));
        self.set_constant(&[container], Some(name), value);
        Some(module)
    }

    /// It is either a module that the constant has already, or a new one.
    fn open_own_module(
        &mut self,
        containers: &[ModuleId],
        name: Name,
        superclass: Option<Value>,
    ) -> Value {
        if !self.is_ready(name) {
            return Value::NONE;
        }
        let made = match superclass {
            Some(parents) => self.descendants_of(parents),
            None => self.values.one(Atom::Module(ModuleId::MIXIN)),
        };
        let mut modules = vec![made];
        for &container in containers {
            modules.push(self.own_constant(container, name));
        }
        self.set_constant(containers, Some(name), made);
        let symbol = self.values.one(Atom::Symbol(name));
        self.escape(symbol);
        self.values.union_all(modules)
    }
}
