/* What the parts of the collector share.
 *
 * The heap is one range of pages that grows upwards from a fixed address. Nothing is reserved
 * ahead, so it fits under an address-space limit. A page holds cells of one size, or is part of
 * a span that holds one large cell. Each cell has a mark bit in a side bitmap. Marks stick until
 * the next full collection, so a marked cell is old and an unmarked one is young or free. */
#ifndef SPINEL_MEMORY_H
#define SPINEL_MEMORY_H

#include "runtime.h"
#include "table.h"

#define SP_HEAP_BASE ((uintptr_t)1 << 45)
#define SP_GRANULE_BYTES ((size_t)16)
#define SP_PAGE_GRANULES ((size_t)1024)
#define SP_PAGE_BYTES (SP_PAGE_GRANULES * SP_GRANULE_BYTES)
#define SP_HUGE_PAGE_BYTES ((size_t)2 << 20)

typedef enum SpPageUse { SP_PAGE_FREE, SP_PAGE_CELLS, SP_PAGE_SPAN, SP_PAGE_SPAN_TAIL } SpPageUse;

typedef struct SpPage {
    uint8_t use;
    bool holds_buffers;
    uint8_t size_class;
    /* It has been allocated from since the last collection. */
    bool is_young;
    uint16_t cell_granules;
    /* Every unmarked cell below this granule has been handed out since the last collection, and
     * no other has. That tells a young cell from a dead one, whose fields may dangle. */
    uint16_t cursor;
    /* The granules that were marked when the page was last swept. */
    uint16_t live_granules;
    /* A span's length in pages, or a tail's distance from the start of its span. */
    uint32_t span;
} SpPage;

typedef struct SpHeap {
    size_t page_count;
    size_t taken_pages;
    SpPage *pages;
    /* One bit for each granule. Only a cell's first is used. */
    uint64_t *marks;
    /* During a full collection, the marks from before it. Otherwise `marks` again. */
    uint64_t *earlier_marks;
    size_t old_bytes;
    /* Handed out since the last collection. */
    size_t young_bytes;
    /* How many runs have been taken between old cells since the last full collection. */
    size_t short_runs;
    bool is_stressed;
    bool is_counted;
} SpHeap;

extern SpHeap sp_heap;

static inline size_t sp_granule_of(const void *address) {
    return ((uintptr_t)address - SP_HEAP_BASE) / SP_GRANULE_BYTES;
}

static inline uint8_t *sp_granule_address(size_t granule) {
    return (uint8_t *)(SP_HEAP_BASE + granule * SP_GRANULE_BYTES);
}

static inline bool sp_bit(const uint64_t *bits, size_t index) {
    return (bits[index / 64] >> (index % 64)) & 1;
}

static inline void sp_set_bit(uint64_t *bits, size_t index) {
    bits[index / 64] |= (uint64_t)1 << (index % 64);
}

/* The first index from `start` whose bit is `wanted`, or `limit` if none is below that. */
static inline size_t sp_find_bit(const uint64_t *bits, bool wanted, size_t start, size_t limit) {
    while (start < limit) {
        uint64_t word = (wanted ? bits[start / 64] : ~bits[start / 64]) >> (start % 64);
        if (word != 0) {
            start += __builtin_ctzll(word);
            break;
        }
        start = (start | 63) + 1;
    }
    return start < limit ? start : limit;
}

/* The first granule of the cell that holds this one, which is in the heap. */
static inline size_t sp_cell_of(size_t granule) {
    size_t index = granule / SP_PAGE_GRANULES;
    const SpPage *page = &sp_heap.pages[index];
    if (page->use == SP_PAGE_CELLS) {
        return granule - (uint32_t)(granule % SP_PAGE_GRANULES) % page->cell_granules;
    }
    return (page->use == SP_PAGE_SPAN_TAIL ? index - page->span : index) * SP_PAGE_GRANULES;
}

/* pages.c. sp_take_pages gives the first of `count` adjacent pages, or -1. */
int64_t sp_take_pages(size_t count);
/* Takes these very pages, if they are free. */
bool sp_take_pages_at(size_t first, size_t count);
void sp_free_pages(size_t first, size_t count);
/* The memory that a heap of this size takes from the system, which gives it in huge pages. */
size_t sp_resident_size(size_t bytes);
/* Gives free memory back to the system, but for the lowest `kept_bytes` of it. */
void sp_return_pages(size_t kept_bytes);

/* allocator.c. A collection first stops allocation, and ends by sweeping. */
void sp_stop_allocation(void);
void sp_sweep(bool is_full);

/* marker.c. sp_finish_marking returns the bytes that were scanned since its last call. */
void sp_mark_remembered(void);
void sp_forget_remembered(void);
size_t sp_finish_marking(void);

/* policy.c. `bytes` are about to be allocated. */
typedef struct SpCollection {
    /* Before it. */
    size_t old_bytes;
    size_t young_bytes;
    size_t scanned_bytes;
} SpCollection;

bool sp_wants_collection(size_t bytes);
bool sp_wants_full_collection(size_t bytes);
void sp_plan_first_collection(void);
void sp_plan_after_minor(SpCollection done);
void sp_plan_after_full(SpCollection done);

/* report.c */
void sp_count_allocation(size_t bytes);

/* collector.c */
void sp_collect(bool is_full);
/* Collects if that is due before `bytes` more are allocated. */
void sp_make_room(size_t bytes);

#endif
