/* The structure of a pattern: alternatives, groups and quantifiers. */
#include "regexp.h"

#include <stdio.h>

enum { MAX_REPEAT = 100000, MAX_PCRE_REPEAT = 65535, UNBOUNDED = -1 };

void sp_pattern_error(SpTranslator *translator, const char *format, const SpString *detail) {
    if (translator->error == NULL) {
        char message[256];
        snprintf(message, sizeof message, format, detail ? sp_string_to_c(detail) : "");
        translator->error = sp_new_string_c(message);
    }
    translator->offset = translator->source->size;
}

SpString *sp_pattern_until(SpTranslator *translator, int closer) {
    uint8_t encoding = sp_encoding_of(translator->source);
    SpString *text = sp_empty_string(0, sp_extends_ascii(encoding) ? encoding : SP_ENCODING_UTF_8);
    while (!sp_pattern_accept(translator, closer)) {
        if (sp_pattern_peek(translator) == SP_END_OF_PATTERN) {
            return NULL;
        }
        sp_append_char(text, sp_note_literal(translator, sp_pattern_next(translator)));
    }
    return text;
}

int sp_read_number(SpTranslator *translator) {
    int number = UNBOUNDED;
    while (sp_is_digit(sp_pattern_peek(translator))) {
        int digit = sp_pattern_next(translator) - '0';
        number = number < 0 ? digit : number > MAX_REPEAT ? number : number * 10 + digit;
    }
    return number;
}

/* ---- Escapes ---- */

/* Returns whether a quantifier may follow the translation as it stands. */
static bool translate_escape(SpTranslator *translator) {
    int64_t start = translator->offset;
    int letter = sp_pattern_next(translator);
    if (letter > 0 && letter < 0x80 && strchr("AzZGKRXbB", letter) != NULL) {
        translator->facts.needs_backtracking |= letter == 'G';
        translator->facts.most_atoms += strchr("GKX", letter) != NULL ? SP_MANY_ATOMS : 0;
        bool ascii = (translator->options & SP_REGEXP_ASCII) && (letter | 0x20) == 'b';
        sp_append_format(translator->out, ascii ? "(?aW:\\%c)" : "\\%c", letter);
        return false;
    }
    if (letter == 'k' && sp_at_group_name(translator)) {
        sp_translate_backreference(translator);
        return true;
    }
    if (letter == 'g' && sp_at_group_name(translator)) {
        sp_translate_call(translator);
        return true;
    }
    translator->offset = start;
    if (!sp_translate_numbered_reference(translator) && !sp_translate_class_escape(translator)) {
        sp_emit_char(translator, sp_read_escaped_char(translator));
    }
    return true;
}

/* ---- Groups ---- */

static void translate_alternatives(SpTranslator *translator);

/* Translates the rest of the enclosing group under these options. */
static void translate_nested(SpTranslator *translator, const char *opener, int options) {
    if (++translator->depth > SP_MAX_PATTERN_DEPTH) {
        sp_pattern_fail(translator, "parse depth limit over");
    }
    int outer = translator->options;
    translator->options = options;
    sp_emit(translator, opener);
    translate_alternatives(translator);
    sp_emit(translator, ")");
    translator->options = outer;
    translator->depth--;
}

void sp_close_group(SpTranslator *translator) {
    if (!sp_pattern_accept(translator, ')')) {
        sp_pattern_fail(translator, "end pattern with unmatched parenthesis");
    }
}

void sp_translate_body(SpTranslator *translator, const char *opener) {
    translate_nested(translator, opener, translator->options);
    sp_close_group(translator);
}

static int option_of(int letter) {
    switch (letter) {
    case 'i':
        return SP_REGEXP_IGNORE_CASE;
    case 'x':
        return SP_REGEXP_EXTENDED;
    case 'm':
        return SP_REGEXP_MULTILINE;
    default:
        return 0;
    }
}

/* (?imx-imx:...), or (?imx-imx), which reaches to the end of the enclosing group. */
static void translate_options(SpTranslator *translator) {
    int options = translator->options, letter;
    bool removes = false;
    while ((letter = sp_pattern_next(translator)) != ':' && letter != ')') {
        if (letter == '-') {
            removes = true;
        } else if (option_of(letter) != 0) {
            options = removes ? options & ~option_of(letter) : options | option_of(letter);
        } else if (!removes && (letter == 'a' || letter == 'd' || letter == 'u')) {
            options &= ~(SP_REGEXP_ASCII | SP_REGEXP_UNICODE);
            options |= letter == 'a' ? SP_REGEXP_ASCII : letter == 'u' ? SP_REGEXP_UNICODE : 0;
        } else {
            bool ended = letter == SP_END_OF_PATTERN;
            sp_pattern_fail(translator, ended ? "end pattern in group" : "undefined group option");
            return;
        }
    }
    translate_nested(translator, options & SP_REGEXP_IGNORE_CASE ? "(?i:" : "(?-i:", options);
    if (letter == ':') {
        sp_close_group(translator);
    }
}

/* How many characters the translation from `start` on matches at least; 0 if that is unknown. */
static uint32_t least_length(const SpTranslator *translator, int64_t start) {
    const SpString *out = translator->out;
    uint32_t flags = PCRE2_ALT_EXTENDED_CLASS | (translator->wide ? PCRE2_UTF : 0), length = 0;
    pcre2_code *code = pcre2_compile(out->bytes + start, out->size - start, flags, &(int){0},
                                     &(PCRE2_SIZE){0}, NULL);
    if (code != NULL) {
        pcre2_pattern_info(code, PCRE2_INFO_MINLENGTH, &length);
        pcre2_code_free(code);
    }
    return length;
}

/* (?~x) matches text that holds no x: up to where an x starts, and then too little to finish one.
 */
static void translate_absence(SpTranslator *translator) {
    translator->facts.most_atoms += SP_MANY_ATOMS;
    sp_emit(translator, "(?:(?:(?!");
    int64_t start = translator->out->size;
    sp_translate_body(translator, "(?:");
    uint32_t length = least_length(translator, start);
    sp_append_format(translator->out, ").)*.{0,%u})", length > 0 ? length - 1 : 0);
}

static void translate_group(SpTranslator *translator) {
    if (!sp_pattern_accept(translator, '?')) {
        if (translator->whole == NULL || translator->whole->names->size == 0) {
            sp_translate_capture(translator);
        } else {
            sp_translate_body(translator, "(?:");
        }
        return;
    }
    int64_t start = translator->offset;
    int kind = sp_pattern_next(translator), following = sp_pattern_peek(translator);
    if (kind == ':' || kind == '=' || kind == '!' || kind == '>') {
        translator->facts.needs_backtracking |= kind == '>';
        sp_translate_body(translator, (char[]){'(', '?', kind, '\0'});
    } else if (kind == '<' && (following == '=' || following == '!')) {
        translator->facts.needs_compiling = true;
        translator->lookbehind_depth++;
        sp_translate_body(translator, sp_pattern_next(translator) == '=' ? "(?<=" : "(?<!");
        translator->lookbehind_depth--;
    } else if (kind == '<' || kind == '\'') {
        sp_translate_named_group(translator, kind);
    } else if (kind == '(') {
        sp_translate_conditional(translator);
    } else if (kind == '~') {
        translate_absence(translator);
    } else if (kind == ')') {
        sp_pattern_fail(translator, "undefined group option");
    } else {
        translator->offset = start;
        translate_options(translator);
    }
}

/* ---- Quantifiers ---- */

typedef struct Quantifier {
    int least;
    int most;
    /* "", "?" for lazy or "+" for possessive. */
    const char *mode;
} Quantifier;

/* A brace that opens no interval is a literal. */
static bool read_interval(SpTranslator *translator, Quantifier *quantifier) {
    int least = sp_read_number(translator);
    bool has_comma = sp_pattern_accept(translator, ',');
    int most = has_comma ? sp_read_number(translator) : least;
    if ((least < 0 && most < 0) || !sp_pattern_accept(translator, '}')) {
        return false;
    }
    if (least > MAX_REPEAT || most > MAX_REPEAT) {
        sp_pattern_fail(translator, "too big number for repeat range");
    } else if (least > MAX_PCRE_REPEAT || most > MAX_PCRE_REPEAT) {
        sp_pattern_fail(translator, "a repeat count above 65535 is not supported");
    }
    if (most != UNBOUNDED && least > most) {
        *quantifier = (Quantifier){most, least, "+"};
    } else {
        bool lazy = has_comma && sp_pattern_accept(translator, '?');
        *quantifier = (Quantifier){least < 0 ? 0 : least, most, lazy ? "?" : ""};
    }
    return true;
}

static bool read_quantifier(SpTranslator *translator, Quantifier *quantifier) {
    int64_t start = translator->offset;
    int sign = sp_pattern_next(translator);
    if (sign == '*' || sign == '+' || sign == '?') {
        const char *mode = sp_pattern_accept(translator, '?')   ? "?"
                           : sp_pattern_accept(translator, '+') ? "+"
                                                                : "";
        *quantifier = (Quantifier){sign == '+', sign == '?' ? 1 : UNBOUNDED, mode};
        return true;
    }
    if (sign == '{' && read_interval(translator, quantifier)) {
        return true;
    }
    translator->offset = start;
    return false;
}

static void emit_quantifier(SpTranslator *translator, Quantifier quantifier) {
    if (quantifier.most == UNBOUNDED) {
        sp_append_format(translator->out, "{%d,}", quantifier.least);
    } else {
        sp_append_format(translator->out, "{%d,%d}", quantifier.least, quantifier.most);
    }
    sp_emit(translator, quantifier.mode);
    translator->facts.needs_backtracking |= quantifier.mode[0] == '+';
}

/* ---- Sequences ---- */

static bool skip_comment_group(SpTranslator *translator) {
    int64_t start = translator->offset;
    if (!sp_pattern_accept(translator, '(') || !sp_pattern_accept(translator, '?') ||
        !sp_pattern_accept(translator, '#')) {
        translator->offset = start;
        return false;
    }
    for (int code; (code = sp_pattern_next(translator)) != ')';) {
        if (code == SP_END_OF_PATTERN) {
            sp_pattern_fail(translator, "end pattern in group");
            return false;
        }
        if (code == '\\') {
            sp_pattern_next(translator);
        }
    }
    return true;
}

static void skip_ignored(SpTranslator *translator) {
    bool extended = translator->options & SP_REGEXP_EXTENDED;
    for (;;) {
        int code = sp_pattern_peek(translator);
        if (extended && sp_is_space(code) && code != '\v') {
            sp_pattern_next(translator);
        } else if (extended && code == '#') {
            while (code != '\n' && code != SP_END_OF_PATTERN) {
                code = sp_pattern_next(translator);
            }
        } else if (code != '(' || !skip_comment_group(translator)) {
            return;
        }
    }
}

/* Returns whether a quantifier may follow the translation as it stands. */
static bool translate_atom(SpTranslator *translator) {
    int code = sp_pattern_next(translator);
    switch (code) {
    case '(':
        translate_group(translator);
        return true;
    case '[':
        sp_translate_class(translator);
        return true;
    case '\\':
        return translate_escape(translator);
    case '.':
        sp_emit(translator, translator->options & SP_REGEXP_MULTILINE ? "." : "\\N");
        return true;
    case '^':
    case '$':
        sp_append_byte(translator->out, code);
        return false;
    default:
        sp_emit_char(translator, sp_note_literal(translator, code));
        return true;
    }
}

/* Repeats the atoms that were counted after the first `earlier`. */
static void repeat_atoms(SpPatternFacts *facts, int64_t earlier, Quantifier quantifier) {
    int64_t times = quantifier.most == UNBOUNDED ? SP_MANY_ATOMS : quantifier.most ?: 1;
    if (facts->most_atoms < SP_MANY_ATOMS) {
        facts->most_atoms = earlier + (facts->most_atoms - earlier) * times;
    }
}

static bool is_end_anchor(const SpString *out, int64_t start) {
    return out->size == start + 2 && out->bytes[start] == '\\' &&
           (out->bytes[start + 1] | 0x20) == 'z';
}

static void translate_term(SpTranslator *translator) {
    Quantifier quantifier;
    if (read_quantifier(translator, &quantifier)) {
        sp_pattern_fail(translator, "target of repeat operator is not specified");
        return;
    }
    int64_t start = translator->out->size, earlier_atoms = translator->facts.most_atoms++;
    bool repeatable = translate_atom(translator);
    /* PCRE2 cannot measure a nested class in a look-behind, but it need not measure a look-ahead.
     */
    if (translator->lookbehind_depth > 0 && translator->out->size > start &&
        translator->out->bytes[start] == '[') {
        sp_string_splice(translator->out, start, 0, sp_new_ascii_string("(?:(?=", 6));
        sp_emit(translator, ").)");
    }
    for (skip_ignored(translator); read_quantifier(translator, &quantifier); repeatable = false) {
        if (!repeatable) {
            sp_string_splice(translator->out, start, 0, sp_new_ascii_string("(?:", 3));
            sp_emit(translator, ")");
        }
        emit_quantifier(translator, quantifier);
        repeat_atoms(&translator->facts, earlier_atoms, quantifier);
        skip_ignored(translator);
    }
    translator->facts.is_end_anchored = is_end_anchor(translator->out, start);
}

static void translate_alternatives(SpTranslator *translator) {
    for (;;) {
        skip_ignored(translator);
        int code = sp_pattern_peek(translator);
        if (code == ')' || code == SP_END_OF_PATTERN) {
            return;
        }
        if (sp_pattern_accept(translator, '|')) {
            sp_emit(translator, "|");
            /* An anchor in the last alternative says nothing of the others. */
            translator->facts.most_atoms += translator->depth == 0 ? SP_MANY_ATOMS : 0;
        } else {
            translate_term(translator);
        }
    }
}

void sp_translate_pattern(SpTranslator *translator) {
    translator->facts = (SpPatternFacts){.names = sp_new_array(0),
                                         .bodies = sp_new_array(0),
                                         .originals = sp_new_array(0),
                                         .fixed_encoding = -1};
    translator->out = sp_empty_string(translator->source->size * 2, SP_ENCODING_BINARY);
    translate_alternatives(translator);
    if (sp_pattern_peek(translator) == ')') {
        sp_pattern_fail(translator, "unmatched close parenthesis");
    }
}
