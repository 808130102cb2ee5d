/* SPINEL_ALLOC_REPORT=FILE counts allocations by their Ruby stack, and at exit writes them there
 * as folded stacks. While it is set, every run holds one cell, so every allocation comes here. */
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "../model/model.h"
#include "memory.h"

enum { DEPTH = 48, BUCKETS = 1 << 14 };

typedef struct Tally {
    struct Tally *next;
    uint32_t addresses[DEPTH];
    uint64_t count;
    uint64_t bytes;
} Tally;

static Tally **buckets;
static const char *report_path;
/* The root of a tree of `tsearch`, which holds one copy of each stack's text. */
static void *stack_texts;

void sp_count_allocation(size_t bytes) {
    uint32_t addresses[DEPTH];
    sp_copy_return_addresses(addresses, DEPTH);
    Tally **link = &buckets[sp_hash_bytes((uint8_t *)addresses, sizeof addresses) % BUCKETS];
    while (*link != NULL && memcmp((*link)->addresses, addresses, sizeof addresses) != 0) {
        link = &(*link)->next;
    }
    if (*link == NULL) {
        *link = sp_zeros(sizeof **link);
        memcpy((*link)->addresses, addresses, sizeof addresses);
    }
    (*link)->count++;
    (*link)->bytes += bytes;
}

/* Outermost first. */
static void print_place(FILE *file, const SpPlace *place) {
    if (place == NULL) {
        return;
    }
    print_place(file, place->inlined_at);
    SpText name = place->body->name->text;
    SpText path = place->body->path->text;
    fprintf(file, ";%s%.*s", place->body->kind == SP_BODY_BLOCK ? "block in " : "", (int)name.size,
            name.bytes);
    if (!(place->body->flags & SP_BODY_CORE)) {
        fprintf(file, " (%.*s:%lu)", (int)path.size, path.bytes, place->line);
    }
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(left, right);
}

/* Adds the tally to the count of its stack's text. Several addresses may have one Ruby place. */
static void add_to_stack(SpTable *counts, const Tally *tally) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs("ruby", stream);
    for (size_t index = DEPTH; index-- > 0;) {
        print_place(stream, sp_place_of(tally->addresses[index]));
    }
    fclose(stream);
    char *known = *(char **)tsearch(text, &stack_texts, compare_texts);
    if (known != text) {
        free(text);
    }
    sp_table_set(counts, (uint64_t)known, sp_table_get(counts, (uint64_t)known) + tally->count);
}

static void write_report(void) {
    FILE *file = fopen(report_path, "w");
    if (file == NULL) {
        perror(report_path);
        return;
    }
    SpTable counts = {0};
    uint64_t count = 0;
    uint64_t bytes = 0;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        for (const Tally *tally = buckets[bucket]; tally != NULL; tally = tally->next) {
            add_to_stack(&counts, tally);
            count += tally->count;
            bytes += tally->bytes;
        }
    }
    SP_EACH_ENTRY(entry, &counts) {
        fprintf(file, "%s %lu\n", (const char *)entry->key, entry->value);
    }
    fprintf(file, "# %lu allocations, %lu bytes.\n", count, bytes);
    fclose(file);
}

void sp_start_allocation_report(void) {
    report_path = getenv("SPINEL_ALLOC_REPORT");
    if (report_path != NULL && *report_path != '\0') {
        buckets = sp_zeros(BUCKETS * sizeof *buckets);
        sp_stop_allocation();
        sp_heap.is_counted = true;
        atexit(write_report);
    }
}
