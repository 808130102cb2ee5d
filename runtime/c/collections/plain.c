/* Hashing, comparing and joining plain values, which needs no Ruby. */
#include "collections.h"

/* Every Integer up to this size is exactly a double. */
#define MAX_EXACT_INTEGER ((int64_t)1 << 53)

static bool is_string(SpValue value) { return sp_is_instance(value, SP_CLASS_ID(STRING)); }
static bool is_array(SpValue value) { return sp_is_instance(value, SP_CLASS_ID(ARRAY)); }

static bool is_number(SpValue value) {
    return sp_fixnum_p(value) || sp_float_p(value) || sp_has_kind(value, SP_KIND_BIGNUM);
}

/* ---- hash and eql? ---- */

Int sp_builtin_hash(Any value) {
    if (!sp_pointer_p(value)) {
        return sp_mix_word(value);
    }
    switch (sp_header(value)->kind) {
    case SP_KIND_STRING:
        return sp_string_hash((SpString *)value);
    case SP_KIND_BIGNUM:
        return sp_mix_word(sp_bignum_hash_code(value));
    case SP_KIND_FLOAT: {
        uint64_t bits;
        memcpy(&bits, &((SpFloat *)value)->value, sizeof bits);
        return sp_mix_word(bits);
    }
    default:
        return sp_mix_word(value);
    }
}

Int sp_hash_combine(Int code, Int part) {
    return sp_mix_word((uint64_t)code * 0x100000001b3 + part);
}

static int64_t array_code(const SpArray *array, int depth) {
    int64_t code = array->size;
    for (int64_t index = 0; index < array->size; index++) {
        SpValue item = array->items[index];
        int64_t part = !sp_pointer_p(item) ? sp_mix_word(item)
                       : is_string(item)   ? sp_text_code((SpString *)item)
                                           : sp_plain_code(item, depth + 1);
        if (part == SP_NEEDS_RUBY) {
            return SP_NEEDS_RUBY;
        }
        code = sp_hash_combine(code, part);
    }
    return code;
}

int64_t sp_plain_code(SpValue value, int depth) {
    if (is_string(value)) {
        return sp_string_hash((SpString *)value);
    }
    if (is_array(value) && depth < SP_MAX_PLAIN_DEPTH) {
        return array_code((SpArray *)value, depth);
    }
    if (!sp_pointer_p(value) || is_number(value)) {
        return sp_builtin_hash(value);
    }
    if (sp_header(value)->kind != SP_KIND_OBJECT && sp_header(value)->kind != SP_KIND_MODULE) {
        return SP_NEEDS_RUBY;
    }
    SpKeyStyle style = sp_key_style(value);
    if (style == SP_KEY_BY_MEMBERS && depth < SP_MAX_PLAIN_DEPTH) {
        return sp_record_code(value, depth);
    }
    return style == SP_KEY_BY_IDENTITY ? sp_mix_word(value) : SP_NEEDS_RUBY;
}

bool sp_is_plain_key(SpValue value, int depth) {
    if (!is_array(value) || depth == SP_MAX_PLAIN_DEPTH) {
        return !sp_pointer_p(value) || is_string(value) ||
               sp_plain_code(value, depth) != SP_NEEDS_RUBY;
    }
    const SpArray *array = (SpArray *)value;
    for (int64_t index = 0; index < array->size; index++) {
        SpValue item = array->items[index];
        if (sp_pointer_p(item) && !sp_is_plain_key(item, depth + 1)) {
            return false;
        }
    }
    return true;
}

static SpValue fixnum_or_undefined(int64_t number) {
    return number == SP_NEEDS_RUBY ? SP_UNDEFINED : sp_fixnum(number);
}

Any sp_plain_hash(Any value) { return fixnum_or_undefined(sp_plain_code(value, 0)); }

static bool arrays_eql(const SpArray *plain, const SpArray *other) {
    if (plain->size != other->size) {
        return false;
    }
    for (int64_t index = 0; index < plain->size; index++) {
        SpValue left = plain->items[index], right = other->items[index];
        if (left != right && !sp_plain_eql(left, right)) {
            return false;
        }
    }
    return true;
}

bool sp_plain_eql(SpValue plain, SpValue other) {
    if (plain == other) {
        return true;
    }
    if (!sp_pointer_p(plain) || !sp_has_kind(other, sp_header(plain)->kind)) {
        return false;
    }
    switch (sp_header(plain)->kind) {
    case SP_KIND_STRING:
        return sp_same_text((SpString *)plain, (SpString *)other);
    case SP_KIND_ARRAY:
        return arrays_eql((SpArray *)plain, (SpArray *)other);
    case SP_KIND_BIGNUM:
        return sp_bignums_equal(plain, other);
    case SP_KIND_FLOAT:
        return sp_float_value(plain) == sp_float_value(other);
    default:
        return sp_key_style(plain) == SP_KEY_BY_MEMBERS && sp_records_eql(plain, other);
    }
}

Any sp_plain_strictly_equal(Any left, Any right) {
    return sp_is_plain_key(left, 0) ? sp_bool(sp_plain_eql(left, right)) : SP_UNDEFINED;
}

Any sp_array_plain_has(Array array, Any wanted) {
    if (!sp_is_plain_key(wanted, 0)) {
        return SP_UNDEFINED;
    }
    for (int64_t index = 0; index < array->size; index++) {
        SpValue item = array->items[index];
        if (item == wanted || (sp_pointer_p(wanted) && sp_plain_eql(wanted, item))) {
            return SP_TRUE;
        }
    }
    return SP_FALSE;
}

/* ---- <=> ---- */

/* Reads a number as a double, unless that would round it. */
static bool exact_double(SpValue value, double *number) {
    if (sp_fixnum_p(value)) {
        *number = (double)sp_fixnum_value(value);
        return __builtin_llabs(sp_fixnum_value(value)) <= MAX_EXACT_INTEGER;
    }
    *number = sp_float_p(value) ? sp_float_value(value) : 0;
    return sp_float_p(value);
}

static int64_t array_order(const SpArray *left, const SpArray *right, int depth) {
    for (int64_t index = 0; index < left->size && index < right->size; index++) {
        int64_t order = sp_plain_order(left->items[index], right->items[index], depth + 1);
        if (order != 0) {
            return order;
        }
    }
    return (left->size > right->size) - (left->size < right->size);
}

int64_t sp_plain_order(SpValue left, SpValue right, int depth) {
    if (sp_fixnum_p(left & right)) {
        return ((int64_t)left > (int64_t)right) - ((int64_t)left < (int64_t)right);
    }
    if (is_string(left) && is_string(right)) {
        return sp_string_compare((SpString *)left, (SpString *)right);
    }
    if (is_array(left) && is_array(right) && depth < SP_MAX_PLAIN_DEPTH) {
        return array_order((SpArray *)left, (SpArray *)right, depth);
    }
    double first, second;
    if (exact_double(left, &first) && exact_double(right, &second)) {
        bool is_ordered = !__builtin_isunordered(first, second);
        return is_ordered ? (first > second) - (first < second) : SP_NEEDS_RUBY;
    }
    if (sp_symbol_p(left) && sp_symbol_p(right)) {
        return sp_symbol_compare(left, right);
    }
    if (sp_is_integer(left) && sp_is_integer(right)) {
        return sp_integer_compare(left, right);
    }
    return SP_NEEDS_RUBY;
}

Any sp_plain_compare(Any left, Any right) {
    return fixnum_or_undefined(sp_plain_order(left, right, 0));
}

Any sp_array_plain_extreme(Array array, Int sign) {
    SpValue best = array->items[0];
    int64_t index = 1;
    if (sp_fixnum_p(best)) {
        /* Flipping every bit reverses the order, so one comparison serves both ways. */
        int64_t flip = sign > 0 ? 0 : -1, greatest = (int64_t)best ^ flip;
        for (; index < array->size && sp_fixnum_p(array->items[index]); index++) {
            int64_t item = (int64_t)array->items[index] ^ flip;
            greatest = item > greatest ? item : greatest;
        }
        best = greatest ^ flip;
    }
    for (; index < array->size; index++) {
        SpValue item = array->items[index];
        int64_t order = sp_plain_order(item, best, 0);
        if (order == SP_NEEDS_RUBY) {
            return SP_UNDEFINED;
        }
        best = order * sign > 0 ? item : best;
    }
    return best;
}

/* ---- == ---- */

static SpValue equal_at_depth(SpValue left, SpValue right, int depth);

static SpValue arrays_equal(const SpArray *left, const SpArray *right, int depth) {
    if (left->size != right->size) {
        return SP_FALSE;
    }
    if (left->size > 8 && memcmp(left->items, right->items, left->size * sizeof(SpValue)) == 0) {
        return SP_TRUE;
    }
    SpValue verdict = depth < SP_MAX_PLAIN_DEPTH ? SP_TRUE : SP_UNDEFINED;
    for (int64_t index = 0; index < left->size && verdict == SP_TRUE; index++) {
        if (left->items[index] != right->items[index]) {
            verdict = equal_at_depth(left->items[index], right->items[index], depth + 1);
        }
    }
    return verdict;
}

static bool has_plain_class(SpValue value) {
    return !sp_pointer_p(value) || is_string(value) || is_array(value) || is_number(value);
}

static SpValue equal_at_depth(SpValue left, SpValue right, int depth) {
    if (left == right) {
        return SP_TRUE;
    }
    if (sp_fixnum_p(left & right) || sp_symbol_p(left)) {
        return SP_FALSE;
    }
    if (is_string(left) && is_string(right)) {
        return sp_bool(sp_strings_equal((SpString *)left, (SpString *)right));
    }
    if (is_array(left) && is_array(right)) {
        return arrays_equal((SpArray *)left, (SpArray *)right, depth);
    }
    if (is_number(left) && is_number(right)) {
        int64_t order = sp_plain_order(left, right, depth);
        return order == SP_NEEDS_RUBY ? SP_UNDEFINED : sp_bool(order == 0);
    }
    return has_plain_class(left) && has_plain_class(right) ? SP_FALSE : SP_UNDEFINED;
}

Any sp_plain_equal(Any left, Any right) { return equal_at_depth(left, right, 0); }

Any sp_array_plain_index(Array array, Any wanted) {
    for (int64_t index = 0; index < array->size; index++) {
        SpValue item = array->items[index];
        if (item != wanted && sp_fixnum_p(item & wanted)) {
            continue;
        }
        SpValue verdict = equal_at_depth(item, wanted, 0);
        if (verdict != SP_FALSE) {
            return verdict == SP_TRUE ? sp_fixnum(index) : SP_UNDEFINED;
        }
    }
    return SP_NIL;
}

/* ---- sum ---- */

Any sp_array_fixnum_sum(Array array) {
    __int128 sum = 0;
    SpValue tags = 1;
    for (int64_t index = 0; index < array->size && sp_fixnum_p(tags); index++) {
        tags &= array->items[index];
        sum += sp_fixnum_value(array->items[index]);
    }
    bool fits = sp_fixnum_p(tags) && sum >= SP_FIXNUM_MIN && sum <= SP_FIXNUM_MAX;
    return fits ? sp_fixnum((int64_t)sum) : SP_UNDEFINED;
}

/* ---- join ---- */

/* A guess at the text of a number or a Symbol. */
enum { USUAL_ITEM_SIZE = 6 };

/* The item's text, or NULL if finding it needs Ruby. */
static SpString *item_text(SpValue item) {
    if (sp_has_kind(item, SP_KIND_STRING)) {
        return (SpString *)item;
    }
    if (sp_fixnum_p(item)) {
        return sp_integer_to_string(item, 10);
    }
    return sp_symbol_p(item) ? sp_symbol_to_string(item) : NULL;
}

Any sp_array_plain_join(Array array, Any separator) {
    SpString *between = separator == SP_NIL ? NULL : (SpString *)separator;
    int64_t size = between == NULL ? 0 : between->size * array->size;
    for (int64_t index = 0; index < array->size; index++) {
        SpValue item = array->items[index];
        if (sp_has_kind(item, SP_KIND_STRING)) {
            size += ((SpString *)item)->size;
        } else if (sp_fixnum_p(item) || sp_symbol_p(item)) {
            size += USUAL_ITEM_SIZE;
        } else {
            return SP_UNDEFINED;
        }
    }

    SpString *joined = sp_empty_string(size, SP_ENCODING_US_ASCII);
    for (int64_t index = 0; index < array->size; index++) {
        SpString *text = item_text(array->items[index]);
        if (index == 0) {
            sp_string_set_encoding(joined, sp_encoding_of(text));
        } else if (between != NULL && !sp_string_try_append(joined, between)) {
            return SP_UNDEFINED;
        }
        if (!sp_string_try_append(joined, text)) {
            return SP_UNDEFINED;
        }
    }
    return (SpValue)joined;
}
