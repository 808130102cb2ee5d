/* Counts the events of a program that `spinel record` has built. */
#include "model.h"

/* From an event's number and a class id, in the two halves of a word, to a count. */
static SpTable counts;
/* Where in that table each event was last counted. */
static SpList positions;

Void sp_record_event(Int number, Any receiver) {
    while (positions.count <= number) {
        sp_list_push(&positions, 0);
    }
    uint64_t key = (uint64_t)number << 32 | sp_class_id_of(receiver);
    uint64_t *position = &positions.items[number];
    if (*position < counts.used && counts.entries[*position].key == key) {
        counts.entries[*position].value++;
        return;
    }
    sp_table_set(&counts, key, sp_table_get(&counts, key) + 1);
    *position = sp_table_find(&counts, key) - counts.entries;
}

Array sp_recorded_events(void) {
    SpArray *events = sp_new_array(counts.used);
    SP_EACH_ENTRY(entry, &counts) {
        const SpModule *klass = sp_module_of_id((uint32_t)entry->key);
        SpValue fields[] = {sp_fixnum(entry->key >> 32), klass == NULL ? SP_NIL : (SpValue)klass,
                            sp_fixnum(entry->value)};
        sp_array_push(events, sp_array_of(fields, sizeof fields / sizeof *fields));
    }
    return events;
}
