//! The compiler as a library: Ruby source in, an executable out.
//!
//! All input and output of the compiler happens here, but for the front end's
//! reading of required files.

mod attachments;
mod build;
mod cache;
mod compilation;
mod core_library;
mod decision_files;
mod embedding;
mod entry_path;
mod export;
mod installed;
mod internal_error;
mod interruptions;
mod libraries;
mod link;
mod objects;
mod open_world;
mod options;
mod output;
#[cfg(feature = "planted-faults")]
mod planted;
mod profile;
mod rbs;
mod runtime;
mod timings;
mod toolchain;

use std::num::NonZeroUsize;

pub use build::build;
pub use cache::{cache_folder, clean_cache};
pub use compilation::{Compilation, SourceErrors};
pub use decision_files::{read_decisions, write_decisions};
pub use embedding::Embedding;
pub use export::{NOTICES, is_generated, write_runtime};
pub use link::LinkError;
pub use objects::assembly;
pub use open_world::{Cause, Opening};
pub use options::{Backend, Evaluator, IntOverflow, Options};
pub use output::write_file;
pub use profile::{Profile, Recording};
pub use spinel_frontend::{Diagnostic, Entry};
pub use spinel_infer::analysis::{Frame, Observer as InferenceObserver};
pub use spinel_mir::Observer;

pub use timings::Timings;

/// The front end and the inliner recurse as deeply as the program nests. The
/// stack is only reserved, and the front end's limit on nesting is well within it.
const STACK_BYTES: usize = 256 << 20;

/// Runs `work` on the pool of threads that the compiler needs.
pub fn with_threads<T: Send>(work: impl FnOnce() -> anyhow::Result<T> + Send) -> anyhow::Result<T> {
    with_jobs(None, work)
}

/// The same, with a pool of a given size instead of a thread for each processor.
pub fn with_jobs<T: Send>(
    jobs: Option<NonZeroUsize>,
    work: impl FnOnce() -> anyhow::Result<T> + Send,
) -> anyhow::Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, NonZeroUsize::get));
    let pool = pool.stack_size(STACK_BYTES).build()?;
    internal_error::catch(|| pool.install(work))
}
