/* Starts unwinding, and reports what cannot be raised. */
#define _GNU_SOURCE
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "model.h"

_Noreturn void sp_fatal(const char *message) {
    sp_flush_standard_output();
    fprintf(stderr, "spinel: internal error: %s\n", message);
    sp_print_frames();
    abort();
}

_Noreturn void sp_out_of_memory(void) {
    sp_flush_standard_output();
    fputs("failed to allocate memory (NoMemoryError)\n", stderr);
    _Exit(EXIT_FAILURE);
}

Void sp_trimmed_away(void) {
    sp_fatal("the program reached code that was left out of its core; build it with --core=whole");
}

static SpValue constant_at(const char *path) {
    SpValue value = sp_builtins[SP_BUILTIN_OBJECT];
    while (*path != '\0' && sp_is_module(value)) {
        size_t size = strcspn(path, ":");
        value = sp_constant_get(value, sp_intern((const uint8_t *)path, size, SP_ENCODING_UTF_8));
        if (value == SP_UNWIND) {
            break;
        }
        path += size + strspn(path + size, ":");
    }
    return value;
}

SpValue sp_raise(const char *class_path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0) {
        sp_out_of_memory();
    }
    va_end(arguments);
    if (sp_is_booting) {
        sp_fatal(text);
    }
    SpValue message = (SpValue)sp_new_string_c(text);
    free(text);
    SpValue klass = constant_at(class_path);
    return klass == SP_UNWIND ? SP_UNWIND : SP_CALL_CORE("raise", klass, message);
}

SpValue sp_raise_frozen(SpValue object) { return SP_CALL_CORE("raise_frozen", object); }

Any sp_unwind(Any token) {
    sp_thread.unwinding = token;
    return SP_UNWIND;
}

static SpValue start_jump(SpValue tag, SpValue value, bool is_break) {
    SpJump *jump = sp_allocate_cell(sizeof *jump, SP_CLASS_ID_HIDDEN, SP_KIND_JUMP);
    jump->header.first = is_break;
    jump->tag = tag;
    jump->value = value;
    return sp_unwind((SpValue)jump);
}

SpValue sp_throw(SpValue tag, SpValue value, uint64_t is_break) {
    if (!sp_truthy_p(((SpCell *)tag)->value)) {
        SpValue reason = is_break ? SP_SYMBOL("break") : SP_SYMBOL("return");
        return SP_CALL_CORE("raise_local_jump", reason, value);
    }
    return start_jump(tag, value, is_break);
}

/* No handler has nil for its tag. */
Any sp_abandon_coroutine(void) { return start_jump(SP_NIL, SP_NIL, false); }

Bool sp_is_jump(Any token) { return sp_has_kind(token, SP_KIND_JUMP); }

SpValue sp_take_error(void) {
    const SpJump *jump = (SpJump *)sp_thread.unwinding;
    if (sp_is_jump(sp_thread.unwinding) && jump->tag == SP_NIL) {
        sp_thread.unwinding = SP_NIL;
    } else if (sp_is_jump(sp_thread.unwinding)) {
        SpValue reason = jump->header.first ? SP_SYMBOL("break") : SP_SYMBOL("return");
        SP_CALL_CORE("raise_local_jump", reason, jump->value);
    }
    SpValue error = sp_thread.unwinding;
    sp_thread.unwinding = SP_NONE;
    return error;
}

void sp_proof_failed(SpValue value) {
    SpValue name = sp_module(sp_class_of(value))->name;
    fprintf(stderr, "spinel: unexpected instance of %s\n",
            name == SP_NIL ? "an anonymous class" : sp_string_to_c((SpString *)name));
    sp_fatal("a value does not have the type that the compiler proved");
}
