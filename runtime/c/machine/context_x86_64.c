/* Stack switching under the System V x86-64 calling convention. */
#include "context.h"

#ifdef __x86_64__

#include <stddef.h>

/* What sp_switch_context leaves on the stack. The last two fields form a frame. */
typedef struct Context {
    void *other_registers[5];
    void *frame_pointer;
    void (*resume_at)(void);
} Context;

__asm__(".text\n"
        ".globl sp_switch_context\n"
        ".type sp_switch_context, @function\n"
        "sp_switch_context:\n"
        "    push %rbp\n"
        "    push %rbx\n"
        "    push %r12\n"
        "    push %r13\n"
        "    push %r14\n"
        "    push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov (%rsi), %rsp\n"
        "    pop %r15\n"
        "    pop %r14\n"
        "    pop %r13\n"
        "    pop %r12\n"
        "    pop %rbx\n"
        "    pop %rbp\n"
        "    ret\n"
        ".size sp_switch_context, . - sp_switch_context\n");

void *sp_new_context(void *top, void (*function)(void)) {
    /* The function finds a null return address, and the alignment that a call would leave. */
    void **return_address = (void **)top - 1;
    *return_address = NULL;
    Context *context = (Context *)return_address - 1;
    *context = (Context){.resume_at = function};
    return context;
}

const void *sp_context_frame(const void *context) {
    return &((const Context *)context)->frame_pointer;
}

#endif
