/* System calls on files and directories. */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "system.h"

/* A path or a descriptor, as the *at calls take it. */
typedef struct Target {
    int fd;
    const char *path;
    int flags;
} Target;

static Target target_of(SpValue target, bool follows_link) {
    if (sp_fixnum_p(target)) {
        return (Target){sp_fixnum_value(target), "", AT_EMPTY_PATH};
    }
    int flags = follows_link ? 0 : AT_SYMLINK_NOFOLLOW;
    return (Target){AT_FDCWD, sp_string_to_c((SpString *)target), flags};
}

Any sp_file_status(Any target, Bool follows_link) {
    Target at = target_of(target, follows_link);
    struct statx status;
    if (statx(at.fd, at.path, at.flags, STATX_BASIC_STATS | STATX_BTIME, &status) < 0) {
        SpEmbedded embedded;
        if (!sp_find_embedded(at.path, &embedded)) {
            return sp_failure();
        }
        status = (struct statx){.stx_mode = embedded.is_folder ? S_IFDIR | 0555 : S_IFREG | 0444,
                                .stx_nlink = 1,
                                .stx_size = embedded.size};
    }
    int64_t fields[] = {makedev(status.stx_dev_major, status.stx_dev_minor),
                        status.stx_ino,
                        status.stx_mode,
                        status.stx_nlink,
                        status.stx_uid,
                        status.stx_gid,
                        makedev(status.stx_rdev_major, status.stx_rdev_minor),
                        status.stx_size,
                        status.stx_blksize,
                        status.stx_blocks,
                        status.stx_atime.tv_sec,
                        status.stx_atime.tv_nsec,
                        status.stx_mtime.tv_sec,
                        status.stx_mtime.tv_nsec,
                        status.stx_ctime.tv_sec,
                        status.stx_ctime.tv_nsec,
                        status.stx_btime.tv_sec,
                        status.stx_btime.tv_nsec};
    size_t count = sizeof fields / sizeof *fields - (status.stx_mask & STATX_BTIME ? 0 : 2);
    SpArray *list = sp_new_array(count);
    for (size_t index = 0; index < count; index++) {
        sp_array_push(list, sp_integer_from_i64(fields[index]));
    }
    return (SpValue)list;
}

Int sp_file_truncate(Any target, Int size) {
    Target at = target_of(target, true);
    return sp_outcome(at.fd == AT_FDCWD ? truncate(at.path, size) : ftruncate(at.fd, size));
}

Int sp_file_set_mode(Any target, Int mode) {
    Target at = target_of(target, true);
    return sp_outcome(at.fd == AT_FDCWD ? chmod(at.path, mode) : fchmod(at.fd, mode));
}

Int sp_file_set_owner(Any target, Int user, Int group, Bool follows_link) {
    Target at = target_of(target, follows_link);
    return sp_outcome(fchownat(at.fd, at.path, user, group, at.flags));
}

Int sp_file_set_times(String path, Array times, Bool follows_link) {
    Target at = target_of((SpValue)path, follows_link);
    const SpValue *parts = times->items;
    struct timespec both[] = {{sp_fixnum_value(parts[0]), sp_fixnum_value(parts[1])},
                              {sp_fixnum_value(parts[2]), sp_fixnum_value(parts[3])}};
    return sp_outcome(utimensat(at.fd, at.path, both, at.flags));
}

Int sp_file_access(String path, Int mode, Bool as_effective_user) {
    int flags = as_effective_user ? AT_EACCESS : 0;
    const char *name = sp_string_to_c(path);
    int result = faccessat(AT_FDCWD, name, mode, flags);
    SpEmbedded embedded;
    bool only_reads = (mode & ~R_OK) == 0;
    return result < 0 && only_reads && sp_find_embedded(name, &embedded) ? 0 : sp_outcome(result);
}

Int sp_file_rename(String from, String to) {
    return sp_outcome(rename(sp_string_to_c(from), sp_string_to_c(to)));
}

Int sp_file_link(String from, String to) {
    return sp_outcome(link(sp_string_to_c(from), sp_string_to_c(to)));
}

Int sp_file_symlink(String from, String to) {
    return sp_outcome(symlink(sp_string_to_c(from), sp_string_to_c(to)));
}

Int sp_file_unlink(String path) { return sp_outcome(unlink(sp_string_to_c(path))); }

Int sp_file_make_fifo(String path, Int mode) {
    return sp_outcome(mkfifo(sp_string_to_c(path), mode));
}

Any sp_file_read_link(String path) {
    char text[PATH_MAX];
    ssize_t size = readlink(sp_string_to_c(path), text, sizeof text);
    return size < 0 ? sp_failure() : (SpValue)sp_new_string(text, size, SP_ENCODING_UTF_8);
}

static SpValue path_or_failure(const char *path) {
    return path == NULL ? sp_failure() : (SpValue)sp_new_string_c(path);
}

Any sp_file_real_path(String path) {
    char text[PATH_MAX];
    const char *name = sp_string_to_c(path);
    const char *real = realpath(name, text);
    SpEmbedded embedded;
    return path_or_failure(real == NULL && sp_find_embedded(name, &embedded) ? embedded.path : real);
}

Int sp_file_umask(Int mask) { return umask(mask); }

Int sp_directory_make(String path, Int mode) {
    return sp_outcome(mkdir(sp_string_to_c(path), mode));
}

Int sp_directory_remove(String path) { return sp_outcome(rmdir(sp_string_to_c(path))); }

Int sp_directory_change(Any target) {
    Target at = target_of(target, true);
    return sp_outcome(at.fd == AT_FDCWD ? chdir(at.path) : fchdir(at.fd));
}

Int sp_directory_change_root(String path) { return sp_outcome(chroot(sp_string_to_c(path))); }

Any sp_directory_current(void) {
    char text[PATH_MAX];
    return path_or_failure(getcwd(text, sizeof text));
}

Any sp_directory_entries(Int fd) {
    int own = openat(fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *directory = own < 0 ? NULL : fdopendir(own);
    if (directory == NULL) {
        return errno == ENOTDIR ? sp_embedded_entries(fd) : sp_failure();
    }
    SpArray *names = sp_new_array(16);
    for (const struct dirent *entry; (entry = readdir(directory)) != NULL;) {
        sp_array_push(names, (SpValue)sp_new_string_c(entry->d_name));
    }
    closedir(directory);
    return (SpValue)names;
}
