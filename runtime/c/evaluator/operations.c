/* The interpreter's operations, and the primitives that the front end emits for user code. */
#include "evaluator.h"

#include "../../primitives/array.def"
#include "../../primitives/hash.def"
#include "../../primitives/language.def"

/* The first operands of a call. An absent one is SP_NONE; a nil spread means forwarding. */
enum { RECEIVER, BLOCK, FRAME, SPREAD, KEYWORDS, POSITIONAL };

#define ARG(index) (activation->vars[instr->operands[index]])

/* The values of the operands from `first` on. */
static inline const SpValue *gather(const SpInstr *instr, SpActivation *activation, uint32_t first) {
    for (uint32_t index = first; index < instr->operand_count; index++) {
        activation->operands[index - first] = ARG(index);
    }
    return activation->operands;
}

typedef struct Arguments {
    const SpValue *items;
    SpShape shape;
} Arguments;

/* Also offers the call's frame. */
static inline Arguments prepare_call(const SpInstr *instr, SpActivation *activation) {
    Arguments call = {gather(instr, activation, POSITIONAL), instr->operand_count - POSITIONAL};
    uint64_t count = call.shape;
    SpSpread *into = &activation->spread;
    if (ARG(SPREAD) == SP_NIL) {
        into->shape = activation->forwarded_shape;
        call.items = sp_spread_forwarded(call.items, count, activation->forwarded, into);
        call.shape = into->shape;
    } else if (ARG(SPREAD) != SP_NONE || ARG(KEYWORDS) != SP_NONE) {
        SpArray *spread = ARG(SPREAD) == SP_NONE ? sp_new_array(0) : (SpArray *)ARG(SPREAD);
        call.items = sp_spread(call.items, count, spread, ARG(KEYWORDS), into);
        call.shape = into->shape;
    }
    if (ARG(FRAME) != SP_NONE) {
        sp_thread.offered_frame = ARG(FRAME);
    }
    return call;
}

static SpValue send(SpInstr *instr, SpActivation *activation) {
    Arguments call = prepare_call(instr, activation);
    return (ARG(FRAME) == SP_NONE ? sp_send : sp_send_framed)(
        ARG(RECEIVER), call.items, call.shape, ARG(BLOCK), (SpSite *)instr->data,
        activation->vars[SP_VAR_SELF]);
}

static SpValue send_super(SpInstr *instr, SpActivation *activation) {
    Arguments call = prepare_call(instr, activation);
    return sp_send_super(ARG(RECEIVER), call.items, call.shape, ARG(BLOCK),
                         (SpSite *)instr->data, activation->vars[SP_VAR_SCOPE]);
}

static SpValue yield(SpInstr *instr, SpActivation *activation) {
    Arguments call = prepare_call(instr, activation);
    return sp_call_proc(ARG(RECEIVER), call.items, call.shape, ARG(BLOCK));
}

static SpValue call_callee(SpInstr *instr, SpActivation *activation) {
    Arguments call = prepare_call(instr, activation);
    SpCallee *callee = (SpCallee *)activation->vars[instr->data[0]];
    return sp_call_callee(ARG(RECEIVER), call.items, call.shape, ARG(BLOCK), callee);
}

/* Keeps an instruction's result, and gives the next one. */
static inline SpInstr *finish(SpValue result, SpInstr *instr, SpActivation *activation) {
    if (result == SP_UNWIND) {
        return sp_enter_handler(instr, activation);
    }
    activation->vars[instr->dest] = result;
    return instr + 1;
}

static inline SpInstr *go_to(uint64_t index, SpInstr *from, SpActivation *activation) {
    SpInstr *target = &activation->code->instrs[index];
    bool has_unwound = target <= from && sp_poll_interpreter(activation) == SP_UNWIND;
    return has_unwound ? sp_enter_handler(from, activation) : target;
}

static SpInstr *operate_jump(SpInstr *instr, SpActivation *activation) {
    return go_to(instr->data[0], instr, activation);
}

static SpInstr *operate_branch(SpInstr *instr, SpActivation *activation) {
    return sp_truthy_p(ARG(0)) ? go_to(instr->data[0], instr, activation)
                               : go_to(instr->data[1], instr, activation);
}

static SpInstr *operate_return(SpInstr *instr, SpActivation *activation) {
    activation->result = ARG(0);
    return NULL;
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

#define ARGS gather(instr, activation, 0)
#define DATA(type, index) ((type)instr->data[index])
#define SITE ((SpSite *)instr->data)
#define ARRAY(index) ((SpArray *)ARG(index))
#define INT(index) sp_fixnum_value(ARG(index))
#define THEN_NIL(call) (call, SP_NIL)
#define NO_PRIMITIVE (-1)

#define OPERATION(name, arity, result)                                         \
    static SpInstr *operate_##name(SpInstr *instr, SpActivation *activation) { \
        return finish(result, instr, activation);                              \
    }
#include "operations.def"
#undef OPERATION

const SpOperation sp_operations[] = {
    {"jump", operate_jump, NO_PRIMITIVE},
    {"branch", operate_branch, NO_PRIMITIVE},
    {"return", operate_return, NO_PRIMITIVE},
#define OPERATION(name, arity, result) {#name, operate_##name, arity},
#include "operations.def"
};

const size_t sp_operation_count = sizeof sp_operations / sizeof *sp_operations;
