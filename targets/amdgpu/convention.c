/* Which registers carry a function's arguments and results. reshape.c has already cut vectors into registers. */
#include "targets/amdgpu/internal.h"

/* The most that the offset of one instruction reaches. */
enum { WORD = 4, MAX_STACK_BYTES = 4096 };
enum { VECTOR_ARGUMENTS = 31, VECTOR_RESULTS = 32, SCALAR_ARGUMENTS = 30, SCRATCH_BUFFER_REGISTERS = 0xf };

ir_type amdgpu_held_as(const lowering *lower, ir_type type) {
    (void)lower;
    if (ir_is_vector(type))
        return ir_size(type) == 32 && ir_bits(type) == 16 ? type : IR_NO_TYPE;
    return ir_bits(type) <= 32 || ir_bits(type) == 64 ? type : IR_NO_TYPE;
}

ir_type amdgpu_passed_as(const lowering *lower, const ir_signature *signature, const ir_argument *argument) {
    (void)lower, (void)signature;
    ir_type type = argument->type;
    if (ir_size(type) > 32)
        return IR_NO_TYPE;
    bool extended = type == IR_I1 || argument->attributes & (IR_SIGNEXT | IR_ZEROEXT);
    return extended && ir_is_int(type) && !ir_is_vector(type) ? IR_I32 : type;
}

/* A bit for each scalar register that the function's other inputs take. */
static uint32_t reserved_registers(const lowering *lower) {
    const amdgpu_function *plan = lower->target_data;
    uint32_t taken = lower_has_feature(lower, "gfx11") ? 0 : SCRATCH_BUFFER_REGISTERS;
    for (input_kind kind = INPUT_DISPATCH; kind < INPUT_ITEM_X; kind++)
        if (plan->inputs[kind].reg)
            taken |= ((1U << amdgpu_input_registers(kind)) - 1) << amdgpu_callee_register(kind);
    return taken;
}

static bool place_arguments(const lowering *lower, const ir_arguments *parts, call_layout *layout, diag *why_not) {
    argument_location *locations = layout->arguments.items;
    uint32_t next_vector = 0;
    uint32_t taken = 0;
    for (uint32_t i = 0; i < parts->count; i++) {
        bool scalar = parts->items[i].attributes & IR_INREG;
        if (parts->items[i].attributes & IR_BYVAL)
            return diag_fail(why_not, "an argument passed in memory");
        if (scalar && parts != &lower->out->signature.arguments)
            return diag_fail(why_not, "a call with an inreg argument");
        taken |= scalar ? reserved_registers(lower) : 0;
        uint32_t number = scalar ? (uint32_t)__builtin_ctz(~taken) : next_vector++;
        if (scalar && number >= SCALAR_ARGUMENTS)
            return diag_fail(why_not, "more inreg arguments than fit the registers");
        taken |= scalar ? 1U << number : 0;
        locations[i].place = scalar ? BANK_SCALAR : BANK_VECTOR;
        if (scalar || number < VECTOR_ARGUMENTS) {
            locations[i].reg = amdgpu_register_name(lower->mem, scalar ? 's' : 'v', number, 1);
        } else {
            locations[i].offset = layout->stack_size;
            layout->stack_size += WORD;
        }
    }
    return layout->stack_size <= MAX_STACK_BYTES ||
           diag_fail(why_not, "more than %d bytes of arguments on the stack", MAX_STACK_BYTES);
}

bool amdgpu_lay_out(const lowering *lower, const ir_signature *signature, call_layout *layout, diag *why_not) {
    uint32_t convention = signature->convention;
    bool is_own = signature == &lower->out->signature;
    if (convention != CONVENTION_C && convention != CONVENTION_FAST && !(is_own && convention == CONVENTION_KERNEL))
        return diag_fail(why_not, "calling convention %u", convention);
    if (signature->variadic)
        return diag_fail(why_not, "variadic arguments");
    if (signature->results.count > VECTOR_RESULTS)
        return diag_fail(why_not, "a result that does not fit the result registers");
    for (uint32_t i = 0; i < signature->results.count; i++)
        layout->results.items[i] =
            (argument_location){.reg = amdgpu_register_name(lower->mem, 'v', i, 1), .place = BANK_VECTOR};
    return place_arguments(lower, &signature->arguments, layout, why_not);
}
