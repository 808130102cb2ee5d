/* Values and the heap layouts that generated code reads and writes inline.
 * mir/src/layout.rs holds the same numbers. */
#ifndef SPINEL_VALUE_H
#define SPINEL_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* ...xxx1  Fixnum, 63 bits
 * ...xx10  flonum
 * ...x100  nil, false, true, undefined, or a Symbol (low byte 0x24)
 * ...x000  pointer to an SpHeader */
typedef uint64_t SpValue;

/* Not a value: an unset slot, or an absent operand. */
#define SP_NONE ((SpValue)0)
/* Not a value: what a function returns when sp_thread.unwinding holds a token. */
#define SP_UNWIND ((SpValue)0)
#define SP_NIL ((SpValue)0x04)
#define SP_FALSE ((SpValue)0x0c)
#define SP_TRUE ((SpValue)0x14)
#define SP_UNDEFINED ((SpValue)0x1c)
#define SP_SYMBOL_TAG 0x24

#define SP_FIXNUM_MAX (((int64_t)1 << 62) - 1)
#define SP_FIXNUM_MIN (-((int64_t)1 << 62))

/* Adding this and rotating left by 4 leaves the flonum tag on zero, infinities, NaN and
 * magnitudes from 1e-38 to 1e38. Other doubles are boxed, so each has one form. */
#define SP_FLONUM_BIAS (((uint64_t)1 << 59) + ((uint64_t)2 << 60))

enum {
    SP_BUILTIN_NONE = -1,
#define BUILTIN_CLASS(id, name, superclass) SP_BUILTIN_##id,
#define BUILTIN_MODULE(id, name) SP_BUILTIN_##id,
#include "classes.def"
#undef BUILTIN_CLASS
#undef BUILTIN_MODULE
    SP_BUILTIN_COUNT
};

/* The class id of a direct instance. The class object's own is one more. */
#define SP_CLASS_ID(id) ((uint32_t)(2 * SP_BUILTIN_##id + 2))
/* The class id of cells, scopes and other objects that no call is made on. */
#define SP_CLASS_ID_HIDDEN 0
/* In no object's header. */
#define SP_CLASS_ID_NEVER 1

enum {
#define ENCODING(id, ...) SP_ENCODING_##id,
#include "encodings.def"
#undef ENCODING
    SP_ENCODING_COUNT
};

/* The layout of a heap object. Generated code knows those up to SP_KIND_DATA. */
typedef enum SpKind {
    SP_KIND_FREE,
    SP_KIND_OBJECT,
    SP_KIND_ARRAY,
    SP_KIND_STRING,
    SP_KIND_HASH,
    SP_KIND_PROC,
    SP_KIND_CELL,
    SP_KIND_FLOAT,
    SP_KIND_BIGNUM,
    SP_KIND_MODULE,
    SP_KIND_DATA,
    SP_KIND_FIRST_PRIVATE
} SpKind;

enum {
    SP_FLAG_FROZEN = 1,
    /* Old and not remembered: storing a pointer in it must call sp_remember. */
    SP_FLAG_WATCHED = 2,
    /* Has a record in the side table: instance variables with no slot, their order, an id. */
    SP_FLAG_EXTRAS = 4,
    /* This bit and those above it mean what the kind says. */
    SP_FLAG_KIND = 16
};

typedef struct SpHeader {
    /* The class that calls dispatch on: the singleton class, if there is one. */
    uint32_t class_id;
    uint8_t kind;
    uint8_t flags;
    uint8_t first;
    uint8_t second;
} SpHeader;

/* header.first is the number of slots. header.second is one past the highest slot ever set:
 * setting an unset slot below it breaks slot order, so that store goes through sp_ivar_set. */
typedef struct SpObject {
    SpHeader header;
    SpValue slots[];
} SpObject;

/* Slot order is broken, and header.second says how instead: see model/variable_order.c. */
#define SP_FLAG_REORDERED SP_FLAG_KIND

/* `items` points into `inline_items` or into a buffer, and `capacity` counts from `items`, so
 * a shift only moves the pointer. */
typedef struct SpArray {
    SpHeader header;
    int64_t size;
    SpValue *items;
    int64_t capacity;
    SpValue inline_items[];
} SpArray;

/* Other Arrays may point into the buffer, so it is copied before a write. The capacity is 0 or
 * less, which sends every push down the slow path. */
#define SP_FLAG_SHARED (SP_FLAG_KIND << 1)

/* header.first is the encoding, header.second an SpCodeRange. `bytes` points into
 * `inline_bytes`, into a buffer, or at static data. A capacity of 0 means that the bytes are
 * shared, and must be copied before a write. No NUL follows them. */
typedef struct SpString {
    SpHeader header;
    int64_t size;
    uint8_t *bytes;
    int64_t capacity;
    uint8_t inline_bytes[];
} SpString;

typedef enum SpCodeRange {
    SP_RANGE_UNKNOWN,
    SP_RANGE_ASCII,
    SP_RANGE_VALID,
    SP_RANGE_BROKEN
} SpCodeRange;

typedef struct SpHash SpHash;

typedef struct SpCell {
    SpHeader header;
    SpValue value;
} SpCell;

typedef struct SpFloat {
    SpHeader header;
    double value;
} SpFloat;

/* The number of arguments, with SP_SHAPE_KEYWORDS if the last is a new Hash of keywords. */
typedef uint64_t SpShape;
#define SP_SHAPE_KEYWORDS ((SpShape)1 << 32)

typedef struct SpCallee SpCallee;

/* The one convention for unknown callees. `block` is a Proc or nil. `args` stays readable and
 * unchanged until the call returns, and the callee does not write to it. */
typedef SpValue (*SpCode)(SpValue self, const SpValue *args, SpShape shape, SpValue block,
                          SpCallee *callee);

/* What method entries and Procs start with. */
struct SpCallee {
    SpHeader header;
    SpCode code;
    /* NULL if `code` is the runtime's own, as for an attribute. */
    const struct SpBody *body;
    SpValue scope;
};

#define SP_FLAG_LAMBDA SP_FLAG_KIND

/* Has body->capture_count captures. */
typedef struct SpProc {
    SpCallee callee;
    SpValue self;
    SpValue captures[];
} SpProc;

static inline bool sp_fixnum_p(SpValue value) { return value & 1; }
static inline bool sp_flonum_p(SpValue value) { return (value & 3) == 2; }
static inline bool sp_symbol_p(SpValue value) { return (value & 0xff) == SP_SYMBOL_TAG; }
/* True of SP_NONE too. */
static inline bool sp_pointer_p(SpValue value) { return (value & 7) == 0; }
static inline bool sp_truthy_p(SpValue value) { return (value | 8) != SP_FALSE; }
static inline SpValue sp_bool(bool truth) { return truth ? SP_TRUE : SP_FALSE; }
static inline SpValue sp_fixnum(int64_t number) { return ((uint64_t)number << 1) | 1; }
static inline int64_t sp_fixnum_value(SpValue value) { return (int64_t)value >> 1; }
static inline SpHeader *sp_header(SpValue value) { return (SpHeader *)value; }

static inline bool sp_fits_fixnum(int64_t number) {
    return number >= SP_FIXNUM_MIN && number <= SP_FIXNUM_MAX;
}

static inline bool sp_has_kind(SpValue value, SpKind kind) {
    return sp_pointer_p(value) && sp_header(value)->kind == kind;
}

static inline bool sp_float_p(SpValue value) {
    return sp_flonum_p(value) || sp_has_kind(value, SP_KIND_FLOAT);
}

/* Boxes a double that no flonum holds. May collect. */
SpValue sp_heap_float(double number);

/* May collect. */
static inline SpValue sp_float(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    bits += SP_FLONUM_BIAS;
    SpValue word = (bits << 4) | (bits >> 60);
    return sp_flonum_p(word) ? word : sp_heap_float(number);
}

static inline double sp_float_value(SpValue value) {
    if (!sp_flonum_p(value)) {
        return ((SpFloat *)value)->value;
    }
    uint64_t bits = ((value >> 4) | (value << 60)) - SP_FLONUM_BIAS;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

#endif
