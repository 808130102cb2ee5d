//! What a build can be asked for.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use indicatif::ProgressBar;
use spinel_infer::analysis;
use spinel_mir::Observer;
use spinel_mir::decisions::Decisions;

use crate::Profile;
use crate::open_world::Opening;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Backend {
    C,
    Cranelift,
    Rust,
}

/// When a program carries the evaluator, which runs text that was not compiled.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Evaluator {
    IfNeeded,
    Always,
    Never,
}

impl Evaluator {
    pub(crate) fn is_linked(self, openings: &[Opening]) -> bool {
        match self {
            Evaluator::IfNeeded => !openings.is_empty(),
            choice => choice == Evaluator::Always,
        }
    }
}

/// What Integer arithmetic does with a result beyond 64 bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum IntOverflow {
    Promote,
    Raise,
    Wrap,
}

impl IntOverflow {
    /// The bundled library that redefines the operators. The core library keeps the exact ones.
    pub(crate) fn library(self) -> Option<String> {
        match self {
            IntOverflow::Promote => None,
            IntOverflow::Raise => Some("spinel/overflow/raise".to_owned()),
            IntOverflow::Wrap => Some("spinel/overflow/wrap".to_owned()),
        }
    }
}

pub struct Options {
    pub backend: Backend,
    pub infer: bool,
    pub check_types: bool,
    /// What follows the C compiler's `-O`.
    pub optimisation: String,
    pub debug_info: bool,
    pub line_map: bool,
    /// The command that compiles and links, split as a shell would.
    pub cc: String,
    pub link_args: Vec<OsString>,
    /// Link no shared library.
    pub is_static: bool,
    pub load_path: Vec<PathBuf>,
    /// Features to require before the program starts.
    pub preloads: Vec<String>,
    /// The Ruby whose libraries to use, if not the one on PATH.
    pub ruby: Option<PathBuf>,
    /// The application's own files and folders to embed.
    pub embedded: Vec<PathBuf>,
    /// RBS files, and folders of them.
    pub rbs: Vec<PathBuf>,
    pub evaluator: Evaluator,
    /// Compile a core of only what the program reaches, if that can be known. Only `build` can
    /// link such a program.
    pub trims_core: bool,
    pub int_overflow: IntOverflow,
    pub frozen_string_literals: bool,
    pub decisions: Decisions,
    /// Let profilers and debuggers see Ruby's names, and allocation reports every site.
    pub profile: bool,
    /// Make the program count what it does, for a profile.
    pub record: bool,
    pub profile_use: Profile,
    pub inference: analysis::Settings,
    /// Methods, as `Foo#bar` or `Foo.bar`.
    pub never_inline: Vec<String>,
    pub skipped_passes: Vec<String>,
    pub observer: Arc<dyn Observer + Send>,
    /// Is told the phase, as its prefix, and how far it has come, as its message.
    pub progress: ProgressBar,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            backend: Backend::C,
            infer: true,
            check_types: false,
            optimisation: "2".to_owned(),
            debug_info: false,
            line_map: true,
            cc: "cc".to_owned(),
            link_args: Vec::new(),
            is_static: false,
            load_path: Vec::new(),
            preloads: Vec::new(),
            ruby: None,
            embedded: Vec::new(),
            rbs: Vec::new(),
            evaluator: Evaluator::IfNeeded,
            trims_core: false,
            int_overflow: IntOverflow::Promote,
            frozen_string_literals: false,
            decisions: Decisions::default(),
            profile: false,
            record: false,
            profile_use: Profile::default(),
            inference: analysis::Settings::default(),
            never_inline: Vec::new(),
            skipped_passes: Vec::new(),
            observer: Arc::new(analysis::Unobserved),
            progress: ProgressBar::hidden(),
        }
    }
}
