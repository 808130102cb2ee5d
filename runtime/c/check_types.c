/* The assertion that --check-types puts after each value that the optimiser proved a fact of. */
#include "runtime.h"

/* The bits of Kinds in mir/src/proof/mod.rs. */
enum {
    NIL,
    FALSE,
    TRUE,
    UNDEFINED,
    FIXNUM,
    BIGNUM,
    FLOAT,
    SYMBOL,
    STRING,
    ARRAY,
    HASH,
    PROC,
    OTHER
};

static int heap_kind_bit(SpValue value) {
    switch (sp_header(value)->kind) {
    case SP_KIND_BIGNUM:
        return BIGNUM;
    case SP_KIND_STRING:
        return STRING;
    case SP_KIND_ARRAY:
        return ARRAY;
    case SP_KIND_HASH:
        return HASH;
    case SP_KIND_PROC:
        return PROC;
    default:
        return OTHER;
    }
}

static int kind_bit(SpValue value) {
    if (sp_fixnum_p(value)) {
        return FIXNUM;
    }
    if (sp_float_p(value)) {
        return FLOAT;
    }
    if (sp_symbol_p(value)) {
        return SYMBOL;
    }
    switch (value) {
    case SP_NIL:
        return NIL;
    case SP_FALSE:
        return FALSE;
    case SP_TRUE:
        return TRUE;
    case SP_UNDEFINED:
        return UNDEFINED;
    default:
        return heap_kind_bit(value);
    }
}

/* The object may have gained a singleton class since the proof, so its real class counts too. */
static bool has_class(SpValue object, uint64_t class_id) {
    return sp_header(object)->class_id == class_id ||
           sp_instance_class_id(sp_class_of(object)) == class_id;
}

/* `class_id` is SP_CLASS_ID_HIDDEN if no class was proved. */
SpValue sp_check_proof(SpValue value, uint64_t kinds, uint64_t class_id, int64_t low,
                       int64_t high) {
    if (value == SP_UNWIND) {
        return SP_NIL;
    }
    int bit = kind_bit(value);
    bool holds = kinds >> bit & 1;
    if (bit == FIXNUM) {
        holds &= sp_fixnum_value(value) >= low && sp_fixnum_value(value) <= high;
    }
    if (bit >= STRING && class_id != SP_CLASS_ID_HIDDEN) {
        holds &= has_class(value, class_id);
    }
    if (!holds) {
        sp_proof_failed(value);
    }
    return SP_NIL;
}
