/* Encodings, characters, and building or changing Strings from C. */
#ifndef SPINEL_TEXT_H
#define SPINEL_TEXT_H

#include "runtime.h"
#include "spinel_native.h"

#include "../../primitives/text.def"

/* ---- Encodings ---- */

/* How bytes form characters. Those before SP_SCHEME_DUMMY extend ASCII. */
typedef enum SpScheme {
    SP_SCHEME_SINGLE_BYTE,
    SP_SCHEME_ASCII,
    SP_SCHEME_UTF_8,
    SP_SCHEME_CESU_8,
    SP_SCHEME_EUC,
    SP_SCHEME_EUC_JP,
    SP_SCHEME_EUC_TW,
    SP_SCHEME_SHIFT_JIS,
    SP_SCHEME_DOUBLE_BYTE,
    SP_SCHEME_GB18030,
    SP_SCHEME_MULE,
    SP_SCHEME_DUMMY,
    SP_SCHEME_UTF_16BE,
    SP_SCHEME_UTF_16LE,
    SP_SCHEME_UTF_32BE,
    SP_SCHEME_UTF_32LE
} SpScheme;

extern const uint8_t sp_schemes[SP_ENCODING_COUNT];

static inline bool sp_extends_ascii(uint8_t encoding) {
    return sp_schemes[encoding] < SP_SCHEME_DUMMY;
}

static inline bool sp_is_utf8(uint8_t encoding) { return sp_schemes[encoding] == SP_SCHEME_UTF_8; }

static inline bool sp_is_unicode(uint8_t encoding) {
    SpScheme scheme = sp_schemes[encoding];
    return scheme == SP_SCHEME_UTF_8 || scheme == SP_SCHEME_CESU_8 || scheme > SP_SCHEME_DUMMY;
}

static inline bool sp_is_single_byte(uint8_t encoding) {
    return sp_schemes[encoding] <= SP_SCHEME_ASCII || sp_schemes[encoding] == SP_SCHEME_DUMMY;
}

/* The size of the smallest character. */
static inline int sp_unit_size(uint8_t encoding) {
    SpScheme scheme = sp_schemes[encoding];
    return scheme >= SP_SCHEME_UTF_32BE ? 4 : scheme >= SP_SCHEME_UTF_16BE ? 2 : 1;
}

const char *sp_encoding_name_c(uint8_t encoding);
/* The name as messages show it: "BINARY (ASCII-8BIT)". */
const char *sp_encoding_label(uint8_t encoding);
const char *sp_encoding_iconv_name(uint8_t encoding);

/* ---- Characters ---- */

enum { SP_MAX_CHAR_SIZE = 6 };
#define SP_NO_CODE UINT32_MAX

/* The size of the character at `at`, which is before `end`. If there is none, minus the number of
 * bytes that could still begin one, which may be 0. */
int sp_measure_char(uint8_t encoding, const uint8_t *at, const uint8_t *end);

/* A character, or the smallest piece of invalid text, whose code is SP_NO_CODE. */
typedef struct SpChar {
    uint32_t code;
    int size;
} SpChar;

SpChar sp_decode_wide_char(uint8_t encoding, const uint8_t *at, const uint8_t *end);

static inline SpChar sp_decode_char(uint8_t encoding, const uint8_t *at, const uint8_t *end) {
    if (*at < 0x80 && sp_extends_ascii(encoding)) {
        return (SpChar){*at, 1};
    }
    return sp_decode_wide_char(encoding, at, end);
}

/* Returns the size, or 0 if the encoding has no such character. */
int sp_encode_char(uint8_t encoding, uint32_t code, uint8_t out[SP_MAX_CHAR_SIZE]);
/* Writes any code below 2**31 in the form of UTF-8, and returns the size. */
int sp_encode_utf8(uint32_t code, uint8_t out[SP_MAX_CHAR_SIZE]);
bool sp_is_printable(uint8_t encoding, uint32_t code);

static inline bool sp_is_space(int code) { return code == ' ' || (code >= '\t' && code <= '\r'); }
static inline bool sp_is_digit(int code) { return code >= '0' && code <= '9'; }
static inline bool sp_is_upper(int code) { return code >= 'A' && code <= 'Z'; }
static inline bool sp_is_lower(int code) { return code >= 'a' && code <= 'z'; }
static inline bool sp_is_letter(int code) { return sp_is_upper(code) || sp_is_lower(code); }

/* The value of a digit in any radix, or 36. */
static inline int sp_digit_value(int code) {
    return sp_is_digit(code) ? code - '0' : sp_is_letter(code) ? (code | 0x20) - 'a' + 10 : 36;
}

/* ---- Eight bytes at a time ---- */

#define SP_HIGH_BITS 0x8080808080808080

static inline uint64_t sp_load_word(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* How many of the bytes have their high bit set. */
static inline int sp_count_high_bits(uint64_t word) {
    return ((word & SP_HIGH_BITS) >> 7) * 0x0101010101010101 >> 56;
}

/* ---- Reading Strings ---- */

static inline uint8_t sp_encoding_of(const SpString *string) { return string->header.first; }
static inline uint8_t *sp_string_end(const SpString *string) {
    return string->bytes + string->size;
}

static inline SpChar sp_char_at(const SpString *string, int64_t offset) {
    return sp_decode_char(sp_encoding_of(string), string->bytes + offset, sp_string_end(string));
}

/* Finds the code range, and caches it. */
SpCodeRange sp_scan_code_range(SpString *string);

static inline SpCodeRange sp_code_range(SpString *string) {
    SpCodeRange cached = string->header.second;
    return cached != SP_RANGE_UNKNOWN ? cached : sp_scan_code_range(string);
}

static inline bool sp_all_ascii(SpString *string) {
    return sp_code_range(string) == SP_RANGE_ASCII;
}

/* Whether each byte is a character. */
static inline bool sp_bytewise(SpString *string) {
    return sp_all_ascii(string) || sp_is_single_byte(sp_encoding_of(string));
}

/* The encoding that joining the two has. Raises Encoding::CompatibilityError and returns -1 if
 * there is none. */
int sp_join_different_encodings(SpString *left, SpString *right);

static inline int sp_joint_encoding(SpString *left, SpString *right) {
    bool same = sp_encoding_of(left) == sp_encoding_of(right);
    return same ? sp_encoding_of(left) : sp_join_different_encodings(left, right);
}

/* The offset of the first `needle` that starts a character at or after `from`, or -1. */
int64_t sp_find_bytes(SpString *string, const SpString *needle, int64_t from);

/* ---- Making and changing Strings. None checks for freezing, and each may collect. ---- */

/* The String's entry in the cache of character positions is current. */
#define SP_FLAG_INDEXED SP_FLAG_KIND

/* The String is in the table of deduplicated Strings, which the collector tells of its death. */
#define SP_FLAG_INTERNED (SP_FLAG_KIND << 1)
void sp_forget_interned(SpString *string);

/* Contents up to this size are made inside the String's own cell, and are never shared. */
#define SP_INLINE_BYTES ((int64_t)(SP_SMALL_GRANULES * 16 - sizeof(SpString)))

/* Returns NULL for a capacity that the machine cannot give. */
SpString *sp_try_large_string(int64_t capacity, uint8_t encoding);
SpString *sp_large_string(int64_t capacity, uint8_t encoding);

/* An empty String with at least this much room. */
static inline SpString *sp_empty_string(int64_t capacity, uint8_t encoding) {
    if (capacity > SP_INLINE_BYTES) {
        return sp_large_string(capacity, encoding);
    }
    capacity = capacity > 16 ? (capacity + 15) & ~15 : 16;
    SpString *string =
        sp_allocate_cell(sizeof *string + capacity, SP_CLASS_ID(STRING), SP_KIND_STRING);
    string->header.first = encoding;
    string->size = 0;
    string->bytes = string->inline_bytes;
    string->capacity = capacity;
    return string;
}

/* A String of bytes that it does not own. */
static inline SpString *sp_borrowing_string(const uint8_t *bytes, int64_t size, uint8_t encoding) {
    SpString *string = sp_allocate_cell(sizeof *string, SP_CLASS_ID(STRING), SP_KIND_STRING);
    string->header.first = encoding;
    string->size = size;
    string->bytes = (uint8_t *)bytes;
    string->capacity = 0;
    return string;
}

extern const uint8_t sp_ascii_bytes[128];

/* Programs that walk text make these by the million, so they take the smallest cell. */
static inline SpString *sp_ascii_char(uint8_t byte, uint8_t encoding) {
    SpString *character = sp_borrowing_string(&sp_ascii_bytes[byte], 1, encoding);
    character->header.second = SP_RANGE_ASCII;
    return character;
}

/* memcpy without the call, for the short pieces that most Strings are made of. */
static inline void sp_copy_bytes(uint8_t *to, const uint8_t *from, size_t size) {
    /* Without this, the compiler warns of the arms that a small local buffer never takes. */
    if (size > __builtin_object_size(to, 0) || size > __builtin_object_size(from, 0)) {
        __builtin_unreachable();
    }
    if (size > 32) {
        memcpy(to, from, size);
    } else if (size > 16) {
        memcpy(to, from, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size > 0) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

/* Gives the String bytes of its own, with room for at least `capacity`. */
void sp_string_grow(SpString *string, int64_t capacity);

/* Adds `count` bytes for the caller to fill, and returns where they start. */
static inline uint8_t *sp_string_extend(SpString *string, int64_t count) {
    if (string->size + count > string->capacity) {
        sp_string_grow(string, string->size + count);
    }
    string->header.second = SP_RANGE_UNKNOWN;
    string->size += count;
    return sp_string_end(string) - count;
}

/* Returns the bytes, unshared, and forgets what was known about them. */
static inline uint8_t *sp_string_modify(SpString *string) {
    sp_string_extend(string, 0);
    string->header.flags &= ~SP_FLAG_INDEXED;
    return string->bytes;
}

static inline void sp_append_bytes(SpString *string, const void *bytes, size_t size) {
    sp_copy_bytes(sp_string_extend(string, size), bytes, size);
}

static inline void sp_append_byte(SpString *string, uint8_t byte) {
    *sp_string_extend(string, 1) = byte;
}

static inline void sp_append_c(SpString *string, const char *text) {
    sp_append_bytes(string, text, strlen(text));
}

static inline void sp_append_repeated(SpString *string, uint8_t byte, int64_t count) {
    if (count > 0) {
        memset(sp_string_extend(string, count), byte, count);
    }
}

/* Appends nothing if the String's encoding has no such character. */
void sp_append_char(SpString *string, uint32_t code);
/* For up to 63 bytes of output. */
__attribute__((format(printf, 2, 3))) void sp_append_format(SpString *string, const char *format,
                                                            ...);
/* Appends a piece of `source` as String#<< would. Returns false if it raised. */
bool sp_append_piece(SpString *string, SpString *source, int64_t offset, int64_t size);

/* Copies the bytes, and frees them. */
SpString *sp_take_native_string(SpNativeBytes text, uint8_t encoding);
/* A US-ASCII String of bytes that are known to be ASCII. */
SpString *sp_new_ascii_string(const void *bytes, size_t size);

#endif
