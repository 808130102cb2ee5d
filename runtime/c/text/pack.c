/* Array#pack. A function that returns bool returns false if it raised. */
#include "pack.h"

typedef struct Packer {
    SpArray *items;
    int64_t taken;
    SpString *out;
} Packer;

static bool is_integer(SpValue item) {
    return sp_fixnum_p(item) || sp_has_kind(item, SP_KIND_BIGNUM);
}
static bool is_string(SpValue item) { return sp_has_kind(item, SP_KIND_STRING); }

/* The next item, converted by this method of Core unless it passes the test. */
static inline SpValue take(Packer *packer, bool (*test)(SpValue), const char *conversion) {
    if (packer->taken >= packer->items->size) {
        return sp_raise("ArgumentError", "too few arguments");
    }
    SpValue item = packer->items->items[packer->taken++];
    return test(item) ? item : sp_call_core(conversion, 1, &item);
}

/* ---- Numbers ---- */

static uint64_t float_bits(double number, int size) {
    uint64_t bits = 0;
    float narrow = (float)number;
    memcpy(&bits, size == 4 ? (void *)&narrow : (void *)&number, size);
    return bits;
}

static inline bool pack_fixed(Packer *packer, const SpPackDirective *directive) {
    SpValue item = directive->is_float ? take(packer, sp_float_p, "to_float")
                                       : take(packer, is_integer, "to_int");
    if (item == SP_UNWIND) {
        return false;
    }
    int size = directive->size;
    uint64_t bits =
        directive->is_float ? float_bits(sp_float_value(item), size) : sp_integer_low_bits(item);
    bits = directive->big_endian ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
    sp_append_bytes(packer->out, &bits, size);
    return true;
}

static bool pack_utf8(Packer *packer) {
    SpValue item = take(packer, sp_fixnum_p, "to_long");
    if (item == SP_UNWIND) {
        return false;
    }
    if ((uint64_t)sp_fixnum_value(item) > INT32_MAX) {
        return sp_raise("RangeError", "pack(U): value out of range");
    }
    uint8_t bytes[SP_MAX_CHAR_SIZE];
    sp_append_bytes(packer->out, bytes, sp_encode_utf8(sp_fixnum_value(item), bytes));
    return true;
}

/* Seven bits to a byte, with the high bit set on all but the last. */
static bool pack_compressed(Packer *packer) {
    SpValue item = take(packer, is_integer, "to_int");
    if (item == SP_UNWIND) {
        return false;
    }
    if (sp_integer_negative_p(item)) {
        return sp_raise("ArgumentError", "can't compress negative numbers");
    }
    for (int64_t group = (sp_integer_bit_length(item) - 1) / 7; group >= 0; group--) {
        uint8_t byte = group > 0;
        for (int bit = 6; bit >= 0; bit--) {
            byte = byte << 1 | sp_integer_bit(item, group * 7 + bit);
        }
        sp_append_byte(packer->out, byte);
    }
    return true;
}

static bool pack_numbers(Packer *packer, const SpPackDirective *directive) {
    int64_t count = directive->star ? packer->items->size - packer->taken : directive->count;
    bool packed = true;
    for (; count > 0 && packed; count--) {
        packed = directive->size > 0      ? pack_fixed(packer, directive)
                 : directive->type == 'U' ? pack_utf8(packer)
                                          : pack_compressed(packer);
    }
    return packed;
}

/* ---- Strings ---- */

static void pack_padded(SpString *out, const SpString *text, const SpPackDirective *directive) {
    int64_t size = directive->star ? text->size + (directive->type == 'Z') : directive->count;
    sp_append_bytes(out, text->bytes, size < text->size ? size : text->size);
    sp_append_repeated(out, directive->type == 'A' ? ' ' : '\0', size - text->size);
}

/* Bits or nibbles, one for each character. */
static void pack_digits(SpString *out, const SpString *text, const SpPackDirective *directive) {
    int bits = (directive->type | 0x20) == 'b' ? 1 : 4, per_byte = 8 / bits;
    int64_t wanted = directive->star ? text->size : directive->count;
    int64_t count = wanted < text->size ? wanted : text->size;
    for (int64_t i = 0; i < count; i += per_byte) {
        uint8_t byte = 0;
        for (int j = 0; j < per_byte && i + j < count; j++) {
            uint8_t digit = text->bytes[i + j];
            digit = bits == 1 ? digit & 1 : sp_is_letter(digit) ? (digit & 15) + 9 : digit;
            byte |= (digit & 15) << bits * (sp_is_lower(directive->type) ? j : per_byte - 1 - j);
        }
        sp_append_byte(out, byte);
    }
    int64_t padding = bits == 1 ? (wanted - count + 1) / 2 : (wanted + 1) / 2 - (count + 1) / 2;
    sp_append_repeated(out, '\0', padding);
}

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
static const char uuencode_digits[] =
    "`!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_";

static void append_sextets(SpString *out, const uint8_t *bytes, int64_t size, bool uuencode) {
    uint8_t *at = sp_string_extend(out, (size + 2) / 3 * 4);
    const char *digits = uuencode ? uuencode_digits : base64_digits;
    for (int64_t i = 0; i < size; i += 3, at += 4) {
        uint32_t group = bytes[i] << 16 | (i + 1 < size ? bytes[i + 1] << 8 : 0) |
                         (i + 2 < size ? bytes[i + 2] : 0);
        at[0] = digits[group >> 18];
        at[1] = digits[group >> 12 & 63];
        at[2] = digits[group >> 6 & 63];
        at[3] = digits[group & 63];
    }
    int spare = (3 - size % 3) % 3;
    memset(at - spare, uuencode ? '`' : '=', spare);
}

static void pack_sextets(SpString *out, const SpString *text, const SpPackDirective *directive) {
    bool uuencode = directive->type == 'u';
    if (directive->count == 0 && !uuencode) {
        append_sextets(out, text->bytes, text->size, false);
        return;
    }
    int64_t line = directive->count <= 2 ? 45 : directive->count / 3 * 3;
    line = uuencode && line > 63 ? 63 : line;
    for (int64_t i = 0; i < text->size; i += line) {
        int64_t size = text->size - i < line ? text->size - i : line;
        sp_append_repeated(out, ' ' + size, uuencode);
        append_sextets(out, text->bytes + i, size, uuencode);
        sp_append_byte(out, '\n');
    }
}

static void pack_quoted_printable(SpString *out, const SpString *text, int64_t width) {
    int64_t line_start = out->size;
    for (int64_t i = 0; i < text->size; i++) {
        uint8_t byte = text->bytes[i];
        if (byte == '\n') {
            bool after_blank = i > 0 && (text->bytes[i - 1] == ' ' || text->bytes[i - 1] == '\t');
            sp_append_c(out, after_blank && out->size > line_start ? "=\n\n" : "\n");
            line_start = out->size;
        } else if (byte > '~' || byte == '=' || (byte < ' ' && byte != '\t')) {
            sp_append_format(out, "=%02X", byte);
        } else {
            sp_append_byte(out, byte);
        }
        if (out->size - line_start > width) {
            sp_append_c(out, "=\n");
            line_start = out->size;
        }
    }
    sp_append_c(out, out->size > line_start ? "=\n" : "");
}

static bool pack_string(Packer *packer, const SpPackDirective *directive) {
    char type = directive->type;
    const char *conversion = type == 'M'                  ? "as_string"
                             : type == 'm' || type == 'u' ? "to_str"
                                                          : "to_str_or_empty";
    SpString *text = (SpString *)take(packer, is_string, conversion);
    if (text == NULL) {
        return false;
    }
    text = text == packer->out ? sp_string_copy(text) : text;
    if (type == 'M') {
        pack_quoted_printable(packer->out, text, directive->count <= 1 ? 72 : directive->count);
    } else if (type == 'm' || type == 'u') {
        pack_sextets(packer->out, text, directive);
    } else if (type == 'a' || type == 'A' || type == 'Z') {
        pack_padded(packer->out, text, directive);
    } else {
        pack_digits(packer->out, text, directive);
    }
    return true;
}

static bool move(SpString *out, const SpPackDirective *directive) {
    int64_t count = directive->star ? 0 : directive->count;
    int64_t step = directive->type == 'x'   ? count
                   : directive->type == 'X' ? -count
                                            : count - out->size;
    if (step < -out->size) {
        return sp_raise("ArgumentError", "X outside of string");
    }
    sp_append_repeated(out, '\0', step);
    if (step < 0) {
        sp_string_keep(out, 0, out->size + step);
    }
    return true;
}

static uint8_t encoding_after(uint8_t encoding, char type) {
    if (type == 'U') {
        return encoding == SP_ENCODING_US_ASCII ? SP_ENCODING_UTF_8 : encoding;
    }
    bool textual = type == 'm' || type == 'M' || type == 'u';
    return textual || encoding == SP_ENCODING_UTF_8 ? encoding : SP_ENCODING_BINARY;
}

Any sp_pack(Array items, String template, String buffer) {
    Packer packer = {items, 0, buffer};
    uint8_t encoding = SP_ENCODING_US_ASCII;
    SpPackDirective directive;
    for (int64_t offset = 0; sp_read_pack_directive(template, &offset, "pack", &directive);) {
        char type = directive.type;
        if (type == '\0') {
            return sp_fixnum(encoding);
        }
        bool pads = directive.has_count && strchr("aAZbBhHx@", type) != NULL;
        if (pads && sp_check_allocatable(directive.count) == SP_UNWIND) {
            break;
        }
        encoding = encoding_after(encoding, type);
        bool packed =
            directive.size > 0 || type == 'U' || type == 'w' ? pack_numbers(&packer, &directive)
            : type == 'x' || type == 'X' || type == '@'      ? move(buffer, &directive)
                                                             : pack_string(&packer, &directive);
        if (!packed) {
            break;
        }
    }
    return SP_UNWIND;
}
