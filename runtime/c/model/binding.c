/* Binds a call's arguments to a body's parameters, and collects splatted arguments. */
#include "model.h"

typedef struct Arguments {
    const SpValue *items;
    uint64_t count;
    /* A Hash, or SP_NONE. */
    SpValue keywords;
} Arguments;

static uint64_t count_of(SpShape shape) { return (uint32_t)shape; }

static bool takes_keywords(const SpBody *body) {
    return body->keyword_count > 0 || (body->flags & SP_BODY_KEYWORD_REST);
}

static bool takes_any_count(const SpBody *body) {
    return body->flags & (SP_BODY_REST | SP_BODY_FORWARDS);
}

static uint64_t fewest(const SpBody *body) { return body->required_count + body->post_count; }

static SpValue keyword_value(SpValue keywords, const SpParam *keyword) {
    return keywords == SP_NONE ? SP_NONE
                               : sp_hash_symbol_get((SpHash *)keywords, keyword->name->symbol);
}

static SpValue missing_keywords(const SpBody *body, SpValue keywords) {
    SpArray *names = sp_new_array(body->keyword_count);
    for (uint64_t index = 0; index < body->keyword_count; index++) {
        const SpParam *keyword = &body->params[index];
        if (keyword->kind == SP_PARAM_REQUIRED_KEYWORD &&
            keyword_value(keywords, keyword) == SP_NONE) {
            sp_array_push(names, keyword->name->symbol);
        }
    }
    return (SpValue)names;
}

/* A new Hash of the keywords that no parameter names. The caller's may be forwarded again. */
static SpValue other_keywords(const SpBody *body, SpValue keywords) {
    if (keywords == SP_NONE) {
        return (SpValue)sp_new_hash(SP_CLASS_ID(HASH));
    }
    SpHash *others = sp_hash_plain_copy((SpHash *)keywords);
    for (uint64_t index = 0; index < body->keyword_count; index++) {
        sp_hash_symbol_take(others, body->params[index].name->symbol);
    }
    return (SpValue)others;
}

static SpValue raise_arity(const SpBody *body, Arguments given) {
    SpValue most = takes_any_count(body) ? SP_NIL : sp_fixnum(fewest(body) + body->optional_count);
    return SP_CALL_CORE("raise_arity", sp_fixnum(given.count), sp_fixnum(fewest(body)), most,
                        missing_keywords(body, SP_NONE));
}

static SpValue bind_keywords(const SpBody *body, SpValue keywords, SpValue *slots) {
    int64_t found_count = 0;
    for (uint64_t index = 0; index < body->keyword_count; index++) {
        SpValue value = keyword_value(keywords, &body->params[index]);
        if (value == SP_NONE && body->params[index].kind == SP_PARAM_REQUIRED_KEYWORD) {
            return SP_CALL_CORE("raise_missing_keywords", missing_keywords(body, keywords));
        }
        found_count += value != SP_NONE;
        slots[index] = value == SP_NONE ? SP_UNDEFINED : value;
    }
    if (body->flags & SP_BODY_KEYWORD_REST) {
        slots[body->keyword_count] = other_keywords(body, keywords);
    } else if (keywords != SP_NONE && sp_hash_count((SpHash *)keywords) > found_count) {
        return SP_CALL_CORE("raise_unknown_keywords", other_keywords(body, keywords));
    }
    return SP_NIL;
}

static SpValue take_argument(Arguments *given) {
    if (given->count == 0) {
        return SP_NIL;
    }
    given->count--;
    return *given->items++;
}

/* Pads with nil and drops what is left over, as a proc does. Returns the next slot. */
static inline SpValue *bind_positional(const SpBody *body, Arguments given, SpValue *slots) {
    for (uint64_t index = 0; index < body->required_count; index++) {
        *slots++ = take_argument(&given);
    }
    for (uint64_t index = 0; index < body->optional_count; index++) {
        *slots++ = given.count > body->post_count ? take_argument(&given) : SP_UNDEFINED;
    }
    if (body->flags & SP_BODY_REST) {
        uint64_t count = given.count > body->post_count ? given.count - body->post_count : 0;
        *slots++ = sp_array_of(given.items, count);
        given.items = count > 0 ? given.items + count : given.items;
        given.count -= count;
    }
    for (uint64_t index = 0; index < body->post_count; index++) {
        *slots++ = take_argument(&given);
    }
    return slots;
}

static SpValue bind(const SpCallee *callee, const SpValue *args, SpShape shape, SpValue *slots) {
    const SpBody *body = callee->body;
    Arguments given = {args, count_of(shape), SP_NONE};
    if (body->flags & SP_BODY_PACKS) {
        slots[0] = given.count > 1 ? sp_array_of(args, given.count) : take_argument(&given);
        return SP_NIL;
    }
    bool is_strict = callee->header.kind != SP_KIND_PROC || (callee->header.flags & SP_FLAG_LAMBDA);
    if (shape & SP_SHAPE_KEYWORDS) {
        if (body->flags & SP_BODY_REFUSES_KEYWORDS) {
            return sp_raise("ArgumentError", "no keywords accepted");
        }
        if (takes_keywords(body)) {
            given.keywords = args[--given.count];
        } else if (body->flags & SP_BODY_PASSES_KEYWORDS) {
            sp_header(args[given.count - 1])->flags |= SP_FLAG_RUBY2_KEYWORDS;
        }
    } else if (!is_strict && given.count == 1 && (body->flags & SP_BODY_SPREADS)) {
        const SpArray *spread = (SpArray *)sp_destructure(args[0]);
        if (spread == NULL) {
            return SP_UNWIND;
        }
        given = (Arguments){spread->items, spread->size, SP_NONE};
        /* The buffer alone does not keep its items alive. */
        SpValue *keyword_slots = bind_positional(body, given, slots);
        sp_keep_alive(spread);
        return bind_keywords(body, SP_NONE, keyword_slots);
    }
    bool has_too_many = !takes_any_count(body) && given.count > fewest(body) + body->optional_count;
    if (is_strict && (given.count < fewest(body) || has_too_many)) {
        return raise_arity(body, given);
    }
    SpValue *keyword_slots = bind_positional(body, given, slots);
    return takes_keywords(body) ? bind_keywords(body, given.keywords, keyword_slots) : SP_NIL;
}

SpValue sp_bind(SpCallee *callee, const SpValue *args, SpShape shape, SpValue *slots) {
    /* The frame is for this callee alone, not for the code that binding may run. */
    SpValue frame = sp_thread.caller_frame;
    sp_thread.caller_frame = SP_NIL;
    SpValue result = bind(callee, args, shape, slots);
    if (result != SP_UNWIND) {
        sp_thread.caller_frame = frame;
    }
    return result;
}

static SpValue *room_for(uint64_t count, SpSpread *into) {
    if (count <= sizeof into->items / sizeof *into->items) {
        return into->items;
    }
    into->overflow = sp_new_array(count);
    into->overflow->size = count;
    sp_touch(&into->overflow->header);
    return into->overflow->items;
}

/* Gives the end of the copy. */
static inline SpValue *copy_values(SpValue *to, const SpValue *from, uint64_t count) {
    for (uint64_t index = 0; index < count; index++) {
        to[index] = from[index];
    }
    return to + count;
}

static bool ends_with_passed_keywords(const SpArray *spread) {
    SpValue last = spread->size == 0 ? SP_NIL : spread->items[spread->size - 1];
    return sp_is_hash(last) && (sp_header(last)->flags & SP_FLAG_RUBY2_KEYWORDS);
}

const SpValue *sp_spread(const SpValue *leading, uint64_t leading_count, const SpArray *spread,
                         SpValue keywords, SpSpread *into) {
    uint64_t spread_count = spread->size;
    if (keywords == SP_NONE && ends_with_passed_keywords(spread)) {
        keywords = (SpValue)sp_hash_plain_copy((SpHash *)spread->items[--spread_count]);
    }
    bool has_keywords = keywords != SP_NONE && sp_hash_count((SpHash *)keywords) > 0;
    uint64_t count = leading_count + spread_count + has_keywords;
    SpValue *all = room_for(count, into);
    SpValue *end = copy_values(all, leading, leading_count);
    end = copy_values(end, spread->items, spread_count);
    copy_values(end, &keywords, has_keywords);
    into->shape = has_keywords ? count | SP_SHAPE_KEYWORDS : count;
    return all;
}

const SpValue *sp_spread_forwarded(const SpValue *leading, uint64_t leading_count,
                                   const SpValue *forwarded, SpSpread *into) {
    uint64_t forwarded_count = count_of(into->shape);
    SpValue *all = room_for(leading_count + forwarded_count, into);
    copy_values(copy_values(all, leading, leading_count), forwarded, forwarded_count);
    into->shape += leading_count;
    return all;
}
