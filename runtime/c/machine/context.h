/* Switching between stacks. */
#ifndef SPINEL_CONTEXT_H
#define SPINEL_CONTEXT_H

/* A suspended context is the address in its stack from which its registers are saved. */

/* Suspends the running context into `*saved`, and resumes `next`. */
void sp_switch_context(void **saved, void *const *next);
/* A context that calls `function`, which must not return, on the stack that ends at `top`. */
void *sp_new_context(void *top, void (*function)(void));
/* The frame pointer of the innermost frame of a suspended context. */
const void *sp_context_frame(const void *context);

#endif
