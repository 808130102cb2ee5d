/* Symbols as text. */
#include "text.h"

Symbol sp_string_to_symbol(String string) {
    return sp_intern(string->bytes, string->size, sp_encoding_of(string));
}

/* A Symbol's bytes last for ever, so the String borrows them. */
String sp_symbol_to_string(Symbol symbol) {
    SpText text = sp_symbol_text(symbol);
    uint8_t encoding = sp_symbol_encoding(symbol);
    SpString *string = sp_borrowing_string(text.bytes, text.size, encoding);
    string->header.second = encoding == SP_ENCODING_US_ASCII ? SP_RANGE_ASCII : SP_RANGE_UNKNOWN;
    return string;
}

static bool is_one_of(uint8_t byte, const char *bytes) {
    return byte != '\0' && strchr(bytes, byte) != NULL;
}

/* Whether the rest of `name` is an identifier, with at most one of `suffixes` after it. */
static bool is_identifier(SpString *name, int64_t start, const char *suffixes) {
    int64_t offset = start;
    while (offset < name->size) {
        SpChar character = sp_char_at(name, offset);
        bool fits = character.code >= 0x80
                        ? sp_is_printable(sp_encoding_of(name), character.code)
                        : character.code == '_' || sp_digit_value(character.code) < 36;
        if (!fits) {
            break;
        }
        offset += character.size;
    }
    if (offset == start || sp_is_digit(name->bytes[start])) {
        return false;
    }
    return offset == name->size ||
           (offset + 1 == name->size && is_one_of(name->bytes[offset], suffixes));
}

static bool is_global_name(SpString *name) {
    const uint8_t *bytes = name->bytes;
    if (name->size == 2 && is_one_of(bytes[1], "~*$?!@/\\;,.=:<>\"&`'+0")) {
        return true;
    }
    if (name->size == 3 && bytes[1] == '-') {
        return bytes[2] == '_' || sp_digit_value(bytes[2]) < 36;
    }
    int64_t end = 1;
    while (end < name->size && sp_is_digit(bytes[end])) {
        end++;
    }
    return end > 1 ? end == name->size && bytes[1] != '0' : is_identifier(name, 1, "");
}

static bool is_operator(const SpString *name) {
    static const char *const operators[] = {
        "[]", "[]=", "**", "!",  "!=",  "!~", "~", "+",  "-",  "+@", "-@", "*",   "/",  "%",
        "&",  "|",   "^",  "<<", "<=>", "<=", "<", ">>", ">=", ">",  "==", "===", "=~", "`"};
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++) {
        if (strlen(operators[i]) == (size_t)name->size &&
            memcmp(operators[i], name->bytes, name->size) == 0) {
            return true;
        }
    }
    return false;
}

Bool sp_is_symbol_plain(Symbol symbol) {
    SpString *name = sp_symbol_to_string(symbol);
    if (name->size == 0 || !sp_extends_ascii(sp_encoding_of(name))) {
        return false;
    }
    if (name->bytes[0] == '@') {
        return is_identifier(name, name->size > 1 && name->bytes[1] == '@' ? 2 : 1, "");
    }
    if (name->bytes[0] == '$') {
        return is_global_name(name);
    }
    return is_identifier(name, 0, "?!=") || is_operator(name);
}

Bool sp_is_symbol_label(Symbol symbol) {
    SpString *name = sp_symbol_to_string(symbol);
    return sp_extends_ascii(sp_encoding_of(name)) && is_identifier(name, 0, "?!");
}
