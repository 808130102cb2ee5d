//! A whole program: the core library, the user's files and their bodies.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::foreign::Foreign;
use crate::hir::{Body, BodyId, Span};
use crate::id_type;
use crate::ids::IdVec;
use crate::names::Names;
use crate::primitives::Primitives;

id_type!(FileId, "f");

/// Where programs see the libraries that come with the compiler. It is on no disk.
pub const BUNDLED_FOLDER: &str = "/<spinel>/lib";

/// Core files come first, in load order, so their ids and the ids of their
/// bodies are the same in every program.
pub struct Program {
    pub names: Names,
    pub primitives: Primitives,
    pub files: IdVec<FileId, File>,
    pub bodies: IdVec<BodyId, Body>,
    /// The script to run. A program of the core library alone has none.
    pub entry: Option<FileId>,
    /// The folders of installed libraries in which files were found.
    pub library_folders: Vec<PathBuf>,
    pub missing_features: Vec<MissingFeature>,
    /// The program adds to `$LOAD_PATH` a folder that is known only at run time.
    pub has_unknown_load_path: bool,
    pub mentions_toplevel_binding: bool,
    pub match_aliases: MatchAliases,
    pub evaluated_texts: Vec<EvaluatedText>,
    pub foreign: Foreign,
    pub trimmed_core: Option<TrimmedCore>,
}

/// What is left of the core library, in a program that has only the part that it reaches.
pub struct TrimmedCore {
    /// In order.
    pub bodies: Vec<BodyId>,
    /// The others run only at start-up, at exit, or for an error that nothing rescues.
    pub busy: FxHashSet<BodyId>,
}

/// A String that the call at this place is expected to evaluate.
#[derive(Clone)]
pub struct EvaluatedText {
    pub path: String,
    pub line: i32,
    pub text: String,
}

/// The other names that `alias` gives to `$~`, `$_` and the like. Those live in frames, so the
/// runtime's table of globals cannot stand for them.
#[derive(Clone, Default)]
pub struct MatchAliases(BTreeMap<Vec<u8>, Vec<u8>>);

impl MatchAliases {
    /// Those of the `English` library.
    pub fn english() -> Self {
        let aliases = [
            ("$LAST_MATCH_INFO", "$~"),
            ("$LAST_READ_LINE", "$_"),
            ("$MATCH", "$&"),
            ("$PREMATCH", "$`"),
            ("$POSTMATCH", "$'"),
            ("$LAST_PAREN_MATCH", "$+"),
        ];
        Self(aliases.map(|(new, old)| (new.into(), old.into())).into())
    }

    pub fn is_in_frame(name: &[u8]) -> bool {
        matches!(name, [b'$', b'~' | b'_' | b'&' | b'`' | b'\'' | b'+'])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn note(&mut self, new: &[u8], old: &[u8]) {
        let old = self.original(old).to_vec();
        if Self::is_in_frame(&old) {
            self.0.insert(new.to_vec(), old);
        }
    }

    pub fn original<'a>(&'a self, name: &'a [u8]) -> &'a [u8] {
        self.0.get(name).map_or(name, Vec::as_slice)
    }
}

impl Program {
    pub fn is_core(&self, body: BodyId) -> bool {
        self.files[self.bodies[body].file].is_core
    }

    /// The core's bodies that go into the executable, in order.
    pub fn linked_core(&self) -> Vec<BodyId> {
        let all = || self.bodies.ids().filter(|&body| self.is_core(body)).collect();
        self.trimmed_core.as_ref().map_or_else(all, |core| core.bodies.clone())
    }

    /// Whether the file is a gem's, or the standard library's.
    pub fn is_library(&self, file: &File) -> bool {
        let path = Path::new(&file.real_path);
        file.is_bundled() || self.library_folders.iter().any(|folder| path.starts_with(folder))
    }

    pub fn new(primitives: Primitives) -> Self {
        Self {
            names: Names::default(),
            primitives,
            files: IdVec::default(),
            bodies: IdVec::default(),
            entry: None,
            library_folders: Vec::new(),
            missing_features: Vec::new(),
            has_unknown_load_path: false,
            mentions_toplevel_binding: false,
            match_aliases: MatchAliases::default(),
            evaluated_texts: Vec::new(),
            foreign: Foreign::default(),
            trimmed_core: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Absence {
    Missing,
    /// It exists, but only a library that is itself loaded on demand asks for it, on demand.
    LeftOut,
}

/// A `require` of a known name, for which no file is compiled in.
pub struct MissingFeature {
    pub name: String,
    pub absence: Absence,
    pub file: FileId,
    pub span: Span,
    /// Every run reaches it, and nothing rescues the LoadError.
    pub is_certain: bool,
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
    /// Its code uses `__FILE__`.
    pub names_itself: bool,
    /// Its code uses `__dir__`.
    pub names_its_folder: bool,
}

impl File {
    pub fn is_bundled(&self) -> bool {
        self.real_path.starts_with(BUNDLED_FOLDER)
    }

    /// Whether it is written as `docs/core-library.md` says.
    pub fn has_core_dialect(&self) -> bool {
        self.is_core || self.is_bundled()
    }
}
