/* Case mapping. Outside Unicode, only ASCII letters change here. */
#include "text.h"

/* runtime/core/text/string_case.rb has the same numbers. */
typedef enum Mapping { UPCASE, DOWNCASE, CAPITALIZE, SWAPCASE, FOLD } Mapping;
enum { ONLY_ASCII = 1, TURKIC = 2 };

enum { DOTTED_CAPITAL_I = 0x130, DOTLESS_I = 0x131, IOTA_SUBSCRIPT = 0x345, CAPITAL_IOTA = 0x399 };

static inline uint8_t map_ascii(Mapping mapping, uint8_t byte, bool first) {
    bool raises = mapping == UPCASE || (mapping == CAPITALIZE && first);
    bool flips = mapping == SWAPCASE ? sp_is_letter(byte)
                 : raises            ? sp_is_lower(byte)
                                     : sp_is_upper(byte);
    return byte ^ flips << 5;
}

static inline void map_bytes(Mapping mapping, uint8_t *out, const SpString *string) {
    const uint8_t *bytes = string->bytes;
    int64_t size = string->size, offset = 0;
    /* The C compiler makes vector instructions of a loop of fixed length over a local. */
    for (uint8_t block[16]; offset + 16 <= size; offset += 16) {
        for (int i = 0; i < 16; i++) {
            block[i] = map_ascii(mapping, bytes[offset + i], false);
        }
        memcpy(out + offset, block, sizeof block);
    }
    for (; offset < size; offset++) {
        out[offset] = map_ascii(mapping, bytes[offset], false);
    }
    if (size > 0) {
        out[0] = map_ascii(mapping, bytes[0], true);
    }
}

typedef size_t CaseTable(uint32_t code, uint32_t out[3]);

static void append_mapped(SpString *out, CaseTable *table, uint32_t code) {
    uint32_t mapped[3];
    for (size_t i = 0, count = table(code, mapped); i < count; i++) {
        sp_append_char(out, mapped[i]);
    }
}

/* The title case of the digraphs DŽ, LJ, NJ and DZ in any of their three cases, or 0. */
static uint32_t title_of_digraph(uint32_t code) {
    if (code >= 0x1c4 && code <= 0x1cc) {
        return code - (code - 0x1c4) % 3 + 1;
    }
    return code >= 0x1f1 && code <= 0x1f3 ? 0x1f2 : 0;
}

static void append_titlecase(SpString *out, uint32_t code) {
    uint32_t upper[3];
    size_t count = sp_native_upcase(code, upper);
    bool georgian = code >= 0x10d0 && code <= 0x10ff;
    if (title_of_digraph(code) != 0 || georgian) {
        sp_append_char(out, georgian ? code : title_of_digraph(code));
    } else if (code >= 0x1f80 && code <= 0x1faf) {
        sp_append_char(out, code | 8);
    } else {
        sp_append_char(out, upper[0]);
        for (size_t i = 1; i < count; i++) {
            uint32_t rest = upper[i] == CAPITAL_IOTA ? IOTA_SUBSCRIPT : upper[i];
            append_mapped(out, sp_native_downcase, rest);
        }
    }
}

/* Folding is the lower case of the upper case, which also turns ß into ss. */
static void append_folded(SpString *out, uint32_t code) {
    uint32_t lower[3], upper[3];
    if (sp_native_downcase(code, lower) > 1 || code == DOTLESS_I) {
        append_mapped(out, sp_native_downcase, code);
        return;
    }
    for (size_t i = 0, count = sp_native_upcase(lower[0], upper); i < count; i++) {
        append_mapped(out, sp_native_downcase, upper[i]);
    }
}

/* A title-case letter stands for a capital and a small one. Returns false for any other. */
static bool append_swapped_title(SpString *out, uint32_t code) {
    uint32_t upper[3], lower[3];
    if (title_of_digraph(code) == code) {
        /* Ž, J, J and Z follow D, L, N and D. */
        sp_append_char(out, code == 0x1c8 ? 'l' : code == 0x1cb ? 'n' : 'd');
        sp_append_char(out, code == 0x1c5 ? 0x17d : code == 0x1f2 ? 'Z' : 'J');
        return true;
    }
    sp_native_downcase(code, lower);
    if (lower[0] == code || sp_native_upcase(code, upper) != 2) {
        return false;
    }
    append_mapped(out, sp_native_downcase, upper[0]);
    sp_append_char(out, upper[1]);
    return true;
}

static void append_unicode(SpString *out, Mapping mapping, uint32_t code, bool turkic) {
    if (mapping == SWAPCASE) {
        if (append_swapped_title(out, code)) {
            return;
        }
        mapping = sp_native_properties(code) & SP_UNICODE_UPPERCASE ? DOWNCASE : UPCASE;
    }
    bool lowers = mapping == DOWNCASE || mapping == FOLD;
    if (turkic && lowers && (code == 'I' || code == DOTTED_CAPITAL_I)) {
        sp_append_char(out, code == 'I' ? DOTLESS_I : 'i');
    } else if (turkic && !lowers && code == 'i') {
        sp_append_char(out, DOTTED_CAPITAL_I);
    } else if (mapping == CAPITALIZE) {
        append_titlecase(out, code);
    } else if (mapping == FOLD) {
        append_folded(out, code);
    } else {
        append_mapped(out, lowers ? sp_native_downcase : sp_native_upcase, code);
    }
}

static SpValue map_chars(SpString *out, SpString *string, Mapping mapping, int options) {
    uint8_t encoding = sp_encoding_of(string);
    bool unicode = sp_is_unicode(encoding) && !(options & ONLY_ASCII);
    SpChar character;
    for (int64_t offset = 0; offset < string->size; offset += character.size) {
        character = sp_char_at(string, offset);
        if (character.code == SP_NO_CODE) {
            return SP_NIL;
        }
        if (unicode && (character.code >= 0x80 || (options & TURKIC))) {
            Mapping here = mapping == CAPITALIZE && offset > 0 ? DOWNCASE : mapping;
            append_unicode(out, here, character.code, options & TURKIC);
        } else if (character.code >= 0x80) {
            sp_append_bytes(out, string->bytes + offset, character.size);
        } else if (character.size == 1) {
            sp_append_byte(out, map_ascii(mapping, character.code, offset == 0));
        } else {
            sp_append_char(out, map_ascii(mapping, character.code, offset == 0));
        }
    }
    return (SpValue)out;
}

Any sp_string_map_case(String string, Int mapping, Int options) {
    uint8_t encoding = sp_encoding_of(string);
    SpString *result = sp_empty_string(string->size, encoding);
    bool bytewise = sp_is_single_byte(encoding) ||
                    (sp_is_utf8(encoding) && (options & ONLY_ASCII)) ||
                    (sp_all_ascii(string) && !(options & TURKIC));
    if (!bytewise) {
        return map_chars(result, string, mapping, options);
    }
    uint8_t *out = sp_string_extend(result, string->size);
    /* A constant mapping makes each loop a few instructions. */
    if (mapping == UPCASE) {
        map_bytes(UPCASE, out, string);
    } else if (mapping == DOWNCASE) {
        map_bytes(DOWNCASE, out, string);
    } else {
        map_bytes(mapping, out, string);
    }
    result->header.second = string->header.second;
    return (SpValue)result;
}
