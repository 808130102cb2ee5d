/* JSON text to values. A function that returns bool returns false if it raised. */
#include "json.h"

#include <math.h>

/* Documents repeat their keys, so recent ones are kept and shared. */
enum { KEY_CACHE_SIZE = 128 };
/* They repeat their shapes too, so an object gets room for as much as the last at its depth. */
enum { GUESSED_DEPTHS = 8, MOST_GUESSED_MEMBERS = 32 };

typedef struct Parser {
    SpString *text;
    const uint8_t *at;
    const uint8_t *end;
    int flags;
    int64_t max_nesting;
    int64_t depth;
    SpValue decimal;
    SpString *keys[KEY_CACHE_SIZE];
    uint8_t member_counts[GUESSED_DEPTHS];
} Parser;

/* A %s in the message stands for the token at this place. */
static SpValue fail_at(const Parser *parser, const uint8_t *at, const char *message) {
    return SP_CALL_CORE("json_syntax_error", (SpValue)sp_new_string_c(message),
                        (SpValue)parser->text, sp_fixnum(at - parser->text->bytes));
}

static SpValue fail(const Parser *parser, const char *message) {
    return fail_at(parser, parser->at, message);
}

static inline int peek(const Parser *parser) { return parser->at < parser->end ? *parser->at : -1; }
static inline bool accept(Parser *parser, int byte) { return peek(parser) == byte && ++parser->at; }

static bool accept_word(Parser *parser, const char *word) {
    ptrdiff_t size = strlen(word);
    return parser->end - parser->at >= size && memcmp(parser->at, word, size) == 0 &&
           (parser->at += size);
}

static bool skip_comment(Parser *parser) {
    const uint8_t *start = parser->at;
    bool to_line_end = accept_word(parser, "//");
    if (!to_line_end && !accept_word(parser, "/*")) {
        return fail(parser, "unexpected token %s");
    }
    while (!accept_word(parser, to_line_end ? "\n" : "*/")) {
        if (peek(parser) < 0) {
            return to_line_end ||
                   fail_at(parser, start, "unterminated comment, expected closing '*/'");
        }
        parser->at++;
    }
    return true;
}

static bool skip_some_blanks(Parser *parser) {
    for (;;) {
        int byte = peek(parser);
        if (byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r') {
            parser->at++;
        } else if (byte != '/') {
            return true;
        } else if (!skip_comment(parser)) {
            return false;
        }
    }
}

static inline bool skip_blanks(Parser *parser) {
    int byte = peek(parser);
    return (byte > ' ' && byte != '/') || skip_some_blanks(parser);
}

/* ---- Strings ---- */

/* Reads the digits of \uXXXX, or returns -1. */
static int read_code_unit(Parser *parser) {
    int unit = 0;
    for (int i = 0; i < 4; i++, parser->at++) {
        if (sp_digit_value(peek(parser)) >= 16) {
            return -1;
        }
        unit = unit << 4 | sp_digit_value(*parser->at);
    }
    return unit;
}

static bool read_unicode_escape(Parser *parser, SpString *out) {
    const uint8_t *start = parser->at - 2;
    int code = read_code_unit(parser);
    if (code < 0) {
        return fail_at(parser, start, "incomplete unicode character escape sequence at %s");
    }
    if ((code & 0xfc00) == 0xd800) {
        int low = accept_word(parser, "\\u") ? read_code_unit(parser) : -1;
        if ((low & 0xfc00) != 0xdc00) {
            return fail_at(parser, start, "incomplete surrogate pair at %s");
        }
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    }
    uint8_t bytes[SP_MAX_CHAR_SIZE];
    sp_append_bytes(out, bytes, sp_encode_utf8(code, bytes));
    return true;
}

/* Starts after the backslash. */
static bool read_escape(Parser *parser, SpString *out) {
    static const char letters[] = "\"\\/bfnrt", bytes[] = "\"\\/\b\f\n\r\t";
    if (accept(parser, 'u')) {
        return read_unicode_escape(parser, out);
    }
    const char *letter = peek(parser) > 0 ? strchr(letters, *parser->at) : NULL;
    if (letter == NULL) {
        return fail_at(parser, parser->at - 1, "invalid escape character in string: %s");
    }
    parser->at++;
    sp_append_byte(out, bytes[letter - letters]);
    return true;
}

static inline void skip_plain_text(Parser *parser) {
    parser->at = sp_json_skip_plain(parser->at, parser->end);
}

/* Starts after the opening quote. Returns NULL if it raised. */
static SpString *read_string(Parser *parser) {
    const uint8_t *start = parser->at;
    skip_plain_text(parser);
    SpString *out = sp_new_string(start, parser->at - start, SP_ENCODING_UTF_8);
    while (!accept(parser, '"')) {
        if (peek(parser) < 0) {
            return (String)fail(parser, "unexpected end of input, expected closing \"");
        }
        if (accept(parser, '\\')) {
            if (!read_escape(parser, out)) {
                return NULL;
            }
        } else if (parser->flags & SP_JSON_ALLOW_CONTROL_CHARACTERS) {
            sp_append_byte(out, *parser->at++);
        } else {
            return (String)fail(parser, "invalid ASCII control character in string: %s");
        }
        start = parser->at;
        skip_plain_text(parser);
        sp_append_bytes(out, start, parser->at - start);
    }
    return out;
}

static SpString *read_frozen_key(Parser *parser) {
    const uint8_t *start = parser->at;
    skip_plain_text(parser);
    int64_t size = parser->at - start;
    SpString **slot =
        &parser->keys[(start[-1 + (size > 0)] * 31 + parser->at[-1] * 7 + size) % KEY_CACHE_SIZE];
    if (*slot && (*slot)->size == size && memcmp((*slot)->bytes, start, size) == 0 &&
        accept(parser, '"')) {
        return *slot;
    }
    bool plain = peek(parser) == '"';
    parser->at = start;
    SpString *key = read_string(parser);
    if (key != NULL) {
        key->header.flags |= SP_FLAG_FROZEN;
        *slot = plain ? key : *slot;
    }
    return key;
}

static SpValue read_key(Parser *parser) {
    SpString *key = read_frozen_key(parser);
    if (key == NULL || !(parser->flags & SP_JSON_SYMBOLIZE_NAMES)) {
        return (SpValue)key;
    }
    return sp_is_string_valid(key) ? sp_string_to_symbol(key)
                                   : sp_call((SpValue)key, SP_SYMBOL("to_sym"), 0, NULL);
}

/* ---- Numbers and words ---- */

static inline bool skip_digits(Parser *parser) {
    const uint8_t *start = parser->at;
    while (sp_is_digit(peek(parser))) {
        parser->at++;
    }
    return parser->at > start;
}

static SpValue read_number(Parser *parser) {
    const uint8_t *start = parser->at;
    accept(parser, '-');
    bool valid = accept(parser, '0') ? !sp_is_digit(peek(parser)) : skip_digits(parser);
    const uint8_t *whole_end = parser->at;
    if (accept(parser, '.')) {
        valid &= skip_digits(parser);
    }
    if (accept(parser, 'e') || accept(parser, 'E')) {
        parser->at += peek(parser) == '+' || peek(parser) == '-';
        valid &= skip_digits(parser);
    }
    if (!valid) {
        return fail_at(parser, start, "invalid number: %s");
    }
    SpString digits = {.size = parser->at - start, .bytes = (uint8_t *)start};
    if (parser->at == whole_end) {
        return sp_parse_integer(&digits, 10);
    }
    if (parser->decimal == SP_NIL) {
        return sp_float(sp_native_parse_float(start, digits.size));
    }
    SpValue text = (SpValue)sp_new_ascii_string(start, digits.size);
    return sp_call_proc(parser->decimal, &text, 1, SP_NIL);
}

static SpValue read_word(Parser *parser, const char *word, SpValue value) {
    bool allowed = !sp_float_p(value) || (parser->flags & SP_JSON_ALLOW_NAN);
    return allowed && accept_word(parser, word) ? value : fail(parser, "unexpected token %s");
}

/* ---- Containers ---- */

static SpValue read_value(Parser *parser);

static SpValue finished(Parser *parser, SpHeader *container) {
    parser->depth--;
    container->flags |= parser->flags & SP_JSON_FREEZE ? SP_FLAG_FROZEN : 0;
    return (SpValue)container;
}

/* An empty container is never too deep. */
static bool enter(Parser *parser, int closer) {
    if (!sp_json_has_stack() || !skip_blanks(parser)) {
        return false;
    }
    bool is_deep = ++parser->depth > parser->max_nesting && parser->max_nesting > 0;
    return !is_deep || peek(parser) == closer ||
           sp_raise("JSON::NestingError", "nesting of %ld is too deep", parser->depth);
}

static bool closes_after_comma(Parser *parser, int closer) {
    return (parser->flags & SP_JSON_ALLOW_TRAILING_COMMA) && accept(parser, closer);
}

static SpValue read_array(Parser *parser) {
    if (!enter(parser, ']')) {
        return SP_UNWIND;
    }
    SpArray *array = sp_new_array(2);
    for (bool closed = accept(parser, ']'); !closed;) {
        SpValue item = read_value(parser);
        if (item == SP_UNWIND || !skip_blanks(parser)) {
            return SP_UNWIND;
        }
        sp_array_push(array, item);
        if (accept(parser, ']')) {
            break;
        }
        if (!accept(parser, ',')) {
            return fail(parser, "expected ',' or ']' after array value");
        }
        if (!skip_blanks(parser)) {
            return SP_UNWIND;
        }
        closed = closes_after_comma(parser, ']');
    }
    return finished(parser, &array->header);
}

/* Starts after the key's opening quote. */
static bool read_member(Parser *parser, SpHash *hash) {
    const uint8_t *start = parser->at - 1;
    SpValue key = read_key(parser);
    if (key == SP_UNWIND || !skip_blanks(parser)) {
        return false;
    }
    if (!accept(parser, ':')) {
        return fail(parser, "expected ':' after object key");
    }
    if ((parser->flags & SP_JSON_REFUSE_DUPLICATE_KEYS) && sp_hash_find(hash, key) >= 0) {
        return fail_at(parser, start, "duplicate key %s");
    }
    SpValue value = read_value(parser);
    return value != SP_UNWIND && sp_hash_store(hash, key, value) && skip_blanks(parser);
}

static SpValue read_object(Parser *parser) {
    if (!enter(parser, '}')) {
        return SP_UNWIND;
    }
    uint8_t *guess = &parser->member_counts[parser->depth % GUESSED_DEPTHS];
    SpHash *hash = sp_hash_with_capacity(*guess);
    for (bool closed = accept(parser, '}'); !closed;) {
        if (!accept(parser, '"')) {
            bool first = sp_hash_size(hash) == 0;
            return fail(parser,
                        first ? "expected object key, got %s" : "expected object key, got: %s");
        }
        if (!read_member(parser, hash)) {
            return SP_UNWIND;
        }
        if (accept(parser, '}')) {
            break;
        }
        if (!accept(parser, ',')) {
            return fail(parser, "expected ',' or '}' after object value, got: %s");
        }
        if (!skip_blanks(parser)) {
            return SP_UNWIND;
        }
        closed = closes_after_comma(parser, '}');
    }
    *guess = sp_hash_size(hash) <= MOST_GUESSED_MEMBERS ? sp_hash_size(hash) : 0;
    return finished(parser, (SpHeader *)hash);
}

static SpValue read_value(Parser *parser) {
    if (!skip_blanks(parser)) {
        return SP_UNWIND;
    }
    SpString *string;
    switch (peek(parser)) {
    case '"':
        parser->at++;
        string = read_string(parser);
        return string && (parser->flags & SP_JSON_FREEZE) ? sp_string_deduplicate(string)
                                                          : (SpValue)string;
    case '[':
        parser->at++;
        return read_array(parser);
    case '{':
        parser->at++;
        return read_object(parser);
    case '-':
        if (parser->end - parser->at > 1 && parser->at[1] == 'I') {
            return read_word(parser, "-Infinity", sp_float(-INFINITY));
        }
        return read_number(parser);
    case '0' ... '9':
        return read_number(parser);
    case 't':
        return read_word(parser, "true", SP_TRUE);
    case 'f':
        return read_word(parser, "false", SP_FALSE);
    case 'n':
        return read_word(parser, "null", SP_NIL);
    case 'N':
        return read_word(parser, "NaN", sp_float(NAN));
    case 'I':
        return read_word(parser, "Infinity", sp_float(INFINITY));
    default:
        return fail(parser,
                    peek(parser) < 0 ? "unexpected end of input" : "unexpected character: %s");
    }
}

Any sp_json_parse(String source, Int flags, Int max_nesting, Any decimal) {
    /* The Proc could change the source. */
    SpString *text = decimal == SP_NIL ? source : sp_frozen_copy(source);
    Parser parser = {.text = text,
                     .at = text->bytes,
                     .end = sp_string_end(text),
                     .flags = flags,
                     .max_nesting = max_nesting,
                     .decimal = decimal};
    SpValue value = read_value(&parser);
    if (value == SP_UNWIND || !skip_blanks(&parser)) {
        return SP_UNWIND;
    }
    return peek(&parser) < 0 ? value : fail(&parser, "unexpected token at end of stream %s");
}
