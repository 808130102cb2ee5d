/* System calls on descriptors. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "system.h"
#include "table.h"

Int sp_fd_open(String path, Int flags, Int permissions) {
    const char *name = sp_string_to_c(path);
    int fd = open(name, flags | O_CLOEXEC, permissions);
    SpEmbedded embedded;
    if (fd < 0 && sp_find_embedded(name, &embedded)) {
        fd = sp_open_embedded(&embedded, flags);
    }
    return sp_outcome(fd);
}

Int sp_fd_close(Int fd) { return sp_outcome(close(fd)); }

Any sp_fd_read(Int fd, Int most, Int offset) {
    static uint8_t chunk[65536];
    size_t wanted = (size_t)most < sizeof chunk ? (size_t)most : sizeof chunk;
    ssize_t size = offset < 0 ? read(fd, chunk, wanted) : pread(fd, chunk, wanted, offset);
    return size < 0 ? sp_failure() : (SpValue)sp_new_string(chunk, size, SP_ENCODING_BINARY);
}

Int sp_fd_write(Int fd, String bytes, Int start, Int offset) {
    const uint8_t *from = bytes->bytes + start;
    size_t size = bytes->size - start;
    return sp_outcome(offset < 0 ? write(fd, from, size) : pwrite(fd, from, size, offset));
}

Int sp_fd_seek(Int fd, Int offset, Int whence) { return sp_outcome(lseek(fd, offset, whence)); }

Int sp_fd_control(Int fd, Int command, Int argument) {
    return sp_outcome(fcntl(fd, command, argument));
}

Int sp_fd_ioctl(Int fd, Int request, Any argument) {
    if (sp_fixnum_p(argument)) {
        return sp_outcome(ioctl(fd, request, sp_fixnum_value(argument)));
    }
    SpString *record = (SpString *)argument;
    record->bytes = (uint8_t *)sp_string_to_c(record);
    record->capacity = record->size;
    record->header.second = SP_RANGE_UNKNOWN;
    sp_touch(&record->header);
    return sp_outcome(ioctl(fd, request, record->bytes));
}

Int sp_fd_duplicate_onto(Int fd, Int target) { return sp_outcome(dup2(fd, target)); }

Int sp_fd_sync(Int fd) { return sp_outcome(fsync(fd)); }

Int sp_fd_lock(Int fd, Int operation) { return sp_outcome(flock(fd, operation)); }

Bool sp_is_fd_terminal(Int fd) { return isatty(fd); }

Any sp_fd_pipe(void) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0) {
        return sp_failure();
    }
    return sp_array_of((SpValue[]){sp_fixnum(ends[0]), sp_fixnum(ends[1])}, 2);
}

/* Signals are held back until the wait starts, so that one cannot slip in just before it. */
static void wait_unless_signalled(struct pollfd *waits, size_t count, double seconds) {
    struct timespec timeout = {.tv_sec = seconds, .tv_nsec = (seconds - (time_t)seconds) * 1e9};
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    if (sp_is_signal_pending()) {
        seconds = 0;
        timeout = (struct timespec){0};
    }
    ppoll(waits, count, seconds < 0 ? NULL : &timeout, &usual);
    sigprocmask(SIG_SETMASK, &usual, NULL);
}

Array sp_poll(Array waits, Float seconds) {
    size_t count = waits->size / 2;
    struct pollfd *records = sp_zeros((count + 1) * sizeof *records);
    for (size_t index = 0; index < count; index++) {
        records[index].fd = sp_fixnum_value(waits->items[2 * index]);
        records[index].events = sp_fixnum_value(waits->items[2 * index + 1]);
    }
    wait_unless_signalled(records, count, seconds);
    SpArray *events = sp_new_array(count);
    for (size_t index = 0; index < count; index++) {
        sp_array_push(events, sp_fixnum(records[index].revents));
    }
    free(records);
    return events;
}

typedef struct Guard {
    SpData data;
    int fd;
} Guard;

static void release_guard(void *guard) {
    if (((Guard *)guard)->fd >= 0) {
        close(((Guard *)guard)->fd);
    }
}

static const SpDataType guard_type = {"descriptor", NULL, release_guard};

Any sp_fd_guard(Int fd) {
    Guard *guard = sp_new_data(sizeof *guard, SP_CLASS_ID_HIDDEN, &guard_type);
    guard->fd = fd;
    return (SpValue)guard;
}

Void sp_fd_disarm_guard(Any guard) { ((Guard *)guard)->fd = -1; }
