/* Class variables. */
#include "model.h"

/* The nearest and the farthest ancestor that have a variable. They should be the same. */
typedef struct Holders {
    SpModule *nearest;
    SpModule *farthest;
} Holders;

static void search(SpModule *module, SpValue name, Holders *holders) {
    SP_EACH_ANCESTOR(at, module) {
        SpModule *ancestor = sp_ancestor_module(at);
        if (ancestor->class_variables.used > 0 && sp_table_get(&ancestor->class_variables, name)) {
            holders->nearest = holders->nearest == NULL ? ancestor : holders->nearest;
            holders->farthest = ancestor;
        }
    }
}

static Holders find_holders(SpModule *module, SpValue name) {
    Holders holders = {NULL, NULL};
    search(module, name, &holders);
    if (holders.nearest == NULL && module->attached != SP_NONE && sp_is_module(module->attached)) {
        search(sp_module(module->attached), name, &holders);
    }
    return holders;
}

static SpValue raise_overtaken(Holders holders, SpValue name) {
    return SP_CALL_CORE("raise_overtaken", name, (SpValue)holders.nearest,
                        (SpValue)holders.farthest);
}

Any sp_class_variable_get(Any module, Symbol name) {
    Holders holders = find_holders(sp_module(module), name);
    if (holders.nearest == NULL) {
        return SP_CALL_CORE("raise_missing_class_variable", module, name);
    }
    if (holders.nearest != holders.farthest) {
        return raise_overtaken(holders, name);
    }
    return sp_table_get(&holders.nearest->class_variables, name);
}

Any sp_class_variable_set(Any module, Symbol name, Any value) {
    Holders holders = find_holders(sp_module(module), name);
    if (holders.nearest != holders.farthest) {
        return raise_overtaken(holders, name);
    }
    SpModule *holder = holders.nearest == NULL ? sp_module(module) : holders.nearest;
    if (sp_is_frozen((SpValue)holder)) {
        return sp_raise_frozen((SpValue)holder);
    }
    sp_table_set(&holder->class_variables, name, value);
    sp_write_barrier(&holder->header, value);
    return value;
}

Bool sp_is_class_variable_in(Any module, Symbol name) {
    return find_holders(sp_module(module), name).nearest != NULL;
}

Any sp_remove_class_variable(Any module, Symbol name) {
    SpValue value = sp_table_delete(&sp_module(module)->class_variables, name);
    return value == SP_NONE ? SP_UNDEFINED : value;
}

Array sp_own_class_variable_names(Any module) {
    SpArray *names = sp_new_array(sp_module(module)->class_variables.used);
    SP_EACH_ENTRY(entry, &sp_module(module)->class_variables) {
        sp_array_push(names, entry->key);
    }
    return names;
}

/* The innermost scope around the code that is not a singleton class's. */
static const SpScope *holding_scope(SpValue scope) {
    const SpScope *level = sp_lexical_scope(scope);
    while (level->cref->attached != SP_NONE) {
        level = level->outer;
    }
    return level;
}

static SpValue raise_top_level(void) {
    return sp_raise("RuntimeError", "class variable access from toplevel");
}

Any sp_class_variable_read(Any scope, Symbol name) {
    const SpScope *level = holding_scope(scope);
    return level->outer == NULL ? raise_top_level()
                                : sp_class_variable_get((SpValue)level->cref, name);
}

Any sp_class_variable_write(Any scope, Symbol name, Any value) {
    const SpScope *level = holding_scope(scope);
    return level->outer == NULL ? raise_top_level()
                                : sp_class_variable_set((SpValue)level->cref, name, value);
}

Bool sp_is_class_variable_defined(Any scope, Symbol name) {
    return sp_is_class_variable_in((SpValue)holding_scope(scope)->cref, name);
}
