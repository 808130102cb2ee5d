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

enum {
    SP_DIGEST_MD5,
    SP_DIGEST_SHA1,
    SP_DIGEST_SHA256,
    SP_DIGEST_SHA384,
    SP_DIGEST_SHA512,
    SP_DIGEST_RMD160
};

/* Holds no pointers, and may be copied. */
typedef struct SpDigest {
    _Alignas(16) uint8_t state[256];
} SpDigest;

void sp_native_digest_start(SpDigest *digest, uint32_t algorithm);
void sp_native_digest_update(SpDigest *digest, const uint8_t *bytes, size_t size);
/* Writes the digest of the input so far and returns its size. More input may follow. */
size_t sp_native_digest_result(const SpDigest *digest, uint8_t out[64]);

/* ---- YAML. Kinds of event, styles and encodings have libyaml's numbers. ---- */

typedef struct SpYamlMark {
    uint64_t index;
    uint64_t line;
    uint64_t column;
} SpYamlMark;

/* What does not apply to the kind is zero. */
typedef struct SpYamlEvent {
    uint32_t kind;
    /* For the start of a stream, its encoding. */
    uint32_t style;
    bool implicit;
    bool quoted_implicit;
    const char *anchor;
    const char *tag;
    const uint8_t *value;
    uint64_t size;
    /* The major and the minor number. */
    const int32_t *version;
    /* A handle and a prefix for each %TAG. */
    const char **directives;
    const char **directives_end;
    SpYamlMark start;
    SpYamlMark end;
} SpYamlEvent;

typedef struct SpYamlError {
    const char *problem;
    const char *context;
    uint64_t offset;
    SpYamlMark place;
} SpYamlError;

/* The parser copies the text. An event's pointers last until the next event. */
void *sp_native_yaml_parser(const uint8_t *text, size_t size);
bool sp_native_yaml_parse(void *parser, SpYamlEvent *event, SpYamlError *error);
void sp_native_yaml_free_parser(void *parser);

void *sp_native_yaml_emitter(int32_t indent, int32_t width, bool canonical);
/* Writes the text that has become ready to `*out`. Returns the problem, or NULL. */
const char *sp_native_yaml_emit(void *emitter, const SpYamlEvent *event, SpNativeBytes *out);
void sp_native_yaml_free_emitter(void *emitter);

#endif
