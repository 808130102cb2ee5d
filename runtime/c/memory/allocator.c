/* Bump allocation over the runs of unmarked cells in a page.
 *
 * Runs are found from the mark bits when they are needed, so dead cells are never visited. A
 * sweep only counts each page's marks, to free the page or to offer it for allocation again. */
#include "memory.h"

#include "../../primitives/objects.def"

/* In granules. A small size is its own class; the larger ones divide a page with little waste. */
static const uint16_t class_sizes[] = {0,  1,  2,  3,  4,   5,   6,   7,   8,   9,   10,  11,
                                       12, 13, 14, 15, 16,  20,  24,  28,  32,  40,  48,  56,
                                       64, 78, 93, 113, 128, 146, 170, 204, 256, 341, 512};

enum {
    CLASS_COUNT = sizeof class_sizes / sizeof *class_sizes,
    LARGEST_CELL_BYTES = 512 * SP_GRANULE_BYTES,
    /* A page with less room than this is not worth searching. */
    LEAST_USEFUL_GRANULES = SP_PAGE_GRANULES / 4
};

/* The pages of one size class, for objects or for buffers. */
typedef struct Pool {
    /* The current run, unless sp_thread holds it for generated code. */
    SpRun run;
    bool has_page;
    uint32_t page;
    SpList pages_with_room;
} Pool;

static Pool pools[2][CLASS_COUNT];

/* Where the cells of a size class are in a page, in granules. */
typedef struct Layout {
    uint64_t cell_starts[SP_PAGE_GRANULES / 64];
    size_t limit;
} Layout;

static Layout layouts[CLASS_COUNT];

/* Every young page or span is here. So is one that was abandoned, and it may be here twice. */
static SpList young_pages;

/* All that has been handed out, less what was given back. */
static size_t bytes_taken[2][CLASS_COUNT];
static size_t spans_taken[2];

static SpRun *run_of(bool for_buffers, size_t size_class) {
    bool is_inline = !for_buffers && size_class <= SP_SMALL_GRANULES;
    return is_inline ? &sp_thread.runs[size_class] : &pools[for_buffers][size_class].run;
}

static size_t size_class_of(size_t granules) {
    size_t size_class = granules < SP_SMALL_GRANULES ? granules : SP_SMALL_GRANULES;
    while (class_sizes[size_class] < granules) {
        size_class++;
    }
    return size_class;
}

static void lay_out_cells(Layout *layout, size_t size) {
    for (; layout->limit + size <= SP_PAGE_GRANULES; layout->limit += size) {
        sp_set_bit(layout->cell_starts, layout->limit);
    }
}

/* The first unmarked cell from granule `start` of a page, or SP_PAGE_GRANULES. */
static size_t first_free_cell(const Layout *layout, const uint64_t *marks, size_t start) {
    for (; start < SP_PAGE_GRANULES; start = (start | 63) + 1) {
        size_t word = start / 64;
        uint64_t free_cells = (layout->cell_starts[word] & ~marks[word]) >> (start % 64);
        if (free_cells != 0) {
            return start + __builtin_ctzll(free_cells);
        }
    }
    return SP_PAGE_GRANULES;
}

/* Moves the page's cursor past its next run of free cells, if it has one. */
static inline bool take_run(uint32_t page_index, SpRun *run) {
    SpPage *page = &sp_heap.pages[page_index];
    const Layout *layout = &layouts[page->size_class];
    size_t base = page_index * SP_PAGE_GRANULES;
    const uint64_t *marks = sp_heap.marks + base / 64;
    size_t start = first_free_cell(layout, marks, page->cursor);
    if (start == SP_PAGE_GRANULES) {
        return false;
    }
    bool takes_one_cell = sp_heap.is_stressed || sp_heap.is_counted;
    size_t limit = takes_one_cell ? start + page->cell_granules : layout->limit;
    page->cursor = sp_find_bit(marks, true, start, limit);
    *run = (SpRun){sp_granule_address(base + start), sp_granule_address(base + page->cursor)};
    sp_heap.young_bytes += run->end - run->next;
    sp_heap.short_runs += start > 0;
    bytes_taken[page->holds_buffers][page->size_class] += run->end - run->next;
    return true;
}

static int64_t take_pages_or_collect(size_t count) {
    int64_t first = sp_take_pages(count);
    if (first >= 0) {
        return first;
    }
    sp_collect(true);
    return sp_take_pages(count);
}

static uint32_t new_page(bool for_buffers, size_t size_class) {
    int64_t index = take_pages_or_collect(1);
    if (index < 0) {
        sp_out_of_memory();
    }
    lay_out_cells(&layouts[size_class], class_sizes[size_class]);
    sp_heap.pages[index] = (SpPage){.use = SP_PAGE_CELLS,
                                    .holds_buffers = for_buffers,
                                    .size_class = size_class,
                                    .cell_granules = class_sizes[size_class]};
    return index;
}

static void make_young(size_t index) {
    sp_heap.pages[index].is_young = true;
    sp_list_push(&young_pages, index);
}

static void refill(bool for_buffers, size_t size_class) {
    Pool *pool = &pools[for_buffers][size_class];
    sp_make_room(0);
    if (sp_heap.is_counted) {
        sp_count_allocation(class_sizes[size_class] * SP_GRANULE_BYTES);
    }
    while (!pool->has_page || !take_run(pool->page, run_of(for_buffers, size_class))) {
        SpList *waiting = &pool->pages_with_room;
        pool->page = waiting->count > 0 ? waiting->items[--waiting->count]
                                        : new_page(for_buffers, size_class);
        pool->has_page = true;
        make_young(pool->page);
    }
}

static inline void *allocate_in_class(bool for_buffers, size_t size_class) {
    SpRun *run = run_of(for_buffers, size_class);
    if (run->next == run->end) {
        refill(for_buffers, size_class);
    }
    void *cell = run->next;
    run->next += class_sizes[size_class] * SP_GRANULE_BYTES;
    return cell;
}

static size_t pages_for(size_t bytes) { return (bytes - 1) / SP_PAGE_BYTES + 1; }

static void lengthen_span(size_t first, size_t count) {
    for (size_t distance = sp_heap.pages[first].span; distance < count; distance++) {
        sp_heap.pages[first + distance] = (SpPage){.use = SP_PAGE_SPAN_TAIL, .span = distance};
    }
    sp_heap.pages[first].span = count;
}

static void *allocate_span(bool for_buffers, size_t count) {
    sp_make_room(count * SP_PAGE_BYTES);
    if (sp_heap.is_counted) {
        sp_count_allocation(count * SP_PAGE_BYTES);
    }
    int64_t first = take_pages_or_collect(count);
    if (first < 0) {
        return NULL;
    }
    sp_heap.pages[first] =
        (SpPage){.use = SP_PAGE_SPAN, .holds_buffers = for_buffers, .cursor = 1, .span = 1};
    lengthen_span(first, count);
    make_young(first);
    sp_heap.young_bytes += count * SP_PAGE_BYTES;
    spans_taken[for_buffers]++;
    return sp_granule_address(first * SP_PAGE_GRANULES);
}

/* Large buffers start at varying places in their first page. A processor mistakes a load for a
 * recent store whose address has the same low 12 bits, which makes a copy three times slower. */
static void *allocate_large_buffer(size_t bytes, size_t *granted) {
    enum { STEP_BYTES = 320, MOST_STEPS = 11 };
    static size_t turn;
    size_t size = pages_for(bytes) * SP_PAGE_BYTES, most_steps = (size - bytes) / STEP_BYTES;
    size_t offset = ++turn % ((most_steps < MOST_STEPS ? most_steps : MOST_STEPS) + 1) * STEP_BYTES;
    uint8_t *span = allocate_span(true, pages_for(bytes));
    *granted = size - offset;
    return span == NULL ? NULL : span + offset;
}

static inline void *allocate_cell_of(bool for_buffers, size_t bytes, size_t *granted) {
    size_t size_class = size_class_of(bytes == 0 ? 1 : (bytes - 1) / SP_GRANULE_BYTES + 1);
    *granted = class_sizes[size_class] * SP_GRANULE_BYTES;
    return allocate_in_class(for_buffers, size_class);
}

/* Most refills only step to the next run of the same page, and need no look at the budget. */
void *sp_refill(uint64_t granules) {
    const Pool *pool = &pools[false][granules];
    if (pool->has_page && !sp_heap.is_stressed && !sp_heap.is_counted) {
        take_run(pool->page, &sp_thread.runs[granules]);
    }
    return allocate_in_class(false, granules);
}

void *sp_allocate_large(size_t bytes) {
    size_t granted;
    void *cell = bytes > LARGEST_CELL_BYTES ? allocate_span(false, pages_for(bytes))
                                            : allocate_cell_of(false, bytes, &granted);
    if (cell == NULL) {
        sp_out_of_memory();
    }
    return cell;
}

void *sp_allocate_buffer(size_t bytes, size_t *granted) {
    size_t ignored;
    granted = granted == NULL ? &ignored : granted;
    return bytes > LARGEST_CELL_BYTES ? allocate_large_buffer(bytes, granted)
                                      : allocate_cell_of(true, bytes, granted);
}

void *sp_cell_start(const void *inside) {
    return sp_granule_address(sp_cell_of(sp_granule_of(inside)));
}

/* The first page of the large buffer that holds an address, or -1. */
static int64_t buffer_span_of(const void *inside) {
    size_t granule = sp_granule_of(inside), index = granule / SP_PAGE_GRANULES;
    if (index >= sp_heap.page_count || sp_heap.pages[index].use == SP_PAGE_CELLS) {
        return -1;
    }
    index = sp_cell_of(granule) / SP_PAGE_GRANULES;
    return sp_heap.pages[index].holds_buffers ? (int64_t)index : -1;
}

static size_t *tally_of_span(size_t first) {
    return sp_heap.pages[first].is_young ? &sp_heap.young_bytes : &sp_heap.old_bytes;
}

size_t sp_extend_buffer(const void *inside, size_t bytes) {
    int64_t first = sp_heap.is_counted ? -1 : buffer_span_of(inside);
    if (first < 0) {
        return 0;
    }
    size_t offset = (const uint8_t *)inside - sp_granule_address(first * SP_PAGE_GRANULES);
    size_t held = sp_heap.pages[first].span, count = pages_for(offset + bytes);
    if (count > held) {
        if (!sp_take_pages_at(first + held, count - held)) {
            return 0;
        }
        lengthen_span(first, count);
        *tally_of_span(first) += (count - held) * SP_PAGE_BYTES;
    }
    return count * SP_PAGE_BYTES - offset;
}

void sp_abandon_buffer(const void *inside) {
    int64_t first = buffer_span_of(inside);
    if (first >= 0) {
        *tally_of_span(first) -= sp_heap.pages[first].span * SP_PAGE_BYTES;
        sp_heap.marks[first * SP_PAGE_GRANULES / 64] = 0;
        sp_free_pages(first, sp_heap.pages[first].span);
    }
}

/* Gives back the unused part of the pool's run, so that it is not taken for young cells. */
static void stop_pool(bool for_buffers, size_t size_class) {
    SpRun *run = run_of(for_buffers, size_class);
    if (run->next != run->end) {
        size_t granule = sp_granule_of(run->next);
        sp_heap.pages[granule / SP_PAGE_GRANULES].cursor = granule % SP_PAGE_GRANULES;
    }
    bytes_taken[for_buffers][size_class] -= run->end - run->next;
    *run = (SpRun){NULL, NULL};
    pools[for_buffers][size_class].has_page = false;
}

Int sp_gc_allocated_objects(void) {
    size_t count = spans_taken[false];
    for (size_t size_class = 1; size_class < CLASS_COUNT; size_class++) {
        const SpRun *run = run_of(false, size_class);
        size_t used = bytes_taken[false][size_class] - (run->end - run->next);
        count += used / (class_sizes[size_class] * SP_GRANULE_BYTES);
    }
    return count;
}

void sp_stop_allocation(void) {
    for (size_t size_class = 1; size_class < CLASS_COUNT; size_class++) {
        stop_pool(false, size_class);
        stop_pool(true, size_class);
    }
}

static size_t count_marks(size_t page_index) {
    const uint64_t *words = sp_heap.marks + page_index * SP_PAGE_GRANULES / 64;
    size_t count = 0;
    for (size_t index = 0; index < SP_PAGE_GRANULES / 64; index++) {
        if (words[index] != 0) {
            count += __builtin_popcountll(words[index]);
        }
    }
    return count;
}

static void sweep_cells(size_t index, SpPage *page) {
    size_t live = count_marks(index) * page->cell_granules;
    sp_heap.old_bytes += (live - page->live_granules) * SP_GRANULE_BYTES;
    page->live_granules = live;
    size_t room = SP_PAGE_GRANULES - live;
    if (live == 0) {
        sp_free_pages(index, 1);
    } else if (room >= LEAST_USEFUL_GRANULES && room >= page->cell_granules) {
        sp_list_push(&pools[page->holds_buffers][page->size_class].pages_with_room, index);
    }
}

static void sweep_page(size_t index) {
    SpPage *page = &sp_heap.pages[index];
    page->cursor = 0;
    page->is_young = false;
    if (page->use == SP_PAGE_CELLS) {
        sweep_cells(index, page);
    } else if (page->use == SP_PAGE_SPAN && sp_bit(sp_heap.marks, index * SP_PAGE_GRANULES)) {
        sp_heap.old_bytes += page->span * SP_PAGE_BYTES;
    } else if (page->use == SP_PAGE_SPAN) {
        sp_free_pages(index, page->span);
    }
}

static void sweep_all_pages(void) {
    for (size_t size_class = 1; size_class < CLASS_COUNT; size_class++) {
        pools[false][size_class].pages_with_room.count = 0;
        pools[true][size_class].pages_with_room.count = 0;
    }
    sp_heap.old_bytes = 0;
    for (size_t index = sp_heap.page_count; index-- > 0;) {
        sp_heap.pages[index].live_granules = 0;
        sweep_page(index);
    }
}

static void sweep_young_pages(void) {
    for (uint32_t index = 0; index < young_pages.count; index++) {
        if (sp_heap.pages[young_pages.items[index]].is_young) {
            sweep_page(young_pages.items[index]);
        }
    }
}

void sp_sweep(bool is_full) {
    if (is_full) {
        sweep_all_pages();
    } else {
        sweep_young_pages();
    }
    young_pages.count = 0;
    sp_heap.young_bytes = 0;
}
