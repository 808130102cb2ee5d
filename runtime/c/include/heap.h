/* Allocation, the write barrier and the state of the running thread.
 *
 * The collector does not move objects and scans stacks conservatively, interior pointers
 * included, so C code registers no roots for its locals. */
#ifndef SPINEL_HEAP_H
#define SPINEL_HEAP_H

#include "value.h"

/* Objects of up to this many 16-byte granules are allocated inline, by bumping. */
#define SP_SMALL_GRANULES 16

/* A run of free cells of one size. The memory is not zeroed. */
typedef struct SpRun {
    uint8_t *next;
    uint8_t *end;
} SpRun;

typedef struct SpThread {
    /* A function whose frame pointer is below this calls sp_stack_check. */
    uintptr_t stack_limit;
    /* The exception or jump that is being unwound. */
    SpValue unwinding;
    /* The frame on its way to a callee that takes it. The callee resets it to nil. */
    SpValue caller_frame;
    /* The frame on its way to the send that follows. The send resets it to nil. */
    SpValue offered_frame;
    /* Indexed by granules. */
    SpRun runs[SP_SMALL_GRANULES + 1];
} SpThread;

extern SpThread sp_thread;

/* Refills runs[granules] and returns its first cell. May collect. */
void *sp_refill(uint64_t granules);
/* Allocates more than SP_SMALL_GRANULES granules. May collect. */
void *sp_allocate_large(size_t bytes);

/* Returns an object with only its header set. The caller fills every field that the collector
 * reads before it allocates again, and needs no barrier until then. May collect. */
static inline void *sp_allocate_cell(size_t bytes, uint32_t class_id, SpKind kind) {
    size_t granules = (bytes + 15) / 16;
    SpHeader *header;
    if (granules > SP_SMALL_GRANULES) {
        header = sp_allocate_large(bytes);
    } else if (sp_thread.runs[granules].next == sp_thread.runs[granules].end) {
        header = sp_refill(granules);
    } else {
        header = (SpHeader *)sp_thread.runs[granules].next;
        sp_thread.runs[granules].next += granules * 16;
    }
    *header = (SpHeader){.class_id = class_id, .kind = (uint8_t)kind};
    return header;
}

/* Returns headerless memory, aligned to 16 and not zeroed, which the collector never looks into.
 * It lives while a stack, or an owner through sp_mark_buffer, points into it (one past the end
 * does not count). Giving an owner a new buffer needs sp_touch. `*granted` gets the usable
 * size, unless it is NULL. Returns NULL only for a size that the machine cannot give. May collect. */
void *sp_allocate_buffer(size_t bytes, size_t *granted);
/* Tries to make a large buffer, where it is, reach `bytes` past `inside`, which is any address.
 * Returns how far it then reaches, or 0. */
size_t sp_extend_buffer(const void *inside, size_t bytes);
/* Says that nothing will use the buffer again. Ignores an address that is in no large buffer. */
void sp_abandon_buffer(const void *inside);
/* The start of the object or buffer that holds this address of the heap. */
void *sp_cell_start(const void *inside);

/* Puts a watched object in the remembered set. */
void sp_remember(SpHeader *owner);

/* Call after storing anything that the collector follows in `owner`. */
static inline void sp_touch(SpHeader *owner) {
    if (owner->flags & SP_FLAG_WATCHED) {
        sp_remember(owner);
    }
}

/* Call after storing `value` in `owner`. */
static inline void sp_write_barrier(SpHeader *owner, SpValue value) {
    if (sp_pointer_p(value)) {
        sp_touch(owner);
    }
}

/* Keeps `owner` alive up to here, after the last use of a pointer derived from it. */
static inline void sp_keep_alive(const void *owner) { __asm__ volatile("" : : "g"(owner)); }

/* For tracers. sp_mark takes any value or SP_NONE; sp_mark_buffer takes any address, and
 * ignores those outside the heap. */
void sp_mark(SpValue value);
void sp_mark_values(const SpValue *values, size_t count);
void sp_mark_buffer(const void *inside);
/* For `release` functions and weak tables: whether a cell survives the running collection. */
bool sp_is_marked(const void *cell);

/* Brings the next collection nearer, for memory outside the heap that it may release. */
void sp_count_outside_bytes(size_t bytes);

/* Makes `count` words of static memory roots for good. */
void sp_add_roots(SpValue *words, size_t count);

/* Describes a C structure that is a Ruby value. Either function may be NULL. */
typedef struct SpDataType {
    const char *name;
    void (*trace)(void *data);
    /* Frees what is outside the heap. It may not touch other objects. */
    void (*release)(void *data);
} SpDataType;

typedef struct SpData {
    SpHeader header;
    const SpDataType *type;
} SpData;

/* Returns `bytes` of zeros that start with an SpData. May collect. */
void *sp_new_data(size_t bytes, uint32_t class_id, const SpDataType *type);

/* Marks what a Hash holds. */
void sp_trace_hash(SpHash *hash);

#endif
