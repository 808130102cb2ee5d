/* Signals. A handler only notes that its signal came; Ruby runs the rest when it is safe to. */
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "system.h"

enum { ACTION_DEFAULT, ACTION_IGNORE, ACTION_QUEUE, ACTION_END };
enum { TIME_SLICE_MICROSECONDS = 100000, GRACE_SECONDS = 1 };

/* Bit n - 1 stands for signal n. */
static _Atomic uint64_t pending;

static void queue_signal(int signal) {
    pending |= (uint64_t)1 << (signal - 1);
    sp_interrupt();
}

static void end_time_slice(int signal) {
    (void)signal;
    sp_interrupt();
}

/* Unlike ignoring a signal, this does not carry over to the programs that this one runs. */
static void do_nothing(int signal) { (void)signal; }

static int64_t set_handler(int signal, void (*handler)(int), int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    return sp_outcome(sigaction(signal, &action, NULL));
}

/* Code that never tests the stack limit would never see a queued signal. So a signal that is to
 * end the program is sent again by a timer, and if it is still waiting then, ends it outright. */
static int grace_timer;
static volatile sig_atomic_t is_in_grace;

/* By system calls, as the library's functions may not be called from a handler. */
static void start_grace(int signal) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = signal};
    struct timespec period = {.tv_sec = GRACE_SECONDS};
    if (!is_in_grace && syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &grace_timer) == 0) {
        is_in_grace = true;
        syscall(SYS_timer_settime, grace_timer, 0, &(struct itimerspec){period, period}, NULL);
    }
}

static void end_grace(void) {
    if (is_in_grace) {
        syscall(SYS_timer_delete, grace_timer);
        is_in_grace = false;
    }
}

static void queue_or_die(int signal) {
    if (pending & ((uint64_t)1 << (signal - 1))) {
        sp_die_by_signal(signal);
    }
    int interrupted_errno = errno;
    queue_signal(signal);
    start_grace(signal);
    errno = interrupted_errno;
}

Int sp_set_signal_action(Int signal, Int action) {
    switch (action) {
    case ACTION_QUEUE:
        return set_handler(signal, queue_signal, 0);
    case ACTION_END:
        return set_handler(signal, queue_or_die, SA_NODEFER);
    default:
        return set_handler(signal, action == ACTION_IGNORE ? SIG_IGN : SIG_DFL, 0);
    }
}

/* A signal that the parent had ignored, as nohup does, stays ignored. */
void sp_start_signals(void) {
    static const int endings[] = {SIGINT, SIGHUP, SIGTERM, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2};
    set_handler(SIGPIPE, do_nothing, 0);
    for (size_t index = 0; index < sizeof endings / sizeof *endings; index++) {
        struct sigaction ending = {.sa_handler = queue_or_die, .sa_flags = SA_NODEFER}, inherited;
        sigaction(endings[index], &ending, &inherited);
        if (inherited.sa_handler == SIG_IGN) {
            sigaction(endings[index], &inherited, NULL);
        }
    }
}

Bool sp_is_signal_pending(void) { return pending != 0; }

Int sp_take_signal(void) {
    end_grace();
    int signal = __builtin_ffsll(pending);
    if (signal != 0) {
        pending &= ~((uint64_t)1 << (signal - 1));
    }
    return signal;
}

Void sp_set_time_slicing(Bool enabled) {
    struct timeval slice = {.tv_usec = enabled ? TIME_SLICE_MICROSECONDS : 0};
    set_handler(SIGVTALRM, end_time_slice, SA_RESTART);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){slice, slice}, NULL);
}

Void sp_die_by_signal(Int signal) {
    set_handler(signal, SIG_DFL, 0);
    sp_flush_standard_output();
    raise(signal);
}
