/* The side table of what objects have no room for, and object ids. Neither keeps an object
 * alive. */
#include <stdlib.h>

#include "model.h"

static SpTable extras_by_object;
/* Hardly any program looks an id up, so this is kept only from the first time that one does. */
static SpTable objects_by_id;
static bool lists_ids;
static int64_t last_id;

SpExtras *sp_extras(const SpHeader *object) {
    if (!(object->flags & SP_FLAG_EXTRAS)) {
        return NULL;
    }
    return (SpExtras *)sp_table_get(&extras_by_object, (SpValue)object);
}

SpExtras *sp_ensure_extras(SpHeader *object) {
    SpExtras *extras = sp_extras(object);
    if (extras == NULL) {
        extras = sp_zeros(sizeof *extras);
        sp_table_set(&extras_by_object, (SpValue)object, (uintptr_t)extras);
        object->flags |= SP_FLAG_EXTRAS;
        sp_release_when_dead(object);
    }
    return extras;
}

void sp_trace_extras(SpHeader *object) { sp_mark_table(&sp_extras(object)->variables); }

void sp_release_extras(SpHeader *object) {
    SpExtras *extras = (SpExtras *)sp_table_delete(&extras_by_object, (SpValue)object);
    if (extras->id != 0) {
        sp_table_delete(&objects_by_id, extras->id);
    }
    sp_table_free(&extras->variables);
    free(extras);
    object->flags &= ~SP_FLAG_EXTRAS;
}

static void list_id(const SpExtras *extras, SpValue object) {
    if (lists_ids && extras->id != 0) {
        sp_table_set(&objects_by_id, extras->id, object);
    }
}

/* The ids of nil, true and false are CRuby's, and no heap object's id is theirs. */
Integer sp_object_id(Any value) {
    enum { NIL_ID = 8, TRUE_ID = 20, FALSE_ID = 0, ID_STEP = 8 };
    if (value == SP_NIL || value == SP_TRUE || value == SP_FALSE) {
        return sp_fixnum(value == SP_NIL ? NIL_ID : value == SP_TRUE ? TRUE_ID : FALSE_ID);
    }
    if (!sp_pointer_p(value)) {
        return sp_integer_from_i64((int64_t)value);
    }
    SpExtras *extras = sp_ensure_extras(sp_header(value));
    if (extras->id == 0) {
        last_id += ID_STEP;
        extras->id = NIL_ID + last_id;
        list_id(extras, value);
    }
    return sp_fixnum(extras->id);
}

Any sp_object_of_id(Int id) {
    if (!lists_ids) {
        lists_ids = true;
        SP_EACH_ENTRY(entry, &extras_by_object) {
            list_id((const SpExtras *)entry->value, entry->key);
        }
    }
    SpValue object = id == 0 ? SP_NONE : sp_table_get(&objects_by_id, id);
    return object == SP_NONE ? SP_UNDEFINED : object;
}
