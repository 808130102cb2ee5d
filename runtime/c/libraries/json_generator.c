/* Values to JSON text. A function that returns bool returns false if it raised. */
#include "json.h"

#include <math.h>
#include <stdlib.h>

enum { INDENT, SPACE, SPACE_BEFORE, OBJECT_NEWLINE, ARRAY_NEWLINE, LAYOUT_COUNT };

typedef struct Generator {
    SpString *out;
    SpValue state;
    SpString *layout[LAYOUT_COUNT];
    int flags;
    int64_t max_nesting;
    int64_t depth;
} Generator;

static inline void append_layout(Generator *generator, int part) {
    if (generator->layout[part]->size > 0) {
        sp_string_append_bytes(generator->out, generator->layout[part]);
    }
}

static inline void start_line(Generator *generator, int newline) {
    append_layout(generator, newline);
    for (int64_t i = 0; generator->layout[INDENT]->size > 0 && i < generator->depth; i++) {
        append_layout(generator, INDENT);
    }
}

/* ---- Scalars ---- */

static void append_escape(SpString *out, uint32_t code) {
    static const char bytes[] = "\"\\/\b\f\n\r\t", letters[] = "\"\\/bfnrt";
    const char *known = code > 0 && code < 0x80 ? strchr(bytes, code) : NULL;
    if (known != NULL) {
        sp_append_bytes(out, (char[]){'\\', letters[known - bytes]}, 2);
    } else if (code > 0xffff) {
        sp_append_format(out, "\\u%04x\\u%04x", 0xd800 | (code - 0x10000) >> 10,
                         0xdc00 | (code & 0x3ff));
    } else {
        sp_append_format(out, "\\u%04x", code);
    }
}

static inline bool needs_escape(uint32_t code, int flags) {
    if (code < ' ' || code == '"' || code == '\\') {
        return true;
    }
    return ((flags & SP_JSON_ASCII_ONLY) && code >= 0x80) ||
           ((flags & SP_JSON_SCRIPT_SAFE) && (code == '/' || code == 0x2028 || code == 0x2029));
}

static bool generate_string(Generator *generator, SpString *text) {
    bool ready = sp_all_ascii(text) ||
                 (sp_encoding_of(text) == SP_ENCODING_UTF_8 && sp_is_string_valid(text));
    if (!ready && (text = (SpString *)SP_CALL_CORE("json_utf8", (SpValue)text)) == NULL) {
        return false;
    }
    int flags = generator->flags & (SP_JSON_ASCII_ONLY | SP_JSON_SCRIPT_SAFE);
    int64_t copied = 0;
    sp_append_byte(generator->out, '"');
    const uint8_t *end = sp_string_end(text);
    int64_t first = flags ? 0 : sp_json_skip_plain(text->bytes, end) - text->bytes;
    for (int64_t offset = first; offset < text->size;) {
        SpChar character = flags ? sp_char_at(text, offset) : (SpChar){text->bytes[offset], 1};
        if (needs_escape(character.code, flags)) {
            sp_append_bytes(generator->out, text->bytes + copied, offset - copied);
            append_escape(generator->out, character.code);
            copied = offset + character.size;
        }
        offset += character.size;
    }
    sp_append_bytes(generator->out, text->bytes + copied, text->size - copied);
    sp_append_byte(generator->out, '"');
    return true;
}

/* Unlike Float#to_s, it writes 1e+20 and 0.00001. */
static void append_float(SpString *out, double number) {
    SpString *text = sp_float_to_string(number);
    const uint8_t *mark = memchr(text->bytes, 'e', text->size);
    if (mark == NULL) {
        sp_string_append_bytes(out, text);
        return;
    }
    int exponent = atoi(sp_string_to_c(text) + (mark + 1 - text->bytes));
    const uint8_t *lead = text->bytes + (number < 0), *fraction = lead + 2;
    int64_t fraction_size = mark - fraction - (mark[-1] == '0');
    bool positional = exponent < 0 && exponent > -10;
    sp_append_bytes(out, "-", number < 0);
    if (positional) {
        sp_append_c(out, "0.");
        sp_append_repeated(out, '0', -exponent - 1);
    }
    sp_append_bytes(out, lead, positional || fraction_size == 0 ? 1 : 2);
    sp_append_bytes(out, fraction, fraction_size);
    if (!positional) {
        sp_append_format(out, "e%+d", exponent);
    }
}

/* ---- Containers ---- */

static bool generate(Generator *generator, SpValue value);

static bool open_container(Generator *generator, char opener) {
    if (++generator->depth > generator->max_nesting && generator->max_nesting > 0) {
        return sp_raise("JSON::NestingError",
                        "nesting of %ld is too deep. Did you try to serialize objects with "
                        "circular references?",
                        generator->depth - 1);
    }
    sp_append_byte(generator->out, opener);
    return sp_json_has_stack();
}

static bool close_container(Generator *generator, char closer, int newline, bool empty) {
    generator->depth--;
    if (!empty && generator->layout[newline]->size > 0) {
        start_line(generator, newline);
    }
    sp_append_byte(generator->out, closer);
    return true;
}

static bool generate_array(Generator *generator, const SpArray *array) {
    if (!open_container(generator, '[')) {
        return false;
    }
    for (int64_t i = 0; i < array->size; i++) {
        sp_append_bytes(generator->out, ",", i > 0);
        SpValue item = array->items[i];
        start_line(generator, ARRAY_NEWLINE);
        if (!generate(generator, item)) {
            return false;
        }
    }
    return close_container(generator, ']', ARRAY_NEWLINE, array->size == 0);
}

static bool generate_key(Generator *generator, SpValue key) {
    if (sp_symbol_p(key)) {
        key = (SpValue)sp_symbol_to_string(key);
    } else if (!sp_pointer_p(key) || sp_header(key)->class_id != SP_CLASS_ID(STRING)) {
        key = SP_CALL_CORE("json_key", key, generator->state);
    }
    return key != SP_UNWIND && generate_string(generator, (SpString *)key);
}

static bool generate_object(Generator *generator, SpHash *hash) {
    if (!open_container(generator, '{')) {
        return false;
    }
    bool empty = true;
    for (Int entry = -1; (entry = sp_hash_next(hash, entry)) >= 0; empty = false) {
        sp_append_bytes(generator->out, ",", !empty);
        start_line(generator, OBJECT_NEWLINE);
        if (!generate_key(generator, sp_hash_key_at(hash, entry))) {
            return false;
        }
        append_layout(generator, SPACE_BEFORE);
        sp_append_byte(generator->out, ':');
        append_layout(generator, SPACE);
        if (!generate(generator, sp_hash_value_at(hash, entry))) {
            return false;
        }
    }
    return close_container(generator, '}', OBJECT_NEWLINE, empty);
}

static bool generate_in_ruby(Generator *generator, SpValue value) {
    SpValue text = SP_CALL_CORE("json_text", value, generator->state, sp_fixnum(generator->depth));
    if (text != SP_UNWIND) {
        sp_string_append_bytes(generator->out, (SpString *)text);
    }
    return text != SP_UNWIND;
}

/* Takes any value. A String, Array or Hash is written as one, whatever its class. */
static bool generate_builtin(Generator *generator, SpValue value) {
    if (sp_has_kind(value, SP_KIND_STRING)) {
        return generate_string(generator, (SpString *)value);
    }
    if (sp_has_kind(value, SP_KIND_HASH)) {
        return generate_object(generator, (SpHash *)value);
    }
    if (sp_has_kind(value, SP_KIND_ARRAY)) {
        return generate_array(generator, (SpArray *)value);
    }
    if (sp_is_integer(value)) {
        sp_string_append_bytes(generator->out, sp_integer_to_string(value, 10));
    } else if (sp_float_p(value) &&
               (isfinite(sp_float_value(value)) || (generator->flags & SP_JSON_ALLOW_NAN))) {
        append_float(generator->out, sp_float_value(value));
    } else if (value == SP_NIL || value == SP_TRUE || value == SP_FALSE) {
        sp_append_c(generator->out, value == SP_NIL ? "null" : value == SP_TRUE ? "true" : "false");
    } else {
        return generate_in_ruby(generator, value);
    }
    return true;
}

/* An instance of a subclass may have its own to_json. */
static bool generate(Generator *generator, SpValue value) {
    bool custom = sp_pointer_p(value) && sp_header(value)->class_id > SP_CLASS_ID(HASH);
    return custom ? generate_in_ruby(generator, value) : generate_builtin(generator, value);
}

String sp_json_generate(Any value, Any state, Array layout, Int flags, Int max_nesting, Int depth) {
    Generator generator = {
        .state = state, .flags = flags, .max_nesting = max_nesting, .depth = depth};
    memcpy(generator.layout, layout->items, sizeof generator.layout);
    generator.out = sp_empty_string(96, SP_ENCODING_UTF_8);
    return generate_builtin(&generator, value) ? generator.out : NULL;
}
