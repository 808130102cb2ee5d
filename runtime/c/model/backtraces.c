/* Backtraces. Taking one only copies return addresses, by following frame pointers. They are
 * looked up in the sp_calls section if the program asks. */
#include <stdio.h>
#include <stdlib.h>

#include "model.h"

enum { USUAL_DEPTH = 128, SCANS_BEFORE_SORTING = 200 };

extern const SpCallRange __start_sp_calls[] __attribute__((weak));
extern const SpCallRange __stop_sp_calls[] __attribute__((weak));

typedef struct Frame {
    const struct Frame *caller;
    uintptr_t return_address;
} Frame;

uintptr_t sp_pop_frame(SpStack *stack) {
    const Frame *frame = stack->frame;
    if (frame == NULL) {
        return 0;
    }
    bool has_caller = frame->caller > frame && (const void *)(frame->caller + 1) <= stack->top;
    stack->frame = has_caller ? frame->caller : NULL;
    bool is_interpreted = has_caller && frame->return_address == sp_interpreter_return_address;
    return is_interpreted ? sp_interpreter_position(frame->caller) : frame->return_address;
}

/* Counts the frames beyond `most` too. */
static size_t copy_addresses(SpStack stack, uint32_t *addresses, size_t most) {
    size_t count = 0;
    for (uintptr_t address; (address = sp_pop_frame(&stack)) != 0; count++) {
        if (count < most) {
            addresses[count] = address;
        }
    }
    return count;
}

void sp_copy_return_addresses(uint32_t *addresses, size_t most) {
    SpStack stack = {__builtin_frame_address(0), sp_stack_top()};
    for (size_t index = 0; index < most; index++) {
        addresses[index] = sp_pop_frame(&stack);
    }
}

SpValue sp_frames_of(SpStack stack) {
    uint32_t usual[USUAL_DEPTH];
    uint32_t *addresses = usual;
    size_t count = copy_addresses(stack, usual, USUAL_DEPTH);
    if (count > USUAL_DEPTH) {
        addresses = sp_resize(NULL, count * sizeof *addresses);
        copy_addresses(stack, addresses, count);
    }
    SpString *frames = sp_new_string(addresses, count * sizeof *addresses, SP_ENCODING_BINARY);
    if (addresses != usual) {
        free(addresses);
    }
    return (SpValue)frames;
}

Any sp_capture_frames(void) {
    SpValue frames = sp_frames_of((SpStack){__builtin_frame_address(0), sp_stack_top()});
    /* Not a tail call: this frame is the first of those walked. */
    sp_keep_alive((void *)frames);
    return frames;
}

static int compare_starts(const void *left, const void *right) {
    uint32_t left_start = ((const SpCallRange *)left)->start;
    uint32_t right_start = ((const SpCallRange *)right)->start;
    return (left_start > right_start) - (left_start < right_start);
}

static int compare_with_range(const void *key, const void *element) {
    uintptr_t address = *(const uintptr_t *)key;
    const SpCallRange *range = element;
    return (address > (uintptr_t)range->start + range->size) - (address <= range->start);
}

static const SpCallRange *scan_calls(uintptr_t address) {
    for (const SpCallRange *range = __start_sp_calls; range < __stop_sp_calls; range++) {
        if (address - range->start - 1 < range->size) {
            return range;
        }
    }
    return NULL;
}

/* Sorting takes as long as many scans, and most programs ask for only a few places. */
static const SpCallRange *find_call(uintptr_t address) {
    static SpCallRange *sorted;
    static int scans;
    size_t count = __stop_sp_calls - __start_sp_calls;
    if (scans < SCANS_BEFORE_SORTING) {
        scans++;
        return scan_calls(address);
    }
    if (sorted == NULL) {
        size_t bytes = count * sizeof *sorted;
        sorted = memcpy(sp_resize(NULL, bytes), __start_sp_calls, bytes);
        qsort(sorted, count, sizeof *sorted, compare_starts);
    }
    return bsearch(&address, sorted, count, sizeof *sorted, compare_with_range);
}

/* The table holds no zero, so an address with no call has the end of the calls. */
static const SpCallRange *find_call_once(uintptr_t address) {
    static SpTable known;
    const SpCallRange *range = (const SpCallRange *)sp_table_get(&known, address);
    if (range == NULL) {
        range = find_call(address) ?: __stop_sp_calls;
        sp_table_set(&known, address, (uintptr_t)range);
    }
    return range == __stop_sp_calls ? NULL : range;
}

const SpPlace *sp_place_of(uintptr_t return_address) {
    if (return_address == 0 || __stop_sp_calls - __start_sp_calls == 0) {
        return NULL;
    }
    const SpCallRange *range = find_call_once(return_address);
    return range == NULL ? sp_interpreted_place(return_address)
                         : (const SpPlace *)(uintptr_t)range->place;
}

/* The bundled libraries stand in for C extensions, and show as the core library does. */
static bool is_built_in(const SpBody *body) {
    static const char folder[] = "/<spinel>/";
    SpText path = body->path->text;
    bool is_bundled =
        path.size >= sizeof folder && memcmp(path.bytes, folder, sizeof folder - 1) == 0;
    return is_bundled || body->flags & SP_BODY_CORE;
}

static SpValue describe(const SpPlace *place) {
    const SpBody *home = place->body;
    int64_t block_depth = 0;
    for (; home->kind == SP_BODY_BLOCK && home->parent != NULL; home = home->parent) {
        block_depth++;
    }
    /* The body holds an id, so that it does not keep its owner alive. */
    SpModule *owner =
        sp_fixnum_p(home->owner) ? sp_module_of_id(sp_fixnum_value(home->owner)) : NULL;
    SpValue fields[] = {place->body->path->symbol,
                        sp_fixnum(place->line),
                        home->name->symbol,
                        owner == NULL ? SP_NIL : (SpValue)owner,
                        sp_fixnum(block_depth),
                        sp_bool(is_built_in(home))};
    return sp_array_of(fields, sizeof fields / sizeof *fields);
}

static void name_owners_in(const SpModule *module, const SpTable *methods) {
    SP_EACH_ENTRY(entry, methods) {
        const SpMethod *method = (SpMethod *)entry->value;
        SpBody *body = (SpBody *)method->callee.body;
        if (body != NULL && body->owner == SP_NONE && method->origin == module) {
            body->owner = sp_fixnum(module->id);
        }
    }
}

/* Start-up leaves the core's bodies without owners, so as not to write to all their pages. */
static void name_core_owners(void) {
    static bool is_done;
    for (uint32_t id = SP_CLASS_ID(BASIC_OBJECT); !is_done && id < sp_modules.count; id++) {
        const SpModule *module = sp_module_of_id(id);
        if (module != NULL) {
            name_owners_in(module, &module->methods);
            name_owners_in(module, &module->displaced_methods);
        }
    }
    is_done = true;
}

Array sp_resolve_frames(Any frames, Int wanted) {
    name_core_owners();
    const SpString *addresses = (SpString *)frames;
    SpArray *places = sp_new_array(0);
    uint64_t own_count = 0;
    for (int64_t offset = 0; offset < addresses->size && own_count < (uint64_t)wanted;
         offset += sizeof(uint32_t)) {
        uint32_t address;
        memcpy(&address, addresses->bytes + offset, sizeof address);
        for (const SpPlace *place = sp_place_of(address); place; place = place->inlined_at) {
            sp_array_push(places, describe(place));
            own_count += !is_built_in(place->body);
        }
    }
    return places;
}

void sp_print_frames(void) {
    uint32_t addresses[USUAL_DEPTH];
    sp_copy_return_addresses(addresses, USUAL_DEPTH);
    for (size_t index = 0; index < USUAL_DEPTH; index++) {
        const SpPlace *place = sp_place_of(addresses[index]);
        for (; place != NULL; place = place->inlined_at) {
            SpText path = place->body->path->text;
            SpText name = place->body->name->text;
            fprintf(stderr, "\tfrom %.*s:%lu:in '%.*s'\n", (int)path.size, path.bytes, place->line,
                    (int)name.size, name.bytes);
        }
    }
}
