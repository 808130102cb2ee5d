/* What Arrays and Hashes share: the treatment of plain values, which array.def defines. */
#ifndef SPINEL_COLLECTIONS_H
#define SPINEL_COLLECTIONS_H

#include "text_keys.h"

#include "../../primitives/array.def"
#include "../../primitives/hash.def"
#include "../../primitives/numbers.def"

/* Arrays nested deeper than this are left to Ruby, which looks out for cycles. */
enum { SP_MAX_PLAIN_DEPTH = 16 };

/* No Fixnum, so neither a hash code nor an order. */
#define SP_NEEDS_RUBY INT64_MIN

static inline bool sp_is_instance(SpValue value, uint32_t class_id) {
    return sp_pointer_p(value) && sp_header(value)->class_id == class_id;
}

/* Spreads a word over the bits of a Fixnum. */
static inline int64_t sp_mix_word(uint64_t word) {
    __uint128_t product = (__uint128_t)(word ^ 0x2d358dccaa6c78a5) * 0x9e3779b97f4a7c15;
    return (int64_t)((uint64_t)product ^ (uint64_t)(product >> 64)) >> 1;
}

/* Each of these two may give SP_NEEDS_RUBY. */
int64_t sp_plain_code(SpValue value, int depth);
int64_t sp_plain_order(SpValue left, SpValue right, int depth);
/* Whether sp_plain_code gives a code. */
bool sp_is_plain_key(SpValue value, int depth);
/* eql?, for a plain value and any other. */
bool sp_plain_eql(SpValue plain, SpValue other);

/* How an object's `hash` and `eql?` work, going by whose methods they are. */
typedef enum SpKeyStyle { SP_KEY_IN_RUBY, SP_KEY_BY_IDENTITY, SP_KEY_BY_MEMBERS } SpKeyStyle;
SpKeyStyle sp_key_style(SpValue object);
/* For a Struct or Data that is a key by its members. `other` is any SpObject. */
int64_t sp_record_code(SpValue record, int depth);
bool sp_records_eql(SpValue record, SpValue other);

#endif
