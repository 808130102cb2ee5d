/* The buffer of the standard output. It is in C so that a fatal error can still flush it. */
#include <poll.h>
#include <unistd.h>

#include "system.h"

static uint8_t buffer[32768];
static size_t buffered;

/* Returns 0, or an errno. */
static int write_all(const uint8_t *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(STDOUT_FILENO, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

int sp_flush_standard_output(void) {
    size_t size = buffered;
    buffered = 0;
    return write_all(buffer, size);
}

Int sp_stdout_flush(void) { return -sp_flush_standard_output(); }

Int sp_stdout_write(String text) {
    size_t size = text->size;
    int error = buffered + size > sizeof buffer ? sp_flush_standard_output() : 0;
    if (error != 0) {
        return -error;
    }
    if (size > sizeof buffer) {
        return -write_all(text->bytes, size);
    }
    memcpy(buffer + buffered, text->bytes, size);
    buffered += size;
    return 0;
}
