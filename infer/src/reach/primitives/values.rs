//! Primitives on Arrays, procs, errors and the program itself.

use spinel_frontend::builtins::Builtin;

use crate::reach::Obstacle;
use crate::reach::modules::ModuleId;
use crate::reach::places::Place;
use crate::reach::solver::Solver;
use crate::reach::values::{ALWAYS_ESCAPED, Atom, Value};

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
            ("set_current_error" | "array_unshare" | "array_compact", _) => Value::NIL,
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
            ("array_at", &[array, _]) => self.load_from(array, Place::Contents),
            ("array_entry" | "array_pop" | "array_shift", &[array, ..]) => {
                let items = self.load_from(array, Place::Contents);
                self.values.with(items, Atom::NIL)
            }
            ("array_concat", &[array, others]) => {
                let items = self.load_from(others, Place::Contents);
                self.store_in(array, Place::Contents, items);
                Value::NIL
            }
            ("array_plain_join", _) => {
                self.values.of([Atom::of(Builtin::String), Atom::NIL, Atom::Undefined])
            }
            ("hash_lookup", _) => Value::UNKNOWN,
            ("destructure", &[value]) => {
                let arrays = self.values.filter(value, |atom| matches!(atom, Atom::List(_)));
                let others = self.values.filter(value, |atom| !matches!(atom, Atom::List(_)));
                let converted = self.converted_to_array(others);
                self.values.union(arrays, converted)
            }
            ("array_with_capacity", _) => self.list_or_array(Value::NONE),
            ("array_plus", &[left, right]) => {
                let both = self.values.union(left, right);
                let items = self.load_from(both, Place::Contents);
                self.list_or_array(items)
            }
            ("array_copy" | "array_slice" | "array_middle", &[array, ..]) => {
                let items = self.load_from(array, Place::Contents);
                self.list_or_array(items)
            }
            ("array_push" | "array_put" | "array_unshift", &[array, .., item]) => {
                self.store_in(array, Place::Contents, item);
                Value::NIL
            }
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

    /// What is not an Array is wrapped in one, or else it is the program's own `to_ary` that answers.
    fn converted_to_array(&mut self, value: Value) -> Value {
        let is_plain =
            |atom: &Atom| ALWAYS_ESCAPED.contains(atom) && *atom != Atom::of(Builtin::Array);
        let is_converted = self.is_overridden(self.program.names.find("to_ary"));
        if self.values.atoms(value).iter().all(is_plain) && !is_converted {
            return self.list_or_array(value);
        }
        self.escape(value);
        self.values.one(Atom::of(Builtin::Array))
    }
}
