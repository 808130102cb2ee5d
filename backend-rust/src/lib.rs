//! Prints LIR as Rust.
//!
//! Each unit is a module of a crate whose root starts with `PRELUDE`. Source text reaches it only
//! as numbers, and as escaped paths in comments.

mod control;
mod function;
mod package;
mod structure;

use std::fmt::{self, Write};

use spinel_mir::lir::{Address, Data, Linkage, Symbol, Type, Unit, Word};

pub use package::{LINK_ARGUMENTS_FILE, package};

/// What the root of the crate starts with.
pub const PRELUDE: &str = include_str!("templates/prelude.rs");

/// The flags of rustc without which the code would not link, or its backtraces would be wrong.
pub const REQUIRED_FLAGS: &[&str] = &[
    "--edition=2024",
    "-Cpanic=abort",
    "-Cdebug-assertions=no",
    "-Cforce-frame-pointers=yes",
    "-Crelocation-model=static",
];

const WORDS_PER_LINE: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Say in comments which Ruby line each statement comes from.
    pub line_map: bool,
}

/// The text of a crate that holds these units.
pub fn library(units: &[Unit], options: Options) -> String {
    let module = |unit: &Unit| format!("\nmod unit_{} {{\n{}}}\n", unit.name, print(unit, options));
    std::iter::once(PRELUDE.to_owned()).chain(units.iter().map(module)).collect()
}

fn print(unit: &Unit, options: Options) -> String {
    let mut text = String::new();
    print_unit(unit, options, &mut text).expect("writing to a String cannot fail");
    text
}

fn print_unit(unit: &Unit, options: Options, out: &mut String) -> fmt::Result {
    out.push_str("use crate::*;\n\nunsafe extern \"C\" {\n");
    for symbol in unit.symbols.values().filter(|symbol| symbol.linkage == Linkage::Import) {
        import(symbol, out)?;
    }
    out.push_str("}\n");
    for data in &unit.data {
        define(unit, data, out)?;
    }
    unit.functions.iter().try_for_each(|code| function::print(unit, code, options, out))
}

fn import(symbol: &Symbol, out: &mut String) -> fmt::Result {
    if let Some(name) = &symbol.public_name {
        writeln!(out, "    #[link_name = {name:?}]")?;
    }
    let Some(signature) = &symbol.signature else {
        return writeln!(out, "    static mut {}: [Word; 0];", symbol.name);
    };
    let params: Vec<String> =
        signature.params.iter().map(|&kind| format!("_: {}", type_name(kind))).collect();
    let result = signature.result.map_or("()", type_name);
    writeln!(out, "    fn {}({}) -> {result};", symbol.name, params.join(", "))
}

/// The attribute that gives a definition its name in the object file.
fn export(symbol: &Symbol) -> String {
    match (&symbol.public_name, symbol.linkage) {
        (_, Linkage::Local) => String::new(),
        (Some(name), _) => format!("#[unsafe(export_name = {name:?})]\n"),
        (None, _) => "#[unsafe(no_mangle)]\n".to_owned(),
    }
}

fn define(unit: &Unit, data: &Data, out: &mut String) -> fmt::Result {
    let symbol = &unit.symbols[data.symbol];
    let (name, size) = (&symbol.name, data.words.len());
    write!(out, "\n{}static mut {name}: [Word; {size}] = [", export(symbol))?;
    if data.is_zero() {
        return writeln!(out, "core::ptr::null(); {size}];");
    }
    out.push('\n');
    for line in data.words.chunks(WORDS_PER_LINE) {
        out.push_str("   ");
        for word in line {
            match *word {
                Word::Bits(bits) => write!(out, " {} as Word,", number(bits))?,
                Word::Address(at) => write!(out, " {},", address(unit, at))?,
            }
        }
        out.push('\n');
    }
    writeln!(out, "];")
}

fn type_name(kind: Type) -> &'static str {
    match kind {
        Type::I64 => "u64",
        Type::F64 => "f64",
    }
}

fn number(bits: u64) -> String {
    if bits < 1024 { format!("{bits}_u64") } else { format!("{bits:#x}_u64") }
}

/// An expression of type `Word`.
fn address(unit: &Unit, Address { symbol, offset }: Address) -> String {
    let Symbol { name, signature, .. } = &unit.symbols[symbol];
    if signature.is_some() { format!("{name} as Word") } else { format!("at!({name} + {offset})") }
}
