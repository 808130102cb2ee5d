/* The object model's own structures, which generated code hardly looks into. */
#ifndef SPINEL_MODEL_H
#define SPINEL_MODEL_H

#include "runtime.h"
#include "table.h"

#include "../../primitives/control.def"
#include "../../primitives/language.def"
#include "../../primitives/modules.def"
#include "../../primitives/objects.def"

#define SP_KIND_METHOD (SP_KIND_JUMP + 1)
#define SP_KIND_SCOPE (SP_KIND_JUMP + 2)

#define SP_FIRST_FREE_CLASS_ID (2 * SP_BUILTIN_COUNT + 2)

/* While the core library's files run, hooks are off and definitions count as the core's. */
extern bool sp_is_booting;
extern SpValue sp_main;

/* ---- Symbols ---- */

typedef struct SpLink {
    void *item;
    struct SpLink *next;
} SpLink;

/* A name's text, and everything that must be told when its meaning changes. */
typedef struct SpSymbolInfo {
    const uint8_t *bytes;
    uint32_t size;
    uint8_t encoding;
    /* Stops counting at 2. */
    uint8_t method_definitions;
    uint64_t method_epoch;
    SpSite *call_sites;
    SpSite *constant_sites;
    SpLink *premises;
} SpSymbolInfo;

extern SpSymbolInfo *sp_symbols;

/* Interning moves the result. */
static inline SpSymbolInfo *sp_symbol_info(SpValue symbol) { return &sp_symbols[symbol >> 8]; }

void sp_start_symbols(size_t name_count);
void sp_intern_names(SpName *names, size_t count);

/* ---- Sites ---- */

enum { SP_SITE_FLAGS = 7 };

uintptr_t sp_find_site_key(SpSite *site);

static inline uintptr_t sp_site_key(SpSite *site) { return site->key ?: sp_find_site_key(site); }

static inline SpValue sp_name_of_key(uintptr_t key) {
    return ((const SpName *)(key & ~(uintptr_t)SP_SITE_FLAGS))->symbol;
}

static inline SpValue sp_site_name(SpSite *site) { return sp_name_of_key(sp_site_key(site)); }

/* ---- Modules ---- */

typedef enum SpLayout {
    SP_LAYOUT_NONE,
    SP_LAYOUT_OBJECT,
    SP_LAYOUT_ARRAY,
    SP_LAYOUT_STRING,
    SP_LAYOUT_HASH,
    SP_LAYOUT_MODULE
} SpLayout;

typedef struct SpModule SpModule;

/* A module, a class or a singleton class. */
struct SpModule {
    SpHeader header;
    /* What the headers of its direct instances hold. Never reused. */
    uint32_t id;
    uint32_t depth;
    /* Generated code reads these two: its own instance variables, and whether it is an ancestor
     * of any other module. */
    SpTable variables;
    bool is_inherited;
    SpModule *superclass;
    /* The nearest class that is not a singleton class: usually itself. */
    SpModule *real;
    /* The one instance of a singleton class, or SP_NONE. */
    SpValue attached;
    /* What a refinement refines. */
    SpModule *refined;
    /* A frozen String, or nil. */
    SpValue name;
    bool is_class;
    bool has_permanent_name;
    /* Whether a cache may hold a lookup that started here. */
    bool is_searched;
    uint8_t layout;
    /* How many of the first slots subclasses inherit. */
    uint8_t reserved_slots;
    /* The fewest slots that an instance has, and the number of instances up to a small limit. */
    uint8_t fewest_slots;
    uint8_t instances_seen;
    /* Its part of the ancestors: the prepended modules, itself, and the included modules. */
    SpList chain;
    /* Ids, so that these keep nothing alive: a class's subclasses, or the modules in whose chains
     * a module is. */
    SpList dependents;
    /* A copy's methods run the same code as its original's, but see other constants. The first of
     * such a family is the original of all the rest, and has their ids. */
    SpModule *original;
    SpList copies;
    SpTable methods;
    /* Core methods that the program has replaced or removed, for sealed calls. */
    SpTable displaced_methods;
    SpTable constants;
    SpTable class_variables;
    /* From the name of an instance variable to one more than its slot, in slot order. */
    SpTable slots;
    /* The orders other than that of the slots in which instances have set them, and from an order
     * and a slot to the order that follows. */
    SpList orders;
    SpTable next_orders;
    /* From a method's name to the links of the premises that this module owns. */
    SpTable premises;
    /* The method names that the singleton class of some instance has overridden. */
    SpTable overridden_names;
    /* Method entries that only caches refer to. */
    SpList repeated_methods;
};

/* Indexed by class id. The entry of a module that has died is NULL. */
extern SpList sp_modules;

static inline SpModule *sp_module(SpValue value) { return (SpModule *)value; }
static inline SpModule *sp_module_of_id(uint32_t id) { return sp_module(sp_modules.items[id]); }
#define SP_MODULE(id) sp_module(sp_builtins[SP_BUILTIN_##id])

static inline uint32_t sp_class_id_of(SpValue value) {
    static const uint32_t special_ids[] = {SP_CLASS_ID(NIL), SP_CLASS_ID(FALSE), SP_CLASS_ID(TRUE),
                                           SP_CLASS_ID(BASIC_OBJECT), SP_CLASS_ID(SYMBOL)};
    if (__builtin_expect(sp_pointer_p(value), true)) {
        return sp_header(value)->class_id;
    }
    if (sp_fixnum_p(value)) {
        return SP_CLASS_ID(INTEGER);
    }
    return sp_flonum_p(value) ? SP_CLASS_ID(FLOAT) : special_ids[(value & 0xff) >> 3];
}

/* The class that lookup starts from: the singleton class, if there is one. */
static inline SpModule *sp_lookup_class(SpValue value) {
    return sp_module_of_id(sp_class_id_of(value));
}

/* A position in a module's ancestors. It is past the end when `host` is NULL. */
typedef struct SpAncestor {
    SpModule *host;
    uint32_t index;
} SpAncestor;

static inline SpModule *sp_ancestor_module(SpAncestor at) {
    return sp_module(at.host->chain.items[at.index]);
}

static inline SpAncestor sp_next_ancestor(SpAncestor at) {
    if (at.index + 1 < at.host->chain.count) {
        return (SpAncestor){at.host, at.index + 1};
    }
    return (SpAncestor){at.host->superclass, 0};
}

#define SP_EACH_ANCESTOR(at, module) \
    for (SpAncestor at = {(module), 0}; at.host != NULL; at = sp_next_ancestor(at))

void sp_create_builtins(void);
SpModule *sp_create_class(SpModule *superclass);
SpModule *sp_create_module(SpModule *klass);
/* Makes the singleton class if there is none. Raises and returns NULL if there can be none. */
SpModule *sp_singleton_of(SpValue object);
void sp_add_dependent(SpModule *module, SpModule *dependent);
/* Adds to a list of ids, which loses those of modules that have died. */
void sp_add_module_id(SpList *ids, const SpModule *module);
bool sp_inherits(SpModule *module, SpModule *ancestor);
/* Raises FrozenError if the module's methods may not change. Returns nil. */
SpValue sp_check_modifiable(SpModule *module);
/* Calls a hook such as `inherited`, unless the core is booting. */
SpValue sp_call_hook(SpValue receiver, SpValue name, SpValue argument);

/* ---- Methods ---- */

typedef enum SpVisibility { SP_PUBLIC, SP_PROTECTED, SP_PRIVATE, SP_MODULE_FUNCTION } SpVisibility;

typedef enum SpMethodKind {
    SP_METHOD_COMPILED,
    SP_METHOD_PROC,
    SP_METHOD_READER,
    SP_METHOD_WRITER,
    /* Ends a lookup with no method. */
    SP_METHOD_UNDEFINED,
    /* Gives an inherited method another visibility. */
    SP_METHOD_VISIBILITY
} SpMethodKind;

typedef struct SpScope SpScope;

/* A method entry. It is its own scope, so that a `def` allocates once. */
typedef struct SpMethod {
    SpCallee callee;
    uint8_t kind;
    uint8_t visibility;
    bool is_core;
    /* Never reused. */
    uint32_t serial;
    SpValue name;
    SpModule *owner;
    /* `super` looks for `original_name` after `origin`. An alias keeps both. */
    SpValue original_name;
    SpModule *origin;
    /* The class in whose chain `origin` is, if it is among the ancestors more than once. */
    SpModule *host;
    SpScope *lexical;
    /* Those that were active at its definition. */
    SpValue refinements;
    /* The Proc that it runs, or the name of an attribute's variable. */
    SpValue detail;
    /* An attribute's slot in the class that it last ran on. */
    uint32_t cached_class_id;
    uint32_t cached_slot;
} SpMethod;

/* What a lookup finds. `method` is NULL if nothing. */
typedef struct SpFound {
    SpMethod *method;
    SpVisibility visibility;
} SpFound;

SpMethod *sp_new_method(SpMethodKind kind, SpModule *owner, SpValue name);
SpMethod *sp_copy_method(const SpMethod *method);
/* The body that a Proc or a method entry runs, or NULL for an attribute. */
const SpBody *sp_body_of(SpValue callee);
/* Adds the entry to its owner, and runs the hook. Returns its name. */
SpValue sp_add_method(SpMethod *method, SpVisibility visibility);
/* Tells caches and premises that lookups of `name` through `module` may find something new. */
void sp_method_changed(SpModule *module, SpValue name);

SpFound sp_search_from(SpAncestor start, SpValue name);

enum { SP_LOOKUP_CACHE_BITS = 11 };

typedef struct SpCachedLookup {
    uint64_t key;
    uint64_t epoch;
    SpFound found;
} SpCachedLookup;

extern SpCachedLookup sp_lookup_cache[1 << SP_LOOKUP_CACHE_BITS];
/* How much of it is in use. It starts small, so that a small program touches few pages. */
extern uint64_t sp_lookup_mask;
SpFound sp_fill_lookup(uint32_t class_id, SpValue name);

static inline uint64_t sp_lookup_key(uint32_t class_id, SpValue name) {
    return (name >> 8) << 32 | class_id;
}

static inline SpCachedLookup *sp_lookup_place(uint64_t key) {
    uint64_t place = (key * 0x9e3779b97f4a7c15) >> (64 - SP_LOOKUP_CACHE_BITS);
    return &sp_lookup_cache[place & sp_lookup_mask];
}

/* NULL if the cache does not have it. */
static inline const SpFound *sp_cached_lookup(uint32_t class_id, SpValue name) {
    uint64_t key = sp_lookup_key(class_id, name);
    const SpCachedLookup *cached = sp_lookup_place(key);
    bool is_hit = cached->key == key && cached->epoch == sp_symbol_info(name)->method_epoch;
    return __builtin_expect(is_hit, true) ? &cached->found : NULL;
}

/* As a search from the start of the class with this id, but cached. */
static inline SpFound sp_lookup_by_id(uint32_t class_id, SpValue name) {
    const SpFound *cached = sp_cached_lookup(class_id, name);
    return cached != NULL ? *cached : sp_fill_lookup(class_id, name);
}

static inline SpFound sp_lookup(SpModule *klass, SpValue name) {
    return sp_lookup_by_id(klass->id, name);
}

SpFound sp_lookup_sealed(SpModule *klass, SpValue name);
/* What `super` in `method` finds on an instance of `klass`. May collect. */
SpFound sp_lookup_super(SpModule *klass, const SpMethod *method);
void sp_flush_call_sites(SpValue name);

/* ---- Scopes ---- */

/* The scope of a file, a class body, or a block that runs under another definee. */
struct SpScope {
    SpHeader header;
    /* The innermost `class` or `module` around the code, and the scope around that. At the top
     * level they are Object and NULL. */
    SpModule *cref;
    SpScope *outer;
    /* The same for scopes with the same nesting. Never reused. */
    uint64_t nesting_id;
    /* Where `def` defines: in this module, or with `defines_singleton` in its singleton class. */
    SpValue definee;
    bool defines_singleton;
    uint8_t visibility;
    SpMethod *method;
    /* See refinements.c. */
    SpValue refinements;
};

static inline SpScope *sp_lexical_scope(SpValue scope) {
    bool is_method = sp_header(scope)->kind == SP_KIND_METHOD;
    return is_method ? ((SpMethod *)scope)->lexical : (SpScope *)scope;
}

/* The method that the code is in, or NULL. */
static inline SpMethod *sp_method_of_scope(SpValue scope) {
    bool is_method = sp_header(scope)->kind == SP_KIND_METHOD;
    return is_method ? (SpMethod *)scope : ((SpScope *)scope)->method;
}

static inline SpValue sp_refinements_of(SpValue scope) {
    bool is_method = sp_header(scope)->kind == SP_KIND_METHOD;
    return is_method ? ((SpMethod *)scope)->refinements : ((SpScope *)scope)->refinements;
}

/* The refined method that a call from `scope` finds before any ordinary one, or NULL. */
SpMethod *sp_search_refinements(SpValue scope, SpModule *klass, SpValue name);
/* The refined method that `super` in a refinement's method finds, or NULL. */
SpMethod *sp_search_earlier_refinements(const SpMethod *method);

SpScope *sp_new_scope(SpModule *cref, SpScope *outer);
/* Runs a file or a class body. */
SpValue sp_run_body(const SpBody *body, SpValue self, SpScope *scope);
SpValue sp_run_top_level(const SpBody *body);
SpProc *sp_copy_proc(const SpProc *proc);

/* ---- Constants ---- */

void sp_copy_constants(SpValue target, SpValue source);

enum { SP_DEFINITION_FRAMES = 10 };

typedef struct SpConstant {
    /* SP_NONE while it waits for `autoload_path` to be required. */
    SpValue value;
    SpValue autoload_path;
    /* The thread that is loading that file, or 0. */
    uint32_t loading_thread;
    bool is_private;
    bool is_deprecated;
    /* The innermost return addresses at its definition, or zeros for one of the core's. */
    uint32_t frames[SP_DEFINITION_FRAMES];
} SpConstant;

/* A constant and the module that has it. `constant` is NULL if there is none. */
typedef struct SpBinding {
    SpConstant *constant;
    SpModule *owner;
} SpBinding;

static inline SpConstant *sp_own_constant(const SpModule *module, SpValue name) {
    return (SpConstant *)sp_table_get(&module->constants, name);
}

/* These two load nothing. The first is the part of a lexical lookup that follows the nesting. */
SpBinding sp_search_inherited_constant(SpModule *cref, SpValue name);
SpBinding sp_search_constant_under(SpModule *base, SpValue name);
/* Sets a constant with no check and no hook. */
void sp_store_constant(SpModule *module, SpValue name, SpValue value);
/* The value of a module's own constant, autoloaded if need be, or undefined. */
SpValue sp_load_own_constant(SpModule *module, SpValue name);
void sp_constant_changed(const SpModule *module, SpValue name);

/* ---- Instance variables ---- */

enum { SP_MOST_SLOTS = 255 };

/* What an object has no room for. */
typedef struct SpExtras {
    /* In order of assignment. The value is undefined for a variable that is in a slot. */
    SpTable variables;
    int64_t id;
} SpExtras;

/* NULL if the object has none. */
SpExtras *sp_extras(const SpHeader *object);
SpExtras *sp_ensure_extras(SpHeader *object);

/* The slot of a variable in the instances of `klass`, or -1. */
static inline int64_t sp_slot_of(const SpModule *klass, SpValue name) {
    return (int64_t)sp_table_get(&klass->real->slots, name) - 1;
}

/* The same, given a slot that it has in some related class, which is often the answer. */
static inline int64_t sp_slot_near(const SpModule *klass, SpValue name, uint64_t guess) {
    const SpTable *slots = &klass->real->slots;
    bool is_right = guess < slots->used && slots->entries[guess].key == name;
    return is_right ? (int64_t)guess : sp_slot_of(klass, name);
}

/* Stores in a slot that the object has. It must not be frozen. */
void sp_store_in_slot(SpObject *object, int64_t slot, SpValue name, SpValue value);
/* Notes in the header that a slot is first set after the others. False if there is no room. */
bool sp_append_to_order(SpObject *object, int64_t slot);
/* Lists the slots that are set, in the order that the header gives, and returns their count. */
int sp_slots_in_order(const SpObject *object, uint8_t slots[SP_MOST_SLOTS]);

/* Gives the variable the next slot, if there is one left. */
void sp_add_slot(SpModule *klass, SpValue name);
/* SP_NONE if unset. */
SpValue sp_read_variable(SpValue object, SpValue name);
/* Raises if the object is frozen. Returns `value`. */
SpValue sp_write_variable(SpValue object, SpValue name, SpValue value);

/* ---- Premises ---- */

void sp_register_premises(const SpUnit *unit);
/* Binds the refs to a module that has just got its permanent name, or to the main object. */
void sp_bind_refs(SpModule *module);
void sp_bind_main_refs(void);
void sp_start_open_premises(void);
void sp_review_method_premises(SpModule *module, SpValue name);
void sp_review_constant_premises(SpValue name);
/* Tells the premises that some class now descends from BasicObject but not from Object. */
void sp_note_basic_class(void);
/* Ends a change: raises if it broke a premise that running code relies on, or gives `result`. */
SpValue sp_finish_change(SpValue result);
void sp_report_premises(void);

/* ---- Stacks ---- */

/* The frames of a fiber, from its innermost frame pointer up to the top of its stack. */
typedef struct SpStack {
    const void *frame;
    const void *top;
} SpStack;

/* Runs `function` as the first fiber. It must not return. */
_Noreturn void sp_run_first_fiber(void (*function)(void));
const void *sp_stack_top(void);
/* Tells the running thread from all others. Never 0. */
uint32_t sp_running_thread(void);
/* Whether `test` holds for the stack of any fiber that has started and not ended. */
bool sp_any_stack(bool (*test)(SpStack stack, const void *context), const void *context);
/* Steps to the caller, and gives the address that the frame returns to, or 0 at the end. */
uintptr_t sp_pop_frame(SpStack *stack);
/* Copies the running fiber's innermost return addresses, and pads them with zeros. */
void sp_copy_return_addresses(uint32_t *addresses, size_t most);
/* NULL for an address in the runtime. */
const SpPlace *sp_place_of(uintptr_t return_address);
/* sp_stack_check, for a caller that knows its own place. */
SpValue sp_check_stack_at(const SpPlace *place);
/* Runs a file's main body, inside `wrapper` and with this self unless the wrapper is nil. */
SpValue sp_run_file(const SpBody *body, SpValue self, SpValue wrapper);

/* A frame that returns to this address was called by the interpreter. sp_interpreter_position
 * takes the interpreter's frame, and gives a stand-in for a return address. */
extern uintptr_t sp_interpreter_return_address;
uintptr_t sp_interpreter_position(const void *frame);
const SpPlace *sp_interpreted_place(uintptr_t address);
/* The form that the resolve_frames primitive takes. */
SpValue sp_frames_of(SpStack stack);
/* Prints every frame of the running fiber, core frames too, with no help from Ruby. */
void sp_print_frames(void);
/* Ends unwinding at the base of a stack. A jump becomes a LocalJumpError. */
SpValue sp_take_error(void);

/* ---- For the collector ---- */

void sp_start_heap(void);
void sp_start_allocation_report(void);
/* Has the collector release the object's module tables, data or extras when it dies. */
void sp_release_when_dead(SpHeader *object);
void sp_mark_conservatively(const void *start, const void *end);
void sp_mark_globals(void);
void sp_mark_premises(bool is_full);
void sp_mark_running_fiber(void);
void sp_trace_module(SpModule *module);
void sp_trace_method(SpMethod *method);
void sp_trace_scope(SpScope *scope);
void sp_trace_extras(SpHeader *object);
void sp_release_module(SpModule *module);
void sp_release_extras(SpHeader *object);

static inline void sp_mark_table(const SpTable *table) {
    SP_EACH_ENTRY(entry, table) {
        sp_mark(entry->value);
    }
}

#endif
