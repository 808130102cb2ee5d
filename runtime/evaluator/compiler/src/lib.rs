//! Turns Ruby text into code for the interpreter in `runtime/c/evaluator`.
//!
//! The code is never freed, as methods, Procs and backtraces may refer to it at any later time.

mod abi;
mod assembler;
mod unit;

use std::ffi::CStr;
use std::fmt::Write;
use std::{slice, thread};

use spinel_frontend::evaluated::{Context, Lowered, Text, lower_text};
use spinel_frontend::primitives::Primitives;

use crate::unit::Unit;

/// Parsing recurses as deeply as the text nests, which the stack of a Fiber would not allow.
const STACK_BYTES: usize = 32 << 20;
const UTF_8: u8 = 1;

/// Sets `main`, adds Symbols to `new_locals` and gives nil, or else gives a SyntaxError's message.
///
/// # Safety
///
/// The request's pointers are valid, and the caller is the thread that runs Ruby.
#[unsafe(no_mangle)]
unsafe extern "C" fn spinel_compile_text(request: &mut abi::Request) -> abi::Value {
    let operations = unsafe { slice::from_raw_parts(request.operations, request.operation_count) };
    let operations: Vec<(&str, &abi::Operation)> = (operations.iter())
        .filter_map(|entry| Some((unsafe { CStr::from_ptr(entry.name) }.to_str().ok()?, entry)))
        .collect();
    match unsafe { lower(request, primitives(&operations)) } {
        Ok(lowered) => {
            let mut unit = Unit::new(&lowered.program, &operations);
            request.main = unit.assemble(lowered.main);
            for name in &lowered.new_locals {
                unsafe { abi::sp_array_push(request.new_locals, (*unit::new_name(name)).symbol) };
            }
            abi::NIL
        }
        Err(message) => unsafe { abi::sp_new_string(message.as_ptr(), message.len(), UTF_8) },
    }
}

unsafe fn lower(request: &abi::Request, primitives: Primitives) -> Result<Lowered, String> {
    let bytes = |text: abi::Text| unsafe { slice::from_raw_parts(text.bytes, text.size) };
    let locals = unsafe { slice::from_raw_parts(request.locals, request.local_count) };
    let context = Context {
        locals: locals.iter().copied().map(bytes).collect(),
        label: bytes(request.label),
        is_refined: request.is_refined != 0,
    };
    let text = Text {
        source: bytes(request.source),
        encoding: request.encoding as u8,
        path: &String::from_utf8_lossy(bytes(request.path)),
        first_line: request.first_line as i32,
        context: (request.is_file == 0).then_some(context),
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = worker.spawn_scoped(scope, || lower_text(&text, primitives));
        let worker = worker.map_err(|why| format!("cannot start the parser: {why}"))?;
        worker.join().expect("a panic aborts")
    })
}

fn primitives(operations: &[(&str, &abi::Operation)]) -> Primitives {
    let mut table = String::new();
    for (name, operation) in operations {
        if let Ok(arity) = usize::try_from(operation.arity) {
            let params = vec!["Any operand"; arity].join(", ");
            write!(table, "\nPRIMITIVE({name}, Any, ({params}), RAISES)").expect("it is a String");
        }
    }
    let mut primitives = Primitives::default();
    primitives.read_table(&table).expect("the table is well formed");
    primitives
}
