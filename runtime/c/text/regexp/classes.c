/* Character classes. They nest in PCRE2's extended syntax as they do in Ruby's. */
#include "regexp.h"

enum { MAX_CLASS_DEPTH = 12 };

/* The members of a POSIX bracket or a property of that name, in ASCII and in Unicode. */
typedef struct NamedClass {
    const char *name;
    const char *ascii;
    const char *unicode;
} NamedClass;

#define INVISIBLE "\\p{White_Space}\\p{Cc}\\p{Cn}\\p{Cs}"

static const NamedClass named_classes[] = {
    {"alnum", "0-9A-Za-z", "\\p{Alphabetic}\\p{Nd}"},
    {"alpha", "A-Za-z", "\\p{Alphabetic}"},
    {"ascii", "\\x00-\\x7f", "\\x00-\\x7f"},
    {"blank", "\\t ", "\\t\\p{Zs}"},
    {"cntrl", "\\x00-\\x1f\\x7f", "\\p{Cc}"},
    {"digit", "0-9", "\\p{Nd}"},
    {"graph", "!-\\~", "[^" INVISIBLE "]"},
    {"lower", "a-z", "\\p{Lowercase}"},
    {"print", " -\\~", "[^" INVISIBLE "]\\p{Zs}"},
    {"punct", "!-/:-@\\[-`{-\\~", "\\p{P}$+<=>\\^`\\|\\~"},
    {"space", "\\t-\\r ", "\\p{White_Space}"},
    {"upper", "A-Z", "\\p{Uppercase}"},
    {"word", "0-9A-Z_a-z", "\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\p{Join_Control}"},
    {"xdigit", "0-9A-Fa-f", "0-9A-Fa-f"},
};

/* Property names that PCRE2 spells otherwise. */
static const char *const property_names[][2] = {
    {"letter", "L"},
    {"uppercaseletter", "Lu"},
    {"lowercaseletter", "Ll"},
    {"titlecaseletter", "Lt"},
    {"modifierletter", "Lm"},
    {"otherletter", "Lo"},
    {"casedletter", "L&"},
    {"mark", "M"},
    {"combiningmark", "M"},
    {"nonspacingmark", "Mn"},
    {"spacingmark", "Mc"},
    {"enclosingmark", "Me"},
    {"number", "N"},
    {"decimalnumber", "Nd"},
    {"letternumber", "Nl"},
    {"othernumber", "No"},
    {"punct", "P"},
    {"punctuation", "P"},
    {"connectorpunctuation", "Pc"},
    {"dashpunctuation", "Pd"},
    {"openpunctuation", "Ps"},
    {"closepunctuation", "Pe"},
    {"initialpunctuation", "Pi"},
    {"finalpunctuation", "Pf"},
    {"otherpunctuation", "Po"},
    {"symbol", "S"},
    {"mathsymbol", "Sm"},
    {"currencysymbol", "Sc"},
    {"modifiersymbol", "Sk"},
    {"othersymbol", "So"},
    {"separator", "Z"},
    {"spaceseparator", "Zs"},
    {"lineseparator", "Zl"},
    {"paragraphseparator", "Zp"},
    {"other", "C"},
    {"control", "Cc"},
    {"format", "Cf"},
    {"unassigned", "Cn"},
    {"privateuse", "Co"},
    {"surrogate", "Cs"},
    {"assigned", "^Cn"},
};

static const NamedClass *find_named_class(const char *name) {
    for (size_t i = 0; i < sizeof named_classes / sizeof *named_classes; i++) {
        if (strcmp(named_classes[i].name, name) == 0) {
            return &named_classes[i];
        }
    }
    return NULL;
}

static void emit_members(SpTranslator *translator, const char *members, bool negated) {
    sp_emit(translator, negated ? "[^" : "[");
    sp_emit(translator, members);
    sp_emit(translator, "]");
}

static bool is_one_case(const char *members) {
    return strcmp(members, "\\p{Lowercase}") == 0 || strcmp(members, "\\p{Uppercase}") == 0;
}

static void emit_named(SpTranslator *translator, const NamedClass *class, bool unicode,
                       bool negated) {
    const char *members = unicode && translator->wide ? class->unicode : class->ascii;
    /* PCRE2 folds the case of ranges, but not of these properties. */
    if ((translator->options & SP_REGEXP_IGNORE_CASE) && is_one_case(members)) {
        members = "\\p{Cased}";
    }
    emit_members(translator, members, negated);
}

/* ---- Properties ---- */

/* In lower case, without spaces, hyphens and underscores. */
static const char *loose_name(const SpString *name) {
    SpString *loose = sp_empty_string(name->size, SP_ENCODING_BINARY);
    for (int64_t i = 0; i < name->size; i++) {
        uint8_t byte = name->bytes[i];
        if (byte != ' ' && byte != '-' && byte != '_') {
            sp_append_byte(loose, sp_is_upper(byte) ? byte | 0x20 : byte);
        }
    }
    return sp_string_to_c(loose);
}

/* Emits the property if PCRE2 knows it. */
static bool try_property(SpTranslator *translator, const char *prefix, const char *name,
                         bool negated) {
    SpString *property = sp_new_string_c("\\p{");
    sp_append_c(property, prefix);
    sp_append_c(property, name);
    sp_append_c(property, "}");
    pcre2_code *code =
        pcre2_compile(property->bytes, property->size, 0, &(int){0}, &(PCRE2_SIZE){0}, NULL);
    if (code == NULL) {
        return false;
    }
    pcre2_code_free(code);
    emit_members(translator, sp_string_to_c(property), negated);
    return true;
}

static bool emit_property(SpTranslator *translator, const char *name, bool negated) {
    for (size_t i = 0; i < sizeof property_names / sizeof *property_names; i++) {
        if (strcmp(property_names[i][0], name) == 0) {
            return try_property(translator, "", property_names[i][1], negated);
        }
    }
    const NamedClass *class = find_named_class(strcmp(name, "xposixpunct") == 0 ? "punct" : name);
    if (class != NULL) {
        emit_named(translator, class, true, negated);
        return true;
    }
    /* Without the prefix, PCRE2 would add the characters that a script merely uses. */
    return try_property(translator, "sc:", name, negated) ||
           try_property(translator, "", name, negated);
}

static void translate_property(SpTranslator *translator, bool negated) {
    negated ^= sp_pattern_accept(translator, '^');
    translator->facts.has_property = true;
    SpString *name = sp_pattern_until(translator, '}');
    if (name == NULL || !emit_property(translator, loose_name(name), negated)) {
        sp_pattern_error(translator, "invalid character property name {%s}", name);
    }
}

bool sp_translate_class_escape(SpTranslator *translator) {
    int64_t start = translator->offset;
    int letter = sp_pattern_next(translator), lower = letter | 0x20;
    const char *name = lower == 'd'   ? "digit"
                       : lower == 'w' ? "word"
                       : lower == 's' ? "space"
                       : lower == 'h' ? "xdigit"
                                      : NULL;
    if (name != NULL) {
        bool unicode = translator->options & SP_REGEXP_UNICODE;
        emit_named(translator, find_named_class(name), unicode, sp_is_upper(letter));
    } else if (lower == 'p' && sp_pattern_accept(translator, '{')) {
        translate_property(translator, letter == 'P');
    } else {
        translator->offset = start;
        return false;
    }
    return true;
}

/* ---- Brackets ---- */

/* Translates the rest of [:name:], or reads nothing. */
static bool translate_posix_bracket(SpTranslator *translator) {
    int64_t start = translator->offset;
    if (sp_pattern_accept(translator, ':')) {
        bool negated = sp_pattern_accept(translator, '^');
        char name[8] = "";
        for (size_t i = 0; i < sizeof name - 1 && sp_is_lower(sp_pattern_peek(translator)); i++) {
            name[i] = sp_pattern_next(translator);
        }
        const NamedClass *class = find_named_class(name);
        if (class && sp_pattern_accept(translator, ':') && sp_pattern_accept(translator, ']')) {
            emit_named(translator, class, !(translator->options & SP_REGEXP_ASCII), negated);
            return true;
        }
    }
    translator->offset = start;
    return false;
}

/* Returns the code of a single character. A set is emitted, and gives SP_NO_CODE. */
static uint32_t read_member(SpTranslator *translator) {
    int code = sp_pattern_next(translator);
    if (code == '[') {
        if (!translate_posix_bracket(translator)) {
            sp_translate_class(translator);
        }
        return SP_NO_CODE;
    }
    if (code != '\\') {
        return sp_note_literal(translator, code);
    }
    if (sp_pattern_accept(translator, 'b')) {
        return '\b';
    }
    return sp_translate_class_escape(translator) ? SP_NO_CODE : sp_read_escaped_char(translator);
}

static bool accept_intersection(SpTranslator *translator) {
    int64_t start = translator->offset;
    if (sp_pattern_accept(translator, '&') && sp_pattern_accept(translator, '&')) {
        return true;
    }
    translator->offset = start;
    return false;
}

/* A hyphen makes a range unless the class, or this operand of &&, ends after it. */
static bool accept_range_hyphen(SpTranslator *translator) {
    int64_t start = translator->offset;
    if (sp_pattern_accept(translator, '-') && sp_pattern_peek(translator) != ']' &&
        sp_pattern_peek(translator) != SP_END_OF_PATTERN && !accept_intersection(translator)) {
        return true;
    }
    translator->offset = start;
    return false;
}

static void translate_member(SpTranslator *translator) {
    uint32_t low = read_member(translator);
    if (low == SP_NO_CODE) {
        return;
    }
    sp_emit_char(translator, low);
    if (!accept_range_hyphen(translator)) {
        return;
    }
    sp_emit(translator, "-");
    uint32_t high = read_member(translator);
    if (high == SP_NO_CODE) {
        sp_pattern_fail(translator, "char-class value at end of range");
    } else if (high < low) {
        sp_pattern_fail(translator, "empty range in char class");
    } else {
        sp_emit_char(translator, high);
    }
}

/* A bracket that would close an empty class is a member, if another can close it. */
static void translate_leading_bracket(SpTranslator *translator) {
    SpTranslator ahead = *translator;
    if (!sp_pattern_accept(&ahead, ']')) {
        return;
    }
    if (sp_pattern_until(&ahead, ']') == NULL) {
        sp_pattern_fail(translator, "empty char-class");
    } else {
        translate_member(translator);
    }
}

/* Translates up to a && or the closing bracket, and returns whether it was a &&. */
static bool translate_operand(SpTranslator *translator) {
    int64_t start = translator->out->size;
    bool continues;
    while (!(continues = accept_intersection(translator)) && !sp_pattern_accept(translator, ']')) {
        if (sp_pattern_peek(translator) == SP_END_OF_PATTERN) {
            sp_pattern_fail(translator, "premature end of char-class");
            break;
        }
        translate_member(translator);
    }
    /* An empty operand has no members. */
    sp_emit(translator, translator->out->size == start ? "[^\\s\\S]" : "");
    return continues;
}

/* PCRE2's own && fails to compile in a pattern with a look-behind, so a&&b becomes [^[^a][^b]]. */
static void translate_members(SpTranslator *translator) {
    int64_t start = translator->out->size;
    translate_leading_bracket(translator);
    if (translate_operand(translator)) {
        sp_string_splice(translator->out, start, 0, sp_new_ascii_string("[^[^", 4));
        do {
            sp_emit(translator, "][^");
        } while (translate_operand(translator));
        sp_emit(translator, "]]");
    }
    sp_emit(translator, "]");
}

void sp_translate_class(SpTranslator *translator) {
    if (++translator->class_depth > MAX_CLASS_DEPTH) {
        sp_pattern_fail(translator, "parse depth limit over");
    }
    sp_emit(translator, sp_pattern_accept(translator, '^') ? "[^" : "[");
    translate_members(translator);
    translator->class_depth--;
}
