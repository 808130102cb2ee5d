/* Finding text in a String, and splitting it there. */
#define _GNU_SOURCE
#include "text.h"

static inline bool starts_char(SpString *string, int64_t offset) {
    return string->header.second == SP_RANGE_ASCII ||
           sp_string_char_start(string, offset) == offset;
}

/* What is sought is often near, so the first word is searched without a call. */
static inline const uint8_t *find_byte(const uint8_t *at, const uint8_t *end, uint8_t byte) {
    if (end - at >= 8) {
        const uint64_t ones = 0x0101010101010101, word = sp_load_word(at) ^ ones * byte;
        uint64_t zeros = (word - ones) & ~word & SP_HIGH_BITS;
        return zeros != 0 ? at + __builtin_ctzll(zeros) / 8 : memchr(at + 8, byte, end - at - 8);
    }
    for (; at < end; at++) {
        if (*at == byte) {
            return at;
        }
    }
    return NULL;
}

int64_t sp_find_bytes(SpString *string, const SpString *needle, int64_t from) {
    if (needle->size == 0) {
        return from <= string->size ? from : -1;
    }
    while (string->size - from >= needle->size) {
        const uint8_t *at =
            find_byte(string->bytes + from, sp_string_end(string), needle->bytes[0]);
        if (at != NULL && needle->size > 1) {
            at = memmem(at, sp_string_end(string) - at, needle->bytes, needle->size);
        }
        if (at == NULL) {
            break;
        }
        from = at - string->bytes;
        if ((*at < '0' && sp_extends_ascii(sp_encoding_of(string))) || starts_char(string, from)) {
            return from;
        }
        from++;
    }
    return -1;
}

Any sp_string_find(String string, String needle, Int offset) {
    if (sp_joint_encoding(string, needle) < 0) {
        return SP_UNWIND;
    }
    bool broken = sp_code_range(needle) == SP_RANGE_BROKEN;
    int64_t found = broken ? -1 : sp_find_bytes(string, needle, offset);
    return found < 0 ? SP_NIL : sp_fixnum(found);
}

Any sp_string_find_bytes(String string, String needle, Int offset, Int stop) {
    const uint8_t *at = memmem(string->bytes + offset, stop - offset, needle->bytes, needle->size);
    return at == NULL ? SP_NIL : sp_fixnum(at - string->bytes);
}

static inline bool has_bytes_at(SpString *string, SpString *needle, int64_t offset) {
    return needle->size == 0 || (string->bytes[offset] == needle->bytes[0] &&
                                 memcmp(string->bytes + offset, needle->bytes, needle->size) == 0);
}

Any sp_string_find_last(String string, String needle, Int offset) {
    if (sp_joint_encoding(string, needle) < 0) {
        return SP_UNWIND;
    }
    if (sp_code_range(needle) == SP_RANGE_BROKEN) {
        return SP_NIL;
    }
    int64_t last = string->size - needle->size;
    for (offset = offset < last ? offset : last; offset >= 0; offset--) {
        if (needle->size > 0) {
            const uint8_t *found = memrchr(string->bytes, needle->bytes[0], offset + 1);
            if (!found) {
                break;
            }
            offset = found - string->bytes;
        }
        if (has_bytes_at(string, needle, offset) && starts_char(string, offset)) {
            return sp_fixnum(offset);
        }
    }
    return SP_NIL;
}

Any sp_string_starts_with(String string, String prefix) {
    if (sp_joint_encoding(string, prefix) < 0) {
        return SP_UNWIND;
    }
    return sp_bool(prefix->size <= string->size && has_bytes_at(string, prefix, 0) &&
                   starts_char(string, prefix->size));
}

Any sp_string_ends_with(String string, String suffix) {
    if (sp_joint_encoding(string, suffix) < 0) {
        return SP_UNWIND;
    }
    int64_t start = string->size - suffix->size;
    return sp_bool(start >= 0 && has_bytes_at(string, suffix, start) && starts_char(string, start));
}

/* ---- The ends of the text ---- */

static inline bool is_blank(uint32_t code) { return code == 0 || sp_is_space(code); }

/* The character that ends at `end`, which is not 0. */
static inline SpChar char_before(SpString *string, int64_t end) {
    uint8_t last = string->bytes[end - 1];
    if (last < 0x80 && sp_is_utf8(sp_encoding_of(string))) {
        return (SpChar){last, 1};
    }
    return sp_char_at(string, sp_string_char_start(string, end - 1));
}

Int sp_string_text_start(String string) {
    int64_t offset = 0;
    while (offset < string->size) {
        SpChar character = sp_char_at(string, offset);
        if (character.code == SP_NO_CODE && !sp_is_single_byte(sp_encoding_of(string))) {
            return -1;
        }
        if (!is_blank(character.code)) {
            break;
        }
        offset += character.size;
    }
    return offset;
}

Int sp_string_text_end(String string) {
    if (sp_code_range(string) == SP_RANGE_BROKEN) {
        return -1;
    }
    int64_t end = string->size;
    while (end > 0 && is_blank(char_before(string, end).code)) {
        end -= sp_unit_size(sp_encoding_of(string));
    }
    return end;
}

Int sp_string_chomped_size(String string) {
    int64_t end = string->size, unit = sp_unit_size(sp_encoding_of(string));
    end -= end > 0 && char_before(string, end).code == '\n' ? unit : 0;
    end -= end > 0 && char_before(string, end).code == '\r' ? unit : 0;
    return end;
}

/* ---- Splitting ---- */

static inline void push_piece(SpArray *parts, SpString *string, int64_t start, int64_t end) {
    SpValue piece = (SpValue)sp_string_piece(string, start, end - start);
    if (parts->size < parts->capacity) {
        parts->items[parts->size++] = piece;
        sp_touch(&parts->header);
    } else {
        sp_array_push(parts, piece);
    }
}

static inline bool has_room(const SpArray *parts, int64_t limit) {
    return limit <= 0 || parts->size + 1 < limit;
}

/* Adds the rest of the String, and drops empty parts from the end unless there is a limit. */
static SpArray *finish_split(SpArray *parts, SpString *string, int64_t start, int64_t limit) {
    if (string->size > 0 && (limit != 0 || start < string->size)) {
        push_piece(parts, string, start, string->size);
    }
    while (limit == 0 && parts->size > 0 && ((String)parts->items[parts->size - 1])->size == 0) {
        parts->size--;
    }
    return parts;
}

/* The offset of the first character from `offset` on that is not blank, or that is. */
static inline int64_t skip_class(SpString *string, int64_t offset, bool blank) {
    if (sp_extends_ascii(sp_encoding_of(string))) {
        while (offset < string->size && sp_is_space(string->bytes[offset]) == blank) {
            offset++;
        }
        return offset;
    }
    while (offset < string->size && sp_is_space(sp_char_at(string, offset).code) == blank) {
        offset += sp_char_at(string, offset).size;
    }
    return offset;
}

Array sp_string_split_words(String string, Int limit) {
    SpArray *parts = sp_new_array(4);
    int64_t start = skip_class(string, 0, true);
    while (has_room(parts, limit)) {
        int64_t end = skip_class(string, start, false);
        if (end == string->size) {
            break;
        }
        push_piece(parts, string, start, end);
        start = skip_class(string, end, true);
    }
    return finish_split(parts, string, start, limit);
}

static inline int64_t find_separator(SpString *string, const SpString *separator, int64_t start) {
    if (separator->size == 1 && string->header.second == SP_RANGE_ASCII) {
        const uint8_t *at =
            find_byte(string->bytes + start, sp_string_end(string), *separator->bytes);
        return at == NULL ? -1 : at - string->bytes;
    }
    return separator->size > 0 ? sp_find_bytes(string, separator, start)
                               : start + sp_char_at(string, start).size;
}

Array sp_string_split(String string, String separator, Int limit) {
    SpArray *parts = sp_new_array(4);
    int64_t start = 0;
    while (start < string->size && has_room(parts, limit)) {
        int64_t end = find_separator(string, separator, start);
        if (end < 0) {
            break;
        }
        push_piece(parts, string, start, end);
        start = end + separator->size;
    }
    return finish_split(parts, string, start, limit);
}

Array sp_string_chars(String string) {
    SpArray *chars = sp_new_array(sp_string_length(string));
    for (int64_t start = 0, end; start < string->size; start = end) {
        end = start + sp_char_at(string, start).size;
        push_piece(chars, string, start, end);
    }
    return chars;
}

Array sp_string_bytes(String string) {
    SpArray *bytes = sp_new_array(string->size);
    for (int64_t i = 0; i < string->size; i++) {
        bytes->items[i] = sp_fixnum(string->bytes[i]);
    }
    bytes->size = string->size;
    return bytes;
}
