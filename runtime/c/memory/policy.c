/* Decides when to collect, and how much.
 *
 * Each full collection sets a limit on the pages in use: what is live, and some headroom. Young
 * objects share the headroom with those that minor collections promote. Once the promoted ones
 * leave too little of it, the next collection is full. So the limit is the heap's peak size. */
#include "memory.h"

#define MEBIBYTE ((size_t)1 << 20)
/* Small enough that young objects are reused while they are still in the cache. */
#define LEAST_YOUNG_BUDGET MEBIBYTE
#define LEAST_HEADROOM MEBIBYTE
/* A small heap may earn this much, if it is costly to mark. A larger one gets a share of it. */
#define USUAL_HEADROOM (3 * MEBIBYTE)
#define CACHED_BYTES (16 * MEBIBYTE)
#define GROWING_PER_THOUSAND 750
#define KEPT_FREE_BYTES (16 * MEBIBYTE)
#define MINORS_PER_RETURN 64

/* Collections are spaced so that this much is allocated for each byte that they scan. */
#define SPREAD 8
/* At this spacing full collections are cheap enough that more headroom would be wasted. */
#define AMPLE_SPREAD 6
/* At this spacing a full collection costs next to nothing. */
#define CHEAP_SPREAD 128
#define BYTES_SCANNED_PER_RUN 32

/* As the last full collection left them. */
static size_t live_bytes;
static size_t full_scanned_bytes;
static size_t headroom;
static size_t earned_headroom;
static size_t limit;
/* Since then. */
static size_t allocated_bytes;

static size_t young_budget;
/* As the last collection left them. */
static size_t old_page_bytes;
static size_t survivors_per_thousand;

static size_t larger(size_t left, size_t right) { return left > right ? left : right; }
static size_t smaller(size_t left, size_t right) { return left < right ? left : right; }
static size_t excess(size_t left, size_t right) { return left - smaller(left, right); }

static size_t page_bytes(void) { return sp_heap.taken_pages * SP_PAGE_BYTES; }

void sp_plan_first_collection(void) {
    headroom = LEAST_HEADROOM;
    limit = sp_resident_size(headroom);
    young_budget = LEAST_YOUNG_BUDGET;
}

bool sp_wants_collection(size_t bytes) {
    size_t young_bytes = sp_heap.young_bytes + bytes;
    bool is_at_limit = page_bytes() + bytes >= limit;
    return young_bytes > (is_at_limit ? smaller(young_budget, headroom / 8) : young_budget);
}

bool sp_wants_full_collection(size_t bytes) {
    /* Where most survives, a minor collection just before a full one would be wasted. */
    size_t survivors = sp_heap.young_bytes / 1000 * survivors_per_thousand;
    size_t promoted = excess(sp_heap.old_bytes + survivors, live_bytes);
    size_t room = excess(limit, old_page_bytes + survivors);
    size_t least = headroom / 4;
    if (room < least || (room < least + bytes && promoted > least) || promoted > limit) {
        return true;
    }
    size_t cost = larger(full_scanned_bytes, sp_heap.old_bytes / 4);
    /* Objects that die soon after a minor collection leave pages in short runs, which are slow to
     * allocate from. Clearing them out is worth it once that has cost as much as marking would. */
    return sp_heap.short_runs * BYTES_SCANNED_PER_RUN > cost ||
           (promoted > least && allocated_bytes > cost * CHEAP_SPREAD);
}

/* After a full collection this errs low, by the old objects that it freed. */
static void note_survivors(SpCollection done) {
    size_t survivors = excess(sp_heap.old_bytes, done.old_bytes);
    survivors_per_thousand = survivors * 1000 / larger(done.young_bytes, survivors + 1);
    old_page_bytes = page_bytes();
}

/* Every minor collection scans the stack and the remembered objects whole, and promotes whatever
 * happens to be in use. When either is much, it must be spread over more allocation. */
void sp_plan_after_minor(SpCollection done) {
    static size_t minor_count;
    size_t cost = larger(done.scanned_bytes, excess(sp_heap.old_bytes, done.old_bytes));
    size_t wanted = larger(SPREAD * cost, young_budget / 4 * 3);
    size_t most = larger(8 * MEBIBYTE, larger(done.scanned_bytes, sp_heap.old_bytes / 4));
    young_budget = larger(LEAST_YOUNG_BUDGET, smaller(wanted, most));

    note_survivors(done);
    allocated_bytes += done.young_bytes;
    /* Large buffers that died young leave memory that nothing may need again. */
    if (++minor_count % MINORS_PER_RETURN == 0) {
        sp_return_pages(larger(headroom, done.young_bytes) + KEPT_FREE_BYTES);
    }
}

static size_t share_of_live_bytes(void) {
    /* While nearly everything survives, headroom fills with live data, and so is not wasted. */
    if (survivors_per_thousand > GROWING_PER_THOUSAND) {
        return live_bytes * 3 / 4;
    }
    /* What does not fit in the processor's cache is slower to mark, and so earns more. */
    return larger(live_bytes / 3, excess(live_bytes, CACHED_BYTES) * 3 / 4);
}

/* The first full collection shows nothing, as it comes soon after start-up. */
static void earn_headroom(size_t scanned_bytes) {
    bool was_costly = allocated_bytes < AMPLE_SPREAD * scanned_bytes;
    size_t earned = was_costly ? smaller(2 * earned_headroom, USUAL_HEADROOM) : earned_headroom;
    earned_headroom = larger(earned, LEAST_HEADROOM);
}

void sp_plan_after_full(SpCollection done) {
    live_bytes = sp_heap.old_bytes;
    full_scanned_bytes = done.scanned_bytes;
    note_survivors(done);
    earn_headroom(done.scanned_bytes);
    allocated_bytes = 0;
    sp_heap.short_runs = 0;

    size_t most = larger(earned_headroom, share_of_live_bytes());
    size_t least = larger(LEAST_HEADROOM, live_bytes / 4);
    size_t wanted = larger(least, smaller(SPREAD * done.scanned_bytes, most));
    /* The gaps between live objects serve as headroom too, but only for cells of their size. */
    size_t whole_pages = larger(wanted / 4, smaller(wanted, USUAL_HEADROOM) / 2);
    size_t needed = larger(live_bytes + wanted, old_page_bytes + whole_pages);
    /* Memory that has been used before adds nothing to the peak, so some of it is kept. */
    size_t kept = smaller(limit, 2 * needed + KEPT_FREE_BYTES);
    limit = sp_resident_size(larger(needed, kept));
    headroom = limit - old_page_bytes;
    sp_return_pages(headroom + KEPT_FREE_BYTES);
}
