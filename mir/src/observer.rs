//! The hooks through which tools watch the optimiser.

use spinel_infer::analysis::{self, Unobserved};

use crate::Context;
use crate::ir::Function;

/// Watches inference, by its supertrait, and then the passes. Functions are
/// optimised in parallel, so the hook is called from several threads.
///
/// Put one in the pipeline's `Options::observer`; `pipeline/examples/observer.rs` does.
pub trait Observer: analysis::Observer {
    /// A function has been through a pass. The first is `build`, and most run more than once.
    fn after_pass(&self, _context: &Context, _pass: &str, _function: &Function) {}
}

impl Observer for Unobserved {}
