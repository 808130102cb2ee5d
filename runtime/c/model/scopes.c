/* Lexical scopes: opening classes and modules, and running Procs under another definee. */
#include "model.h"

static uint64_t last_nesting_id;

SpScope *sp_new_scope(SpModule *cref, SpScope *outer) {
    SpScope *scope = sp_allocate_cell(sizeof *scope, SP_CLASS_ID_HIDDEN, SP_KIND_SCOPE);
    *scope = (SpScope){.header = scope->header,
                       .cref = cref,
                       .outer = outer,
                       .nesting_id = ++last_nesting_id,
                       .definee = (SpValue)cref};
    return scope;
}

void sp_trace_scope(SpScope *scope) {
    sp_mark((SpValue)scope->cref);
    sp_mark((SpValue)scope->outer);
    sp_mark(scope->definee);
    sp_mark((SpValue)scope->method);
    sp_mark(scope->refinements);
}

SpValue sp_run_body(const SpBody *body, SpValue self, SpScope *scope) {
    SpCallee callee = {.code = body->code, .body = body, .scope = (SpValue)scope};
    return body->code(self, NULL, 0, SP_NIL, &callee);
}

SpValue sp_run_top_level(const SpBody *body) {
    SpScope *scope = sp_new_scope(SP_MODULE(OBJECT), NULL);
    scope->visibility = SP_PRIVATE;
    return sp_run_body(body, sp_main, scope);
}

static bool is_tracing_bodies;

Void sp_set_tracing_bodies(Bool is_tracing) { is_tracing_bodies = is_tracing; }

static SpValue run_module_body(SpValue scope, SpValue module, const SpBody *body) {
    SpScope *inner = sp_new_scope(sp_module(module), sp_lexical_scope(scope));
    inner->refinements = sp_refinements_of(scope);
    if (is_tracing_bodies && SP_CALL_CORE("trace_module_body", module, body->path->symbol,
                                          sp_fixnum(body->line)) == SP_UNWIND) {
        return SP_UNWIND;
    }
    return sp_run_body(body, module, inner);
}

/* The module in which `class` or `module` looks for its name. */
static SpValue container_of(SpValue scope, SpValue base) {
    if (base == SP_NONE) {
        return (SpValue)sp_lexical_scope(scope)->cref;
    }
    return sp_is_module(base) ? base : SP_CALL_CORE("raise_not_module", base);
}

/* The value that is to be reopened, or undefined. */
static SpValue existing_value(SpModule *owner, SpValue base, SpValue name) {
    const SpConstant *constant = sp_own_constant(owner, name);
    if (constant != NULL && constant->is_private && base != SP_NONE) {
        return SP_CALL_CORE("private_constant_referenced", (SpValue)owner, (SpValue)owner, name);
    }
    return sp_load_own_constant(owner, name);
}

static SpValue define_class(SpValue container, SpValue name, SpValue superclass) {
    if (superclass == SP_NONE) {
        superclass = sp_builtins[SP_BUILTIN_OBJECT];
    } else if (!sp_is_booting && SP_CALL_CORE("check_inheritable", superclass) == SP_UNWIND) {
        return SP_UNWIND;
    }
    if (sp_is_frozen(container)) {
        return sp_raise_frozen(container);
    }
    SpValue klass = sp_new_class(superclass);
    sp_store_constant(sp_module(container), name, klass);
    if (sp_finish_change(klass) == SP_UNWIND ||
        sp_call_hook(container, SP_SYMBOL("const_added"), name) == SP_UNWIND ||
        sp_call_hook(superclass, SP_SYMBOL("inherited"), klass) == SP_UNWIND) {
        return SP_UNWIND;
    }
    return klass;
}

static SpValue find_or_define_class(SpValue container, SpValue base, SpValue name,
                                    SpValue superclass) {
    if (superclass != SP_NONE && !sp_is_class(superclass)) {
        return SP_CALL_CORE("check_inheritable", superclass);
    }
    SpValue klass = existing_value(sp_module(container), base, name);
    if (klass == SP_UNWIND) {
        return SP_UNWIND;
    }
    if (klass == SP_UNDEFINED) {
        return define_class(container, name, superclass);
    }
    if (!sp_is_class(klass)) {
        return SP_CALL_CORE("raise_wrong_definition", container, name, SP_SYMBOL("class"));
    }
    if (superclass != SP_NONE && sp_superclass(klass) != superclass) {
        SpText text = sp_symbol_text(name);
        return sp_raise("TypeError", "superclass mismatch for class %.*s", (int)text.size,
                        text.bytes);
    }
    return klass;
}

SpValue sp_open_class(SpValue scope, SpValue base, SpValue name, SpValue superclass, SpBody *body) {
    SpValue container = container_of(scope, base);
    if (container == SP_UNWIND) {
        return SP_UNWIND;
    }
    SpValue klass = find_or_define_class(container, base, name, superclass);
    return klass == SP_UNWIND ? SP_UNWIND : run_module_body(scope, klass, body);
}

static SpValue find_or_define_module(SpValue container, SpValue base, SpValue name) {
    SpValue module = existing_value(sp_module(container), base, name);
    if (module == SP_UNDEFINED) {
        return sp_constant_set(container, name, (SpValue)sp_create_module(SP_MODULE(MODULE)));
    }
    if (module != SP_UNWIND && (!sp_is_module(module) || sp_is_class(module))) {
        return SP_CALL_CORE("raise_wrong_definition", container, name, SP_SYMBOL("module"));
    }
    return module;
}

SpValue sp_open_module(SpValue scope, SpValue base, SpValue name, SpBody *body) {
    SpValue container = container_of(scope, base);
    if (container == SP_UNWIND) {
        return SP_UNWIND;
    }
    SpValue module = find_or_define_module(container, base, name);
    return module == SP_UNWIND ? SP_UNWIND : run_module_body(scope, module, body);
}

SpValue sp_open_singleton(SpValue scope, SpValue object, SpBody *body) {
    SpValue singleton = sp_singleton_class(object);
    return singleton == SP_UNWIND ? SP_UNWIND : run_module_body(scope, singleton, body);
}

SpValue sp_const_set(SpValue scope, SpValue base, SpValue name, SpValue value) {
    SpValue container = container_of(scope, base);
    return container == SP_UNWIND ? SP_UNWIND : sp_constant_set(container, name, value);
}

SpProc *sp_copy_proc(const SpProc *proc) {
    size_t bytes = sizeof *proc + proc->callee.body->capture_count * sizeof(SpValue);
    SpHeader *copy = sp_allocate_cell(bytes, SP_CLASS_ID(PROC), SP_KIND_PROC);
    memcpy(copy + 1, &proc->callee.header + 1, bytes - sizeof *copy);
    copy->flags = proc->callee.header.flags & SP_FLAG_LAMBDA;
    return (SpProc *)copy;
}

Any sp_proc_copy(Any proc, Any klass, Bool is_lambda) {
    SpProc *copy = sp_copy_proc((SpProc *)proc);
    copy->callee.header.class_id = sp_module(klass)->id;
    copy->callee.header.flags |= is_lambda ? SP_FLAG_LAMBDA : 0;
    return (SpValue)copy;
}

Any sp_proc_recapturing(Any proc, Any value) {
    const SpProc *original = (SpProc *)proc;
    for (uint64_t index = 0; index < original->callee.body->capture_count; index++) {
        if (sp_class_id_of(original->captures[index]) == sp_class_id_of(value)) {
            SpProc *copy = sp_copy_proc(original);
            copy->captures[index] = value;
            return (SpValue)copy;
        }
    }
    return proc;
}

Any sp_proc_under(Any proc, Any definee, Bool defines_singleton) {
    SpValue old_scope = ((SpProc *)proc)->callee.scope;
    const SpScope *lexical = sp_lexical_scope(old_scope);
    SpScope *scope = sp_new_scope(lexical->cref, lexical->outer);
    scope->nesting_id = lexical->nesting_id;
    scope->definee = definee;
    scope->defines_singleton = defines_singleton;
    scope->method = sp_method_of_scope(old_scope);
    scope->refinements = sp_refinements_of(old_scope);
    SpProc *copy = sp_copy_proc((SpProc *)proc);
    copy->callee.scope = (SpValue)scope;
    return (SpValue)copy;
}

Any sp_proc_within(Any proc, Any definee, Bool defines_singleton) {
    SpValue cref = definee;
    if (defines_singleton) {
        cref = sp_is_immediate(definee) ? sp_class_of(definee) : sp_singleton_class(definee);
    }
    if (cref == SP_UNWIND) {
        return SP_UNWIND;
    }
    SpProc *copy = (SpProc *)sp_proc_under(proc, definee, defines_singleton);
    SpScope *scope = (SpScope *)copy->callee.scope;
    scope->cref = sp_module(cref);
    scope->outer = sp_lexical_scope(((SpProc *)proc)->callee.scope);
    scope->nesting_id = ++last_nesting_id;
    sp_touch(&scope->header);
    return (SpValue)copy;
}

Bool sp_is_lambda(Any proc) { return (sp_header(proc)->flags & SP_FLAG_LAMBDA) != 0; }

Any sp_proc_self(Any proc) { return ((SpProc *)proc)->self; }

Any sp_proc_scope(Any proc) { return ((SpProc *)proc)->callee.scope; }

Bool sp_is_method_scope(Any scope) { return sp_header(scope)->kind == SP_KIND_METHOD; }

Any sp_scope_method(Any scope) {
    SpMethod *method = sp_method_of_scope(scope);
    return method == NULL ? SP_NIL : (SpValue)method;
}

Array sp_scope_nesting(Any scope) {
    SpArray *nesting = sp_new_array(4);
    for (SpScope *level = sp_lexical_scope(scope); level->outer != NULL; level = level->outer) {
        sp_array_push(nesting, (SpValue)level->cref);
    }
    return nesting;
}

/* A method's body has no default visibility of its own. */
Void sp_set_default_visibility(Any scope, Int visibility) {
    if (sp_header(scope)->kind == SP_KIND_SCOPE) {
        ((SpScope *)scope)->visibility = visibility;
    }
}

Int sp_default_visibility(Any scope, Any module) {
    const SpScope *lexical = (SpScope *)scope;
    bool applies = sp_header(scope)->kind == SP_KIND_SCOPE && lexical->definee == module &&
                   !lexical->defines_singleton;
    return applies ? lexical->visibility : SP_PUBLIC;
}
