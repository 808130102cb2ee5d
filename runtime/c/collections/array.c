/* Array storage: growth at both ends, sharing, and moving items in bulk. */
#include "collections.h"

enum {
    MAX_INLINE_ITEMS = (SP_SMALL_GRANULES * 16 - sizeof(SpArray)) / sizeof(SpValue),
    /* An Array that is made empty is about to be filled. */
    EMPTY_CAPACITY = 4,
    MIN_BUFFER_ITEMS = 12,
    /* Fewer items are copied in about the time that sharing would add to a later write. */
    MIN_SHARED_ITEMS = 128,
    /* A rotation sets its shorter part aside on the stack, if it is this short. */
    MOST_SAVED_ITEMS = 64
};

#define MAX_ITEMS (INT64_MAX / (int64_t)sizeof(SpValue) / 2)

static inline int64_t smaller(int64_t left, int64_t right) { return left < right ? left : right; }
static inline int64_t larger(int64_t left, int64_t right) { return left > right ? left : right; }

/* Two items, which gcc keeps in a register. It would pass an array of them through the stack. */
typedef SpValue Pair __attribute__((vector_size(16), aligned(8)));

/* Moves two to four items, as two pairs that may overlap. */
static inline void move_few(SpValue *to, const SpValue *from, int64_t count) {
    Pair first = *(const Pair *)from, last = *(const Pair *)(from + count - 2);
    *(Pair *)to = first;
    *(Pair *)(to + count - 2) = last;
}

/* Moves four to eight. */
static inline void move_several(SpValue *to, const SpValue *from, int64_t count) {
    Pair third = *(const Pair *)(from + count - 4), fourth = *(const Pair *)(from + count - 2);
    move_few(to, from, 4);
    *(Pair *)(to + count - 4) = third;
    *(Pair *)(to + count - 2) = fourth;
}

static inline void move_items(SpValue *to, const SpValue *from, int64_t count) {
    if (count == 1) {
        *to = *from;
    } else if (count >= 2 && count <= 4) {
        move_few(to, from, count);
    } else if (count > 4 && count <= 8) {
        move_several(to, from, count);
    } else if (count > 0) {
        memmove(to, from, count * sizeof *to);
    }
}

static inline bool is_shared(const SpArray *array) { return array->header.flags & SP_FLAG_SHARED; }

/* How many free words there are before the items. */
static int64_t front_room(const SpArray *array) {
    if (array->capacity <= 0) {
        return 0;
    }
    const SpValue *start = sp_cell_start(array->items);
    return array->items - (start == (const SpValue *)array ? array->inline_items : start);
}

/* Moves the start of the items by `count`, without moving any of them. */
static inline void move_front(SpArray *array, int64_t count) {
    array->size -= count;
    /* `items` never points past the end of its cell. */
    if (array->size > 0) {
        array->items += count;
        array->capacity -= count;
    }
}

static inline bool try_move_to_buffer(SpArray *array, int64_t room, int64_t capacity) {
    size_t granted;
    SpValue *buffer = capacity > MAX_ITEMS
                          ? NULL
                          : sp_allocate_buffer((room + capacity) * sizeof(SpValue), &granted);
    if (buffer == NULL) {
        return false;
    }
    move_items(buffer + room, array->items, array->size);
    if (array->capacity > MAX_INLINE_ITEMS) {
        sp_abandon_buffer(array->items);
    }
    array->items = buffer + room;
    array->capacity = granted / sizeof(SpValue) - room;
    array->header.flags &= ~SP_FLAG_SHARED;
    sp_touch(&array->header);
    return true;
}

static void move_to_buffer(SpArray *array, int64_t room, int64_t capacity) {
    if (!try_move_to_buffer(array, room, capacity)) {
        sp_out_of_memory();
    }
}

Void sp_array_unshare(Array array) {
    if (is_shared(array)) {
        move_to_buffer(array, 0, array->size);
    }
}

/* A queue goes back to the start of its cell, once shifts have freed half of that. */
static bool try_slide_back(SpArray *array, int64_t needed) {
    int64_t room = front_room(array);
    if (room <= array->size || room + array->capacity < needed) {
        return false;
    }
    move_items(array->items - room, array->items, array->size);
    array->items -= room;
    array->capacity += room;
    return true;
}

static bool try_extend(SpArray *array, int64_t capacity) {
    bool may_extend = array->capacity > MAX_INLINE_ITEMS && capacity <= MAX_ITEMS;
    size_t granted = may_extend ? sp_extend_buffer(array->items, capacity * sizeof(SpValue)) : 0;
    if (granted > 0) {
        array->capacity = granted / sizeof(SpValue);
    }
    return granted > 0;
}

/* Growing in place copies nothing, so it can go by smaller steps. */
static bool try_grow(SpArray *array, int64_t needed) {
    if (is_shared(array) && needed <= array->size) {
        return try_move_to_buffer(array, 0, array->size);
    }
    if (array->items != array->inline_items &&
        (try_slide_back(array, needed) ||
         try_extend(array, larger(needed, array->size + array->size / 4)))) {
        return true;
    }
    return try_move_to_buffer(array, 0, larger(needed, larger(2 * array->size, MIN_BUFFER_ITEMS)));
}

Bool sp_array_reserve(Array array, Int capacity) {
    return capacity <= array->capacity || try_grow(array, capacity);
}

/* After this, the first `needed` items may be written. */
static inline void make_room(SpArray *array, int64_t needed) {
    if (!sp_array_reserve(array, needed)) {
        sp_out_of_memory();
    }
}

/* Returns an Array with room inside its own cell. */
static inline SpArray *new_small_array(int64_t capacity) {
    capacity = (capacity + 1) & ~1;
    size_t bytes = sizeof(SpArray) + capacity * sizeof(SpValue);
    SpArray *array = sp_allocate_cell(bytes, SP_CLASS_ID(ARRAY), SP_KIND_ARRAY);
    array->size = 0;
    array->items = array->inline_items;
    array->capacity = capacity;
    return array;
}

static __attribute__((noinline)) SpArray *new_large_array(int64_t capacity) {
    SpArray *array = new_small_array(0);
    move_to_buffer(array, 0, capacity);
    return array;
}

SpArray *sp_new_array(int64_t capacity) {
    return capacity > MAX_INLINE_ITEMS ? new_large_array(capacity)
                                       : new_small_array(capacity == 0 ? EMPTY_CAPACITY : capacity);
}

static inline void append_items(SpArray *array, const SpValue *items, int64_t count) {
    move_items(array->items + array->size, items, count);
    array->size += count;
    sp_touch(&array->header);
}

SpValue sp_array_of(const SpValue *items, uint64_t count) {
    bool is_small = count > 0 && count <= MAX_INLINE_ITEMS;
    SpArray *array = is_small ? new_small_array(count) : sp_new_array(count);
    append_items(array, items, count);
    return (SpValue)array;
}

Int sp_array_size(Array array) { return array->size; }
Any sp_array_at(Array array, Int index) { return array->items[index]; }

Any sp_array_entry(Array array, Int index) {
    uint64_t position = index < 0 ? index + array->size : index;
    return position < (uint64_t)array->size ? array->items[position] : SP_NIL;
}

Void sp_array_put(Array array, Int index, Any item) {
    array->items[index] = item;
    sp_write_barrier(&array->header, item);
}

Void sp_array_push(Array array, Any item) {
    make_room(array, array->size + 1);
    sp_array_put(array, array->size++, item);
}

Array sp_array_with_capacity(Int capacity) { return sp_new_array(capacity); }

Array sp_array_of_packed_fixnums(String bytes) {
    SpArray *array = sp_new_array(bytes->size / sizeof(int64_t));
    for (int64_t offset = 0, number; offset < bytes->size; offset += sizeof number) {
        memcpy(&number, bytes->bytes + offset, sizeof number);
        array->items[array->size++] = sp_fixnum(number);
    }
    return array;
}

Array sp_array_of_terminated_words(String text) {
    SpArray *words = sp_new_array(0);
    for (int64_t offset = 0, size; offset < text->size; offset += size + 1) {
        size = strlen((const char *)text->bytes + offset);
        SpString *word = sp_new_string(text->bytes + offset, size, sp_encoding_of(text));
        sp_array_push(words, (SpValue)word);
    }
    return words;
}

/* Sharing costs the source a copy at its next change, and keeps all its buffer alive. */
static inline bool worth_sharing(const SpArray *source, int64_t count) {
    return count >= MIN_SHARED_ITEMS && count >= source->size / 4;
}

static void share(SpArray *array, SpArray *source, int64_t start, int64_t count) {
    array->items = source->items + start;
    array->size = count;
    array->capacity = source->capacity = 0;
    array->header.flags |= SP_FLAG_SHARED;
    source->header.flags |= SP_FLAG_SHARED;
    sp_touch(&array->header);
}

Array sp_array_slice(Array array, Int start, Int count) {
    start = smaller(start, array->size);
    count = larger(0, smaller(count, array->size - start));
    if (!worth_sharing(array, count)) {
        return (SpArray *)sp_array_of(array->items + start, count);
    }
    SpArray *slice = new_small_array(0);
    share(slice, array, start, count);
    return slice;
}

Array sp_array_copy(Array array) { return (SpArray *)sp_array_of(array->items, array->size); }

Bool sp_is_array_locked(Array array) {
    return (array->header.flags & (SP_FLAG_FROZEN | SP_FLAG_SHARED)) != 0;
}

Array sp_array_middle(Array array, Int before, Int after) {
    return sp_array_slice(array, before, array->size - before - after);
}

Array sp_array_plus(Array left, Array right) {
    SpArray *sum = sp_new_array(left->size + right->size);
    append_items(sum, left->items, left->size);
    append_items(sum, right->items, right->size);
    return sum;
}

Any sp_array_pop(Array array) { return array->size == 0 ? SP_NIL : array->items[--array->size]; }

Any sp_array_shift(Array array) {
    if (array->size == 0) {
        return SP_NIL;
    }
    SpValue first = array->items[0];
    move_front(array, 1);
    return first;
}

/* Opens `count` items at the front, for the caller to fill. */
static void extend_front(SpArray *array, int64_t count) {
    if (array->size < MIN_BUFFER_ITEMS && array->size + count <= array->capacity) {
        move_items(array->items + count, array->items, array->size);
        array->size += count;
        return;
    }
    if (front_room(array) < count) {
        int64_t spare = array->size / 2 + EMPTY_CAPACITY;
        move_to_buffer(array, count + spare, array->size + spare);
    }
    move_front(array, -count);
}

Void sp_array_unshift(Array array, Any item) {
    extend_front(array, 1);
    sp_array_put(array, 0, item);
}

Void sp_array_concat(Array array, Array other) {
    make_room(array, array->size + other->size);
    append_items(array, other->items, other->size);
}

Void sp_array_replace(Array array, Array other) {
    if (array == other) {
        return;
    }
    if (worth_sharing(other, other->size)) {
        share(array, other, 0, other->size);
    } else {
        array->size = 0;
        sp_array_concat(array, other);
    }
}

Void sp_array_truncate(Array array, Int size) { array->size = smaller(size, array->size); }

Void sp_array_remove(Array array, Int start, Int count) {
    count = smaller(count, array->size - start);
    if (count <= 0) {
        return;
    }
    int64_t after = array->size - start - count;
    if (start > 0 && after > 0) {
        sp_array_unshare(array);
    }
    if (start < after) {
        move_items(array->items + count, array->items, start);
        move_front(array, count);
    } else {
        move_items(array->items + start, array->items + start + count, after);
        array->size -= count;
    }
}

Void sp_array_compact(Array array) {
    int64_t size = array->size, kept = 0;
    while (kept < size && array->items[kept] != SP_NIL) {
        kept++;
    }
    if (kept == size) {
        return;
    }
    sp_array_unshare(array);
    SpValue *items = array->items;
    for (int64_t index = kept; index < size; index++) {
        items[kept] = items[index];
        kept += items[index] != SP_NIL;
    }
    array->size = kept;
}

static inline void reverse_items(SpValue *items, int64_t count) {
    for (int64_t low = 0, high = count - 1; low < high; low++, high--) {
        SpValue item = items[low];
        items[low] = items[high];
        items[high] = item;
    }
}

Void sp_array_reverse(Array array) {
    sp_array_unshare(array);
    reverse_items(array->items, array->size);
}

Void sp_array_rotate(Array array, Int count) {
    sp_array_unshare(array);
    SpValue *items = array->items, saved[MOST_SAVED_ITEMS];
    int64_t rest = array->size - count;
    if (count <= MOST_SAVED_ITEMS) {
        move_items(saved, items, count);
        move_items(items, items + count, rest);
        move_items(items + rest, saved, count);
    } else if (rest <= MOST_SAVED_ITEMS) {
        move_items(saved, items + count, rest);
        move_items(items + rest, items, count);
        move_items(items, saved, rest);
    } else {
        reverse_items(items, count);
        reverse_items(items + count, rest);
        reverse_items(items, array->size);
    }
}

static inline void set_items(SpValue *items, int64_t count, SpValue item) {
    const SpValue four[] = {item, item, item, item};
    int64_t index = 0;
    for (; index + 4 <= count; index += 4) {
        memcpy(items + index, four, sizeof four);
    }
    for (; index < count; index++) {
        items[index] = item;
    }
}

Void sp_array_fill(Array array, Int start, Int count, Any item) {
    make_room(array, start + count);
    set_items(array->items + array->size, start - array->size, SP_NIL);
    set_items(array->items + start, count, item);
    array->size = larger(array->size, start + count);
    sp_write_barrier(&array->header, item);
}

Void sp_array_splice(Array array, Int start, Int count, Array other) {
    if (other == array) {
        other = sp_array_copy(array);
    }
    if (start > array->size) {
        sp_array_fill(array, start, 0, SP_NIL);
    }
    count = smaller(count, array->size - start);
    int64_t growth = other->size - count;
    if (growth < 0) {
        sp_array_remove(array, start, -growth);
    } else if (growth > 0 && start == 0) {
        extend_front(array, growth);
    } else if (growth > 0) {
        make_room(array, array->size + growth);
        move_items(array->items + start + growth, array->items + start, array->size - start);
        array->size += growth;
    }
    if (other->size > 0) {
        sp_array_unshare(array);
    }
    move_items(array->items + start, other->items, other->size);
    sp_touch(&array->header);
}
