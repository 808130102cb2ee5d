//! The C runtime and the core library, embedded.
