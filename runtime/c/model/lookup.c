/* Method lookup, and the global cache behind the call sites' own. */
#include "model.h"

SpCachedLookup sp_lookup_cache[1 << SP_LOOKUP_CACHE_BITS];
uint64_t sp_lookup_mask = 63;

static SpMethod *own_method(const SpModule *module, SpValue name) {
    return (SpMethod *)sp_table_get(&module->methods, name);
}

static SpMethod *own_core_method(const SpModule *module, SpValue name) {
    SpMethod *method = own_method(module, name);
    if (method != NULL && method->is_core) {
        return method;
    }
    return (SpMethod *)sp_table_get(&module->displaced_methods, name);
}

/* Leaves `*at` on the module that has the method. */
static inline SpFound search(SpAncestor *at, SpValue name,
                             SpMethod *(*entry_of)(const SpModule *, SpValue)) {
    const SpMethod *nearest = NULL;
    for (; at->host != NULL; *at = sp_next_ancestor(*at)) {
        SpMethod *method = entry_of(sp_ancestor_module(*at), name);
        if (method == NULL) {
            continue;
        }
        if (method->kind == SP_METHOD_UNDEFINED) {
            break;
        }
        nearest = nearest == NULL ? method : nearest;
        if (method->kind != SP_METHOD_VISIBILITY) {
            return (SpFound){method, nearest->visibility};
        }
    }
    return (SpFound){NULL, SP_PUBLIC};
}

SpFound sp_search_from(SpAncestor start, SpValue name) { return search(&start, name, own_method); }

SpFound sp_fill_lookup(uint32_t class_id, SpValue name) {
    enum { MISSES_BEFORE_GROWTH = 2048 };
    static uint32_t misses;
    if (++misses == MISSES_BEFORE_GROWTH) {
        sp_lookup_mask = (1 << SP_LOOKUP_CACHE_BITS) - 1;
    }
    SpModule *klass = sp_module_of_id(class_id);
    klass->is_searched = true;
    SpFound found = sp_search_from((SpAncestor){klass, 0}, name);
    uint64_t key = sp_lookup_key(class_id, name);
    *sp_lookup_place(key) = (SpCachedLookup){key, sp_symbol_info(name)->method_epoch, found};
    return found;
}

static bool is_sealed_class(const SpModule *klass) {
    bool is_builtin_singleton = klass->id < SP_FIRST_FREE_CLASS_ID && klass->attached != SP_NONE;
    return is_builtin_singleton ||
           (klass->id >= SP_CLASS_ID(NIL) && klass->id <= SP_CLASS_ID(MATCH_DATA));
}

SpFound sp_lookup_sealed(SpModule *klass, SpValue name) {
    SpFound found = sp_lookup(klass, name);
    if ((found.method != NULL && found.method->is_core) || !is_sealed_class(klass)) {
        return found;
    }
    SpFound core = search(&(SpAncestor){klass, 0}, name, own_core_method);
    return core.method != NULL ? core : found;
}

static SpAncestor first_position(SpModule *klass, const SpModule *module) {
    SP_EACH_ANCESTOR(at, klass) {
        if (sp_ancestor_module(at) == module) {
            return at;
        }
    }
    return (SpAncestor){NULL, 0};
}

static SpAncestor last_position_in(SpModule *host, const SpModule *module) {
    uint32_t index = host->chain.count - 1;
    while (index > 0 && host->chain.items[index] != (SpValue)module) {
        index--;
    }
    return (SpAncestor){host, index};
}

/* A module can be an ancestor twice. Its later appearance runs copies of its methods that know
 * their place, or `super` in them would go round for ever. */
static SpMethod *repeat_in(SpModule *host, const SpMethod *method) {
    for (uint32_t index = 0; index < host->repeated_methods.count; index += 2) {
        if (host->repeated_methods.items[index] == (SpValue)method) {
            return (SpMethod *)host->repeated_methods.items[index + 1];
        }
    }
    SpMethod *copy = sp_copy_method(method);
    copy->host = host;
    sp_list_push(&host->repeated_methods, (SpValue)method);
    sp_list_push(&host->repeated_methods, (SpValue)copy);
    sp_touch(&host->header);
    return copy;
}

static SpFound lookup_past_refinement(SpModule *klass, const SpMethod *method) {
    SpMethod *earlier = sp_search_earlier_refinements(method);
    if (earlier != NULL) {
        return (SpFound){earlier, SP_PUBLIC};
    }
    SpModule *refined = method->origin->refined;
    SpAncestor start =
        refined->is_class ? (SpAncestor){refined, 0} : first_position(klass, refined);
    return sp_search_from(start, method->original_name);
}

SpFound sp_lookup_super(SpModule *klass, const SpMethod *method) {
    klass->is_searched = true;
    if (method->origin->refined != NULL) {
        return lookup_past_refinement(klass, method);
    }
    SpAncestor at = method->host != NULL ? last_position_in(method->host, method->origin)
                                         : first_position(klass, method->origin);
    /* A module's method can be bound to an object that does not have the module. */
    at = at.host == NULL ? (SpAncestor){klass, 0} : sp_next_ancestor(at);
    SpFound found = search(&at, method->original_name, own_method);
    if (found.method != NULL && !found.method->owner->is_class) {
        SpAncestor first = first_position(klass, found.method->owner);
        if (first.host != at.host || first.index != at.index) {
            found.method = repeat_in(at.host, found.method);
        }
    }
    return found;
}

bool sp_has_core_method(SpValue value, SpValue name) {
    SpMethod *method = sp_lookup_by_id(sp_class_id_of(value), name).method;
    return method != NULL && method->is_core;
}

Bool sp_is_core_method(Any value, Symbol name) { return sp_has_core_method(value, name); }

Bool sp_is_overriding(Any value, Symbol name) {
    SpMethod *method = sp_lookup_by_id(sp_class_id_of(value), name).method;
    return method != NULL && !method->is_core;
}

static SpValue entry_or_nil(SpFound found) {
    return found.method == NULL ? SP_NIL : (SpValue)found.method;
}

Any sp_find_method(Any module, Symbol name) {
    return entry_or_nil(sp_lookup(sp_module(module), name));
}

Any sp_find_super_method(Any module, Any method) {
    return entry_or_nil(sp_lookup_super(sp_module(module), (SpMethod *)method));
}

Bool sp_is_responding(Any object, Symbol name, Bool includes_private) {
    SpFound found = sp_lookup_by_id(sp_class_id_of(object), name);
    return found.method != NULL && (includes_private || found.visibility == SP_PUBLIC);
}

Bool sp_is_super_defined(Any self, Any scope) {
    const SpMethod *method = sp_method_of_scope(scope);
    return method != NULL && sp_lookup_super(sp_lookup_class(self), method).method != NULL;
}
