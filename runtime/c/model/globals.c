/* Global variables. */
#include "model.h"

/* With a reader, the variable is virtual. A writer checks a value, and gives the one to keep. */
typedef struct Global {
    /* Generated code reads these two, and goes by the value alone unless there is a hook. */
    SpValue value;
    uint64_t is_hooked;
    SpValue reader;
    SpValue writer;
    SpValue observer;
} Global;

/* A site caches the name's record, which an alias can point at another variable. */
typedef struct GlobalName {
    Global *global;
    Global own;
} GlobalName;

static SpTable names;

static GlobalName *record_of(SpValue name) {
    GlobalName *record = (GlobalName *)sp_table_get(&names, name);
    if (record == NULL) {
        record = sp_zeros(sizeof *record);
        record->global = &record->own;
        sp_table_set(&names, name, (uintptr_t)record);
    }
    return record;
}

static Global *global_at(SpSite *site) {
    if (site->cache[0] == 0) {
        site->cache[0] = (uintptr_t)record_of(sp_site_name(site));
    }
    return ((GlobalName *)site->cache[0])->global;
}

static SpValue read_global(const Global *global) {
    if (global->reader != SP_NONE) {
        return sp_call_proc(global->reader, NULL, 0, SP_NIL);
    }
    return global->value == SP_NONE ? SP_NIL : global->value;
}

static SpValue write_global(Global *global, SpValue name, SpValue value) {
    SpValue kept = value;
    if (global->writer != SP_NONE) {
        kept = sp_call_proc(global->writer, (SpValue[]){value, name}, 2, SP_NIL);
    }
    if (kept == SP_UNWIND) {
        return SP_UNWIND;
    }
    global->value = kept;
    if (global->observer != SP_NONE &&
        sp_call_proc(global->observer, &value, 1, SP_NIL) == SP_UNWIND) {
        return SP_UNWIND;
    }
    return value;
}

SpValue sp_global_get(SpSite *site) { return read_global(global_at(site)); }

SpValue sp_global_set(SpValue value, SpSite *site) {
    return write_global(global_at(site), sp_site_name(site), value);
}

Void sp_alias_global(Symbol new_name, Symbol old_name) {
    record_of(new_name)->global = record_of(old_name)->global;
}

Bool sp_is_global_defined(Symbol name) {
    const Global *global = record_of(name)->global;
    return global->value != SP_NONE || global->reader != SP_NONE;
}

Void sp_hook_global(Symbol name, Any reader, Any writer) {
    Global *global = record_of(name)->global;
    global->reader = reader == SP_NIL ? SP_NONE : reader;
    global->writer = writer == SP_NIL ? SP_NONE : writer;
    global->is_hooked = true;
}

Void sp_observe_global(Symbol name, Any observer) {
    Global *global = record_of(name)->global;
    global->observer = observer;
    global->is_hooked = true;
}

Void sp_store_global(Symbol name, Any value) { record_of(name)->global->value = value; }

Array sp_global_names(void) {
    SpArray *list = sp_new_array(names.used);
    SP_EACH_ENTRY(entry, &names) {
        sp_array_push(list, entry->key);
    }
    return list;
}

void sp_mark_globals(void) {
    SP_EACH_ENTRY(entry, &names) {
        const Global *global = &((GlobalName *)entry->value)->own;
        sp_mark(global->value);
        sp_mark(global->reader);
        sp_mark(global->writer);
        sp_mark(global->observer);
    }
}
