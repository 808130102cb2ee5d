/* Starts the runtime, boots the core library, and runs the program's files. */
#include <stdio.h>
#include <stdlib.h>

#include "../model/model.h"
#include "system.h"

bool sp_is_booting = true;

static int argument_count;
static char **arguments;

extern uint8_t __start_sp_startup[] __attribute__((weak));
extern uint8_t __stop_sp_startup[] __attribute__((weak));

static void register_units(void) {
    sp_prefault(__start_sp_startup, __stop_sp_startup - __start_sp_startup);
    size_t name_count = 0;
    for (uint64_t index = 0; index < sp_program.unit_count; index++) {
        name_count += sp_program.units[index]->name_count;
    }
    sp_start_symbols(name_count);
    for (uint64_t index = 0; index < sp_program.unit_count; index++) {
        SpUnit *unit = sp_program.units[index];
        sp_intern_names(unit->names, unit->name_count);
    }
    for (uint64_t index = 0; index < sp_program.unit_count; index++) {
        sp_register_premises(sp_program.units[index]);
    }
}

static _Noreturn void fail_in_core(const char *activity) {
    SpValue error = sp_take_error();
    SpValue message = sp_read_variable(error, SP_SYMBOL("message"));
    if (message != SP_NONE && sp_is_string(message)) {
        fprintf(stderr, "spinel: %s\n", sp_string_to_c((SpString *)message));
    }
    sp_fatal(activity);
}

static void boot(void) {
    sp_start_heap();
    register_units();
    sp_create_builtins();
    for (uint64_t index = 0; index < sp_program.core_file_count; index++) {
        if (sp_run_top_level(sp_program.core_files[index]) == SP_UNWIND) {
            fail_in_core("the core library raised while it was starting");
        }
    }
    sp_remove_constant(sp_builtins[SP_BUILTIN_OBJECT], SP_SYMBOL("Core"));
    sp_is_booting = false;
    sp_start_open_premises();
}

static void run_program(void) {
    boot();
    sp_start_signals();
    sp_start_allocation_report();
    SpValue result = sp_run_top_level(sp_program.files[0].main);
    SpValue status = SP_CALL_CORE("finish_program", result == SP_UNWIND ? sp_take_error() : SP_NIL);
    if (status == SP_UNWIND) {
        fail_in_core("the core library raised while the program was ending");
    }
    sp_flush_standard_output();
    if (getenv("SPINEL_REPORT_PREMISES") != NULL) {
        sp_report_premises();
    }
    exit(sp_fixnum_value(status));
}

int main(int argc, char **argv) {
    argument_count = argc;
    arguments = argv;
    sp_run_first_fiber(run_program);
}

static SpString *string_of_name(const SpName *name) {
    return sp_new_string(name->text.bytes, name->text.size, SP_ENCODING_UTF_8);
}

Array sp_program_arguments(void) {
    SpArray *list = sp_new_array(argument_count);
    for (int index = 1; index < argument_count; index++) {
        sp_array_push(list, (SpValue)sp_new_string_c(arguments[index]));
    }
    return list;
}

Array sp_program_load_path(void) {
    SpArray *list = sp_new_array(sp_program.load_path_count);
    for (uint64_t index = 0; index < sp_program.load_path_count; index++) {
        sp_array_push(list, (SpValue)string_of_name(sp_program.load_path[index]));
    }
    return list;
}

String sp_program_version(void) { return string_of_name(sp_program.version); }

Int sp_program_file_count(void) { return sp_program.file_count; }

String sp_program_file_path(Int index) {
    return string_of_name(sp_program.files[index].main->path);
}

String sp_program_file_real_path(Int index) {
    return string_of_name(sp_program.files[index].real_path);
}

Any sp_program_file_run(Int index, Any self, Any wrapper) {
    return sp_run_file(sp_program.files[index].main, self, wrapper);
}

SpValue sp_run_file(const SpBody *body, SpValue self, SpValue wrapper) {
    if (wrapper == SP_NIL) {
        return sp_run_top_level(body);
    }
    SpScope *scope = sp_new_scope(sp_module(wrapper), sp_new_scope(SP_MODULE(OBJECT), NULL));
    scope->visibility = SP_PRIVATE;
    return sp_run_body(body, self, scope);
}
