/* What the sorts share. */
#ifndef SPINEL_SORT_H
#define SPINEL_SORT_H

#include "collections.h"

typedef struct SpSortPair {
    /* A value, or for numbers, a rank that orders as they do. */
    uint64_t key;
    SpValue item;
} SpSortPair;

/* Up to this many pairs, sp_introsort is stable. */
enum { SP_MAX_STABLE_INTROSORT = 16 };

/* Sorts by ranks, and leaves equal ones in the order that CRuby's sort_by does. */
void sp_introsort(SpSortPair *pairs, int64_t count);

#endif
