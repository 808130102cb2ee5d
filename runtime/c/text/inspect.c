/* Strings as literals. */
#include "text.h"

/* The letter that follows the backslash in this character's escape, or 0. */
static inline char escape_letter(uint32_t code) {
    static const char letters[0x80] = {
        ['\a'] = 'a', ['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n', ['\v'] = 'v',
        ['\f'] = 'f', ['\r'] = 'r', [0x1b] = 'e', ['"'] = '"',  ['\\'] = '\\',
    };
    return code < 0x80 ? letters[code] : 0;
}

/* Writes an ASCII character if it is plain or has a short escape. `next` is the offset after it. */
static inline bool append_ascii(SpString *out, SpString *string, uint32_t code, int64_t next) {
    char letter = escape_letter(code);
    if (code == '#' && next < string->size) {
        uint32_t following = sp_char_at(string, next).code;
        letter = following == '{' || following == '$' || following == '@' ? '#' : 0;
    }
    if (letter != 0) {
        sp_append_bytes(out, (char[]){'\\', letter}, 2);
    } else if (code >= 0x20 && code < 0x7f) {
        sp_append_byte(out, code);
    } else {
        return false;
    }
    return true;
}

static void append_byte_escapes(SpString *out, const uint8_t *bytes, int count) {
    for (int i = 0; i < count; i++) {
        sp_append_format(out, "\\x%02X", bytes[i]);
    }
}

static void append_code_escape(SpString *out, uint32_t code, bool unicode) {
    if (unicode) {
        sp_append_format(out, code > 0xffff ? "\\u{%X}" : "\\u%04X", code);
    } else {
        sp_append_format(out, code > 0xff ? "\\x{%X}" : "\\x%02X", code);
    }
}

String sp_string_inspect(String string, Int readable) {
    uint8_t encoding = sp_encoding_of(string);
    SpString *out = sp_empty_string(string->size + 2, readable);
    bool dummy = sp_is_encoding_dummy(encoding);
    sp_append_byte(out, '"');
    SpChar character;
    for (int64_t offset = 0; offset < string->size; offset += character.size) {
        character = sp_char_at(string, offset);
        if (character.code == SP_NO_CODE || dummy) {
            append_byte_escapes(out, string->bytes + offset, character.size);
        } else if (append_ascii(out, string, character.code, offset + character.size)) {
            continue;
        } else if (encoding == readable && sp_is_printable(encoding, character.code)) {
            sp_append_bytes(out, string->bytes + offset, character.size);
        } else {
            append_code_escape(out, character.code, sp_is_unicode(encoding));
        }
    }
    sp_append_byte(out, '"');
    return out;
}

String sp_string_dump(String original) {
    uint8_t encoding = sp_encoding_of(original);
    SpString *string = sp_string_copy(original);
    sp_string_set_encoding(string, encoding == SP_ENCODING_UTF_8 ? encoding : SP_ENCODING_BINARY);
    SpString *out = sp_empty_string(string->size + 2, encoding);
    sp_append_byte(out, '"');
    SpChar character;
    for (int64_t offset = 0; offset < string->size; offset += character.size) {
        character = sp_char_at(string, offset);
        if (character.size > 1) {
            append_code_escape(out, character.code, true);
        } else if (!append_ascii(out, string, character.code, offset + 1)) {
            append_byte_escapes(out, string->bytes + offset, 1);
        }
    }
    sp_append_byte(out, '"');
    if (!sp_extends_ascii(encoding)) {
        sp_append_format(out, ".dup.force_encoding(\"%s\")", sp_encoding_name_c(encoding));
        sp_string_set_encoding(out, SP_ENCODING_BINARY);
    }
    return out;
}
