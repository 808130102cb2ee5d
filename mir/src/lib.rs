//! MIR, the optimiser, and the machine-level IR that the back ends print.
//!
//! `build` turns HIR into SSA, inlining what inference predicts behind guards.
//! `passes` proves what it can and removes the rest. `lower` spells out tags,
//! allocation and barriers. `plan` decides which functions a program needs.

mod build;
mod context;
pub mod decisions;
mod effort;
mod intrinsics;
pub mod ir;
mod layout;
pub mod lir;
mod lower;
mod observer;
pub mod passes;
pub mod plan;
pub mod proof;

pub use build::Convention;
pub use context::{Context, Settings};
pub use lower::{function_symbol, profile_name};
pub use observer::Observer;
