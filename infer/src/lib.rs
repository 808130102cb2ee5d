//! Whole-program prediction of classes, types and call targets.
//!
//! Nothing here is trusted. The optimiser guards every predicted type, and the
//! runtime checks every predicted lookup, so a wrong prediction costs time and
//! nothing else. That lets this crate ignore error paths, stop at its caps and
//! make no attempt to follow what escapes to unknown code.

pub mod analysis;
pub mod binding;
pub mod flow;
pub mod graph;
pub mod raising;
pub mod reach;
pub mod recorded;
mod sets;
pub mod signatures;
pub mod world;
