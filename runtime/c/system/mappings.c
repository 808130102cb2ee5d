/* Memory maps, for IO::Buffer. */
#include <sys/mman.h>

#include "system.h"

typedef struct Mapping {
    SpData data;
    uint8_t *bytes;
    size_t size;
} Mapping;

static void release_mapping(void *mapping) {
    munmap(((Mapping *)mapping)->bytes, ((Mapping *)mapping)->size);
}

static const SpDataType mapping_type = {"mapping", NULL, release_mapping};

Any sp_mapping_new(Int fd, Int size, Int offset, Bool is_shared, Bool is_writable) {
    int flags = (is_shared ? MAP_SHARED : MAP_PRIVATE) | (fd < 0 ? MAP_ANONYMOUS : 0);
    void *bytes = mmap(NULL, size, PROT_READ | (is_writable ? PROT_WRITE : 0), flags, fd, offset);
    if (bytes == MAP_FAILED) {
        return sp_failure();
    }
    Mapping *mapping = sp_new_data(sizeof *mapping, SP_CLASS_ID_HIDDEN, &mapping_type);
    mapping->bytes = bytes;
    mapping->size = size;
    sp_count_outside_bytes(size);
    return (SpValue)mapping;
}

String sp_mapping_read(Any mapping, Int offset, Int size) {
    SpString *copy = sp_new_string(((Mapping *)mapping)->bytes + offset, size, SP_ENCODING_BINARY);
    sp_keep_alive((void *)mapping);
    return copy;
}

Void sp_mapping_write(Any mapping, Int offset, String bytes) {
    memcpy(((Mapping *)mapping)->bytes + offset, bytes->bytes, bytes->size);
}
