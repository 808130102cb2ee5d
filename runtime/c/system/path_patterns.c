/* Cleans paths, and matches them against the patterns of File.fnmatch and Dir.glob. */
#include "system.h"

enum { NO_ESCAPE = 1, PATHNAME = 2, DOT_MATCH = 4, CASE_FOLD = 8 };

/* Reads a UTF-8 character's bytes as one number, which keeps their order, and steps over them. */
static uint32_t next_char(const uint8_t **text, int flags) {
    uint32_t code = *(*text)++;
    while (code >= 0xc0 && (**text & 0xc0) == 0x80) {
        code = code << 8 | *(*text)++;
    }
    return (flags & CASE_FOLD) && code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code;
}

static uint32_t next_literal(const uint8_t **pattern, int flags) {
    if (**pattern == '\\' && !(flags & NO_ESCAPE) && (*pattern)[1] != '\0') {
        (*pattern)++;
    }
    return next_char(pattern, flags);
}

/* `*pattern` is just inside the bracket, and ends up after the set. */
static bool is_in_set(const uint8_t **pattern, uint32_t code, int flags) {
    bool is_negated = **pattern == '!' || **pattern == '^';
    bool is_listed = false;
    for (*pattern += is_negated; **pattern != ']';) {
        if (**pattern == '\0') {
            return false;
        }
        uint32_t low = next_literal(pattern, flags);
        uint32_t high = low;
        if (**pattern == '-' && (*pattern)[1] != ']' && (*pattern)[1] != '\0') {
            (*pattern)++;
            high = next_literal(pattern, flags);
        }
        is_listed |= code == low || code == high || (code >= low && code <= high);
    }
    (*pattern)++;
    return is_listed != is_negated;
}

static bool is_end(const uint8_t *text, int flags) {
    return *text == '\0' || ((flags & PATHNAME) && *text == '/');
}

static bool matches_char(const uint8_t **pattern, const uint8_t **path, int flags) {
    uint32_t code = next_char(path, flags);
    if (**pattern == '?' || **pattern == '[') {
        return *(*pattern)++ == '?' || is_in_set(pattern, code, flags);
    }
    return next_literal(pattern, flags) == code;
}

/* Matches up to the end, or with PATHNAME up to the next slash, and leaves both there. */
static bool matches_part(const uint8_t **pattern, const uint8_t **path, int flags) {
    const uint8_t *first = *pattern;
    bool is_hidden = **path == '.' && !(flags & DOT_MATCH);
    if (is_hidden && (*first == '\0' || next_literal(&first, flags) != '.')) {
        return false;
    }
    const uint8_t *after_star = NULL;
    const uint8_t *star_end = NULL;
    for (;;) {
        if (**pattern == '*') {
            after_star = ++*pattern;
            star_end = *path;
        } else if (is_end(*path, flags)) {
            return is_end(*pattern, flags);
        } else if (is_end(*pattern, flags) || !matches_char(pattern, path, flags)) {
            if (after_star == NULL) {
                return false;
            }
            next_char(&star_end, flags);
            *pattern = after_star;
            *path = star_end;
        }
    }
}

static bool starts_recursion(const uint8_t *pattern) {
    return strncmp((const char *)pattern, "**/", 3) == 0;
}

static bool matches_path(const uint8_t *pattern, const uint8_t *path, int flags) {
    if (!(flags & PATHNAME) || !starts_recursion(pattern)) {
        return matches_part(&pattern, &path, flags) && *pattern == *path &&
               (*path == '\0' || matches_path(pattern + 1, path + 1, flags));
    }
    while (starts_recursion(pattern)) {
        pattern += 3;
    }
    while (!matches_path(pattern, path, flags)) {
        const char *slash = strchr((const char *)path, '/');
        if (slash == NULL || (*path == '.' && !(flags & DOT_MATCH))) {
            return false;
        }
        path = (const uint8_t *)slash + 1;
    }
    return true;
}

Bool sp_is_path_matching(String pattern, String path, Int flags) {
    return matches_path((const uint8_t *)sp_string_to_c(pattern),
                        (const uint8_t *)sp_string_to_c(path), flags);
}

/* The length of a clean path without its last name. */
static size_t parent_length(const char *path, size_t length, size_t root_length) {
    while (length > root_length && path[--length] != '/') {
    }
    return length;
}

String sp_path_cleaned(String path) {
    char *text = (char *)sp_string_to_c(path);
    size_t root_length = strspn(text, "/");
    size_t length = root_length;
    for (const char *name = text + root_length; *name != '\0'; name += strspn(name, "/")) {
        size_t size = strcspn(name, "/");
        if (size == 2 && memcmp(name, "..", 2) == 0) {
            length = parent_length(text, length, root_length);
        } else if (size != 1 || *name != '.') {
            if (length > root_length) {
                text[length++] = '/';
            }
            memmove(text + length, name, size);
            length += size;
        }
        name += size;
    }
    return sp_new_string(text, length, path->header.first);
}
