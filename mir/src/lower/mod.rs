//! MIR to LIR: spells out tag tests, allocation, barriers and static data.

mod arithmetic;
mod bodies;
mod calls;
mod division;
mod emitter;
mod foreign;
mod function;
mod heap;
mod premises;
mod sequences;
mod sites;
mod symbols;
mod tests;
mod unit;
mod variables;

pub use symbols::{function_symbol, profile_name};
pub use unit::{Directory, UnitBuilder};
