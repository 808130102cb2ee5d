//! The optimiser and the machine-level IR.

pub mod lir;
