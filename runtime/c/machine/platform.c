/* The facts about the platform that Ruby needs, and that differ between processors. */
#define _GNU_SOURCE
#include <fcntl.h>

#include "runtime.h"

#include "../../primitives/platform.def"

#if defined(__linux__) && defined(__x86_64__)
#define PLATFORM "x86_64-linux"
#elif defined(__linux__) && defined(__aarch64__)
#define PLATFORM "aarch64-linux"
#else
#error "Spinel runs on Linux, on x86-64 and AArch64"
#endif

String sp_platform_name(void) { return sp_new_string_c(PLATFORM); }

Int sp_platform_open_direct(void) { return O_DIRECT; }

Int sp_platform_open_nofollow(void) { return O_NOFOLLOW; }

Int sp_platform_open_tmpfile(void) { return O_TMPFILE; }
