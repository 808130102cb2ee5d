/* Counts the events of a program that `spinel record` has built. */
#include "model.h"

/* From an event's number and a class id, in the two halves of a word, to a count. */
static SpTable counts;

Void sp_record_event(Int number, Any receiver) {
    uint64_t key = (uint64_t)number << 32 | sp_class_id_of(receiver);
    SpEntry *entry = sp_table_find(&counts, key);
    if (entry == NULL) {
        sp_table_set(&counts, key, 1);
    } else {
        entry->value++;
    }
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
