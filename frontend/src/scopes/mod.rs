//! What lowering must know about a file's scopes before it meets their code:
//! which locals need cells, and which bodies need a frame.

mod evaluation;
mod frames;
mod survey;

use rustc_hash::{FxHashMap, FxHashSet};

pub use evaluation::Evaluation;
pub use frames::{FrameNeed, frame_need};
pub use survey::{survey, survey_evaluated};

use crate::hir::BodyKind;
use crate::id_type;
use crate::ids::IdVec;
use crate::names::Name;

id_type!(ScopeId, "s");
id_type!(LocalId, "l");

/// The names of the locals that stand for parameters with no name of their own.
pub const ANONYMOUS_REST: &[u8] = b"*";
pub const ANONYMOUS_KEYWORDS: &[u8] = b"**";
pub const ANONYMOUS_BLOCK: &[u8] = b"&";
pub const IT: &[u8] = b"%it";

/// Stands for a node: the scope that it is in, and the offset at which it starts.
pub type Place = (ScopeId, u32);

#[derive(Default)]
pub struct Scopes {
    pub scopes: IdVec<ScopeId, Scope>,
    pub locals: IdVec<LocalId, Local>,
    /// The scopes that nodes open.
    pub by_place: FxHashMap<Place, ScopeId>,
    /// The calls that see their caller's locals, and the texts that some of them run.
    pub calls_with_locals: FxHashSet<Place>,
    pub evaluations: FxHashMap<Place, Vec<Evaluation>>,
    /// The names in Array literals, any of which a computed `require` may be given.
    pub listed_texts: Vec<String>,
    by_name: FxHashMap<(ScopeId, Name), LocalId>,
}

pub struct Scope {
    pub kind: BodyKind,
    /// The scope whose locals a block sees.
    pub outer: Option<ScopeId>,
    /// The nearest scope that is not a block.
    pub home: ScopeId,
    /// The locals that have a name in the source.
    pub named_locals: Vec<LocalId>,
    /// Of a home: its calls pass a `$~` cell or, in core code, the caller's frame.
    pub passes_frame: bool,
    /// Of a core method: it looks at its caller's frame.
    pub takes_frame: bool,
    /// Holds a `retry` or `redo`, so any of its code may run again.
    repeats: bool,
}

#[derive(Default)]
pub struct Local {
    pub name: Name,
    pub scope: ScopeId,
    pub is_cell: bool,
    pub is_captured: bool,
    /// Binding a parameter does not count.
    pub is_assigned: bool,
    /// An operand assigns it, so the operands before that one need a copy.
    pub is_volatile: bool,
    pub is_block_parameter: bool,
    /// The reads other than as the last, splatted argument of a call.
    pub plain_reads: u32,
    /// The outermost loop around the latest assignment.
    assigned_in_loop: Option<u32>,
}

impl Scopes {
    pub const FILE: ScopeId = ScopeId(0);
    /// The scope of the text that `survey_evaluated` was given.
    pub const EVALUATED: ScopeId = ScopeId(1);

    /// Lets code that is not in the file reach the locals and the `$~` that `scope` sees.
    fn expose_locals(&mut self, scope: ScopeId) {
        let home = self.scopes[scope].home;
        self.scopes[home].passes_frame = true;
        for local in self.visible_locals(scope) {
            self.locals[local].is_cell = true;
        }
    }

    /// The scope and those whose locals it sees, innermost first.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].outer)
    }

    pub fn resolve(&self, scope: ScopeId, name: Name) -> Option<LocalId> {
        self.chain(scope).find_map(|scope| self.by_name.get(&(scope, name)).copied())
    }

    /// The named locals that code in `scope` can see, innermost first.
    pub fn visible_locals(&self, scope: ScopeId) -> Vec<LocalId> {
        self.chain(scope)
            .flat_map(|scope| self.scopes[scope].named_locals.iter().copied())
            .filter(|&local| self.resolve(scope, self.locals[local].name) == Some(local))
            .collect()
    }

    pub fn home(&self, scope: ScopeId) -> &Scope {
        &self.scopes[self.scopes[scope].home]
    }
}
