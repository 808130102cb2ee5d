/* Hands out the heap's pages, lowest address first, and grows the heap when none will do. */
#include <sys/mman.h>

#include "memory.h"

#define HUGE_PAGES (SP_HUGE_PAGE_BYTES / SP_PAGE_BYTES)
#define GROWTH_PAGES (2 * HUGE_PAGES)
#define MOST_PAGES ((size_t)1 << 27)
/* A huge page costs as much to clear as 256 KB of small ones cost to fault in, and start-up touches
 * only a part of each page that it takes. So the heap starts 512 KB below its first huge page, and
 * the smallest programs never touch one. */
#define FIRST_PAGE (HUGE_PAGES - 32)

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

static void *page_address(size_t index) { return sp_granule_address(index * SP_PAGE_GRANULES); }

static bool grow_heap(size_t wanted) {
    size_t old_count = sp_heap.page_count;
    size_t added = (wanted + old_count / 16 + GROWTH_PAGES - 1) / GROWTH_PAGES * GROWTH_PAGES;
    size_t new_count = old_count + added;
    if (new_count > MOST_PAGES) {
        return false;
    }
    void *end = page_address(old_count);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
    if (mmap(end, added * SP_PAGE_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0) != end) {
        return false;
    }
    size_t first_huge = old_count == 0 ? HUGE_PAGES : old_count;
    madvise(page_address(first_huge), (new_count - first_huge) * SP_PAGE_BYTES, MADV_HUGEPAGE);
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
    while (start < limit) {
        start = sp_find_bit(taken, false, start, limit);
        size_t end = start + count < limit ? start + count : limit;
        size_t obstacle = sp_find_bit(taken, true, start, end);
        if (obstacle == end) {
            return start;
        }
        start = obstacle;
    }
    return start;
}

static bool take_hole(size_t first, size_t count) {
    if (first + count > sp_heap.page_count && !grow_heap(first + count - sp_heap.page_count)) {
        return false;
    }
    for (size_t page = first; page < first + count; page++) {
        sp_set_bit(taken, page);
    }
    sp_heap.taken_pages += count;
    return true;
}

int64_t sp_take_pages(size_t count) {
    if (count > MOST_PAGES) {
        return -1;
    }
    size_t *search_start = &search_starts[63 - __builtin_clzll(count)];
    size_t first = find_hole(*search_start < FIRST_PAGE ? FIRST_PAGE : *search_start, count);
    if (!take_hole(first, count)) {
        return -1;
    }
    *search_start = first + count;
    return (int64_t)first;
}

bool sp_take_pages_at(size_t first, size_t count) {
    size_t end = first + count < sp_heap.page_count ? first + count : sp_heap.page_count;
    return sp_find_bit(taken, true, first, end) == end && take_hole(first, count);
}

void sp_free_pages(size_t first, size_t count) {
    for (size_t page = first; page < first + count; page++) {
        taken[page / 64] &= ~((uint64_t)1 << (page % 64));
        sp_heap.pages[page] = (SpPage){.use = SP_PAGE_FREE};
    }
    sp_heap.taken_pages -= count;
    memset(search_starts, 0, sizeof search_starts);
}

size_t sp_resident_size(size_t bytes) {
    size_t unused = FIRST_PAGE * SP_PAGE_BYTES;
    return ((unused + bytes - 1) / SP_HUGE_PAGE_BYTES + 1) * SP_HUGE_PAGE_BYTES - unused;
}

/* Only whole huge pages go back, so that the rest stay huge. */
void sp_return_pages(size_t kept_bytes) {
    size_t kept = kept_bytes / SP_PAGE_BYTES, limit = sp_heap.page_count;
    for (size_t start = FIRST_PAGE, end; start < limit; start = end) {
        start = sp_find_bit(taken, false, start, limit);
        end = sp_find_bit(taken, true, start, limit);
        size_t kept_here = end - start < kept ? end - start : kept;
        kept -= kept_here;
        size_t first = (start + kept_here + HUGE_PAGES - 1) / HUGE_PAGES, last = end / HUGE_PAGES;
        if (first < last) {
            size_t bytes = (last - first) * SP_HUGE_PAGE_BYTES;
            madvise(page_address(first * HUGE_PAGES), bytes, MADV_DONTNEED);
        }
    }
}
