/* Constants: lookup, assignment, autoload, and the names that modules get from them.
 *
 * A site that caches a value is on a list that hangs from its name, and is emptied when any
 * constant of that name changes. */
#include <stdio.h>
#include <stdlib.h>

#include "model.h"

typedef struct __attribute__((may_alias)) SiteCache {
    /* The id of the nesting, or of the base. */
    uint64_t key;
    SpValue value;
    /* NULL while the site is on no list. The last site on a list points to itself. */
    SpSite *next;
} SiteCache;

static inline SiteCache *cache_of(SpSite *site) { return (SiteCache *)site->cache; }

static void fill(SpSite *site, uint64_t key, SpValue value) {
    SiteCache *cache = cache_of(site);
    SpSite **list = &sp_symbol_info(sp_site_name(site))->constant_sites;
    cache->key = key;
    cache->value = value;
    if (cache->next == NULL) {
        cache->next = *list == NULL ? site : *list;
        *list = site;
    }
}

/* Premises name their modules. So a copy that is still being made concerns none of them. */
static bool may_concern_premises(const SpModule *module) {
    if (module->attached != SP_NONE && sp_is_module(module->attached)) {
        return module->original != NULL || may_concern_premises(sp_module(module->attached));
    }
    return module->has_permanent_name || module->is_inherited || module->original != NULL ||
           module->attached != SP_NONE;
}

void sp_constant_changed(const SpModule *module, SpValue name) {
    for (SpSite *site = sp_symbol_info(name)->constant_sites; site != NULL;) {
        SpSite *next = cache_of(site)->next;
        *cache_of(site) = (SiteCache){0};
        site = next == site ? NULL : next;
    }
    sp_symbol_info(name)->constant_sites = NULL;
    if (may_concern_premises(module)) {
        sp_review_constant_premises(name);
    }
}

/* ---- Lookup ---- */

/* A constant does not exist for the file that is being loaded to define it. */
static SpBinding search_own(SpModule *module, SpValue name) {
    SpConstant *constant = sp_own_constant(module, name);
    if (constant == NULL ||
        (constant->value == SP_NONE && constant->loading_thread == sp_running_thread())) {
        return (SpBinding){NULL, NULL};
    }
    return (SpBinding){constant, module};
}

/* A module's own constant comes before that of a module prepended to it. */
static SpBinding search_ancestors(SpModule *module, SpValue name) {
    SpBinding binding = search_own(module, name);
    SP_EACH_ANCESTOR(at, module) {
        if (binding.constant != NULL) {
            break;
        }
        binding = search_own(sp_ancestor_module(at), name);
    }
    return binding;
}

static SpBinding search_with_object(SpModule *module, SpValue name) {
    SpBinding binding = search_ancestors(module, name);
    if (binding.constant == NULL && !module->is_class) {
        return search_ancestors(SP_MODULE(OBJECT), name);
    }
    return binding;
}

SpBinding sp_search_inherited_constant(SpModule *cref, SpValue name) {
    if (cref->attached != SP_NONE && sp_is_module(cref->attached)) {
        SpBinding binding = search_ancestors(cref, name);
        bool is_nearer = binding.constant != NULL && binding.owner != SP_MODULE(OBJECT);
        if (!is_nearer) {
            SpBinding attached = sp_search_inherited_constant(sp_module(cref->attached), name);
            return attached.constant != NULL ? attached : binding;
        }
    }
    return search_with_object(cref, name);
}

SpBinding sp_search_constant_under(SpModule *base, SpValue name) {
    SpBinding binding = search_ancestors(base, name);
    bool is_top_level = binding.owner == SP_MODULE(OBJECT) && base != SP_MODULE(OBJECT);
    return is_top_level ? (SpBinding){NULL, NULL} : binding;
}

static SpBinding search_lexical(const SpScope *scope, SpValue name) {
    for (const SpScope *level = scope; level->outer != NULL; level = level->outer) {
        SpBinding binding = search_own(level->cref, name);
        if (binding.constant != NULL) {
            return binding;
        }
    }
    return sp_search_inherited_constant(scope->cref, name);
}

/* Other threads wait for the whole of the file that defines a constant. */
static bool needs_loading(SpBinding binding) {
    const SpConstant *constant = binding.constant;
    return constant != NULL && constant->autoload_path != SP_NONE &&
           constant->loading_thread != sp_running_thread();
}

static SpValue autoload(SpModule *owner, SpValue name) {
    return SP_CALL_CORE("autoload_constant", (SpValue)owner, name);
}

SpValue sp_load_own_constant(SpModule *module, SpValue name) {
    if (needs_loading(search_own(module, name)) && autoload(module, name) == SP_UNWIND) {
        return SP_UNWIND;
    }
    SpConstant *constant = search_own(module, name).constant;
    return constant == NULL || constant->value == SP_NONE ? SP_UNDEFINED : constant->value;
}

static SpValue missing(SpModule *module, SpValue name) {
    if (sp_is_booting) {
        SpText text = sp_symbol_text(name);
        return sp_raise("NameError", "uninitialized constant %.*s", (int)text.size, text.bytes);
    }
    return sp_call((SpValue)module, SP_SYMBOL("const_missing"), 1, &name);
}

/* Fills the site, unless that is NULL. */
static SpValue use_binding(SpBinding binding, SpValue name, SpSite *site, uint64_t key) {
    SpValue value = binding.constant->value;
    if (binding.constant->is_deprecated) {
        SpValue result = SP_CALL_CORE("warn_deprecated_constant", (SpValue)binding.owner, name);
        return result == SP_UNWIND ? SP_UNWIND : value;
    }
    if (site != NULL && !sp_is_booting) {
        fill(site, binding.constant->loading_thread == 0 ? key : 0, value);
    }
    return value;
}

static SpValue get_lexical(const SpScope *scope, SpValue name, SpSite *site) {
    SpBinding binding = search_lexical(scope, name);
    if (needs_loading(binding)) {
        bool has_raised = autoload(binding.owner, name) == SP_UNWIND;
        return has_raised ? SP_UNWIND : get_lexical(scope, name, site);
    }
    if (binding.constant == NULL) {
        return missing(scope->cref, name);
    }
    return use_binding(binding, name, site, scope->nesting_id);
}

Any sp_constant_in_scope(Any scope, Symbol name) {
    return get_lexical(sp_lexical_scope(scope), name, NULL);
}

static __attribute__((noinline)) SpValue get_uncached(const SpScope *scope, SpSite *site) {
    return get_lexical(scope, sp_site_name(site), site);
}

SpValue sp_const_get(SpValue scope, SpSite *site) {
    const SpScope *lexical = sp_lexical_scope(scope);
    const SiteCache *cache = cache_of(site);
    return cache->key == lexical->nesting_id ? cache->value : get_uncached(lexical, site);
}

static __attribute__((noinline)) SpValue get_under(SpValue base, SpSite *site) {
    if (!sp_is_module(base)) {
        return SP_CALL_CORE("raise_not_module", base);
    }
    SpValue name = sp_site_name(site);
    SpBinding binding = sp_search_constant_under(sp_module(base), name);
    if (binding.constant == NULL) {
        return missing(sp_module(base), name);
    }
    if (binding.constant->is_private) {
        return SP_CALL_CORE("private_constant_referenced", base, (SpValue)binding.owner, name);
    }
    if (needs_loading(binding)) {
        return autoload(binding.owner, name) == SP_UNWIND ? SP_UNWIND : get_under(base, site);
    }
    return use_binding(binding, name, site, sp_module(base)->id);
}

SpValue sp_const_get_under(SpValue base, SpSite *site) {
    const SiteCache *cache = cache_of(site);
    bool is_hit = sp_has_kind(base, SP_KIND_MODULE) && cache->key == sp_module(base)->id;
    return is_hit ? cache->value : get_under(base, site);
}

Bool sp_is_constant_visible(Any scope, Symbol name) {
    return search_lexical(sp_lexical_scope(scope), name).constant != NULL;
}

Bool sp_is_constant_under(Any base, Symbol name) {
    if (!sp_is_module(base)) {
        return false;
    }
    SpConstant *constant = sp_search_constant_under(sp_module(base), name).constant;
    return constant != NULL && !constant->is_private;
}

Any sp_constant_owner(Any module, Symbol name, Bool inherits) {
    SpBinding binding = inherits ? search_with_object(sp_module(module), name)
                                 : search_own(sp_module(module), name);
    return binding.constant == NULL ? SP_NIL : (SpValue)binding.owner;
}

Any sp_constant_get(Any module, Symbol name) {
    return sp_load_own_constant(sp_module(module), name);
}

/* ---- Assignment ---- */

static SpValue path_under(const SpModule *container, SpValue name) {
    SpText text = sp_symbol_text(name);
    SpValue last = (SpValue)sp_new_string(text.bytes, text.size, sp_symbol_encoding(name));
    if (container == SP_MODULE(OBJECT)) {
        return last;
    }
    SpValue first = container->name;
    if (first == SP_NIL) {
        char address[48];
        snprintf(address, sizeof address, "#<%s:0x%016lx>",
                 container->is_class ? "Class" : "Module", (unsigned long)container);
        first = (SpValue)sp_new_string(address, strlen(address), SP_ENCODING_US_ASCII);
    }
    SpValue separator = (SpValue)sp_new_string("::", 2, SP_ENCODING_US_ASCII);
    return sp_concat((SpValue[]){first, separator, last}, 3);
}

/* A module's name is for good once it leads from Object, and then so are those inside it. */
static void name_module(const SpModule *container, SpValue name, SpValue value) {
    if (value == SP_NONE || !sp_is_module(value) || sp_module(value)->has_permanent_name) {
        return;
    }
    SpModule *module = sp_module(value);
    bool is_permanent = container->has_permanent_name;
    if (is_permanent || module->name == SP_NIL) {
        sp_set_module_name(value, path_under(container, name), is_permanent);
    }
    if (is_permanent) {
        SP_EACH_ENTRY(entry, &module->constants) {
            name_module(module, entry->key, ((SpConstant *)entry->value)->value);
        }
    }
}

static SpConstant *ensure_constant(SpModule *module, SpValue name) {
    SpConstant *constant = sp_own_constant(module, name);
    if (constant == NULL) {
        constant = sp_zeros(sizeof *constant);
        sp_table_set(&module->constants, name, (uintptr_t)constant);
    }
    if (!sp_is_booting) {
        sp_copy_return_addresses(constant->frames, SP_DEFINITION_FRAMES);
    }
    sp_touch(&module->header);
    return constant;
}

void sp_store_constant(SpModule *module, SpValue name, SpValue value) {
    SpConstant *constant = ensure_constant(module, name);
    constant->value = value;
    if (constant->loading_thread == 0) {
        constant->autoload_path = SP_NONE;
    }
    name_module(module, name, value);
    sp_constant_changed(module, name);
}

Any sp_constant_set(Any module, Symbol name, Any value) {
    if (sp_is_frozen(module)) {
        return sp_raise_frozen(module);
    }
    const SpConstant *old = sp_own_constant(sp_module(module), name);
    if (old != NULL && old->value != SP_NONE && !sp_is_booting &&
        SP_CALL_CORE("warn_constant_redefined", module, name) == SP_UNWIND) {
        return SP_UNWIND;
    }
    sp_store_constant(sp_module(module), name, value);
    if (sp_finish_change(value) == SP_UNWIND ||
        sp_call_hook(module, SP_SYMBOL("const_added"), name) == SP_UNWIND) {
        return SP_UNWIND;
    }
    return value;
}

Any sp_set_autoload(Any module, Symbol name, String path) {
    ensure_constant(sp_module(module), name)->autoload_path = (SpValue)path;
    sp_constant_changed(sp_module(module), name);
    return sp_finish_change(SP_NIL);
}

Any sp_autoload_path(Any module, Symbol name) {
    SpBinding binding = search_own(sp_module(module), name);
    return needs_loading(binding) ? binding.constant->autoload_path : SP_NIL;
}

Any sp_set_autoloading(Any module, Symbol name, Bool is_loading) {
    SpConstant *constant = sp_own_constant(sp_module(module), name);
    if (constant == NULL || (is_loading && constant->loading_thread != 0)) {
        return SP_FALSE;
    }
    constant->loading_thread = is_loading ? sp_running_thread() : 0;
    if (constant->value != SP_NONE) {
        constant->autoload_path = SP_NONE;
    }
    sp_constant_changed(sp_module(module), name);
    return sp_finish_change(SP_TRUE);
}

Any sp_remove_constant(Any module, Symbol name) {
    SpConstant *constant = (SpConstant *)sp_table_delete(&sp_module(module)->constants, name);
    SpValue value = constant->value == SP_NONE ? SP_NIL : constant->value;
    free(constant);
    sp_constant_changed(sp_module(module), name);
    return sp_finish_change(value);
}

Any sp_set_constant_private(Any module, Symbol name, Bool is_private) {
    sp_own_constant(sp_module(module), name)->is_private = is_private;
    sp_constant_changed(sp_module(module), name);
    return sp_finish_change(SP_NIL);
}

Any sp_deprecate_constant(Any module, Symbol name) {
    sp_own_constant(sp_module(module), name)->is_deprecated = true;
    sp_constant_changed(sp_module(module), name);
    return sp_finish_change(SP_NIL);
}

Bool sp_is_constant_private(Any module, Symbol name) {
    return sp_own_constant(sp_module(module), name)->is_private;
}

Bool sp_is_constant_deprecated(Any module, Symbol name) {
    return sp_own_constant(sp_module(module), name)->is_deprecated;
}

Array sp_own_constant_names(Any module) {
    SpArray *names = sp_new_array(sp_module(module)->constants.used);
    SP_EACH_ENTRY(entry, &sp_module(module)->constants) {
        sp_array_push(names, entry->key);
    }
    return names;
}

Any sp_constant_frames(Any module, Symbol name) {
    const SpConstant *constant = sp_own_constant(sp_module(module), name);
    return (SpValue)sp_new_string(constant->frames, sizeof constant->frames, SP_ENCODING_BINARY);
}

void sp_copy_constants(SpValue target, SpValue source) {
    SP_EACH_ENTRY(entry, &sp_module(source)->constants) {
        *ensure_constant(sp_module(target), entry->key) = *(SpConstant *)entry->value;
        sp_constant_changed(sp_module(target), entry->key);
    }
}
