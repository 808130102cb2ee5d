/* The interpreter that runs evaluated code. runtime/evaluator/compiler/src/abi.rs has the same
 * structures. Each instruction is the runtime call that compiled code makes too. */
#ifndef SPINEL_EVALUATOR_H
#define SPINEL_EVALUATOR_H

#include "../model/model.h"

#include "../../primitives/evaluator.def"

/* The variables that every body starts with. Its slots and its captures follow them. */
enum {
    SP_VAR_NONE,
    SP_VAR_NIL,
    SP_VAR_UNUSED,
    SP_VAR_SELF,
    SP_VAR_BLOCK,
    SP_VAR_SCOPE,
    SP_VAR_IS_LAMBDA,
    SP_FIXED_VARS
};

typedef struct SpInstr SpInstr;
typedef struct SpActivation SpActivation;

/* Runs an instruction, and gives the next, or NULL if the body has ended. */
typedef SpInstr *SpOperate(SpInstr *instr, SpActivation *activation);

struct SpInstr {
    SpOperate *operate;
    const uint32_t *operands;
    uint32_t operand_count;
    uint32_t dest;
    /* Stands in for a return address. */
    uint32_t place;
    /* One more than its index, or 0. */
    uint32_t handler;
    /* A site, or whatever else the operation needs. */
    uint64_t data[5];
};

enum { SP_HANDLER_RESCUE, SP_HANDLER_ENSURE, SP_HANDLER_CATCH };

typedef struct SpHandler {
    uint32_t kind;
    uint32_t tag;
    uint32_t dest;
    uint32_t target;
    uint32_t parent;
} SpHandler;

typedef struct SpInterpretedCode {
    SpInstr *instrs;
    const SpHandler *handlers;
    uint32_t var_count;
    uint32_t slot_count;
    uint32_t most_operands;
} SpInterpretedCode;

typedef struct SpInterpretedBody {
    SpBody body;
    uint32_t entry_place;
    SpInterpretedCode code;
} SpInterpretedBody;

struct SpActivation {
    uint32_t place;
    const SpInterpretedCode *code;
    SpValue *vars;
    /* Room for the values of one instruction's operands. */
    SpValue *operands;
    /* SP_UNWIND until the body returns. */
    SpValue result;
    const SpValue *forwarded;
    SpShape forwarded_shape;
    /* For the call that is being made. */
    SpSpread spread;
};

typedef struct SpOperation {
    const char *name;
    SpOperate *operate;
    /* Negative for one that is not a primitive. */
    int64_t arity;
} SpOperation;

extern const SpOperation sp_operations[];
extern const size_t sp_operation_count;

/* The code of every interpreted body. */
SpValue sp_interpret(SpValue self, const SpValue *args, SpShape shape, SpValue block,
                     SpCallee *callee);
/* Raises SystemStackError or delivers an interrupt, if either is due. */
SpValue sp_poll_interpreter(const SpActivation *activation);

/* The first instruction of the handler that accepts what `instr` unwound with, or NULL. */
SpInstr *sp_enter_handler(const SpInstr *instr, SpActivation *activation);

/* From cold_paths.c. */
SpValue sp_new_cell(SpValue value);
SpValue sp_new_closure(const SpBody *body, uint64_t flags, const SpValue *parts);
SpShape sp_forwarded_shape(SpShape shape, uint64_t required);

/* ---- What the compiler calls ---- */

/* Returns the value, which is never collected. */
SpValue sp_keep_for_good(SpValue value);
/* The description's code is not used. */
SpInterpretedBody *sp_new_interpreted_body(const SpBody *description);
void sp_set_interpreted_code(SpInterpretedBody *body, const SpInterpretedCode *code);
uint32_t sp_new_interpreted_place(const SpBody *body, uint64_t line);

#endif
