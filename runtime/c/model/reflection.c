/* What Method, UnboundMethod, Proc and Module tell about method entries and Procs. */
#include "model.h"

static const SpMethod *method_of(SpValue entry) { return (const SpMethod *)entry; }

const SpBody *sp_body_of(SpValue callee) {
    if (!sp_is_proc(callee) && method_of(callee)->kind == SP_METHOD_PROC) {
        callee = method_of(callee)->detail;
    }
    return ((SpCallee *)callee)->body;
}

Any sp_method_visibility(Any module, Symbol name) {
    SpFound found = sp_lookup(sp_module(module), name);
    return found.method == NULL ? SP_NIL : sp_fixnum(found.visibility);
}

static bool is_helper(const SpMethod *method) {
    SpText name = sp_symbol_text(method->name);
    return method->is_core && name.size > 2 && memcmp(name.bytes, "__", 2) == 0 &&
           name.bytes[name.size - 1] != '_';
}

Any sp_own_method_visibility(Any module, Symbol name) {
    const SpMethod *method = method_of(sp_table_get(&sp_module(module)->methods, name));
    if (method == NULL || method->kind == SP_METHOD_UNDEFINED) {
        return SP_NIL;
    }
    return sp_fixnum(method->visibility);
}

Any sp_own_method(Any module, Symbol name) {
    const SpMethod *method = method_of(sp_table_get(&sp_module(module)->methods, name));
    return method == NULL || method->callee.code == NULL ? SP_NIL : (SpValue)method;
}

Array sp_own_method_names(Any module) {
    SpArray *names = sp_new_array(sp_module(module)->methods.used);
    SP_EACH_ENTRY(entry, &sp_module(module)->methods) {
        if (!is_helper(method_of(entry->value))) {
            sp_array_push(names, entry->key);
        }
    }
    return names;
}

static bool has_own_entry(const SpArray *modules, int64_t count, SpValue name) {
    for (int64_t index = 0; index < count; index++) {
        SpValue entry = sp_table_get(&sp_module(modules->items[index])->methods, name);
        if (entry != SP_NONE && !is_helper(method_of(entry))) {
            return true;
        }
    }
    return false;
}

Array sp_visible_method_names(Array modules, Int least, Int most) {
    SpArray *names = sp_new_array(0);
    for (int64_t index = 0; index < modules->size; index++) {
        SP_EACH_ENTRY(entry, &sp_module(modules->items[index])->methods) {
            const SpMethod *method = method_of(entry->value);
            if (method->kind != SP_METHOD_UNDEFINED && method->visibility >= least &&
                method->visibility <= most && !is_helper(method) &&
                !has_own_entry(modules, index, entry->key)) {
                sp_array_push(names, entry->key);
            }
        }
    }
    return names;
}

Symbol sp_method_name(Any method) { return method_of(method)->name; }

Symbol sp_method_original_name(Any method) { return method_of(method)->original_name; }

Any sp_method_owner(Any method) { return (SpValue)method_of(method)->owner; }

Any sp_method_origin(Any method) { return (SpValue)method_of(method)->origin; }

Int sp_callee_code_id(Any callee) {
    const SpBody *body = sp_body_of(callee);
    return body != NULL ? (Int)body : (Int)(method_of(callee)->detail + method_of(callee)->kind);
}

static bool has_same_captures(const SpProc *left, const SpProc *right) {
    size_t bytes = left->callee.body->capture_count * sizeof(SpValue);
    return left->self == right->self && memcmp(left->captures, right->captures, bytes) == 0;
}

Bool sp_is_same_code(Any left, Any right) {
    if (sp_callee_code_id(left) != sp_callee_code_id(right)) {
        return false;
    }
    if (sp_is_proc(left)) {
        return has_same_captures((SpProc *)left, (SpProc *)right);
    }
    return method_of(left)->kind != SP_METHOD_PROC ||
           has_same_captures((SpProc *)method_of(left)->detail, (SpProc *)method_of(right)->detail);
}

Bool sp_is_core_callee(Any callee) {
    const SpBody *body = sp_body_of(callee);
    return body == NULL || (body->flags & SP_BODY_CORE);
}

Any sp_callee_location(Any callee) {
    if (sp_is_core_callee(callee)) {
        return SP_NIL;
    }
    const SpBody *body = sp_body_of(callee);
    return sp_array_of((SpValue[]){body->path->symbol, sp_fixnum(body->line)}, 2);
}

static SpParam reflected(const SpBody *body, uint64_t index) {
    return body->params[body->keyword_count + index];
}

static void add_parameter(SpArray *parameters, SpParam parameter) {
    static const char *const kinds[] = {"req", "opt",     "rest",  "keyreq",
                                        "key", "keyrest", "nokey", "block"};
    SpValue pair[] = {sp_intern_c(kinds[parameter.kind]),
                      parameter.name == NULL ? SP_NIL : parameter.name->symbol};
    sp_array_push(parameters, sp_array_of(pair, parameter.name == NULL ? 1 : 2));
}

Array sp_callee_parameters(Any callee) {
    const SpBody *body = sp_body_of(callee);
    SpArray *parameters = sp_new_array(4);
    if (body == NULL && method_of(callee)->kind == SP_METHOD_WRITER) {
        add_parameter(parameters, (SpParam){SP_PARAM_REQUIRED, NULL});
    }
    for (uint64_t index = 0; body != NULL && index < body->reflected_count; index++) {
        add_parameter(parameters, reflected(body, index));
    }
    return parameters;
}

/* The fewest and the most arguments, where keywords count as one. The most is -1 if unlimited. */
typedef struct Counts {
    int64_t fewest;
    int64_t most;
} Counts;

static Counts counts_of(const SpBody *body) {
    int64_t tally[SP_PARAM_BLOCK + 1] = {0};
    for (uint64_t index = 0; index < body->reflected_count; index++) {
        tally[reflected(body, index).kind]++;
    }
    bool needs_keywords = tally[SP_PARAM_REQUIRED_KEYWORD] > 0;
    bool takes_keywords =
        needs_keywords || tally[SP_PARAM_OPTIONAL_KEYWORD] > 0 || tally[SP_PARAM_KEYWORD_REST] > 0;
    int64_t most = tally[SP_PARAM_REQUIRED] + tally[SP_PARAM_OPTIONAL] + takes_keywords;
    return (Counts){tally[SP_PARAM_REQUIRED] + needs_keywords, tally[SP_PARAM_REST] ? -1 : most};
}

Int sp_callee_arity(Any callee, Bool is_strict) {
    const SpBody *body = sp_body_of(callee);
    if (body == NULL) {
        return method_of(callee)->kind == SP_METHOD_WRITER;
    }
    Counts counts = counts_of(body);
    if (counts.fewest == counts.most || (!is_strict && counts.most >= 0)) {
        return counts.fewest;
    }
    return body->flags & SP_BODY_CORE ? -1 : -counts.fewest - 1;
}
