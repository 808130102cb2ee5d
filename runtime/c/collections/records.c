/* The members of Struct and Data classes, found from an instance in constant time. */
#include <stdlib.h>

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
