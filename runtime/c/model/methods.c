/* Changes to method tables: def, alias, undef, visibility, attributes and define_method. */
#include "model.h"

static uint32_t last_serial;

SpMethod *sp_new_method(SpMethodKind kind, SpModule *owner, SpValue name) {
    SpMethod *method = sp_allocate_cell(sizeof *method, SP_CLASS_ID_HIDDEN, SP_KIND_METHOD);
    *method = (SpMethod){.callee = {.header = method->callee.header, .scope = (SpValue)method},
                         .kind = kind,
                         .is_core = sp_is_booting,
                         .serial = ++last_serial,
                         .name = name,
                         .owner = owner,
                         .original_name = name,
                         .origin = owner,
                         .cached_class_id = SP_CLASS_ID_NEVER};
    return method;
}

/* The method runs a lambda of its own, whose scope is the method. */
static void adopt_proc(SpMethod *method, const SpProc *proc) {
    SpProc *lambda = sp_copy_proc(proc);
    lambda->callee.header.flags |= SP_FLAG_LAMBDA;
    lambda->callee.scope = (SpValue)method;
    method->lexical = sp_lexical_scope(proc->callee.scope);
    method->refinements = sp_refinements_of(proc->callee.scope);
    method->detail = (SpValue)lambda;
    sp_touch(&method->callee.header);
}

SpMethod *sp_copy_method(const SpMethod *method) {
    SpMethod *copy = sp_new_method(method->kind, method->owner, method->name);
    copy->callee.code = method->callee.code;
    copy->callee.body = method->callee.body;
    copy->visibility = method->visibility;
    copy->original_name = method->original_name;
    copy->origin = method->origin;
    copy->lexical = method->lexical;
    copy->refinements = method->refinements;
    copy->detail = method->detail;
    if (method->kind == SP_METHOD_PROC) {
        adopt_proc(copy, (SpProc *)method->detail);
    }
    return copy;
}

void sp_trace_method(SpMethod *method) {
    sp_mark((SpValue)method->owner);
    sp_mark((SpValue)method->origin);
    sp_mark((SpValue)method->host);
    sp_mark((SpValue)method->lexical);
    sp_mark(method->refinements);
    sp_mark(method->detail);
}

void sp_method_changed(SpModule *module, SpValue name) {
    if (module->is_inherited || module->is_searched) {
        sp_flush_call_sites(name);
    }
    sp_review_method_premises(module, name);
}

/* Puts `method` in the table, or with NULL takes the entry out. */
static void replace_entry(SpModule *module, SpValue name, SpMethod *method) {
    SpMethod *old = (SpMethod *)sp_table_get(&module->methods, name);
    if (old != NULL && old->is_core && !sp_is_booting) {
        sp_table_set(&module->displaced_methods, name, (SpValue)old);
    }
    if (method == NULL) {
        sp_table_delete(&module->methods, name);
    } else {
        sp_table_set(&module->methods, name, (SpValue)method);
    }
    sp_touch(&module->header);
    if (sp_symbol_info(name)->method_definitions < 2) {
        sp_symbol_info(name)->method_definitions++;
    }
    sp_method_changed(module, name);
}

static SpValue announce(SpModule *module, SpValue name, SpValue hook, SpValue singleton_hook) {
    if (sp_finish_change(name) == SP_UNWIND) {
        return SP_UNWIND;
    }
    SpValue result = module->attached == SP_NONE
                         ? sp_call_hook((SpValue)module, hook, name)
                         : sp_call_hook(module->attached, singleton_hook, name);
    return result == SP_UNWIND ? SP_UNWIND : name;
}

static bool is_always_private(const SpMethod *method) {
    SpValue name = method->name;
    return method->owner->attached == SP_NONE &&
           (name == SP_SYMBOL("initialize") || name == SP_SYMBOL("initialize_copy") ||
            name == SP_SYMBOL("initialize_dup") || name == SP_SYMBOL("initialize_clone") ||
            name == SP_SYMBOL("respond_to_missing?"));
}

/* Adds a copy of `method` that behaves as if it had been written in `owner`. */
static SpValue transplant(SpModule *owner, SpValue name, const SpMethod *method,
                          SpVisibility visibility) {
    SpMethod *copy = sp_copy_method(method);
    copy->name = name;
    copy->owner = owner;
    copy->origin = owner;
    sp_touch(&copy->callee.header);
    /* A body has one label in backtraces, and a module function is usually called on its module. */
    if (owner->attached == (SpValue)method->owner && copy->callee.body && !method->is_core) {
        ((SpBody *)copy->callee.body)->owner = sp_fixnum(owner->id);
    }
    return sp_add_method(copy, visibility);
}

SpValue sp_add_method(SpMethod *method, SpVisibility visibility) {
    SpModule *owner = method->owner;
    if (sp_check_modifiable(owner) == SP_UNWIND) {
        return SP_UNWIND;
    }
    bool is_private = visibility == SP_MODULE_FUNCTION || is_always_private(method);
    method->visibility = is_private ? SP_PRIVATE : visibility;
    replace_entry(owner, method->name, method);
    SpValue name = announce(owner, method->name, SP_SYMBOL("method_added"),
                            SP_SYMBOL("singleton_method_added"));
    if (name == SP_UNWIND || visibility != SP_MODULE_FUNCTION) {
        return name;
    }
    return transplant(sp_singleton_of((SpValue)owner), name, method, SP_PUBLIC);
}

/* NULL if Ruby raised. */
static SpModule *definee_of(SpValue scope) {
    const SpScope *lexical = sp_lexical_scope(scope);
    return lexical->defines_singleton ? sp_singleton_of(lexical->definee)
                                      : sp_module(lexical->definee);
}

SpValue sp_def(SpValue scope, SpValue singleton_of, SpValue name, SpBody *body) {
    SpModule *owner = singleton_of == SP_NONE ? definee_of(scope) : sp_singleton_of(singleton_of);
    if (owner == NULL) {
        return SP_UNWIND;
    }
    SpMethod *method = sp_new_method(SP_METHOD_COMPILED, owner, name);
    method->callee.code = body->code;
    method->callee.body = body;
    method->lexical = sp_lexical_scope(scope);
    method->refinements = sp_refinements_of(scope);
    /* See name_core_owners. */
    if (!sp_is_booting) {
        body->owner = sp_fixnum(owner->id);
    }
    bool takes_default = singleton_of == SP_NONE && sp_header(scope)->kind == SP_KIND_SCOPE;
    return sp_add_method(method, takes_default ? method->lexical->visibility : SP_PUBLIC);
}

/* A module may alias, or set the visibility of, a method of Object or of what it refines. */
static SpFound find_to_change(SpModule *module, SpValue name) {
    SpFound found = sp_search_from((SpAncestor){module, 0}, name);
    if (found.method == NULL && !module->is_class) {
        SpModule *fallback = module->refined != NULL ? module->refined : SP_MODULE(OBJECT);
        return sp_search_from((SpAncestor){fallback, 0}, name);
    }
    return found;
}

static SpValue raise_undefined(SpModule *module, SpValue name) {
    if (sp_is_booting) {
        SpText text = sp_symbol_text(name);
        return sp_raise("NameError", "undefined method '%.*s'", (int)text.size, text.bytes);
    }
    return SP_CALL_CORE("raise_undefined_method", (SpValue)module, name);
}

Any sp_alias_method(Any module, Symbol new_name, Symbol old_name) {
    if (sp_check_modifiable(sp_module(module)) == SP_UNWIND) {
        return SP_UNWIND;
    }
    SpFound found = find_to_change(sp_module(module), old_name);
    if (found.method == NULL) {
        return raise_undefined(sp_module(module), old_name);
    }
    SpMethod *alias = sp_copy_method(found.method);
    alias->name = new_name;
    /* CRuby defines each of a core method's names on its own. */
    alias->original_name = sp_is_booting ? new_name : alias->original_name;
    alias->owner = sp_module(module);
    sp_touch(&alias->callee.header);
    return sp_add_method(alias, found.visibility);
}

SpValue sp_alias(SpValue scope, SpValue new_name, SpValue old_name) {
    SpModule *module = definee_of(scope);
    if (module == NULL || sp_alias_method((SpValue)module, new_name, old_name) == SP_UNWIND) {
        return SP_UNWIND;
    }
    return SP_NIL;
}

Any sp_undefine_method(Any module, Symbol name) {
    SpModule *owner = sp_module(module);
    if (sp_check_modifiable(owner) == SP_UNWIND) {
        return SP_UNWIND;
    }
    /* The core may undefine what a later file of it defines in an ancestor. */
    if (!sp_is_booting && sp_search_from((SpAncestor){owner, 0}, name).method == NULL) {
        return raise_undefined(owner, name);
    }
    replace_entry(owner, name, sp_new_method(SP_METHOD_UNDEFINED, owner, name));
    return announce(owner, name, SP_SYMBOL("method_undefined"),
                    SP_SYMBOL("singleton_method_undefined"));
}

SpValue sp_undef(SpValue scope, SpValue name) {
    SpModule *module = definee_of(scope);
    if (module == NULL || sp_undefine_method((SpValue)module, name) == SP_UNWIND) {
        return SP_UNWIND;
    }
    return SP_NIL;
}

Any sp_remove_method(Any module, Symbol name) {
    replace_entry(sp_module(module), name, NULL);
    return announce(sp_module(module), name, SP_SYMBOL("method_removed"),
                    SP_SYMBOL("singleton_method_removed"));
}

Any sp_set_visibility(Any module, Symbol name, Int visibility) {
    SpModule *owner = sp_module(module);
    if (sp_check_modifiable(owner) == SP_UNWIND) {
        return SP_UNWIND;
    }
    SpMethod *own = (SpMethod *)sp_table_get(&owner->methods, name);
    if (own != NULL && own->kind != SP_METHOD_UNDEFINED) {
        if (own->visibility != visibility) {
            own->visibility = visibility;
            replace_entry(owner, name, own);
        }
        return sp_finish_change(name);
    }
    SpFound found = find_to_change(owner, name);
    if (found.method == NULL) {
        return raise_undefined(owner, name);
    }
    if (found.visibility == visibility) {
        return name;
    }
    return sp_add_method(sp_new_method(SP_METHOD_VISIBILITY, owner, name), visibility);
}

static SpValue run_proc(SpValue self, const SpValue *args, SpShape shape, SpValue block,
                        SpCallee *callee) {
    SpCallee *lambda = (SpCallee *)((SpMethod *)callee)->detail;
    return lambda->code(self, args, shape, block, lambda);
}

Any sp_define_method(Any module, Symbol name, Any callee, Int visibility) {
    if (!sp_is_proc(callee)) {
        return transplant(sp_module(module), name, (SpMethod *)callee, visibility);
    }
    SpMethod *method = sp_new_method(SP_METHOD_PROC, sp_module(module), name);
    method->callee.code = run_proc;
    adopt_proc(method, (SpProc *)callee);
    return sp_add_method(method, visibility);
}

/* Optimised calls bind arguments without looking at the flag, so their premises must fail. */
Any sp_pass_keywords(Any callee) {
    ((SpBody *)sp_body_of(callee))->flags |= SP_BODY_PASSES_KEYWORDS;
    if (!sp_is_proc(callee)) {
        sp_method_changed(((SpMethod *)callee)->owner, ((SpMethod *)callee)->name);
    }
    return sp_finish_change(SP_NIL);
}

/* The copies' lexical scope is the new module wherever it was the old one. */
Void sp_copy_methods(Any target, Any source) {
    SpModule *owner = sp_module(target);
    SP_EACH_ENTRY(entry, &sp_module(source)->methods) {
        const SpMethod *original = (SpMethod *)entry->value;
        SpMethod *copy = sp_copy_method(original);
        /* Otherwise reflection on the copy would show the core's helpers. */
        copy->is_core = original->is_core;

        if (copy->lexical != NULL && copy->lexical->cref == sp_module(source)) {
            copy->lexical = sp_new_scope(owner, copy->lexical->outer);
        }
        copy->origin = copy->origin == copy->owner ? owner : copy->origin;
        copy->owner = owner;
        sp_touch(&copy->callee.header);
        replace_entry(owner, entry->key, copy);
    }
}
