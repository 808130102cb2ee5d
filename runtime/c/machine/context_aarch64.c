/* Stack switching under the AArch64 procedure call standard. */
#include "context.h"

#ifdef __aarch64__

#include <stddef.h>

/* What sp_switch_context leaves on the stack. The last two fields form a frame. */
typedef struct Context {
    void *other_registers[10];
    double float_registers[8];
    void *frame_pointer;
    void (*resume_at)(void);
} Context;

/* Calls the function in x19 with a null return address, at which backtraces end. */
void sp_enter_context(void);

__asm__(".text\n"
        ".balign 4\n"
        ".globl sp_switch_context\n"
        ".type sp_switch_context, %function\n"
        "sp_switch_context:\n"
        "    sub sp, sp, #160\n"
        "    stp x19, x20, [sp, #0]\n"
        "    stp x21, x22, [sp, #16]\n"
        "    stp x23, x24, [sp, #32]\n"
        "    stp x25, x26, [sp, #48]\n"
        "    stp x27, x28, [sp, #64]\n"
        "    stp d8, d9, [sp, #80]\n"
        "    stp d10, d11, [sp, #96]\n"
        "    stp d12, d13, [sp, #112]\n"
        "    stp d14, d15, [sp, #128]\n"
        "    stp x29, x30, [sp, #144]\n"
        "    mov x2, sp\n"
        "    str x2, [x0]\n"
        "    ldr x2, [x1]\n"
        "    mov sp, x2\n"
        "    ldp x19, x20, [sp, #0]\n"
        "    ldp x21, x22, [sp, #16]\n"
        "    ldp x23, x24, [sp, #32]\n"
        "    ldp x25, x26, [sp, #48]\n"
        "    ldp x27, x28, [sp, #64]\n"
        "    ldp d8, d9, [sp, #80]\n"
        "    ldp d10, d11, [sp, #96]\n"
        "    ldp d12, d13, [sp, #112]\n"
        "    ldp d14, d15, [sp, #128]\n"
        "    ldp x29, x30, [sp, #144]\n"
        "    add sp, sp, #160\n"
        "    ret\n"
        ".size sp_switch_context, . - sp_switch_context\n"
        ".globl sp_enter_context\n"
        ".type sp_enter_context, %function\n"
        "sp_enter_context:\n"
        "    mov x30, #0\n"
        "    mov x16, x19\n"
        "    br x16\n"
        ".size sp_enter_context, . - sp_enter_context\n");

void *sp_new_context(void *top, void (*function)(void)) {
    Context *context = (Context *)top - 1;
    *context = (Context){.other_registers = {function}, .resume_at = sp_enter_context};
    return context;
}

const void *sp_context_frame(const void *context) {
    return &((const Context *)context)->frame_pointer;
}

#endif
