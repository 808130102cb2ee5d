/* The primitives: the C functions that the core library calls as `Primitive.name(...)`.
 *
 * Each is declared once, at the start of a line of a table in runtime/primitives:
 *
 *     PRIMITIVE(name, Result, (Kind parameter, ...), EFFECT)
 *     PRIMITIVE(name, Result, (Kind parameter, ...), EFFECT, "flows")
 *
 * The C function is sp_name; Ruby spells is_x as `Primitive.x?`. Write (void) for no
 * parameters. Nothing checks the kinds of the arguments: the Ruby caller must have.
 *
 * A result of kind String, Array or Hash is a direct instance of that class, with no singleton
 * class. So a primitive that returns its argument, or may return nil, says Any or Void.
 *
 * The effect is READS (changes nothing that exists; may allocate), WRITES, or RAISES (may return
 * SP_UNWIND or NULL, so the result is a word or a pointer; may run Ruby code).
 *
 * Flows tell inference where values go: "to <- from | from; ...". A place
 * is `result` or a parameter, followed by any of .element, .key and .value. A source may also be
 * Int, Float, Bool, Nil, Symbol, Any, or a new instance of a built-in class, such as String or
 * Array. With no flow into it, an Any result is unknown. Flows affect only speed, with one
 * exception: if all the sources of a result, or of its elements, are kinds other than Any, they must
 * be complete, but for nil and undefined. The core is trimmed by them. */
#ifndef SPINEL_PRIMITIVES_H
#define SPINEL_PRIMITIVES_H

#include "value.h"

typedef SpValue Any;
typedef int64_t Int;
typedef double Float;
/* 0 or 1. A full word, so that generated code needs no narrow types. */
typedef uint64_t Bool;
typedef void Void;
typedef SpValue Integer;
typedef SpValue Symbol;
typedef SpString *String;
typedef SpArray *Array;
typedef SpHash *Hash;

/* A C file includes the tables whose primitives it defines or calls. */
#define PRIMITIVE(name, result, parameters, ...) result sp_##name parameters;

#include "../../primitives/intrinsics.def"

#endif
