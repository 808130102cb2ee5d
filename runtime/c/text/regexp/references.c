/* Capturing groups, and the backreferences, calls and conditions that name them. */
#include "regexp.h"

#include "../../../primitives/numbers.def"

enum { MAX_COPIES = 400 };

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
        sp_pattern_fail(translator, "numbered backref/call is not allowed. (use name)");
    } else if (group < lowest || (whole != NULL && group > whole->group_count)) {
        sp_pattern_fail(translator, "invalid backref number/name");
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
        sp_pattern_fail(translator, name ? "group name is empty" : "invalid group name <>");
        return sp_new_string_c("_");
    }
    return name;
}

bool sp_at_group_name(const SpTranslator *translator) {
    return sp_pattern_peek(translator) == '<' || sp_pattern_peek(translator) == '\'';
}

void sp_translate_backreference(SpTranslator *translator) {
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

static void copy_group(SpTranslator *translator, int64_t group) {
    const SpValue *body = &translator->whole->bodies->items[2 * (group - 1)];
    SpTranslator call_site = *translator;
    translator->offset = sp_fixnum_value(body[0]);
    translator->options = sp_fixnum_value(body[1]);
    translator->facts.group_count = group - 1;
    sp_emit(translator, translator->options & SP_REGEXP_IGNORE_CASE ? "(?i:" : "(?-i:");
    sp_translate_capture(translator);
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
        translator->facts.originals->size < MAX_COPIES &&
        translator->depth < SP_MAX_PATTERN_DEPTH / 2) {
        copy_group(translator, group);
    } else {
        sp_append_format(translator->out, "(?%ld)", open ? open->copy : copy_of(translator, group));
    }
}

void sp_translate_call(SpTranslator *translator) {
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
bool sp_translate_numbered_reference(SpTranslator *translator) {
    int64_t start = translator->offset;
    int group = sp_pattern_peek(translator) == '0' ? -1 : sp_read_number(translator);
    if (group < 0 || (group > 9 && group > translator->facts.group_count)) {
        translator->offset = start;
        return false;
    }
    check_group_number(translator, group, 1);
    translator->facts.has_reference = true;
    sp_append_format(translator->out, "\\g{%ld}", copy_of(translator, group));
    return true;
}

/* ---- Groups that capture or test ---- */

void sp_translate_capture(SpTranslator *translator) {
    SpPatternFacts *facts = &translator->facts;
    OpenGroup open = {++facts->group_count, facts->originals->size + 1, translator->open_groups};
    sp_array_push(facts->originals, sp_fixnum(open.group));
    sp_array_push(facts->bodies, sp_fixnum(translator->offset));
    sp_array_push(facts->bodies, sp_fixnum(translator->options));
    translator->open_groups = &open;
    sp_translate_body(translator, "(");
    translator->open_groups = open.outer;
}

void sp_translate_named_group(SpTranslator *translator, int opener) {
    SpString *name = read_name(translator, opener);
    if (sp_is_digit(name->bytes[0]) || name->bytes[0] == '-') {
        sp_pattern_error(translator, "invalid group name <%s>", name);
    }
    sp_array_push(translator->facts.names, sp_string_to_symbol(name));
    sp_translate_capture(translator);
}

void sp_translate_conditional(SpTranslator *translator) {
    bool quoted = sp_at_group_name(translator);
    SpString *name = read_name(translator, quoted ? sp_pattern_next(translator) : ')');
    if (quoted) {
        sp_close_group(translator);
    }
    SpArray *groups = resolve_groups(translator, name, 1);
    translator->facts.has_reference = translator->facts.needs_compiling = true;
    sp_append_format(translator->out, "(?(%ld)",
                     groups->size ? copy_of(translator, sp_fixnum_value(groups->items[0])) : 1);
    sp_translate_body(translator, "");
}
