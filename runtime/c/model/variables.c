/* Instance variables.
 *
 * A class gives each name a slot when one of its instances first sets it. A variable goes to the
 * object's extras if the object is too small for that slot, or has no slots. Slot order is
 * usually the order of assignment; where it is not, the header or else the extras record the
 * order. Hidden variables, whose names have no `@`, are never listed, so theirs does not matter. */
#include "model.h"

static bool is_listed(SpValue name) {
    SpText text = sp_symbol_text(name);
    return text.size > 0 && text.bytes[0] == '@';
}

static const SpEntry *slot_names(const SpObject *object) {
    return sp_lookup_class((SpValue)object)->real->slots.entries;
}

void sp_add_slot(SpModule *klass, SpValue name) {
    if (klass->slots.used < SP_MOST_SLOTS) {
        sp_table_set(&klass->slots, name, klass->slots.used + 1);
    }
}

/* The variable's slot, or -1 if this object has none for it. */
static int64_t slot_in(SpValue object, SpValue name) {
    if (!sp_has_kind(object, SP_KIND_OBJECT)) {
        return -1;
    }
    int64_t slot = sp_slot_of(sp_lookup_class(object), name);
    return slot < sp_header(object)->first ? slot : -1;
}

/* Where the variables with no slot are, or NULL if there are none. */
static SpTable *overflow_of(SpValue object) {
    if (sp_has_kind(object, SP_KIND_MODULE)) {
        return &sp_module(object)->variables;
    }
    SpExtras *extras = sp_pointer_p(object) ? sp_extras(sp_header(object)) : NULL;
    return extras == NULL ? NULL : &extras->variables;
}

static SpTable *ensure_overflow(SpValue object) {
    SpTable *overflow = overflow_of(object);
    return overflow != NULL ? overflow : &sp_ensure_extras(sp_header(object))->variables;
}

static SpValue overflow_variable(SpValue object, SpValue name) {
    const SpTable *overflow = overflow_of(object);
    return overflow == NULL ? SP_NONE : sp_table_get(overflow, name);
}

SpValue sp_read_variable(SpValue object, SpValue name) {
    int64_t slot = slot_in(object, name);
    return slot >= 0 ? ((SpObject *)object)->slots[slot] : overflow_variable(object, name);
}

static bool is_order_recorded(const SpObject *object) {
    return object->header.second == SP_MOST_SLOTS && (object->header.flags & SP_FLAG_EXTRAS);
}

/* From now on every first store into a slot comes to this file. */
static void start_recording_order(SpObject *object) {
    if (is_order_recorded(object)) {
        return;
    }
    SpTable *order = ensure_overflow((SpValue)object);
    uint8_t slots[SP_MOST_SLOTS];
    for (int index = 0, count = sp_slots_in_order(object, slots); index < count; index++) {
        sp_table_set(order, slot_names(object)[slots[index]].key, SP_UNDEFINED);
    }
    object->header.flags &= ~SP_FLAG_REORDERED;
    object->header.second = SP_MOST_SLOTS;
}

static bool has_listed_variable_after(const SpObject *object, int64_t slot) {
    while (++slot < object->header.first) {
        if (object->slots[slot] != SP_NONE && is_listed(slot_names(object)[slot].key)) {
            return true;
        }
    }
    return false;
}

static void note_first_store(SpObject *object, int64_t slot, SpValue name) {
    bool is_reordered = object->header.flags & SP_FLAG_REORDERED;
    if (!is_reordered && slot >= object->header.second) {
        object->header.second = slot + 1;
        return;
    }
    bool is_recorded = is_order_recorded(object);
    if (!is_listed(name) ||
        !(is_reordered || is_recorded || has_listed_variable_after(object, slot))) {
        return;
    }
    if (is_recorded || !sp_append_to_order(object, slot)) {
        start_recording_order(object);
        sp_table_set(overflow_of((SpValue)object), name, SP_UNDEFINED);
    }
}

void sp_store_in_slot(SpObject *object, int64_t slot, SpValue name, SpValue value) {
    if (object->slots[slot] == SP_NONE) {
        note_first_store(object, slot, name);
    }
    object->slots[slot] = value;
    sp_write_barrier(&object->header, value);
}

Void sp_variable_put(Any object, Symbol name, Any value) {
    bool has_slots = sp_has_kind(object, SP_KIND_OBJECT);
    if (has_slots && sp_slot_of(sp_lookup_class(object), name) < 0) {
        sp_add_slot(sp_lookup_class(object)->real, name);
    }
    int64_t slot = slot_in(object, name);
    if (slot >= 0) {
        sp_store_in_slot((SpObject *)object, slot, name, value);
        return;
    }
    if (has_slots && is_listed(name)) {
        start_recording_order((SpObject *)object);
    }
    sp_table_set(ensure_overflow(object), name, value);
    sp_write_barrier(sp_header(object), value);
}

SpValue sp_write_variable(SpValue object, SpValue name, SpValue value) {
    if (sp_is_frozen(object)) {
        return sp_raise_frozen(object);
    }
    sp_variable_put(object, name, value);
    return value;
}

/* Generated code reads the slot at `offset` bytes itself if the class id matches and the object has
 * more than `index` slots. It is filled for SP_KIND_OBJECT only. */
typedef struct __attribute__((may_alias)) SiteCache {
    uint64_t class_id;
    uint64_t index;
    uint64_t offset;
} SiteCache;

static inline SiteCache *cache_of(SpSite *site) { return (SiteCache *)site->cache; }

static inline bool is_hit(SpValue object, const SiteCache *cache) {
    return sp_pointer_p(object) && sp_header(object)->class_id == cache->class_id &&
           cache->index < sp_header(object)->first;
}

static void fill(SpSite *site, SpValue object) {
    if (!sp_has_kind(object, SP_KIND_OBJECT)) {
        return;
    }
    int64_t slot = sp_slot_near(sp_lookup_class(object), sp_site_name(site), cache_of(site)->index);
    if (slot >= 0) {
        *cache_of(site) = (SiteCache){.class_id = sp_header(object)->class_id,
                                      .index = slot,
                                      .offset = offsetof(SpObject, slots) + slot * sizeof(SpValue)};
    }
}

/* Whether the site has the object's slot, once it has been filled if need be. */
static inline bool finds_slot(SpSite *site, SpValue object) {
    if (!is_hit(object, cache_of(site))) {
        fill(site, object);
    }
    return is_hit(object, cache_of(site));
}

Any sp_variable_get(Any object, Symbol name) {
    SpValue value = sp_read_variable(object, name);
    return value == SP_NONE ? SP_NIL : value;
}

/* A site that has only seen modules remembers a position in their tables instead of a slot. */
static SpEntry *module_entry(SpModule *module, SpSite *site) {
    SiteCache *cache = cache_of(site);
    uint32_t position = cache->index;
    SpEntry *entry = sp_table_find_near(&module->variables, sp_site_name(site), &position);
    if (cache->class_id == 0) {
        cache->index = position;
    }
    return entry;
}

SpValue sp_ivar_get(SpValue object, SpSite *site) {
    if (sp_has_kind(object, SP_KIND_MODULE)) {
        const SpEntry *entry = module_entry(sp_module(object), site);
        return entry == NULL ? SP_NIL : entry->value;
    }
    return finds_slot(site, object) ? sp_slot_at(object, cache_of(site)->index)
                                    : overflow_variable(object, sp_site_name(site)) ?: SP_NIL;
}

SpValue sp_ivar_set(SpValue object, SpValue value, SpSite *site) {
    bool is_module = sp_has_kind(object, SP_KIND_MODULE);
    SpEntry *entry = is_module ? module_entry(sp_module(object), site) : NULL;
    if (entry != NULL && !(sp_header(object)->flags & SP_FLAG_FROZEN)) {
        entry->value = value;
        sp_write_barrier(sp_header(object), value);
        return value;
    }
    if (finds_slot(site, object) && !(sp_header(object)->flags & SP_FLAG_FROZEN)) {
        sp_store_in_slot((SpObject *)object, cache_of(site)->index, sp_site_name(site), value);
        return value;
    }
    return sp_write_variable(object, sp_site_name(site), value);
}

Bool sp_is_ivar_defined(Any object, Symbol name) {
    return sp_read_variable(object, name) != SP_NONE;
}

Void sp_variable_remove(Any object, Symbol name) {
    int64_t slot = slot_in(object, name);
    if (slot >= 0) {
        ((SpObject *)object)->slots[slot] = SP_NONE;
    }
    if (overflow_of(object) != NULL) {
        sp_table_delete(overflow_of(object), name);
    }
}

static SpArray *names_in_order(SpValue object, bool includes_hidden) {
    SpArray *names = sp_new_array(4);
    const SpTable none = {0};
    const SpTable *overflow = overflow_of(object) == NULL ? &none : overflow_of(object);
    SP_EACH_ENTRY(entry, overflow) {
        if (includes_hidden || is_listed(entry->key)) {
            sp_array_push(names, entry->key);
        }
    }
    const SpObject *holder = (SpObject *)object;
    uint8_t slots[SP_MOST_SLOTS];
    int count = sp_has_kind(object, SP_KIND_OBJECT) ? sp_slots_in_order(holder, slots) : 0;
    for (int index = 0; index < count; index++) {
        SpValue name = slot_names(holder)[slots[index]].key;
        if ((includes_hidden || is_listed(name)) && sp_table_get(overflow, name) == SP_NONE) {
            sp_array_push(names, name);
        }
    }
    return names;
}

Array sp_variable_names(Any object) { return names_in_order(object, false); }

Bool sp_is_hiding_variables(Any object) {
    return sp_has_kind(object, SP_KIND_DATA) ||
           names_in_order(object, true)->size > names_in_order(object, false)->size;
}

/* The common case: all of the source's variables are in slots that the new target has too. */
static bool copy_slots(SpObject *target, const SpObject *source) {
    bool is_plain = source->header.kind == SP_KIND_OBJECT &&
                    !(source->header.flags & SP_FLAG_EXTRAS) &&
                    sp_class_of((SpValue)source) == sp_class_of((SpValue)target);
    uint8_t reordered = source->header.flags & SP_FLAG_REORDERED;
    uint8_t count = reordered ? source->header.first : source->header.second;
    if (!is_plain || target->header.second != 0 || count > target->header.first) {
        return false;
    }
    memcpy(target->slots, source->slots, count * sizeof(SpValue));
    target->header.flags |= reordered;
    target->header.second = source->header.second;
    sp_touch(&target->header);
    return true;
}

Void sp_copy_variables(Any target, Any source) {
    bool has_none = !sp_has_kind(source, SP_KIND_OBJECT) && overflow_of(source) == NULL;
    if (has_none || copy_slots((SpObject *)target, (SpObject *)source)) {
        return;
    }
    SpArray *names = names_in_order(source, true);
    for (int64_t index = 0; index < names->size; index++) {
        sp_variable_put(target, names->items[index], sp_read_variable(source, names->items[index]));
    }
}

/* ---- The members of a Struct, by position. Those past the last slot overflow by name. ---- */

Void sp_reserve_slots(Any klass, Array names) {
    SpModule *module = sp_module(klass);
    for (int64_t index = 0; index < names->size; index++) {
        sp_add_slot(module, names->items[index]);
    }
    module->reserved_slots = module->slots.used;
    if (names->size > SP_MOST_SLOTS) {
        SpValue copy = sp_array_of(names->items, names->size);
        sp_variable_put(klass, SP_SYMBOL("reserved_names"), copy);
    }
}

static SpValue reserved_name(SpValue object, int64_t index) {
    SpModule *klass = sp_lookup_class(object);
    while (sp_read_variable((SpValue)klass, SP_SYMBOL("reserved_names")) == SP_NONE) {
        klass = klass->superclass;
    }
    return ((SpArray *)sp_read_variable((SpValue)klass, SP_SYMBOL("reserved_names")))->items[index];
}

Any sp_slot_at(Any object, Int index) {
    if (index >= SP_MOST_SLOTS) {
        return sp_variable_get(object, reserved_name(object, index));
    }
    SpValue value = ((SpObject *)object)->slots[index];
    return value == SP_NONE ? SP_NIL : value;
}

Void sp_slot_put(Any object, Int index, Any value) {
    if (index >= SP_MOST_SLOTS) {
        sp_variable_put(object, reserved_name(object, index), value);
        return;
    }
    SpObject *holder = (SpObject *)object;
    holder->slots[index] = value;
    if (index >= holder->header.second) {
        holder->header.second = index + 1;
    }
    sp_write_barrier(&holder->header, value);
}

Void sp_fill_slots(Any object, Array values) {
    for (int64_t index = 0; index < values->size; index++) {
        sp_slot_put(object, index, values->items[index]);
    }
}
