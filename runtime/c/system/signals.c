/* Signals. A handler only notes that its signal came; Ruby runs the rest when it is safe to. */
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>

#include "system.h"

enum { ACTION_DEFAULT, ACTION_IGNORE, ACTION_QUEUE };
enum { TIME_SLICE_MICROSECONDS = 100000 };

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

Int sp_set_signal_action(Int signal, Int action) {
    if (action == ACTION_QUEUE) {
        return set_handler(signal, queue_signal, 0);
    }
    return set_handler(signal, action == ACTION_IGNORE ? SIG_IGN : SIG_DFL, 0);
}

/* Code that never tests the stack limit would never see a queued signal. So if the same one comes
 * again before the first was taken, it ends the program as the system's default would. */
static void queue_or_die(int signal) {
    if (pending & ((uint64_t)1 << (signal - 1))) {
        set_handler(signal, SIG_DFL, 0);
        raise(signal);
    }
    queue_signal(signal);
}

void sp_start_signals(void) {
    set_handler(SIGPIPE, do_nothing, 0);
    set_handler(SIGINT, queue_or_die, 0);
}

Bool sp_is_signal_pending(void) { return pending != 0; }

Int sp_take_signal(void) {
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
    sp_flush_standard_output();
    set_handler(signal, SIG_DFL, 0);
    raise(signal);
}
