//! What a build can be asked for.

use std::ffi::OsString;
use std::path::PathBuf;

use spinel_mir::decisions::Decisions;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Backend {
    C,
    Cranelift,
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
    pub load_path: Vec<PathBuf>,
    pub frozen_string_literals: bool,
    pub decisions: Decisions,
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
            load_path: Vec::new(),
            frozen_string_literals: false,
            decisions: Decisions::default(),
        }
    }
}
