//! A whole program: the core library, the user's files and their bodies.

use crate::hir::{Body, BodyId};
use crate::id_type;
use crate::ids::IdVec;
use crate::names::Names;
use crate::primitives::Primitives;

id_type!(FileId, "f");

/// Core files come first, in load order, so their ids and the ids of their
/// bodies are the same in every program.
pub struct Program {
    pub names: Names,
    pub primitives: Primitives,
    pub files: IdVec<FileId, File>,
    pub bodies: IdVec<BodyId, Body>,
    /// The script to run. A program of the core library alone has none.
    pub entry: Option<FileId>,
}

pub struct File {
    /// What `__FILE__` and backtraces say. For core files, the path under `runtime/core`.
    pub path: String,
    /// The absolute path by which `require` knows the file.
    pub real_path: String,
    pub is_core: bool,
    pub source: Vec<u8>,
    pub main: BodyId,
    /// This file's bodies have consecutive ids.
    pub bodies: std::ops::Range<u32>,
}
