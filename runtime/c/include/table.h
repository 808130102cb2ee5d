/* Containers for the runtime's own records. They live outside the heap, and start as zeros. */
#ifndef SPINEL_TABLE_H
#define SPINEL_TABLE_H

#include "value.h"

/* As realloc and calloc, but they end the program when memory runs out. */
void *sp_resize(void *memory, size_t bytes);
void *sp_zeros(size_t bytes);

/* Says that this memory is about to be written. That is faster than a fault for each page. */
void sp_prefault(void *memory, size_t bytes);

typedef struct SpList {
    uint64_t *items;
    uint32_t count;
    uint32_t capacity;
} SpList;

void sp_list_grow(SpList *list);
void sp_list_insert(SpList *list, uint32_t index, uint64_t item);
/* The index of the first `item`, or -1. */
int64_t sp_list_find(const SpList *list, uint64_t item);
void sp_list_free(SpList *list);

static inline void sp_list_push(SpList *list, uint64_t item) {
    if (list->count == list->capacity) {
        sp_list_grow(list);
    }
    list->items[list->count++] = item;
}

/* A key of zero marks a deleted entry. */
typedef struct SpEntry {
    uint64_t key;
    uint64_t value;
} SpEntry;

/* An insertion-ordered map from nonzero words to nonzero words. */
typedef struct SpTable {
    SpEntry *entries;
    uint32_t used;
    uint32_t capacity;
} SpTable;

/* NULL for a missing key. Adding to the table moves its entries. */
SpEntry *sp_table_find(const SpTable *table, uint64_t key);
/* These two give zero for a missing key. */
uint64_t sp_table_get(const SpTable *table, uint64_t key);
uint64_t sp_table_delete(SpTable *table, uint64_t key);
void sp_table_set(SpTable *table, uint64_t key, uint64_t value);
void sp_table_free(SpTable *table);

/* As sp_table_find, but tries the position that the key last had in some table, and updates it. */
static inline SpEntry *sp_table_find_near(const SpTable *table, uint64_t key, uint32_t *position) {
    if (*position < table->used && table->entries[*position].key == key) {
        return &table->entries[*position];
    }
    SpEntry *entry = sp_table_find(table, key);
    *position = entry == NULL ? *position : entry - table->entries;
    return entry;
}

/* The body may delete from the table, but not add to it. */
#define SP_EACH_ENTRY(entry, table)                                           \
    for (SpEntry *entry = (table)->entries;                                   \
         entry != NULL && entry != (table)->entries + (table)->used; entry++) \
        if (entry->key != 0)

#endif
