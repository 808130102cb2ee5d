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

/* The first quote, backslash or control character from `at` on, or `end`. */
static inline const uint8_t *sp_json_skip_plain(const uint8_t *at, const uint8_t *end) {
    const uint64_t ones = 0x0101010101010101;
    for (; end - at >= 8; at += 8) {
        uint64_t word = sp_load_word(at);
        uint64_t low =
            (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
        if ((low &= ~word & SP_HIGH_BITS) != 0) {
            return at + __builtin_ctzll(low) / 8;
        }
    }
    while (at < end && *at != '"' && *at != '\\' && *at >= ' ') {
        at++;
    }
    return at;
}

/* Returns false if it raised SystemStackError, which only unlimited nesting can come to. */
static inline bool sp_json_has_stack(void) {
    return (uintptr_t)__builtin_frame_address(0) >= sp_thread.stack_limit ||
           sp_stack_check() != SP_UNWIND;
}

#endif
