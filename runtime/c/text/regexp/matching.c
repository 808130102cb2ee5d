/* Running patterns over Strings. */
#include "regexp.h"

#include <stdlib.h>

#include "table.h"

/* Native code takes as long to make as this many short matches take without it. */
enum { USES_BEFORE_JIT = 16, BYTES_PER_USE = 64 };
/* After this many steps, a match is suspected of backtracking without end. */
enum { PATIENT_STEPS = 2000000 };
/* A character may fold to three. */
enum { MOST_BYTES_PER_ATOM = 3 * 4 };

typedef enum Outcome { RAISED, MISSED, MATCHED } Outcome;

/* No Ruby runs during a match, so one of each is enough. */
static pcre2_match_context *context;
static pcre2_match_data *match_data;
static int match_capacity;
/* A start and an end for each group of the last match; -1 for one that did not take part. */
static int64_t *offsets;
/* Where the attempt that matched began, which is before the match's start after a \K. */
static int64_t attempt;

static void reserve_groups(int count) {
    if (context == NULL) {
        context = pcre2_match_context_create(NULL);
        pcre2_set_match_limit(context, PATIENT_STEPS);
        pcre2_set_depth_limit(context, UINT32_MAX);
        pcre2_jit_stack_assign(context, NULL, pcre2_jit_stack_create(32 << 10, 1 << 30, NULL));
    }
    pcre2_match_data_free(match_data);
    match_capacity = count * 2;
    match_data = pcre2_match_data_create(match_capacity, NULL);
    if (match_data == NULL) {
        sp_out_of_memory();
    }
    offsets = (int64_t *)pcre2_get_ovector_pointer(match_data);
}

typedef struct Subject {
    const uint8_t *bytes;
    size_t size;
    size_t offset;
} Subject;

static inline int run_once(const SpRegexpForm *form, Subject subject) {
    return (form->is_native ? pcre2_jit_match
                            : pcre2_match)(form->code, subject.bytes, subject.size, subject.offset,
                                           PCRE2_NO_UTF_CHECK, match_data, context);
}

/* A limit is an error, never a miss. */
static inline Outcome outcome_of(int result) {
    if (result >= PCRE2_ERROR_NOMATCH) {
        return result >= 0 ? MATCHED : MISSED;
    }
    PCRE2_UCHAR message[128];
    pcre2_get_error_message(result, message, sizeof message);
    sp_raise("RegexpError", "%s", message);
    return RAISED;
}

/* Moves the subject's offset on to where a match starts, or returns false if none does. PCRE2's
 * other matcher never backtracks, but it finds no groups, and does not take every pattern. */
static bool skip_to_match(const SpRegexpForm *form, Subject *subject) {
    enum { WORKSPACE_INTS = 1 << 16 };
    int *workspace = sp_resize(NULL, WORKSPACE_INTS * sizeof(int));
    int result = pcre2_dfa_match(form->code, subject->bytes, subject->size, subject->offset,
                                 PCRE2_NO_UTF_CHECK | PCRE2_DFA_SHORTEST, match_data, context,
                                 workspace, WORKSPACE_INTS);
    free(workspace);
    if (result >= 0) {
        subject->offset = offsets[0];
    }
    return result != PCRE2_ERROR_NOMATCH;
}

/* For a match that ran out of steps: tries again with ever more, until the Regexp's time is up. */
static Outcome run_patiently(SpValue regexp, const SpPatternFacts *facts, const SpRegexpForm *form,
                             Subject subject) {
    if (!facts->needs_backtracking && !facts->has_call && !skip_to_match(form, &subject)) {
        return MISSED;
    }
    int result = PCRE2_ERROR_MATCHLIMIT;
    SpValue started = SP_NIL;
    for (uint64_t steps = PATIENT_STEPS; result == PCRE2_ERROR_MATCHLIMIT && steps < UINT32_MAX;) {
        if ((started = SP_CALL_CORE("check_regexp_timeout", regexp, started)) == SP_UNWIND) {
            return RAISED;
        }
        steps = steps * 4 < UINT32_MAX ? steps * 4 : UINT32_MAX;
        pcre2_set_match_limit(context, steps);
        result = run_once(form, subject);
        pcre2_set_match_limit(context, PATIENT_STEPS);
    }
    return outcome_of(result);
}

/* Of the copies that calls made of a group, the one that ended last counts. */
static void merge_copies(const SpPatternFacts *facts) {
    size_t bytes = 2 * (facts->group_count + 1) * sizeof *offsets;
    int64_t *merged = memset(sp_allocate_buffer(bytes, NULL), -1, bytes);
    for (int64_t copy = 0; copy <= facts->originals->size; copy++) {
        int64_t group = copy == 0 ? 0 : sp_fixnum_value(facts->originals->items[copy - 1]);
        if (offsets[2 * copy + 1] >= merged[2 * group + 1]) {
            memcpy(&merged[2 * group], &offsets[2 * copy], 2 * sizeof *offsets);
        }
    }
    memcpy(offsets, merged, bytes);
}

/* A match of bounded length that ends at the end of the text cannot start far from there. */
static size_t earliest_start(const SpPatternFacts *facts, Subject subject) {
    size_t reach = facts->most_atoms * MOST_BYTES_PER_ATOM;
    if (facts->most_atoms >= SP_MANY_ATOMS || facts->has_reference || facts->has_call ||
        subject.offset + reach >= subject.size) {
        return subject.offset;
    }
    size_t start = subject.size - reach;
    while (start > subject.offset && (subject.bytes[start] & 0xc0) == 0x80) {
        start--;
    }
    return start;
}

static Outcome run(SpValue regexp, SpRegexpProgram *program, int form_index, Subject subject) {
    SpRegexpForm *form = &program->forms[form_index];
    if (form->uses < USES_BEFORE_JIT) {
        if (form->code == NULL && !sp_compile_form(program, form_index)) {
            return RAISED;
        }
        size_t weight = 1 + subject.size / BYTES_PER_USE;
        form->uses += weight < USES_BEFORE_JIT ? weight : USES_BEFORE_JIT;
        form->is_native =
            form->uses >= USES_BEFORE_JIT && pcre2_jit_compile(form->code, PCRE2_JIT_COMPLETE) == 0;
    }
    const SpPatternFacts *facts = &program->facts;
    if (facts->originals->size >= match_capacity) {
        reserve_groups(facts->originals->size + 1);
    }
    if (facts->is_end_anchored && !(form_index & SP_FORM_ANCHORED)) {
        subject.offset = earliest_start(facts, subject);
    }
    int result = run_once(form, subject);
    Outcome outcome = result == PCRE2_ERROR_MATCHLIMIT ? run_patiently(regexp, facts, form, subject)
                                                       : outcome_of(result);
    if (outcome != MATCHED) {
        return outcome;
    }
    attempt = pcre2_get_startchar(match_data);
    if (facts->has_call) {
        merge_copies(facts);
    }
    /* A \K in a look-around can put the start after the end, or before where the search began. */
    offsets[0] = offsets[0] > offsets[1] ? offsets[1] : offsets[0];
    offsets[0] = offsets[0] < (int64_t)subject.offset ? (int64_t)subject.offset : offsets[0];
    return MATCHED;
}

/* Runs over a copy in UTF-8 with the same number of characters, and maps the offsets back. */
static Outcome run_converted(SpValue regexp, SpRegexpProgram *program, int form, SpString *string,
                             int64_t offset) {
    SpString *copy = sp_empty_string(string->size * 2, SP_ENCODING_UTF_8);
    SpChar character;
    for (int64_t at = 0; at < string->size; at += character.size) {
        character = sp_char_at(string, at);
        sp_append_char(copy, sp_code_for_pcre(sp_encoding_of(string), character.code));
    }
    offset = sp_string_offset_of(copy, sp_string_index_of(string, offset));
    Outcome outcome = run(regexp, program, form, (Subject){copy->bytes, copy->size, offset});
    if (outcome != MATCHED) {
        return outcome;
    }
    attempt = sp_string_offset_of(string, sp_string_index_of(copy, attempt));
    for (int i = 0; i < 2 * (program->facts.group_count + 1); i++) {
        if (offsets[i] >= 0) {
            offsets[i] = sp_string_offset_of(string, sp_string_index_of(copy, offsets[i]));
        }
    }
    return MATCHED;
}

/* Returns false if it raised. */
static bool check_subject(const SpRegexpProgram *program, SpString *string) {
    uint8_t encoding = sp_encoding_of(string);
    if (sp_code_range(string) == SP_RANGE_BROKEN) {
        return sp_raise("ArgumentError", "invalid byte sequence in %s",
                        sp_encoding_name_c(encoding));
    }
    bool fixed = program->options & SP_REGEXP_FIXED_ENCODING;
    bool compatible = sp_extends_ascii(encoding) && sp_extends_ascii(program->encoding) &&
                      (!fixed || sp_all_ascii(string));
    if (encoding == program->encoding || compatible) {
        return true;
    }
    return sp_raise("Encoding::CompatibilityError",
                    "incompatible encoding regexp match (%s regexp with %s string)",
                    sp_encoding_label(program->encoding), sp_encoding_label(encoding));
}

static inline Outcome run_program(SpValue regexp, SpRegexpProgram *program, int form,
                                  SpString *string, int64_t offset) {
    bool plain = sp_all_ascii(string) && program->encoding == SP_ENCODING_US_ASCII;
    if (!plain && !check_subject(program, string)) {
        return RAISED;
    }
    if (!plain && !(sp_bytewise(string) && sp_is_single_byte(program->encoding))) {
        form |= SP_FORM_WIDE;
        if (!sp_all_ascii(string) && !sp_is_utf8(sp_encoding_of(string))) {
            return run_converted(regexp, program, form, string, offset);
        }
    }
    const uint8_t *bytes = string->size > 0 ? string->bytes : (const uint8_t *)"";
    return run(regexp, program, form, (Subject){bytes, string->size, offset});
}

static Outcome find_text(SpString *needle, SpString *string, int64_t offset) {
    SpValue found = sp_string_find(string, needle, offset);
    if (!sp_fixnum_p(found)) {
        return found == SP_NIL ? MISSED : RAISED;
    }
    if (match_capacity == 0) {
        reserve_groups(1);
    }
    attempt = offsets[0] = sp_fixnum_value(found);
    offsets[1] = offsets[0] + needle->size;
    return MATCHED;
}

static Outcome search(SpValue regexp, SpValue program, SpString *string, int64_t offset) {
    if (offset > string->size) {
        return MISSED;
    }
    if (sp_header(program)->kind == SP_KIND_STRING) {
        return find_text((SpString *)program, string, offset);
    }
    return run_program(regexp, (SpRegexpProgram *)program, 0, string, offset);
}

static void record_offsets(SpMatch *match, int64_t base) {
    match->attempt = attempt + base;
    for (int64_t i = 0; i < 2 * match->count; i++) {
        match->offsets[i] = offsets[i] < 0 ? -1 : offsets[i] + base;
    }
}

static SpValue result_of(Outcome outcome, SpValue regexp, SpValue program, SpString *string) {
    if (outcome != MATCHED) {
        return outcome == MISSED ? SP_NIL : SP_UNWIND;
    }
    SpMatch *match = sp_new_match(regexp, program, (SpString *)sp_string_frozen_copy(string));
    record_offsets(match, 0);
    return (SpValue)match;
}

Any sp_regexp_find(Any regexp, Any program, String string, Int offset) {
    Outcome outcome = search(regexp, program, string, offset);
    return outcome == MATCHED ? sp_fixnum(attempt) : outcome == MISSED ? SP_NIL : SP_UNWIND;
}

Any sp_regexp_search(Any regexp, Any program, String string, Int offset) {
    return result_of(search(regexp, program, string, offset), regexp, program, string);
}

Any sp_regexp_match_at(Any regexp, Any program, String string, Int offset) {
    Outcome outcome =
        run_program(regexp, (SpRegexpProgram *)program, SP_FORM_ANCHORED, string, offset);
    return result_of(outcome, regexp, program, string);
}

Any sp_regexp_scan(Any regexp, Any program, String string, Int base, Int offset, Bool anchored) {
    SpString rest = {.size = string->size - base, .bytes = string->bytes + base};
    rest.header.first = sp_encoding_of(string);
    rest.header.second = sp_code_range(string);
    /* PCRE2 must not read UTF-8 from the middle of a character. */
    if (!sp_all_ascii(string) && sp_string_char_start(string, offset) != offset) {
        rest.header.first = SP_ENCODING_BINARY;
    }
    int form = anchored ? SP_FORM_ANCHORED : 0;
    Outcome outcome = run_program(regexp, (SpRegexpProgram *)program, form, &rest, offset - base);
    if (outcome != MATCHED) {
        return outcome == MISSED ? SP_NIL : SP_UNWIND;
    }
    SpMatch *match = sp_new_match(regexp, program, NULL);
    record_offsets(match, base);
    return (SpValue)match;
}

Any sp_regexp_search_backwards(Any regexp, Any program, String string, Int offset) {
    for (;; offset = sp_string_char_start(string, offset - 1)) {
        SpValue match = sp_regexp_match_at(regexp, program, string, offset);
        if (match != SP_NIL || offset == 0) {
            return match;
        }
    }
}

/* ---- Replacing. Each function returns false if it raised. ---- */

static bool append_span(SpString *out, SpString *string, int64_t start, int64_t end) {
    return start < 0 || start >= end || sp_append_piece(out, string, start, end - start);
}

static bool append_group(SpString *out, const SpMatch *match, int64_t group) {
    return group >= match->count || append_span(out, match->string, match->offsets[2 * group],
                                                match->offsets[2 * group + 1]);
}

/* Reads the <name> at `*offset`. */
static bool append_named_group(SpString *out, SpMatch *match, SpString *template, int64_t *offset) {
    const uint8_t *name = template->bytes + *offset + 1;
    const uint8_t *end = memchr(name, '>', sp_string_end(template) - name);
    if (end == NULL) {
        return sp_raise("RuntimeError", "invalid group name reference format");
    }
    *offset = end + 1 - template->bytes;
    Int group =
        sp_match_named((SpValue)match, sp_intern(name, end - name, sp_encoding_of(template)));
    if (group < 0) {
        return sp_raise("IndexError", "undefined group name reference: %.*s", (int)(end - name),
                        name);
    }
    return append_group(out, match, group);
}

/* Expands the escape whose backslash is at `*offset`, and moves past it. */
static bool append_escape(SpString *out, SpMatch *match, SpString *template, int64_t *offset) {
    int64_t start = *offset, after_backslash = start + sp_char_at(template, start).size;
    SpChar letter = sp_char_at(template, after_backslash);
    *offset = after_backslash + letter.size;
    int64_t group = match->count - 1;
    switch (letter.code) {
    case '1' ... '9':
        return (match->names && match->names->size > 0) ||
               append_group(out, match, letter.code - '0');
    case '0':
    case '&':
        return append_group(out, match, 0);
    case '`':
        return append_span(out, match->string, 0, match->offsets[0]);
    case '\'':
        return append_span(out, match->string, match->offsets[1], match->string->size);
    case '+':
        while (group > 0 && match->offsets[2 * group] < 0) {
            group--;
        }
        return group == 0 || append_group(out, match, group);
    case '\\':
        return append_span(out, template, start, after_backslash);
    default:
        if (letter.code == 'k' && *offset < template->size && template->bytes[*offset] == '<') {
            return append_named_group(out, match, template, offset);
        }
        return append_span(out, template, start, *offset);
    }
}

static bool append_expansion(SpString *out, SpMatch *match, SpString *template) {
    int64_t copied = 0;
    for (int64_t offset = 0; offset < template->size;) {
        SpChar character = sp_char_at(template, offset);
        if (character.code != '\\' || offset + character.size == template->size) {
            offset += character.size;
        } else if (append_span(out, template, copied, offset) &&
                   append_escape(out, match, template, &offset)) {
            copied = offset;
        } else {
            return false;
        }
    }
    return copied == 0 ? sp_string_append(out, template) != SP_UNWIND
                       : append_span(out, template, copied, template->size);
}

Any sp_regexp_replace(Any regexp, Any program, String string, String template, Bool all,
                      String out) {
    SpValue first = sp_regexp_search(regexp, program, string, 0);
    if (first == SP_NIL || first == SP_UNWIND) {
        return first;
    }
    SpMatch *match = (SpMatch *)first;
    if (out->capacity < string->size) {
        sp_string_grow(out, string->size + template->size);
    }
    for (int64_t copied = 0;; record_offsets(match, 0)) {
        if (!append_span(out, string, copied, match->offsets[0]) ||
            !append_expansion(out, match, template)) {
            return SP_UNWIND;
        }
        copied = match->offsets[1];
        Outcome outcome = all ? search(regexp, program, string, sp_match_resume(first)) : MISSED;
        if (outcome != MATCHED) {
            return outcome == MISSED && append_span(out, string, copied, string->size) ? first
                                                                                       : SP_UNWIND;
        }
    }
}
