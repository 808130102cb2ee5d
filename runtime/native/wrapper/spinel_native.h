/* The C interface of the Rust libraries. Nothing here collects or raises. */
#ifndef SPINEL_NATIVE_H
#define SPINEL_NATIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bytes from malloc, which the caller frees unless `size` is 0. */
typedef struct SpNativeBytes {
    uint8_t *bytes;
    size_t size;
} SpNativeBytes;

/* ---- Natural numbers. Each function writes limbs to `out`, and returns how many. ---- */

/* Least significant first. */
typedef struct SpLimbs {
    const uint64_t *limbs;
    size_t count;
} SpLimbs;

size_t sp_native_multiply(SpLimbs left, SpLimbs right, uint64_t *out);
size_t sp_native_divide(SpLimbs left, SpLimbs right, uint64_t *out, uint64_t *remainder,
                        size_t *remainder_count);
size_t sp_native_power(SpLimbs base, size_t exponent, uint64_t *out);
size_t sp_native_modular_power(SpLimbs base, SpLimbs exponent, SpLimbs modulus, uint64_t *out);
/* Neither is zero. */
size_t sp_native_gcd(SpLimbs left, SpLimbs right, uint64_t *out);
size_t sp_native_square_root(SpLimbs number, uint64_t *out);
/* Takes nothing but digits of the radix. */
size_t sp_native_from_digits(const uint8_t *digits, size_t size, uint32_t radix, uint64_t *out);
SpNativeBytes sp_native_to_digits(SpLimbs number, uint32_t radix);

/* ---- Floats ---- */

/* Writes the shortest text that reads back as this finite number: "1.5", "1e30", "1.2e-7". */
size_t sp_native_format_float(double number, uint8_t out[24]);
/* Reads a plain decimal number, with an optional exponent. Anything else is NaN. */
double sp_native_parse_float(const uint8_t *text, size_t size);

/* ---- Unicode ---- */

/* Each writes the full mapping and returns its length. */
size_t sp_native_upcase(uint32_t code, uint32_t out[3]);
size_t sp_native_downcase(uint32_t code, uint32_t out[3]);

enum {
    /* Private use does not count. */
    SP_UNICODE_ASSIGNED = 1,
    SP_UNICODE_ALPHABETIC = 2,
    SP_UNICODE_NUMERIC = 4,
    SP_UNICODE_UPPERCASE = 8,
    SP_UNICODE_LOWERCASE = 16
};
uint32_t sp_native_properties(uint32_t code);

enum { SP_FORM_NFC, SP_FORM_NFD, SP_FORM_NFKC, SP_FORM_NFKD };
/* Takes valid UTF-8. */
SpNativeBytes sp_native_normalize(const uint8_t *text, size_t size, uint32_t form);

/* ---- Digests ---- */

enum { SP_DIGEST_MD5, SP_DIGEST_SHA1, SP_DIGEST_SHA256, SP_DIGEST_SHA384, SP_DIGEST_SHA512 };

/* Holds no pointers, and may be copied. */
typedef struct SpDigest {
    _Alignas(16) uint8_t state[256];
} SpDigest;

void sp_native_digest_start(SpDigest *digest, uint32_t algorithm);
void sp_native_digest_update(SpDigest *digest, const uint8_t *bytes, size_t size);
/* Writes the digest of the input so far and returns its size. More input may follow. */
size_t sp_native_digest_result(const SpDigest *digest, uint8_t out[64]);

/* ---- Raw DEFLATE streams, with no header or checksum ---- */

SpNativeBytes sp_native_deflate(const uint8_t *bytes, size_t size, uint8_t level);

enum { SP_INFLATE_DONE, SP_INFLATE_TRUNCATED, SP_INFLATE_CORRUPT };
/* Writes what it could decode to `*out`, and how much input that took to `*consumed`. */
uint32_t sp_native_inflate(const uint8_t *bytes, size_t size, SpNativeBytes *out,
                           size_t *consumed);

#endif
