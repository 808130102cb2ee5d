/* Calls whose target is found at run time.
 *
 * A site caches the targets for two classes. A site that caches anything is on a list that hangs
 * from its name, and is emptied when a method of that name changes, so a hit tests one word. */
#include "model.h"

typedef struct __attribute__((may_alias)) SiteCache {
    uint32_t class_ids[2];
    SpCallee *callees[2];
    /* NULL while the site is on no list. The last site on a list points to itself. */
    SpSite *next;
} SiteCache;

/* A `super` site has no name, so all share one list. Its second "class id" is the serial number
 * of the method that it ran in. */
static SpSite *super_sites;

/* Why the call that last went to method_missing did. */
static SpValue missing_reason = SP_NIL;

static inline SiteCache *cache_of(SpSite *site) { return (SiteCache *)site->cache; }

static void enlist(SpSite *site, SpSite **list) {
    if (cache_of(site)->next == NULL) {
        cache_of(site)->next = *list == NULL ? site : *list;
        *list = site;
    }
}

static void flush(SpSite **list) {
    for (SpSite *site = *list; site != NULL;) {
        SpSite *next = cache_of(site)->next;
        *cache_of(site) = (SiteCache){0};
        site = next == site ? NULL : next;
    }
    *list = NULL;
}

void sp_flush_call_sites(SpValue name) {
    sp_symbol_info(name)->method_epoch++;
    flush(&sp_symbol_info(name)->call_sites);
    flush(&super_sites);
}

static inline SpCallee *cached_callee(SpValue receiver, SpSite *site) {
    const SiteCache *cache = cache_of(site);
    uint32_t class_id = sp_class_id_of(receiver);
    if (__builtin_expect(cache->class_ids[0] == class_id, true)) {
        return cache->callees[0];
    }
    return cache->class_ids[1] == class_id ? cache->callees[1] : NULL;
}

static void fill(SpSite *site, uint32_t class_id, SpMethod *method) {
    SiteCache *cache = cache_of(site);
    int way = cache->callees[0] == NULL ? 0 : 1;
    cache->class_ids[way] = class_id;
    cache->callees[way] = &method->callee;
    enlist(site, &sp_symbol_info(sp_site_name(site))->call_sites);
}

static bool is_open_to_all(SpFound found, uint64_t flags) {
    return found.visibility == SP_PUBLIC || (flags & (SP_CALL_IMPLICIT | SP_CALL_VARIABLE));
}

static inline bool is_callable(SpFound found, uint64_t flags, SpValue caller) {
    if (found.method == NULL) {
        return false;
    }
    if (is_open_to_all(found, flags)) {
        return true;
    }
    const SpModule *owner = found.method->owner;
    return found.visibility == SP_PROTECTED && caller != SP_NONE &&
           sp_is_kind_of(caller, (SpValue)(owner->refined != NULL ? owner->refined : owner->real));
}

static SpValue reason_for(SpFound found, uint64_t flags) {
    if (found.method != NULL) {
        return found.visibility == SP_PRIVATE ? SP_SYMBOL("private") : SP_SYMBOL("protected");
    }
    return flags & SP_CALL_VARIABLE ? SP_SYMBOL("variable") : SP_NIL;
}

static SpValue send_missing(SpValue receiver, const SpValue *args, SpShape shape, SpValue block,
                            SpValue name, SpValue reason) {
    sp_thread.offered_frame = SP_NIL;
    if (sp_is_booting) {
        SpText text = sp_symbol_text(name);
        return sp_raise("NoMethodError", "undefined method '%.*s'", (int)text.size, text.bytes);
    }
    SpMethod *handler = sp_lookup(sp_lookup_class(receiver), SP_SYMBOL("method_missing")).method;
    SpSpread spread = {.shape = shape};
    const SpValue *all = sp_spread_forwarded(&name, 1, args, &spread);
    if (handler == NULL) {
        handler = sp_lookup_sealed(SP_MODULE(NIL), SP_SYMBOL("method_missing")).method;
    }
    missing_reason = reason;
    return handler->callee.code(receiver, all, spread.shape, block, &handler->callee);
}

Any sp_take_missing_reason(void) {
    SpValue reason = missing_reason;
    missing_reason = SP_NIL;
    return reason;
}

SpValue sp_call_callee(SpValue self, const SpValue *args, SpShape shape, SpValue block,
                       SpCallee *callee) {
    /* No frame is handed on between calls, so where none is offered there is nothing to do. */
    if (sp_thread.offered_frame != SP_NIL) {
        if (callee->body != NULL && (callee->body->flags & SP_BODY_TAKES_FRAME)) {
            sp_thread.caller_frame = sp_thread.offered_frame;
        }
        sp_thread.offered_frame = SP_NIL;
    }
    return callee->code(self, args, shape, block, callee);
}

static inline SpFound lookup_for_call(SpValue receiver, SpValue name, uint64_t flags) {
    return flags & SP_CALL_SEALED ? sp_lookup_sealed(sp_lookup_class(receiver), name)
                                  : sp_lookup_by_id(sp_class_id_of(receiver), name);
}

static __attribute__((noinline)) SpValue send_and_fill(SpValue receiver, const SpValue *args,
                                                       SpShape shape, SpValue block, SpSite *site,
                                                       SpValue caller) {
    uintptr_t key = sp_site_key(site), flags = key & SP_SITE_FLAGS;
    SpValue name = sp_name_of_key(key);
    SpFound found = lookup_for_call(receiver, name, flags);
    if (!is_callable(found, flags, caller)) {
        return send_missing(receiver, args, shape, block, name, reason_for(found, flags));
    }
    /* See sp_find_site_key. */
    if (is_open_to_all(found, flags) && !sp_is_booting) {
        fill(site, sp_class_id_of(receiver), found.method);
    }
    return sp_call_callee(receiver, args, shape, block, &found.method->callee);
}

/* The method that the global cache has for a call, if nothing more need be checked. */
static inline SpMethod *plain_target(uint32_t class_id, SpValue name, uint64_t flags) {
    const SpFound *found = sp_cached_lookup(class_id, name);
    if (found == NULL || found->method == NULL || !is_open_to_all(*found, flags)) {
        return NULL;
    }
    return flags & SP_CALL_SEALED && !found->method->is_core ? NULL : found->method;
}

/* A site that sees many classes misses often. That case calls nothing but the method, and so saves
 * no registers. */
static __attribute__((noinline)) SpValue send_uncached(SpValue receiver, const SpValue *args,
                                                       SpShape shape, SpValue block, SpSite *site,
                                                       SpValue caller) {
    SiteCache *cache = cache_of(site);
    uint32_t class_id = sp_class_id_of(receiver);
    SpMethod *method = NULL;
    if (cache->callees[1] != NULL) {
        method = plain_target(class_id, sp_name_of_key(site->key), site->key & SP_SITE_FLAGS);
    }
    if (method == NULL) {
        return send_and_fill(receiver, args, shape, block, site, caller);
    }
    cache->class_ids[1] = class_id;
    cache->callees[1] = &method->callee;
    return sp_call_callee(receiver, args, shape, block, &method->callee);
}

static inline SpValue send(SpValue receiver, const SpValue *args, SpShape shape, SpValue block,
                           SpSite *site, SpValue caller) {
    SpCallee *callee = cached_callee(receiver, site);
    if (__builtin_expect(callee == NULL, false)) {
        return send_uncached(receiver, args, shape, block, site, caller);
    }
    return callee->code(receiver, args, shape, block, callee);
}

SpValue sp_send(SpValue receiver, const SpValue *args, SpShape shape, SpValue block,
                SpSite *site, SpValue caller) {
    return send(receiver, args, shape, block, site, caller);
}

SpValue sp_send0(SpValue receiver, SpSite *site, SpValue caller) {
    return send(receiver, NULL, 0, SP_NIL, site, caller);
}

SpValue sp_send1(SpValue receiver, SpValue first, SpSite *site, SpValue caller) {
    return send(receiver, &first, 1, SP_NIL, site, caller);
}

SpValue sp_send2(SpValue receiver, SpValue first, SpValue second, SpSite *site,
                 SpValue caller) {
    return send(receiver, (SpValue[]){first, second}, 2, SP_NIL, site, caller);
}

SpValue sp_send_framed(SpValue receiver, const SpValue *args, SpShape shape, SpValue block,
                       SpSite *site, SpValue caller) {
    SpCallee *callee = cached_callee(receiver, site);
    if (callee == NULL) {
        return send_uncached(receiver, args, shape, block, site, caller);
    }
    return sp_call_callee(receiver, args, shape, block, callee);
}

static SpValue send_super_uncached(SpValue self, const SpValue *args, SpShape shape, SpValue block,
                                   SpSite *site, const SpMethod *method) {
    if (method == NULL) {
        sp_thread.offered_frame = SP_NIL;
        return sp_raise("RuntimeError", "super called outside of method");
    }
    SpModule *klass = sp_lookup_class(self);
    if (method->origin->is_class && !sp_inherits(klass, method->origin)) {
        sp_thread.offered_frame = SP_NIL;
        return SP_CALL_CORE("raise_wrong_self", self, (SpValue)method->origin);
    }
    SpMethod *next = sp_lookup_super(klass, method).method;
    if (next == NULL) {
        return send_missing(self, args, shape, block, method->original_name, SP_SYMBOL("super"));
    }
    SiteCache *cache = cache_of(site);
    cache->class_ids[0] = klass->id;
    cache->class_ids[1] = method->serial;
    cache->callees[0] = &next->callee;
    enlist(site, &super_sites);
    return sp_call_callee(self, args, shape, block, &next->callee);
}

SpValue sp_send_super(SpValue self, const SpValue *args, SpShape shape, SpValue block,
                      SpSite *site, SpValue scope) {
    const SpMethod *method = sp_method_of_scope(scope);
    const SiteCache *cache = cache_of(site);
    if (method != NULL && cache->class_ids[0] == sp_class_id_of(self) &&
        cache->class_ids[1] == method->serial) {
        return sp_call_callee(self, args, shape, block, cache->callees[0]);
    }
    return send_super_uncached(self, args, shape, block, site, method);
}

static __attribute__((noinline)) SpValue send_looked_up(SpValue receiver, const SpValue *args,
                                                        SpShape shape, SpValue block, SpValue name,
                                                        uint64_t call_flags) {
    SpFound found = lookup_for_call(receiver, name, call_flags);
    if (!is_callable(found, call_flags, SP_NONE)) {
        return send_missing(receiver, args, shape, block, name, reason_for(found, call_flags));
    }
    return sp_call_callee(receiver, args, shape, block, &found.method->callee);
}

/* The usual case calls nothing but the method, and so saves no registers. */
SpValue sp_send_named(SpValue receiver, const SpValue *args, SpShape shape, SpValue block,
                      SpValue name, uint64_t call_flags) {
    SpMethod *method = plain_target(sp_class_id_of(receiver), name, call_flags);
    return method == NULL ? send_looked_up(receiver, args, shape, block, name, call_flags)
                          : sp_call_callee(receiver, args, shape, block, &method->callee);
}

Any sp_send_with_frame(Any receiver, Symbol name, Array args, Any block, Any frame) {
    sp_thread.offered_frame = frame;
    SpValue result =
        sp_send_named(receiver, args->items, args->size, block, name, SP_CALL_IMPLICIT);
    sp_keep_alive(args);
    return result;
}

SpValue sp_call_proc(SpValue proc, const SpValue *args, SpShape shape, SpValue block) {
    if (proc == SP_NIL) {
        return SP_CALL_CORE("raise_local_jump", SP_SYMBOL("noreason"), SP_NIL);
    }
    SpProc *target = (SpProc *)proc;
    return target->callee.code(target->self, args, shape, block, &target->callee);
}

SpValue sp_call(SpValue receiver, SpValue name, uint64_t count, const SpValue *args) {
    return sp_send_named(receiver, args, count, SP_NIL, name, SP_CALL_IMPLICIT);
}

SpValue sp_call_core(const char *name, uint64_t count, const SpValue *args) {
    return sp_call(sp_builtins[SP_BUILTIN_CORE], sp_intern_c(name), count, args);
}

Any sp_is_method_callable(Any receiver, Symbol name, Any caller) {
    SpFound found = sp_lookup(sp_lookup_class(receiver), name);
    uint64_t flags = caller == SP_UNDEFINED ? SP_CALL_IMPLICIT : 0;
    if (found.method != NULL) {
        return sp_bool(is_callable(found, flags, caller));
    }
    return SP_CALL_CORE("responds_to_missing?", receiver, name, sp_bool(flags != 0));
}

static SpValue run_missing(SpValue self, const SpValue *args, SpShape shape, SpValue block,
                           SpCallee *callee) {
    const SpMethod *stub = (SpMethod *)callee;
    return send_missing(self, args, shape, block, stub->name, stub->detail);
}

static bool is_core_send(SpValue receiver, SpValue name) {
    bool has_name = name == SP_SYMBOL("send") || name == SP_SYMBOL("__send__") ||
                    name == SP_SYMBOL("public_send");
    return has_name && sp_has_core_method(receiver, name);
}

/* Stands in for `send`, to look for its target among the refinements of the caller's scope. */
static SpValue run_refined_send(SpValue self, const SpValue *args, SpShape shape, SpValue block,
                                SpCallee *callee) {
    const SpMethod *stub = (SpMethod *)callee;
    sp_thread.offered_frame = sp_thread.caller_frame;
    sp_thread.caller_frame = SP_NIL;
    SpMethod *target = NULL;
    if ((uint32_t)shape > 0 && sp_symbol_p(args[0])) {
        target = sp_search_refinements((SpValue)stub, sp_lookup_class(self), args[0]);
    }
    bool needs_public = stub->name == SP_SYMBOL("public_send");
    if (target == NULL || (needs_public && target->visibility != SP_PUBLIC)) {
        return sp_send_named(self, args, shape, block, stub->name, SP_CALL_IMPLICIT);
    }
    return sp_call_callee(self, args + 1, shape - 1, block, &target->callee);
}

Any sp_refined_callee(Any scope, Any receiver, Symbol name, Any caller) {
    SpModule *klass = sp_lookup_class(receiver);
    if (sp_refinements_of(scope) != SP_NONE && is_core_send(receiver, name)) {
        SpMethod *stub = sp_new_method(SP_METHOD_UNDEFINED, klass, name);
        stub->callee.code = run_refined_send;
        /* So that it is handed the caller's frame, as `send` is. */
        stub->callee.body = sp_lookup(klass, name).method->callee.body;
        stub->refinements = sp_refinements_of(scope);
        return (SpValue)stub;
    }
    SpMethod *refined = sp_search_refinements(scope, klass, name);
    SpFound found =
        refined == NULL ? sp_lookup(klass, name) : (SpFound){refined, refined->visibility};
    uint64_t flags = caller == SP_UNDEFINED ? SP_CALL_IMPLICIT : 0;
    if (is_callable(found, flags, caller)) {
        return (SpValue)found.method;
    }
    SpValue reason = reason_for(found, flags);
    SpMethod *stub = sp_new_method(SP_METHOD_UNDEFINED, klass, name);
    stub->callee.code = run_missing;
    stub->detail = reason;
    return (SpValue)stub;
}
