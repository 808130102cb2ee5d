/* Strings as sequences of characters: validity, length, and positions. */
#include "text.h"

enum { BLOCK_BYTES = 32 };

static inline bool is_trail_byte(uint8_t byte) { return (byte & 0xc0) == 0x80; }

static inline bool is_ascii_block(const uint8_t *at) {
    uint64_t front = sp_load_word(at) | sp_load_word(at + 8);
    return !((front | sp_load_word(at + 16) | sp_load_word(at + 24)) & SP_HIGH_BITS);
}

static inline const uint8_t *skip_ascii(const uint8_t *at, const uint8_t *end) {
    while (end - at >= BLOCK_BYTES && is_ascii_block(at)) {
        at += BLOCK_BYTES;
    }
    while (end - at >= 8 && !(sp_load_word(at) & SP_HIGH_BITS)) {
        at += 8;
    }
    while (at < end && *at < 0x80) {
        at++;
    }
    return at;
}

static const uint8_t *skip_valid(uint8_t encoding, const uint8_t *at, const uint8_t *end) {
    if (sp_is_single_byte(encoding)) {
        return encoding == SP_ENCODING_US_ASCII ? skip_ascii(at, end) : end;
    }
    bool utf8 = sp_is_utf8(encoding);
    while (at < end) {
        bool is_pair =
            utf8 && end - at > 1 && at[0] >= 0xc2 && at[0] < 0xe0 && is_trail_byte(at[1]);
        int size = is_pair ? 2 : sp_measure_char(encoding, at, end);
        if (size <= 0) {
            break;
        }
        at = sp_extends_ascii(encoding) ? skip_ascii(at + size, end) : at + size;
    }
    return at;
}

SpCodeRange sp_scan_code_range(SpString *string) {
    uint8_t encoding = sp_encoding_of(string);
    const uint8_t *at = string->bytes, *end = sp_string_end(string);
    if (sp_extends_ascii(encoding) && (at = skip_ascii(at, end)) == end) {
        return string->header.second = SP_RANGE_ASCII;
    }
    bool valid = skip_valid(encoding, at, end) == end;
    return string->header.second = valid ? SP_RANGE_VALID : SP_RANGE_BROKEN;
}

Bool sp_is_string_ascii(String string) { return sp_all_ascii(string); }
Bool sp_is_string_valid(String string) { return sp_code_range(string) != SP_RANGE_BROKEN; }

Int sp_string_valid_size(String string, Int offset) {
    const uint8_t *start = string->bytes + offset;
    return skip_valid(sp_encoding_of(string), start, sp_string_end(string)) - start;
}

static int begun_size(SpString *string, int64_t offset) {
    return -sp_measure_char(sp_encoding_of(string), string->bytes + offset, sp_string_end(string));
}

Int sp_string_invalid_size(String string, Int offset) {
    int begun = begun_size(string, offset);
    return begun > 0 ? begun : sp_char_at(string, offset).size;
}

Bool sp_is_string_cut_short(String string, Int offset) {
    return offset + begun_size(string, offset) == string->size;
}

Int sp_string_char_size(String string, Int offset) { return sp_char_at(string, offset).size; }

Int sp_string_code_at(String string, Int offset) {
    uint32_t code = sp_char_at(string, offset).code;
    return code == SP_NO_CODE ? -1 : (Int)code;
}

/* ---- Counting ---- */

static inline bool is_valid_utf8(SpString *string) {
    return sp_is_utf8(sp_encoding_of(string)) && sp_code_range(string) == SP_RANGE_VALID;
}

static inline int count_lead_bytes(uint64_t word) { return sp_count_high_bits(~word | word << 1); }

/* The C compiler makes vector instructions of this. */
static inline uint8_t count_lead_bytes_in_block(const uint8_t *block) {
    uint8_t count = 0;
    for (int i = 0; i < BLOCK_BYTES; i++) {
        count += !is_trail_byte(block[i]);
    }
    return count;
}

/* The number of characters that start from `offset` up to `limit`. */
static int64_t count_chars(SpString *string, int64_t offset, int64_t limit) {
    int64_t count = 0;
    if (!is_valid_utf8(string)) {
        for (; offset < limit; count++) {
            offset += sp_char_at(string, offset).size;
        }
        return count;
    }
    for (; limit - offset >= BLOCK_BYTES; offset += BLOCK_BYTES) {
        count += count_lead_bytes_in_block(string->bytes + offset);
    }
    for (; limit - offset >= 8; offset += 8) {
        count += count_lead_bytes(sp_load_word(string->bytes + offset));
    }
    for (; offset < limit; offset++) {
        count += !is_trail_byte(string->bytes[offset]);
    }
    return count;
}

/* The offset `count` characters after `offset`, or -1 if that is past the end. */
static int64_t skip_chars(SpString *string, int64_t offset, int64_t count) {
    if (is_valid_utf8(string)) {
        for (; count >= 8 && string->size - offset >= 8; offset += 8) {
            count -= count_lead_bytes(sp_load_word(string->bytes + offset));
        }
        for (; offset < string->size; offset++) {
            if (!is_trail_byte(string->bytes[offset]) && count-- == 0) {
                return offset;
            }
        }
    }
    for (; count > 0 && offset < string->size; count--) {
        offset += sp_char_at(string, offset).size;
    }
    return count == 0 ? offset : -1;
}

/* The last position that was looked up in a long UTF-8 String, and how much of it was counted.
 * With it, a loop over the indices of such a String takes linear time. Appending keeps it true. */
typedef struct Cursor {
    const SpString *string;
    int64_t index;
    int64_t offset;
    int64_t counted_size;
    int64_t counted_length;
} Cursor;

enum { CURSOR_COUNT = 8, CURSOR_MIN_SIZE = 128 };

/* Returns NULL for a String that gets no cursor. */
static inline Cursor *cursor_of(SpString *string) {
    static Cursor cursors[CURSOR_COUNT];
    if (string->size < CURSOR_MIN_SIZE || !is_valid_utf8(string)) {
        return NULL;
    }
    Cursor *cursor = &cursors[(uintptr_t)string / sizeof *string % CURSOR_COUNT];
    if (cursor->string != string || !(string->header.flags & SP_FLAG_INDEXED)) {
        *cursor = (Cursor){.string = string};
        string->header.flags |= SP_FLAG_INDEXED;
    }
    return cursor;
}

static int64_t length_of_wide(SpString *string) {
    Cursor *cursor = cursor_of(string);
    if (cursor == NULL) {
        return count_chars(string, 0, string->size);
    }
    cursor->counted_length += count_chars(string, cursor->counted_size, string->size);
    cursor->counted_size = string->size;
    return cursor->counted_length;
}

Int sp_string_length(String string) {
    return sp_bytewise(string) ? string->size : length_of_wide(string);
}

Int sp_string_offset_of(String string, Int index) {
    if (sp_bytewise(string)) {
        return index <= string->size ? index : -1;
    }
    Cursor *cursor = cursor_of(string);
    if (cursor == NULL) {
        return skip_chars(string, 0, index);
    }
    if (index < cursor->index - cursor->index / 8) {
        cursor->index = cursor->offset = 0;
    }
    while (cursor->index > index) {
        cursor->index -= !is_trail_byte(string->bytes[--cursor->offset]);
    }
    int64_t offset = skip_chars(string, cursor->offset, index - cursor->index);
    if (offset >= 0) {
        cursor->index = index;
        cursor->offset = offset;
    }
    return offset;
}

Int sp_string_index_of(String string, Int offset) {
    if (sp_bytewise(string)) {
        return offset;
    }
    Cursor *cursor = cursor_of(string);
    if (cursor == NULL || (offset < string->size && is_trail_byte(string->bytes[offset]))) {
        return count_chars(string, 0, offset);
    }
    cursor->index += offset >= cursor->offset ? count_chars(string, cursor->offset, offset)
                                              : -count_chars(string, offset, cursor->offset);
    cursor->offset = offset;
    return cursor->index;
}

/* An offset at or before `offset` at which a character surely starts. */
static int64_t earlier_boundary(SpString *string, int64_t offset) {
    uint8_t encoding = sp_encoding_of(string);
    int unit = sp_unit_size(encoding);
    if (unit > 1) {
        offset -= offset % unit;
        bool in_pair = unit == 2 && offset >= 2 && sp_char_at(string, offset - 2).size == 4;
        return in_pair ? offset - 2 : offset;
    }
    if (sp_is_utf8(encoding)) {
        for (int back = 0; back < 3 && offset > 0 && is_trail_byte(string->bytes[offset]); back++) {
            offset--;
        }
        return offset;
    }
    /* In no encoding is a byte below '0' part of a longer character. */
    while (offset > 0 && string->bytes[offset] >= '0') {
        offset--;
    }
    return offset;
}

Int sp_string_char_start(String string, Int offset) {
    if (offset >= string->size || string->header.second == SP_RANGE_ASCII ||
        sp_is_single_byte(sp_encoding_of(string))) {
        return offset;
    }
    int64_t start = earlier_boundary(string, offset);
    for (int64_t next = start; next <= offset; next += sp_char_at(string, next).size) {
        start = next;
    }
    return start;
}

/* ---- Substrings ---- */

Any sp_string_slice(String string, Int index, Int length) {
    if (index < 0) {
        index += sp_string_length(string);
    }
    int64_t start = index < 0 || length < 0 ? -1 : sp_string_offset_of(string, index);
    if (start < 0) {
        return SP_NIL;
    }
    int64_t end = -1;
    if (length < string->size - start) {
        end = sp_bytewise(string) ? start + length : skip_chars(string, start, length);
    }
    return (SpValue)sp_string_piece(string, start, (end < 0 ? string->size : end) - start);
}

static __attribute__((noinline)) SpValue char_by_slicing(SpString *string, int64_t index) {
    SpValue piece = sp_string_slice(string, index, 1);
    return piece == SP_NIL || ((String)piece)->size == 0 ? SP_NIL : piece;
}

Any sp_string_char(String string, Int index) {
    if (string->header.second != SP_RANGE_ASCII || (uint64_t)index >= (uint64_t)string->size) {
        return char_by_slicing(string, index);
    }
    return (SpValue)sp_ascii_char(string->bytes[index], sp_encoding_of(string));
}
