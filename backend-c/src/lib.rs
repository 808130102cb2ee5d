//! Machine-level IR to C.
