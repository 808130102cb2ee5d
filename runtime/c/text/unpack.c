/* String#unpack. A function that returns bool returns false if it raised. */
#include "pack.h"

typedef struct Unpacker {
    const uint8_t *start;
    const uint8_t *at;
    const uint8_t *end;
    SpArray *items;
} Unpacker;

static inline int64_t remaining(const Unpacker *unpacker) { return unpacker->end - unpacker->at; }

/* ---- Numbers ---- */

static inline SpValue read_fixed(const uint8_t *at, const SpPackDirective *directive) {
    int spare = 64 - 8 * directive->size;
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } number = {0};
    sp_copy_bytes((uint8_t *)&number, at, directive->size);
    number.bits = directive->big_endian ? __builtin_bswap64(number.bits) >> spare : number.bits;
    if (directive->is_float) {
        return sp_float(directive->size == 4 ? number.narrow : number.wide);
    }
    return directive->is_signed ? sp_integer_from_i64((int64_t)(number.bits << spare) >> spare)
                                : sp_integer_from_u64(number.bits);
}

static bool unpack_fixed(Unpacker *unpacker, const SpPackDirective *directive) {
    int64_t count = directive->star ? remaining(unpacker) / directive->size : directive->count;
    for (; count > 0 && remaining(unpacker) >= directive->size; count--) {
        sp_array_push(unpacker->items, read_fixed(unpacker->at, directive));
        unpacker->at += directive->size;
    }
    if (sp_check_allocatable(count < INT64_MAX / 8 ? count * 8 : INT64_MAX) == SP_UNWIND) {
        return false;
    }
    for (; count > 0; count--) {
        sp_array_push(unpacker->items, SP_NIL);
    }
    return true;
}

/* Takes the old, longer forms of UTF-8 too. */
static bool unpack_utf8(Unpacker *unpacker) {
    uint8_t lead = *unpacker->at, bytes[SP_MAX_CHAR_SIZE];
    int ones = __builtin_clz(~((uint32_t)lead << 24)), size = ones ?: 1;
    if (ones == 1 || ones > 6) {
        return sp_raise("ArgumentError", "malformed UTF-8 character");
    }
    if (size > remaining(unpacker)) {
        return sp_raise("ArgumentError",
                        "malformed UTF-8 character (expected %d bytes, given %ld bytes)", size,
                        remaining(unpacker));
    }
    uint32_t code = lead & 0x7f >> ones;
    for (int i = 1; i < size; i++) {
        if ((unpacker->at[i] & 0xc0) != 0x80) {
            return sp_raise("ArgumentError", "malformed UTF-8 character");
        }
        code = code << 6 | (unpacker->at[i] & 0x3f);
    }
    unpacker->at += size;
    sp_array_push(unpacker->items, sp_fixnum(code));
    return sp_encode_utf8(code, bytes) == size ||
           sp_raise("ArgumentError", "redundant UTF-8 sequence");
}

static bool unpack_compressed(Unpacker *unpacker) {
    for (SpValue number = sp_fixnum(0); remaining(unpacker) > 0;) {
        uint8_t byte = *unpacker->at++;
        number = sp_integer_or(sp_integer_shift_left(number, 7), sp_fixnum(byte & 0x7f));
        if (byte < 0x80) {
            sp_array_push(unpacker->items, number);
            break;
        }
    }
    return true;
}

static bool unpack_variable(Unpacker *unpacker, const SpPackDirective *directive) {
    bool read = true;
    for (int64_t i = 0; read && (directive->star || i < directive->count) && remaining(unpacker);
         i++) {
        read = directive->type == 'U' ? unpack_utf8(unpacker) : unpack_compressed(unpacker);
    }
    return read;
}

/* ---- Strings ---- */

static SpString *unpack_padded(Unpacker *unpacker, const SpPackDirective *directive) {
    const uint8_t *bytes = unpacker->at;
    int64_t taken = remaining(unpacker);
    taken = directive->star || directive->count > taken ? taken : directive->count;
    int64_t size = directive->type == 'Z' ? (int64_t)strnlen((const char *)bytes, taken) : taken;
    while (directive->type == 'A' && size > 0 &&
           (bytes[size - 1] == ' ' || bytes[size - 1] == '\0')) {
        size--;
    }
    unpacker->at += directive->type == 'Z' && directive->star && size < taken ? size + 1 : taken;
    return sp_new_string(bytes, size, SP_ENCODING_BINARY);
}

static SpString *unpack_digits(Unpacker *unpacker, const SpPackDirective *directive) {
    int bits = (directive->type | 0x20) == 'b' ? 1 : 4, per_byte = 8 / bits;
    int64_t count = remaining(unpacker) * per_byte;
    count = directive->star || directive->count > count ? count : directive->count;
    SpString *digits = sp_empty_string(count, SP_ENCODING_US_ASCII);
    for (int64_t i = 0; i < count; i++) {
        int place = sp_is_lower(directive->type) ? i % per_byte : per_byte - 1 - i % per_byte;
        int digit = unpacker->at[i / per_byte] >> bits * place & ((1 << bits) - 1);
        sp_append_byte(digits, "0123456789abcdef"[digit]);
    }
    unpacker->at += (count + per_byte - 1) / per_byte;
    return digits;
}

/* Collects sextets, and writes a byte whenever it has one. */
typedef struct Sextets {
    SpString *out;
    uint32_t bits;
    int count;
} Sextets;

static inline void add_sextet(Sextets *sextets, int sextet) {
    sextets->bits = sextets->bits << 6 | sextet;
    if ((sextets->count += 6) >= 8) {
        sp_append_byte(sextets->out, sextets->bits >> (sextets->count -= 8));
    }
}

static inline int base64_value(uint8_t digit) {
    return sp_is_upper(digit)   ? digit - 'A'
           : sp_is_lower(digit) ? digit - 'a' + 26
           : sp_is_digit(digit) ? digit - '0' + 52
           : digit == '+'       ? 62
           : digit == '/'       ? 63
                                : -1;
}

/* Decodes groups of four digits for as long as nothing else comes between them. */
static void decode_whole_groups(Unpacker *unpacker, SpString *out) {
    static int8_t values[256];
    for (int digit = 0; values[255] == 0; digit++) {
        values[digit] = base64_value(digit);
    }
    const uint8_t *at = unpacker->at;
    uint8_t *to = sp_string_end(out);
    for (; unpacker->end - at >= 4; at += 4, to += 3) {
        int32_t group = values[at[0]] * (1 << 18) | values[at[1]] * (1 << 12) |
                        values[at[2]] * (1 << 6) | values[at[3]];
        if (group < 0) {
            break;
        }
        to[0] = group >> 16;
        to[1] = group >> 8;
        to[2] = group;
    }
    unpacker->at = at;
    out->size = to - out->bytes;
}

/* The strict form allows only digits, exact padding and no stray bits. */
static SpString *unpack_base64(Unpacker *unpacker, bool strict) {
    Sextets sextets = {.out = sp_empty_string(remaining(unpacker) * 3 / 4, SP_ENCODING_BINARY)};
    for (; remaining(unpacker) > 0; unpacker->at++) {
        if (sextets.count == 0) {
            decode_whole_groups(unpacker, sextets.out);
        }
        if (remaining(unpacker) == 0) {
            break;
        }
        int value = base64_value(*unpacker->at);
        bool may_end = sextets.count == 2 || sextets.count == 4;
        if (value >= 0) {
            add_sextet(&sextets, value);
        } else if (strict || (*unpacker->at == '=' && may_end)) {
            break;
        }
    }
    int padding = sextets.count / 2;
    if (strict &&
        (padding > 2 || remaining(unpacker) != padding ||
         memcmp(unpacker->at, "==", padding) != 0 || sextets.bits % (1 << sextets.count))) {
        return (SpString *)sp_raise("ArgumentError", "invalid base64");
    }
    unpacker->at += strict ? padding : 0;
    return sextets.out;
}

static SpString *unpack_uuencoded(Unpacker *unpacker) {
    SpString *out = sp_empty_string(remaining(unpacker) * 3 / 4, SP_ENCODING_BINARY);
    while (remaining(unpacker) > 0 && *unpacker->at > ' ' && *unpacker->at < 'a') {
        int64_t size = out->size + ((*unpacker->at++ - ' ') & 63);
        for (Sextets sextets = {.out = out}; out->size < size;) {
            bool in_line =
                remaining(unpacker) > 0 && *unpacker->at != '\n' && *unpacker->at != '\r';
            add_sextet(&sextets, in_line ? (*unpacker->at++ - ' ') & 63 : 0);
        }
        while (remaining(unpacker) > 0 && *unpacker->at++ != '\n') {
        }
    }
    return out;
}

/* From a malformed escape on, the text is taken as it stands. */
static SpString *unpack_quoted_printable(Unpacker *unpacker) {
    SpString *out = sp_empty_string(remaining(unpacker), SP_ENCODING_BINARY);
    while (remaining(unpacker) > 0) {
        const uint8_t *at = unpacker->at;
        int first = remaining(unpacker) > 1 ? at[1] : -1,
            second = remaining(unpacker) > 2 ? at[2] : -1;
        if (at[0] != '=') {
            sp_append_byte(out, *unpacker->at++);
        } else if (first == '\n' || (first == '\r' && second == '\n')) {
            unpacker->at += first == '\n' ? 2 : 3;
        } else if (sp_digit_value(first) < 16 && sp_digit_value(second) < 16) {
            sp_append_byte(out, sp_digit_value(first) << 4 | sp_digit_value(second));
            unpacker->at += 3;
        } else {
            sp_append_bytes(out, at, remaining(unpacker));
            unpacker->at = unpacker->end;
        }
    }
    sp_string_set_encoding(out, sp_all_ascii(out) ? SP_ENCODING_US_ASCII : SP_ENCODING_BINARY);
    return out;
}

static SpString *unpack_string(Unpacker *unpacker, const SpPackDirective *directive) {
    switch (directive->type) {
    case 'a':
    case 'A':
    case 'Z':
        return unpack_padded(unpacker, directive);
    case 'm':
        return unpack_base64(unpacker, directive->count == 0);
    case 'M':
        return unpack_quoted_printable(unpacker);
    case 'u':
        return unpack_uuencoded(unpacker);
    default:
        return unpack_digits(unpacker, directive);
    }
}

static bool move(Unpacker *unpacker, const SpPackDirective *directive) {
    char type = directive->type;
    int64_t count = directive->star ? remaining(unpacker) : directive->count;
    count = type == '@' && !directive->star && !directive->has_count ? 0 : count;
    int64_t position = unpacker->at - unpacker->start;
    int64_t step = type == 'x' ? count : type == 'X' ? -count : count - position;
    if (step < -position || step > remaining(unpacker)) {
        return sp_raise("ArgumentError", "%c outside of string", type);
    }
    unpacker->at += step;
    return true;
}

static bool unpack_directive(Unpacker *unpacker, const SpPackDirective *directive) {
    char type = directive->type;
    if (directive->size > 0) {
        return unpack_fixed(unpacker, directive);
    }
    if (type == 'U' || type == 'w') {
        return unpack_variable(unpacker, directive);
    }
    if (type == 'x' || type == 'X' || type == '@') {
        return move(unpacker, directive);
    }
    SpString *string = unpack_string(unpacker, directive);
    if (string != NULL) {
        sp_array_push(unpacker->items, (SpValue)string);
    }
    return string != NULL;
}

Array sp_unpack(String string, String template, Int offset, Bool only_first) {
    Unpacker unpacker = {string->bytes, string->bytes + offset, sp_string_end(string),
                         sp_new_array(4)};
    SpPackDirective directive;
    for (int64_t at = 0; !only_first || unpacker.items->size == 0;) {
        if (!sp_read_pack_directive(template, &at, "unpack", &directive) ||
            (directive.type != '\0' && !unpack_directive(&unpacker, &directive))) {
            return NULL;
        }
        if (directive.type == '\0') {
            break;
        }
    }
    sp_keep_alive(string);
    return unpacker.items;
}
