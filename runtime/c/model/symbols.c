/* The table of Symbols. A Symbol is its index here, above the tag. */
#include <ctype.h>
#include <stdlib.h>

#include "model.h"
#include "text_keys.h"


SpSymbolInfo *sp_symbols;
static uint32_t symbol_count;
static uint32_t capacity;

/* Open addressing over twice the capacity. Holds one more than each index. */
static uint32_t *places;

static SpValue symbol_at(uint32_t index) { return (SpValue)index << 8 | SP_SYMBOL_TAG; }

static inline uint32_t *probe(const uint8_t *bytes, size_t size, uint8_t encoding) {
    uint32_t mask = capacity * 2 - 1;
    for (uint32_t place = sp_mix_bytes(bytes, size) & mask;; place = (place + 1) & mask) {
        if (places[place] == 0) {
            return &places[place];
        }
        const SpSymbolInfo *info = &sp_symbols[places[place] - 1];
        if (info->size == size && info->encoding == encoding &&
            sp_same_bytes(info->bytes, bytes, size)) {
            return &places[place];
        }
    }
}

static void grow(uint32_t new_capacity) {
    capacity = new_capacity;
    sp_symbols = sp_resize(sp_symbols, capacity * sizeof *sp_symbols);
    free(places);
    places = sp_zeros(capacity * 2 * sizeof *places);
    sp_prefault(places, capacity * 2 * sizeof *places);
    for (uint32_t index = 0; index < symbol_count; index++) {
        const SpSymbolInfo *info = &sp_symbols[index];
        *probe(info->bytes, info->size, info->encoding) = index + 1;
    }
}

/* Units share names, so about half of theirs are distinct. */
void sp_start_symbols(size_t name_count) {
    grow(2u << (31 - __builtin_clz(name_count | 1)));
    sp_prefault(sp_symbols, name_count / 2 * sizeof *sp_symbols);
}

static inline bool is_ascii(const uint8_t *bytes, size_t size) {
    uint64_t seen = 0;
    size_t index = 0;
    for (; index + sizeof seen <= size; index += sizeof seen) {
        seen |= sp_load_word(bytes + index);
    }
    for (; index < size; index++) {
        seen |= bytes[index];
    }
    return (seen & SP_HIGH_BITS) == 0;
}

static SpValue intern(const uint8_t *bytes, size_t size, uint8_t encoding, bool is_static) {
    if (symbol_count == capacity) {
        grow(capacity * 2);
    }
    uint32_t *place = probe(bytes, size, encoding);
    if (*place == 0) {
        if (!is_static) {
            bytes = memcpy(sp_zeros(size + 1), bytes, size);
        }
        sp_symbols[symbol_count++] =
            (SpSymbolInfo){.bytes = bytes, .size = size, .encoding = encoding};
        *place = symbol_count;
    }
    return symbol_at(*place - 1);
}

static uint8_t encoding_for(const uint8_t *bytes, size_t size, uint8_t encoding) {
    return sp_extends_ascii(encoding) && is_ascii(bytes, size) ? SP_ENCODING_US_ASCII : encoding;
}

SpValue sp_intern(const uint8_t *bytes, size_t size, uint8_t encoding) {
    return intern(bytes, size, encoding_for(bytes, size, encoding), false);
}

SpValue sp_intern_c(const char *text) {
    return sp_intern((const uint8_t *)text, strlen(text), SP_ENCODING_UTF_8);
}

bool sp_is_interned(const uint8_t *bytes, size_t size) {
    return *probe(bytes, size, SP_ENCODING_US_ASCII) != 0;
}

void sp_intern_names(SpName *names, size_t count) {
    for (SpName *name = names; name < names + count; name++) {
        SpText text = name->text;
        uint8_t encoding = encoding_for(text.bytes, text.size, SP_ENCODING_UTF_8);
        name->symbol = intern(text.bytes, text.size, encoding, true);
    }
}

SpText sp_symbol_text(SpValue symbol) {
    return (SpText){sp_symbol_info(symbol)->bytes, sp_symbol_info(symbol)->size};
}

uint8_t sp_symbol_encoding(SpValue symbol) { return sp_symbol_info(symbol)->encoding; }

static bool is_word_byte(uint8_t byte) { return byte >= 0x80 || byte == '_' || isalnum(byte); }

Int sp_symbol_sigils(Symbol symbol) {
    SpText text = sp_symbol_text(symbol);
    size_t sigils = 0;
    while (sigils < text.size && text.bytes[sigils] == '@') {
        sigils++;
    }
    size_t end = sigils;
    while (end < text.size && is_word_byte(text.bytes[end])) {
        end++;
    }
    return end == text.size && end > sigils && !isdigit(text.bytes[sigils]) ? (Int)sigils : -1;
}

Int sp_symbol_first_byte(Symbol symbol) {
    SpText text = sp_symbol_text(symbol);
    return text.size == 0 ? 0 : text.bytes[0];
}

Array sp_interned_symbols(void) {
    SpArray *symbols = sp_new_array(symbol_count);
    for (uint32_t index = 0; index < symbol_count; index++) {
        sp_array_push(symbols, symbol_at(index));
    }
    return symbols;
}
