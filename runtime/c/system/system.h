/* What the files that talk to the operating system share. */
#ifndef SPINEL_SYSTEM_H
#define SPINEL_SYSTEM_H

#include <errno.h>
#include <limits.h>

#include "runtime.h"

#include "../../primitives/files.def"
#include "../../primitives/process.def"
#include "../../primitives/program.def"

/* Asks running code to call Core.interrupted soon. A signal handler may call this. */
void sp_interrupt(void);
/* Has SIGINT, SIGTERM and their like raise an exception, and a broken pipe raise Errno::EPIPE. */
void sp_start_signals(void);

/* What a system call returned, or its errno negated. */
static inline int64_t sp_outcome(int64_t result) { return result < 0 ? -errno : result; }

static inline SpValue sp_failure(void) { return sp_fixnum(-errno); }

/* A file or folder that the executable carries. */
typedef struct SpEmbedded {
    char path[PATH_MAX];
    bool is_folder;
    int64_t size;
    /* NULL for a compiled file. */
    const char *bytes;
} SpEmbedded;

/* Call when a system call on `path` has failed. It finds nothing unless errno is ENOENT. */
bool sp_find_embedded(const char *path, SpEmbedded *found);
/* As open(2). The descriptor of a folder is only for sp_embedded_entries. */
int sp_open_embedded(const SpEmbedded *file, int flags);
SpValue sp_embedded_entries(int fd);

#endif
