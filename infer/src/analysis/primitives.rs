//! What primitives give. Most are described by their flows; a few have rules here.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{Literal, Op};
use spinel_frontend::primitives::{Crossing, Part, Place, PlaceRoot, Primitive, PrimitiveId};

use super::body::Run;
use super::solver::{Field, Solver};
use super::{Atom, Kind, Type};
use crate::world::ClassId;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Is(Builtin),
    IsFixnum,
    IsUndefined,
    IsFalsy,
    IsKindOf,
    IsSame,
    /// Arithmetic on Fixnums, which is not expected to overflow.
    Fixnum,
    ClassOf,
    Allocate,
    Destructure,
    ArrayItem,
    HashLookup,
    HashStore,
    FillFromKeywords,
    FillSlots,
    SlotAt,
    SlotPut,
}

impl Meaning {
    pub fn is_test(self) -> bool {
        use Meaning::{Is, IsFalsy, IsFixnum, IsKindOf, IsSame, IsUndefined};
        matches!(self, Is(_) | IsFixnum | IsUndefined | IsFalsy | IsKindOf | IsSame)
    }

    pub fn named(name: &str) -> Option<Meaning> {
        Some(match name {
            "is_nil" => Meaning::Is(Builtin::NilClass),
            "is_integer" => Meaning::Is(Builtin::Integer),
            "is_float" => Meaning::Is(Builtin::Float),
            "is_symbol" => Meaning::Is(Builtin::Symbol),
            "is_string" => Meaning::Is(Builtin::String),
            "is_array" => Meaning::Is(Builtin::Array),
            "is_hash" => Meaning::Is(Builtin::Hash),
            "is_proc" => Meaning::Is(Builtin::Proc),
            "is_module" => Meaning::Is(Builtin::Module),
            "is_class" => Meaning::Is(Builtin::Class),
            "is_fixnum" => Meaning::IsFixnum,
            "is_undefined" => Meaning::IsUndefined,
            "is_falsy" => Meaning::IsFalsy,
            "is_kind_of" => Meaning::IsKindOf,
            "is_same" => Meaning::IsSame,
            "fixnum_add" | "fixnum_subtract" | "fixnum_multiply" | "fixnum_divide"
            | "fixnum_shift_left" => Meaning::Fixnum,
            "class_of" => Meaning::ClassOf,
            "allocate" => Meaning::Allocate,
            "destructure" => Meaning::Destructure,
            "array_at" | "array_entry" => Meaning::ArrayItem,
            "hash_lookup" => Meaning::HashLookup,
            "hash_store" => Meaning::HashStore,
            "record_fill_from" => Meaning::FillFromKeywords,
            "fill_slots" => Meaning::FillSlots,
            "slot_at" => Meaning::SlotAt,
            "slot_put" => Meaning::SlotPut,
            _ => return None,
        })
    }
}

impl<'a> Solver<'a> {
    pub fn primitive(&mut self, run: &Run, id: PrimitiveId, args: &[Type]) -> Type {
        if let Some(answer) = self.test(id, args) {
            return answer;
        }
        match self.meanings[id] {
            Some(Meaning::Fixnum) => self.out.types.plain(Kind::Fixnum),
            Some(Meaning::ClassOf) => self.over_atoms(args[0], |this, atom| {
                let class = atom.kind().and_then(|kind| this.world.real_class(kind.class()));
                class.map_or(Type::ANY, |class| this.module(class))
            }),
            Some(Meaning::Allocate) => self.over_atoms(args[0], |this, atom| {
                let class = atom.kind().and_then(|kind| this.world.attached(kind.class()));
                let object = class.map_or(Atom::Any, |class| this.new_object(run, class, class.0));
                this.out.types.of([object])
            }),
            Some(Meaning::Destructure) => self.destructure(run, args[0]),
            Some(Meaning::ArrayItem) if let Some(index) = constant_index(run) => {
                self.read_index(run.id, args[0], index)
            }
            Some(Meaning::HashLookup) => {
                let (found, missing) = (
                    self.read_entry(run.id, args[0], args[1]),
                    self.out.types.of([Atom::Undefined]),
                );
                self.out.types.join(found, missing)
            }
            Some(Meaning::HashStore) => {
                self.out
                    .types
                    .atoms(args[0])
                    .to_vec()
                    .into_iter()
                    .for_each(|hash| self.write_entry(hash, args[1], args[2]));
                self.named_kind(run, "Bool", 0)
            }
            Some(Meaning::FillFromKeywords) => {
                self.members(run, Meaning::FillFromKeywords, args);
                self.named_kind(run, "Bool", 0)
            }
            Some(meaning @ (Meaning::FillSlots | Meaning::SlotAt | Meaning::SlotPut)) => {
                self.members(run, meaning, args)
            }
            _ => self.follow_flows(run, &self.program.primitives[id], args),
        }
    }

    /// The answer of a primitive that tests kinds, if it is one.
    pub fn test(&mut self, id: PrimitiveId, args: &[Type]) -> Option<Type> {
        let meaning = self.meanings[id]?;
        let world = self.world;
        let inherits = |atom: Atom, module| {
            atom.kind().is_some_and(|kind| world.ancestors(kind.class()).contains(&module))
        };
        let other: Vec<Atom> =
            args.get(1).map(|&other| self.out.types.atoms(other).to_vec()).unwrap_or_default();
        let holds = |atom: Atom| match (meaning, &other[..]) {
            (Meaning::IsUndefined, _) => Some(Some(atom == Atom::Undefined)),
            (Meaning::IsFixnum, _) => Some(Some(atom == Atom::Plain(Kind::Fixnum))),
            (Meaning::IsFalsy, _) => {
                Some(Some(matches!(atom, Atom::Plain(Kind::Nil | Kind::False))))
            }
            (Meaning::Is(builtin), _) => Some(Some(inherits(atom, ClassId::of(builtin)))),
            (Meaning::IsKindOf, &[Atom::Plain(kind)]) => {
                Some(world.attached(kind.class()).map(|module| inherits(atom, module)))
            }
            (Meaning::IsSame, &[only]) if only != Atom::Any && only.kind() != atom.kind() => {
                Some(Some(false))
            }
            (Meaning::IsKindOf | Meaning::IsSame, _) => Some(None),
            _ => None,
        };
        holds(Atom::Any)?;
        let mut answers = Vec::new();
        // Beside known atoms, an unknown one is left to the cold path.
        let has_kinds = self.out.has_kinds(args[0]);
        for &atom in
            self.out.types.atoms(args[0]).iter().filter(|&&atom| atom != Atom::Any || !has_kinds)
        {
            let is_unknown = atom == Atom::Any && (meaning != Meaning::IsUndefined);
            let answer = holds(atom)?.filter(|_| !is_unknown);
            answers.extend((answer != Some(false)).then_some(Atom::Plain(Kind::True)));
            answers.extend((answer != Some(true)).then_some(Atom::Plain(Kind::False)));
        }
        Some(self.out.types.of(answers))
    }

    pub fn destructure(&mut self, run: &Run, value: Type) -> Type {
        let world = self.world;
        let is_array = |atom: Atom| {
            atom.kind().is_some_and(|kind| world.builtin_base(kind.class()) == Builtin::Array)
        };
        let arrays = self.out.types.filter(value, |atom| atom == Atom::Any || is_array(atom));
        let others = self.out.types.filter(value, |atom| atom != Atom::Any && !is_array(atom));
        let wrapped =
            if others == Type::EMPTY { others } else { self.new_tuple(run, u32::MAX, &[others]) };
        self.out.types.join(arrays, wrapped)
    }

    /// The slots of a Struct or Data, by position.
    fn members(&mut self, run: &Run, meaning: Meaning, args: &[Type]) -> Type {
        let world = self.world;
        self.over_atoms(args[0], |this, atom| {
            let (object, mut all) = (this.out.types.of([atom]), Type::EMPTY);
            let Some(class) = atom.kind().map(Kind::class) else { return Type::ANY };
            for (index, &member) in world.classes[class].members.iter().enumerate() {
                let field = Field::Variable(member);
                let value = match meaning {
                    Meaning::FillSlots => this.read_index(run.id, args[1], index),
                    Meaning::FillFromKeywords => {
                        let key = this.out.types.of([Atom::Symbol(member)]);
                        this.read_entry(run.id, args[1], key)
                    }
                    Meaning::SlotPut => args[2],
                    _ => this.read_field(run.id, object, field),
                };
                this.write_field(object, field, value);
                all = this.out.types.join(all, value);
            }
            all
        })
    }

    fn follow_flows(&mut self, run: &Run, primitive: &Primitive, args: &[Type]) -> Type {
        let is_direct = |place: &Place| place.root == PlaceRoot::Result && place.parts.is_empty();
        let (direct, others): (Vec<_>, Vec<_>) =
            primitive.flows.iter().partition(|flow| is_direct(&flow.to));
        let mut result = if direct.is_empty() {
            self.declared_result(run, primitive.result)
        } else {
            Type::EMPTY
        };
        for flow in direct {
            let value = self.read_place(run, &flow.from, args, Type::EMPTY);
            result = self.out.types.join(result, value);
        }
        for flow in others {
            let value = self.read_place(run, &flow.from, args, result);
            if let Some((&last, parts)) = flow.to.parts.split_last() {
                let owner = self.read_place(
                    run,
                    &Place { root: flow.to.root.clone(), parts: parts.to_vec() },
                    args,
                    result,
                );
                self.write_field(owner, field_of(last), value);
            }
        }
        result
    }

    fn declared_result(&mut self, run: &Run, crossing: Crossing) -> Type {
        match crossing {
            Crossing::Void => self.named_kind(run, "Nil", 0),
            other => self.named_kind(run, &format!("{other:?}"), 0),
        }
    }

    fn named_kind(&mut self, run: &Run, name: &str, nth: u32) -> Type {
        let kinds: &[Kind] = match name {
            "Int" => &[Kind::Fixnum],
            "Integer" => &[Kind::Fixnum, Kind::Bignum],
            "Float" => &[Kind::Float],
            "Bool" => &[Kind::True, Kind::False],
            "Nil" => &[Kind::Nil],
            "Symbol" => &[Kind::Symbol],
            _ => {
                let builtin = Builtin::named(name.as_bytes());
                let other = if name == "Undefined" { Atom::Undefined } else { Atom::Any };
                let atom = builtin
                    .map_or(other, |builtin| self.new_object(run, ClassId::of(builtin), nth));
                return self.out.types.of([atom]);
            }
        };
        self.out.types.of(kinds.iter().copied().map(Atom::Plain))
    }

    fn read_place(&mut self, run: &Run, place: &Place, args: &[Type], result: Type) -> Type {
        let root = match &place.root {
            PlaceRoot::Result => result,
            PlaceRoot::Param(index) => args[*index],
            // A container that goes inside the result is not the result.
            PlaceRoot::Kind(name) => self.named_kind(run, name, u32::from(result != Type::EMPTY)),
        };
        place.parts.iter().fold(root, |owner, &part| self.read_field(run.id, owner, field_of(part)))
    }
}

fn field_of(part: Part) -> Field {
    match part {
        Part::Element => Field::Element,
        Part::Key => Field::Key,
        Part::Value => Field::Value,
    }
}

/// The index of the Array access being interpreted, if a literal just before it gives it.
fn constant_index(run: &Run) -> Option<usize> {
    let (access, before) =
        run.body.blocks[run.site.0].instrs[..=run.site.1 as usize].split_last()?;
    let Op::Primitive(_, args) = &access.op else { return None };
    match before.iter().rev().find(|instr| instr.dest == Some(args[1]))?.op {
        Op::Literal(Literal::Fixnum(index)) => usize::try_from(index).ok(),
        _ => None,
    }
}
