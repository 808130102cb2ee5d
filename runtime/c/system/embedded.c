/* The files that the executable carries. They answer, read-only, for paths that do not exist.
 * pipeline/src/embedding.rs writes the table. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "system.h"

extern const char sp_embedded_table[] __attribute__((weak));

typedef struct Entry {
    const char *path;
    /* -1 for a compiled file, of which only the name is kept. */
    int64_t size;
    const char *bytes;
} Entry;

/* Gives false at the end of the table. An entry of zeros is before the first. */
static bool advance(Entry *entry) {
    const char *at = sp_embedded_table + strlen(sp_embedded_table) + 1;
    if (entry->path != NULL) {
        at = entry->bytes + (entry->size < 0 ? 0 : entry->size);
    }
    if (*at == '\0') {
        return false;
    }
    entry->path = at;
    at += strlen(at) + 1;
    memcpy(&entry->size, at, sizeof entry->size);
    entry->bytes = at + sizeof entry->size;
    return true;
}

/* Appends the path's names to an absolute path, resolving `.` and `..` by their text. */
static bool append_names(char full[PATH_MAX], const char *path) {
    size_t size = strlen(full);
    while (*(path += strspn(path, "/")) != '\0') {
        size_t length = strcspn(path, "/");
        if (length == 2 && path[0] == '.' && path[1] == '.') {
            size = size == 0 ? 0 : (size_t)(strrchr(full, '/') - full);
        } else if (size + length + 2 > PATH_MAX) {
            return false;
        } else if (length != 1 || path[0] != '.') {
            size += sprintf(full + size, "/%.*s", (int)length, path);
        }
        full[size] = '\0';
        path += length;
    }
    return true;
}

static bool find_from(const char *folder, const char *path, bool needs_data, SpEmbedded *found) {
    found->path[0] = '\0';
    if (!append_names(found->path, folder) || !append_names(found->path, path)) {
        return false;
    }
    size_t size = strlen(found->path);
    for (Entry entry = {0}; advance(&entry);) {
        bool leads_there = strncmp(entry.path, found->path, size) == 0 &&
                           (entry.path[size] == '/' || entry.path[size] == '\0');
        if (leads_there && !(needs_data && entry.size < 0)) {
            found->is_folder = entry.path[size] == '/';
            found->size = found->is_folder || entry.size < 0 ? 0 : entry.size;
            found->bytes = entry.size < 0 ? NULL : entry.bytes;
            return true;
        }
    }
    return false;
}

bool sp_find_embedded(const char *path, SpEmbedded *found) {
    if (errno != ENOENT || sp_embedded_table == NULL || *path == '\0') {
        return false;
    }
    /* A relative path finds data from the folder of the build, wherever the program runs. */
    bool is_absolute = *path == '/';
    return find_from(is_absolute ? "" : sp_embedded_table, path, !is_absolute, found);
}

/* Writes each name in the folder, with a NUL after it. The table is sorted. */
static void write_names(int fd, const char *folder) {
    size_t size = strlen(folder);
    dprintf(fd, ".%c..%c", 0, 0);
    const char *previous = "";
    for (Entry entry = {0}; advance(&entry);) {
        if (strncmp(entry.path, folder, size) != 0 || entry.path[size] != '/') {
            continue;
        }
        const char *name = entry.path + size + 1;
        size_t length = strcspn(name, "/");
        if (strncmp(name, previous, length + 1) != 0) {
            dprintf(fd, "%.*s%c", (int)length, name, 0);
        }
        previous = name;
    }
}

/* Why the file cannot be opened in this way, as an errno, or 0. */
static int obstacle(const SpEmbedded *file, int flags) {
    if ((flags & O_ACCMODE) != O_RDONLY) {
        return EROFS;
    }
    if (flags & O_DIRECTORY) {
        return file->is_folder ? 0 : ENOTDIR;
    }
    return file->is_folder ? EISDIR : file->bytes == NULL ? ENOENT : 0;
}

int sp_open_embedded(const SpEmbedded *file, int flags) {
    errno = obstacle(file, flags);
    int fd = errno != 0 ? -1 : memfd_create("embedded", MFD_CLOEXEC);
    if (fd >= 0 && file->is_folder) {
        write_names(fd, file->path);
    } else if (fd >= 0 && pwrite(fd, file->bytes, file->size, 0) != file->size) {
        close(fd);
        errno = ENOMEM;
        return -1;
    }
    return fd;
}

SpValue sp_embedded_entries(int fd) {
    SpArray *names = sp_new_array(16);
    char name[NAME_MAX + 1];
    for (off_t offset = 0; pread(fd, name, sizeof name, offset) > 0; offset += strlen(name) + 1) {
        name[NAME_MAX] = '\0';
        sp_array_push(names, (SpValue)sp_new_string_c(name));
    }
    return (SpValue)names;
}
