#include "bench/discover/ranges.h"

/* Its bounds are biased, so that a signed range compares as an unsigned one. */
typedef struct {
    uint128 bias, low, high;
    bool is_inside; /* the condition's value within it */
} range;

static bool fit_range(const sample_table *samples, uint32_t condition, uint32_t value, range *fitted) {
    const sample *end = samples->rows + ALL_SAMPLES;
    fitted->low = ~(uint128)0;
    fitted->high = 0;
    for (const sample *row = samples->rows; row < end; row++) {
        uint128 key = row->values[value] ^ fitted->bias;
        if (!row->is_poison[condition] && row->values[condition] == fitted->is_inside) {
            fitted->low = key < fitted->low ? key : fitted->low;
            fitted->high = key > fitted->high ? key : fitted->high;
        }
    }
    for (const sample *row = samples->rows; row < end; row++) {
        uint128 key = row->values[value] ^ fitted->bias;
        if (!row->is_poison[condition] && row->values[condition] != fitted->is_inside && key >= fitted->low &&
            key <= fitted->high)
            return false;
    }
    return fitted->low <= fitted->high;
}

static uint32_t add_binary(arena *mem, expression *code, ir_op op, ir_type type, uint32_t a, uint32_t b) {
    return expression_add(mem, code, (expression_node){.op = op, .arity = 2, .type = type, .args = {a, b}});
}

static uint32_t add_test(arena *mem, expression *code, uint32_t value, range fitted) {
    ir_type type = code->items[value].type;
    ir_type mask = ir_mask_type(type);
    if (fitted.low == fitted.high)
        return add_binary(mem, code, fitted.is_inside ? IR_EQ : IR_NE, mask, value,
                          expression_constant(mem, code, type, fitted.low ^ fitted.bias));
    if (fitted.low) {
        value = add_binary(mem, code, IR_ADD, type, value,
                           expression_constant(mem, code, type, -(fitted.low ^ fitted.bias)));
        fitted = (range){.high = fitted.high - fitted.low, .is_inside = fitted.is_inside};
    }
    ir_op below = fitted.bias ? IR_SLT : IR_ULT;
    uint32_t bound = expression_constant(mem, code, type, (fitted.high + fitted.is_inside) ^ fitted.bias);
    return fitted.is_inside ? add_binary(mem, code, below, mask, value, bound)
                            : add_binary(mem, code, below, mask, bound, value);
}

/* Of the ranges that fit, the best starts at the bottom, and so needs no subtraction; or else is the narrowest. */
bool solve_range(arena *mem, const sample_table *samples, uint32_t value, equation *claim) {
    uint32_t bits = ir_bits(claim->code.items[value].type);
    range best = {0};
    bool found = false;
    for (uint32_t variant = 0; variant < 4; variant++) {
        range fitted = {.bias = (uint128)(variant / 2) << (bits - 1), .is_inside = variant % 2};
        if (!fit_range(samples, claim->from, value, &fitted))
            continue;
        if (!found || (!fitted.low != !best.low ? !fitted.low : fitted.high - fitted.low < best.high - best.low))
            best = fitted;
        found = true;
    }
    if (found)
        claim->to = add_test(mem, &claim->code, value, best);
    return found;
}
