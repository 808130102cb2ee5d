//! The compiler that open programs carry, for `eval` and for files that were not compiled in.

/// A static archive. It defines some of libm's names too, so it must be linked after libm.
pub const ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/evaluator.a"));

/// The runtime refers to this function weakly, so a link that wants it must ask for it.
pub const ENTRY_POINT: &str = "spinel_compile_text";
