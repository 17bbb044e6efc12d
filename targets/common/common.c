#include "targets/common/common.h"

/* An attribute is refused if it starts with one of these, unless its value turns it off. */
static const char *const unsupported_attributes[] = {
    "aarch64_",
    "branch-protection-",
    "branch-target-enforcement",
    "cmse_",
    "function-instrument",
    "guarded-control-stack",
    "interrupt",
    "naked",
    "probe-stack",
    "ptrauth-",
    "safestack",
    "sanitize_hwaddress",
    "sanitize_memtag",
    "shadowcallstack",
    "sign-return-address",
    "speculative_load_hardening",
    "split-stack",
    "strictfp",
    "trap-func-name",
    "use-soft-float",
    "xray-",
    "zero-call-used-regs",
};

static bool is_off(const char *value) {
    return !strcmp(value, "false") || !strcmp(value, "none") || !strcmp(value, "skip");
}

bool accepts_attributes(const ir_function *function, diag *why_not) {
    vec_each (attribute, &function->attributes) {
        for (size_t i = 0; i < COUNT_OF(unsupported_attributes); i++) {
            const char *prefix = unsupported_attributes[i];
            if (prefix[0] == attribute->key[0] && !strncmp(attribute->key, prefix, strlen(prefix)) &&
                !is_off(attribute->value))
                return diag_fail(why_not, "the attribute %s", attribute->key);
        }
    }
    return true;
}

uint16_t home_bank(const rule_set *rules, ir_type type, bool divergent) {
    (void)rules, (void)divergent;
    return ir_is_vector(type) ? BANK_VEC : ir_is_float(type) ? BANK_FPR : BANK_GPR;
}

static bool is_power_of_two(uint32_t value) {
    return (value & (value - 1)) == 0;
}

ir_type neon_held_as(ir_type type) {
    if (ir_lanes(type) > 16 || ir_bits(type) > 64 || !is_power_of_two(ir_lanes(type)))
        return IR_NO_TYPE;
    /* Masks and odd lanes are widened until they fill a register. */
    uint32_t bits = 8;
    while (bits < ir_bits(type) || (ir_bits(type) == 1 && bits * ir_lanes(type) < 64))
        bits *= 2;
    if (bits * ir_lanes(type) > 128)
        return IR_NO_TYPE;
    return bits == ir_bits(type) ? type : ir_with_lane(type, ir_int(bits));
}

ir_type neon_passed_as(const ir_argument *argument) {
    ir_type type = argument->type;
    if (ir_lanes(type) == 3 && (ir_bits(type) == 16 || ir_bits(type) == 32) && !(argument->attributes & PART_OF_SPLIT))
        return ir_vector(ir_lane_type(type), 4);
    if (ir_is_int(type) && ir_size(type) < 64 && is_power_of_two(ir_lanes(type)) && ir_lanes(type) <= 8)
        return ir_with_lane(type, ir_int(64 / ir_lanes(type)));
    return neon_held_as(type);
}

bool is_extended_to_word(const ir_argument *argument) {
    return ir_is_int(argument->type) && ir_size(argument->type) < 32 &&
           (argument->type == IR_I1 || argument->attributes & (IR_SIGNEXT | IR_ZEROEXT));
}

uint32_t end_of_argument(const ir_arguments *parts, uint32_t first) {
    uint32_t end = first + 1;
    while (end < parts->count && parts->items[end].position == parts->items[first].position)
        end++;
    return end;
}

ir_value copy_words(lowering *lower, ir_value state, ir_value to, ir_value from, uint32_t size) {
    uint32_t word = lower->out->pointer_bits / 8;
    ir_value before = state;
    for (uint32_t at = 0; at < size; at += word) {
        ir_value read = lower_load(lower, before, lower_offset(lower, from, at), ir_int(8 * word), word);
        state = lower_store(lower, state, lower_offset(lower, to, at), read, word);
    }
    return state;
}

bool is_already_on_stack(const printer *out, vreg value, uint32_t offset) {
    const machine_function *function = out->function;
    for (uint32_t i = 0; i < function->layout->arguments.count; i++)
        if (function->parameters[i] == value)
            return !function->layout->arguments.items[i].reg && function->layout->arguments.items[i].offset == offset;
    return false;
}

static void print_jump(printer *out, const machine_call *call, const call_spelling *spelling) {
    const char *callee = call->symbol;
    if (!callee) {
        callee = print_scratch(out, spelling->jump_class);
        print_line(out, "{s} = COPY {v}", callee, call->callee);
    }
    print_argument_copies(out, call);
    print(out, "TCRETURN{s}i {s}, 0, {s}, implicit $sp", call->symbol ? "d" : "r", callee, spelling->preserved);
    print_argument_uses(out, call);
    print_end_line(out);
}

void print_call_instruction(printer *out, const machine_call *call, const call_spelling *spelling) {
    if (call->tail) {
        print_jump(out, call, spelling);
        return;
    }
    print_argument_copies(out, call);
    if (call->symbol)
        print(out, "BL {s}", call->symbol);
    else
        print(out, "{s} {v}", spelling->by_register, call->callee);
    print(out, ", {s}, implicit-def dead $lr, implicit $sp", spelling->preserved);
    print_argument_uses(out, call);
    print(out, ", implicit-def $sp");
    print_result_definitions(out, call);
    print_end_line(out);
}
