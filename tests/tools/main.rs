//! The tools, end to end. Tests that need CRuby say that they skip where there is none.

mod bisect;
mod diff;
mod doctor;
mod folder;
mod fuzzed_files;
mod inspect;
mod probes;
mod reduce;
mod reports;
#[path = "../support/mod.rs"]
mod support;
