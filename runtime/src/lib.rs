//! The runtime, embedded in the compiler: its sources, and its C already compiled.

use std::path::Path;

use include_dir::{Dir, include_dir};

pub use spinel_native::{ARCHIVE as NATIVE_ARCHIVE, HEADERS as NATIVE_HEADERS};

pub const C_FLAGS: &[&str] = &include!("../c_flags.rs");

/// The C runtime, as a static library.
pub const ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libspinel.a"));

static CORE: Dir = include_dir!("$CARGO_MANIFEST_DIR/core");
static LIBRARIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/lib");
static PRIMITIVES: Dir = include_dir!("$CARGO_MANIFEST_DIR/primitives");

/// A file of the core library, by its path under `core`.
pub fn core_file(path: &str) -> Option<&'static [u8]> {
    CORE.get_file(path).map(|file| file.contents())
}

/// The files of the bundled libraries, each with its path under `lib`.
pub fn bundled_files() -> Vec<(&'static Path, &'static [u8])> {
    let (mut folders, mut files) = (vec![&LIBRARIES], Vec::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().map(|file| (file.path(), file.contents())));
    }
    files
}

/// The tables of primitives, in the order of their names.
pub fn primitive_tables() -> impl Iterator<Item = &'static [u8]> {
    PRIMITIVES.files().map(|file| file.contents())
}
