//! Primitives on procs, errors, plain values and the program itself.

use spinel_frontend::builtins::Builtin;

use crate::reach::Obstacle;
use crate::reach::modules::ModuleId;
use crate::reach::places::Place;
use crate::reach::solver::Solver;
use crate::reach::values::{Atom, Value};

impl Solver<'_> {
    pub fn on_values(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        Some(match (name, args) {
            ("is_wanted", &[name]) => {
                let Some(Atom::Symbol(name)) = self.values.sole(name) else { return None };
                let is_wanted = self.read(Place::Wanted(name)) != Value::NONE;
                self.values.one(if is_wanted { Atom::TRUE } else { Atom::FALSE })
            }
            ("is_core_trimmed", _) => self.values.one(Atom::TRUE),
            ("current_error", _) => {
                let errors = self.read(Place::Errors);
                self.values.with(errors, Atom::NIL)
            }
            ("set_current_error", _) => Value::NIL,
            ("is_evaluator_linked", _) => self.values.one(Atom::FALSE),
            ("as_integer" | "as_float" | "literal_range", &[same, ..]) => same,
            ("is_overriding", &[_, names]) => {
                let names = self.names(names);
                let may_be = names.into_iter().any(|name| self.is_overridden(Some(name)));
                self.values.of([Atom::FALSE].into_iter().chain(may_be.then_some(Atom::TRUE)))
            }
            ("main_object", _) => self.values.one(Atom::Instance(ModuleId::MAIN)),
            ("set_frozen", &[object]) => {
                let object = self.expand_classes(object);
                for &atom in self.values.atoms(object).iter() {
                    self.join(Place::Frozen(atom), Value::UNKNOWN);
                }
                Value::NIL
            }
            // These keep nothing, and give back nothing of their operands.
            (
                "plain_equal"
                | "plain_strictly_equal"
                | "plain_compare"
                | "plain_hash"
                | "array_plain_index"
                | "array_plain_has",
                _,
            ) => {
                self.values.of([Atom::Fixnum, Atom::TRUE, Atom::FALSE, Atom::NIL, Atom::Undefined])
            }
            ("unwind", &[error]) => {
                self.join(Place::Errors, error);
                Value::NONE
            }
            // The pattern of a match may be of a subclass, which its flow does not say.
            ("hash_lookup" | "match_pattern", _) => Value::UNKNOWN,
            ("proc_under" | "proc_recapturing", &[proc, other, ..]) => {
                self.escape(other);
                self.escape(proc);
                self.values.one(Atom::of(Builtin::Proc))
            }
            ("proc_copy", &[_, classes, _]) => {
                let copies = self.instances_of(classes);
                self.escape(copies);
                return None;
            }
            ("proc_self", &[proc]) => {
                self.leak(Place::BlockSelves);
                self.escape(proc);
                Value::UNKNOWN
            }
            ("regexp_names" | "encoding_constants", _) => {
                let names = self.values.one(Atom::ComputedSymbol);
                self.list_or_array(names)
            }
            // No method or constant has the name of a variable.
            ("variable_names" | "own_class_variable_names", _) => {
                let names = self.values.one(Atom::of(Builtin::Symbol));
                self.list_or_array(names)
            }
            ("callee_parameters" | "json_parse" | "socket_constants", _) => {
                self.escape_atom(Atom::ComputedSymbol);
                return None;
            }
            (
                "subclasses" | "gc_instances" | "proc_within" | "set_refined"
                | "set_tracing_bodies",
                _,
            ) => {
                self.give_up(Obstacle::Reflection);
                Value::NONE
            }
            _ => return None,
        })
    }
}
