//! Whole-program prediction of types and call targets.
