//! The contents of objects, Arrays and Hashes.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::names::Name;

use super::body::Run;
use super::solver::{Field, Solver, Store};
use super::{Atom, Birth, InstanceId, Kind, Type};
use crate::world::ClassId;

/// A longer Array literal is a list, not a record.
const MAX_TUPLE: usize = 8;

/// What is known of a container from the literal that made it.
#[derive(Clone, Default)]
pub(super) struct Shape {
    pub length: Option<usize>,
}

impl Solver<'_> {
    /// `nth` tells apart the containers that one instruction makes.
    pub fn birth(&mut self, run: &Run, nth: u32) -> Birth {
        *self.births.entry((run.id, run.site, nth)).or_insert_with(|| {
            self.out.births.push((run.id, run.site));
            self.shapes.push(Shape::default())
        })
    }

    /// A new instance. The core's containers are told apart by where they are made.
    pub fn new_object(&mut self, run: &Run, class: ClassId, nth: u32) -> Atom {
        self.instantiated.extend((!self.world.classes[class].is_core).then_some(class));
        let is_container = match self.world.builtin_base(class) {
            Builtin::Array | Builtin::Hash | Builtin::Range => true,
            Builtin::Object => {
                self.world.classes[class].is_core && class != ClassId::of(Builtin::Object)
            }
            _ => false,
        };
        if is_container {
            Atom::Container(class, self.birth(run, nth))
        } else {
            Atom::Plain(Kind::Object(class))
        }
    }

    pub fn new_tuple(&mut self, run: &Run, nth: u32, items: &[Type]) -> Type {
        let birth = self.birth(run, nth);
        let array = Atom::Container(ClassId::of(Builtin::Array), birth);
        let is_tuple = (1..=MAX_TUPLE).contains(&items.len());
        self.shapes[birth].length = is_tuple.then_some(items.len());
        for (index, &item) in items.iter().enumerate() {
            self.write(Store::Field(array, Field::Element), item);
            if is_tuple {
                self.write(Store::Field(array, Field::Index(index)), item);
            }
        }
        self.out.types.of([array])
    }

    pub fn new_record(&mut self, run: &Run, nth: u32, entries: &[(Name, Type)]) -> Type {
        let birth = self.birth(run, nth);
        let hash = Atom::Container(ClassId::of(Builtin::Hash), birth);

        for &(name, value) in entries {
            let key = self.out.types.of([Atom::Symbol(name)]);
            self.write_entry(hash, key, value);
        }
        self.out.types.of([hash])
    }

    /// Joins what `read` gives for each atom.
    pub fn over_atoms(&mut self, of: Type, mut read: impl FnMut(&mut Self, Atom) -> Type) -> Type {
        self.out.types.atoms(of).to_vec().into_iter().fold(Type::EMPTY, |all, atom| {
            let one = read(self, atom);
            self.out.types.join(all, one)
        })
    }

    /// Whether stores into the atom are followed. A container whose birth is forgotten may hold anything.
    fn is_followed(&self, atom: Atom, field: Field) -> bool {
        match atom {
            Atom::Container(..) | Atom::Cell(_) => true,
            Atom::Plain(Kind::Object(class)) => {
                matches!(field, Field::Variable(_))
                    && (!self.world.classes[class].is_core || class == self.world.main)
            }
            _ => false,
        }
    }

    fn read_atom(&mut self, reader: InstanceId, atom: Atom, field: Field) -> Type {
        match atom {
            _ if self.is_followed(atom, field) => self.read(Store::Field(atom, field), reader),
            Atom::Any if matches!(field, Field::Variable(_)) => {
                let of_any_object = self.read(Store::Field(Atom::Any, field), reader);
                self.out.types.join(of_any_object, Type::ANY)
            }
            Atom::Any | Atom::Plain(Kind::Object(_)) => Type::ANY,
            _ => Type::EMPTY,
        }
    }

    pub fn read_field(&mut self, reader: InstanceId, owner: Type, field: Field) -> Type {
        self.over_atoms(owner, |this, atom| this.read_atom(reader, atom, field))
    }

    pub fn write_field(&mut self, owner: Type, field: Field, value: Type) {
        for atom in self.out.types.atoms(owner).to_vec() {
            if self.is_followed(atom, field) {
                self.write(Store::Field(atom, field), value);
                if matches!((atom, field), (Atom::Container(..), Field::Element | Field::Value)) {
                    self.write(Store::Field(atom, Field::Added), value);
                }
            }
        }
    }

    /// The element at a known position.
    pub fn read_index(&mut self, reader: InstanceId, array: Type, index: usize) -> Type {
        self.over_atoms(array, |this, atom| match atom {
            Atom::Container(_, birth) if this.shapes[birth].length.is_some() => {
                let (own, added) = (
                    this.read_atom(reader, atom, Field::Index(index)),
                    this.read_atom(reader, atom, Field::Added),
                );
                this.out.types.join(own, added)
            }
            _ => this.read_atom(reader, atom, Field::Element),
        })
    }

    pub fn write_entry(&mut self, hash: Atom, key: Type, value: Type) {
        let field = match self.out.types.atoms(key) {
            &[Atom::Symbol(name)] => Field::Entry(name),
            _ => Field::Added,
        };
        if self.is_followed(hash, field) {
            self.write(Store::Field(hash, Field::Key), key);
            self.write(Store::Field(hash, Field::Value), value);
            self.write(Store::Field(hash, field), value);
        }
    }

    /// The value under a key, which for one known Symbol leaves out the other Symbols' values.
    pub fn read_entry(&mut self, reader: InstanceId, hash: Type, key: Type) -> Type {
        let &[Atom::Symbol(name)] = self.out.types.atoms(key) else {
            return self.read_field(reader, hash, Field::Value);
        };
        let (own, added) = (
            self.read_field(reader, hash, Field::Entry(name)),
            self.read_field(reader, hash, Field::Added),
        );
        self.out.types.join(own, added)
    }

    /// The literal's shape, if every container in the type has the same one.
    pub fn common_shape<T: PartialEq>(&self, of: Type, part: impl Fn(&Shape) -> T) -> Option<T> {
        let mut shapes = self.out.types.atoms(of).iter().map(|atom| match atom {
            Atom::Container(_, birth) => Some(part(&self.shapes[*birth])),
            _ => None,
        });
        shapes.next()?.filter(|first| shapes.all(|other| other.as_ref() == Some(first)))
    }
}
