/* Makes modules, classes and singleton classes, and answers simple questions about them. */
#include <stdlib.h>

#include "model.h"

SpList sp_modules;
SpValue sp_builtins[SP_BUILTIN_COUNT];
SpValue sp_main;

static SpModule *allocate_module(uint32_t class_id) {
    SpModule *module = sp_allocate_cell(sizeof *module, class_id, SP_KIND_MODULE);
    *module = (SpModule){.header = module->header,
                         .id = sp_modules.count,
                         .real = module,
                         .name = SP_NIL,
                         .fewest_slots = SP_MOST_SLOTS};
    sp_list_push(&sp_modules, (SpValue)module);
    sp_list_push(&module->chain, (SpValue)module);
    sp_release_when_dead(&module->header);
    return module;
}

static void set_superclass(SpModule *klass, SpModule *superclass) {
    klass->is_class = true;
    klass->superclass = superclass;
    klass->depth = superclass->depth + 1;
    klass->layout = superclass->layout;
    superclass->is_inherited = true;
    sp_touch(&klass->header);
}

static void attach(SpModule *singleton, SpValue object, SpModule *superclass) {
    set_superclass(singleton, superclass);
    singleton->real = superclass->real;
    singleton->attached = object;
    singleton->layout = SP_LAYOUT_NONE;
    sp_header(object)->class_id = singleton->id;
    sp_touch(sp_header(object));
}

static SpModule *create_singleton(SpValue object, SpModule *superclass) {
    bool is_module = sp_has_kind(object, SP_KIND_MODULE);
    SpModule *singleton =
        allocate_module(is_module ? SP_CLASS_ID(CLASS) : superclass->header.class_id);
    attach(singleton, object, superclass);
    return singleton;
}

static void drop_dead_ids(SpList *ids) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < ids->count; index++) {
        if (sp_module_of_id(ids->items[index]) != NULL) {
            ids->items[kept++] = ids->items[index];
        }
    }
    ids->count = kept;
}

void sp_add_module_id(SpList *ids, const SpModule *module) {
    if (ids->count == ids->capacity) {
        drop_dead_ids(ids);
        if (ids->count > ids->capacity / 2) {
            sp_list_grow(ids);
        }
    }
    sp_list_push(ids, module->id);
}

void sp_add_dependent(SpModule *module, SpModule *dependent) {
    sp_add_module_id(&module->dependents, dependent);
    module->is_inherited = true;
}

static void reserve_slots_like(SpModule *klass, const SpModule *source) {
    for (uint32_t slot = klass->reserved_slots; slot < source->reserved_slots; slot++) {
        sp_add_slot(klass, source->slots.entries[slot].key);
    }
    klass->reserved_slots = source->reserved_slots;
}

SpModule *sp_create_class(SpModule *superclass) {
    SpModule *klass = allocate_module(SP_CLASS_ID(CLASS));
    set_superclass(klass, superclass);
    sp_add_dependent(superclass, klass);
    create_singleton((SpValue)klass, sp_lookup_class((SpValue)superclass));
    reserve_slots_like(klass, superclass);
    if (superclass == SP_MODULE(BASIC_OBJECT) && !sp_is_booting) {
        sp_note_basic_class();
    }
    return klass;
}

SpModule *sp_create_module(SpModule *klass) {
    SpModule *module = allocate_module(klass->id);
    create_singleton((SpValue)module, klass);
    return module;
}

static bool has_singleton(SpValue object) { return sp_lookup_class(object)->attached == object; }

SpModule *sp_singleton_of(SpValue object) {
    if (object == SP_NIL || object == SP_TRUE || object == SP_FALSE || has_singleton(object)) {
        return sp_lookup_class(object);
    }
    if (!sp_pointer_p(object) || sp_is_float(object) || sp_is_integer(object)) {
        sp_raise("TypeError", "can't define singleton");
        return NULL;
    }
    /* Only a singleton class is a module that starts without a singleton class of its own. */
    if (sp_has_kind(object, SP_KIND_MODULE)) {
        return create_singleton(object, sp_singleton_of((SpValue)sp_module(object)->superclass));
    }
    return create_singleton(object, sp_lookup_class(object));
}

typedef struct Builtin {
    const char *name;
    bool is_class;
    int superclass;
} Builtin;

static const Builtin builtins[] = {
#define BUILTIN_CLASS(id, name, superclass) {name, true, SP_BUILTIN_##superclass},
#define BUILTIN_MODULE(id, name) {name, false, SP_BUILTIN_NONE},
#include "classes.def"
};

static SpLayout builtin_layout(int builtin) {
    switch (builtin) {
    case SP_BUILTIN_ARRAY:
        return SP_LAYOUT_ARRAY;
    case SP_BUILTIN_STRING:
        return SP_LAYOUT_STRING;
    case SP_BUILTIN_HASH:
        return SP_LAYOUT_HASH;
    case SP_BUILTIN_MODULE:
        return SP_LAYOUT_MODULE;
    case SP_BUILTIN_CLASS:
    case SP_BUILTIN_NIL:
    case SP_BUILTIN_TRUE:
    case SP_BUILTIN_FALSE:
    case SP_BUILTIN_INTEGER:
    case SP_BUILTIN_FLOAT:
    case SP_BUILTIN_SYMBOL:
    case SP_BUILTIN_PROC:
        return SP_LAYOUT_NONE;
    default:
        return builtins[builtin].is_class ? SP_LAYOUT_OBJECT : SP_LAYOUT_NONE;
    }
}

static void link_builtin_class(int builtin) {
    SpModule *module = sp_module(sp_builtins[builtin]);
    module->is_class = builtins[builtin].is_class;
    if (builtins[builtin].superclass != SP_BUILTIN_NONE) {
        set_superclass(module, sp_module(sp_builtins[builtins[builtin].superclass]));
        sp_add_dependent(module->superclass, module);
    }
    module->layout = builtin_layout(builtin);
}

static void link_builtin_singleton(SpModule *module) {
    SpModule *superclass = module->is_class ? SP_MODULE(CLASS) : SP_MODULE(MODULE);
    if (module->superclass != NULL) {
        superclass = sp_lookup_class((SpValue)module->superclass);
    }
    attach(sp_module_of_id(module->id + 1), (SpValue)module, superclass);
}

/* The classes refer to each other, so all are allocated before any is linked. */
void sp_create_builtins(void) {
    static SpValue singletons[SP_BUILTIN_COUNT];
    sp_add_roots(sp_builtins, SP_BUILTIN_COUNT);
    sp_add_roots(singletons, SP_BUILTIN_COUNT);
    sp_add_roots(&sp_main, 1);
    sp_list_push(&sp_modules, SP_NONE);
    sp_list_push(&sp_modules, SP_NONE);
    for (int builtin = 0; builtin < SP_BUILTIN_COUNT; builtin++) {
        sp_builtins[builtin] = (SpValue)allocate_module(SP_CLASS_ID(CLASS));
        singletons[builtin] = (SpValue)allocate_module(SP_CLASS_ID(CLASS));
        link_builtin_class(builtin);
    }
    sp_modules.items[SP_CLASS_ID_HIDDEN] = sp_builtins[SP_BUILTIN_BASIC_OBJECT];
    for (int builtin = 0; builtin < SP_BUILTIN_COUNT; builtin++) {
        link_builtin_singleton(sp_module(sp_builtins[builtin]));
    }
    for (int builtin = 0; builtin < SP_BUILTIN_COUNT; builtin++) {
        SpValue module = sp_builtins[builtin];
        sp_set_module_name(module, (SpValue)sp_new_string_c(builtins[builtin].name), true);
        sp_store_constant(SP_MODULE(OBJECT), sp_intern_c(builtins[builtin].name), module);
    }
    sp_include_module(sp_builtins[SP_BUILTIN_OBJECT], sp_builtins[SP_BUILTIN_KERNEL], false);
    sp_main = sp_allocate(sp_builtins[SP_BUILTIN_OBJECT]);
    sp_singleton_of(sp_main);
    sp_bind_main_refs();
}

void sp_trace_module(SpModule *module) {
    sp_mark((SpValue)module->superclass);
    sp_mark((SpValue)module->refined);
    sp_mark((SpValue)module->original);
    sp_mark(module->attached);
    sp_mark(module->name);
    sp_mark_values(module->chain.items, module->chain.count);
    sp_mark_values(module->repeated_methods.items, module->repeated_methods.count);
    sp_mark_table(&module->methods);
    sp_mark_table(&module->displaced_methods);
    sp_mark_table(&module->class_variables);
    sp_mark_table(&module->variables);
    SP_EACH_ENTRY(entry, &module->constants) {
        sp_mark(((SpConstant *)entry->value)->value);
        sp_mark(((SpConstant *)entry->value)->autoload_path);
    }
}

void sp_release_module(SpModule *module) {
    sp_modules.items[module->id] = SP_NONE;
    SP_EACH_ENTRY(entry, &module->constants) {
        free((SpConstant *)entry->value);
    }
    sp_list_free(&module->chain);
    sp_list_free(&module->dependents);
    sp_list_free(&module->copies);
    sp_list_free(&module->repeated_methods);
    sp_table_free(&module->methods);
    sp_table_free(&module->displaced_methods);
    sp_table_free(&module->constants);
    sp_table_free(&module->class_variables);
    sp_table_free(&module->variables);
    sp_table_free(&module->slots);
    sp_table_free(&module->premises);
    sp_list_free(&module->orders);
    sp_table_free(&module->next_orders);
    sp_table_free(&module->overridden_names);
}

/* A singleton class freezes with its object. */
Bool sp_is_module_frozen(Any module) {
    SpValue attached = sp_module(module)->attached;
    return sp_is_frozen(module) || (attached != SP_NONE && sp_is_frozen(attached));
}

SpValue sp_check_modifiable(SpModule *module) {
    if (sp_is_module_frozen((SpValue)module)) {
        return SP_CALL_CORE("raise_frozen_module", (SpValue)module);
    }
    return SP_NIL;
}

SpValue sp_call_hook(SpValue receiver, SpValue name, SpValue argument) {
    return sp_is_booting ? SP_NIL : sp_call(receiver, name, 1, &argument);
}

uint32_t sp_instance_class_id(SpValue klass) { return sp_module(klass)->id; }

Any sp_new_class(Any superclass) { return (SpValue)sp_create_class(sp_module(superclass)); }

Any sp_new_record_class(Any superclass, Any class_methods) {
    SpValue klass = sp_new_class(superclass);
    SpValue result = sp_include_module((SpValue)sp_singleton_of(klass), class_methods, false);
    return result == SP_UNWIND ? SP_UNWIND : klass;
}

Any sp_copy_class(Any klass) {
    const SpModule *source = sp_module(klass);
    if (source->superclass == NULL) {
        return SP_NIL;
    }
    SpModule *copy = sp_create_class(source->superclass);
    copy->layout = source->layout;
    reserve_slots_like(copy, source);
    return (SpValue)copy;
}

/* A singleton class that the program can see must inherit its own singleton methods. */
Any sp_singleton_class(Any object) {
    SpModule *singleton = sp_singleton_of(object);
    if (singleton != NULL && sp_has_kind(object, SP_KIND_MODULE)) {
        sp_singleton_of((SpValue)singleton);
    }
    return (SpValue)singleton;
}

Any sp_dispatch_class(Any object) { return (SpValue)sp_lookup_class(object); }

Bool sp_is_module(Any value) { return sp_has_kind(value, SP_KIND_MODULE); }

Bool sp_is_class(Any value) { return sp_is_module(value) && sp_module(value)->is_class; }

Any sp_attached_object(Any module) {
    SpValue attached = sp_module(module)->attached;
    return attached == SP_NONE ? SP_NIL : attached;
}

Any sp_superclass(Any klass) {
    SpModule *superclass = sp_module(klass)->superclass;
    return superclass == NULL ? SP_NIL : (SpValue)superclass;
}

Array sp_subclasses(Any klass) {
    const SpList *ids = &sp_module(klass)->dependents;
    SpArray *subclasses = sp_new_array(ids->count);
    for (uint32_t index = ids->count; index-- > 0;) {
        SpModule *subclass = sp_module_of_id(ids->items[index]);
        if (subclass != NULL) {
            sp_array_push(subclasses, (SpValue)subclass);
        }
    }
    return subclasses;
}

Any sp_module_name(Any module) { return sp_module(module)->name; }

Bool sp_is_permanently_named(Any module) { return sp_module(module)->has_permanent_name; }

Void sp_set_module_name(Any module, Any name, Bool is_permanent) {
    if (name != SP_NIL) {
        sp_set_frozen(name);
    }
    sp_module(module)->name = name;
    sp_module(module)->has_permanent_name = is_permanent;
    sp_touch(sp_header(module));
    if (is_permanent) {
        sp_bind_refs(sp_module(module));
    }
}

Void sp_forbid_allocation(Any klass) { sp_module(klass)->layout = SP_LAYOUT_NONE; }
