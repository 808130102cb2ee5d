/* Runs interpreted bodies, and shows their frames to backtraces. */
#include "evaluator.h"

/* No return address has this bit, as executables are not position independent. */
#define INTERPRETED_PLACE ((uint32_t)1 << 31)

static SpList places;

/* Where `run` returns to, and how far from that frame's pointer its activation is. */
uintptr_t sp_interpreter_return_address;
static ptrdiff_t activation_offset;

uint32_t sp_new_interpreted_place(const SpBody *body, uint64_t line) {
    SpPlace *place = sp_resize(NULL, sizeof *place);
    *place = (SpPlace){.body = body, .line = line};
    sp_list_push(&places, (uintptr_t)place);
    return INTERPRETED_PLACE | (places.count - 1);
}

const SpPlace *sp_interpreted_place(uintptr_t address) {
    bool is_interpreted = address >> 31 == 1 && (address & ~INTERPRETED_PLACE) < places.count;
    return is_interpreted ? (SpPlace *)places.items[address & ~INTERPRETED_PLACE] : NULL;
}

uintptr_t sp_interpreter_position(const void *frame) {
    return ((const SpActivation *)((const char *)frame + activation_offset))->place;
}

SpValue sp_poll_interpreter(const SpActivation *activation) {
    if ((uintptr_t)__builtin_frame_address(0) >= sp_thread.stack_limit) {
        return SP_NIL;
    }
    return sp_check_stack_at(sp_interpreted_place(activation->place));
}

/* What the handler receives from the token that is unwinding, or SP_NONE if it lets it pass. */
static SpValue offer_token(const SpHandler *handler, SpValue *vars) {
    SpValue token = sp_thread.unwinding;
    const SpJump *jump = sp_has_kind(token, SP_KIND_JUMP) ? (SpJump *)token : NULL;
    if (handler->kind != SP_HANDLER_CATCH) {
        return handler->kind == SP_HANDLER_ENSURE || jump == NULL ? token : SP_NONE;
    }
    ((SpCell *)vars[handler->tag])->value = SP_FALSE;
    return jump != NULL && jump->tag == vars[handler->tag] ? jump->value : SP_NONE;
}

SpInstr *sp_enter_handler(const SpInstr *instr, SpActivation *activation) {
    for (uint32_t number = instr->handler; number != 0;) {
        const SpHandler *handler = &activation->code->handlers[number - 1];
        SpValue received = offer_token(handler, activation->vars);
        if (received != SP_NONE) {
            activation->vars[handler->dest] = received;
            return &activation->code->instrs[handler->target];
        }
        number = handler->parent;
    }
    return NULL;
}

static __attribute__((noinline)) void run(SpActivation *activation) {
    sp_interpreter_return_address = (uintptr_t)__builtin_return_address(0);
    for (SpInstr *instr = activation->code->instrs; instr != NULL;) {
        activation->place = instr->place;
        instr = instr->operate(instr, activation);
    }
}

/* Returns false if binding raised. */
static bool receive(SpActivation *activation, SpCallee *callee, const SpValue *args, SpShape shape) {
    const SpBody *body = callee->body;
    SpValue *slots = activation->vars + SP_FIXED_VARS;
    bool forwards_all = body->flags & SP_BODY_FORWARDS && body->required_count == 0;
    if (!forwards_all && sp_bind(callee, args, shape, slots) == SP_UNWIND) {
        return false;
    }
    activation->forwarded = args == NULL ? NULL : args + body->required_count;
    activation->forwarded_shape = sp_forwarded_shape(shape, body->required_count);
    for (uint64_t index = 0; index < body->capture_count; index++) {
        slots[activation->code->slot_count + index] = ((SpProc *)callee)->captures[index];
    }
    return true;
}

SpValue sp_interpret(SpValue self, const SpValue *args, SpShape shape, SpValue block,
                     SpCallee *callee) {
    const SpInterpretedBody *body = (const SpInterpretedBody *)callee->body;
    SpValue vars[body->code.var_count + body->code.most_operands];
    for (uint32_t index = 0; index < body->code.var_count; index++) {
        vars[index] = SP_NIL;
    }
    vars[SP_VAR_NONE] = SP_NONE;
    vars[SP_VAR_SELF] = self;
    vars[SP_VAR_BLOCK] = block;
    vars[SP_VAR_SCOPE] = callee->scope;
    vars[SP_VAR_IS_LAMBDA] = sp_bool(callee->header.flags & SP_FLAG_LAMBDA);

    SpActivation activation = {.place = body->entry_place,
                               .code = &body->code,
                               .vars = vars,
                               .operands = vars + body->code.var_count,
                               .result = SP_UNWIND};
    activation_offset = (char *)&activation - (char *)__builtin_frame_address(0);
    if (sp_poll_interpreter(&activation) == SP_UNWIND || !receive(&activation, callee, args, shape)) {
        return SP_UNWIND;
    }
    run(&activation);
    return activation.result;
}
