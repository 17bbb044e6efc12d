/* The nodes for the tests that a switch has become. */
#include "ir/passes/clusters.h"

static ir_value constant_like(ir_builder *at, ir_value like, uint128 constant) {
    return ir_build_constant(at, ir_built(at, like)->type, constant);
}

static ir_value operate(ir_builder *at, ir_op op, ir_value a, ir_value b) {
    ir_type type = ir_built(at, a)->type;
    return ir_build_op(at, op, ir_typing_of(op) == TYPING_INT_TEST ? ir_mask_type(type) : type, a, b, IR_NONE, IR_NONE);
}

static ir_value with_constant(ir_builder *at, ir_op op, ir_value a, uint128 b) {
    return operate(at, op, a, constant_like(at, a, b));
}

ir_value ir_build_range_test(ir_builder *at, ir_value value, uint128 low, uint128 high) {
    ir_type type = ir_built(at, value)->type;
    uint128 all = ir_low_bits(ir_bits(type));
    uint128 span = (high - low) & all;
    low &= all;
    if (span == 0)
        return with_constant(at, IR_EQ, value, low);
    if (span == all)
        return ir_build_constant(at, ir_mask_type(type), 1);
    if (low == all / 2 + 1)
        return with_constant(at, IR_SLT, value, high + 1);
    return with_constant(at, IR_ULT, low ? with_constant(at, IR_ADD, value, -low) : value, span + 1);
}

/* The operand's distance from the test's lower bound, shared with the subblocks that the test follows. */
static ir_value distance_of(ir_builder *at, const plan *flow, subblock *current, ir_value operand) {
    const branch_test *test = &current->test;
    if (test->follows != IR_NONE) {
        current->distance = flow->subblocks.items[test->follows].distance;
        current->bit = flow->subblocks.items[test->follows].bit;
    }
    if (current->distance != IR_NONE)
        return current->distance;
    if (!test->low && ir_built(at, operand)->op == IR_CONST)
        return operand; /* each block has its own */
    return current->distance = test->low ? with_constant(at, IR_ADD, operand, -(uint128)test->low) : operand;
}

static ir_value test_bits(ir_builder *at, subblock *current, ir_value distance) {
    uint64_t mask = current->test.mask;
    uint32_t bits = (uint32_t)span_of(current->test.low, current->test.high) + 1;
    if (__builtin_popcountll(mask) == 1)
        return with_constant(at, IR_EQ, distance, (uint128)__builtin_ctzll(mask));
    if ((uint32_t)__builtin_popcountll(mask) == bits - 1)
        return with_constant(at, IR_NE, distance, (uint128)__builtin_ctzll(~mask));
    if (current->bit == IR_NONE) {
        ir_type type = bits > 32 ? IR_I64 : IR_I32;
        ir_value amount = ir_build_resize(at, IR_ZEXT, type, distance);
        current->bit = operate(at, IR_SHL, ir_build_constant(at, type, 1), amount);
        at->function->nodes.items[current->bit].flags = IR_PARTIAL;
    }
    return with_constant(at, IR_NE, with_constant(at, IR_AND, current->bit, mask), 0);
}

ir_value ir_build_switch_test(ir_builder *at, const plan *flow, subblock *current, ir_value operand) {
    const branch_test *test = &current->test;
    uint128 low = (uint128)test->low;
    uint128 high = (uint128)test->high;
    if (test->kind == TEST_BELOW)
        return with_constant(at, IR_SLT, operand, low);
    if (test->kind == TEST_RANGE)
        return ir_build_range_test(at, operand, low, high);
    if (test->kind == TEST_EITHER)
        return with_constant(at, IR_EQ, with_constant(at, IR_OR, operand, low ^ high), low | high);
    ir_value distance = distance_of(at, flow, current, operand);
    if (test->kind == TEST_OUTSIDE)
        return operate(at, IR_ULT, constant_like(at, distance, high - low), distance);
    if (test->kind == TEST_BITS)
        return test_bits(at, current, distance);
    return ir_build_resize(at, IR_ZEXT, ir_int(at->function->pointer_bits), distance);
}
