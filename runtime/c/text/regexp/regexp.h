/* Ruby's regular expressions, translated into PCRE2's. */
#ifndef SPINEL_REGEXP_H
#define SPINEL_REGEXP_H

#include "text.h"

#include "../../../primitives/regexp.def"

#define PCRE2_CODE_UNIT_WIDTH 8
#include "pcre2.h"

enum {
    SP_REGEXP_IGNORE_CASE = 1,
    SP_REGEXP_EXTENDED = 2,
    SP_REGEXP_MULTILINE = 4,
    SP_REGEXP_FIXED_ENCODING = 16,
    SP_REGEXP_NO_ENCODING = 32,
    /* These two come only from (?a) and (?u). */
    SP_REGEXP_ASCII = 64,
    SP_REGEXP_UNICODE = 128
};

/* What a pass over a pattern learns. */
typedef struct SpPatternFacts {
    /* A Symbol for each named group. If there is one, other groups do not capture. */
    SpArray *names;
    int group_count;
    /* For each group, where its body starts in the source and the options there. */
    SpArray *bodies;
    /* For each of PCRE2's groups, the pattern's group that it is a copy of. */
    SpArray *originals;
    /* The encoding that the pattern's characters demand, or -1. */
    int fixed_encoding;
    bool has_property;
    bool has_reference;
    bool has_call;
    /* It has an atomic group, a possessive quantifier or \G, which only backtracking gets right. */
    bool needs_backtracking;
    /* Only PCRE2 can tell whether the pattern is valid. */
    bool needs_compiling;
    /* Its last term is \z or \Z. */
    bool is_end_anchored;
    /* A match is of at most this many atoms, if that is below SP_MANY_ATOMS. A reference is one. */
    int64_t most_atoms;
} SpPatternFacts;

enum { SP_MANY_ATOMS = 1 << 16 };

/* The state of a pass over a pattern. After an error, it finds the end of the source. */
typedef struct SpTranslator {
    SpString *source;
    int64_t offset;
    uint8_t encoding;
    int options;
    int depth;
    int class_depth;
    int lookbehind_depth;
    /* Whether PCRE2 will read the subject as UTF-8, rather than as bytes. */
    bool wide;
    /* Whether a call becomes a copy of its group. PCRE2's own calls do not keep captures. */
    bool copies_calls;
    const struct SpOpenGroup *open_groups;
    /* The facts of the whole pattern, or NULL in the first pass. */
    const SpPatternFacts *whole;
    SpPatternFacts facts;
    SpString *out;
    SpString *error;
} SpTranslator;

enum { SP_END_OF_PATTERN = -1, SP_MAX_PATTERN_DEPTH = 400 };

static inline int sp_pattern_peek(const SpTranslator *translator) {
    if (translator->offset >= translator->source->size) {
        return SP_END_OF_PATTERN;
    }
    return sp_char_at(translator->source, translator->offset).code & INT32_MAX;
}

static inline int sp_pattern_next(SpTranslator *translator) {
    int code = sp_pattern_peek(translator);
    if (code != SP_END_OF_PATTERN) {
        translator->offset += sp_char_at(translator->source, translator->offset).size;
    }
    return code;
}

static inline bool sp_pattern_accept(SpTranslator *translator, int code) {
    return sp_pattern_peek(translator) == code && sp_pattern_next(translator) == code;
}

static inline void sp_emit(SpTranslator *translator, const char *text) {
    sp_append_c(translator->out, text);
}

/* The format may have one %s, for `detail`. */
void sp_pattern_error(SpTranslator *translator, const char *format, const SpString *detail);
/* Returns 0, for callers that must give a code. */
static inline uint32_t sp_pattern_fail(SpTranslator *translator, const char *message) {
    sp_pattern_error(translator, message, NULL);
    return 0;
}

/* The text up to `closer`, which it skips, or NULL if there is none. */
SpString *sp_pattern_until(SpTranslator *translator, int closer);

void sp_translate_pattern(SpTranslator *translator);
/* Returns -1 if there is no digit. */
int sp_read_number(SpTranslator *translator);
bool sp_at_group_name(const SpTranslator *translator);
void sp_close_group(SpTranslator *translator);

/* Each of these starts after the characters that open it. */
void sp_translate_body(SpTranslator *translator, const char *opener);
void sp_translate_capture(SpTranslator *translator);
void sp_translate_named_group(SpTranslator *translator, int opener);
void sp_translate_conditional(SpTranslator *translator);
void sp_translate_backreference(SpTranslator *translator);
void sp_translate_call(SpTranslator *translator);
bool sp_translate_numbered_reference(SpTranslator *translator);
void sp_translate_class(SpTranslator *translator);
/* Translates \d, \p{...} and the like as a class, and returns whether it was one. */
bool sp_translate_class_escape(SpTranslator *translator);
/* Returns the code of an escaped character. Of a list in \u{...}, it emits all but the last. */
uint32_t sp_read_escaped_char(SpTranslator *translator);

/* Notes a character that is written out in the source. */
uint32_t sp_note_literal(SpTranslator *translator, uint32_t code);
void sp_emit_char(SpTranslator *translator, uint32_t code);

/* The code point that PCRE2 sees. Other multibyte encodings go to planes of their own. */
static inline uint32_t sp_code_for_pcre(uint8_t encoding, uint32_t code) {
    if (code < 0x80 || sp_is_unicode(encoding) || sp_is_single_byte(encoding)) {
        return code;
    }
    return code <= 0xffff ? 0x20000 + code : 0x30000 + code % 0xdfffb;
}

/* A compiled form is wide or not, and anchored or not. */
enum { SP_FORM_WIDE = 1, SP_FORM_ANCHORED = 2, SP_FORM_COUNT = 4 };

typedef struct SpRegexpForm {
    pcre2_code *code;
    uint32_t uses;
    bool is_native;
} SpRegexpForm;

typedef struct SpRegexpProgram {
    SpData data;
    SpString *source;
    /* As given, and as Regexp#options shows them. */
    int given_options;
    int options;
    uint8_t encoding;
    SpPatternFacts facts;
    SpRegexpForm forms[SP_FORM_COUNT];
} SpRegexpProgram;

/* Fills forms[form].code. Returns false if it raised. */
bool sp_compile_form(SpRegexpProgram *program, int form);

/* A MatchData. */
typedef struct SpMatch {
    SpData data;
    SpValue pattern;
    /* NULL for a String pattern. */
    SpArray *names;
    /* Frozen, or NULL for a scanner's match. */
    SpString *string;
    /* Where the attempt that matched began. */
    int64_t attempt;
    int64_t count;
    /* A start and an end for each group. */
    int64_t offsets[];
} SpMatch;

/* With no offsets yet. `program` may be a String. */
SpMatch *sp_new_match(SpValue pattern, SpValue program, SpString *string);

#endif
