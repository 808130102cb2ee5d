/* System calls on processes, clocks and the environment. */
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "system.h"
#include "table.h"

enum { PRIORITY_OFFSET = 20 };

Any sp_errno_name(Int number, Bool only_known) {
    const char *name = number == 0 ? "NOERROR" : strerrorname_np(number);
    bool is_left_out =
        name == NULL || (only_known && !sp_is_interned((const uint8_t *)name, strlen(name)));
    return is_left_out ? SP_NIL : sp_intern_c(name);
}

String sp_errno_text(Int number) { return sp_new_string_c(strerror(number)); }

static int64_t nanoseconds(struct timespec time) { return time.tv_sec * 1000000000 + time.tv_nsec; }

Integer sp_clock_nanoseconds(Int clock) {
    struct timespec time;
    return clock_gettime(clock, &time) < 0 ? sp_failure() : sp_integer_from_i64(nanoseconds(time));
}

Int sp_clock_resolution(Int clock) {
    struct timespec time;
    return clock_getres(clock, &time) < 0 ? -errno : nanoseconds(time);
}

static void add_times(SpArray *times, int who) {
    struct rusage usage;
    getrusage(who, &usage);
    sp_array_push(times, sp_float(usage.ru_utime.tv_sec + usage.ru_utime.tv_usec / 1e6));
    sp_array_push(times, sp_float(usage.ru_stime.tv_sec + usage.ru_stime.tv_usec / 1e6));
}

Array sp_process_times(void) {
    SpArray *times = sp_new_array(4);
    add_times(times, RUSAGE_SELF);
    add_times(times, RUSAGE_CHILDREN);
    return times;
}

Any sp_environment_get(String name) {
    const char *value = getenv(sp_string_to_c(name));
    return value == NULL ? SP_NIL : (SpValue)sp_new_string_c(value);
}

Int sp_environment_set(String name, String value) {
    return sp_outcome(setenv(sp_string_to_c(name), sp_string_to_c(value), true));
}

Int sp_environment_unset(String name) { return sp_outcome(unsetenv(sp_string_to_c(name))); }

Array sp_environment_entries(void) {
    SpArray *entries = sp_new_array(32);
    for (char **entry = environ; *entry != NULL; entry++) {
        sp_array_push(entries, (SpValue)sp_new_string_c(*entry));
    }
    return entries;
}

Array sp_process_ids(void) {
    SpValue ids[] = {sp_fixnum(getpid()),  sp_fixnum(getppid()), sp_fixnum(getuid()),
                     sp_fixnum(geteuid()), sp_fixnum(getgid()),  sp_fixnum(getegid())};
    return (SpArray *)sp_array_of(ids, sizeof ids / sizeof *ids);
}

Int sp_process_group(Int pid) { return sp_outcome(getpgid(pid)); }

Int sp_process_set_group(Int pid, Int group) { return sp_outcome(setpgid(pid, group)); }

Int sp_process_session(Int pid) { return sp_outcome(getsid(pid)); }

Int sp_process_new_session(void) { return sp_outcome(setsid()); }

Int sp_process_priority(Int which, Int who) {
    errno = 0;
    int priority = getpriority(which, who);
    return errno != 0 ? -errno : priority + PRIORITY_OFFSET;
}

Int sp_process_set_priority(Int which, Int who, Int priority) {
    return sp_outcome(setpriority(which, who, priority - PRIORITY_OFFSET));
}

Any sp_process_limit(Int resource) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) < 0) {
        return sp_failure();
    }
    return sp_array_of((SpValue[]){sp_fixnum(limit.rlim_cur), sp_fixnum(limit.rlim_max)}, 2);
}

Int sp_process_set_limit(Int resource, Int soft, Int hard) {
    return sp_outcome(setrlimit(resource, &(struct rlimit){soft, hard}));
}

Int sp_system_setting(Int name) {
    errno = 0;
    long value = sysconf(name);
    return value < 0 && errno != 0 ? -errno : value + 1;
}

Int sp_processor_count(void) {
    cpu_set_t allowed;
    bool is_known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    return is_known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
}

Array sp_system_names(void) {
    struct utsname names;
    uname(&names);
    const char *fields[] = {names.sysname, names.nodename, names.release, names.version,
                            names.machine};
    SpArray *list = sp_new_array(0);
    for (size_t index = 0; index < sizeof fields / sizeof *fields; index++) {
        sp_array_push(list, (SpValue)sp_new_string_c(fields[index]));
    }
    return list;
}

Int sp_process_fork(void) { return sp_outcome(fork()); }

Int sp_process_exec(String program, Array arguments) {
    char **texts = sp_zeros((arguments->size + 1) * sizeof *texts);
    for (int64_t index = 0; index < arguments->size; index++) {
        texts[index] = strdup(sp_string_to_c((SpString *)arguments->items[index]));
    }
    sp_set_time_slicing(false);
    int64_t failure = sp_outcome(execvp(sp_string_to_c(program), texts));
    for (int64_t index = 0; index < arguments->size; index++) {
        free(texts[index]);
    }
    free(texts);
    return failure;
}

Any sp_process_wait(Int pid, Int flags) {
    int status = 0;
    pid_t ended = waitpid(pid, &status, flags);
    if (ended < 0) {
        return sp_failure();
    }
    return sp_array_of((SpValue[]){sp_fixnum(ended), sp_fixnum(status)}, 2);
}

Int sp_process_kill(Int pid, Int signal) { return sp_outcome(kill(pid, signal)); }

Void sp_exit_now(Int status) { _exit(status); }
