//! Ruby source to HIR.
//!
//! This crate knows Ruby's syntax and the runtime's two tables (primitives and
//! built-in classes). It knows nothing of types or machines.

pub mod blame;
pub mod builtins;
pub mod foreign;
pub mod hir;
pub mod ids;
pub mod names;
pub mod primitives;
pub mod program;
mod refinements;
pub mod switches;

mod diagnostic;
mod encodings;
mod loader;
mod lower;
mod scopes;
mod syntax;

pub use diagnostic::{Diagnostic, Excerpt};
pub use loader::{Entry, Libraries, Request, evaluated, load};
pub use lower::tidy;
