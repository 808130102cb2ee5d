//! Prints LIR as C.
//!
//! The text needs no header, and is GNU C: it uses overflow built-ins and the
//! assembler directives that mark calls for backtraces. Source text reaches it
//! only as numbers, and as escaped paths in `#line` directives.

mod function;

use std::fmt::{self, Write};

use spinel_mir::lir::{Address, Data, Linkage, Signature, Symbol, Type, Unit, Word};

/// What every translation unit starts with.
pub const PRELUDE: &str = include_str!("prelude.h");

/// The flags without which the C would be wrong, or its backtraces would be.
pub const REQUIRED_FLAGS: &[&str] = &[
    "-fno-pie",
    "-fno-omit-frame-pointer",
    "-fno-strict-aliasing",
    "-ffp-contract=off",
    "-fno-math-errno",
];

const WORDS_PER_LINE: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Map each statement to its Ruby line with `#line`.
    pub line_map: bool,
}

/// The text of a unit, to follow `PRELUDE`. Several units may share a file.
pub fn print(unit: &Unit, options: Options) -> String {
    let mut text = String::new();
    print_unit(unit, options, &mut text).expect("writing to a String cannot fail");
    text
}

fn print_unit(unit: &Unit, options: Options, out: &mut String) -> fmt::Result {
    for symbol in unit.symbols.values().filter(|symbol| symbol.linkage != Linkage::Local) {
        declare(symbol, out)?;
    }
    for data in unit.data.iter().filter(|data| unit.symbols[data.symbol].linkage == Linkage::Local)
    {
        writeln!(out, "TABLE u64 {}[{}];", unit.symbols[data.symbol].name, data.words.len())?;
    }
    for data in &unit.data {
        define(unit, data, out)?;
    }
    unit.functions.iter().try_for_each(|code| function::print(unit, code, options, out))
}

fn declare(symbol: &Symbol, out: &mut String) -> fmt::Result {
    let Some(signature) = &symbol.signature else {
        return writeln!(out, "extern u64 {}[];", symbol.name);
    };
    let (result, params) = spell_signature(signature);
    let label = symbol
        .public_name
        .as_ref()
        .map_or(String::new(), |name| format!(r#" __asm__("\"{name}\"")"#));
    writeln!(out, "{result} {}({params}){label};", symbol.name)
}

/// The type of the result, and the list of parameters.
fn spell_signature(signature: &Signature) -> (&'static str, String) {
    let params: Vec<&str> = signature.params.iter().map(|&kind| type_name(kind)).collect();
    let params = if params.is_empty() { "void".to_owned() } else { params.join(", ") };
    (signature.result.map_or("void", type_name), params)
}

fn define(unit: &Unit, data: &Data, out: &mut String) -> fmt::Result {
    let symbol = &unit.symbols[data.symbol];
    let storage = if symbol.linkage == Linkage::Local { "TABLE " } else { "" };
    let section = data
        .section
        .map_or(String::new(), |name| format!(r#" __attribute__((section("{name}")))"#));
    write!(out, "\n{storage}u64 {}[{}]{section} = {{", symbol.name, data.words.len())?;
    if data.is_zero() {
        return writeln!(out, "0}};");
    }
    out.push('\n');
    for line in data.words.chunks(WORDS_PER_LINE) {
        out.push_str("   ");
        for word in line {
            match *word {
                Word::Bits(bits) => write!(out, " {},", number(bits))?,
                Word::Address(at) => write!(out, " {},", address(unit, at))?,
            }
        }
        out.push('\n');
    }
    writeln!(out, "}};")
}

fn type_name(kind: Type) -> &'static str {
    match kind {
        Type::I64 => "u64",
        Type::F64 => "double",
    }
}

fn number(bits: u64) -> String {
    if bits < 1024 { bits.to_string() } else { format!("{bits:#x}ul") }
}

fn address(unit: &Unit, Address { symbol, offset }: Address) -> String {
    let name = &unit.symbols[symbol].name;
    match (offset / 8, offset % 8) {
        (0, 0) => format!("(u64){name}"),
        (words, 0) => format!("(u64)({name} + {words})"),
        _ => format!("(u64)((u8 *){name} + {offset})"),
    }
}
