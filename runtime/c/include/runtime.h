/* What the parts of the runtime offer each other. Every C file starts with this header. */
#ifndef SPINEL_RUNTIME_H
#define SPINEL_RUNTIME_H

#include "abi.h"
#include "primitives.h"

/* ---- Errors and calls. Each returns SP_UNWIND if Ruby raised. ---- */

/* Raises the class at this constant path, such as "TypeError" or "Math::DomainError". */
__attribute__((format(printf, 2, 3))) SpValue sp_raise(const char *class_path, const char *format,
                                                       ...);
/* Calls a method whatever its visibility. */
SpValue sp_call(SpValue receiver, SpValue name, uint64_t count, const SpValue *args);
/* Calls a method of the Core module. */
SpValue sp_call_core(const char *name, uint64_t count, const SpValue *args);
/* The same, with one or more arguments in place. */
#define SP_CALL_CORE(name, ...) \
    sp_call_core(name, sizeof((SpValue[]){__VA_ARGS__}) / sizeof(SpValue), (SpValue[]){__VA_ARGS__})
SpValue sp_raise_frozen(SpValue object);
/* Reports a broken invariant, and aborts. */
_Noreturn void sp_fatal(const char *message);
/* Reports that memory has run out where nothing can be raised, and exits. */
_Noreturn void sp_out_of_memory(void);
/* Returns 0, or an errno. */
int sp_flush_standard_output(void);

/* ---- Classes ---- */

/* The class id that direct instances of `klass` have. */
uint32_t sp_instance_class_id(SpValue klass);
/* Whether lookup of `name` on `value` finds a method of the core library. */
bool sp_has_core_method(SpValue value, SpValue name);

/* ---- Symbols, which are never collected ---- */

/* The encoding counts only if the text is not ASCII. */
SpValue sp_intern(const uint8_t *bytes, size_t size, uint8_t encoding);
SpValue sp_intern_c(const char *text);
/* Whether this ASCII text is a Symbol already. */
bool sp_is_interned(const uint8_t *bytes, size_t size);
/* The Symbol of a string literal, interned on first use. */
#define SP_SYMBOL(text)                                              \
    ({                                                               \
        static SpValue symbol_;                                      \
        symbol_ != SP_NONE ? symbol_ : (symbol_ = sp_intern_c(text)); \
    })
SpText sp_symbol_text(SpValue symbol);
uint8_t sp_symbol_encoding(SpValue symbol);

/* ---- Strings, Arrays, Hashes and Integers. Each may collect. ---- */

SpString *sp_new_string(const void *bytes, size_t size, uint8_t encoding);
/* A UTF-8 String. */
SpString *sp_new_string_c(const char *text);
/* A copy with a NUL after it, in a heap buffer. */
const char *sp_string_to_c(const SpString *string);
/* A hash of the bytes, seeded for each process. */
uint64_t sp_hash_bytes(const uint8_t *bytes, size_t size);
/* String#eql?. */
bool sp_strings_equal(SpString *left, SpString *right);
/* A frozen plain String with the same contents, as a Hash keeps for a key. */
SpString *sp_frozen_copy(SpString *string);

/* An empty Array with room for `capacity` items. */
SpArray *sp_new_array(int64_t capacity);

/* An empty Hash of this class. */
SpHash *sp_new_hash(uint32_t class_id);
/* For keyword binding. Keys are Symbols; a miss is SP_NONE. */
SpValue sp_hash_symbol_get(SpHash *hash, SpValue key);
SpValue sp_hash_symbol_take(SpHash *hash, SpValue key);
int64_t sp_hash_count(const SpHash *hash);
/* A plain Hash with the same pairs, and no default. */
SpHash *sp_hash_plain_copy(SpHash *hash);
#define SP_FLAG_RUBY2_KEYWORDS SP_FLAG_KIND

SpValue sp_integer_from_i64(int64_t number);
SpValue sp_integer_from_u64(uint64_t number);
/* Of Bignums, which hold no pointers. */
uint64_t sp_bignum_hash_code(SpValue bignum);
bool sp_bignums_equal(SpValue left, SpValue right);

#endif
