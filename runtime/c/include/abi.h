/* What generated code emits as data, and the functions that it calls.
 *
 * A function that returns SpValue may return SP_UNWIND unless its comment says otherwise. An
 * absent operand is SP_NONE. */
#ifndef SPINEL_ABI_H
#define SPINEL_ABI_H

#include "heap.h"

typedef struct SpText {
    const uint8_t *bytes;
    uint64_t size;
} SpText;

/* `symbol` is interned when the unit is registered. */
typedef struct SpName {
    SpValue symbol;
    SpText text;
} SpName;

enum { SP_BODY_FILE, SP_BODY_CLASS, SP_BODY_METHOD, SP_BODY_BLOCK };

enum {
    SP_BODY_CORE = 1,
    SP_BODY_TAKES_FRAME = 2,
    SP_BODY_REST = 4,
    SP_BODY_KEYWORD_REST = 8,
    SP_BODY_REFUSES_KEYWORDS = 16,
    SP_BODY_SPREADS = 32,
    SP_BODY_FORWARDS = 64,
    SP_BODY_PACKS = 128,
    /* The runtime sets it, for ruby2_keywords. */
    SP_BODY_PASSES_KEYWORDS = 256
};

enum {
    SP_PARAM_REQUIRED,
    SP_PARAM_OPTIONAL,
    SP_PARAM_REST,
    SP_PARAM_REQUIRED_KEYWORD,
    SP_PARAM_OPTIONAL_KEYWORD,
    SP_PARAM_KEYWORD_REST,
    SP_PARAM_NO_KEYWORDS,
    SP_PARAM_BLOCK
};

typedef struct SpParam {
    uint64_t kind;
    /* NULL for a destructuring parameter. */
    const SpName *name;
} SpParam;

/* A method, block, class body or file. hir::Body and hir::Params say what the fields mean. */
typedef struct SpBody {
    SpCode code;
    const SpName *name;
    const SpName *path;
    const struct SpBody *parent;
    /* The keywords in slot order, and then the parameters that reflection lists. */
    const SpParam *params;
    uint16_t kind;
    uint16_t flags;
    uint32_t line;
    uint32_t required_count;
    uint32_t optional_count;
    uint32_t post_count;
    uint32_t keyword_count;
    uint32_t reflected_count;
    uint32_t capture_count;
    /* The runtime's: the module that last defined this method, for backtrace labels. */
    SpValue owner;
} SpBody;

/* Binds arguments for `callee->body` into `slots`, in the order of hir::Params::slots. It is
 * strict unless the callee is a Proc without SP_FLAG_LAMBDA. For a body that forwards, it fills
 * the required slots only. Generated code skips it if the shape already fits. Returns nil. */
SpValue sp_bind(SpCallee *callee, const SpValue *args, SpShape shape, SpValue *slots);

/* ---- Calls ---- */

enum {
    SP_CALL_IMPLICIT = 1,
    SP_CALL_VARIABLE = 2,
    /* On a built-in class object, or a direct instance of NilClass to MatchData, the method that
     * the core library defined wins over the user's, if there is one. */
    SP_CALL_SEALED = 4
};

/* An inline cache, for a call, a constant or a variable. The collector does not see it. */
typedef struct SpSite {
    /* The address of an SpName, plus the flags of a call. A compiled site starts as zeros, and gets
     * its key from its unit when it first needs it. */
    uintptr_t key;
    uint64_t cache[4];
} SpSite;

/* `caller` is the caller's self, for protected methods. */
SpValue sp_send(SpValue receiver, const SpValue *args, SpShape shape, SpValue block,
                SpSite *site, SpValue caller);
SpValue sp_send0(SpValue receiver, SpSite *site, SpValue caller);
SpValue sp_send1(SpValue receiver, SpValue first, SpSite *site, SpValue caller);
SpValue sp_send2(SpValue receiver, SpValue first, SpValue second, SpSite *site,
                 SpValue caller);
/* As sp_send, but moves sp_thread.offered_frame to caller_frame if the callee takes a frame. */
SpValue sp_send_framed(SpValue receiver, const SpValue *args, SpShape shape, SpValue block,
                       SpSite *site, SpValue caller);
/* These four treat sp_thread.offered_frame in the same way. A super site has no name. */
SpValue sp_send_super(SpValue self, const SpValue *args, SpShape shape, SpValue block,
                      SpSite *site, SpValue scope);
SpValue sp_send_named(SpValue receiver, const SpValue *args, SpShape shape, SpValue block,
                      SpValue name, uint64_t call_flags);
SpValue sp_call_callee(SpValue self, const SpValue *args, SpShape shape, SpValue block,
                       SpCallee *callee);
/* Raises LocalJumpError if `proc` is nil. */
SpValue sp_call_proc(SpValue proc, const SpValue *args, SpShape shape, SpValue block);

/* The shape of some gathered arguments, and room for a few. More go in a new Array. */
typedef struct SpSpread {
    SpShape shape;
    /* The Array, which this keeps alive. */
    SpArray *overflow;
    SpValue items[6];
} SpSpread;

/* Gathers `leading`, then `spread`, then `keywords` unless it is absent or empty, and gives their
 * address. A trailing ruby2_keywords Hash in `spread` becomes keywords. Never unwinds. */
const SpValue *sp_spread(const SpValue *leading, uint64_t leading_count, const SpArray *spread,
                         SpValue keywords, SpSpread *into);
/* The same for `leading` and then forwarded arguments, whose shape `into` holds on entry. */
const SpValue *sp_spread_forwarded(const SpValue *leading, uint64_t leading_count,
                                   const SpValue *forwarded, SpSpread *into);
/* A new Hash of `count` pairs, each a distinct Symbol and its value. Never unwinds. */
SpValue sp_keyword_hash(const SpValue *pairs, uint64_t count);

/* ---- Unwinding ---- */

/* A token that is not a jump is an exception. */
#define SP_KIND_JUMP SP_KIND_FIRST_PRIVATE

typedef struct SpJump {
    SpHeader header;
    SpValue tag;
    SpValue value;
} SpJump;

/* Starts a jump to `tag`, or raises LocalJumpError if it is closed. Always unwinds. */
SpValue sp_throw(SpValue tag, SpValue value, uint64_t is_break);
/* Raises SystemStackError, or delivers a pending interrupt and returns nil. */
SpValue sp_stack_check(void);

/* ---- Variables and definitions ---- */

/* Never unwinds. */
SpValue sp_ivar_get(SpValue object, SpSite *site);
SpValue sp_ivar_set(SpValue object, SpValue value, SpSite *site);

SpValue sp_const_get(SpValue scope, SpSite *site);
SpValue sp_const_get_under(SpValue base, SpSite *site);
SpValue sp_const_set(SpValue scope, SpValue base, SpValue name, SpValue value);
SpValue sp_global_get(SpSite *site);
SpValue sp_global_set(SpValue value, SpSite *site);

SpValue sp_def(SpValue scope, SpValue singleton_of, SpValue name, SpBody *body);
SpValue sp_alias(SpValue scope, SpValue new_name, SpValue old_name);
SpValue sp_undef(SpValue scope, SpValue name);
/* Each opens the module, runs `body` in it and returns the body's value. */
SpValue sp_open_class(SpValue scope, SpValue base, SpValue name, SpValue superclass, SpBody *body);
SpValue sp_open_module(SpValue scope, SpValue base, SpValue name, SpBody *body);
SpValue sp_open_singleton(SpValue scope, SpValue object, SpBody *body);

extern SpValue sp_builtins[SP_BUILTIN_COUNT];

/* ---- Literals; none but sp_concat unwinds ---- */

SpValue sp_array_of(const SpValue *items, uint64_t count);
/* The bytes are static, so the String shares them. */
SpValue sp_string_literal(const uint8_t *bytes, uint64_t size, uint64_t encoding);
/* The interned, frozen String of these static bytes. */
SpValue sp_frozen_literal(const uint8_t *bytes, uint64_t size, uint64_t encoding);
/* Hexadecimal digits after an optional minus sign. */
SpValue sp_bignum_literal(const uint8_t *digits, uint64_t size);

/* A frozen String or a Bignum, whose value is made at its first use. */
typedef struct SpLiteral {
    SpValue value;
    const uint8_t *bytes;
    uint32_t size;
    uint32_t encoding;
} SpLiteral;

SpValue sp_string_of_literal(SpLiteral *literal);
SpValue sp_bignum_of_literal(SpLiteral *literal);
/* A new String of the Strings in `parts`, starting from the first one's encoding. */
SpValue sp_concat(const SpValue *parts, uint64_t count);

/* ---- Premises: what optimised code takes for granted ---- */

enum { SP_REF_INSTANCES, SP_REF_SINGLETON, SP_REF_MAIN };

/* A class that the compiler expects. The runtime binds it to the first module that gets the
 * permanent name `path`, provided that the module's slots can start with `slot_names`: the
 * slots that it has so far must be a prefix of them, or they of its slots. */
typedef struct SpClassRef {
    const SpName *path;
    /* Stands for the module, for its singleton class, or for the main object's. */
    uint64_t kind;
    uint64_t slot_count;
    const SpName *const *slot_names;
    /* The runtime's. The id starts as SP_CLASS_ID_NEVER. */
    uint64_t class_id;
    SpValue module;
} SpClassRef;

enum {
    /* Looking `name` up on `owner` finds a method of `body`, or with `after`, the next method
     * after the one of that body. */
    SP_PREMISE_METHOD,
    /* It finds an attribute of the variable `detail`. */
    SP_PREMISE_READER,
    SP_PREMISE_WRITER,
    /* Only the core library defines `name`, as `body`, and every object has it. */
    SP_PREMISE_UNIVERSAL,
    /* The constant `name`, seen from `nesting` (innermost first; empty at top level) or under
     * `owner`, is defined, public, loaded and not deprecated. If `expected` is set, the value's
     * class id is that of `expected`; if `exactly` is, the value is that word. */
    SP_PREMISE_CONSTANT
};

typedef struct SpRegion SpRegion;

/* A premise on a method also fails for good once a singleton class of one of the owner's
 * instances comes to override that name. */
typedef struct SpPremise {
    uint8_t kind;
    /* The runtime's. */
    bool holds;
    /* Without SP_CALL_IMPLICIT the method must be public. */
    uint16_t call_flags;
    uint32_t nesting_count;
    SpClassRef *owner;
    const SpName *name;
    union {
        struct {
            const SpBody *body;
            const SpBody *after;
            const SpName *detail;
        };
        struct {
            SpClassRef *const *nesting;
            SpClassRef *expected;
            SpValue exactly;
        };
    };
    uint64_t region_count;
    SpRegion *const *regions;
    /* The runtime's: the method entry or constant that last made it hold. */
    SpValue value;
} SpPremise;

/* Code that may be entered only while all its premises hold. If one fails while a frame of any
 * fiber is in the region, other than `entry`, the change that broke it raises NotImplementedError,
 * naming the method and --no-infer. */
struct SpRegion {
    /* SP_CLASS_ID_NEVER while a premise fails or a ref is unbound. Otherwise the class id of
     * `guarded`, or 0 if there is none. */
    uint64_t gate;
    SpClassRef *guarded;
    /* The premise that is needed on entry only, or NULL. It is among `premises`. */
    const SpPremise *entry;
    uint64_t premise_count;
    SpPremise *const *premises;
    /* Classes whose ids or slots the code relies on. */
    uint64_t ref_count;
    SpClassRef *const *refs;
    /* The innermost region around this one that has premises besides its entry, or NULL. Only a
     * region that has such premises itself needs it. */
    const SpRegion *parent;
};

/* ---- Backtraces ---- */

/* A point in a body, and the point that the body is inlined at. */
typedef struct SpPlace {
    const SpBody *body;
    uint64_t line;
    const struct SpPlace *inlined_at;
    /* The innermost region around this point that has premises besides its entry, or NULL. */
    const SpRegion *region;
} SpPlace;

/* The section sp_calls is an unsorted array of these, one for each call that can run Ruby or
 * raise. The return address is in (start, start + size]. Executables are not position
 * independent, so an address fits in 32 bits. */
typedef struct SpCallRange {
    uint32_t start;
    uint32_t size;
    uint32_t place;
} SpCallRange;

/* ---- Units and programs ---- */

typedef struct SpUnit {
    uint64_t name_count;
    SpName *names;
    uint64_t ref_count;
    SpClassRef *refs;
    uint64_t premise_count;
    SpPremise *premises;
    uint64_t region_count;
    SpRegion *regions;
    uint64_t site_count;
    SpSite *sites;
    const uintptr_t *site_keys;
} SpUnit;

typedef struct SpFile {
    /* The absolute path. */
    const SpName *real_path;
    SpBody *main;
} SpFile;

/* The runtime's main registers every unit, runs the core files in order with hooks off, and then
 * the entry file. A sealed premise is bound when its method is defined and never fails. */
typedef struct SpProgram {
    uint64_t unit_count;
    SpUnit *const *units;
    uint64_t core_file_count;
    SpBody *const *core_files;
    /* The user's files; the first is the entry. */
    uint64_t file_count;
    const SpFile *files;
    /* The absolute paths that start $LOAD_PATH. */
    uint64_t load_path_count;
    const SpName *const *load_path;
    const SpName *version;
} SpProgram;

extern const SpProgram sp_program;

/* ---- For --check-types ---- */

/* Reports that `value` is not what the compiler proved at the caller's place, and aborts. */
void sp_proof_failed(SpValue value);
/* Does the same unless a lookup on `receiver` finds what `premise` says. */
void sp_check_premise(SpValue receiver, const SpPremise *premise);

#endif
