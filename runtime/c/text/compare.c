/* Comparing and hashing Strings. */
#include "text_keys.h"

#include <sys/random.h>

Int sp_string_joint_encoding(String left, String right) {
    uint8_t first = sp_encoding_of(left), second = sp_encoding_of(right);
    if (first == second || right->size == 0) {
        return first;
    }
    if (left->size == 0) {
        return sp_extends_ascii(first) && sp_all_ascii(right) ? first : second;
    }
    if (!sp_extends_ascii(first) || !sp_extends_ascii(second)) {
        return -1;
    }
    return sp_all_ascii(right) ? first : sp_all_ascii(left) ? second : -1;
}

int sp_join_different_encodings(SpString *left, SpString *right) {
    int encoding = sp_string_joint_encoding(left, right);
    if (encoding < 0) {
        sp_raise("Encoding::CompatibilityError", "incompatible character encodings: %s and %s",
                 sp_encoding_label(sp_encoding_of(left)), sp_encoding_label(sp_encoding_of(right)));
    }
    return encoding;
}

Any sp_string_check_compatible(String left, String right) {
    return sp_joint_encoding(left, right) < 0 ? SP_UNWIND : SP_NIL;
}

bool sp_strings_equal(SpString *left, SpString *right) { return sp_same_text(left, right); }
Bool sp_string_equal(String left, String right) { return sp_same_text(left, right); }

static inline int sign_of(int64_t difference) { return (difference > 0) - (difference < 0); }

static inline int compare_bytes(SpText left, SpText right) {
    size_t common = left.size < right.size ? left.size : right.size;
    if (common > 0 && left.bytes[0] != right.bytes[0]) {
        return sign_of(left.bytes[0] - right.bytes[0]);
    }
    int order = common > 0 ? memcmp(left.bytes, right.bytes, common) : 0;
    return sign_of(order != 0 ? order : (int64_t)(left.size - right.size));
}

Int sp_string_compare(String left, String right) {
    int order =
        compare_bytes((SpText){left->bytes, left->size}, (SpText){right->bytes, right->size});
    if (order == 0 && !sp_read_alike(left, right)) {
        return sign_of(sp_encoding_of(left) - sp_encoding_of(right));
    }
    return order;
}

Int sp_symbol_compare(Symbol left, Symbol right) {
    int order = compare_bytes(sp_symbol_text(left), sp_symbol_text(right));
    return order != 0 ? order : sign_of(sp_symbol_encoding(left) - sp_symbol_encoding(right));
}

static int64_t folded_code(SpString *string, int64_t *offset) {
    SpChar character = sp_char_at(string, *offset);
    uint32_t code = character.code == SP_NO_CODE ? string->bytes[*offset] : character.code;
    *offset += character.size;
    return sp_is_upper(code) ? code | 0x20 : code;
}

Int sp_string_compare_folding_ascii(String left, String right) {
    int64_t i = 0, j = 0;
    while (i < left->size && j < right->size) {
        int order = sign_of(folded_code(left, &i) - folded_code(right, &j));
        if (order != 0) {
            return order;
        }
    }
    return (i < left->size) - (j < right->size);
}

/* ---- Hashing ---- */

uint64_t sp_hash_seeds[2] = {0x9e3779b97f4a7c15, 0xd6e8feb86659fd93};

__attribute__((constructor)) static void seed_hashing(void) {
    /* If the system has no entropy yet, the fixed keys still give a good hash. */
    ssize_t ignored = getrandom(sp_hash_seeds, sizeof sp_hash_seeds, GRND_NONBLOCK);
    (void)ignored;
}

uint64_t sp_hash_bytes(const uint8_t *bytes, size_t size) { return sp_mix_bytes(bytes, size); }

Int sp_string_hash(String string) { return sp_text_code(string); }

Int sp_string_byte_sum(String string) {
    Int sum = 0;
    for (int64_t i = 0; i < string->size; i++) {
        sum += string->bytes[i];
    }
    return sum;
}
