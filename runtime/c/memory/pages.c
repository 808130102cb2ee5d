/* Hands out the heap's pages, lowest address first, and grows the heap when none will do. */
#include <sys/mman.h>

#include "memory.h"

#define MEBIBYTE_PAGES (((size_t)1 << 20) / SP_PAGE_BYTES)
#define GROWTH_PAGES (4 * MEBIBYTE_PAGES)
#define MOST_PAGES ((size_t)1 << 27)
/* A span this long goes back to the system when it dies. Shorter ones are soon reused. */
#define RETURNED_PAGES (16 * MEBIBYTE_PAGES)

SpHeap sp_heap;

static uint64_t *taken;

/* Where to resume the search for a span, by the logarithm of its length, so that the holes
 * that are too short for it are passed only once between collections. */
static size_t search_starts[32];

static void *extend(void *table, size_t old_bytes, size_t new_bytes) {
    uint8_t *extended = sp_resize(table, new_bytes);
    memset(extended + old_bytes, 0, new_bytes - old_bytes);
    return extended;
}

static bool grow_heap(size_t wanted) {
    size_t old_count = sp_heap.page_count;
    size_t added = (wanted + old_count / 16 + GROWTH_PAGES - 1) / GROWTH_PAGES * GROWTH_PAGES;
    size_t new_count = old_count + added;
    if (new_count > MOST_PAGES) {
        return false;
    }
    void *end = sp_granule_address(old_count * SP_PAGE_GRANULES);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
    if (mmap(end, added * SP_PAGE_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0) != end) {
        return false;
    }
    madvise(end, added * SP_PAGE_BYTES, MADV_HUGEPAGE);
    size_t mark_bytes = SP_PAGE_GRANULES / 8;
    sp_heap.marks = extend(sp_heap.marks, old_count * mark_bytes, new_count * mark_bytes);
    sp_heap.earlier_marks = sp_heap.marks;
    sp_heap.pages = extend(sp_heap.pages, old_count * sizeof(SpPage), new_count * sizeof(SpPage));
    taken = extend(taken, old_count / 8, new_count / 8);
    sp_heap.page_count = new_count;
    return true;
}

/* The first hole from `start` that has `count` pages or reaches the end of the heap. */
static size_t find_hole(size_t start, size_t count) {
    size_t limit = sp_heap.page_count;
    for (;;) {
        start = sp_find_bit(taken, false, start, limit);
        size_t end = start + count < limit ? start + count : limit;
        size_t obstacle = sp_find_bit(taken, true, start, end);
        if (obstacle == end) {
            return start;
        }
        start = obstacle;
    }
}

int64_t sp_take_pages(size_t count) {
    if (count > MOST_PAGES) {
        return -1;
    }
    size_t *search_start = &search_starts[63 - __builtin_clzll(count)];
    size_t first = find_hole(*search_start, count);
    if (first + count > sp_heap.page_count && !grow_heap(first + count - sp_heap.page_count)) {
        return -1;
    }
    for (size_t page = first; page < first + count; page++) {
        sp_set_bit(taken, page);
    }
    *search_start = first + count;
    return (int64_t)first;
}

void sp_free_pages(size_t first, size_t count) {
    for (size_t page = first; page < first + count; page++) {
        taken[page / 64] &= ~((uint64_t)1 << (page % 64));
        sp_heap.pages[page] = (SpPage){.use = SP_PAGE_FREE};
    }
    if (count >= RETURNED_PAGES) {
        madvise(sp_granule_address(first * SP_PAGE_GRANULES), count * SP_PAGE_BYTES, MADV_DONTNEED);
    }
    memset(search_starts, 0, sizeof search_starts);
}
