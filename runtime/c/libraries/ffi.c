/* Memory, shared libraries and calls, for Ruby that calls C. */
#include <dlfcn.h>
#include <errno.h>

#include "../numbers/bignum.h"
#include "text.h"

#include "../../primitives/ffi.def"

enum { MOST_WORDS = 16, MOST_FLOATS = 8 };

static int saved_errno;
/* How many calls by sp_ffi_call are under way. Compiled code expects no other to run Ruby. */
static int64_t open_calls;
/* A callback has raised. C knows nothing of that, so the unwinding waits until C returns. */
static bool is_unwinding;

String sp_ffi_block(String bytes, Int size) {
    SpString *block = sp_try_large_string(size + SP_INLINE_BYTES + 1, SP_ENCODING_BINARY);
    if (block == NULL) {
        return (SpString *)sp_raise("NoMemoryError", "failed to allocate memory");
    }
    sp_append_bytes(block, bytes->bytes, bytes->size);
    sp_append_repeated(block, 0, size - bytes->size + 1);
    return block;
}

Int sp_ffi_address(String block) { return (intptr_t)block->bytes; }

void sp_ffi_keep(Any object) { (void)object; }

String sp_ffi_load(Int address, Int size) {
    return sp_new_string((const void *)address, size, SP_ENCODING_BINARY);
}

void sp_ffi_store(Int address, String bytes) {
    memmove((void *)address, bytes->bytes, bytes->size);
}

Int sp_ffi_text_size(Int address, Int most) {
    const char *text = (const char *)address;
    return most == -1 ? strlen(text) : strnlen(text, most);
}

typedef union Register {
    int64_t word;
    double whole;
    float low_half;
} Register;

Any sp_ffi_load_raw(Int address, Int size, Bool is_float) {
    Register raw = {0};
    memcpy(&raw, (const void *)address, size);
    return is_float ? sp_float(raw.whole) : sp_integer_from_i64(raw.word);
}

void sp_ffi_store_raw(Int address, Int size, Any value) {
    Register raw = sp_is_float(value) ? (Register){.whole = sp_float_value(value)}
                                      : (Register){.word = sp_integer_low_bits(value)};
    memcpy((void *)address, &raw, size);
}

Float sp_ffi_to_single(Float number) {
    Register bits = {0};
    bits.low_half = number;
    return bits.whole;
}

Float sp_ffi_from_single(Float bits) { return (Register){.whole = bits}.low_half; }

void sp_ffi_save_errno(void) { saved_errno = errno; }

Int sp_ffi_errno(void) { return saved_errno; }

void sp_ffi_set_errno(Int number) { errno = saved_errno = number; }

Any sp_ffi_open(Any path) {
    void *handle = dlopen(path == SP_NIL ? NULL : sp_string_to_c((SpString *)path), RTLD_LAZY);
    return handle == NULL ? (SpValue)sp_new_string_c(dlerror()) : sp_fixnum((intptr_t)handle);
}

Int sp_ffi_find(Int handle, String name) {
    return (intptr_t)dlsym((void *)handle, sp_string_to_c(name));
}

/* What C gets for an Integer or a block. Generated code calls this too. Never collects. */
uint64_t sp_ffi_raw_word(SpValue value) {
    return sp_is_string(value) ? (uintptr_t)((SpString *)value)->bytes : sp_integer_low_bits(value);
}

/* Integers and floats fill their own registers in turn, so a function finds its arguments here
 * in whatever order it mixes them. The call is variadic, which suits other functions too. */
#define CALL(result, address, w, f)                                                             \
    ((result(*)(double, ...))(address))(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], w[0],   \
                                        w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9],   \
                                        w[10], w[11], w[12], w[13], w[14], w[15])

Any sp_ffi_call(Int address, Array words, Array floats, Bool gives_float) {
    uint64_t raw_words[MOST_WORDS] = {0};
    double raw_floats[MOST_FLOATS] = {0};
    for (int64_t index = 0; index < words->size; index++) {
        raw_words[index] = sp_ffi_raw_word(words->items[index]);
    }
    for (int64_t index = 0; index < floats->size; index++) {
        raw_floats[index] = sp_float_value(floats->items[index]);
    }
    open_calls++;
    double number = gives_float ? CALL(double, address, raw_words, raw_floats) : 0;
    int64_t word = gives_float ? 0 : CALL(int64_t, address, raw_words, raw_floats);
    open_calls--;
    saved_errno = errno;
    sp_keep_alive(words);
    if (is_unwinding) {
        is_unwinding = false;
        return SP_UNWIND;
    }
    return gives_float ? sp_float(number) : sp_integer_from_i64(word);
}

/* ---- Callbacks. Each slot has two C functions, which take every register of arguments. ---- */

enum { CALLBACK_WORDS = 6 };

/* Gives SP_UNWIND once any callback of this call has raised. */
static SpValue run_callback(int64_t slot, const int64_t *words, const double *floats) {
    if (open_calls == 0) {
        sp_fatal("C ran a callback from a function that was attached before any `callback`");
    }
    if (is_unwinding) {
        return SP_UNWIND;
    }
    SpArray *word_list = sp_new_array(CALLBACK_WORDS);
    SpArray *float_list = sp_new_array(MOST_FLOATS);
    for (int index = 0; index < CALLBACK_WORDS; index++) {
        sp_array_push(word_list, sp_integer_from_i64(words[index]));
    }
    for (int index = 0; index < MOST_FLOATS; index++) {
        sp_array_push(float_list, sp_float(floats[index]));
    }
    SpValue result =
        SP_CALL_CORE("ffi_run_callback", sp_fixnum(slot), (SpValue)word_list, (SpValue)float_list);
    is_unwinding = result == SP_UNWIND;
    return result;
}

#define REGISTERS                                                                                 \
    int64_t w0, int64_t w1, int64_t w2, int64_t w3, int64_t w4, int64_t w5, double f0, double f1, \
        double f2, double f3, double f4, double f5, double f6, double f7
#define RUN_CALLBACK(slot)                                  \
    run_callback(slot, (int64_t[]){w0, w1, w2, w3, w4, w5}, \
                 (double[]){f0, f1, f2, f3, f4, f5, f6, f7})

#define DEFINE_CALLBACKS(slot)                                      \
    static uint64_t word_callback_##slot(REGISTERS) {               \
        SpValue result = RUN_CALLBACK(slot);                        \
        return result == SP_UNWIND ? 0 : sp_ffi_raw_word(result);   \
    }                                                               \
    static double float_callback_##slot(REGISTERS) {                \
        SpValue result = RUN_CALLBACK(slot);                        \
        return result == SP_UNWIND ? 0 : sp_float_value(result);    \
    }
#define LIST_CALLBACKS(slot) {word_callback_##slot, float_callback_##slot},

/* Slots are spelled in octal. */
#define EIGHT_SLOTS(apply, high)                                                               \
    apply(high##0) apply(high##1) apply(high##2) apply(high##3) apply(high##4) apply(high##5) \
        apply(high##6) apply(high##7)
#define SIXTY_FOUR_SLOTS(apply, high)                                                       \
    EIGHT_SLOTS(apply, high##0) EIGHT_SLOTS(apply, high##1) EIGHT_SLOTS(apply, high##2)     \
    EIGHT_SLOTS(apply, high##3) EIGHT_SLOTS(apply, high##4) EIGHT_SLOTS(apply, high##5)     \
    EIGHT_SLOTS(apply, high##6) EIGHT_SLOTS(apply, high##7)
#define EACH_SLOT(apply) SIXTY_FOUR_SLOTS(apply, 00) SIXTY_FOUR_SLOTS(apply, 01)

EACH_SLOT(DEFINE_CALLBACKS)

Int sp_ffi_callback(Int slot, Bool gives_float) {
    static const void *const callbacks[][2] = {EACH_SLOT(LIST_CALLBACKS)};
    return (intptr_t)callbacks[slot][gives_float];
}
