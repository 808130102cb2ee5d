/* YAML's events as Arrays. */
#include "libraries.h"

/* A version is [major, minor] or []. Directives are a flat Array of handles and prefixes. */
enum {
    KIND,
    VALUE,
    ANCHOR,
    TAG,
    IMPLICIT,
    QUOTED_IMPLICIT,
    STYLE,
    VERSION,
    DIRECTIVES,
    START_LINE,
    START_COLUMN,
    END_LINE,
    END_COLUMN,
    END_INDEX,
    FIELD_COUNT
};
enum { DOCUMENT_START = 3 };

typedef struct Handle {
    SpData data;
    void *native;
} Handle;

static void release_parser(void *data) { sp_native_yaml_free_parser(((Handle *)data)->native); }
static void release_emitter(void *data) { sp_native_yaml_free_emitter(((Handle *)data)->native); }

static const SpDataType parser_type = {"YAML parser", NULL, release_parser};
static const SpDataType emitter_type = {"YAML emitter", NULL, release_emitter};

static SpValue new_handle(const SpDataType *type, void *native, size_t input_size) {
    sp_count_outside_bytes(input_size + (64 << 10));
    Handle *handle = sp_new_data(sizeof *handle, SP_CLASS_ID_HIDDEN, type);
    handle->native = native;
    return (SpValue)handle;
}

Any sp_yaml_parser(String text) {
    return new_handle(&parser_type, sp_native_yaml_parser(text->bytes, text->size), text->size);
}

Any sp_yaml_emitter(Int indent, Int width, Bool canonical) {
    return new_handle(&emitter_type, sp_native_yaml_emitter(indent, width, canonical), 0);
}

static SpValue string_or_nil(const char *text) {
    return text ? (SpValue)sp_new_string_c(text) : SP_NIL;
}

static void describe_document(SpValue *fields, const SpYamlEvent *event) {
    SpArray *version = sp_new_array(2), *directives = sp_new_array(0);
    for (int i = 0; event->version != NULL && i < 2; i++) {
        sp_array_push(version, sp_fixnum(event->version[i]));
    }
    for (const char **text = event->directives; text != event->directives_end; text++) {
        sp_array_push(directives, string_or_nil(*text));
    }
    fields[VERSION] = (SpValue)version;
    fields[DIRECTIVES] = (SpValue)directives;
}

Array sp_yaml_parse(Any parser) {
    SpYamlEvent event;
    SpYamlError error;
    if (!sp_native_yaml_parse(((Handle *)parser)->native, &event, &error)) {
        SpValue facts[] = {SP_NIL,
                           sp_fixnum(error.place.line + 1),
                           sp_fixnum(error.place.column + 1),
                           sp_fixnum(error.offset),
                           string_or_nil(error.problem),
                           string_or_nil(error.context)};
        return (SpArray *)sp_array_of(facts, 6);
    }
    SpValue fields[FIELD_COUNT] = {
        [KIND] = sp_fixnum(event.kind),
        [VALUE] = event.value ? (SpValue)sp_new_string(event.value, event.size, SP_ENCODING_UTF_8)
                              : SP_NIL,
        [ANCHOR] = string_or_nil(event.anchor),
        [TAG] = string_or_nil(event.tag),
        [IMPLICIT] = sp_bool(event.implicit),
        [QUOTED_IMPLICIT] = sp_bool(event.quoted_implicit),
        [STYLE] = sp_fixnum(event.style),
        [VERSION] = SP_NIL,
        [DIRECTIVES] = SP_NIL,
        [START_LINE] = sp_fixnum(event.start.line),
        [START_COLUMN] = sp_fixnum(event.start.column),
        [END_LINE] = sp_fixnum(event.end.line),
        [END_COLUMN] = sp_fixnum(event.end.column),
        [END_INDEX] = sp_fixnum(event.end.index),
    };
    if (event.kind == DOCUMENT_START) {
        describe_document(fields, &event);
    }
    sp_keep_alive((void *)parser);
    return (SpArray *)sp_array_of(fields, FIELD_COUNT);
}

static const char *c_string_or_null(SpValue text) {
    return text == SP_NIL ? NULL : sp_string_to_c((SpString *)text);
}

/* The Array has the fields up to DIRECTIVES, and at most MAX_DIRECTIVES of those. */
String sp_yaml_emit(Any emitter, Array array) {
    enum { MAX_DIRECTIVES = 64 };
    const SpValue *fields = array->items;
    const SpArray *version = (SpArray *)fields[VERSION], *list = (SpArray *)fields[DIRECTIVES];
    if (list->size > 2 * MAX_DIRECTIVES) {
        return (String)sp_raise("RuntimeError", "more than %d tag directives", MAX_DIRECTIVES);
    }
    int32_t numbers[2];
    const char *directives[2 * MAX_DIRECTIVES];
    for (int64_t i = 0; i < version->size && i < 2; i++) {
        numbers[i] = sp_fixnum_value(version->items[i]);
    }
    for (int64_t i = 0; i < list->size; i++) {
        directives[i] = c_string_or_null(list->items[i]);
    }
    SpYamlEvent event = {
        .kind = sp_fixnum_value(fields[KIND]),
        .style = sp_fixnum_value(fields[STYLE]),
        .implicit = sp_truthy_p(fields[IMPLICIT]),
        .quoted_implicit = sp_truthy_p(fields[QUOTED_IMPLICIT]),
        .anchor = c_string_or_null(fields[ANCHOR]),
        .tag = c_string_or_null(fields[TAG]),
        .value = ((SpString *)fields[VALUE])->bytes,
        .size = ((SpString *)fields[VALUE])->size,
        .version = version->size == 2 ? numbers : NULL,
        .directives = directives,
        .directives_end = directives + list->size,
    };
    SpNativeBytes ready;
    const char *problem = sp_native_yaml_emit(((Handle *)emitter)->native, &event, &ready);
    SpString *text = sp_take_native_string(ready, SP_ENCODING_UTF_8);
    return problem ? (String)sp_raise("RuntimeError", "%s", problem) : text;
}
