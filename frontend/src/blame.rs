//! Remembers which Ruby the compiler was working on when it panicked.
//!
//! It costs nothing until then: the place is written down as the panic unwinds.

use std::sync::OnceLock;

use crate::hir::BodyId;
use crate::program::Program;

static PLACE: OnceLock<String> = OnceLock::new();

/// The innermost place that a panic has unwound through, as `path:line`.
pub fn place() -> Option<&'static str> {
    PLACE.get().map(String::as_str)
}

pub(crate) fn note_if_panicking(path: &str, line: u32) {
    if std::thread::panicking() {
        PLACE.get_or_init(|| format!("{path}:{line}"));
    }
}

/// Blames a body for any panic while this lives.
pub struct Blame<'a>(pub &'a Program, pub BodyId);

impl Drop for Blame<'_> {
    fn drop(&mut self) {
        let body = &self.0.bodies[self.1];
        let file = &self.0.files[body.file];
        // The user's code that led into the core library is what a report needs.
        if !file.is_core {
            note_if_panicking(&file.path, body.span.line);
        }
    }
}
