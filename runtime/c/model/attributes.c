/* The methods that attr_reader and attr_writer define. Each remembers its variable's slot in
 * the class that it last ran on, or its position in a module's table. */
#include "model.h"

/* The slot of the attribute's variable, or NULL if that is not known. */
static inline SpValue *cached_slot(const SpMethod *method, SpValue self) {
    SpObject *object = (SpObject *)self;
    bool is_hit = sp_pointer_p(self) && object->header.class_id == method->cached_class_id &&
                  method->cached_slot < object->header.first;
    return is_hit ? &object->slots[method->cached_slot] : NULL;
}

static SpValue *cache_slot(SpMethod *method, SpValue self) {
    if (!sp_has_kind(self, SP_KIND_OBJECT)) {
        return NULL;
    }
    int64_t slot = sp_slot_near(sp_lookup_class(self), method->detail, method->cached_slot);
    if (slot >= 0) {
        method->cached_class_id = sp_header(self)->class_id;
        method->cached_slot = slot;
    }
    return cached_slot(method, self);
}

static inline SpValue *find_slot(SpMethod *method, SpValue self) {
    return cached_slot(method, self) ?: cache_slot(method, self);
}

static SpValue read_elsewhere(SpMethod *method, SpValue self) {
    if (!sp_has_kind(self, SP_KIND_MODULE)) {
        return sp_variable_get(self, method->detail);
    }
    method->cached_class_id = SP_CLASS_ID_NEVER;
    const SpTable *variables = &sp_module(self)->variables;
    const SpEntry *entry = sp_table_find_near(variables, method->detail, &method->cached_slot);
    return entry == NULL ? SP_NIL : entry->value;
}

static SpValue raise_arity(SpShape shape, int64_t expected) {
    return SP_CALL_CORE("check_arity", sp_fixnum((uint32_t)shape), sp_fixnum(expected),
                        sp_fixnum(expected));
}

static SpValue read_attribute(SpValue self, const SpValue *args, SpShape shape, SpValue block,
                              SpCallee *callee) {
    (void)args;
    (void)block;
    SpMethod *method = (SpMethod *)callee;
    if (shape != 0) {
        return raise_arity(shape, 0);
    }
    const SpValue *slot = find_slot(method, self);
    if (slot == NULL) {
        return read_elsewhere(method, self);
    }
    return *slot == SP_NONE ? SP_NIL : *slot;
}

static SpValue write_attribute(SpValue self, const SpValue *args, SpShape shape, SpValue block,
                               SpCallee *callee) {
    (void)block;
    SpMethod *method = (SpMethod *)callee;
    if ((uint32_t)shape != 1) {
        return raise_arity(shape, 1);
    }
    if (find_slot(method, self) == NULL || (sp_header(self)->flags & SP_FLAG_FROZEN)) {
        return sp_write_variable(self, method->detail, args[0]);
    }
    sp_store_in_slot((SpObject *)self, method->cached_slot, method->detail, args[0]);
    return args[0];
}

Any sp_define_attribute(Any module, Symbol name, Symbol variable, Bool writes, Int visibility) {
    SpMethodKind kind = writes ? SP_METHOD_WRITER : SP_METHOD_READER;
    SpMethod *method = sp_new_method(kind, sp_module(module), name);
    method->callee.code = writes ? write_attribute : read_attribute;
    method->detail = variable;
    return sp_add_method(method, visibility);
}

Any sp_define_reader(Any klass, Symbol method_name, Symbol variable_name) {
    return sp_define_attribute(klass, method_name, variable_name, false, SP_PUBLIC);
}

Any sp_define_writer(Any klass, Symbol method_name, Symbol variable_name) {
    return sp_define_attribute(klass, method_name, variable_name, true, SP_PUBLIC);
}
