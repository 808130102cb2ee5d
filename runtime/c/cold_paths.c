/* Out-of-line forms of what hot generated code does inline. Cold code calls these to stay small. */
#include "runtime.h"

SpValue sp_box_float(double number) { return sp_float(number); }

/* A value that may be a Float travels as a tag, which is a flonum if it is, and a double. */
SpValue sp_join_float(SpValue tag, double number) {
    return sp_flonum_p(tag) ? sp_float(number) : tag;
}

static SpValue keep(SpLiteral *literal, SpValue value) {
    sp_add_roots(&literal->value, 1);
    return literal->value = value;
}

SpValue sp_string_of_literal(SpLiteral *literal) {
    if (literal->value != SP_NONE) {
        return literal->value;
    }
    return keep(literal, sp_frozen_literal(literal->bytes, literal->size, literal->encoding));
}

SpValue sp_bignum_of_literal(SpLiteral *literal) {
    return literal->value ?: keep(literal, sp_bignum_literal(literal->bytes, literal->size));
}

SpValue sp_new_cell(SpValue value) {
    SpCell *cell = sp_allocate_cell(sizeof *cell, SP_CLASS_ID_HIDDEN, SP_KIND_CELL);
    cell->value = value;
    return (SpValue)cell;
}

/* `parts` holds the scope, self and the captures. */
SpValue sp_new_closure(const SpBody *body, uint64_t flags, const SpValue *parts) {
    size_t capture_bytes = body->capture_count * sizeof(SpValue);
    SpProc *proc = sp_allocate_cell(sizeof *proc + capture_bytes, SP_CLASS_ID(PROC), SP_KIND_PROC);
    proc->callee.header.flags |= (uint8_t)flags;
    proc->callee.code = body->code;
    proc->callee.body = body;
    proc->callee.scope = parts[0];
    proc->self = parts[1];
    memcpy(proc->captures, parts + 2, capture_bytes);
    return (SpValue)proc;
}

/* What is left to forward once `required` arguments are taken. */
SpShape sp_forwarded_shape(SpShape shape, uint64_t required) {
    return (uint32_t)shape > required ? shape - required : 0;
}
