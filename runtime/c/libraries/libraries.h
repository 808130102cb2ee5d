/* The C of the bundled libraries. The linker keeps only what a program's Ruby calls. */
#ifndef SPINEL_LIBRARIES_H
#define SPINEL_LIBRARIES_H

#include "text.h"

#include "../../primitives/libraries.def"

#endif
