/* The storage of Strings: making, sharing, growing and changing them. */
#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define SIXTEEN_FROM(n)                                                                            \
    n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8, n + 9, n + 10, n + 11, n + 12,      \
        n + 13, n + 14, n + 15

const uint8_t sp_ascii_bytes[128] = {SIXTEEN_FROM(0),  SIXTEEN_FROM(16), SIXTEEN_FROM(32),
                                     SIXTEEN_FROM(48), SIXTEEN_FROM(64), SIXTEEN_FROM(80),
                                     SIXTEEN_FROM(96), SIXTEEN_FROM(112)};

SpValue sp_string_literal(const uint8_t *bytes, uint64_t size, uint64_t encoding) {
    return (SpValue)sp_borrowing_string(bytes, size, encoding);
}

SpString *sp_try_large_string(int64_t capacity, uint8_t encoding) {
    size_t granted;
    uint8_t *bytes = sp_allocate_buffer(capacity, &granted);
    if (bytes == NULL) {
        return NULL;
    }
    SpString *string = sp_borrowing_string(bytes, 0, encoding);
    string->capacity = granted;
    return string;
}

SpString *sp_large_string(int64_t capacity, uint8_t encoding) {
    SpString *string = sp_try_large_string(capacity, encoding);
    if (string == NULL) {
        sp_out_of_memory();
    }
    return string;
}

Any sp_check_allocatable(Int bytes) {
    enum { SURE_BYTES = 1 << 24 };
    if (bytes > SURE_BYTES && sp_allocate_buffer(bytes, NULL) == NULL) {
        return sp_raise("NoMemoryError", "failed to allocate memory");
    }
    return SP_NIL;
}

static inline SpString *copied_string(const uint8_t *bytes, size_t size, uint8_t encoding) {
    SpString *string = sp_empty_string(size, encoding);
    sp_copy_bytes(string->bytes, bytes, size);
    string->size = size;
    return string;
}

SpString *sp_new_string(const void *bytes, size_t size, uint8_t encoding) {
    return copied_string(bytes, size, encoding);
}

SpString *sp_new_string_c(const char *text) {
    return sp_new_string(text, strlen(text), SP_ENCODING_UTF_8);
}

SpString *sp_new_ascii_string(const void *bytes, size_t size) {
    SpString *string = copied_string(bytes, size, SP_ENCODING_US_ASCII);
    string->header.second = SP_RANGE_ASCII;
    return string;
}

SpString *sp_take_native_string(SpNativeBytes text, uint8_t encoding) {
    SpString *string = sp_new_string(text.bytes, text.size, encoding);
    if (text.size > 0) {
        free(text.bytes);
    }
    return string;
}

const char *sp_string_to_c(const SpString *string) {
    SpString *copy = sp_large_string(string->size + 1, SP_ENCODING_BINARY);
    sp_append_bytes(copy, string->bytes, string->size);
    sp_append_byte(copy, '\0');
    return (const char *)copy->bytes;
}

String sp_string_with_capacity(Int capacity, Int encoding) {
    SpString *string = capacity > SP_INLINE_BYTES ? sp_try_large_string(capacity, encoding) : NULL;
    return string ? string : sp_empty_string(capacity > SP_INLINE_BYTES ? 0 : capacity, encoding);
}

void sp_string_grow(SpString *string, int64_t capacity) {
    int64_t roomy = capacity > string->size ? string->size * 2 : 0;
    roomy = roomy > 48 ? roomy : 48;
    capacity = capacity > roomy ? capacity : roomy;
    bool may_extend = string->capacity > SP_INLINE_BYTES;
    size_t granted = may_extend ? sp_extend_buffer(string->bytes, capacity) : 0;
    if (granted > 0) {
        string->capacity = granted;
        return;
    }
    uint8_t *bytes = sp_allocate_buffer(capacity, &granted);
    if (bytes == NULL) {
        sp_out_of_memory();
    }
    sp_copy_bytes(bytes, string->bytes, string->size);
    string->bytes = bytes;
    string->capacity = granted;
    sp_touch(&string->header);
}

/* ---- Copies and pieces ---- */

/* Sharing costs the source a copy at its next change, and keeps all its bytes alive. So it is for
 * large parts, and for tails, which a loop that eats a String from the front takes. */
static inline bool worth_sharing(const SpString *source, int64_t offset, int64_t size) {
    return size > SP_INLINE_BYTES && (size >= source->size / 4 || offset + size == source->size);
}

String sp_string_piece(String source, Int offset, Int size) {
    if (size == 1 && source->bytes[offset] < 0x80 && sp_extends_ascii(sp_encoding_of(source))) {
        return sp_ascii_char(source->bytes[offset], sp_encoding_of(source));
    }
    SpString *piece;
    if (worth_sharing(source, offset, size)) {
        source->capacity = 0;
        piece = sp_borrowing_string(source->bytes + offset, size, sp_encoding_of(source));
    } else {
        piece = copied_string(source->bytes + offset, size, sp_encoding_of(source));
    }
    SpCodeRange range = source->header.second;
    piece->header.second = range == SP_RANGE_ASCII || size == source->size ? range : 0;
    return piece;
}

String sp_string_copy(String string) {
    /* A copy of next to nothing is about to be filled. */
    if (string->size <= 1) {
        SpString *copy = sp_empty_string(32, sp_encoding_of(string));
        sp_append_bytes(copy, string->bytes, string->size);
        return copy;
    }
    return sp_string_piece(string, 0, string->size);
}

SpString *sp_frozen_copy(SpString *string) {
    SpString *copy = sp_string_piece(string, 0, string->size);
    copy->header.flags |= SP_FLAG_FROZEN;
    return copy;
}

Any sp_string_frozen_copy(String string) {
    bool reusable =
        (string->header.flags & SP_FLAG_FROZEN) && string->header.class_id == SP_CLASS_ID(STRING);
    return (SpValue)(reusable ? string : sp_frozen_copy(string));
}

/* ---- Joining ---- */

/* The code range of two pieces of text in one encoding, side by side. */
static inline SpCodeRange joint_range(SpCodeRange left, SpCodeRange right) {
    if (left == SP_RANGE_ASCII) {
        return right;
    }
    bool valid = left == SP_RANGE_VALID && (right == SP_RANGE_ASCII || right == SP_RANGE_VALID);
    return valid ? SP_RANGE_VALID : SP_RANGE_UNKNOWN;
}

static inline void append_in_same_encoding(SpString *string, SpString *other) {
    SpCodeRange range = string->size == 0 ? SP_RANGE_ASCII : string->header.second;
    if (range != SP_RANGE_UNKNOWN) {
        range = joint_range(range, sp_code_range(other));
    }
    sp_append_bytes(string, other->bytes, other->size);
    string->header.second = range;
}

static __attribute__((noinline)) bool append_in_other_encoding(SpString *string, SpString *other) {
    int encoding = sp_string_joint_encoding(string, other);
    if (encoding >= 0 && other->size > 0) {
        string->header.first = encoding;
        append_in_same_encoding(string, other);
    }
    return encoding >= 0;
}

static inline bool append_if_compatible(SpString *string, SpString *other) {
    if (sp_encoding_of(string) != sp_encoding_of(other)) {
        return append_in_other_encoding(string, other);
    }
    append_in_same_encoding(string, other);
    return true;
}

Bool sp_string_try_append(String string, String other) {
    return !(string->header.flags & SP_FLAG_FROZEN) && append_if_compatible(string, other);
}

Any sp_string_append(String string, String other) {
    return append_if_compatible(string, other) ? SP_NIL : sp_string_check_compatible(string, other);
}

bool sp_append_piece(SpString *string, SpString *source, int64_t offset, int64_t size) {
    if (sp_encoding_of(string) != sp_encoding_of(source)) {
        return sp_string_append(string, sp_string_piece(source, offset, size)) != SP_UNWIND;
    }
    bool ascii = (string->size == 0 || string->header.second == SP_RANGE_ASCII) &&
                 source->header.second == SP_RANGE_ASCII;
    sp_append_bytes(string, source->bytes + offset, size);
    string->header.second = ascii ? SP_RANGE_ASCII : SP_RANGE_UNKNOWN;
    return true;
}

Any sp_string_append_piece(String string, String other, Int offset, Int size) {
    return sp_append_piece(string, other, offset, size) ? SP_NIL : SP_UNWIND;
}

static __attribute__((noinline)) SpValue append_each(SpString *result, const String *parts,
                                                     uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        if (sp_string_append(result, parts[i]) == SP_UNWIND) {
            return SP_UNWIND;
        }
    }
    return (SpValue)result;
}

SpValue sp_concat(const SpValue *parts, uint64_t count) {
    const String *strings = (const String *)parts;
    uint8_t encoding = count > 0 ? sp_encoding_of(strings[0]) : SP_ENCODING_UTF_8;
    SpCodeRange range = SP_RANGE_ASCII;
    int64_t size = 0;
    /* Whether every part can go in as it is, and leave the encoding alone. */
    bool all_fit = sp_extends_ascii(encoding);
    for (uint64_t i = 0; i < count; i++) {
        const SpString *part = strings[i];
        size += part->size;
        if (part->header.second != SP_RANGE_ASCII) {
            all_fit &= sp_encoding_of(part) == encoding;
            range = joint_range(range, part->header.second);
        }
    }
    SpString *result = sp_empty_string(size, encoding);
    if (!all_fit) {
        return append_each(result, strings, count);
    }
    uint8_t *end = result->bytes;
    result->size = size;
    /* In some encodings, an ASCII byte may finish a broken character. */
    result->header.second = range == SP_RANGE_BROKEN ? SP_RANGE_UNKNOWN : range;
    for (uint64_t i = 0; i < count; i++) {
        int64_t part_size = strings[i]->size;
        sp_copy_bytes(end, strings[i]->bytes, part_size);
        end += part_size;
    }
    return (SpValue)result;
}

String sp_string_plus(String left, String right) {
    if (sp_encoding_of(left) != sp_encoding_of(right)) {
        return (String)sp_concat((SpValue[]){(SpValue)left, (SpValue)right}, 2);
    }
    int64_t left_size = left->size, right_size = right->size;
    SpString *sum = sp_empty_string(left_size + right_size, sp_encoding_of(left));
    uint8_t *bytes = sum->bytes;
    sum->size = left_size + right_size;
    sum->header.second = joint_range(left->header.second, right->header.second);
    sp_copy_bytes(bytes, left->bytes, left_size);
    sp_copy_bytes(bytes + left_size, right->bytes, right_size);
    return sum;
}

void sp_append_char(SpString *string, uint32_t code) {
    if (code < 0x80 && sp_extends_ascii(sp_encoding_of(string))) {
        sp_append_byte(string, code);
        return;
    }
    uint8_t bytes[SP_MAX_CHAR_SIZE];
    sp_append_bytes(string, bytes, sp_encode_char(sp_encoding_of(string), code, bytes));
}

void sp_append_format(SpString *string, const char *format, ...) {
    char text[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sp_append_c(string, text);
}

/* ---- Changes ---- */

static void forget_contents(SpString *string) {
    string->header.second = SP_RANGE_UNKNOWN;
    string->header.flags &= ~SP_FLAG_INDEXED;
}

void sp_string_append_bytes(String string, String other) {
    sp_append_bytes(string, other->bytes, other->size);
}

void sp_string_append_byte(String string, Int byte) {
    bool stays_ascii = string->header.second == SP_RANGE_ASCII && (uint8_t)byte < 0x80;
    sp_append_byte(string, (uint8_t)byte);
    string->header.second = stays_ascii ? SP_RANGE_ASCII : SP_RANGE_UNKNOWN;
}

void sp_string_set_byte(String string, Int offset, Int byte) {
    bool stays_ascii = string->header.second == SP_RANGE_ASCII && (uint8_t)byte < 0x80;
    sp_string_modify(string)[offset] = (uint8_t)byte;
    string->header.second = stays_ascii ? SP_RANGE_ASCII : SP_RANGE_UNKNOWN;
}

void sp_string_set_encoding(String string, Int encoding) {
    bool stays_ascii = string->header.second == SP_RANGE_ASCII && sp_extends_ascii(encoding);
    if (encoding != sp_encoding_of(string) && !stays_ascii) {
        forget_contents(string);
    }
    string->header.first = encoding;
}

void sp_string_replace(String string, String other) {
    if (string == other) {
        return;
    }
    if (worth_sharing(other, 0, other->size)) {
        other->capacity = string->capacity = 0;
        string->bytes = other->bytes;
        string->size = other->size;
        sp_touch(&string->header);
    } else {
        string->size = 0;
        sp_append_bytes(string, other->bytes, other->size);
    }
    forget_contents(string);
    string->header.first = other->header.first;
    string->header.second = other->header.second;
}

void sp_string_keep(String string, Int offset, Int size) {
    if (string->header.second != SP_RANGE_ASCII) {
        forget_contents(string);
    }
    string->size = size;
    if (offset == 0 || size == 0) {
        return;
    }
    if (string->capacity > 0 && size <= SP_INLINE_BYTES) {
        memmove(string->bytes, string->bytes + offset, size);
    } else {
        string->bytes += offset;
        string->capacity -= string->capacity > 0 ? offset : 0;
    }
}

/* For a String that needs new bytes anyway: moves each part once, straight to its place. */
static void move_around_gap(SpString *string, int64_t offset, int64_t size, int64_t gap) {
    int64_t tail = string->size - offset - size, total = offset + gap + tail;
    SpString *moved = sp_large_string(total + total / 4, sp_encoding_of(string));
    memcpy(moved->bytes, string->bytes, offset);
    memcpy(moved->bytes + offset + gap, string->bytes + offset + size, tail);
    string->bytes = moved->bytes;
    string->capacity = moved->capacity;
    sp_touch(&string->header);
}

Any sp_string_splice(String string, Int offset, Int size, String other) {
    int encoding = sp_joint_encoding(string, other);
    if (encoding < 0) {
        return SP_UNWIND;
    }
    other = other == string ? sp_string_copy(other) : other;
    bool stays_ascii = string->header.second == SP_RANGE_ASCII && sp_all_ascii(other);
    int64_t tail = string->size - offset - size;
    if (offset == 0 && other->size == 0) {
        sp_string_keep(string, size, tail);
        return SP_NIL;
    }
    if (string->capacity == 0 && string->size > SP_INLINE_BYTES) {
        move_around_gap(string, offset, size, other->size);
    } else {
        sp_string_extend(string, other->size > size ? other->size - size : 0);
        if (other->size != size) {
            memmove(string->bytes + offset + other->size, string->bytes + offset + size, tail);
        }
    }
    sp_copy_bytes(string->bytes + offset, other->bytes, other->size);
    forget_contents(string);
    string->size = offset + other->size + tail;
    string->header.first = encoding;
    string->header.second = stays_ascii ? SP_RANGE_ASCII : SP_RANGE_UNKNOWN;
    return SP_NIL;
}

Int sp_string_bytesize(String string) { return string->size; }
Int sp_string_byte(String string, Int index) { return string->bytes[index]; }
Int sp_string_encoding(String string) { return sp_encoding_of(string); }

Bool sp_is_string_plain(String string) {
    return string->header.class_id == SP_CLASS_ID(STRING) &&
           !(string->header.flags & SP_FLAG_EXTRAS);
}
