/* Sorts by plain keys. */
#include <stdlib.h>

#include "sort.h"

enum { MAX_INSERTION_SORT = 10, MIN_RADIX_SORT = 128, RADIX_BITS = 8, MAX_ON_STACK = 64 };

typedef SpSortPair Pair;

typedef struct Sorter {
    bool keys_are_ranks;
    bool needs_ruby;
    /* As many as there are pairs. */
    Pair *scratch;
} Sorter;

static inline bool is_after(Sorter *sorter, uint64_t left, uint64_t right) {
    if (sorter->keys_are_ranks) {
        return left > right;
    }
    int64_t order = sp_plain_order(left, right, 0);
    sorter->needs_ruby |= order == SP_NEEDS_RUBY;
    return order > 0;
}

static void insertion_sort(Sorter *sorter, Pair *pairs, int64_t count) {
    for (int64_t next = 1; next < count; next++) {
        Pair moving = pairs[next];
        int64_t place = next;
        for (; place > 0 && is_after(sorter, pairs[place - 1].key, moving.key); place--) {
            pairs[place] = pairs[place - 1];
        }
        pairs[place] = moving;
    }
}

static void merge_sort(Sorter *sorter, Pair *pairs, int64_t count) {
    if (count <= MAX_INSERTION_SORT) {
        insertion_sort(sorter, pairs, count);
        return;
    }
    int64_t half = count / 2;
    merge_sort(sorter, pairs, half);
    if (sorter->needs_ruby) {
        return;
    }
    merge_sort(sorter, pairs + half, count - half);
    if (!is_after(sorter, pairs[half - 1].key, pairs[half].key)) {
        return;
    }
    memcpy(sorter->scratch, pairs, half * sizeof *pairs);
    const Pair *left = sorter->scratch, *left_end = left + half;
    const Pair *right = pairs + half, *right_end = pairs + count;
    while (left < left_end && right < right_end) {
        *pairs++ = is_after(sorter, left->key, right->key) ? *right++ : *left++;
    }
    memcpy(pairs, left, (left_end - left) * sizeof *pairs);
}

/* Sorts by ranks, and returns whichever of the two areas ends up with the result. */
static Pair *radix_sort(Pair *pairs, Pair *scratch, int64_t count) {
    uint64_t least = UINT64_MAX, varying = 0;
    for (int64_t index = 0; index < count; index++) {
        least = pairs[index].key < least ? pairs[index].key : least;
    }
    for (int64_t index = 0; index < count; index++) {
        pairs[index].key -= least;
        varying |= pairs[index].key;
    }
    for (int shift = 0; shift < 64 && varying >> shift != 0; shift += RADIX_BITS) {
        if ((uint8_t)(varying >> shift) == 0) {
            continue;
        }
        int64_t starts[(1 << RADIX_BITS) + 1] = {0};
        for (int64_t index = 0; index < count; index++) {
            starts[(uint8_t)(pairs[index].key >> shift) + 1]++;
        }
        for (int digit = 0; digit < 1 << RADIX_BITS; digit++) {
            starts[digit + 1] += starts[digit];
        }
        for (int64_t index = 0; index < count; index++) {
            scratch[starts[(uint8_t)(pairs[index].key >> shift)]++] = pairs[index];
        }
        Pair *sorted = scratch;
        scratch = pairs;
        pairs = sorted;
    }
    return pairs;
}

#define SIGN_BIT ((uint64_t)1 << 63)

typedef enum Ranking { UNRANKED, AS_FIXNUMS, AS_FLOATS, BY_PREFIX } Ranking;

static uint64_t rank_of_number(SpValue number, Ranking ranking) {
    if (ranking == AS_FIXNUMS) {
        return (uint64_t)sp_fixnum_value(number) ^ SIGN_BIT;
    }
    /* Adding zero turns -0.0 into 0.0, which it equals. */
    double value = sp_fixnum_p(number) ? sp_fixnum_value(number) : sp_float_value(number) + 0.0;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

/* Whether it is a Float other than NaN, or a Fixnum that a Float holds exactly. */
static bool ranks_as_float(SpValue key) {
    return sp_fixnum_p(key) ? labs(sp_fixnum_value(key)) <= (int64_t)1 << 53
                            : sp_float_p(key) && !__builtin_isnan(sp_float_value(key));
}

static bool is_plain_string(SpValue key) { return sp_is_instance(key, SP_CLASS_ID(STRING)); }

static inline bool holds_for_all(const SpArray *keys, bool (*test)(SpValue)) {
    int64_t index = 0;
    while (index < keys->size && test(keys->items[index])) {
        index++;
    }
    return index == keys->size;
}

static Ranking ranking_of(const SpArray *keys) {
    return holds_for_all(keys, sp_fixnum_p)       ? AS_FIXNUMS
           : holds_for_all(keys, ranks_as_float)  ? AS_FLOATS
           : holds_for_all(keys, is_plain_string) ? BY_PREFIX
                                                  : UNRANKED;
}

/* ---- Strings are ranked by their first eight bytes, and only ties are compared in full ---- */

static uint64_t rank_of_prefix(const SpString *string) {
    uint64_t prefix = 0;
    sp_copy_bytes((uint8_t *)&prefix, string->bytes, string->size < 8 ? string->size : 8);
    return __builtin_bswap64(prefix);
}

/* Takes pairs of a rank and an index, in order, and leaves pairs of a key and an item. */
static void settle_ties(Pair *pairs, Pair *scratch, const SpArray *array, const SpArray *keys) {
    Sorter sorter = {.scratch = scratch};
    for (int64_t start = 0, end = 0; start < keys->size; start = end) {
        for (uint64_t rank = pairs[start].key; end < keys->size && pairs[end].key == rank; end++) {
            pairs[end] = (Pair){keys->items[pairs[end].item], array->items[pairs[end].item]};
        }
        merge_sort(&sorter, pairs + start, end - start);
    }
}

/* ---- Choosing a sort ---- */

static void fill_pairs(Pair *pairs, const SpArray *array, const SpArray *keys, Ranking ranking) {
    for (int64_t index = 0; index < keys->size; index++) {
        SpValue key = keys->items[index];
        if (ranking == BY_PREFIX) {
            pairs[index] = (Pair){rank_of_prefix((SpString *)key), index};
        } else {
            key = ranking == UNRANKED ? key : rank_of_number(key, ranking);
            pairs[index] = (Pair){key, array->items[index]};
        }
    }
}

static bool has_ties(const Pair *sorted, int64_t count) {
    int64_t index = 1;
    while (index < count && sorted[index - 1].key != sorted[index].key) {
        index++;
    }
    return index < count;
}

Bool sp_array_plain_sort_by(Array array, Array keys) {
    int64_t count = array->size;
    if (count < 2) {
        return true;
    }
    sp_array_unshare(array);
    Pair on_stack[2 * MAX_ON_STACK];
    Pair *area =
        count <= MAX_ON_STACK ? on_stack : sp_allocate_buffer(2 * count * sizeof *area, NULL);
    if (area == NULL) {
        sp_out_of_memory();
    }
    Ranking ranking = ranking_of(keys);
    Sorter sorter = {.keys_are_ranks = ranking != UNRANKED, .scratch = area + count};
    fill_pairs(area, array, keys, ranking);

    Pair *sorted = area;
    if (sorter.keys_are_ranks && count >= MIN_RADIX_SORT) {
        sorted = radix_sort(area, sorter.scratch, count);
    } else {
        merge_sort(&sorter, area, count);
    }
    if (ranking == BY_PREFIX) {
        settle_ties(sorted, sorted == area ? sorter.scratch : area, array, keys);
    } else if (ranking != UNRANKED && array != keys && count > SP_MAX_STABLE_INTROSORT &&
               has_ties(sorted, count)) {
        fill_pairs(sorted, array, keys, ranking);
        sp_introsort(sorted, count);
    }
    for (int64_t index = 0; index < count && !sorter.needs_ruby; index++) {
        array->items[index] = sorted[index].item;
    }
    sp_abandon_buffer(area);
    return !sorter.needs_ruby;
}

Bool sp_array_plain_sort(Array array) { return sp_array_plain_sort_by(array, array); }
