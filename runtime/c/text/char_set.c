/* The sets of characters that tr, count, delete and squeeze take: "a-z", "^aeiou". */
#include "text.h"

/* Reads the ranges of a set, from the left. */
typedef struct Ranges {
    SpString *text;
    int64_t offset;
    bool negated;
    uint32_t low;
    uint32_t high;
} Ranges;

static inline bool has_more(const Ranges *ranges) { return ranges->offset < ranges->text->size; }

static inline uint32_t take_code(Ranges *ranges) {
    SpChar character = sp_char_at(ranges->text, ranges->offset);
    uint8_t byte = ranges->text->bytes[ranges->offset];
    ranges->offset += character.size;
    return character.code == SP_NO_CODE ? byte : character.code;
}

static Ranges ranges_of(SpString *text, bool may_negate) {
    Ranges ranges = {.text = text};
    ranges.negated = may_negate && text->size > 0 && take_code(&ranges) == '^' && has_more(&ranges);
    ranges.offset = ranges.negated ? ranges.offset : 0;
    return ranges;
}

/* Moves to the next range. A lone character is a range too. */
static inline bool next_range(Ranges *ranges) {
    if (!has_more(ranges)) {
        return false;
    }
    ranges->low = ranges->high = take_code(ranges);
    if (ranges->low == '\\' && has_more(ranges)) {
        ranges->low = ranges->high = take_code(ranges);
    }
    Ranges ahead = *ranges;
    if (has_more(&ahead) && take_code(&ahead) == '-' && has_more(&ahead)) {
        ahead.high = take_code(&ahead);
        *ranges = ahead;
    }
    return true;
}

static bool check_valid(SpString *string) {
    if (sp_code_range(string) == SP_RANGE_BROKEN && !sp_is_single_byte(sp_encoding_of(string))) {
        return sp_raise("ArgumentError", "invalid byte sequence in %s",
                        sp_encoding_name_c(sp_encoding_of(string)));
    }
    return true;
}

/* Returns false if it raised. */
static bool check_set(SpString *string, SpString *text, bool may_negate) {
    if (sp_joint_encoding(string, text) < 0 || !check_valid(text)) {
        return false;
    }
    for (Ranges ranges = ranges_of(text, may_negate); next_range(&ranges);) {
        if (ranges.low > ranges.high && ranges.low < 0x80) {
            return sp_raise("ArgumentError", "invalid range \"%c-%c\" in string transliteration",
                            (int)ranges.low, (int)ranges.high);
        }
        if (ranges.low > ranges.high) {
            return sp_raise("ArgumentError", "invalid range in string transliteration");
        }
    }
    return true;
}

/* The last place of `code` in the expanded set, or -1. */
static int64_t place_in(SpString *text, uint32_t code) {
    int64_t place = -1, passed = 0;
    for (Ranges ranges = ranges_of(text, true); next_range(&ranges);) {
        if (code >= ranges.low && code <= ranges.high) {
            place = passed + code - ranges.low;
        }
        passed += ranges.high - ranges.low + 1;
    }
    return place;
}

/* ---- The intersection of several sets ---- */

typedef struct CharSet {
    /* For codes below 256. */
    uint8_t members[256];
    const SpArray *sets;
    /* Whether some higher code may be a member. */
    bool reaches_higher;
} CharSet;

static void intersect(CharSet *set, SpString *text) {
    Ranges ranges = ranges_of(text, true);
    uint8_t members[256];
    memset(members, ranges.negated, sizeof members);
    bool reaches_higher = ranges.negated;
    while (next_range(&ranges)) {
        for (uint32_t code = ranges.low; code <= ranges.high && code < 256; code++) {
            members[code] = !ranges.negated;
        }
        reaches_higher |= ranges.high >= 256;
    }
    for (int code = 0; code < 256; code++) {
        set->members[code] &= members[code];
    }
    set->reaches_higher &= reaches_higher;
}

static bool make_set(CharSet *set, SpString *string, const SpArray *sets) {
    memset(set->members, true, sizeof set->members);
    set->sets = sets;
    set->reaches_higher = true;
    for (int64_t i = 0; i < sets->size; i++) {
        if (!check_set(string, (String)sets->items[i], true)) {
            return false;
        }
        intersect(set, (String)sets->items[i]);
    }
    return true;
}

static inline bool contains(const CharSet *set, uint32_t code) {
    if (code < 256) {
        return set->members[code];
    }
    for (int64_t i = 0; set->reaches_higher && i < set->sets->size; i++) {
        SpString *text = (String)set->sets->items[i];
        if ((place_in(text, code) >= 0) == ranges_of(text, true).negated) {
            return false;
        }
    }
    return set->reaches_higher;
}

/* Whether testing each byte gives the same answers as testing each character. */
static bool works_on_bytes(const CharSet *set, SpString *string) {
    return sp_bytewise(string) || (sp_is_utf8(sp_encoding_of(string)) && !set->reaches_higher &&
                                   memchr(set->members + 0x80, true, 0x80) == NULL);
}

static inline SpChar unit_at(SpString *string, int64_t offset, bool bytewise) {
    return bytewise ? (SpChar){string->bytes[offset], 1} : sp_char_at(string, offset);
}

static int64_t count_byte(const SpString *string, uint8_t byte) {
    const uint64_t ones = 0x0101010101010101, low_bits = ones * 0x7f;
    int64_t count = 0, offset = 0;
    for (; string->size - offset >= 8; offset += 8) {
        uint64_t word = sp_load_word(string->bytes + offset) ^ ones * byte;
        count += sp_count_high_bits(~(((word & low_bits) + low_bits) | word));
    }
    for (; offset < string->size; offset++) {
        count += string->bytes[offset] == byte;
    }
    return count;
}

Any sp_string_count(String string, Array sets) {
    SpString *first = (SpString *)sets->items[0];
    if (sets->size == 1 && first->size == 1 && sp_all_ascii(first) &&
        (sp_is_utf8(sp_encoding_of(string)) || sp_all_ascii(string))) {
        return sp_fixnum(count_byte(string, first->bytes[0]));
    }
    CharSet set;
    if (!make_set(&set, string, sets)) {
        return SP_UNWIND;
    }
    int64_t count = 0;
    if (works_on_bytes(&set, string)) {
        for (int64_t i = 0; i < string->size; i++) {
            count += set.members[string->bytes[i]];
        }
        return sp_fixnum(count);
    }
    if (!check_valid(string)) {
        return SP_UNWIND;
    }
    SpChar character;
    for (int64_t offset = 0; offset < string->size; offset += character.size) {
        character = sp_char_at(string, offset);
        count += contains(&set, character.code);
    }
    return sp_fixnum(count);
}

/* Every byte is stored, and a dropped one is overwritten, so that the loop has no branch. A run is
 * judged before any of it is stored, since a load may wait for the place of an earlier store. */
static inline __attribute__((always_inline)) int64_t
copy_kept_run(uint8_t *out, const uint8_t *run, int size, const CharSet *set, uint32_t *previous) {
    uint64_t bytes = 0, keeps = 0;
#pragma GCC unroll 8
    for (int i = size - 1; i >= 0; i--) {
        bool may_drop = previous == NULL || run[i] == (i == 0 ? *previous : run[i - 1]);
        keeps = keeps << 1 | !(may_drop & set->members[run[i]]);
    }
    memcpy(&bytes, run, size);
    if (previous != NULL) {
        *previous = run[size - 1];
    }
    int64_t kept = 0;
#pragma GCC unroll 8
    for (int i = 0; i < size; i++) {
        out[kept] = bytes >> 8 * i;
        kept += keeps >> i & 1;
    }
    return kept;
}

static inline int64_t copy_kept_bytes(uint8_t *out, const SpString *string, const CharSet *set,
                                      bool only_repeats) {
    const uint8_t *at = string->bytes, *end = sp_string_end(string);
    uint32_t last = SP_NO_CODE, *previous = only_repeats ? &last : NULL;
    int64_t kept = 0;
    for (; end - at >= 8; at += 8) {
        kept += copy_kept_run(out + kept, at, 8, set, previous);
    }
    for (; at < end; at++) {
        kept += copy_kept_run(out + kept, at, 1, set, previous);
    }
    return kept;
}

/* Drops the members of the set: all of them, or only those that repeat the character before. */
static inline SpString *drop_members(SpString *string, const SpArray *sets, bool only_repeats) {
    CharSet set;
    if (!make_set(&set, string, sets) || !check_valid(string)) {
        return NULL;
    }
    SpString *result = sp_empty_string(string->size, sp_encoding_of(string));
    if (works_on_bytes(&set, string)) {
        result->size = only_repeats ? copy_kept_bytes(result->bytes, string, &set, true)
                                    : copy_kept_bytes(result->bytes, string, &set, false);
        return result;
    }
    uint8_t *out = result->bytes;
    SpChar character = {SP_NO_CODE, 0};
    for (int64_t offset = 0; offset < string->size; offset += character.size) {
        uint32_t previous = character.code;
        character = sp_char_at(string, offset);
        if ((only_repeats && character.code != previous) || !contains(&set, character.code)) {
            sp_copy_bytes(out, string->bytes + offset, character.size);
            out += character.size;
        }
    }
    result->size = out - result->bytes;
    return result;
}

String sp_string_delete(String string, Array sets) { return drop_members(string, sets, false); }
String sp_string_squeeze(String string, Array sets) { return drop_members(string, sets, true); }

String sp_string_trim(String string, Array sets, Bool left, Bool right) {
    CharSet set;
    if (!make_set(&set, string, sets) || !check_valid(string)) {
        return NULL;
    }
    int64_t start = 0, end = string->size;
    while (left && start < end && contains(&set, sp_char_at(string, start).code)) {
        start += sp_char_at(string, start).size;
    }
    while (right && start < end) {
        int64_t last = sp_string_char_start(string, end - 1);
        if (!contains(&set, sp_char_at(string, last).code)) {
            break;
        }
        end = last;
    }
    return sp_string_piece(string, start, end - start);
}

/* ---- Translation ---- */

/* Gives the characters of a set one by one, and then its last for ever. */
static inline uint32_t next_target(Ranges *to) {
    if (to->offset > 0 && to->low < to->high) {
        return ++to->low;
    }
    next_range(to);
    return to->low;
}

/* The character at this place in the expanded set, or its last. */
static uint32_t target_at(SpString *to, int64_t place) {
    Ranges ranges = ranges_of(to, false);
    while (next_range(&ranges)) {
        if (place <= ranges.high - ranges.low) {
            return ranges.low + place;
        }
        place -= ranges.high - ranges.low + 1;
    }
    return ranges.high;
}

/* What `code` becomes, or SP_NO_CODE. */
static uint32_t translate_code(SpString *from, SpString *to, uint32_t code) {
    int64_t place = place_in(from, code);
    if (ranges_of(from, true).negated) {
        return place >= 0 ? SP_NO_CODE : target_at(to, INT64_MAX);
    }
    return place < 0 ? SP_NO_CODE : target_at(to, place);
}

/* Fills in translate_code's answers for codes below 256. */
static void fill_table(uint32_t table[256], SpString *from, SpString *to) {
    Ranges sources = ranges_of(from, true), targets = ranges_of(to, false);
    uint32_t fallback = sources.negated ? target_at(to, INT64_MAX) : SP_NO_CODE;
    for (int code = 0; code < 256; code++) {
        table[code] = fallback;
    }
    while (next_range(&sources)) {
        for (uint32_t code = sources.low; code <= sources.high; code++) {
            uint32_t target = sources.negated ? SP_NO_CODE : next_target(&targets);
            if (code < 256) {
                table[code] = target;
            }
        }
    }
}

/* Goes on for as long as each byte stays as it is or becomes ASCII. Returns how far it came. */
static int64_t translate_bytes(uint8_t *out, const SpString *string, const uint32_t table[256]) {
    const uint8_t *bytes = string->bytes;
    int64_t size = string->size, offset = 0;
    for (; offset < size; offset++) {
        uint32_t target = table[bytes[offset]];
        if (target >= 0x80 && target != SP_NO_CODE) {
            break;
        }
        out[offset] = target == SP_NO_CODE ? bytes[offset] : target;
    }
    return offset;
}

String sp_string_translate(String string, String from, String to, Bool squeeze) {
    if (!check_set(string, from, true) || !check_set(string, to, false) || !check_valid(string) ||
        sp_joint_encoding(from, to) < 0) {
        return NULL;
    }
    uint32_t table[256];
    fill_table(table, from, to);
    SpString *result = sp_empty_string(string->size, sp_encoding_of(string));
    bool bytewise = sp_bytewise(string);
    if (bytewise && !squeeze) {
        result->size = translate_bytes(result->bytes, string, table);
    }
    uint32_t target = SP_NO_CODE;
    SpChar character;
    for (int64_t offset = result->size; offset < string->size; offset += character.size) {
        uint32_t previous = target;
        character = unit_at(string, offset, bytewise);
        target =
            character.code < 256 ? table[character.code] : translate_code(from, to, character.code);
        if (target == SP_NO_CODE) {
            sp_append_bytes(result, string->bytes + offset, character.size);
        } else if (squeeze && target == previous) {
            continue;
        } else if (target < 0x80 && bytewise) {
            sp_append_byte(result, target);
        } else {
            result->header.first = sp_string_joint_encoding(string, to);
            sp_append_char(result, target);
        }
    }
    return result;
}
