/* The steps of Bignum arithmetic that a processor may do better than C can say. */
#ifndef SPINEL_LIMBS_H
#define SPINEL_LIMBS_H

#include "../numbers/bignum.h"

/* Both write `count` limbs, at least one, and return the carry or borrow. */
#ifdef __x86_64__
/* C compilers do not keep a carry in the flags from one turn of a loop to the next. */
#define CARRY_CHAIN(name, instruction)                                                             \
    static inline bool name(uint64_t *out, const uint64_t *left, const uint64_t *right,            \
                            size_t count) {                                                        \
        int64_t index = -(int64_t)count;                                                           \
        uint64_t limb;                                                                             \
        bool carry;                                                                                \
        __asm__ volatile(                                                                          \
            "clc\n"                                                                                \
            ".p2align 5\n"                                                                         \
            "1: mov (%[left],%[index],8), %[limb]\n" instruction                                   \
            " (%[right],%[index],8), %[limb]\n"                                                    \
            "mov %[limb], (%[out],%[index],8)\n"                                                   \
            "inc %[index]\n"                                                                       \
            "jnz 1b"                                                                               \
            : [index] "+&r"(index), [limb] "=&r"(limb), "=@ccc"(carry)                             \
            : [left] "r"(left + count), [right] "r"(right + count), [out] "r"(out + count)         \
            : "memory");                                                                           \
        return carry;                                                                              \
    }
CARRY_CHAIN(add_limbs, "adc")
CARRY_CHAIN(subtract_limbs, "sbb")
#else
#define CARRY_CHAIN(name, operator)                                                                \
    static inline bool name(uint64_t *out, const uint64_t *left, const uint64_t *right,            \
                            size_t count) {                                                        \
        bool carry = false;                                                                        \
        for (size_t i = 0; i < count; i++) {                                                       \
            SpWide wide = (SpWide)left[i] operator right[i] operator carry;                        \
            out[i] = (uint64_t)wide;                                                               \
            carry = wide >> 64;                                                                    \
        }                                                                                          \
        return carry;                                                                              \
    }
CARRY_CHAIN(add_limbs, +)
CARRY_CHAIN(subtract_limbs, -)
#endif

/* Divides two limbs by one that is greater than the high one, which becomes the remainder. */
static inline uint64_t divide_step(uint64_t *high, uint64_t low, uint64_t divisor) {
    uint64_t quotient;
#ifdef __x86_64__
    __asm__("div %[divisor]" : "=a"(quotient), "+d"(*high) : "0"(low), [divisor] "r"(divisor));
#else
    quotient = (uint64_t)(((SpWide)*high << 64 | low) / divisor);
    *high = low - quotient * divisor;
#endif
    return quotient;
}

#endif
