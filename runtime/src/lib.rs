//! The runtime, embedded in the compiler: its sources, and its C already compiled.

use include_dir::{Dir, include_dir};

pub use spinel_native::{ARCHIVE as NATIVE_ARCHIVE, HEADERS as NATIVE_HEADERS};

pub const C_FLAGS: &[&str] = &include!("../c_flags.rs");

/// The C runtime, as a static library.
pub const ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libspinel.a"));

static CORE: Dir = include_dir!("$CARGO_MANIFEST_DIR/core");
static PRIMITIVES: Dir = include_dir!("$CARGO_MANIFEST_DIR/primitives");

/// A file of the core library, by its path under `core`.
pub fn core_file(path: &str) -> Option<&'static [u8]> {
    CORE.get_file(path).map(|file| file.contents())
}

/// The tables of primitives, in the order of their names.
pub fn primitive_tables() -> impl Iterator<Item = &'static [u8]> {
    PRIMITIVES.files().map(|file| file.contents())
}
