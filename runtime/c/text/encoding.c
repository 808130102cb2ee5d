/* The table of encodings, and how each turns bytes into characters. */
#include "text.h"

#include <strings.h>

const uint8_t sp_schemes[SP_ENCODING_COUNT] = {
#define ENCODING(id, name, scheme, ...) SP_SCHEME_##scheme,
#include "encodings.def"
#undef ENCODING
};

static const struct {
    const char *name;
    /* The name and the aliases, each followed by spaces or the end. */
    const char *names;
    const char *iconv_name;
} encodings[SP_ENCODING_COUNT] = {
#define ENCODING(id, name, scheme, aliases, iconv_name) {name, name " " aliases, iconv_name},
#include "encodings.def"
#undef ENCODING
};

const char *sp_encoding_name_c(uint8_t encoding) { return encodings[encoding].name; }
const char *sp_encoding_iconv_name(uint8_t encoding) { return encodings[encoding].iconv_name; }

const char *sp_encoding_label(uint8_t encoding) {
    return encoding == SP_ENCODING_BINARY ? "BINARY (ASCII-8BIT)" : encodings[encoding].name;
}

/* Returns the next of a list of names, with no bytes at the end. */
static SpText next_name(const char **names) {
    SpText name = {(const uint8_t *)*names, strcspn(*names, " ")};
    *names += name.size + ((*names)[name.size] == ' ');
    return name;
}

Array sp_encoding_names(Int encoding) {
    SpArray *list = sp_new_array(2);
    for (const char *names = encodings[encoding].names; *names != '\0';) {
        SpText name = next_name(&names);
        sp_array_push(list, (SpValue)sp_new_ascii_string(name.bytes, name.size));
    }
    return list;
}

static void add_constant(SpArray *constants, const uint8_t *name, size_t size, bool only_known) {
    if (!only_known || sp_is_interned(name, size)) {
        sp_array_push(constants, sp_intern(name, size, SP_ENCODING_US_ASCII));
    }
}

/* Each name as it is spelled, and in upper case. */
Array sp_encoding_constants(Int encoding, Bool only_known) {
    SpArray *constants = sp_new_array(0);
    for (const char *names = encodings[encoding].names; *names != '\0';) {
        SpText name = next_name(&names);
        uint8_t spelled[32], upper[32];
        for (size_t i = 0; i < name.size; i++) {
            uint8_t byte = sp_digit_value(name.bytes[i]) < 36 ? name.bytes[i] : '_';
            upper[i] = sp_is_lower(byte) ? byte ^ 0x20 : byte;
            spelled[i] = i == 0 ? upper[i] : byte;
        }
        if (sp_is_upper(upper[0])) {
            add_constant(constants, upper, name.size, only_known);
        }
        if (memcmp(spelled, upper, name.size) != 0) {
            add_constant(constants, spelled, name.size, only_known);
        }
    }
    return constants;
}

static bool has_name(int encoding, const SpString *wanted) {
    for (const char *names = encodings[encoding].names; *names != '\0';) {
        SpText name = next_name(&names);
        if (name.size == (size_t)wanted->size &&
            strncasecmp((char *)name.bytes, (char *)wanted->bytes, name.size) == 0) {
            return true;
        }
    }
    return false;
}

Int sp_encoding_find(String wanted) {
    static int recent = SP_ENCODING_UTF_8;
    if (has_name(recent, wanted)) {
        return recent;
    }
    for (int encoding = 0; encoding < SP_ENCODING_COUNT; encoding++) {
        if (has_name(encoding, wanted)) {
            return recent = encoding;
        }
    }
    return -1;
}

Int sp_encoding_count(void) { return SP_ENCODING_COUNT; }
Int sp_encoding_unit_size(Int encoding) { return sp_unit_size(encoding); }
Bool sp_is_encoding_dummy(Int encoding) { return sp_schemes[encoding] == SP_SCHEME_DUMMY; }
Bool sp_is_encoding_unicode(Int encoding) { return sp_is_unicode(encoding); }
Bool sp_is_encoding_single_byte(Int encoding) { return sp_is_single_byte(encoding); }
Bool sp_is_encoding_ascii_compatible(Int encoding) { return sp_extends_ascii(encoding); }

/* ---- Measuring. Each function answers as sp_measure_char does. ---- */

static inline bool within(uint32_t value, uint32_t low, uint32_t high) {
    return value >= low && value <= high;
}

/* Checks that the bytes from `from` up to `size` are in a range. */
static inline int measure_trail(const uint8_t *at, const uint8_t *end, int from, int size,
                                uint8_t low, uint8_t high) {
    for (int i = from; i < size; i++) {
        if (at + i == end || !within(at[i], low, high)) {
            return -i;
        }
    }
    return size;
}

static inline int measure_utf8(const uint8_t *at, const uint8_t *end) {
    uint8_t lead = at[0];
    if (!within(lead, 0xc2, 0xf4)) {
        return 0;
    }
    uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (measure_trail(at, end, 1, 2, low, high) < 0) {
        return -1;
    }
    return measure_trail(at, end, 2, lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4, 0x80, 0xbf);
}

static int measure_cesu8(const uint8_t *at, const uint8_t *end) {
    static const uint8_t pair[6][2] = {{0xed, 0xed}, {0xa0, 0xaf}, {0x80, 0xbf},
                                       {0xed, 0xed}, {0xb0, 0xbf}, {0x80, 0xbf}};
    if (at[0] != 0xed || end - at < 2 || at[1] < 0xa0) {
        return at[0] < 0xf0 ? measure_utf8(at, end) : 0;
    }
    for (int i = 1; i < 6; i++) {
        if (at + i == end || !within(at[i], pair[i][0], pair[i][1])) {
            return -i;
        }
    }
    return 6;
}

static uint32_t read_unit(const uint8_t *at, int size, bool big_endian) {
    uint32_t unit = 0;
    for (int i = 0; i < size; i++) {
        unit = unit << 8 | at[big_endian ? i : size - 1 - i];
    }
    return unit;
}

static int measure_utf16(const uint8_t *at, const uint8_t *end, bool big_endian) {
    if (end - at < 2) {
        return -1;
    }
    uint32_t unit = read_unit(at, 2, big_endian);
    if (!within(unit, 0xd800, 0xdbff)) {
        return within(unit, 0xdc00, 0xdfff) ? 0 : 2;
    }
    if (end - at < 4) {
        return at - end;
    }
    return within(read_unit(at + 2, 2, big_endian), 0xdc00, 0xdfff) ? 4 : -2;
}

static bool is_scalar(uint32_t code) { return code <= 0x10ffff && !within(code, 0xd800, 0xdfff); }

static int measure_euc(SpScheme scheme, const uint8_t *at, const uint8_t *end) {
    int size = within(at[0], 0xa1, 0xfe) ? 2 : 0;
    if (scheme == SP_SCHEME_EUC_JP && within(at[0], 0x8e, 0x8f)) {
        size = at[0] == 0x8e ? 2 : 3;
    } else if (scheme == SP_SCHEME_EUC_TW && at[0] == 0x8e) {
        size = 4;
    }
    return measure_trail(at, end, 1, size, 0xa1, 0xfe);
}

static int measure_double_byte(const uint8_t *at, const uint8_t *end, uint8_t high) {
    return end - at >= 2 && within(at[1], 0x40, high) && at[1] != 0x7f ? 2 : -1;
}

static int measure_shift_jis(const uint8_t *at, const uint8_t *end) {
    if (within(at[0], 0xa1, 0xdf)) {
        return 1;
    }
    return within(at[0], 0x81, 0xfc) && at[0] != 0xa0 ? measure_double_byte(at, end, 0xfc) : 0;
}

static int measure_gb18030(const uint8_t *at, const uint8_t *end) {
    if (end - at < 2 || !sp_is_digit(at[1])) {
        return measure_double_byte(at, end, 0xfe);
    }
    return measure_trail(at, end, 2, 3, 0x81, 0xfe) < 0 ? -2
                                                        : measure_trail(at, end, 3, 4, '0', '9');
}

static int measure_mule(const uint8_t *at, const uint8_t *end) {
    int size = !within(at[0], 0x81, 0x9d) ? 0 : at[0] < 0x90 ? 2 : at[0] < 0x9c ? 3 : 4;
    return measure_trail(at, end, 1, size, 0xa0, 0xff);
}

int sp_measure_char(uint8_t encoding, const uint8_t *at, const uint8_t *end) {
    SpScheme scheme = sp_schemes[encoding];
    if (at[0] < 0x80 && scheme < SP_SCHEME_DUMMY) {
        return 1;
    }
    switch (scheme) {
    case SP_SCHEME_UTF_8:
        return measure_utf8(at, end);
    case SP_SCHEME_CESU_8:
        return measure_cesu8(at, end);
    case SP_SCHEME_ASCII:
        return 0;
    case SP_SCHEME_EUC:
    case SP_SCHEME_EUC_JP:
    case SP_SCHEME_EUC_TW:
        return measure_euc(scheme, at, end);
    case SP_SCHEME_SHIFT_JIS:
        return measure_shift_jis(at, end);
    case SP_SCHEME_DOUBLE_BYTE:
        return within(at[0], 0x81, 0xfe) ? measure_double_byte(at, end, 0xfe) : 0;
    case SP_SCHEME_GB18030:
        return within(at[0], 0x81, 0xfe) ? measure_gb18030(at, end) : 0;
    case SP_SCHEME_MULE:
        return measure_mule(at, end);
    case SP_SCHEME_UTF_16BE:
    case SP_SCHEME_UTF_16LE:
        return measure_utf16(at, end, scheme == SP_SCHEME_UTF_16BE);
    case SP_SCHEME_UTF_32BE:
    case SP_SCHEME_UTF_32LE:
        if (end - at < 4) {
            return at - end;
        }
        return is_scalar(read_unit(at, 4, scheme == SP_SCHEME_UTF_32BE)) ? 4 : 0;
    default:
        return 1;
    }
}

/* ---- Codes. Outside Unicode, a code is the character's bytes as a big-endian number. ---- */

static inline uint32_t decode_utf8(const uint8_t *at, int size) {
    uint32_t code = at[0] & (size == 1 ? 0x7f : 0x7f >> size);
    for (int i = 1; i < size; i++) {
        code = code << 6 | (at[i] & 0x3f);
    }
    return code;
}

static uint32_t join_surrogates(uint32_t high, uint32_t low) {
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

static uint32_t high_surrogate(uint32_t code) { return 0xd800 | (code - 0x10000) >> 10; }
static uint32_t low_surrogate(uint32_t code) { return 0xdc00 | (code & 0x3ff); }

static uint32_t decode(SpScheme scheme, const uint8_t *at, int size) {
    bool big_endian = scheme != SP_SCHEME_UTF_16LE && scheme != SP_SCHEME_UTF_32LE;
    if (size == 6) {
        return join_surrogates(decode_utf8(at, 3), decode_utf8(at + 3, 3));
    }
    if (scheme == SP_SCHEME_UTF_8 || scheme == SP_SCHEME_CESU_8) {
        return decode_utf8(at, size);
    }
    if (size == 4 && (scheme == SP_SCHEME_UTF_16BE || scheme == SP_SCHEME_UTF_16LE)) {
        return join_surrogates(read_unit(at, 2, big_endian), read_unit(at + 2, 2, big_endian));
    }
    return read_unit(at, size, big_endian);
}

SpChar sp_decode_wide_char(uint8_t encoding, const uint8_t *at, const uint8_t *end) {
    int size = sp_measure_char(encoding, at, end);
    if (size > 0) {
        return (SpChar){decode(sp_schemes[encoding], at, size), size};
    }
    int unit = sp_unit_size(encoding);
    return (SpChar){SP_NO_CODE, unit < end - at ? unit : end - at};
}

int sp_encode_utf8(uint32_t code, uint8_t out[SP_MAX_CHAR_SIZE]) {
    if (code < 0x80) {
        out[0] = code;
        return 1;
    }
    int size = (32 - __builtin_clz(code) + 3) / 5;
    for (int i = size - 1; i > 0; i--, code >>= 6) {
        out[i] = 0x80 | (code & 0x3f);
    }
    out[0] = (uint8_t)(0xff00 >> size) | code;
    return size;
}

static int write_unit(uint8_t *out, uint32_t unit, int size, bool big_endian) {
    for (int i = 0; i < size; i++, unit >>= 8) {
        out[big_endian ? size - 1 - i : i] = (uint8_t)unit;
    }
    return size;
}

static int encode_scalar(SpScheme scheme, uint32_t code, uint8_t *out) {
    bool big_endian = scheme == SP_SCHEME_UTF_16BE || scheme == SP_SCHEME_UTF_32BE;
    if (scheme >= SP_SCHEME_UTF_32BE) {
        return write_unit(out, code, 4, big_endian);
    }
    if (code > 0xffff && scheme != SP_SCHEME_UTF_8) {
        int half = encode_scalar(scheme, high_surrogate(code), out);
        uint8_t low[SP_MAX_CHAR_SIZE];
        memcpy(out + half, low, encode_scalar(scheme, low_surrogate(code), low));
        return 2 * half;
    }
    return scheme > SP_SCHEME_DUMMY ? write_unit(out, code, 2, big_endian)
                                    : sp_encode_utf8(code, out);
}

int sp_encode_char(uint8_t encoding, uint32_t code, uint8_t out[SP_MAX_CHAR_SIZE]) {
    if (sp_is_unicode(encoding)) {
        return is_scalar(code) ? encode_scalar(sp_schemes[encoding], code, out) : 0;
    }
    int size = write_unit(out, code, (39 - __builtin_clz(code | 1)) / 8, true);
    return sp_measure_char(encoding, out, out + size) == size ? size : 0;
}

Any sp_encoding_char(Int encoding, Int code) {
    if (code >= 0 && code < 0x80 && sp_extends_ascii(encoding)) {
        return (SpValue)sp_ascii_char(code, encoding);
    }
    uint8_t bytes[SP_MAX_CHAR_SIZE];
    int size = code >= 0 && code <= UINT32_MAX ? sp_encode_char(encoding, code, bytes) : 0;
    return size > 0 ? (SpValue)sp_new_string(bytes, size, encoding) : SP_NIL;
}

bool sp_is_printable(uint8_t encoding, uint32_t code) {
    if (code < 0xa0 || code == SP_NO_CODE) {
        return within(code, 0x20, 0x7e);
    }
    if (!sp_is_unicode(encoding)) {
        return encoding != SP_ENCODING_BINARY;
    }
    bool private_use = within(code, 0xe000, 0xf8ff) || (code >= 0xf0000 && (uint16_t)code < 0xfffe);
    bool assigned = private_use || (sp_native_properties(code) & SP_UNICODE_ASSIGNED);
    return assigned && !within(code, 0x2028, 0x2029);
}
