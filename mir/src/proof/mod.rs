//! What is known for certain about a value. Unlike a prediction, a proof is
//! relied on without a test, so every rule here must be exact.

mod facts;
mod rules;

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use spinel_frontend::builtins::Builtin;
use spinel_infer::analysis::Kind;
use spinel_infer::world::{ClassId, World};

pub(crate) use facts::{Facts, Known};
pub(crate) use rules::{decide, refinements, result_of};

use crate::Context;
use crate::layout::{self, FIXNUM_MAX, FIXNUM_MIN};

/// A set of representations. `runtime/c/check_types.c` knows these bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Kinds(pub u16);

impl Kinds {
    pub const EMPTY: Kinds = Kinds(0);
    pub const NIL: Kinds = Kinds(1);
    pub const FALSE: Kinds = Kinds(1 << 1);
    pub const TRUE: Kinds = Kinds(1 << 2);
    pub const UNDEFINED: Kinds = Kinds(1 << 3);
    pub const FIXNUM: Kinds = Kinds(1 << 4);
    pub const BIGNUM: Kinds = Kinds(1 << 5);
    pub const FLOAT: Kinds = Kinds(1 << 6);
    pub const SYMBOL: Kinds = Kinds(1 << 7);
    pub const STRING: Kinds = Kinds(1 << 8);
    pub const ARRAY: Kinds = Kinds(1 << 9);
    pub const HASH: Kinds = Kinds(1 << 10);
    pub const PROC: Kinds = Kinds(1 << 11);
    pub const OTHER: Kinds = Kinds(1 << 12);
    pub const ALL: Kinds = Kinds((1 << 13) - 1);

    pub const FALSY: Kinds = Kinds(Kinds::NIL.0 | Kinds::FALSE.0);
    pub const BOOLEAN: Kinds = Kinds(Kinds::TRUE.0 | Kinds::FALSE.0);
    pub const INTEGER: Kinds = Kinds(Kinds::FIXNUM.0 | Kinds::BIGNUM.0);
    /// The heap objects that can have subclasses and singleton classes.
    pub const OBJECT: Kinds = Kinds(Kinds::ALL.0 & !(Kinds::STRING.0 - 1));
    pub const POINTER: Kinds = Kinds(Kinds::OBJECT.0 | Kinds::BIGNUM.0);

    const NAMES: [&str; 13] = [
        "nil",
        "false",
        "true",
        "undefined",
        "Fixnum",
        "Bignum",
        "Float",
        "Symbol",
        "String",
        "Array",
        "Hash",
        "Proc",
        "object",
    ];

    pub fn is_within(self, other: Kinds) -> bool {
        self - other == Kinds::EMPTY
    }

    pub fn meets(self, other: Kinds) -> bool {
        self & other != Kinds::EMPTY
    }

    /// The kinds that a built-in class and its subclasses have to themselves.
    pub fn of_builtin(builtin: Builtin) -> Option<Kinds> {
        Some(match builtin {
            Builtin::NilClass => Kinds::NIL,
            Builtin::TrueClass => Kinds::TRUE,
            Builtin::FalseClass => Kinds::FALSE,
            Builtin::Integer => Kinds::INTEGER,
            Builtin::Float => Kinds::FLOAT,
            Builtin::Symbol => Kinds::SYMBOL,
            Builtin::String => Kinds::STRING,
            Builtin::Array => Kinds::ARRAY,
            Builtin::Hash => Kinds::HASH,
            Builtin::Proc => Kinds::PROC,
            _ => return None,
        })
    }
}

impl BitOr for Kinds {
    type Output = Kinds;

    fn bitor(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }
}

impl BitAnd for Kinds {
    type Output = Kinds;

    fn bitand(self, other: Kinds) -> Kinds {
        Kinds(self.0 & other.0)
    }
}

impl Sub for Kinds {
    type Output = Kinds;

    fn sub(self, other: Kinds) -> Kinds {
        Kinds(self.0 & !other.0)
    }
}

impl fmt::Display for Kinds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let present = Kinds::NAMES.iter().enumerate().filter(|(bit, _)| self.0 & (1 << bit) != 0);
        f.write_str(&present.map(|(_, name)| *name).collect::<Vec<_>>().join("|"))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Proof {
    pub kinds: Kinds,
    /// If the value is one of `Kinds::OBJECT`, the class that it had when this was proved.
    /// It may gain a singleton class later, which keeps its slots and its settled lookups.
    pub class: Option<ClassId>,
    /// If the value is a Fixnum, its bounds.
    pub low: i64,
    pub high: i64,
}

impl Proof {
    pub const ANY: Proof = Proof::of(Kinds::ALL);
    pub const NOTHING: Proof = Proof::of(Kinds::EMPTY);

    pub const fn of(kinds: Kinds) -> Proof {
        Proof { kinds, class: None, low: FIXNUM_MIN, high: FIXNUM_MAX }
    }

    /// An Integer within these bounds.
    pub fn between(low: i128, high: i128) -> Proof {
        let fits = low >= FIXNUM_MIN.into() && high <= FIXNUM_MAX.into();
        let clamp = |bound: i128| bound.clamp(FIXNUM_MIN.into(), FIXNUM_MAX.into()) as i64;
        let kinds = if fits { Kinds::FIXNUM } else { Kinds::INTEGER };
        Proof { kinds, class: None, low: clamp(low), high: clamp(high) }
    }

    pub fn of_immediate(word: u64) -> Proof {
        let number = i128::from(word as i64 >> 1);
        match word {
            layout::NIL => Proof::of(Kinds::NIL),
            layout::TRUE => Proof::of(Kinds::TRUE),
            layout::FALSE => Proof::of(Kinds::FALSE),
            layout::UNDEFINED => Proof::of(Kinds::UNDEFINED),
            _ if word & 1 == 1 => Proof::between(number, number),
            _ => Proof::of(Kinds::FLOAT),
        }
    }

    pub fn of_class(world: &World, class: ClassId) -> Proof {
        let kinds = Kinds::of_builtin(world.builtin_base(class)).unwrap_or(Kinds::OTHER);
        Proof { class: kinds.meets(Kinds::OBJECT).then_some(class), ..Proof::of(kinds) }
    }

    pub fn of_builtin(world: &World, builtin: Builtin) -> Proof {
        Proof::of_class(world, ClassId::of(builtin))
    }

    pub fn of_kind(world: &World, kind: Kind) -> Proof {
        match kind {
            Kind::Fixnum => Proof::of(Kinds::FIXNUM),
            Kind::Bignum => Proof::of(Kinds::BIGNUM),
            _ => Proof::of_class(world, kind.class()),
        }
    }

    /// The one thing that calls on the value dispatch on.
    pub fn kind(self) -> Option<Kind> {
        match self.kinds {
            Kinds::NIL => Some(Kind::Nil),
            Kinds::TRUE => Some(Kind::True),
            Kinds::FALSE => Some(Kind::False),
            Kinds::FIXNUM => Some(Kind::Fixnum),
            Kinds::BIGNUM => Some(Kind::Bignum),
            Kinds::FLOAT => Some(Kind::Float),
            Kinds::SYMBOL => Some(Kind::Symbol),
            _ => self.exact_class().map(Kind::Object),
        }
    }

    pub fn exact_class(self) -> Option<ClassId> {
        self.class.filter(|_| self.kinds.is_within(Kinds::OBJECT))
    }

    /// The word, if there is only one that the value can be.
    pub fn immediate(self) -> Option<u64> {
        match self.kinds {
            Kinds::NIL => Some(layout::NIL),
            Kinds::TRUE => Some(layout::TRUE),
            Kinds::FALSE => Some(layout::FALSE),
            Kinds::UNDEFINED => Some(layout::UNDEFINED),
            Kinds::FIXNUM if self.low == self.high => Some(layout::fixnum(self.low)),
            _ => None,
        }
    }

    pub fn join(self, other: Proof) -> Proof {
        let (mut joined, rest) =
            if self.kinds.meets(Kinds::FIXNUM) { (self, other) } else { (other, self) };
        if rest.kinds.meets(Kinds::FIXNUM) {
            joined.low = joined.low.min(rest.low);
            joined.high = joined.high.max(rest.high);
        }
        if !joined.kinds.meets(Kinds::OBJECT) {
            joined.class = rest.class;
        } else if rest.kinds.meets(Kinds::OBJECT) && rest.class != joined.class {
            joined.class = None;
        }
        joined.kinds = joined.kinds | rest.kinds;
        joined
    }

    /// Joins, sending each bound that moves to its extreme, so that loops reach a fixpoint.
    pub fn widen(self, next: Proof) -> Proof {
        let mut joined = self.join(next);
        if self.kinds.meets(Kinds::FIXNUM) {
            if joined.low < self.low {
                joined.low = if joined.low >= -1 { joined.low.min(0) } else { FIXNUM_MIN };
            }
            if joined.high > self.high {
                joined.high = FIXNUM_MAX;
            }
        }
        joined
    }

    pub fn within(self, kinds: Kinds) -> Proof {
        let kinds = self.kinds & kinds;
        let bounds = if kinds.meets(Kinds::FIXNUM) { self } else { Proof::ANY };
        Proof { kinds, class: self.class.filter(|_| kinds.meets(Kinds::OBJECT)), ..bounds }
    }

    pub fn without(self, kinds: Kinds) -> Proof {
        self.within(Kinds::ALL - kinds)
    }

    pub fn describe(self, context: &Context) -> String {
        let mut parts = Vec::new();
        let mut rest = self.kinds;
        if let Some(class) = self.class {
            parts.push(context.world.describe(context.program, class));
            rest = rest - Kinds::OBJECT;
        }
        if rest != Kinds::EMPTY {
            parts.push(rest.to_string());
        }
        parts.join("|")
    }
}
