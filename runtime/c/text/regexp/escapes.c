/* Single characters in a pattern, and the encoding that they commit it to. */
#include "regexp.h"

static void fix_encoding(SpTranslator *translator, int encoding) {
    if (translator->facts.fixed_encoding >= 0 && translator->facts.fixed_encoding != encoding) {
        sp_pattern_fail(translator, "UTF-8 character in non UTF-8 regexp");
    }
    translator->facts.fixed_encoding = encoding;
}

uint32_t sp_note_literal(SpTranslator *translator, uint32_t code) {
    if (code >= 0x80) {
        fix_encoding(translator, translator->encoding);
    }
    return code;
}

void sp_emit_char(SpTranslator *translator, uint32_t code) {
    if (sp_digit_value(code) < 36) {
        sp_append_byte(translator->out, code);
    } else if (code < 0x7f && code >= ' ') {
        sp_append_bytes(translator->out, (char[]){'\\', code}, 2);
    } else {
        sp_append_format(translator->out, "\\x{%x}", sp_code_for_pcre(translator->encoding, code));
    }
}

/* Reads up to `most` digits, and returns -1 if there are fewer than `least`. */
static int64_t read_digits(SpTranslator *translator, int radix, int least, int most) {
    int64_t number = 0;
    int count = 0;
    for (; count < most && sp_digit_value(sp_pattern_peek(translator)) < radix; count++) {
        number = number * radix + sp_digit_value(sp_pattern_next(translator));
    }
    return count < least ? -1 : number;
}

static uint32_t checked_scalar(SpTranslator *translator, int64_t code) {
    uint8_t bytes[SP_MAX_CHAR_SIZE];
    if (code > INT32_MAX || sp_encode_char(SP_ENCODING_UTF_8, code, bytes) == 0) {
        return sp_pattern_fail(translator, "invalid Unicode range");
    }
    if (code >= 0x80) {
        bool unicode = sp_is_unicode(translator->encoding);
        fix_encoding(translator, unicode ? translator->encoding : SP_ENCODING_UTF_8);
    }
    return code;
}

static void skip_spaces(SpTranslator *translator) {
    while (sp_is_space(sp_pattern_peek(translator))) {
        sp_pattern_next(translator);
    }
}

static uint32_t read_unicode(SpTranslator *translator) {
    if (!sp_pattern_accept(translator, '{')) {
        int64_t code = read_digits(translator, 16, 4, 4);
        return code < 0 ? sp_pattern_fail(translator, "invalid Unicode escape")
                        : checked_scalar(translator, code);
    }
    for (skip_spaces(translator);;) {
        int64_t number = read_digits(translator, 16, 1, 12);
        if (number < 0) {
            return sp_pattern_fail(translator, "invalid Unicode list");
        }
        uint32_t code = checked_scalar(translator, number);
        skip_spaces(translator);
        if (sp_pattern_accept(translator, '}')) {
            return code;
        }
        sp_emit_char(translator, code);
    }
}

static int read_byte_escape(SpTranslator *translator);

/* What follows \c, \C- or \M-. */
static int read_modified(SpTranslator *translator, bool has_dash) {
    if (has_dash && !sp_pattern_accept(translator, '-')) {
        return sp_pattern_fail(translator, "too short escape sequence");
    }
    int code = sp_pattern_next(translator);
    if (code == SP_END_OF_PATTERN || code >= 0x80) {
        return sp_pattern_fail(translator, "too short escape sequence");
    }
    int byte = code == '\\' ? read_byte_escape(translator) : code;
    return byte >= 0 ? byte : sp_pattern_next(translator);
}

/* Returns -1, and reads nothing, unless the escape stands for a byte. */
static int read_byte_escape(SpTranslator *translator) {
    if (sp_digit_value(sp_pattern_peek(translator)) < 8) {
        int byte = read_digits(translator, 8, 1, 3);
        return byte > 0xff ? (int)sp_pattern_fail(translator, "invalid escape code") : byte;
    }
    static const char letters[] = "tnvfrae", bytes[] = "\t\n\v\f\r\a\033";
    int64_t start = translator->offset;
    int letter = sp_pattern_next(translator), byte;
    switch (letter) {
    case 'x':
        byte = read_digits(translator, 16, 1, 2);
        return byte < 0 ? (int)sp_pattern_fail(translator, "invalid hex escape") : byte;
    case 'c':
    case 'C':
        return read_modified(translator, letter == 'C') & 0x9f;
    case 'M':
        return read_modified(translator, true) | 0x80;
    default:
        if (sp_is_lower(letter) && strchr(letters, letter) != NULL) {
            return bytes[strchr(letters, letter) - letters];
        }
        translator->offset = start;
        return -1;
    }
}

/* Escaped bytes above ASCII must spell a character between them. */
static uint32_t read_escaped_bytes(SpTranslator *translator, int first) {
    uint8_t encoding = translator->encoding, bytes[SP_MAX_CHAR_SIZE] = {first};
    int size = 1;
    while (sp_measure_char(encoding, bytes, bytes + size) == -size) {
        int byte = sp_pattern_accept(translator, '\\') ? read_byte_escape(translator) : -1;
        if (byte < 0) {
            return sp_pattern_fail(translator, "too short escaped multibyte character");
        }
        bytes[size++] = byte;
    }
    uint32_t code = sp_decode_char(encoding, bytes, bytes + size).code;
    if (code == SP_NO_CODE) {
        return sp_pattern_fail(translator, "invalid multibyte escape");
    }
    return sp_note_literal(translator, code);
}

uint32_t sp_read_escaped_char(SpTranslator *translator) {
    if (sp_pattern_peek(translator) == SP_END_OF_PATTERN) {
        return sp_pattern_fail(translator, "too short escape sequence");
    }
    if (sp_pattern_accept(translator, 'u')) {
        return read_unicode(translator);
    }
    int byte = read_byte_escape(translator);
    if (byte < 0) {
        return sp_note_literal(translator, sp_pattern_next(translator));
    }
    return byte < 0x80 ? (uint32_t)byte : read_escaped_bytes(translator, byte);
}

String sp_regexp_quote(String text) {
    static const char escapes[128] = {
        ['\t'] = 't', ['\n'] = 'n', ['\v'] = 'v', ['\f'] = 'f', ['\r'] = 'r', ['['] = '[',
        [']'] = ']',  ['{'] = '{',  ['}'] = '}',  ['('] = '(',  [')'] = ')',  ['|'] = '|',
        ['-'] = '-',  ['*'] = '*',  ['.'] = '.',  ['?'] = '?',  ['+'] = '+',  ['^'] = '^',
        ['$'] = '$',  ['#'] = '#',  [' '] = ' ',  ['\\'] = '\\'};
    uint8_t encoding = sp_all_ascii(text) ? SP_ENCODING_US_ASCII : sp_encoding_of(text);
    SpString *out = sp_empty_string(text->size + 4, encoding);
    SpChar character;
    for (int64_t offset = 0; offset < text->size; offset += character.size) {
        character = sp_char_at(text, offset);
        if (character.code < 0x80 && escapes[character.code] != 0) {
            sp_append_char(out, '\\');
            sp_append_char(out, escapes[character.code]);
        } else if (character.size == 1) {
            sp_append_byte(out, text->bytes[offset]);
        } else {
            sp_append_bytes(out, text->bytes + offset, character.size);
        }
    }
    return out;
}
