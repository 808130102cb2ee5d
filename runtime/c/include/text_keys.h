/* The equality and the hash of Strings, inline for the sake of Hash lookups. */
#ifndef SPINEL_TEXT_KEYS_H
#define SPINEL_TEXT_KEYS_H

#include "text.h"

static inline uint64_t sp_load(const uint8_t *at, size_t size) {
    uint64_t word = 0;
    memcpy(&word, at, size);
    return word;
}

/* Two words that between them cover from 4 to 16 bytes. Sizes vary from key to key, so a branch on
 * them would be mispredicted. */
static inline uint64_t sp_front_of(const uint8_t *bytes, size_t size) {
    return sp_load(bytes, 4) << 32 | sp_load(bytes + size / 8 * 4, 4);
}

static inline uint64_t sp_back_of(const uint8_t *bytes, size_t size) {
    return sp_load(bytes + size - 4, 4) << 32 | sp_load(bytes + size - 4 - size / 8 * 4, 4);
}

static inline __attribute__((always_inline)) bool sp_same_bytes(const uint8_t *left,
                                                                const uint8_t *right, size_t size) {
    if (size < 4) {
        return size == 0 || (left[0] == right[0] && left[size / 2] == right[size / 2] &&
                             left[size - 1] == right[size - 1]);
    }
    if (size > 16) {
        return sp_load(left + size - 8, 8) == sp_load(right + size - 8, 8) &&
               memcmp(left, right, size - 8) == 0;
    }
    return ((sp_front_of(left, size) ^ sp_front_of(right, size)) |
            (sp_back_of(left, size) ^ sp_back_of(right, size))) == 0;
}

/* Whether the same bytes are the same text in both Strings. */
static inline bool sp_read_alike(SpString *left, SpString *right) {
    return sp_encoding_of(left) == sp_encoding_of(right) || left->size == 0 ||
           (sp_all_ascii(left) && sp_all_ascii(right));
}

static inline __attribute__((always_inline)) bool sp_same_text(SpString *left, SpString *right) {
    return left->size == right->size && sp_same_bytes(left->bytes, right->bytes, left->size) &&
           sp_read_alike(left, right);
}

extern uint64_t sp_hash_seeds[2];

static inline uint64_t sp_fold_multiply(uint64_t left, uint64_t right) {
    unsigned __int128 product = (unsigned __int128)left * right;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t sp_mix_bytes(const uint8_t *bytes, size_t size) {
    uint64_t state = sp_hash_seeds[0], first = 0, last = 0;
    size_t left = size;
    for (; left > 16; left -= 16, bytes += 16) {
        state =
            sp_fold_multiply(sp_load(bytes, 8) ^ sp_hash_seeds[1], sp_load(bytes + 8, 8) ^ state);
    }
    if (left >= 4) {
        first = sp_front_of(bytes, left);
        last = sp_back_of(bytes, left);
    } else if (left > 0) {
        first = bytes[0] << 16 | bytes[left / 2] << 8 | bytes[left - 1];
    }
    state = sp_fold_multiply(first ^ sp_hash_seeds[1], last ^ state);
    return sp_fold_multiply(state ^ size, 0x9e3779b97f4a7c15);
}

/* String#hash. */
static inline int64_t sp_text_code(SpString *string) {
    uint64_t encoding = string->size == 0 || sp_all_ascii(string) ? 0 : sp_encoding_of(string) + 1;
    return (sp_mix_bytes(string->bytes, string->size) >> 2) ^ encoding;
}

#endif
