/* Ancestor chains: include, prepend and kind_of?. */
#include "model.h"

bool sp_inherits(SpModule *module, SpModule *ancestor) {
    if (ancestor->is_class) {
        while (module->depth > ancestor->depth) {
            module = module->superclass;
        }
        return module == ancestor;
    }
    for (; module != NULL; module = module->superclass) {
        if (sp_list_find(&module->chain, (SpValue)ancestor) >= 0) {
            return true;
        }
    }
    return false;
}

/* Recent answers of kind_of?. An entry is out of date once any module has gained an ancestor. */
typedef struct Kinship {
    uint64_t ids;
    uint64_t epoch : 63;
    uint64_t inherits : 1;
} Kinship;

enum { KINSHIP_BITS = 8 };

static Kinship kinships[1 << KINSHIP_BITS];
static uint64_t ancestry_epoch;

static __attribute__((noinline)) bool fill_kinship(Kinship *kinship, uint64_t ids) {
    bool inherits = sp_inherits(sp_module_of_id((uint32_t)ids), sp_module_of_id(ids >> 32));
    *kinship = (Kinship){ids, ancestry_epoch, inherits};
    return inherits;
}

Bool sp_is_kind_of(Any value, Any module) {
    uint64_t ids = (uint64_t)sp_module(module)->id << 32 | sp_class_id_of(value);
    Kinship *kinship = &kinships[(ids * 0x9e3779b97f4a7c15) >> (64 - KINSHIP_BITS)];
    bool is_hit = kinship->ids == ids && kinship->epoch == ancestry_epoch;
    return is_hit ? kinship->inherits : fill_kinship(kinship, ids);
}

Bool sp_is_descendant(Any module, Any ancestor) {
    return sp_inherits(sp_module(module), sp_module(ancestor));
}

Array sp_ancestors(Any module) {
    SpArray *ancestors = sp_new_array(8);
    SP_EACH_ANCESTOR(at, sp_module(module)) {
        sp_array_push(ancestors, (SpValue)sp_ancestor_module(at));
    }
    return ancestors;
}

static void insert_ancestor(SpModule *host, uint32_t index, SpModule *added) {
    sp_list_insert(&host->chain, index, (SpValue)added);
    ancestry_epoch++;
    sp_touch(&host->header);
    sp_add_dependent(added, host);
    SP_EACH_ENTRY(entry, &added->methods) {
        sp_method_changed(host, entry->key);
    }
    SP_EACH_ENTRY(entry, &added->constants) {
        sp_constant_changed(host, entry->key);
    }
}

static int64_t find_between(const SpList *chain, uint32_t start, uint32_t end, SpValue module) {
    SpList part = {.items = chain->items + start, .count = end - start};
    int64_t index = sp_list_find(&part, module);
    return index < 0 ? -1 : start + index;
}

/* Puts the chain of `mixin` into that of `host`, from `index` on. A module that is there already
 * stays where it is, and the rest follow it. */
static void include_at(SpModule *host, uint32_t index, const SpModule *mixin) {
    for (uint32_t next = 0; next < mixin->chain.count; next++) {
        SpValue added = mixin->chain.items[next];
        int64_t present = sp_list_find(&host->chain, added);
        if (present >= index) {
            index = present + 1;
        } else if (present < 0 &&
                   (host->superclass == NULL || !sp_inherits(host->superclass, sp_module(added)))) {
            insert_ancestor(host, index++, sp_module(added));
        }
    }
}

/* As include_at, but only the modules before `target` count as present. */
static void prepend_at(SpModule *host, uint32_t start, SpModule *target, const SpModule *mixin) {
    uint32_t index = start;
    for (uint32_t next = 0; next < mixin->chain.count; next++) {
        SpValue added = mixin->chain.items[next];
        uint32_t end = sp_list_find(&host->chain, (SpValue)target);
        int64_t present = find_between(&host->chain, start, end, added);
        if (present >= index) {
            index = present + 1;
        } else if (present < 0) {
            insert_ancestor(host, index++, sp_module(added));
        }
    }
}

/* Mixes `mixin` into `target`, as it stands in the chain of `host`. */
static void mix_into(SpModule *host, SpModule *target, SpModule *mixin, bool prepends) {
    int64_t position = sp_list_find(&host->chain, (SpValue)target);
    if (!prepends) {
        include_at(host, position + 1, mixin);
        return;
    }
    while (position > 0 && sp_list_find(&target->chain, host->chain.items[position - 1]) >= 0) {
        position--;
    }
    prepend_at(host, position, target, mixin);
}

Any sp_include_module(Any module, Any mixin, Bool prepends) {
    SpModule *target = sp_module(module);
    mix_into(target, target, sp_module(mixin), prepends);
    for (uint32_t index = 0; !target->is_class && index < target->dependents.count; index++) {
        SpModule *host = sp_module_of_id(target->dependents.items[index]);
        if (host != NULL) {
            mix_into(host, target, sp_module(mixin), prepends);
        }
    }
    return sp_finish_change(module);
}

/* No premise is about the singleton class of an ordinary object, whose clones must not keep it. */
static void join_family(SpModule *copy, SpModule *source) {
    SpValue object = source->attached;
    if (object == SP_NONE || object == sp_main || sp_is_module(object)) {
        copy->original = source->original ?: source;
        sp_touch(&copy->header);
        sp_add_module_id(&copy->original->copies, copy);
    }
}

Any sp_copy_module(Any target, Any source) {
    const SpModule *original = sp_module(source);
    bool prepends = false;
    for (uint32_t index = original->chain.count; index-- > 0;) {
        SpValue mixin = original->chain.items[index];
        prepends |= mixin == source;
        if (mixin != source && sp_include_module(target, mixin, prepends) == SP_UNWIND) {
            return SP_UNWIND;
        }
    }
    sp_copy_methods(target, source);
    sp_copy_constants(target, source);
    join_family(sp_module(target), sp_module(source));
    SP_EACH_ENTRY(entry, &original->class_variables) {
        if (sp_class_variable_set(target, entry->key, entry->value) == SP_UNWIND) {
            return SP_UNWIND;
        }
    }
    return SP_NIL;
}
