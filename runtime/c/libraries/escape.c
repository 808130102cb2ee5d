/* Escaping for HTML and URLs. */
#include "libraries.h"

String sp_escape_html(String text) {
    static const char *const entities[256] = {
        ['\''] = "&#39;", ['&'] = "&amp;", ['"'] = "&quot;", ['<'] = "&lt;", ['>'] = "&gt;",
    };
    SpString *out = sp_empty_string(text->size, sp_encoding_of(text));
    int64_t copied = 0;
    for (int64_t i = 0; i < text->size; i++) {
        if (entities[text->bytes[i]] != NULL) {
            sp_append_bytes(out, text->bytes + copied, i - copied);
            sp_append_c(out, entities[text->bytes[i]]);
            copied = i + 1;
        }
    }
    sp_append_bytes(out, text->bytes + copied, text->size - copied);
    return out;
}

String sp_escape_url(String text, Bool plus_for_space) {
    static const char digits[] = "0123456789ABCDEF";
    SpString *out = sp_empty_string(text->size, sp_encoding_of(text));
    for (int64_t i = 0; i < text->size; i++) {
        uint8_t byte = text->bytes[i];
        if (sp_digit_value(byte) < 36 || (byte != '\0' && strchr("-._~", byte) != NULL)) {
            sp_append_byte(out, byte);
        } else if (byte == ' ' && plus_for_space) {
            sp_append_byte(out, '+');
        } else {
            sp_append_bytes(out, (char[]){'%', digits[byte >> 4], digits[byte & 15]}, 3);
        }
    }
    return out;
}

String sp_unescape_url(String text, Bool plus_for_space) {
    SpString *out = sp_empty_string(text->size, sp_encoding_of(text));
    for (int64_t i = 0; i < text->size; i++) {
        const uint8_t *at = text->bytes + i;
        if (at[0] == '%' && i + 2 < text->size && sp_digit_value(at[1]) < 16 &&
            sp_digit_value(at[2]) < 16) {
            sp_append_byte(out, sp_digit_value(at[1]) << 4 | sp_digit_value(at[2]));
            i += 2;
        } else {
            sp_append_byte(out, at[0] == '+' && plus_for_space ? ' ' : at[0]);
        }
    }
    return out;
}
