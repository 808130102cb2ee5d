//! The primitives of `intrinsics.def`, and what MIR makes of each.

use crate::ir::Test;
use crate::proof::Kinds;

/// A primitive that lowering expands inline.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Intrinsic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    FixnumToFloat,
    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatDivide,
    FloatNegate,
    FloatAbs,
    FloatSqrt,
    FloatTruncate,
    ArraySize,
    ArrayAt,
    ArrayEntry,
    ArrayPut,
    ArrayPush,
    ArrayPop,
    ArrayShift,
    StringSize,
    StringLength,
    StringByte,
    StringChar,
    StringSetByte,
    SetFrozen,
    SlotAt,
    SlotPut,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Understood {
    Intrinsic(Intrinsic),
    Test(Test),
    Falsy,
    KindOf,
    ClassOf,
    Allocate,
    Destructure,
    HashSize,
    RecordArity,
    FillSlots,
    FillFromKeywords,
    IsCoreMethod,
    LiteralRange,
}

impl Intrinsic {
    /// Whether it works a number out from two Fixnums.
    pub fn is_fixnum_arithmetic(self) -> bool {
        use Intrinsic::*;
        matches!(self, Add | Subtract | Multiply | Divide | Modulo)
            || matches!(self, And | Or | Xor | ShiftLeft | ShiftRight)
    }
}

impl Understood {
    pub fn named(name: &str) -> Option<Understood> {
        let special = match name {
            "is_falsy" => Some(Understood::Falsy),
            "is_kind_of" => Some(Understood::KindOf),
            "class_of" => Some(Understood::ClassOf),
            "hash_size" => Some(Understood::HashSize),
            "record_arity" => Some(Understood::RecordArity),
            "fill_slots" => Some(Understood::FillSlots),
            "record_fill_from" => Some(Understood::FillFromKeywords),
            "is_core_method" => Some(Understood::IsCoreMethod),
            "literal_range" => Some(Understood::LiteralRange),
            "allocate" => Some(Understood::Allocate),
            "destructure" => Some(Understood::Destructure),
            _ => None,
        };
        special
            .or(test_named(name).map(Understood::Test))
            .or(intrinsic_named(name).map(Understood::Intrinsic))
    }
}

fn test_named(name: &str) -> Option<Test> {
    Some(match name {
        "is_same" => Test::Same,
        "is_nil" => Test::Is(Kinds::NIL),
        "is_undefined" => Test::Is(Kinds::UNDEFINED),
        "is_fixnum" => Test::Is(Kinds::FIXNUM),
        "is_integer" => Test::Is(Kinds::INTEGER),
        "is_float" => Test::Is(Kinds::FLOAT),
        "is_symbol" => Test::Is(Kinds::SYMBOL),
        "is_string" => Test::Is(Kinds::STRING),
        "is_array" => Test::Is(Kinds::ARRAY),
        "is_hash" => Test::Is(Kinds::HASH),
        "is_proc" => Test::Is(Kinds::PROC),
        "is_frozen" => Test::Frozen,
        "is_array_locked" => Test::Locked,
        "fixnum_less" => Test::Less,
        "fixnum_less_or_equal" => Test::LessOrEqual,
        "float_equal" => Test::FloatEqual,
        "float_less" => Test::FloatLess,
        "float_less_or_equal" => Test::FloatLessOrEqual,
        _ => return None,
    })
}

fn intrinsic_named(name: &str) -> Option<Intrinsic> {
    Some(match name {
        "fixnum_add" => Intrinsic::Add,
        "fixnum_subtract" => Intrinsic::Subtract,
        "fixnum_multiply" => Intrinsic::Multiply,
        "fixnum_divide" => Intrinsic::Divide,
        "fixnum_modulo" => Intrinsic::Modulo,
        "fixnum_and" => Intrinsic::And,
        "fixnum_or" => Intrinsic::Or,
        "fixnum_xor" => Intrinsic::Xor,
        "fixnum_shift_left" => Intrinsic::ShiftLeft,
        "fixnum_shift_right" => Intrinsic::ShiftRight,
        "fixnum_to_float" => Intrinsic::FixnumToFloat,
        "float_add" => Intrinsic::FloatAdd,
        "float_subtract" => Intrinsic::FloatSubtract,
        "float_multiply" => Intrinsic::FloatMultiply,
        "float_divide" => Intrinsic::FloatDivide,
        "float_negate" => Intrinsic::FloatNegate,
        "float_abs" => Intrinsic::FloatAbs,
        "float_sqrt" => Intrinsic::FloatSqrt,
        "float_truncate" => Intrinsic::FloatTruncate,
        "array_size" => Intrinsic::ArraySize,
        "array_at" => Intrinsic::ArrayAt,
        "array_entry" => Intrinsic::ArrayEntry,
        "array_put" => Intrinsic::ArrayPut,
        "array_push" => Intrinsic::ArrayPush,
        "array_pop" => Intrinsic::ArrayPop,
        "array_shift" => Intrinsic::ArrayShift,
        "string_bytesize" => Intrinsic::StringSize,
        "string_byte" => Intrinsic::StringByte,
        "string_set_byte" => Intrinsic::StringSetByte,
        "string_length" => Intrinsic::StringLength,
        "string_char" => Intrinsic::StringChar,
        "set_frozen" => Intrinsic::SetFrozen,
        "slot_at" => Intrinsic::SlotAt,
        "slot_put" => Intrinsic::SlotPut,

        _ => return None,
    })
}
