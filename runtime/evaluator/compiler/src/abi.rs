//! The runtime's side: `abi.h` and `runtime/c/evaluator/evaluator.h` say what these mean.

use std::ffi::c_char;

pub type Value = u64;

pub const NONE: Value = 0;
pub const NIL: Value = 0x04;
pub const FALSE: Value = 0x0c;
pub const TRUE: Value = 0x14;
pub const UNDEFINED: Value = 0x1c;
pub const FLAG_LAMBDA: u64 = 16;
pub const CALL_IMPLICIT: u64 = 1;
pub const CALL_VARIABLE: u64 = 2;
pub const CALL_SEALED: u64 = 4;

/// The variables that every body starts with. Its slots and its captures follow them.
#[derive(Clone, Copy)]
pub enum Fixed {
    None,
    Nil,
    Unused,
    SelfValue,
    Block,
    Scope,
    IsLambda,
    Count,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text {
    pub bytes: *const u8,
    pub size: usize,
}

#[repr(C)]
pub struct Name {
    pub symbol: Value,
    pub text: Text,
}

#[repr(C)]
pub struct Operation {
    pub name: *const c_char,
    pub function: usize,
    /// Negative for one that is not a primitive.
    pub arity: i64,
}

#[repr(C)]
pub struct Instr {
    pub function: usize,
    pub operands: *const u32,
    pub operand_count: u32,
    pub dest: u32,
    pub place: u32,
    /// One more than its index, or 0.
    pub handler: u32,
    pub data: [u64; 5],
}

#[repr(C)]
pub struct Handler {
    pub kind: u32,
    pub tag: u32,
    pub dest: u32,
    pub target: u32,
    pub parent: u32,
}

#[repr(C)]
pub struct Code {
    pub instrs: *mut Instr,
    pub handlers: *const Handler,
    pub var_count: u32,
    pub slot_count: u32,
    pub most_operands: u32,
}

#[repr(C)]
pub struct Body {
    pub code: usize,
    pub name: *const Name,
    pub path: *const Name,
    pub parent: *const Body,
    pub params: *const Param,
    pub kind: u16,
    pub flags: u16,
    pub line: u32,
    pub required_count: u32,
    pub optional_count: u32,
    pub post_count: u32,
    pub keyword_count: u32,
    pub reflected_count: u32,
    pub capture_count: u32,
    pub owner: Value,
}

#[repr(C)]
pub struct Param {
    pub kind: u64,
    pub name: *const Name,
}

#[repr(C)]
pub struct Request {
    pub source: Text,
    pub path: Text,
    pub first_line: i64,
    pub encoding: u64,
    pub is_file: u64,
    pub is_refined: u64,
    pub label: Text,
    pub locals: *const Text,
    pub local_count: usize,
    pub operations: *const Operation,
    pub operation_count: usize,
    pub main: *const Body,
    pub new_locals: Value,
}

unsafe extern "C" {
    pub static sp_builtins: [Value; 0];

    pub fn sp_intern_names(names: *mut Name, count: usize);
    pub fn sp_new_string(bytes: *const u8, size: usize, encoding: u8) -> Value;
    pub fn sp_frozen_literal(bytes: *const u8, size: usize, encoding: u64) -> Value;
    pub fn sp_bignum_literal(digits: *const u8, size: usize) -> Value;
    pub safe fn sp_box_float(number: f64) -> Value;
    pub fn sp_new_cell(value: Value) -> Value;
    pub fn sp_array_push(array: Value, item: Value);

    pub fn sp_keep_for_good(value: Value) -> Value;
    pub fn sp_new_interpreted_body(description: *const Body) -> *mut Body;
    pub fn sp_set_interpreted_code(body: *mut Body, code: *const Code);
    pub fn sp_new_interpreted_place(body: *const Body, line: u64) -> u32;
}
