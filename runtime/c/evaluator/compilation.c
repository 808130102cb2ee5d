/* Hands texts to the compiler that open programs link, and keeps what it makes. */
#include "evaluator.h"

typedef struct Request {
    SpText source;
    SpText path;
    int64_t first_line;
    uint64_t encoding;
    uint64_t is_file;
    uint64_t is_refined;
    SpText label;
    const SpText *locals;
    size_t local_count;
    const SpOperation *operations;
    size_t operation_count;
    /* The results. */
    const SpBody *main;
    SpArray *new_locals;
} Request;

/* Gives nil, or the message of a SyntaxError. */
__attribute__((weak)) SpValue spinel_compile_text(Request *request);

/* A list of short Arrays, so that adding to it gives the collector little to scan again. */
enum { KEPT_PER_ARRAY = 256 };
static SpValue kept;

SpValue sp_keep_for_good(SpValue value) {
    if (!sp_pointer_p(value)) {
        return value;
    }
    if (kept == SP_NONE) {
        kept = SP_NIL;
        sp_add_roots(&kept, 1);
    }
    if (kept == SP_NIL || ((SpArray *)kept)->size == KEPT_PER_ARRAY) {
        kept = sp_array_of(&kept, 1);
    }
    sp_array_push((SpArray *)kept, value);
    return value;
}

SpInterpretedBody *sp_new_interpreted_body(const SpBody *description) {
    SpInterpretedBody *made = sp_resize(NULL, sizeof *made);
    *made = (SpInterpretedBody){.body = *description};
    made->body.code = sp_interpret;
    made->entry_place = sp_new_interpreted_place(&made->body, made->body.line);
    return made;
}

void sp_set_interpreted_code(SpInterpretedBody *body, const SpInterpretedCode *code) {
    body->code = *code;
}

Bool sp_is_evaluator_linked(void) { return spinel_compile_text != NULL; }

static SpText text_of(const SpString *string) { return (SpText){string->bytes, string->size}; }

static SpValue compile(Request *request, SpString *source, SpString *path) {
    request->source = text_of(source);
    request->path = text_of(path);
    request->encoding = source->header.first;
    request->operations = sp_operations;
    request->operation_count = sp_operation_count;
    SpValue message = spinel_compile_text(request);
    return message == SP_NIL ? sp_fixnum((intptr_t)request->main) : message;
}

Any sp_compile_evaluated(String source, String path, Int line, Symbol label, Bool is_refined,
                         Array locals) {
    SpText names[locals->size + 1];
    for (int64_t index = 0; index < locals->size; index++) {
        names[index] = sp_symbol_text(locals->items[index]);
    }
    Request request = {.first_line = line,
                       .is_refined = is_refined,
                       .label = sp_symbol_text(label),
                       .locals = names,
                       .local_count = locals->size,
                       .new_locals = locals};
    return compile(&request, source, path);
}

Any sp_compile_file(String source, String path) {
    SpText nothing = {(const uint8_t *)"", 0};
    Request request = {.first_line = 1, .is_file = true, .label = nothing, .locals = &nothing};
    return compile(&request, source, path);
}

Any sp_evaluated_proc(Int code, Any self, Any scope, Array args) {
    SpCallee callee = {.code = sp_interpret, .body = (const SpBody *)code, .scope = scope};
    return sp_interpret(self, args->items, args->size, SP_NIL, &callee);
}

Any sp_run_evaluated_file(Int code, Any self, Any wrapper) {
    return sp_run_file((const SpBody *)code, self, wrapper);
}

Any sp_cell_new(Any value) { return sp_new_cell(value); }
