/* The Hash table: entries in insertion order, and for more than a few, an open-addressed index.
 *
 * A deleted entry stays as a gap until the table is rebuilt, which only an insertion does. So
 * indices hold still during an iteration. */
#include "collections.h"

#define FLAG_BY_IDENTITY (SP_FLAG_KIND << 1)
#define FLAG_DEFAULT_IS_PROC (SP_FLAG_KIND << 2)

enum { INLINE_CAPACITY = 4, MAX_UNINDEXED = 8, NOT_FOUND = -1, ASK_RUBY = -2 };

#define MAX_CAPACITY ((uint32_t)1 << 30)

typedef struct Entry {
    /* SP_NONE in a gap. */
    SpValue key;
    SpValue value;
    int64_t code;
} Entry;

struct SpHash {
    SpHeader header;
    /* Inside this cell, or in a buffer. Past MAX_UNINDEXED, the capacity is a power of two and
     * twice as many slots follow the entries. A slot is 0, or an entry's index plus one; the bits
     * above that are its tag. */
    Entry *entries;
    uint32_t capacity;
    /* The entries from `first` up to `end` may be live; `count` of them are. */
    uint32_t first;
    uint32_t end;
    uint32_t count;
    uint32_t iterations;
    /* The entry that the last search for a String found. */
    uint32_t recent;
    SpValue fallback;
    Entry inline_entries[];
};

static inline bool is_indexed(const SpHash *hash) { return hash->capacity > MAX_UNINDEXED; }
static inline uint32_t *slots_of(const SpHash *hash) {
    return (uint32_t *)(hash->entries + hash->capacity);
}

/* A walk along the slots that may lead to an entry of some code. Tags spare it most visits to
 * other entries, each of which would miss the cache in a large table. */
typedef struct Probe {
    uint32_t *slots;
    uint32_t mask;
    uint32_t tag;
    uint32_t position;
} Probe;

static inline Probe start_probe(const SpHash *hash, int64_t code) {
    /* A user's codes may differ in only a few bits. */
    uint32_t mixed = ((uint64_t)code * 0x9e3779b97f4a7c15) >> 32, mask = 2 * hash->capacity - 1;
    return (Probe){slots_of(hash), mask, mixed & ~mask, mixed & mask};
}

/* The index of the next entry with the right tag, or NOT_FOUND. */
static inline int64_t next_candidate(Probe *probe) {
    for (uint32_t slot; (slot = probe->slots[probe->position]) != 0;) {
        probe->position = (probe->position + 1) & probe->mask;
        if ((slot ^ probe->tag) <= probe->mask) {
            return (slot & probe->mask) - 1;
        }
    }
    return NOT_FOUND;
}

static size_t table_bytes(uint32_t capacity) {
    size_t slots = capacity > MAX_UNINDEXED ? 2 * (size_t)capacity : 0;
    return capacity * sizeof(Entry) + slots * sizeof(uint32_t);
}

static inline SpHash *new_hash(uint32_t class_id, uint32_t capacity) {
    SpHash *hash = sp_allocate_cell(sizeof *hash + table_bytes(capacity), class_id, SP_KIND_HASH);
    hash->entries = hash->inline_entries;
    hash->capacity = capacity;
    hash->first = hash->end = hash->count = 0;
    hash->iterations = 0;
    hash->recent = UINT32_MAX;
    hash->fallback = SP_NIL;
    return hash;
}

SpHash *sp_new_hash(uint32_t class_id) { return new_hash(class_id, INLINE_CAPACITY); }
Hash sp_hash_new(void) { return sp_new_hash(SP_CLASS_ID(HASH)); }

void sp_trace_hash(SpHash *hash) {
    if (hash->entries != hash->inline_entries) {
        sp_mark_buffer(hash->entries);
    }
    sp_mark(hash->fallback);
    for (uint32_t index = hash->first; index < hash->end; index++) {
        const Entry *entry = &hash->entries[index];
        if (sp_pointer_p(entry->key)) {
            sp_mark(entry->key);
        }
        if (sp_pointer_p(entry->value)) {
            sp_mark(entry->value);
        }
    }
}

/* ---- Finding ---- */

static inline bool compares_words(const SpHash *hash, SpValue key) {
    return !sp_pointer_p(key) || hash->header.flags & FLAG_BY_IDENTITY;
}

static inline int64_t find_word(const SpHash *hash, SpValue key) {
    if (!is_indexed(hash)) {
        for (uint32_t index = 0; index < hash->end; index++) {
            if (hash->entries[index].key == key) {
                return index;
            }
        }
        return NOT_FOUND;
    }
    Probe probe = start_probe(hash, sp_mix_word(key));
    int64_t index = next_candidate(&probe);
    while (index != NOT_FOUND && hash->entries[index].key != key) {
        index = next_candidate(&probe);
    }
    return index;
}

static inline bool is_plain_string(SpValue key) { return sp_is_instance(key, SP_CLASS_ID(STRING)); }

/* Both take any entry's key, a gap's too. */
static inline __attribute__((always_inline)) bool is_same_string(SpValue key, SpValue held) {
    return key == held || (held != SP_NONE && sp_has_kind(held, SP_KIND_STRING) &&
                           sp_same_text((SpString *)key, (SpString *)held));
}

static inline bool is_same_plain(SpValue key, SpValue held) {
    return held != SP_NONE && sp_plain_eql(key, held);
}

static inline __attribute__((always_inline)) int64_t find_coded(const SpHash *hash, SpValue key,
                                                                int64_t code,
                                                                bool (*is_same)(SpValue, SpValue)) {
    const Entry *entries = hash->entries;
    if (!is_indexed(hash)) {
        for (uint32_t index = 0; index < hash->end; index++) {
            if (entries[index].code == code && is_same(key, entries[index].key)) {
                return index;
            }
        }
        return NOT_FOUND;
    }
    Probe probe = start_probe(hash, code);
    int64_t index = next_candidate(&probe);
    while (index != NOT_FOUND &&
           !(entries[index].code == code && is_same(key, entries[index].key))) {
        index = next_candidate(&probe);
    }
    return index;
}

/* The index of an entry; or why there is none, and the key's code. */
typedef struct Search {
    int64_t index;
    int64_t code;
} Search;

/* `hash[key] += 1` looks for one String twice. This is only a hint, and is never followed. */
static SpValue recent_key;

static inline bool is_recent(const SpHash *hash, SpValue key) {
    return key == recent_key && hash->recent < hash->end &&
           is_same_string(key, hash->entries[hash->recent].key);
}

static Search search_string(SpHash *hash, SpValue key) {
    if (is_recent(hash, key)) {
        return (Search){hash->recent, 0};
    }
    int64_t code = sp_text_code((SpString *)key);
    int64_t index = find_coded(hash, key, code, is_same_string);
    hash->recent = (uint32_t)index;
    recent_key = key;
    return (Search){index, code};
}

static Search search_plain(const SpHash *hash, SpValue key) {
    int64_t code = sp_plain_code(key, 0);
    return (Search){code == SP_NEEDS_RUBY ? ASK_RUBY : find_coded(hash, key, code, is_same_plain),
                    code};
}

static inline Search search(SpHash *hash, SpValue key) {
    if (compares_words(hash, key)) {
        return (Search){find_word(hash, key), sp_mix_word(key)};
    }
    return is_plain_string(key) ? search_string(hash, key) : search_plain(hash, key);
}

static inline int64_t find(SpHash *hash, SpValue key) { return search(hash, key).index; }

Int sp_hash_find(Hash hash, Any key) { return find(hash, key); }

Any sp_hash_lookup(Hash hash, Any key) {
    int64_t index = find(hash, key);
    return index < 0 ? SP_UNDEFINED : hash->entries[index].value;
}

Bool sp_hash_needs_ruby(Hash hash, Any key) {
    return !compares_words(hash, key) && !sp_is_plain_key(key, 0);
}

Int sp_hash_next(Hash hash, Int after) {
    int64_t start = after < hash->first ? hash->first : after + 1;
    for (int64_t index = start; index < hash->end; index++) {
        if (hash->entries[index].key != SP_NONE) {
            return index;
        }
    }
    return NOT_FOUND;
}

/* Above the index, a candidate holds the number of slots that have been passed. */
Int sp_hash_candidate(Hash hash, Int code, Int after) {
    if (!is_indexed(hash)) {
        int64_t index = after < 0 ? after : (uint32_t)after;
        do {
            index = sp_hash_next(hash, index);
        } while (index != NOT_FOUND && hash->entries[index].code != code);
        return index;
    }
    Probe probe = start_probe(hash, code);
    uint32_t home = probe.position;
    probe.position = (home + (after < 0 ? 0 : after >> 32)) & probe.mask;
    for (int64_t index; (index = next_candidate(&probe)) != NOT_FOUND;) {
        if (hash->entries[index].code == code && hash->entries[index].key != SP_NONE) {
            return (int64_t)((probe.position - home) & probe.mask) << 32 | index;
        }
    }
    return NOT_FOUND;
}

/* ---- Adding ---- */

/* Adds an entry to a table with room for it. */
static inline void place(SpHash *hash, Entry entry) {
    hash->entries[hash->end++] = entry;
    hash->count++;
    if (!is_indexed(hash)) {
        return;
    }
    /* Taking over the slots of gaps keeps chains short when one key comes and goes. */
    Probe probe = start_probe(hash, entry.code);
    bool has_gaps = hash->count < hash->end;
    for (uint32_t slot; (slot = probe.slots[probe.position]) != 0;) {
        if (has_gaps && (slot ^ probe.tag) <= probe.mask &&
            hash->entries[(slot & probe.mask) - 1].key == SP_NONE) {
            break;
        }
        probe.position = (probe.position + 1) & probe.mask;
    }
    probe.slots[probe.position] = probe.tag | hash->end;
}

static Entry *new_table(uint32_t capacity) {
    Entry *table = capacity > MAX_CAPACITY ? NULL : sp_allocate_buffer(table_bytes(capacity), NULL);
    if (table == NULL) {
        sp_out_of_memory();
    }
    return table;
}

static uint32_t capacity_for(uint32_t count) {
    uint32_t capacity = MAX_UNINDEXED;
    while (capacity < count) {
        capacity *= 2;
    }
    return capacity;
}

/* Closes the gaps, in a table of this capacity. */
static void rebuild(SpHash *hash, uint32_t capacity) {
    const Entry *table = hash->entries, *old = table + hash->first, *old_end = table + hash->end;
    bool has_buffer = is_indexed(hash);
    bool stays = capacity == hash->capacity ||
                 (has_buffer && capacity > hash->capacity && capacity <= MAX_CAPACITY &&
                  sp_extend_buffer(table, table_bytes(capacity)) > 0);
    if (!stays) {
        hash->entries = new_table(capacity);
        sp_touch(&hash->header);
    }
    hash->capacity = capacity;
    hash->first = hash->end = hash->count = 0;
    memset(slots_of(hash), 0, table_bytes(capacity) - capacity * sizeof(Entry));
    for (; old < old_end; old++) {
        if (old->key != SP_NONE) {
            place(hash, *old);
        }
    }
    if (has_buffer && !stays) {
        sp_abandon_buffer(table);
    }
}

Hash sp_hash_with_capacity(Int count) {
    if (count <= MAX_UNINDEXED) {
        /* An even capacity fills the cell. */
        uint32_t capacity = count > INLINE_CAPACITY ? (count + 1) & ~1 : INLINE_CAPACITY;
        return new_hash(SP_CLASS_ID(HASH), capacity);
    }
    SpHash *hash = new_hash(SP_CLASS_ID(HASH), 0);
    rebuild(hash, capacity_for(count));
    return hash;
}

Void sp_hash_append(Hash hash, Any key, Any value, Int code) {
    if (hash->end == hash->capacity) {
        rebuild(hash, capacity_for(hash->count + hash->count / 2 + 1));
    }
    place(hash, (Entry){key, value, code});
    sp_write_barrier(&hash->header, key);
    sp_write_barrier(&hash->header, value);
}

Bool sp_hash_store(Hash hash, Any key, Any value) {
    Search found = search(hash, key);
    int64_t index = found.index;
    if (hash->header.flags & SP_FLAG_FROZEN) {
        return false;
    }
    if (index >= 0) {
        hash->entries[index].value = value;
        sp_write_barrier(&hash->header, value);
        return true;
    }
    if (index == ASK_RUBY || hash->iterations > 0) {
        return false;
    }
    if (!compares_words(hash, key) && is_plain_string(key) &&
        !(sp_header(key)->flags & SP_FLAG_FROZEN)) {
        key = (SpValue)sp_frozen_copy((SpString *)key);
    }
    sp_hash_append(hash, key, value, found.code);
    return true;
}

SpValue sp_keyword_hash(const SpValue *pairs, uint64_t count) {
    SpHash *hash = new_hash(SP_CLASS_ID(HASH), count < MAX_UNINDEXED ? count : MAX_UNINDEXED);
    for (const SpValue *pair = pairs; pair < pairs + 2 * count; pair += 2) {
        sp_hash_append(hash, pair[0], pair[1], sp_mix_word(pair[0]));
    }
    return (SpValue)hash;
}

/* ---- Entries ---- */

static inline bool has_entry(const SpHash *hash, int64_t index) {
    return (uint64_t)index < hash->end && hash->entries[index].key != SP_NONE;
}

Int sp_hash_size(Hash hash) { return hash->count; }
int64_t sp_hash_count(const SpHash *hash) { return hash->count; }

Any sp_hash_key_at(Hash hash, Int index) {
    return has_entry(hash, index) ? hash->entries[index].key : SP_NIL;
}

Any sp_hash_value_at(Hash hash, Int index) {
    return has_entry(hash, index) ? hash->entries[index].value : SP_NIL;
}

Void sp_hash_put_at(Hash hash, Int index, Any value) {
    if (has_entry(hash, index)) {
        hash->entries[index].value = value;
        sp_write_barrier(&hash->header, value);
    }
}

Void sp_hash_delete_at(Hash hash, Int index) {
    if (!has_entry(hash, index)) {
        return;
    }
    hash->entries[index].key = SP_NONE;
    hash->entries[index].value = SP_NIL;
    hash->count--;
    while (hash->first < hash->end && hash->entries[hash->first].key == SP_NONE) {
        hash->first++;
    }
}

SpValue sp_hash_symbol_get(SpHash *hash, SpValue key) {
    int64_t index = find_word(hash, key);
    return index < 0 ? SP_NONE : hash->entries[index].value;
}

SpValue sp_hash_symbol_take(SpHash *hash, SpValue key) {
    SpValue value = sp_hash_symbol_get(hash, key);
    sp_hash_delete_at(hash, find_word(hash, key));
    return value;
}

static inline SpArray *column(SpHash *hash, bool wants_keys) {
    SpArray *array = sp_new_array(hash->count);
    SpValue *next = array->items;
    const Entry *end = hash->entries + hash->end;
    for (const Entry *entry = hash->entries + hash->first; entry < end; entry++) {
        if (entry->key != SP_NONE) {
            *next++ = wants_keys ? entry->key : entry->value;
        }
    }
    array->size = hash->count;
    sp_touch(&array->header);
    return array;
}

Array sp_hash_keys(Hash hash) { return column(hash, true); }
Array sp_hash_values(Hash hash) { return column(hash, false); }

/* ---- Whole tables ---- */

Void sp_hash_clear(Hash hash) {
    hash->first = hash->end = hash->count = 0;
    if (is_indexed(hash)) {
        /* Dropping the index makes this quick however large the table was. */
        const Entry *table = hash->entries;
        hash->entries = new_table(MAX_UNINDEXED);
        hash->capacity = MAX_UNINDEXED;
        sp_touch(&hash->header);
        sp_abandon_buffer(table);
    }
}

Void sp_hash_shrink(Hash hash) {
    if (is_indexed(hash) && hash->count < hash->capacity / 4) {
        rebuild(hash, capacity_for(hash->count));
    }
}

static void set_flag(SpHash *hash, uint8_t flag, bool is_set) {
    hash->header.flags = is_set ? hash->header.flags | flag : hash->header.flags & ~flag;
}

Void sp_hash_replace(Hash hash, Hash other) {
    if (hash == other) {
        return;
    }
    set_flag(hash, FLAG_BY_IDENTITY, other->header.flags & FLAG_BY_IDENTITY);
    if (is_indexed(other) || is_indexed(hash) || other->end > hash->capacity) {
        hash->entries = new_table(other->capacity);
        hash->capacity = other->capacity;
    }
    memcpy(hash->entries, other->entries, other->end * sizeof(Entry));
    if (is_indexed(other)) {
        memcpy(slots_of(hash), slots_of(other), 2 * sizeof(uint32_t) * other->capacity);
    }
    hash->first = other->first;
    hash->end = other->end;
    hash->count = other->count;
    sp_touch(&hash->header);
}

Hash sp_hash_copy(Hash hash) {
    SpHash *copy =
        is_indexed(hash) ? new_hash(SP_CLASS_ID(HASH), 0) : sp_hash_with_capacity(hash->end);
    sp_hash_replace(copy, hash);
    return copy;
}

Hash sp_hash_copy_keys(Hash hash) { return sp_hash_copy(hash); }
SpHash *sp_hash_plain_copy(SpHash *hash) { return sp_hash_copy(hash); }

Void sp_hash_compare_by_identity(Hash hash) {
    set_flag(hash, FLAG_BY_IDENTITY, true);
    for (uint32_t index = hash->first; index < hash->end; index++) {
        hash->entries[index].code = sp_mix_word(hash->entries[index].key);
    }
    rebuild(hash, hash->capacity);
}

/* ---- Settings ---- */

Any sp_hash_default(Hash hash) {
    return hash->header.flags & FLAG_DEFAULT_IS_PROC ? SP_NIL : hash->fallback;
}

Any sp_hash_default_proc(Hash hash) {
    return hash->header.flags & FLAG_DEFAULT_IS_PROC ? hash->fallback : SP_NIL;
}

Void sp_hash_set_default(Hash hash, Any value) {
    set_flag(hash, FLAG_DEFAULT_IS_PROC, false);
    hash->fallback = value;
    sp_write_barrier(&hash->header, value);
}

Void sp_hash_set_default_proc(Hash hash, Any proc) {
    sp_hash_set_default(hash, proc);
    set_flag(hash, FLAG_DEFAULT_IS_PROC, proc != SP_NIL);
}

Bool sp_is_identity_hash(Hash hash) { return (hash->header.flags & FLAG_BY_IDENTITY) != 0; }

Bool sp_is_ruby2_keywords_hash(Hash hash) {
    return (hash->header.flags & SP_FLAG_RUBY2_KEYWORDS) != 0;
}

Void sp_hash_mark_ruby2_keywords(Hash hash) { set_flag(hash, SP_FLAG_RUBY2_KEYWORDS, true); }
Void sp_hash_begin_iteration(Hash hash) { hash->iterations++; }
Void sp_hash_end_iteration(Hash hash) { hash->iterations--; }
Bool sp_is_hash_iterating(Hash hash) { return hash->iterations > 0; }
