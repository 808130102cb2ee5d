/* Marks what is reachable, with an explicit stack, and keeps the remembered set. */
#include "../model/model.h"
#include "memory.h"

/* A long Array is scanned in slices, so that its items do not all wait on the stack at once. */
enum { SLICE_ITEMS = 512 };
enum { QUEUE_LENGTH = 16 };

/* Marked objects whose fields are still to be scanned. A Fixnum on top of an Array is the index
 * to go on from. */
static SpList pending;
static SpList remembered;
static size_t scanned_words;

void sp_remember(SpHeader *owner) {
    owner->flags &= ~SP_FLAG_WATCHED;
    sp_list_push(&remembered, (SpValue)owner);
}

bool sp_is_marked(const void *cell) { return sp_bit(sp_heap.marks, sp_granule_of(cell)); }

static __attribute__((noinline)) void reserve_pending(size_t count) {
    while (pending.capacity - pending.count < count) {
        sp_list_grow(&pending);
    }
}

/* Whether an object is marked already is hard to predict, so each is stored on the stack, and only
 * one that was not is counted. */
static inline __attribute__((always_inline)) void mark_each(const SpValue *values, size_t count) {
    if (count == 0) {
        return;
    }
    if (pending.capacity - pending.count < count) {
        reserve_pending(count);
    }
    uint64_t *marks = sp_heap.marks, *stack = pending.items, *top = stack + pending.count;
    for (const SpValue *end = values + count; values < end; values++) {
        SpValue value = *values;
        if (sp_pointer_p(value) && value != SP_NONE) {
            size_t granule = sp_granule_of((void *)value);
            *top = value;
            top += !sp_bit(marks, granule);
            sp_set_bit(marks, granule);
        }
    }
    pending.count = top - stack;
    scanned_words += count;
}

static inline void mark(SpValue value) {
    if (sp_pointer_p(value) && value != SP_NONE && !sp_is_marked((void *)value)) {
        sp_set_bit(sp_heap.marks, sp_granule_of((void *)value));
        sp_list_push(&pending, value);
    }
}

void sp_mark(SpValue value) {
    scanned_words += 2;
    mark(value);
}

void sp_mark_values(const SpValue *values, size_t count) { mark_each(values, count); }

void sp_mark_buffer(const void *inside) {
    size_t granule = sp_granule_of(inside);
    if (granule / SP_PAGE_GRANULES >= sp_heap.page_count) {
        return;
    }
    size_t cell = sp_cell_of(granule);
    const SpPage *page = &sp_heap.pages[cell / SP_PAGE_GRANULES];
    if (cell % SP_PAGE_GRANULES >= page->cursor && !sp_bit(sp_heap.earlier_marks, cell)) {
        return;
    }
    if (page->holds_buffers) {
        sp_set_bit(sp_heap.marks, cell);
    } else {
        mark((SpValue)sp_granule_address(cell));
    }
}

/* A stack holds the gaps that AddressSanitizer leaves between variables. */
__attribute__((no_sanitize_address)) void sp_mark_conservatively(const void *start,
                                                                 const void *end) {
    for (void *const *word = start; word < (void *const *)end; word++) {
        sp_mark_buffer(*word);
        scanned_words++;
    }
}

static inline void trace_items(SpArray *array, int64_t start) {
    int64_t count = array->size - start;
    if (count > SLICE_ITEMS) {
        count = SLICE_ITEMS;
        sp_list_push(&pending, (SpValue)array);
        sp_list_push(&pending, sp_fixnum(start + count));
    }
    mark_each(array->items + start, count);
}

/* A cell with no room of its own may end its page, and its buffer may start the next. */
static inline void mark_contents(const void *contents, const void *own_room) {
    if (contents != own_room || (uintptr_t)contents % SP_PAGE_BYTES == 0) {
        sp_mark_buffer(contents);
    }
}

static void trace_array(SpArray *array) {
    mark_contents(array->items, array->inline_items);
    trace_items(array, 0);
}

static void trace_string(SpString *string) { mark_contents(string->bytes, string->inline_bytes); }

static void trace_proc(SpProc *proc) {
    mark(proc->callee.scope);
    mark(proc->self);
    mark_each(proc->captures, proc->callee.body->capture_count);
}

static void trace_data(SpData *data) {
    if (data->type->trace != NULL) {
        data->type->trace(data);
    }
}

static inline void trace_fields(SpHeader *object) {
    switch (object->kind) {
    case SP_KIND_OBJECT:
        mark_each(((SpObject *)object)->slots, object->first);
        break;
    case SP_KIND_ARRAY:
        trace_array((SpArray *)object);
        break;
    case SP_KIND_STRING:
        trace_string((SpString *)object);
        break;
    case SP_KIND_HASH:
        scanned_words += sp_hash_count((SpHash *)object);
        sp_trace_hash((SpHash *)object);
        break;
    case SP_KIND_PROC:
        trace_proc((SpProc *)object);
        break;
    case SP_KIND_CELL:
        mark(((SpCell *)object)->value);
        break;
    case SP_KIND_MODULE:
        sp_trace_module((SpModule *)object);
        break;
    case SP_KIND_DATA:
        trace_data((SpData *)object);
        break;
    case SP_KIND_JUMP:
        mark(((SpJump *)object)->tag);
        mark(((SpJump *)object)->value);
        break;
    case SP_KIND_METHOD:
        sp_trace_method((SpMethod *)object);
        break;
    case SP_KIND_SCOPE:
        sp_trace_scope((SpScope *)object);
        break;
    }
}

static inline void trace(SpHeader *object) {
    object->flags |= SP_FLAG_WATCHED;
    scanned_words += 2;
    if (object->class_id >= SP_FIRST_FREE_CLASS_ID) {
        mark((SpValue)sp_module_of_id(object->class_id));
    }
    if (object->flags & SP_FLAG_EXTRAS) {
        sp_trace_extras(object);
    }
    trace_fields(object);
}

void sp_mark_remembered(void) {
    for (uint32_t index = 0; index < remembered.count; index++) {
        sp_list_push(&pending, remembered.items[index]);
    }
    remembered.count = 0;
}

void sp_forget_remembered(void) { remembered.count = 0; }

/* The next object to scan, or NULL. */
static inline SpHeader *take_pending(void) {
    while (pending.count > 0) {
        SpValue top = pending.items[--pending.count];
        if (!sp_fixnum_p(top)) {
            return sp_header(top);
        }
        trace_items((SpArray *)pending.items[--pending.count], sp_fixnum_value(top));
    }
    return NULL;
}

/* Each object waits in a short queue while its memory is fetched. */
size_t sp_finish_marking(void) {
    SpHeader *queue[QUEUE_LENGTH];
    for (size_t entered = 0, left = 0;;) {
        SpHeader *next = entered - left < QUEUE_LENGTH ? take_pending() : NULL;
        if (next != NULL) {
            __builtin_prefetch(next, 1);
            __builtin_prefetch((uint8_t *)next + 3 * SP_GRANULE_BYTES - 1);
            queue[entered++ % QUEUE_LENGTH] = next;
        } else if (left < entered) {
            trace(queue[left++ % QUEUE_LENGTH]);
        } else {
            break;
        }
    }
    size_t bytes = scanned_words * sizeof(SpValue);
    scanned_words = 0;
    return bytes;
}
