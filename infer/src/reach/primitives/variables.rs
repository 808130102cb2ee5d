//! Primitives on instance variables, constants and globals.

use spinel_frontend::builtins::Builtin;

use crate::reach::arguments::Given;
use crate::reach::modules::ModuleId;
use crate::reach::places::Place;
use crate::reach::solver::Solver;
use crate::reach::values::{Atom, Value};

impl Solver<'_> {
    pub fn on_variables(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        match (name, args) {
            // A computed name is never that of a hidden variable.
            ("variable_get" | "is_ivar_defined", &[object, names]) => {
                let (names, _) = self.symbols(names);
                for name in names {
                    let held = self.read_variable(object, name);
                    self.escape(held);
                }
                (name == "variable_get").then_some(Value::UNKNOWN)
            }
            ("variable_put", &[object, names, value]) => {
                if self.defined_names(names).contains(&None) {
                    self.escape(value);
                }
                for name in self.symbols(names).0 {
                    self.write_variable(object, name, value);
                }
                Some(Value::NIL)
            }
            ("copy_variables", _) => Some(Value::NIL),
            ("constant_set", &[modules, names, value]) => {
                let containers = self.modules_in(modules);
                for name in self.defined_names(names) {
                    if let Some(name) = name {
                        self.is_ready(name);
                    }
                    self.set_constant(&containers, name, value);
                }
                Some(value)
            }
            ("constant_get" | "is_constant_under", &[modules, names]) => {
                self.escape_constants(Some(modules), names);
                None
            }
            ("constant_owner", &[modules, names, _]) => {
                self.names(names);
                let owners = self.all_ancestors(modules);
                let object = Atom::Module(ModuleId::of(Builtin::Object));
                let others = self.values.of([object, Atom::NIL]);
                Some(self.values.union(owners, others))
            }
            ("constant_in_scope" | "is_constant_visible", &[_, names]) => {
                self.escape_constants(None, names);
                None
            }
            (
                "remove_constant"
                | "set_constant_private"
                | "deprecate_constant"
                | "set_autoload"
                | "autoload_path",
                &[modules, names, ..],
            ) => {
                self.escape_constants(Some(modules), names);
                None
            }
            ("store_global", &[names, value]) => {
                for name in self.names(names) {
                    self.join(Place::Global(name), value);
                }
                Some(Value::NIL)
            }
            ("hook_global", &[names, reader, writer]) => {
                self.hook_global(names, reader, writer);
                Some(Value::NIL)
            }
            ("alias_global", &[new, old]) => {
                self.alias_global(new, old);
                Some(Value::NIL)
            }
            ("is_global_defined" | "observe_global", &[names, ..]) => {
                self.names(names);
                None
            }
            _ => None,
        }
    }

    fn hook_global(&mut self, names: Value, reader: Value, writer: Value) {
        let value = self.call_proc(reader, Value::NONE, &Given::default());
        for name in self.names(names) {
            self.join(Place::Global(name), value);
            if self.read(Place::Assigned(name)) != Value::NONE {
                self.escape(writer);
            }
        }
    }

    /// Each name comes to have the values and the assignments of the others.
    fn alias_global(&mut self, new: Value, old: Value) {
        let names = [self.names(new), self.names(old)].concat();
        for &name in &names {
            let value = self.read(Place::Global(name));
            let is_assigned = self.read(Place::Assigned(name)) != Value::NONE;
            for &other in &names {
                self.join(Place::Global(other), value);
                if is_assigned {
                    self.assign_global(other);
                }
            }
        }
    }

    fn escape_constants(&mut self, base: Option<Value>, names: Value) {
        for name in self.names(names) {
            let value = self.constant(base, name);
            self.escape(value);
        }
    }
}
