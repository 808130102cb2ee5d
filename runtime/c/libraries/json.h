/* The options of JSON's parser and generator. runtime/lib/json has the same numbers. */
#ifndef SPINEL_JSON_H
#define SPINEL_JSON_H

#include "libraries.h"

#include "../../primitives/hash.def"
#include "../../primitives/numbers.def"

enum {
    SP_JSON_ALLOW_NAN = 1,
    /* For the parser. */
    SP_JSON_SYMBOLIZE_NAMES = 2,
    SP_JSON_FREEZE = 4,
    SP_JSON_ALLOW_TRAILING_COMMA = 8,
    SP_JSON_REFUSE_DUPLICATE_KEYS = 16,
    SP_JSON_ALLOW_CONTROL_CHARACTERS = 32,
    /* For the generator. */
    SP_JSON_ASCII_ONLY = 2,
    SP_JSON_SCRIPT_SAFE = 4
};

/* Returns false if it raised SystemStackError, which only unlimited nesting can come to. */
static inline bool sp_json_has_stack(void) {
    return (uintptr_t)__builtin_frame_address(0) >= sp_thread.stack_limit ||
           sp_stack_check() != SP_UNWIND;
}

#endif
