/* Streams of zlib. */
#include "libraries.h"

#include <limits.h>

#include "zlib.h"

typedef struct Stream {
    SpData data;
    bool deflates;
    z_stream state;
} Stream;

static void release_stream(void *data) {
    Stream *stream = data;
    (stream->deflates ? deflateEnd : inflateEnd)(&stream->state);
}

static const SpDataType stream_type = {"zlib stream", NULL, release_stream};

static Stream *new_stream(bool deflates) {
    sp_count_outside_bytes(deflates ? 256 << 10 : 40 << 10);
    Stream *stream = sp_new_data(sizeof *stream, SP_CLASS_ID_HIDDEN, &stream_type);
    stream->deflates = deflates;
    return stream;
}

static SpValue unless_failed(Stream *stream, int status) {
    return status == Z_OK ? (SpValue)stream : sp_fixnum(status);
}

static z_stream *state_of(SpValue stream) { return &((Stream *)stream)->state; }
static bool deflates(SpValue stream) { return ((Stream *)stream)->deflates; }

Any sp_zlib_deflater(Int level, Int window_bits, Int memory_level, Int strategy) {
    Stream *stream = new_stream(true);
    return unless_failed(stream, deflateInit2(&stream->state, level, Z_DEFLATED, window_bits,
                                              memory_level, strategy));
}

Any sp_zlib_inflater(Int window_bits) {
    Stream *stream = new_stream(false);
    return unless_failed(stream, inflateInit2(&stream->state, window_bits));
}

Any sp_zlib_copy(Any original) {
    Stream *copy = new_stream(deflates(original));
    return unless_failed(
        copy, (copy->deflates ? deflateCopy : inflateCopy)(&copy->state, state_of(original)));
}

static void offer_input(z_stream *state, const SpString *input) {
    state->next_in = input->bytes;
    state->avail_in = input->size < INT_MAX ? input->size : INT_MAX;
}

static void drop_consumed(const z_stream *state, SpString *input) {
    sp_string_keep(input, state->next_in - input->bytes, sp_string_end(input) - state->next_in);
}

Int sp_zlib_run(Any stream, String input, String out, Int flush, Int limit) {
    z_stream *state = state_of(stream);
    state->next_out = sp_string_extend(out, limit);
    state->avail_out = limit;
    offer_input(state, input);
    flush = input->size < INT_MAX ? flush : Z_NO_FLUSH;
    int status = (deflates(stream) ? deflate : inflate)(state, flush);
    out->size -= state->avail_out;
    state->avail_out = 0;
    drop_consumed(state, input);
    return status;
}

Int sp_zlib_reset(Any stream) {
    return (deflates(stream) ? deflateReset : inflateReset)(state_of(stream));
}

Int sp_zlib_set_dictionary(Any stream, String dictionary) {
    return (deflates(stream) ? deflateSetDictionary : inflateSetDictionary)(
        state_of(stream), dictionary->bytes, dictionary->size);
}

Int sp_zlib_set_parameters(Any stream, Int level, Int strategy) {
    return deflateParams(state_of(stream), level, strategy);
}

Int sp_zlib_synchronize(Any stream, String input) {
    offer_input(state_of(stream), input);
    int status = inflateSync(state_of(stream));
    drop_consumed(state_of(stream), input);
    return status;
}

Array sp_zlib_counters(Any stream) {
    const z_stream *state = state_of(stream);
    SpValue counters[] = {sp_fixnum(state->total_in), sp_fixnum(state->total_out),
                          sp_fixnum(state->adler), sp_fixnum(state->data_type)};
    return (SpArray *)sp_array_of(counters, 4);
}

String sp_zlib_message(Any stream, Int status) {
    const char *message = sp_has_kind(stream, SP_KIND_DATA) ? state_of(stream)->msg : NULL;
    return sp_new_string_c(message ? message : zError(status));
}

String sp_zlib_version(void) { return sp_new_string_c(zlibVersion()); }

Int sp_zlib_checksum(Bool crc, Int start, String data) {
    return data->size == 0 ? start
                           : (Int)(crc ? crc32_z : adler32_z)(start, data->bytes, data->size);
}

Int sp_zlib_combine(Bool crc, Int first, Int second, Int second_size) {
    return (crc ? crc32_combine : adler32_combine)(first, second, second_size);
}
