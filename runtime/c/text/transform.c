/* New Strings made from old ones: repeated, padded, reversed and advanced. */
#include "text.h"

/* An empty String with room for `count` times `size` bytes and `extra` more, or NULL if it raised.
 */
static SpString *string_for(int64_t count, int64_t size, int64_t extra, uint8_t encoding) {
    int64_t total;
    if (__builtin_mul_overflow(count, size, &total) ||
        __builtin_add_overflow(total, extra, &total) || total >= SP_FIXNUM_MAX) {
        return (String)sp_raise("ArgumentError", "argument too big");
    }
    SpString *string = total > SP_INLINE_BYTES ? sp_try_large_string(total, encoding)
                                               : sp_empty_string(total, encoding);
    return string ? string : (String)sp_raise("NoMemoryError", "failed to allocate memory");
}

/* Appends `size` bytes of `filler` repeated. */
static void append_cycled(SpString *string, const SpString *filler, int64_t size) {
    if (filler->size == 1) {
        sp_append_repeated(string, filler->bytes[0], size);
        return;
    }
    uint8_t *out = sp_string_extend(string, size);
    int64_t done = filler->size < size ? filler->size : size;
    sp_copy_bytes(out, filler->bytes, done);
    for (; done < size; done *= 2) {
        sp_copy_bytes(out + done, out, done < size - done ? done : size - done);
    }
}

String sp_string_repeat(String string, Int count) {
    SpString *result = string_for(count, string->size, 0, sp_encoding_of(string));
    if (result != NULL && count > 0) {
        append_cycled(result, string, count * string->size);
        SpCodeRange range = sp_code_range(string);
        result->header.second = range == SP_RANGE_BROKEN ? SP_RANGE_UNKNOWN : range;
    }
    return result;
}

static void append_filler(SpString *string, SpString *filler, int64_t count) {
    int64_t length = sp_string_length(filler);
    int64_t size = count / length * filler->size + sp_string_offset_of(filler, count % length);
    append_cycled(string, filler, size);
}

String sp_string_pad(String string, String filler, Int before, Int after) {
    int encoding = sp_joint_encoding(string, filler);
    if (encoding < 0) {
        return NULL;
    }
    int64_t widest = sp_bytewise(filler) ? 1 : filler->size < 4 ? filler->size : 4;
    SpString *result = string_for(before + after, widest, string->size, encoding);
    if (result == NULL) {
        return NULL;
    }
    append_filler(result, filler, before);
    sp_append_bytes(result, string->bytes, string->size);
    append_filler(result, filler, after);
    if (sp_code_range(filler) == SP_RANGE_ASCII && sp_encoding_of(string) == encoding) {
        result->header.second =
            string->header.second == SP_RANGE_BROKEN ? 0 : string->header.second;
    }
    return result;
}

String sp_string_reverse(String string) {
    SpString *result = sp_empty_string(string->size, sp_encoding_of(string));
    uint8_t *out = sp_string_extend(result, string->size) + string->size;
    if (sp_bytewise(string)) {
        for (int64_t i = 0; i < string->size; i++) {
            *--out = string->bytes[i];
        }
    } else {
        for (int64_t i = 0, size; i < string->size; i += size) {
            size = sp_char_at(string, i).size;
            sp_copy_bytes(out -= size, string->bytes + i, size);
        }
    }
    result->header.second = string->header.second == SP_RANGE_BROKEN ? 0 : string->header.second;
    return result;
}

String sp_string_normalize(String string, Int form) {
    SpNativeBytes text = sp_native_normalize(string->bytes, string->size, form);
    return sp_take_native_string(text, sp_encoding_of(string));
}

/* ---- String#succ ---- */

typedef enum Class { OTHER, DIGIT, LETTER } Class;

static Class class_of_code(uint8_t encoding, uint32_t code) {
    if (code < 0x80 || code == SP_NO_CODE || sp_is_single_byte(encoding)) {
        return sp_is_digit(code) ? DIGIT : sp_is_letter(code) ? LETTER : OTHER;
    }
    bool letter = !sp_is_unicode(encoding) || (sp_native_properties(code) & SP_UNICODE_ALPHABETIC);
    return letter ? LETTER : OTHER;
}

/* The nearest code in this direction whose character has `size` bytes, or SP_NO_CODE. */
static uint32_t neighbour(uint8_t encoding, uint32_t code, int size, int direction) {
    /* No encoding has a longer run of invalid codes between characters of one size. */
    enum { LONGEST_GAP = 1 << 16 };
    uint8_t bytes[SP_MAX_CHAR_SIZE];
    for (int tries = size == 1 ? 256 : LONGEST_GAP; tries > 0; tries--) {
        code += direction;
        if (sp_encode_char(encoding, code, bytes) == size) {
            return code;
        }
    }
    return SP_NO_CODE;
}

static void overwrite_char(SpString *string, int64_t offset, uint32_t code) {
    uint8_t bytes[SP_MAX_CHAR_SIZE];
    int size = sp_encode_char(sp_encoding_of(string), code, bytes);
    memcpy(sp_string_modify(string) + offset, bytes, size);
}

typedef enum Step { SKIPPED, ADVANCED, WRAPPED } Step;

/* Moves a letter or digit to the next of its class, or wraps to the first of its run. */
static Step advance_alphanumeric(SpString *string, int64_t offset, uint32_t *carry) {
    uint8_t encoding = sp_encoding_of(string);
    SpChar old = sp_char_at(string, offset);
    Class class = class_of_code(encoding, old.code);
    uint32_t code = old.code;
    for (int gap = 0; class != OTHER && gap < 2 && code != SP_NO_CODE; gap++) {
        code = neighbour(encoding, code, old.size, 1);
        if (class_of_code(encoding, code) == class) {
            overwrite_char(string, offset, code);
            return ADVANCED;
        }
    }
    uint32_t first = old.code;
    while (class != OTHER &&
           class_of_code(encoding, code = neighbour(encoding, first, old.size, -1)) == class) {
        first = code;
    }
    if (first == old.code) {
        return SKIPPED;
    }
    overwrite_char(string, offset, first);
    *carry = class == DIGIT ? first + 1 : first;
    return WRAPPED;
}

static Step advance_any(SpString *string, int64_t offset) {
    uint8_t encoding = sp_encoding_of(string);
    SpChar old = sp_char_at(string, offset);
    if (old.code == SP_NO_CODE) {
        return SKIPPED;
    }
    uint32_t code = neighbour(encoding, old.code, old.size, 1);
    Step step = code == SP_NO_CODE ? WRAPPED : ADVANCED;
    overwrite_char(string, offset, step == WRAPPED ? neighbour(encoding, -1, old.size, 1) : code);
    return step;
}

static SpString *with_carry(SpString *string, int64_t offset, uint32_t carry) {
    SpString *inserted = sp_empty_string(0, sp_encoding_of(string));
    sp_append_char(inserted, carry);
    sp_string_splice(string, offset, 0, inserted);
    return string;
}

/* A carry does not jump over punctuation from digits to letters, or the other way. */
static bool stops_carry(uint8_t from, uint8_t to) {
    return sp_is_letter(from) ? sp_is_digit(to) : sp_is_digit(from) && sp_is_letter(to);
}

String sp_string_successor(String original) {
    SpString *string = sp_string_copy(original);
    uint32_t carry = 1;
    int64_t wrapped_at = -1;
    Step step = ADVANCED;
    for (int64_t offset = string->size; offset > 0;) {
        offset = sp_string_char_start(string, offset - 1);
        if (step == SKIPPED && wrapped_at >= 0 &&
            stops_carry(string->bytes[wrapped_at], string->bytes[offset])) {
            break;
        }
        if ((step = advance_alphanumeric(string, offset, &carry)) == ADVANCED) {
            return string;
        }
        wrapped_at = step == WRAPPED ? offset : wrapped_at;
    }
    if (wrapped_at >= 0) {
        return with_carry(string, wrapped_at, carry);
    }
    for (int64_t offset = string->size; offset > 0;) {
        offset = sp_string_char_start(string, offset - 1);
        if ((step = advance_any(string, offset)) == ADVANCED) {
            return string;
        }
        wrapped_at = step == WRAPPED ? offset : wrapped_at;
    }
    return string->size == 0 ? string : with_carry(string, wrapped_at < 0 ? 0 : wrapped_at, carry);
}
