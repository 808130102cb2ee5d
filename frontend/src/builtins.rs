//! The classes that the runtime creates before any Ruby runs.
//!
//! The order is that of `runtime/c/include/classes.def`; a test holds the two together.

macro_rules! builtins {
    ($($name:ident $(< $parent:ident)?),* $(,)?) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub enum Builtin {
            $($name),*
        }

        impl Builtin {
            pub const ALL: &[Builtin] = &[$(Builtin::$name),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Builtin::$name => stringify!($name)),*
                }
            }

            pub fn superclass(self) -> Option<Builtin> {
                match self {
                    $(Builtin::$name => None $(.or(Some(Builtin::$parent)))?),*
                }
            }
        }
    };
}

builtins! {
    BasicObject,
    Object < BasicObject,
    Module < Object,
    Class < Module,
    NilClass < Object,
    TrueClass < Object,
    FalseClass < Object,
    Numeric < Object,
    Integer < Numeric,
    Float < Numeric,
    Symbol < Object,
    String < Object,
    Array < Object,
    Hash < Object,
    Range < Object,
    Proc < Object,
    Regexp < Object,
    MatchData < Object,
    Exception < Object,
    Kernel,
    Core,
}

impl Builtin {
    pub fn named(name: &[u8]) -> Option<Builtin> {
        Self::ALL.iter().copied().find(|builtin| builtin.name().as_bytes() == name)
    }

    pub fn is_module(self) -> bool {
        matches!(self, Builtin::Kernel | Builtin::Core)
    }

    /// The class id in the header of a direct instance.
    pub fn instance_id(self) -> u32 {
        2 * self as u32 + 2
    }

    /// The class id in the header of the class or module itself.
    pub fn singleton_id(self) -> u32 {
        self.instance_id() + 1
    }

    /// Whether a sealed call on a direct instance ignores the user's definitions.
    pub fn seals_instances(self) -> bool {
        (Builtin::NilClass..=Builtin::MatchData).contains(&self)
    }
}
