//! Compiles LIR to an object file with Cranelift.

mod call_ranges;
mod division;
mod function;
mod lines;
mod switches;
mod variables;

use std::path::Path;

use anyhow::Result;
use cranelift_codegen::ir::{self, AbiParam, types};
use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_module::{
    DataDescription, DataId, FuncId, FuncOrDataId, Module, default_libcall_names,
};
use cranelift_object::object::{RelocationEncoding, RelocationFlags, RelocationKind};
use cranelift_object::{ObjectBuilder, ObjectModule};
use spinel_mir::lir::{Data, Linkage, Signature, Symbol, SymbolId, Type, Unit, Word};

use call_ranges::CallRange;

const WORD_BYTES: usize = 8;

#[derive(Clone, Copy)]
enum Declared {
    Function(FuncId),
    /// A C function that another symbol has declared, perhaps with another signature.
    Alias(FuncId),
    Data(DataId),
}

struct Compiler {
    module: ObjectModule,
    symbols: Vec<Declared>,
}

/// The bytes of an object file for the machine's baseline instruction set.
///
/// With `lines_from` it has line tables, whose relative paths start from that folder.
pub fn compile(unit: &Unit, lines_from: Option<&Path>) -> Result<Vec<u8>> {
    let mut compiler = Compiler::declaring(unit)?;
    unit.data.iter().try_for_each(|data| compiler.define_data(data))?;
    let mut context = compiler.module.make_context();
    let mut scratch = FunctionBuilderContext::new();
    let mut ranges: Vec<CallRange> = Vec::new();
    let mut lines = Vec::new();
    for code in &unit.functions {
        let id = compiler.function_id(code.symbol);
        let marks = function::translate(&mut compiler, code, &mut context.func, &mut scratch);
        compiler.module.define_function(id, &mut context)?;
        ranges.extend(call_ranges::of_function(&context, id, &marks));
        lines.extend(lines_from.map(|_| lines::of_function(&context, id, code, &marks)));
        compiler.module.clear_context(&mut context);
    }
    let mut product = compiler.module.finish();
    call_ranges::write(&mut product, &compiler.symbols, &ranges)?;
    if let Some(folder) = lines_from.filter(|_| !lines.is_empty()) {
        lines::write(&mut product, unit, &lines, folder)?;
    }
    Ok(product.emit()?)
}

/// Each function as Cranelift IR, and as the machine instructions that Cranelift picks.
pub fn listings(unit: &Unit) -> Result<Vec<Listing>> {
    let mut compiler = Compiler::declaring(unit)?;
    let listings = unit.functions.iter().map(|code| {
        let mut context = compiler.module.make_context();
        function::translate(
            &mut compiler,
            code,
            &mut context.func,
            &mut FunctionBuilderContext::new(),
        );
        let clif = context.func.to_string();
        context.set_disasm(true);
        compiler.module.define_function(compiler.function_id(code.symbol), &mut context)?;
        let vcode =
            context.compiled_code().and_then(|compiled| compiled.vcode.clone()).unwrap_or_default();
        Ok(Listing { symbol: code.symbol, clif, vcode })
    });
    listings.collect()
}

pub struct Listing {
    pub symbol: SymbolId,
    pub clif: String,
    pub vcode: String,
}

fn target() -> Result<OwnedTargetIsa> {
    let mut flags = settings::builder();
    // LIR is optimised already. Cranelift's own optimiser gains nothing on it, and keeps addresses
    // alive all through a loop, which in a large function takes the register allocator gigabytes.
    flags.set("opt_level", "none")?;
    flags.set("preserve_frame_pointers", "true")?;
    flags.set("enable_verifier", "false")?;
    flags.set("unwind_info", "false")?;
    let triple = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
    Ok(isa::lookup_by_name(&triple)?.finish(settings::Flags::new(flags))?)
}

fn linker_name(symbol: &Symbol) -> &str {
    symbol.public_name.as_ref().unwrap_or(&symbol.name)
}

fn absolute_relocation(bits: u8) -> RelocationFlags {
    RelocationFlags::Generic {
        kind: RelocationKind::Absolute,
        encoding: RelocationEncoding::Generic,
        size: bits,
    }
}

fn machine_type(kind: Type) -> ir::Type {
    match kind {
        Type::I64 => types::I64,
        Type::F64 => types::F64,
    }
}

impl Compiler {
    fn declaring(unit: &Unit) -> Result<Compiler> {
        let builder = ObjectBuilder::new(target()?, unit.name.as_str(), default_libcall_names())?;
        let mut compiler = Compiler { module: ObjectModule::new(builder), symbols: Vec::new() };
        for symbol in unit.symbols.values() {
            let linkage = match symbol.linkage {
                Linkage::Import => cranelift_module::Linkage::Import,
                Linkage::Local => cranelift_module::Linkage::Local,
                Linkage::Export => cranelift_module::Linkage::Export,
            };
            let name = linker_name(symbol);
            let declared = match (&symbol.signature, compiler.module.get_name(name)) {
                (_, Some(FuncOrDataId::Func(id))) => Declared::Alias(id),
                (Some(signature), _) => {
                    let signature = compiler.signature(signature);
                    Declared::Function(compiler.module.declare_function(name, linkage, &signature)?)
                }
                (None, _) => {
                    Declared::Data(compiler.module.declare_data(name, linkage, true, false)?)
                }
            };
            compiler.symbols.push(declared);
        }
        Ok(compiler)
    }

    fn signature(&self, signature: &Signature) -> ir::Signature {
        let mut made = self.module.make_signature();
        made.params.extend(signature.params.iter().map(|&kind| AbiParam::new(machine_type(kind))));
        made.returns.extend(signature.result.map(|kind| AbiParam::new(machine_type(kind))));
        made
    }

    fn function_id(&self, symbol: SymbolId) -> FuncId {
        match self.symbols[symbol.0 as usize] {
            Declared::Function(id) | Declared::Alias(id) => id,
            Declared::Data(_) => unreachable!("a function's symbol has a signature"),
        }
    }

    fn define_data(&mut self, data: &Data) -> Result<()> {
        let mut description = DataDescription::new();
        let mut bytes = Vec::with_capacity(data.words.len() * WORD_BYTES);
        for word in &data.words {
            let offset = bytes.len() as u32;
            bytes.extend(if let Word::Bits(bits) = word {
                bits.to_le_bytes()
            } else {
                [0; WORD_BYTES]
            });
            let Word::Address(address) = word else { continue };
            match self.symbols[address.symbol.0 as usize] {
                Declared::Function(id) | Declared::Alias(id) => {
                    let function = self.module.declare_func_in_data(id, &mut description);
                    description.write_function_addr(offset, function);
                }
                Declared::Data(id) => {
                    let target = self.module.declare_data_in_data(id, &mut description);
                    description.write_data_addr(offset, target, address.offset.into());
                }
            }
        }
        if data.is_zero() {
            description.define_zeroinit(bytes.len());
        } else {
            description.define(bytes.into());
        }
        if let Some(section) = data.section {
            description.set_custom_section(section);
        }
        description.set_align(WORD_BYTES as u64);
        let Declared::Data(id) = self.symbols[data.symbol.0 as usize] else {
            unreachable!("data has no signature")
        };
        Ok(self.module.define_data(id, &description)?)
    }
}
