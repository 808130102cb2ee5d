/* What the files that talk to the operating system share. */
#ifndef SPINEL_SYSTEM_H
#define SPINEL_SYSTEM_H

#include "runtime.h"

#include "../../primitives/program.def"

/* Asks running code to call Core.interrupted soon. A signal handler may call this. */
void sp_interrupt(void);

#endif
