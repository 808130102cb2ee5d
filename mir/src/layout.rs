//! The numbers of `runtime/c/include/{value,heap,abi}.h` that generated code relies on.

pub const WORD: i32 = 8;

pub const NONE: u64 = 0;
pub const NIL: u64 = 0x04;
pub const FALSE: u64 = 0x0c;
pub const TRUE: u64 = 0x14;
pub const UNDEFINED: u64 = 0x1c;
pub const SYMBOL_TAG: u64 = 0x24;
pub const FLONUM_TAG: u64 = 2;
pub const FLONUM_BIAS: u64 = (1 << 59) + (2 << 60);
pub const FIXNUM_MAX: i64 = (1 << 62) - 1;
pub const FIXNUM_MIN: i64 = -(1 << 62);

pub const CLASS_ID_HIDDEN: u32 = 0;
pub const CLASS_ID_NEVER: u64 = 1;
pub const SHAPE_KEYWORDS: u64 = 1 << 32;
pub const SPREAD_WORDS: u32 = 8;

pub const fn fixnum(number: i64) -> u64 {
    ((number as u64) << 1) | 1
}

/// The word of a double, if it needs no box.
pub fn flonum(number: f64) -> Option<u64> {
    let word = number.to_bits().wrapping_add(FLONUM_BIAS).rotate_left(4);
    (word & 3 == FLONUM_TAG).then_some(word)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HeapKind {
    Object = 1,
    Array,
    String,
    Hash,
    Proc,
    Cell,
    Float,
    Bignum,
    Module,
    Jump = 11,
}

pub const RANGE_ASCII: usize = 1;

pub mod header {
    pub const CLASS_ID: i32 = 0;
    pub const KIND: i32 = 4;
    pub const FLAGS: i32 = 5;
    pub const FIRST: i32 = 6;
    pub const SECOND: i32 = 7;

    pub const FROZEN: u8 = 1;
    pub const WATCHED: u8 = 2;
    pub const EXTRAS: u8 = 4;
    pub const LAMBDA: u8 = 16;
    /// Of a plain object: its variables were not first set in slot order.
    pub const REORDERED: u8 = 16;
    /// Of a String: the cache of character positions has an entry for it.
    pub const INDEXED: u8 = 16;
    /// Of an Array: its buffer must be copied before a write.
    pub const SHARED: u8 = 32;
}

/// Arrays and Strings start alike.
pub mod sequence {
    pub const SIZE: i32 = 8;
    pub const ITEMS: i32 = 16;
    pub const CAPACITY: i32 = 24;
    pub const INLINE_ITEMS: i32 = 32;
}

pub mod callee {
    pub const CODE: i32 = 8;
    pub const SCOPE: i32 = 24;
    pub const SELF: i32 = 32;
    pub const CAPTURES: i32 = 40;
}

pub mod jump {
    pub const TAG: i32 = 8;
    pub const VALUE: i32 = 16;
}

/// Of a cell, of a boxed Float, and of an object's first slot.
pub const PAYLOAD: i32 = 8;

pub mod thread {
    /// All ones while an interrupt waits.
    pub const STACK_LIMIT: i32 = 0;
    pub const UNWINDING: i32 = 8;
    pub const CALLER_FRAME: i32 = 16;
    pub const OFFERED_FRAME: i32 = 24;
    pub const RUNS: i32 = 32;
    pub const RUN_SIZE: i32 = 16;
}

pub const GRANULE: usize = 16;
pub const SMALL_GRANULES: usize = 16;

pub mod call_flags {
    pub const IMPLICIT: u64 = 1;
    pub const VARIABLE: u64 = 2;
    pub const SEALED: u64 = 4;
}

pub mod ivar_site {
    pub const CLASS_ID: i32 = 8;
    pub const INDEX: i32 = 16;
    pub const OFFSET: i32 = 24;
}

pub mod module {
    pub const VARIABLES: i32 = 16;
    pub const VARIABLE_COUNT: i32 = 24;
    pub const IS_INHERITED: i32 = 32;
}

pub mod global {
    pub const VALUE: i32 = 0;
    pub const IS_HOOKED: i32 = 8;
}

pub mod call_site {
    pub const CLASS_ID: i32 = 8;
    pub const CALLEE: i32 = 16;
}

pub mod class_ref {
    pub const CLASS_ID: i32 = 32;
    pub const MODULE: i32 = 40;
}

pub const NAME_WORDS: usize = 3;
pub const SITE_WORDS: usize = 5;
pub const REF_WORDS: usize = 6;
pub const PREMISE_WORDS: usize = 9;
pub const PREMISE_VALUE: i32 = 64;
pub const REGION_WORDS: u32 = 8;
/// A body's run-once slots follow its descriptor.
pub const BODY_WORDS: u32 = 10;
