//! Primitives that make, change and ask about classes and modules.

use spinel_frontend::builtins::Builtin;

use crate::reach::Obstacle;
use crate::reach::modules::{Identity, ModuleId};
use crate::reach::places::Place;
use crate::reach::solver::Solver;
use crate::reach::values::{Atom, Value};

impl Solver<'_> {
    pub fn on_classes(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        Some(match (name, args) {
            ("class_of", &[object]) => self.real_classes(object),
            ("dispatch_class", &[object]) => self.dispatch_classes(object),
            ("singleton_class", &[object]) => self.make_singletons(object),
            ("attached_object", &[modules]) => self.attached_objects(modules),
            ("allocate", &[classes]) => self.instances_of(classes),
            ("new_class", &[parents]) => self.descendants_of(parents),
            ("new_record_class", &[parents, mixins]) => self.record_classes(parents, mixins),
            ("copy_class", &[originals]) => {
                for class in self.modules_in(originals) {
                    self.join(Place::Copied(class), Value::UNKNOWN);
                }
                self.values.with(originals, Atom::NIL)
            }
            ("superclass", &[modules]) => {
                let ancestors = self.all_ancestors(modules);
                self.values.with(ancestors, Atom::NIL)
            }
            ("ancestors", &[modules]) => {
                let ancestors = self.all_ancestors(modules);
                self.list_or_array(ancestors)
            }
            ("include_module", &[hosts, mixins, prepends]) => {
                self.mix_all(hosts, mixins, self.may_be(prepends, true));
                Value::UNKNOWN
            }
            ("copy_methods", &[targets, sources]) => {
                self.mix_all(targets, sources, true);
                Value::NIL
            }
            ("copy_module", &[targets, sources]) => {
                self.copy_module(targets, sources);
                Value::NIL
            }
            ("own_method_names" | "own_constant_names", &[modules]) => self.names_within(modules),
            ("visible_method_names", &[list, ..]) => {
                let modules = self.load_from(list, Place::Contents);
                self.names_within(modules)
            }
            ("module_name", _) => self.values.of([Atom::of(Builtin::String), Atom::NIL]),
            ("set_module_name" | "forbid_allocation", _) => Value::NIL,
            _ => return None,
        })
    }

    /// The copy of a class, or of a singleton class, is merged with its original already.
    fn copy_module(&mut self, targets: Value, sources: Value) {
        if !self.modules_in(targets).contains(&ModuleId::MIXIN) {
            return;
        }
        for source in self.modules_in(sources) {
            if !self.modules.is_class(source) && source != ModuleId::MIXIN {
                self.mix(ModuleId::MIXIN, source, true);
                self.join(Place::HoldsCore(ModuleId::MIXIN), Value::UNKNOWN);
            }
        }
    }

    fn real_classes(&mut self, object: Value) -> Value {
        let atoms = self.values.atoms(object);
        let classes = atoms.iter().filter_map(|&atom| match self.modules.class_of(atom) {
            Some(class) => Some(Atom::Module(self.modules.real_class(class))),
            None => (atom == Atom::Unknown).then_some(Atom::SomeClass),
        });
        let classes: Vec<Atom> = classes.collect();
        self.values.of(classes)
    }

    /// The classes that lookups on the value may start from.
    pub fn dispatch_classes(&mut self, object: Value) -> Value {
        let mut classes = Vec::new();
        for &atom in self.values.atoms(object).iter() {
            if atom == Atom::Unknown || atom == Atom::SomeClass {
                self.escape_atom(atom);
                classes.push(Atom::SomeClass);
            } else if let Some(class) = self.modules.class_of(atom) {
                self.ancestors(class);
                let individual = self.modules.find(Identity::Individual(class));
                classes.extend(individual.into_iter().chain([class]).map(Atom::Module));
            }
        }
        self.values.of(classes)
    }

    /// The singleton classes of the value, which it is given if it has none.
    pub fn make_singletons(&mut self, object: Value) -> Value {
        let mut singletons = Vec::new();
        for &atom in self.expand(object).iter() {
            let Some(class) = self.modules.class_of(atom) else { continue };
            if self.modules.real_class(class) != class {
                singletons.push(Atom::Module(class));
                continue;
            }
            let individual = self.modules.get(Identity::Individual(class), Some(class));
            self.mix(class, individual, true);
            self.escape_atom(atom);
            singletons.push(Atom::Module(individual));
        }
        self.values.of(singletons)
    }

    fn attached_objects(&mut self, modules: Value) -> Value {
        let atoms = self.values.atoms(modules);
        let objects = atoms.iter().map(|&atom| match atom {
            Atom::Module(ModuleId::MAIN) => Atom::Instance(ModuleId::MAIN),
            Atom::Module(class) => match self.modules.table[class].identity {
                Identity::Singleton(module) => Atom::Module(module),
                Identity::Individual(_) => Atom::Unknown,
                _ => Atom::NIL,
            },
            Atom::NIL => Atom::NIL,
            _ => Atom::Unknown,
        });
        let objects: Vec<Atom> = objects.collect();
        self.values.of(objects)
    }

    pub fn descendants_of(&mut self, parents: Value) -> Value {
        let mut classes = self.modules_in(parents);
        classes.retain(|&class| self.modules.is_class(class));
        let descendants: Vec<Atom> =
            classes.into_iter().map(|class| Atom::Module(self.modules.descendant(class))).collect();
        self.values.of(descendants)
    }

    fn record_classes(&mut self, parents: Value, mixins: Value) -> Value {
        let mut classes = Vec::new();
        for parent in self.modules_in(parents) {
            let class = match self.modules.table[parent].identity {
                Identity::Record(_) => parent,
                // The program's methods in it take their self to be of that class, and no record.
                Identity::Descendant(_) => {
                    self.give_up(Obstacle::Reflection);
                    parent
                }
                _ => self.modules.get(Identity::Record(parent), Some(parent)),
            };
            let singleton = self.modules.singleton(class);
            for mixin in self.modules_in(mixins) {
                self.modules.sure_mixins.insert(mixin);
                self.mix(singleton, mixin, false);
            }
            classes.push(Atom::Module(class));
        }
        self.values.of(classes)
    }

    pub fn instances_of(&mut self, classes: Value) -> Value {
        let mut instances = Vec::new();
        instances.extend(self.values.has(classes, Atom::SomeClass).then_some(Atom::Unknown));
        let classes = self.values.filter(classes, |&atom| atom != Atom::SomeClass);
        for class in self.modules_in(classes) {
            let is_plain = self.modules.is_class(class) && self.modules.real_class(class) == class;
            if class == ModuleId::of(Builtin::Module) {
                instances.push(Atom::Module(ModuleId::MIXIN));
            } else if is_plain && class != ModuleId::of(Builtin::Class) {
                // An instance of a subclass of Module is both an instance and a module.
                if self.ancestors(class).contains(&ModuleId::of(Builtin::Module)) {
                    self.give_up(Obstacle::Reflection);
                }
                instances.push(Atom::Instance(class));
            }
        }
        self.values.of(instances)
    }

    pub fn all_ancestors(&mut self, modules: Value) -> Value {
        let mut ancestors = Vec::new();
        for module in self.modules_in(modules) {
            ancestors.extend(self.ancestors(module).iter().copied().map(Atom::Module));
        }
        self.values.of(ancestors)
    }

    fn mix_all(&mut self, hosts: Value, mixins: Value, prepends: bool) {
        let mut mixins = self.modules_in(mixins);
        mixins.retain(|&mixin| !self.modules.is_class(mixin));
        for host in self.modules_in(hosts) {
            mixins.iter().for_each(|&mixin| self.mix(host, mixin, prepends));
        }
    }

    fn names_within(&mut self, modules: Value) -> Value {
        self.require_own(modules);
        let names = self.values.one(Atom::ComputedSymbol);
        self.list_or_array(names)
    }

    /// Gives up if a module may have definitions of the core's.
    pub fn require_own(&mut self, modules: Value) {
        for module in self.modules_in(modules) {
            let holds_core = self.read(Place::HoldsCore(module)) != Value::NONE;
            if holds_core || !self.modules.is_merged(module) {
                self.give_up(Obstacle::Reflection);
            }
        }
    }
}
