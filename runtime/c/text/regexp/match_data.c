/* The results of matches. */
#include "regexp.h"

static void trace_match(void *data) {
    SpMatch *match = data;
    sp_mark(match->pattern);
    sp_mark((SpValue)match->names);
    sp_mark((SpValue)match->string);
}

static const SpDataType match_type = {"MatchData", trace_match, NULL};

static SpMatch *allocate_match(int64_t count) {
    size_t bytes = sizeof(SpMatch) + 2 * count * sizeof(int64_t);
    SpMatch *match = sp_allocate_cell(bytes, SP_CLASS_ID(MATCH_DATA), SP_KIND_DATA);
    match->data.type = &match_type;
    match->count = count;
    return match;
}

SpMatch *sp_new_match(SpValue pattern, SpValue program, SpString *string) {
    bool literal = sp_header(program)->kind == SP_KIND_STRING;
    const SpPatternFacts *facts = literal ? NULL : &((SpRegexpProgram *)program)->facts;
    pattern = literal ? sp_string_frozen_copy((String)pattern) : pattern;
    SpMatch *match = allocate_match(literal ? 1 : facts->group_count + 1);
    match->pattern = pattern;
    match->names = literal ? NULL : facts->names;
    match->string = string;
    return match;
}

Any sp_match_copy(Any value) {
    const SpMatch *match = (SpMatch *)value;
    SpMatch *copy = allocate_match(match->count);
    copy->pattern = match->pattern;
    copy->names = match->names;
    copy->string = match->string;
    copy->attempt = match->attempt;
    memcpy(copy->offsets, match->offsets, 2 * match->count * sizeof(int64_t));
    return (SpValue)copy;
}

Any sp_match_pattern(Any match) { return ((SpMatch *)match)->pattern; }
Any sp_match_string(Any match) { return (SpValue)((SpMatch *)match)->string; }
Int sp_match_size(Any match) { return ((SpMatch *)match)->count; }
Int sp_match_attempt(Any match) { return ((SpMatch *)match)->attempt; }
Int sp_match_start(Any match, Int group) { return ((SpMatch *)match)->offsets[2 * group]; }
Int sp_match_end(Any match, Int group) { return ((SpMatch *)match)->offsets[2 * group + 1]; }

Any sp_match_group(Any value, Int group) {
    const SpMatch *match = (SpMatch *)value;
    /* Counting from the end does not reach the whole match. */
    group += group < 0 && group > -match->count ? match->count : 0;
    if (group < 0 || group >= match->count || match->offsets[2 * group] < 0) {
        return SP_NIL;
    }
    const int64_t *span = &match->offsets[2 * group];
    return (SpValue)sp_string_piece(match->string, span[0], span[1] - span[0]);
}

Int sp_match_named(Any value, Symbol name) {
    const SpMatch *match = (SpMatch *)value;
    Int last = -1;
    for (Int group = match->names ? match->names->size : 0; group > 0; group--) {
        if (match->names->items[group - 1] == name) {
            if (match->offsets[2 * group] >= 0) {
                return group;
            }
            last = last < 0 ? group : last;
        }
    }
    return last;
}

Int sp_match_resume(Any value) {
    const SpMatch *match = (SpMatch *)value;
    int64_t end = match->offsets[1];
    if (end > match->offsets[0]) {
        return end;
    }
    return end + (end < match->string->size ? sp_char_at(match->string, end).size : 1);
}
