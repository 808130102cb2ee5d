/* The interpreter's operations, and the primitives that the front end emits for user code. */
#include "evaluator.h"

#include "../../primitives/array.def"
#include "../../primitives/hash.def"
#include "../../primitives/language.def"

/* The first operands of a call. An absent one is SP_NONE; a nil spread means forwarding. */
enum { RECEIVER, BLOCK, FRAME, SPREAD, KEYWORDS, POSITIONAL };

typedef struct Arguments {
    const SpValue *items;
    SpShape shape;
} Arguments;

/* Also offers the call's frame. */
static inline Arguments prepare_call(const SpValue *args, const SpInstr *instr,
                                     SpActivation *activation) {
    Arguments call = {args + POSITIONAL, instr->operand_count - POSITIONAL};
    uint64_t count = call.shape;
    SpSpread *into = &activation->spread;
    if (args[SPREAD] == SP_NIL) {
        into->shape = activation->forwarded_shape;
        call.items = sp_spread_forwarded(call.items, count, activation->forwarded, into);
        call.shape = into->shape;
    } else if (args[SPREAD] != SP_NONE || args[KEYWORDS] != SP_NONE) {
        SpArray *spread = args[SPREAD] == SP_NONE ? sp_new_array(0) : (SpArray *)args[SPREAD];
        call.items = sp_spread(call.items, count, spread, args[KEYWORDS], into);
        call.shape = into->shape;
    }
    if (args[FRAME] != SP_NONE) {
        sp_thread.offered_frame = args[FRAME];
    }
    return call;
}

static SpValue send(const SpValue *args, SpInstr *instr, SpActivation *activation) {
    Arguments call = prepare_call(args, instr, activation);
    return (args[FRAME] == SP_NONE ? sp_send : sp_send_framed)(
        args[RECEIVER], call.items, call.shape, args[BLOCK], (SpCallSite *)instr->data,
        activation->vars[SP_VAR_SELF]);
}

static SpValue send_super(const SpValue *args, SpInstr *instr, SpActivation *activation) {
    Arguments call = prepare_call(args, instr, activation);
    return sp_send_super(args[RECEIVER], call.items, call.shape, args[BLOCK],
                         (SpCallSite *)instr->data, activation->vars[SP_VAR_SCOPE]);
}

static SpValue yield(const SpValue *args, SpInstr *instr, SpActivation *activation) {
    Arguments call = prepare_call(args, instr, activation);
    return sp_call_proc(args[RECEIVER], call.items, call.shape, args[BLOCK]);
}

static SpValue call_callee(const SpValue *args, SpInstr *instr, SpActivation *activation) {
    Arguments call = prepare_call(args, instr, activation);
    SpCallee *callee = (SpCallee *)activation->vars[instr->data[0]];
    return sp_call_callee(args[RECEIVER], call.items, call.shape, args[BLOCK], callee);
}

static SpValue go_to(uint64_t target, const SpInstr *from, SpActivation *activation) {
    activation->next = &activation->code->instrs[target];
    return activation->next <= from ? sp_poll_interpreter(activation) : SP_NIL;
}

static SpValue set_cell(SpValue cell, SpValue value) {
    ((SpCell *)cell)->value = value;
    sp_write_barrier(sp_header(cell), value);
    return SP_NIL;
}

static SpValue resume_unwinding(SpValue token) {
    sp_thread.unwinding = token;
    return SP_UNWIND;
}

#define DATA(type, index) ((type)instr->data[index])
#define SITE(type) ((type *)instr->data)
#define ARRAY(index) ((SpArray *)args[index])
#define INT(index) sp_fixnum_value(args[index])
#define THEN_NIL(call) (call, SP_NIL)
#define NO_PRIMITIVE (-1)

#define OPERATION(name, arity, result)                                                 \
    static SpValue operate_##name(const SpValue *args __attribute__((unused)),         \
                                  SpInstr *instr __attribute__((unused)),              \
                                  SpActivation *activation __attribute__((unused))) { \
        return result;                                                                 \
    }
#include "operations.def"
#undef OPERATION

const SpOperation sp_operations[] = {
#define OPERATION(name, arity, result) {#name, operate_##name, arity},
#include "operations.def"
};

const size_t sp_operation_count = sizeof sp_operations / sizeof *sp_operations;
