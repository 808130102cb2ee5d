/* Runs collections. policy.c says when. */
#include <stdlib.h>
#include <time.h>

#include "../model/model.h"
#include "text.h"
#include "memory.h"

/* Pairs of an address and a count. */
static SpList root_ranges;

/* Objects that hold something outside the heap. Those before `old_outsiders` are old. */
static SpList outsiders;
static uint32_t old_outsiders;

static int64_t collection_count;
static int64_t full_collection_count;
static int64_t collection_nanoseconds;
static bool is_disabled;

void sp_start_heap(void) {
    const char *stress = getenv("SPINEL_GC_STRESS");
    sp_heap.is_stressed = stress != NULL && strcmp(stress, "1") == 0;
    sp_plan_first_collection();
}

void sp_add_roots(SpValue *words, size_t count) {
    sp_list_push(&root_ranges, (uintptr_t)words);
    sp_list_push(&root_ranges, count);
}

void sp_release_when_dead(SpHeader *object) { sp_list_push(&outsiders, (SpValue)object); }

void sp_count_outside_bytes(size_t bytes) { sp_heap.young_bytes += bytes; }

void *sp_new_data(size_t bytes, uint32_t class_id, const SpDataType *type) {
    SpData *data = sp_allocate_cell(bytes, class_id, SP_KIND_DATA);
    data->type = type;
    memset(data + 1, 0, bytes - sizeof *data);
    if (type->release != NULL) {
        sp_release_when_dead(&data->header);
    }
    return data;
}

/* An object may be listed twice, so each step leaves nothing for a second call to do. */
static void release(SpHeader *object) {
    if (object->flags & SP_FLAG_EXTRAS) {
        sp_release_extras(object);
    }
    if (object->kind == SP_KIND_MODULE) {
        sp_release_module((SpModule *)object);
    } else if (object->kind == SP_KIND_STRING && (object->flags & SP_FLAG_INTERNED)) {
        sp_forget_interned((SpString *)object);
    } else if (object->kind == SP_KIND_DATA && ((SpData *)object)->type->release != NULL) {
        ((SpData *)object)->type->release(object);
    }
    object->kind = SP_KIND_FREE;
}

static void release_dead_outsiders(bool is_full) {
    uint32_t kept = is_full ? 0 : old_outsiders;
    for (uint32_t index = kept; index < outsiders.count; index++) {
        SpHeader *object = sp_header(outsiders.items[index]);
        if (sp_is_marked(object)) {
            outsiders.items[kept++] = (SpValue)object;
        } else {
            release(object);
        }
    }
    outsiders.count = kept;
    old_outsiders = kept;
}

static void mark_roots(bool is_full) {
    for (uint32_t index = 0; index < root_ranges.count; index += 2) {
        sp_mark_values((SpValue *)root_ranges.items[index], root_ranges.items[index + 1]);
    }
    sp_mark(sp_thread.unwinding);
    sp_mark(sp_thread.caller_frame);
    sp_mark(sp_thread.offered_frame);
    sp_mark_globals();
    sp_mark_premises(is_full);
    sp_mark_running_fiber();
}

static size_t mark_word_count(void) { return sp_heap.page_count * SP_PAGE_GRANULES / 64; }

static SpCollection start_collection(void) {
    sp_stop_allocation();
    return (SpCollection){.old_bytes = sp_heap.old_bytes, .young_bytes = sp_heap.young_bytes};
}

static void collect_young(void) {
    SpCollection collection = start_collection();
    sp_mark_remembered();
    mark_roots(false);
    collection.scanned_bytes = sp_finish_marking();
    release_dead_outsiders(false);
    sp_sweep(false);
    sp_plan_after_minor(collection);
}

/* Straight after a minor collection, whatever is reachable was already marked. */
static void verify_barriers(void) {
    for (size_t index = 0; index < mark_word_count(); index++) {
        if ((sp_heap.marks[index] & ~sp_heap.earlier_marks[index]) != 0) {
            sp_fatal("a store into an old object missed the write barrier");
        }
    }
}

static void collect_all(void) {
    SpCollection collection = start_collection();
    sp_forget_remembered();
    sp_heap.marks = sp_zeros(mark_word_count() * sizeof(uint64_t));
    mark_roots(true);
    collection.scanned_bytes = sp_finish_marking();
    if (sp_heap.is_stressed) {
        verify_barriers();
    }
    free(sp_heap.earlier_marks);
    sp_heap.earlier_marks = sp_heap.marks;
    release_dead_outsiders(true);
    sp_sweep(true);
    sp_plan_after_full(collection);
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

void sp_collect(bool is_full) {
    int64_t start = now();
    collection_count++;
    full_collection_count += is_full;
    if (!is_full || sp_heap.is_stressed) {
        collect_young();
    }
    if (is_full) {
        collect_all();
    }
    collection_nanoseconds += now() - start;
}

/* Under stress, full collections come as often as their cost allows. */
static bool is_full_collection_due(size_t bytes) {
    if (sp_heap.is_stressed && collection_count % (1 + sp_heap.old_bytes / 1024) == 0) {
        return true;
    }
    return sp_wants_full_collection(bytes);
}

void sp_make_room(size_t bytes) {
    bool is_due = sp_heap.is_stressed || sp_wants_collection(bytes);
    if (is_due && !is_disabled && sp_heap.page_count > 0) {
        sp_collect(is_full_collection_due(bytes));
    }
}

Void sp_gc_start(void) { sp_collect(true); }

Array sp_gc_figures(void) {
    SpValue figures[] = {sp_fixnum(collection_count), sp_fixnum(full_collection_count),
                         sp_fixnum(collection_nanoseconds),
                         sp_fixnum(sp_heap.old_bytes + sp_heap.young_bytes)};
    return (SpArray *)sp_array_of(figures, sizeof figures / sizeof *figures);
}

/* After a full collection, the marked cells are the live ones. */
Array sp_gc_instances(Any module) {
    sp_collect(true);
    SpList found = {0};
    size_t limit = sp_heap.page_count * SP_PAGE_GRANULES;
    for (size_t cell = 0; (cell = sp_find_bit(sp_heap.marks, true, cell, limit)) < limit; cell++) {
        SpValue object = (SpValue)sp_granule_address(cell);
        if (!sp_heap.pages[cell / SP_PAGE_GRANULES].holds_buffers &&
            sp_header(object)->class_id != SP_CLASS_ID_HIDDEN && sp_is_kind_of(object, module)) {
            sp_list_push(&found, object);
        }
    }
    bool was_disabled = sp_gc_set_disabled(true);
    SpValue instances = sp_array_of(found.items, found.count);
    sp_gc_set_disabled(was_disabled);
    sp_list_free(&found);
    return (SpArray *)instances;
}

Void sp_gc_set_stressed(Bool is_stressed) { sp_heap.is_stressed = is_stressed; }

Bool sp_gc_set_disabled(Bool disabled) {
    bool was_disabled = is_disabled;
    is_disabled = disabled;
    return was_disabled;
}
