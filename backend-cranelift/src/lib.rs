//! Machine-level IR to an object file.
