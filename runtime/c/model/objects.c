/* Allocation by class, and the tests that apply to any value. */
#include "model.h"

/* A class's first instances are made before its variables are known, so they get spare slots. */
enum { EARLY_INSTANCES = 8, SPARE_SLOTS = 24 };

Bool sp_is_same(Any left, Any right) { return left == right; }
Bool sp_is_falsy(Any value) { return !sp_truthy_p(value); }
Any sp_literal_range(Any range, Any first, Any last, Any exclude_end) {
    (void)first;
    (void)last;
    (void)exclude_end;
    return range;
}

Bool sp_is_nil(Any value) { return value == SP_NIL; }
Bool sp_is_undefined(Any value) { return value == SP_UNDEFINED; }
Bool sp_is_fixnum(Any value) { return sp_fixnum_p(value); }
Bool sp_is_integer(Any value) { return sp_fixnum_p(value) || sp_has_kind(value, SP_KIND_BIGNUM); }
Bool sp_is_float(Any value) { return sp_float_p(value); }
Bool sp_is_symbol(Any value) { return sp_symbol_p(value); }
Bool sp_is_string(Any value) { return sp_has_kind(value, SP_KIND_STRING); }
Bool sp_is_array(Any value) { return sp_has_kind(value, SP_KIND_ARRAY); }
Bool sp_is_hash(Any value) { return sp_has_kind(value, SP_KIND_HASH); }
Bool sp_is_proc(Any value) { return sp_has_kind(value, SP_KIND_PROC); }

Bool sp_is_immediate(Any value) {
    return !sp_pointer_p(value) || sp_is_float(value) || sp_is_integer(value);
}

Bool sp_is_frozen(Any value) {
    return sp_is_immediate(value) || (sp_header(value)->flags & SP_FLAG_FROZEN);
}

Void sp_set_frozen(Any object) { sp_header(object)->flags |= SP_FLAG_FROZEN; }

Any sp_class_of(Any value) { return (SpValue)sp_lookup_class(value)->real; }

Int sp_address_of(Any value) { return (int64_t)(value & SP_FIXNUM_MAX); }

static SpValue allocate_object(SpModule *klass) {
    /* With the header, an odd number of slots fills whole granules. */
    uint32_t count = klass->slots.used | 1;
    if (klass->instances_seen < EARLY_INSTANCES) {
        klass->instances_seen++;
        count = count + SPARE_SLOTS < SP_MOST_SLOTS ? count + SPARE_SLOTS : SP_MOST_SLOTS;
    }
    if (count < klass->fewest_slots) {
        klass->fewest_slots = count;
    }
    SpObject *object =
        sp_allocate_cell(sizeof *object + count * sizeof(SpValue), klass->id, SP_KIND_OBJECT);
    object->header.first = count;
    memset(object->slots, 0, count * sizeof(SpValue));
    return (SpValue)object;
}

static SpValue with_class(void *object, const SpModule *klass) {
    ((SpHeader *)object)->class_id = klass->id;
    return (SpValue)object;
}

Any sp_allocate(Any klass) {
    SpModule *module = sp_module(klass);
    switch (module->layout) {
    case SP_LAYOUT_OBJECT:
        return allocate_object(module);
    case SP_LAYOUT_ARRAY:
        return with_class(sp_new_array(0), module);
    case SP_LAYOUT_STRING:
        return with_class(sp_new_string("", 0, SP_ENCODING_BINARY), module);
    case SP_LAYOUT_HASH:
        return (SpValue)sp_new_hash(module->id);
    case SP_LAYOUT_MODULE:
        return (SpValue)sp_create_module(module);
    default:
        return SP_CALL_CORE("raise_no_allocator", klass);
    }
}

/* Whether asking for to_ary would certainly run no code and find nothing. */
static bool lacks_to_ary(SpValue value) {
    return sp_lookup(sp_lookup_class(value), SP_SYMBOL("to_ary")).method == NULL &&
           sp_has_core_method(value, SP_SYMBOL("method_missing")) &&
           sp_has_core_method(value, SP_SYMBOL("respond_to?"));
}

Any sp_destructure(Any value) {
    if (sp_is_array(value)) {
        return value;
    }
    SpValue array = SP_NIL;
    if (!lacks_to_ary(value)) {
        array = SP_CALL_CORE("try_convert", value, sp_builtins[SP_BUILTIN_ARRAY],
                             SP_SYMBOL("to_ary"));
    }
    return array == SP_NIL ? sp_array_of(&value, 1) : array;
}

Any sp_main_object(void) { return sp_main; }

Any sp_cell_get(Any cell) { return ((SpCell *)cell)->value; }

Void sp_cell_set(Any cell, Any value) {
    ((SpCell *)cell)->value = value;
    sp_write_barrier(sp_header(cell), value);
}
