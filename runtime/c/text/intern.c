/* The table of frozen Strings that literals and String#-@ share. It does not keep them alive. */
#include "text.h"

#include "../model/model.h"
#include "table.h"

static SpTable strings_by_hash;

static uint64_t key_of(SpString *string) {
    return (sp_hash_bytes(string->bytes, string->size) ^ (uint64_t)sp_encoding_of(string) << 1) | 1;
}

Any sp_string_deduplicate(String string) {
    uint64_t key = key_of(string);
    SpString *known = (SpString *)sp_table_get(&strings_by_hash, key);
    if (known && sp_encoding_of(known) == sp_encoding_of(string) &&
        sp_string_equal(known, string)) {
        return (SpValue)known;
    }
    SpString *frozen = (SpString *)sp_string_frozen_copy(string);
    /* The rare String whose whole hash is another's stays out. */
    if (known == NULL) {
        frozen->header.flags |= SP_FLAG_INTERNED;
        sp_release_when_dead(&frozen->header);
        sp_table_set(&strings_by_hash, key, (uint64_t)frozen);
    }
    return (SpValue)frozen;
}

void sp_forget_interned(SpString *string) { sp_table_delete(&strings_by_hash, key_of(string)); }

SpValue sp_frozen_literal(const uint8_t *bytes, uint64_t size, uint64_t encoding) {
    SpString *string = (SpString *)sp_string_literal(bytes, size, encoding);
    string->header.flags |= SP_FLAG_FROZEN;
    sp_scan_code_range(string);
    return sp_string_deduplicate(string);
}
