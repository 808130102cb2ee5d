/* Converting text between encodings. The C library has the tables. */
#include "text.h"

#include <errno.h>
#include <iconv.h>

#define NO_CONVERTER ((iconv_t) - 1)

/* To or from UTF-8. */
static iconv_t converter_for(uint8_t encoding, bool decodes) {
    static iconv_t converters[SP_ENCODING_COUNT][2];
    iconv_t *converter = &converters[encoding][decodes];
    const char *name = sp_encoding_iconv_name(encoding);
    if (*converter == NULL && *name == '\0') {
        *converter = NO_CONVERTER;
    } else if (*converter == NULL) {
        *converter = decodes ? iconv_open("UTF-8", name) : iconv_open(name, "UTF-8");
    }
    return *converter;
}

Bool sp_is_encoding_convertible(Int encoding) {
    return sp_is_unicode(encoding) || converter_for(encoding, true) != NO_CONVERTER;
}

/* Converts as much as it can, ends in the initial shift state, and returns how many bytes it read.
 */
static size_t run_converter(iconv_t converter, SpString *out, const uint8_t *bytes, size_t size) {
    char *in = (char *)bytes, chunk[256];
    size_t left = size;
    for (bool full = true; full;) {
        char *at = chunk;
        size_t room = sizeof chunk - 8;
        full = iconv(converter, &in, &left, &at, &room) == (size_t)-1 && errno == E2BIG;
        if (!full) {
            room += 8;
            iconv(converter, NULL, NULL, &at, &room);
        }
        sp_append_bytes(out, chunk, at - chunk);
    }
    return size - left;
}

static uint32_t codes_shared_with_unicode(uint8_t encoding) {
    return sp_is_unicode(encoding) ? 0x110000 : encoding == SP_ENCODING_ISO_8859_1 ? 0x100 : 0x80;
}

static bool convert_char(SpString *out, SpString *string, int64_t offset, SpChar character) {
    uint8_t from = sp_encoding_of(string), to = sp_encoding_of(out);
    if (character.code < codes_shared_with_unicode(from) &&
        character.code < codes_shared_with_unicode(to)) {
        sp_append_char(out, character.code);
        return true;
    }
    iconv_t converter = sp_is_unicode(to) ? converter_for(from, true) : converter_for(to, false);
    int64_t size = out->size;
    run_converter(converter, out, string->bytes + offset, character.size);
    /* Some tables turn a character such as ¥ into a different one, of ASCII. */
    if (out->size == size + 1 && out->bytes[size] < 0x80) {
        out->size = size;
    }
    return out->size > size;
}

Int sp_transcode(String out, String string, Int offset) {
    uint8_t from = sp_encoding_of(string), to = sp_encoding_of(out);
    if (sp_is_encoding_dummy(from) || sp_is_encoding_dummy(to)) {
        bool decodes = sp_is_encoding_dummy(from);
        iconv_t converter = converter_for(decodes ? from : to, decodes);
        return offset +
               run_converter(converter, out, string->bytes + offset, string->size - offset);
    }
    while (offset < string->size) {
        SpChar character = sp_char_at(string, offset);
        if (character.code == SP_NO_CODE || !convert_char(out, string, offset, character)) {
            break;
        }
        offset += character.size;
    }
    return offset;
}
