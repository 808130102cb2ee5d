//! Primitives on Arrays, which leave a List's elements known.

use spinel_frontend::builtins::Builtin;

use crate::reach::places::Place;
use crate::reach::solver::Solver;
use crate::reach::values::{ALWAYS_ESCAPED, Atom, Value};

impl Solver<'_> {
    pub fn on_arrays(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        Some(match (name, args) {
            ("array_at", &[array, _]) => self.load_from(array, Place::Contents),
            ("array_entry" | "array_pop" | "array_shift", &[array, ..]) => {
                let items = self.load_from(array, Place::Contents);
                self.values.with(items, Atom::NIL)
            }
            ("array_concat" | "array_replace" | "array_splice", &[array, .., others]) => {
                let items = self.load_from(others, Place::Contents);
                // A splice beyond the end pads with nil.
                let items =
                    if name == "array_splice" { self.values.with(items, Atom::NIL) } else { items };
                self.store_in(array, Place::Contents, items);
                Value::NIL
            }
            ("array_plain_join", _) => {
                self.values.of([Atom::of(Builtin::String), Atom::NIL, Atom::Undefined])
            }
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
            ("array_push" | "array_put" | "array_unshift" | "array_fill", &[array, .., item]) => {
                let item =
                    if name == "array_fill" { self.values.with(item, Atom::NIL) } else { item };
                self.store_in(array, Place::Contents, item);
                Value::NIL
            }
            // These only move or remove items.
            (
                "array_unshare" | "array_truncate" | "array_remove" | "array_compact"
                | "array_reverse" | "array_rotate",
                _,
            ) => Value::NIL,
            ("array_reserve" | "array_plain_sort", _) => self.values.of([Atom::TRUE, Atom::FALSE]),
            _ => return None,
        })
    }

    /// What is not an Array is wrapped in one, or else it is the program's own `to_ary` that answers.
    fn converted_to_array(&mut self, value: Value) -> Value {
        let is_plain =
            |atom: &Atom| ALWAYS_ESCAPED.contains(atom) && *atom != Atom::of(Builtin::Array);
        let is_converted =
            self.is_overridden(self.program.names.find("to_ary")) || self.catches_missing();
        if self.values.atoms(value).iter().all(is_plain) && !is_converted {
            return self.list_or_array(value);
        }
        self.escape(value);
        self.values.one(Atom::of(Builtin::Array))
    }
}
