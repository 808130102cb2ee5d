//! How far a file is from what the application surely uses, which decides whether it is compiled.
//!
//! Libraries require each other on demand: Rake may load the debugger, that IRB, and that RDoc.
//! Following every such require would put most of an installation in a small program.

use std::path::{Path, PathBuf};

/// How a file asks for another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// As a statement of its own at the top level.
    Unconditional,
    /// While it is being loaded, perhaps.
    Conditional,
    /// In a method, or by `autoload`.
    Lazy,
    /// By a computed path, which might be this one.
    Guessed,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Remoteness {
    #[default]
    Near,
    /// A library's own file that one of its computed paths might name.
    Guessed,
    /// In a library that another loads on demand.
    Optional,
    OutOfReach,
}

impl Remoteness {
    pub fn is_out_of_reach(self) -> bool {
        self == Remoteness::OutOfReach
    }
}

#[derive(Clone, Copy)]
pub enum Step {
    /// Out of the application, within a library, or to a bundled one.
    Free,
    Guess,
    EagerCrossing,
    LazyCrossing,
}

impl Step {
    /// `folders` are those of the installed libraries.
    pub fn between(from: &Path, to: &Path, manner: Manner, folders: &[PathBuf]) -> Step {
        let (Some(from), Some(to)) = (library_of(from, folders), library_of(to, folders)) else {
            return Step::Free;
        };
        match manner {
            Manner::Guessed => Step::Guess,
            _ if from == to => Step::Free,
            Manner::Lazy => Step::LazyCrossing,
            Manner::Unconditional | Manner::Conditional => Step::EagerCrossing,
        }
    }

    pub fn after(self, from: Remoteness) -> Remoteness {
        match (self, from) {
            (Step::Guess, Remoteness::Near) => Remoteness::Guessed,
            (Step::LazyCrossing, Remoteness::Optional) => Remoteness::OutOfReach,
            (Step::LazyCrossing, _) | (Step::EagerCrossing, Remoteness::Guessed) => {
                from.max(Remoteness::Optional)
            }
            _ => from,
        }
    }
}

/// `json.rb` and `json/common.rb` are of one library.
fn library_of(file: &Path, folders: &[PathBuf]) -> Option<PathBuf> {
    folders.iter().find_map(|folder| {
        let first = file.strip_prefix(folder).ok()?.iter().next()?;
        Some(folder.join(first).with_extension(""))
    })
}
