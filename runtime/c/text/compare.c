/* Comparing and hashing Strings. */
#include "text.h"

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

static inline uint64_t load(const uint8_t *at, size_t size) {
    uint64_t word = 0;
    memcpy(&word, at, size);
    return word;
}

static inline bool same_bytes(const uint8_t *left, const uint8_t *right, size_t size) {
    if (size < 4) {
        return size == 0 || (left[0] == right[0] && left[size / 2] == right[size / 2] &&
                             left[size - 1] == right[size - 1]);
    }
    if (size <= 8) {
        return load(left, 4) == load(right, 4) &&
               load(left + size - 4, 4) == load(right + size - 4, 4);
    }
    return load(left, 8) == load(right, 8) && memcmp(left + 8, right + 8, size - 8) == 0;
}

/* Whether the same bytes are the same text in both Strings. */
static inline bool read_alike(SpString *left, SpString *right) {
    return sp_encoding_of(left) == sp_encoding_of(right) || left->size == 0 ||
           (sp_all_ascii(left) && sp_all_ascii(right));
}

static inline bool equal(SpString *left, SpString *right) {
    return left->size == right->size && same_bytes(left->bytes, right->bytes, left->size) &&
           read_alike(left, right);
}

bool sp_strings_equal(SpString *left, SpString *right) { return equal(left, right); }
Bool sp_string_equal(String left, String right) { return equal(left, right); }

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
    if (order == 0 && !read_alike(left, right)) {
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

static uint64_t hash_keys[2] = {0x9e3779b97f4a7c15, 0xd6e8feb86659fd93};

__attribute__((constructor)) static void seed_hashing(void) {
    /* If the system has no entropy yet, the fixed keys still give a good hash. */
    ssize_t ignored = getrandom(hash_keys, sizeof hash_keys, GRND_NONBLOCK);
    (void)ignored;
}

static inline uint64_t fold_multiply(uint64_t left, uint64_t right) {
    unsigned __int128 product = (unsigned __int128)left * right;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t sp_hash_bytes(const uint8_t *bytes, size_t size) {
    uint64_t state = hash_keys[0], first = 0, last = 0;
    size_t left = size;
    for (; left > 16; left -= 16, bytes += 16) {
        state = fold_multiply(load(bytes, 8) ^ hash_keys[1], load(bytes + 8, 8) ^ state);
    }
    if (left >= 8) {
        first = load(bytes, 8);
        last = load(bytes + left - 8, 8);
    } else if (left >= 4) {
        first = load(bytes, 4);
        last = load(bytes + left - 4, 4);
    } else if (left > 0) {
        first = bytes[0] << 16 | bytes[left / 2] << 8 | bytes[left - 1];
    }
    state = fold_multiply(first ^ hash_keys[1], last ^ state);
    return fold_multiply(state ^ size, 0x9e3779b97f4a7c15);
}

Int sp_string_hash(String string) {
    uint64_t encoding = string->size == 0 || sp_all_ascii(string) ? 0 : sp_encoding_of(string) + 1;
    return (sp_hash_bytes(string->bytes, string->size) >> 2) ^ encoding;
}

Int sp_string_byte_sum(String string) {
    Int sum = 0;
    for (int64_t i = 0; i < string->size; i++) {
        sum += string->bytes[i];
    }
    return sum;
}
