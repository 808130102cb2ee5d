/* Message digests. A state is too long to be inline, so its bytes are aligned. */
#include "libraries.h"

String sp_digest_start(Int algorithm) {
    SpString *state = sp_large_string(sizeof(SpDigest), SP_ENCODING_BINARY);
    sp_append_repeated(state, 0, sizeof(SpDigest));
    sp_native_digest_start((SpDigest *)state->bytes, algorithm);
    return state;
}

void sp_digest_update(String state, String data) {
    SpDigest *digest = (SpDigest *)sp_string_modify(state);
    sp_native_digest_update(digest, data->bytes, data->size);
}

String sp_digest_result(String state) {
    uint8_t result[64];
    size_t size = sp_native_digest_result((SpDigest *)state->bytes, result);
    return sp_new_string(result, size, SP_ENCODING_BINARY);
}
