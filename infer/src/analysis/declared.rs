//! Puts what a signature declares in the place of `Any`. What inference knows is kept.

use std::borrow::Cow;

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::BlockId;

use super::containers::Shape;
use super::solver::{Field, Inputs, Solver, Store};
use super::{Atom, InstanceId, Kind, Type};
use crate::signatures::{Choice, Declared};
use crate::world::{ClassId, ClassKind};

/// A class with more descendants than this, such as Object, predicts nothing.
const MAX_FAMILY: usize = 8;

impl Solver<'_> {
    pub fn with_declared_slots<'i>(
        &mut self,
        id: InstanceId,
        given: &'i Inputs,
    ) -> Cow<'i, Inputs> {
        let Some(signature) = self.world.signatures.methods.get(&self.out.instances[id].body)
        else {
            return Cow::Borrowed(given);
        };
        let mut inputs = given.clone();
        for (slot, declared) in inputs.slots.iter_mut().zip(&signature.slots) {
            // An argument that has no type by now is one that inference has given up waiting for.
            let is_lost = *slot == Type::EMPTY && declared.is_some();
            *slot = self.as_declared(if is_lost { Type::ANY } else { *slot }, declared);
        }
        Cow::Owned(inputs)
    }

    pub fn as_declared_for(&mut self, store: Store, value: Type) -> Type {
        let signatures = &self.world.signatures;
        let declared = match store {
            Store::Result(id) => {
                signatures.methods.get(&self.out.instances[id].body).map(|method| &method.result)
            }
            Store::Field(Atom::Plain(Kind::Object(class)), Field::Variable(name))
                if !signatures.variables.is_empty() =>
            {
                let mut modules = self.world.ancestors(class).iter();
                let signature =
                    modules.find_map(|&module| signatures.variables.get(&(module, name)));
                signature.map(|variable| &variable.declared)
            }
            _ => None,
        };
        declared.map_or(value, |declared| self.as_declared(value, declared))
    }

    fn as_declared(&mut self, value: Type, declared: &Declared) -> Type {
        let Some(choices) = declared else { return value };
        for atom in self.out.types.atoms(value).to_vec() {
            let Atom::Container(class, birth) = atom else { continue };
            let contents = self.out.contents.get(&birth);
            let holds_unknown = contents.is_none_or(|(_, held)| self.out.types.has_any(*held));
            if let Some(choice) = choices.iter().find(|it| holds_unknown && it.class == class) {
                self.fill(atom, choice);
            }
        }
        if !self.out.types.has_any(value) {
            return value;
        }
        let (known, told) =
            (self.out.types.filter(value, |atom| atom != Atom::Any), self.type_of(declared));
        self.out.types.join(known, told)
    }

    fn type_of(&mut self, declared: &Declared) -> Type {
        let Some(choices) = declared else { return Type::ANY };
        choices.iter().fold(Type::EMPTY, |all, choice| {
            let one = self.type_of_choice(choice);
            self.out.types.join(all, one)
        })
    }

    fn type_of_choice(&mut self, choice: &Choice) -> Type {
        let class = &self.world.classes[choice.class];
        if matches!(class.builtin, Some(Builtin::Array | Builtin::Hash)) {
            let container = self.declared_container(choice);
            return self.out.types.of([container]);
        }
        let family: Vec<ClassId> = self.world.family(choice.class);
        if class.kind != ClassKind::Class || family.len() > MAX_FAMILY {
            return Type::ANY;
        }
        family.into_iter().fold(Type::EMPTY, |all, class| {
            let one = self.instances_of(class);
            self.out.types.join(all, one)
        })
    }

    /// Containers that are declared alike share a birth, at the start of the program.
    fn declared_container(&mut self, choice: &Choice) -> Atom {
        if let Some(&atom) = self.declared_containers.get(choice) {
            return atom;
        }
        self.out.births.push((InstanceId(0), (BlockId(0), 0)));
        let atom = Atom::Container(choice.class, self.shapes.push(Shape::default()));
        self.declared_containers.insert(choice.clone(), atom);
        self.fill(atom, choice);
        atom
    }

    fn fill(&mut self, container: Atom, choice: &Choice) {
        let fields: &[Field] = match self.world.classes[choice.class].builtin {
            Some(Builtin::Array) => &[Field::Element],
            Some(Builtin::Hash) => &[Field::Key, Field::Value],
            _ => &[],
        };
        let owner = self.out.types.of([container]);
        for (index, &field) in fields.iter().enumerate() {
            let held = self.type_of(choice.arguments.get(index).unwrap_or(&None));
            self.write_field(owner, field, held);
        }
    }
}
