/* The unstable sort that CRuby uses for keys that are all numbers. Programs print ties in the order
 * that it gives, so each choice here, of pivot, cut-off and recursion, has to be CRuby's. */
#include "sort.h"

typedef SpSortPair Pair;

static inline void swap(Pair *left, Pair *right) {
    Pair held = *left;
    *left = *right;
    *right = held;
}

static void insertion_sort(Pair *pairs, int64_t count) {
    for (int64_t next = 1; next < count; next++) {
        Pair moving = pairs[next];
        int64_t place = next;
        for (; place > 0 && moving.key < pairs[place - 1].key; place--) {
            pairs[place] = pairs[place - 1];
        }
        pairs[place] = moving;
    }
}

static void sift_down(Pair *heap, int64_t parent, int64_t count) {
    for (int64_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && heap[child].key < heap[child + 1].key;
        if (heap[parent].key >= heap[child].key) {
            return;
        }
        swap(&heap[parent], &heap[child]);
    }
}

static void heap_sort(Pair *pairs, int64_t count) {
    for (int64_t parent = count / 2; parent-- > 0;) {
        sift_down(pairs, parent, count);
    }
    while (--count > 0) {
        swap(&pairs[0], &pairs[count]);
        sift_down(pairs, 0, count);
    }
}

static uint64_t median(uint64_t first, uint64_t second, uint64_t third) {
    uint64_t low = first < second ? first : second, high = first < second ? second : first;
    return third < low ? low : third > high ? high : third;
}

static void quick_sort(Pair *pairs, int64_t count, int depth_left) {
    if (count <= SP_MAX_STABLE_INTROSORT) {
        insertion_sort(pairs, count);
        return;
    }
    if (depth_left == 0) {
        heap_sort(pairs, count);
        return;
    }
    uint64_t pivot = median(pairs[0].key, pairs[count / 2].key, pairs[count - 1].key);
    int64_t low = 0, high = count - 1;
    while (low <= high) {
        while (pairs[low].key < pivot) {
            low++;
        }
        while (pivot < pairs[high].key) {
            high--;
        }
        if (low <= high) {
            swap(&pairs[low++], &pairs[high--]);
        }
    }
    /* The two parts may share the item between them. */
    quick_sort(pairs + high + 1, count - high - 1, depth_left - 1);
    quick_sort(pairs, low, depth_left - 1);
}

void sp_introsort(Pair *pairs, int64_t count) {
    int64_t in_order = 1;
    while (in_order < count && pairs[in_order - 1].key <= pairs[in_order].key) {
        in_order++;
    }
    if (in_order < count) {
        quick_sort(pairs, count, 2 * (63 - __builtin_clzll(count)));
    }
}
