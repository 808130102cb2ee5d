/* Lookup in code that uses refinements.
 *
 * A scope's `refinements` is SP_NONE, or an Array with one Array of refinements for each module
 * that has been activated, the latest last. */
#include "model.h"

/* The latest active refinement of `target` that has the method. With `below`, only those that
 * were activated before that one count. */
static SpMethod *search_active(SpValue active, const SpModule *target, SpValue name,
                               const SpModule *below) {
    const SpArray *groups = (SpArray *)active;
    for (int64_t group = groups->size; group-- > 0;) {
        const SpArray *refinements = (SpArray *)groups->items[group];
        for (int64_t index = refinements->size; index-- > 0;) {
            const SpModule *refinement = sp_module(refinements->items[index]);
            SpMethod *method = (SpMethod *)sp_table_get(&refinement->methods, name);
            if (below != NULL) {
                below = refinement == below ? NULL : below;
            } else if (refinement->refined == target && method != NULL && method->callee.code) {
                return method;
            }
        }
    }
    return NULL;
}

SpMethod *sp_search_earlier_refinements(const SpMethod *method) {
    if (method->refinements == SP_NONE) {
        return NULL;
    }
    return search_active(method->refinements, method->origin->refined, method->original_name,
                         method->origin);
}

/* A class's refinements come before the modules that are prepended to it. */
SpMethod *sp_search_refinements(SpValue scope, SpModule *klass, SpValue name) {
    SpValue active = sp_refinements_of(scope);
    if (active == SP_NONE) {
        return NULL;
    }
    SP_EACH_ANCESTOR(at, klass) {
        const SpModule *ancestor = sp_ancestor_module(at);
        SpMethod *method = at.index == 0 ? search_active(active, at.host, name, NULL) : NULL;
        if (method == NULL && ancestor != at.host) {
            method = search_active(active, ancestor, name, NULL);
        }
        if (method != NULL || sp_table_get(&ancestor->methods, name) != 0) {
            return method;
        }
    }
    return NULL;
}

Void sp_set_refined(Any refinement, Any target) {
    sp_module(refinement)->refined = sp_module(target);
    sp_touch(sp_header(refinement));
}

Any sp_scope_refinements(Any scope) {
    SpValue active = sp_refinements_of(scope);
    return active == SP_NONE ? (SpValue)sp_new_array(0) : active;
}

Void sp_set_scope_refinements(Any scope, Array active) {
    if (sp_header(scope)->kind == SP_KIND_METHOD) {
        ((SpMethod *)scope)->refinements = (SpValue)active;
    } else {
        ((SpScope *)scope)->refinements = (SpValue)active;
    }
    sp_touch(sp_header(scope));
}
