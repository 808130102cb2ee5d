//! The switches of inference, and the hooks through which tools watch it.

use spinel_frontend::hir::BodyId;
use spinel_frontend::program::Program;

use super::{Analysis, InstanceId, Type};
use crate::world::World;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Keep which Symbol a literal is, so that `send(:name)` and `hash[:name]` resolve.
    pub propagate_constants: bool,
    /// The most instances of a user's method, before its callers share one for each receiver class.
    pub max_copies: usize,
    /// How long a chain of core calls is told apart.
    pub max_core_depth: usize,
    /// Start from this call too.
    pub call: Option<EntryCall>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { propagate_constants: true, max_copies: 40, max_core_depth: 12, call: None }
    }
}

/// A call, by the names of classes.
#[derive(Clone, Debug)]
pub struct EntryCall {
    pub receiver: String,
    /// The receiver is the class itself, not an instance.
    pub is_singleton: bool,
    pub method: String,
    pub arguments: Vec<String>,
}

/// One run of an instance.
pub struct Frame<'a> {
    pub program: &'a Program,
    pub world: &'a World,
    /// As far as it has got. Its instances' own types are filled in only at the end.
    pub analysis: &'a Analysis,
    pub instance: InstanceId,
    pub body: BodyId,
    pub this: Type,
    pub arguments: &'a [Type],
    pub result: Type,
}

/// Watches inference. Every hook does nothing by default.
pub trait Observer: Sync {
    /// An instance starts to run, for the first time or because its inputs have grown.
    fn entered(&self, _frame: &Frame) {}

    /// That run has ended. Runs nest, as calls do.
    fn left(&self, _frame: &Frame) {}

    /// A call reached an instance that is still running, and goes on with its result so far.
    fn found_cycle(&self, _frame: &Frame) {}
}

/// Watches nothing.
pub struct Unobserved;

impl Observer for Unobserved {}
