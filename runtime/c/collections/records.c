/* The members of Struct and Data classes, found from an instance in constant time; and records
 * and other objects as keys. */
#include <stdlib.h>

#include "../model/model.h"
#include "collections.h"

#include "../../primitives/modules.def"
#include "../../primitives/objects.def"
#include "../../primitives/records.def"

/* The class keeps `members` alive, and class ids are never reused. */
typedef struct Layout {
    SpArray *members;
    int64_t arity;
} Layout;

static Layout *layouts;
static uint32_t layout_count;

static __attribute__((noinline)) Layout *find_layout(SpValue record) {
    uint32_t class_id = sp_header(record)->class_id;
    if (class_id >= layout_count) {
        layouts = realloc(layouts, 2 * class_id * sizeof *layouts);
        if (layouts == NULL) {
            sp_out_of_memory();
        }
        memset(layouts + layout_count, 0, (2 * class_id - layout_count) * sizeof *layouts);
        layout_count = 2 * class_id;
    }
    /* Struct and Data themselves have an empty list, which ends the search. */
    SpValue klass = sp_class_of(record);
    while (sp_variable_get(klass, SP_SYMBOL("members")) == SP_NIL) {
        klass = sp_superclass(klass);
    }
    SpArray *members = (SpArray *)sp_variable_get(klass, SP_SYMBOL("members"));
    bool by_keyword = sp_truthy_p(sp_variable_get(klass, SP_SYMBOL("keyword_init")));
    layouts[class_id] = (Layout){members, by_keyword ? -1 : members->size};
    return &layouts[class_id];
}

static inline const Layout *layout_of(SpValue record) {
    uint32_t class_id = sp_header(record)->class_id;
    bool is_known = class_id < layout_count && layouts[class_id].members != NULL;
    return is_known ? &layouts[class_id] : find_layout(record);
}

Any sp_record_members(Any record) { return (SpValue)layout_of(record)->members; }
Int sp_record_arity(Any record) { return layout_of(record)->arity; }

Bool sp_record_fill_from(Any record, Hash keywords) {
    const SpArray *members = layout_of(record)->members;
    if (sp_hash_count(keywords) != members->size) {
        return false;
    }
    for (int64_t index = 0; index < members->size; index++) {
        SpValue value = sp_hash_symbol_get(keywords, members->items[index]);
        if (value == SP_NONE) {
            return false;
        }
        sp_slot_put(record, index, value);
    }
    return true;
}

/* Struct and Data are the classes that have a list of members and define `hash`. */
static bool is_record_hash(const SpMethod *hash) {
    static uint32_t last_serial = UINT32_MAX;
    static bool last_answer;
    if (hash->serial != last_serial) {
        last_serial = hash->serial;
        last_answer = sp_variable_get((SpValue)hash->origin, SP_SYMBOL("members")) != SP_NIL;
    }
    return last_answer;
}

SpKeyStyle sp_key_style(SpValue object) {
    const SpMethod *hash = sp_lookup(sp_lookup_class(object), SP_SYMBOL("hash")).method;
    if (hash == NULL || !hash->is_core || hash->original_name != SP_SYMBOL("hash")) {
        return SP_KEY_IN_RUBY;
    }
    if ((SpValue)hash->origin == sp_builtins[SP_BUILTIN_KERNEL]) {
        return SP_KEY_BY_IDENTITY;
    }
    bool by_members = is_record_hash(hash) && sp_has_core_method(object, SP_SYMBOL("eql?"));
    return by_members ? SP_KEY_BY_MEMBERS : SP_KEY_IN_RUBY;
}

/* As Core::Record.combined_hash. */
int64_t sp_record_code(SpValue record, int depth) {
    int64_t code = sp_mix_word(sp_class_of(record));
    for (int64_t index = layout_of(record)->members->size; index-- > 0;) {
        int64_t part = sp_plain_code(sp_slot_at(record, index), depth + 1);
        if (part == SP_NEEDS_RUBY) {
            return SP_NEEDS_RUBY;
        }
        code = sp_hash_combine(code, part);
    }
    return code;
}

bool sp_records_eql(SpValue record, SpValue other) {
    if (sp_header(record)->class_id != sp_header(other)->class_id &&
        sp_class_of(record) != sp_class_of(other)) {
        return false;
    }
    int64_t index = layout_of(record)->members->size;
    while (index > 0 && sp_plain_eql(sp_slot_at(record, index - 1), sp_slot_at(other, index - 1))) {
        index--;
    }
    return index == 0;
}
