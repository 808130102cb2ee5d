/* Lists and ordered tables of words. A table that is too long to search has an open-addressed
 * index after its entries, which holds one more than each entry's position. */
#include "table.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "runtime.h"

enum { FIRST_CAPACITY = 4, LONGEST_UNINDEXED = 8 };

static void *granted(void *memory) {
    if (memory == NULL) {
        sp_out_of_memory();
    }
    return memory;
}

void *sp_resize(void *memory, size_t bytes) { return granted(realloc(memory, bytes)); }

void *sp_zeros(size_t bytes) { return granted(calloc(1, bytes)); }

void sp_prefault(void *memory, size_t bytes) {
    enum { SYSTEM_PAGE_BYTES = 4096 };
    size_t excess = (uintptr_t)memory % SYSTEM_PAGE_BYTES;
    madvise((uint8_t *)memory - excess, bytes + excess, MADV_POPULATE_WRITE);
}

void sp_list_grow(SpList *list) {
    list->capacity = list->capacity == 0 ? FIRST_CAPACITY : list->capacity * 2;
    list->items = sp_resize(list->items, list->capacity * sizeof *list->items);
}

void sp_list_insert(SpList *list, uint32_t index, uint64_t item) {
    size_t following = list->count - index;
    sp_list_push(list, item);
    memmove(list->items + index + 1, list->items + index, following * sizeof item);
    list->items[index] = item;
}

int64_t sp_list_find(const SpList *list, uint64_t item) {
    for (uint32_t index = 0; index < list->count; index++) {
        if (list->items[index] == item) {
            return index;
        }
    }
    return -1;
}

void sp_list_free(SpList *list) {
    free(list->items);
    *list = (SpList){0};
}

static bool is_indexed(const SpTable *table) { return table->capacity > LONGEST_UNINDEXED; }

/* The place in the index that leads to `key`, or the empty one where it would go. */
static uint32_t *probe(const SpTable *table, uint64_t key) {
    uint32_t *index = (uint32_t *)(table->entries + table->capacity);
    uint32_t mask = table->capacity * 2 - 1;
    uint32_t place = (key * 0x9e3779b97f4a7c15) >> (32 + __builtin_clz(mask));
    while (index[place] != 0 && table->entries[index[place] - 1].key != key) {
        place = (place + 1) & mask;
    }
    return &index[place];
}

SpEntry *sp_table_find(const SpTable *table, uint64_t key) {
    if (is_indexed(table)) {
        uint32_t position = *probe(table, key);
        return position == 0 ? NULL : &table->entries[position - 1];
    }
    for (uint32_t position = 0; position < table->used; position++) {
        if (table->entries[position].key == key) {
            return &table->entries[position];
        }
    }
    return NULL;
}

static void append(SpTable *table, SpEntry entry) {
    table->entries[table->used++] = entry;
    if (is_indexed(table)) {
        *probe(table, entry.key) = table->used;
    }
}

/* Drops deleted entries, and leaves at least half of the table free. */
static void rebuild(SpTable *table) {
    uint32_t live = 0;
    SP_EACH_ENTRY(entry, table) {
        live++;
    }
    SpTable rebuilt = {.capacity = FIRST_CAPACITY};
    while (rebuilt.capacity < live * 2) {
        rebuilt.capacity *= 2;
    }
    size_t index_bytes = is_indexed(&rebuilt) ? 2 * sizeof(uint32_t) : 0;
    rebuilt.entries = sp_zeros(rebuilt.capacity * (sizeof(SpEntry) + index_bytes));
    SP_EACH_ENTRY(entry, table) {
        append(&rebuilt, *entry);
    }
    free(table->entries);
    *table = rebuilt;
}

uint64_t sp_table_get(const SpTable *table, uint64_t key) {
    SpEntry *entry = sp_table_find(table, key);
    return entry == NULL ? 0 : entry->value;
}

void sp_table_set(SpTable *table, uint64_t key, uint64_t value) {
    SpEntry *entry = sp_table_find(table, key);
    if (entry != NULL) {
        entry->value = value;
        return;
    }
    if (table->used == table->capacity) {
        rebuild(table);
    }
    append(table, (SpEntry){key, value});
}

uint64_t sp_table_delete(SpTable *table, uint64_t key) {
    SpEntry *entry = sp_table_find(table, key);
    if (entry == NULL) {
        return 0;
    }
    entry->key = 0;
    return entry->value;
}

void sp_table_free(SpTable *table) {
    free(table->entries);
    *table = (SpTable){0};
}
