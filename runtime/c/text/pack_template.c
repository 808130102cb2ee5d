/* Reading the templates of Array#pack and String#unpack. */
#include "pack.h"

static inline bool is_one_of(int byte, const char *bytes) {
#pragma GCC unroll 16
    for (; *bytes != '\0'; bytes++) {
        if (*bytes == byte) {
            return true;
        }
    }
    return false;
}

static int peek(const SpString *template, int64_t offset) {
    return offset < template->size ? template->bytes[offset] : -1;
}

static void skip_blanks(const SpString *template, int64_t *offset) {
    for (bool in_comment = false; *offset < template->size; ++*offset) {
        int byte = peek(template, *offset);
        in_comment = in_comment ? byte != '\n' : byte == '#';
        if (!in_comment && !sp_is_space(byte)) {
            return;
        }
    }
}

/* The types that are numbers of a fixed size. */
static const SpPackDirective numbers[128] = {
    ['c'] = {.size = 1, .is_signed = true},
    ['s'] = {.size = 2, .is_signed = true},
    ['i'] = {.size = 4, .is_signed = true},
    ['l'] = {.size = 4, .is_signed = true},
    ['q'] = {.size = 8, .is_signed = true},
    ['j'] = {.size = 8, .is_signed = true},
    ['C'] = {.size = 1},
    ['S'] = {.size = 2},
    ['I'] = {.size = 4},
    ['L'] = {.size = 4},
    ['Q'] = {.size = 8},
    ['J'] = {.size = 8},
    ['v'] = {.size = 2},
    ['V'] = {.size = 4},
    ['n'] = {.size = 2, .big_endian = true},
    ['N'] = {.size = 4, .big_endian = true},
    ['f'] = {.size = 4, .is_float = true},
    ['F'] = {.size = 4, .is_float = true},
    ['e'] = {.size = 4, .is_float = true},
    ['g'] = {.size = 4, .is_float = true, .big_endian = true},
    ['d'] = {.size = 8, .is_float = true},
    ['D'] = {.size = 8, .is_float = true},
    ['E'] = {.size = 8, .is_float = true},
    ['G'] = {.size = 8, .is_float = true, .big_endian = true},
};

static bool read_modifiers(const SpString *template, int64_t *offset, SpPackDirective *directive) {
    bool has_order = false;
    for (int byte; is_one_of(byte = peek(template, *offset), "_!<>"); ++*offset) {
        if (!is_one_of(directive->type, "sSiIlLqQjJ")) {
            return sp_raise("ArgumentError", "'%c' allowed only after types sSiIlLqQjJ", byte);
        }
        if (byte == '_' || byte == '!') {
            directive->size = (directive->type | 0x20) == 'l' ? (int)sizeof(long) : directive->size;
        } else if (has_order) {
            return sp_raise("RangeError", "Can't use both '<' and '>'");
        } else {
            has_order = true;
            directive->big_endian = byte == '>';
        }
    }
    return true;
}

static bool read_count(const SpString *template, int64_t *offset, SpPackDirective *directive) {
    directive->star = peek(template, *offset) == '*';
    directive->has_count = sp_is_digit(peek(template, *offset));
    directive->count = !directive->has_count;
    *offset += directive->star;
    for (; directive->has_count && sp_is_digit(peek(template, *offset)); ++*offset) {
        if (__builtin_mul_overflow(directive->count, 10, &directive->count) ||
            __builtin_add_overflow(directive->count, template->bytes[*offset] - '0',
                                   &directive->count)) {
            return sp_raise("RangeError", "pack length too big");
        }
    }
    return true;
}

bool sp_read_pack_directive(SpString *template, int64_t *offset, const char *verb,
                            SpPackDirective *directive) {
    skip_blanks(template, offset);
    *directive = (SpPackDirective){0};
    if (*offset >= template->size) {
        return true;
    }
    uint8_t type = template->bytes[(*offset)++];
    *directive = numbers[type < 128 ? type : 0];
    directive->type = type;
    if (type == '%') {
        return sp_raise("ArgumentError", "%% is not supported");
    }
    if (type == 'p' || type == 'P') {
        return sp_raise("NotImplementedError", "%s directive '%c' is not supported", verb, type);
    }
    if (directive->size == 0 && !is_one_of(type, "aAZbBhHuMmUwxX@")) {
        return SP_CALL_CORE("unknown_pack_directive", (SpValue)sp_new_string_c(verb),
                            sp_fixnum(type), (SpValue)template);
    }
    return read_modifiers(template, offset, directive) && read_count(template, offset, directive);
}
