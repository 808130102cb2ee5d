/* The templates of Array#pack and String#unpack. */
#ifndef SPINEL_PACK_H
#define SPINEL_PACK_H

#include "../numbers/bignum.h"
#include "text.h"

typedef struct SpPackDirective {
    /* 0 at the end of the template. */
    char type;
    bool star;
    bool has_count;
    /* 1 unless given. */
    int64_t count;
    /* For numbers of a fixed size; the size is 0 for other types. */
    int size;
    bool is_signed;
    bool is_float;
    bool big_endian;
} SpPackDirective;

/* Reads the directive at `*offset`. `verb` is "pack" or "unpack". Returns false if it raised. */
bool sp_read_pack_directive(SpString *template, int64_t *offset, const char *verb,
                            SpPackDirective *directive);

#endif
