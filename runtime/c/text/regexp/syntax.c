/* The structure of a pattern: alternatives, groups, references and quantifiers. */
#include "regexp.h"

#include "../../../primitives/numbers.def"

#include <stdio.h>

enum {
    MAX_COPIES = 400,
    MAX_DEPTH = 400,
    MAX_REPEAT = 100000,
    MAX_PCRE_REPEAT = 65535,
    UNBOUNDED = -1
};

void sp_pattern_error(SpTranslator *translator, const char *format, const SpString *detail) {
    if (translator->error == NULL) {
        char message[256];
        snprintf(message, sizeof message, format, detail ? sp_string_to_c(detail) : "");
        translator->error = sp_new_string_c(message);
    }
    translator->offset = translator->source->size;
}

static void fail(SpTranslator *translator, const char *message) {
    sp_pattern_error(translator, message, NULL);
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

/* Returns UNBOUNDED if there is no digit. */
static int read_number(SpTranslator *translator) {
    int number = UNBOUNDED;
    while (sp_is_digit(sp_pattern_peek(translator))) {
        int digit = sp_pattern_next(translator) - '0';
        number = number < 0 ? digit : number > MAX_REPEAT ? number : number * 10 + digit;
    }
    return number;
}

/* ---- References to groups ---- */

/* A capturing group that the translation is inside of. */
typedef struct SpOpenGroup {
    int64_t group;
    int64_t copy;
    const struct SpOpenGroup *outer;
} OpenGroup;

/* PCRE2's number for the latest copy of a group, or else for the first one to come. */
static int64_t copy_of(const SpTranslator *translator, int64_t group) {
    const SpArray *so_far = translator->facts.originals;
    for (int64_t copy = so_far->size; copy > 0; copy--) {
        if (so_far->items[copy - 1] == sp_fixnum(group)) {
            return copy;
        }
    }
    const SpArray *all = translator->whole ? translator->whole->originals : so_far;
    for (int64_t copy = so_far->size + 1; copy <= all->size; copy++) {
        if (all->items[copy - 1] == sp_fixnum(group)) {
            return copy;
        }
    }
    return group;
}

static void check_group_number(SpTranslator *translator, int64_t group, int lowest) {
    const SpPatternFacts *whole = translator->whole;
    if (whole != NULL && whole->names->size > 0 && group > 0) {
        fail(translator, "numbered backref/call is not allowed. (use name)");
    } else if (group < lowest || (whole != NULL && group > whole->group_count)) {
        fail(translator, "invalid backref number/name");
    }
}

/* The numbers of the groups that a name or number stands for, the last first. */
static SpArray *resolve_groups(SpTranslator *translator, SpString *name, int lowest) {
    SpArray *groups = sp_new_array(1);
    SpValue number = sp_parse_integer_strictly(name, 10);
    if (sp_fixnum_p(number)) {
        int64_t group = sp_fixnum_value(number);
        if (!sp_is_digit(name->bytes[0])) {
            group = group == 0 ? -1 : group + translator->facts.group_count + (group < 0);
        }
        check_group_number(translator, group, sp_is_digit(name->bytes[0]) ? lowest : 1);
        sp_array_push(groups, sp_fixnum(group));
    } else if (translator->whole != NULL) {
        const SpArray *names = translator->whole->names;
        for (int64_t group = names->size; group > 0; group--) {
            if (names->items[group - 1] == sp_string_to_symbol(name)) {
                sp_array_push(groups, sp_fixnum(group));
            }
        }
        if (groups->size == 0) {
            sp_pattern_error(translator, "undefined name <%s> reference", name);
        }
    }
    return groups;
}

/* Reads a name that `opener` has opened. Never returns NULL. */
static SpString *read_name(SpTranslator *translator, int opener) {
    SpString *name = sp_pattern_until(translator, opener == '<' ? '>' : opener);
    if (name == NULL || name->size == 0) {
        fail(translator, name ? "group name is empty" : "invalid group name <>");
        return sp_new_string_c("_");
    }
    return name;
}

static bool at_name(const SpTranslator *translator) {
    return sp_pattern_peek(translator) == '<' || sp_pattern_peek(translator) == '\'';
}

static void translate_backreference(SpTranslator *translator) {
    SpString *name = read_name(translator, sp_pattern_next(translator));
    for (int64_t i = 1; i + 1 < name->size; i++) {
        if ((name->bytes[i] == '+' || name->bytes[i] == '-') && sp_is_digit(name->bytes[i + 1])) {
            sp_pattern_error(translator, "the recursion level in \\k<%s> is not supported", name);
        }
    }
    SpArray *groups = resolve_groups(translator, name, 1);
    translator->facts.has_reference = true;
    sp_emit(translator, "(?:");
    for (int64_t i = 0; i < groups->size; i++) {
        sp_append_format(translator->out, "%s\\g{%ld}", i > 0 ? "|" : "",
                         copy_of(translator, sp_fixnum_value(groups->items[i])));
    }
    sp_emit(translator, ")");
}

static void translate_capture(SpTranslator *translator);

static void copy_group(SpTranslator *translator, int64_t group) {
    const SpValue *body = &translator->whole->bodies->items[2 * (group - 1)];
    SpTranslator call_site = *translator;
    translator->offset = sp_fixnum_value(body[0]);
    translator->options = sp_fixnum_value(body[1]);
    translator->facts.group_count = group - 1;
    sp_emit(translator, translator->options & SP_REGEXP_IGNORE_CASE ? "(?i:" : "(?-i:");
    translate_capture(translator);
    sp_emit(translator, ")");
    translator->offset = call_site.offset;
    translator->options = call_site.options;
    translator->facts.group_count = call_site.facts.group_count;
}

/* Recursion stays a call, and so does every call once the pattern has grown large. */
static void emit_call(SpTranslator *translator, int64_t group) {
    const OpenGroup *open = translator->open_groups;
    while (open != NULL && open->group != group) {
        open = open->outer;
    }
    if (translator->copies_calls && open == NULL && group > 0 &&
        translator->facts.originals->size < MAX_COPIES && translator->depth < MAX_DEPTH / 2) {
        copy_group(translator, group);
    } else {
        sp_append_format(translator->out, "(?%ld)", open ? open->copy : copy_of(translator, group));
    }
}

static void translate_call(SpTranslator *translator) {
    SpString *name = read_name(translator, sp_pattern_next(translator));
    SpArray *groups = resolve_groups(translator, name, 0);
    translator->facts.has_reference = translator->facts.has_call = true;
    translator->facts.needs_compiling = true;
    if (groups->size > 1) {
        sp_pattern_error(translator, "multiplex definition name <%s> call", name);
    } else if (groups->size == 1) {
        emit_call(translator, sp_fixnum_value(groups->items[0]));
    }
}

/* Digits are a reference if there is only one, or if that many groups came before. */
static bool translate_numbered_reference(SpTranslator *translator) {
    int64_t start = translator->offset;
    int group = sp_pattern_peek(translator) == '0' ? UNBOUNDED : read_number(translator);
    if (group < 0 || (group > 9 && group > translator->facts.group_count)) {
        translator->offset = start;
        return false;
    }
    check_group_number(translator, group, 1);
    translator->facts.has_reference = true;
    sp_append_format(translator->out, "\\g{%ld}", copy_of(translator, group));
    return true;
}

/* ---- Escapes ---- */

/* Returns whether a quantifier may follow the translation as it stands. */
static bool translate_escape(SpTranslator *translator) {
    int64_t start = translator->offset;
    int letter = sp_pattern_next(translator);
    if (letter > 0 && letter < 0x80 && strchr("AzZGKRXbB", letter) != NULL) {
        bool ascii = (translator->options & SP_REGEXP_ASCII) && (letter | 0x20) == 'b';
        sp_append_format(translator->out, ascii ? "(?aW:\\%c)" : "\\%c", letter);
        return false;
    }
    if (letter == 'k' && at_name(translator)) {
        translate_backreference(translator);
        return true;
    }
    if (letter == 'g' && at_name(translator)) {
        translate_call(translator);
        return true;
    }
    translator->offset = start;
    if (!translate_numbered_reference(translator) && !sp_translate_class_escape(translator)) {
        sp_emit_char(translator, sp_read_escaped_char(translator));
    }
    return true;
}

/* ---- Groups ---- */

static void translate_alternatives(SpTranslator *translator);

/* Translates the rest of the enclosing group under these options. */
static void translate_nested(SpTranslator *translator, const char *opener, int options) {
    if (++translator->depth > MAX_DEPTH) {
        fail(translator, "parse depth limit over");
    }
    int outer = translator->options;
    translator->options = options;
    sp_emit(translator, opener);
    translate_alternatives(translator);
    sp_emit(translator, ")");
    translator->options = outer;
    translator->depth--;
}

static void close_group(SpTranslator *translator) {
    if (!sp_pattern_accept(translator, ')')) {
        fail(translator, "end pattern with unmatched parenthesis");
    }
}

static void translate_body(SpTranslator *translator, const char *opener) {
    translate_nested(translator, opener, translator->options);
    close_group(translator);
}

static void translate_capture(SpTranslator *translator) {
    SpPatternFacts *facts = &translator->facts;
    OpenGroup open = {++facts->group_count, facts->originals->size + 1, translator->open_groups};
    sp_array_push(facts->originals, sp_fixnum(open.group));
    sp_array_push(facts->bodies, sp_fixnum(translator->offset));
    sp_array_push(facts->bodies, sp_fixnum(translator->options));
    translator->open_groups = &open;
    translate_body(translator, "(");
    translator->open_groups = open.outer;
}

static void translate_named_group(SpTranslator *translator, int opener) {
    SpString *name = read_name(translator, opener);
    if (sp_is_digit(name->bytes[0]) || name->bytes[0] == '-') {
        sp_pattern_error(translator, "invalid group name <%s>", name);
    }
    sp_array_push(translator->facts.names, sp_string_to_symbol(name));
    translate_capture(translator);
}

static void translate_conditional(SpTranslator *translator) {
    bool quoted = at_name(translator);
    SpString *name = read_name(translator, quoted ? sp_pattern_next(translator) : ')');
    if (quoted) {
        close_group(translator);
    }
    SpArray *groups = resolve_groups(translator, name, 1);
    translator->facts.has_reference = translator->facts.needs_compiling = true;
    sp_append_format(translator->out, "(?(%ld)",
                     groups->size ? copy_of(translator, sp_fixnum_value(groups->items[0])) : 1);
    translate_body(translator, "");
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
            fail(translator, ended ? "end pattern in group" : "undefined group option");
            return;
        }
    }
    translate_nested(translator, options & SP_REGEXP_IGNORE_CASE ? "(?i:" : "(?-i:", options);
    if (letter == ':') {
        close_group(translator);
    }
}

/* (?~x) matches the longest text that holds no x. Each turn takes a character at which no x starts,
 * which is the same wherever an x follows, as one nearly always does. */
static void translate_absence(SpTranslator *translator) {
    sp_emit(translator, "(?:(?:");
    translate_body(translator, "(?!");
    sp_emit(translator, ".)*)");
}

static void translate_group(SpTranslator *translator) {
    if (!sp_pattern_accept(translator, '?')) {
        if (translator->whole == NULL || translator->whole->names->size == 0) {
            translate_capture(translator);
        } else {
            translate_body(translator, "(?:");
        }
        return;
    }
    int64_t start = translator->offset;
    int kind = sp_pattern_next(translator), following = sp_pattern_peek(translator);
    if (kind == ':' || kind == '=' || kind == '!' || kind == '>') {
        translate_body(translator, (char[]){'(', '?', kind, '\0'});
    } else if (kind == '<' && (following == '=' || following == '!')) {
        translator->facts.needs_compiling = true;
        translate_body(translator, sp_pattern_next(translator) == '=' ? "(?<=" : "(?<!");
    } else if (kind == '<' || kind == '\'') {
        translate_named_group(translator, kind);
    } else if (kind == '(') {
        translate_conditional(translator);
    } else if (kind == '~') {
        translate_absence(translator);
    } else if (kind == ')') {
        fail(translator, "undefined group option");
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
    int least = read_number(translator);
    bool has_comma = sp_pattern_accept(translator, ',');
    int most = has_comma ? read_number(translator) : least;
    if ((least < 0 && most < 0) || !sp_pattern_accept(translator, '}')) {
        return false;
    }
    if (least > MAX_REPEAT || most > MAX_REPEAT) {
        fail(translator, "too big number for repeat range");
    } else if (least > MAX_PCRE_REPEAT || most > MAX_PCRE_REPEAT) {
        fail(translator, "a repeat count above 65535 is not supported");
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
            fail(translator, "end pattern in group");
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

static void translate_term(SpTranslator *translator) {
    Quantifier quantifier;
    if (read_quantifier(translator, &quantifier)) {
        fail(translator, "target of repeat operator is not specified");
        return;
    }
    int64_t start = translator->out->size;
    bool repeatable = translate_atom(translator);
    for (skip_ignored(translator); read_quantifier(translator, &quantifier); repeatable = false) {
        if (!repeatable) {
            sp_string_splice(translator->out, start, 0, sp_new_ascii_string("(?:", 3));
            sp_emit(translator, ")");
        }
        emit_quantifier(translator, quantifier);
        skip_ignored(translator);
    }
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
        fail(translator, "unmatched close parenthesis");
    }
}
