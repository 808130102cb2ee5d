/* Coroutines: a stack each, and a switch between them. Fiber and Thread are Ruby over these. */
#include <signal.h>
#include <sys/mman.h>

#include "../machine/context.h"
#include "../model/model.h"
#include "system.h"

#define KIBIBYTE ((size_t)1024)
#define FIRST_STACK_BYTES (16384 * KIBIBYTE)
#define THREAD_STACK_BYTES (4096 * KIBIBYTE)
#define FIBER_STACK_BYTES (512 * KIBIBYTE)
#define GUARD_BYTES (16 * KIBIBYTE)
/* Below the limit: room for C functions, which do not test it, and then as much again for
 * making the SystemStackError. */
#define RESERVE_BYTES (64 * KIBIBYTE)

enum { MOST_SPARE_STACKS = 1024, FIRST_THREAD = 1 };

typedef struct Coroutine {
    SpData data;
    /* NULL before it starts and after it ends. */
    uint8_t *stack;
    size_t stack_bytes;
    void *context;
    SpValue body;
    uint32_t thread;
    /* `$!`, while it is suspended. */
    SpValue error;
} Coroutine;

SpThread sp_thread = {.caller_frame = SP_NIL, .offered_frame = SP_NIL};

static Coroutine *running;
static SpValue current_error = SP_NIL;
/* The value on its way to the coroutine that is being resumed. */
static SpValue passed;
/* A coroutine that has ended, whose stack the next one to run frees. */
static Coroutine *ended;

/* The first coroutine starts before there is a heap to hold it. */
static uint8_t *stack_bottom;
static uint8_t *stack_top;

/* The coroutines that have stacks, as keys. This does not keep them alive. */
static SpTable started;
static SpList spare_fiber_stacks;

/* Present only under AddressSanitizer, which must forget the frames that a coroutine never left. */
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t bytes);

static uint8_t *new_stack(size_t bytes) {
    if (bytes == FIBER_STACK_BYTES && spare_fiber_stacks.count > 0) {
        return (uint8_t *)spare_fiber_stacks.items[--spare_fiber_stacks.count];
    }
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    uint8_t *stack = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (stack == MAP_FAILED) {
        return NULL;
    }
    if (mprotect(stack, GUARD_BYTES, PROT_NONE) != 0) {
        munmap(stack, bytes);
        return NULL;
    }
    return stack;
}

static void release_coroutine(void *data) {
    Coroutine *coroutine = data;
    if (coroutine->stack == NULL) {
        return;
    }
    if (__asan_unpoison_memory_region != NULL) {
        __asan_unpoison_memory_region(coroutine->stack, coroutine->stack_bytes);
    }
    if (coroutine->stack_bytes == FIBER_STACK_BYTES &&
        spare_fiber_stacks.count < MOST_SPARE_STACKS) {
        sp_list_push(&spare_fiber_stacks, (uintptr_t)coroutine->stack);
    } else {
        munmap(coroutine->stack, coroutine->stack_bytes);
    }
    coroutine->stack = NULL;
    sp_table_delete(&started, (SpValue)coroutine);
}

static uint8_t *top_of(const Coroutine *coroutine) {
    return coroutine->stack + coroutine->stack_bytes;
}

static SpStack suspended_stack(const Coroutine *coroutine) {
    return (SpStack){sp_context_frame(coroutine->context), top_of(coroutine)};
}

static void trace_coroutine(void *data) {
    Coroutine *coroutine = data;
    sp_mark(coroutine->body);
    sp_mark(coroutine->error);
    if (coroutine->stack != NULL && coroutine != running) {
        sp_mark_conservatively(coroutine->context, top_of(coroutine));
    }
}

static const SpDataType coroutine_type = {"coroutine", trace_coroutine, release_coroutine};

static __attribute__((noinline)) void mark_stack_above_here(void) {
    sp_mark_conservatively(__builtin_frame_address(0), stack_top);
}

void sp_mark_running_fiber(void) {
    /* Saves the registers in this frame, which the last statement keeps in place. */
    __builtin_unwind_init();
    mark_stack_above_here();
    sp_mark((SpValue)running);
    sp_mark(current_error);
}

uint32_t sp_running_thread(void) { return running == NULL ? FIRST_THREAD : running->thread; }

const void *sp_stack_top(void) { return stack_top; }

bool sp_any_stack(bool (*test)(SpStack stack, const void *context), const void *context) {
    SP_EACH_ENTRY(entry, &started) {
        const Coroutine *coroutine = (Coroutine *)entry->key;
        if (coroutine != running && test(suspended_stack(coroutine), context)) {
            return true;
        }
    }
    bool holds = test((SpStack){__builtin_frame_address(0), stack_top}, context);
    sp_keep_alive(&holds);
    return holds;
}

/* ---- The stack limit, which also delivers interrupts ---- */

static volatile sig_atomic_t is_interrupted;

static uintptr_t usual_limit(void) {
    return (uintptr_t)stack_bottom + GUARD_BYTES + 2 * RESERVE_BYTES;
}

static void reset_limit(void) {
    *(volatile uintptr_t *)&sp_thread.stack_limit = usual_limit();
    if (is_interrupted) {
        sp_thread.stack_limit = UINTPTR_MAX;
    }
}

void sp_interrupt(void) {
    is_interrupted = true;
    sp_thread.stack_limit = UINTPTR_MAX;
}

static SpValue raise_overflow(void) {
    static bool is_raising;
    if (is_raising) {
        sp_fatal("the stack overflowed while SystemStackError was being raised");
    }
    is_raising = true;
    sp_thread.stack_limit = usual_limit() - RESERVE_BYTES;
    sp_raise("SystemStackError", "stack level too deep");
    is_raising = false;
    reset_limit();
    return SP_UNWIND;
}

SpValue sp_stack_check(void) {
    SpValue result = sp_check_stack_at(sp_place_of((uintptr_t)__builtin_return_address(0)));
    /* Not a tail call, so that a backtrace passes through this frame's caller. */
    sp_keep_alive((void *)result);
    return result;
}

SpValue sp_check_stack_at(const SpPlace *place) {
    SpValue frame = sp_thread.caller_frame;
    sp_thread.caller_frame = SP_NIL;
    if ((uintptr_t)__builtin_frame_address(0) < usual_limit()) {
        return raise_overflow();
    }
    /* Core methods are as atomic as CRuby's, so an interrupt waits for the program's own code. */
    if (is_interrupted && place != NULL && !(place->body->flags & SP_BODY_CORE)) {
        is_interrupted = false;
        reset_limit();
        if (sp_call_core("interrupted", 0, NULL) == SP_UNWIND) {
            return SP_UNWIND;
        }
    }
    sp_thread.caller_frame = frame;
    return SP_NIL;
}

/* ---- Switching ---- */

static void use_stack(uint8_t *stack, size_t bytes) {
    stack_bottom = stack;
    stack_top = stack + bytes;
    reset_limit();
}

_Noreturn void sp_run_first_fiber(void (*function)(void)) {
    uint8_t *stack = new_stack(FIRST_STACK_BYTES);
    if (stack == NULL) {
        sp_out_of_memory();
    }
    use_stack(stack, FIRST_STACK_BYTES);
    void *abandoned;
    void *context = sp_new_context(stack_top, function);
    sp_switch_context(&abandoned, &context);
    __builtin_unreachable();
}

static SpValue arrive(void) {
    if (ended != NULL) {
        release_coroutine(ended);
        ended = NULL;
    }
    return passed;
}

static void switch_to(Coroutine *next, SpValue value) {
    Coroutine *previous = running;
    previous->error = current_error;
    sp_touch(&previous->data.header);
    current_error = next->error;
    passed = value;
    running = next;
    use_stack(next->stack, next->stack_bytes);
    sp_switch_context(&previous->context, &next->context);
}

/* The body gets the first value that is passed. Core.finish_coroutine gets its result or its
 * error, and ends with coroutine_exit. */
static void run_body(void) {
    SpValue argument = arrive();
    SpValue result = sp_call_proc(running->body, &argument, 1, SP_NIL);
    SpValue error = result == SP_UNWIND ? sp_take_error() : SP_NIL;
    SP_CALL_CORE("finish_coroutine", result == SP_UNWIND ? SP_NIL : result, error);
    sp_fatal("a coroutine ran past its end");
}

static Coroutine *new_coroutine(SpValue body, size_t stack_bytes) {
    Coroutine *coroutine = sp_new_data(sizeof *coroutine, SP_CLASS_ID_HIDDEN, &coroutine_type);
    coroutine->stack_bytes = stack_bytes;
    coroutine->body = body;
    coroutine->thread = sp_running_thread();
    coroutine->error = SP_NIL;
    return coroutine;
}

Any sp_coroutine_new(Any body, Bool is_thread) {
    static uint32_t last_thread = FIRST_THREAD;
    Coroutine *coroutine = new_coroutine(body, is_thread ? THREAD_STACK_BYTES : FIBER_STACK_BYTES);
    coroutine->thread = is_thread ? ++last_thread : coroutine->thread;
    return (SpValue)coroutine;
}

Any sp_coroutine_current(void) {
    if (running == NULL) {
        running = new_coroutine(SP_NIL, FIRST_STACK_BYTES);
        running->stack = stack_bottom;
        sp_table_set(&started, (SpValue)running, SP_TRUE);
    }
    return (SpValue)running;
}

Bool sp_coroutine_prepare(Any value) {
    Coroutine *coroutine = (Coroutine *)value;
    uint8_t *stack = new_stack(coroutine->stack_bytes);
    if (stack == NULL) {
        sp_gc_start();
        stack = new_stack(coroutine->stack_bytes);
    }
    if (stack == NULL) {
        return false;
    }
    coroutine->stack = stack;
    coroutine->context = sp_new_context(top_of(coroutine), run_body);
    sp_table_set(&started, value, SP_TRUE);
    sp_count_outside_bytes(16 * KIBIBYTE);
    return true;
}

Any sp_coroutine_switch(Any coroutine, Any value) {
    switch_to((Coroutine *)coroutine, value);
    return arrive();
}

Any sp_coroutine_exit(Any coroutine, Any value) {
    ended = running;
    return sp_coroutine_switch(coroutine, value);
}

Any sp_coroutine_frames(Any value) {
    const Coroutine *coroutine = (Coroutine *)value;
    if (coroutine == running) {
        return sp_capture_frames();
    }
    return sp_frames_of(coroutine->stack == NULL ? (SpStack){0} : suspended_stack(coroutine));
}

Any sp_current_error(void) { return current_error; }

Void sp_set_current_error(Any error) { current_error = error; }
