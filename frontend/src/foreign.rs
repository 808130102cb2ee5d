//! What a program declares about the C functions that it calls. See `docs/ffi.md`.

use crate::primitives::Crossing;

/// What the program's declarations ask of the link.
#[derive(Default)]
pub struct Foreign {
    /// Whether any C function is called by its symbol. If none is, nothing need be linked.
    pub(crate) has_linked_functions: bool,
    pub(crate) arguments: Vec<String>,
}

impl Foreign {
    pub fn link_arguments(&self) -> &[String] {
        if self.has_linked_functions { &self.arguments } else { &[] }
    }
}

/// A C type, by the name that its conversions have in `runtime/lib/spinel/ffi.rb`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct CType(pub &'static str);

/// Each type, and its other spellings.
const TYPES: [(&str, &[&str]); 19] = [
    ("int8", &["i8", "char"]),
    ("int16", &["i16", "short"]),
    ("int32", &["i32", "int"]),
    ("int64", &["i64", "long", "long_long", "ssize_t"]),
    ("uint8", &["u8", "uchar"]),
    ("uint16", &["u16", "ushort"]),
    ("uint32", &["u32", "uint"]),
    ("uint64", &["u64", "ulong", "ulong_long", "size_t"]),
    ("float", &["f32"]),
    ("double", &["f64"]),
    ("bool", &[]),
    ("string", &[]),
    ("str", &[]),
    ("binstr", &[]),
    ("ptr", &[]),
    ("pointer", &["buffer_in", "buffer_out", "buffer_inout"]),
    ("float_array", &[]),
    ("int_array", &[]),
    ("void", &[]),
];

impl CType {
    pub fn named(name: &str) -> Option<CType> {
        let entry = TYPES.iter().find(|(own, others)| *own == name || others.contains(&name));
        entry.map(|(own, _)| CType(own))
    }

    pub fn crossing(self) -> Crossing {
        match self.0 {
            "float" | "double" => Crossing::Float,
            "void" => Crossing::Void,
            _ => Crossing::Integer,
        }
    }

    pub fn can_be_returned(self) -> bool {
        !self.0.ends_with("_array")
    }

    /// Whether C gets memory that it may write to, and that must outlive the call.
    pub fn lends_memory(self) -> bool {
        matches!(self.0, "binstr" | "ptr" | "pointer" | "float_array" | "int_array")
    }
}

/// Whether a source file may put this on the link's command line. Other flags, such as `-wrapper`
/// and `-B`, would let a program that is only being compiled run commands.
pub(crate) fn is_harmless_flag(flag: &str) -> bool {
    let is_search_path = |path: &str| !path.contains(',') && !path.starts_with('@');
    let has_value = |prefix: &&str| flag.strip_prefix(prefix).is_some_and(|rest| !rest.is_empty());
    if flag.starts_with(['-', '@']) {
        return flag == "-pthread"
            || ["-l", "-L", "-I", "-D", "-U", "-O"].iter().any(has_value)
            || flag.strip_prefix("-Wl,-rpath,").is_some_and(is_search_path);
    }
    [".a", ".c", ".o", ".so"].iter().any(|ending| flag.ends_with(ending)) || flag.contains(".so.")
}
