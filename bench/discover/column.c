/* The search spends its time here, so common operators have loops of their own. A slip in one can only lose a rule:
 * whatever is found is checked against ir/eval.c, and then proved. */
#include "bench/discover/column.h"

enum { SLOW_STEPS = 10 };

void column_fill(column *out, uint64_t number) {
    for (uint32_t test = 0; test < FIRST_SAMPLES; test++)
        out->at[test] = number;
}

bool column_equal(const column *a, const column *b) {
    return !memcmp(a, b, sizeof *a);
}

bool column_is_constant(const column *values) {
    return !memcmp(values->at, values->at + 1, sizeof *values - sizeof *values->at);
}

/* FAST(operator, its value for `a`, `b` and `c`), where the operands have `bits` bits, of which `sign` is the top. */
#define FAST_OPERATORS(FAST)                                                                                           \
    FAST(IR_ADD, a + b)                                                                                                \
    FAST(IR_SUB, a - b)                                                                                                \
    FAST(IR_MUL, (a * b))                                                                                              \
    FAST(IR_AND, (a & b))                                                                                              \
    FAST(IR_OR, a | b)                                                                                                 \
    FAST(IR_XOR, a ^ b)                                                                                                \
    FAST(IR_SHL, b < bits ? a << b : 0)                                                                                \
    FAST(IR_LSHR, b < bits ? a >> b : 0)                                                                               \
    FAST(IR_ASHR, (uint64_t)((int64_t)((a ^ sign) - sign) >> (b < bits ? b : bits - 1)))                               \
    FAST(IR_UMIN, a < b ? a : b)                                                                                       \
    FAST(IR_UMAX, a < b ? b : a)                                                                                       \
    FAST(IR_SMIN, (a ^ sign) < (b ^ sign) ? a : b)                                                                     \
    FAST(IR_SMAX, (a ^ sign) < (b ^ sign) ? b : a)                                                                     \
    FAST(IR_EQ, a == b)                                                                                                \
    FAST(IR_NE, a != b)                                                                                                \
    FAST(IR_ULT, a < b)                                                                                                \
    FAST(IR_ULE, a <= b)                                                                                               \
    FAST(IR_SLT, (a ^ sign) < (b ^ sign))                                                                              \
    FAST(IR_SLE, (a ^ sign) <= (b ^ sign))                                                                             \
    FAST(IR_ADDC, a + b + c)                                                                                           \
    FAST(IR_SUBB, a - b - c)                                                                                           \
    FAST(IR_CARRY, (((a & b) | ((a | b) & ~(a + b + c))) & sign) != 0)                                                 \
    FAST(IR_BORROW, (((~a & b) | ((~a | b) & (a - b - c))) & sign) != 0)                                               \
    FAST(IR_ADD_OVERFLOW, (~(a ^ b) & (a ^ (a + b + c)) & sign) != 0)                                                  \
    FAST(IR_SUB_OVERFLOW, ((a ^ b) & (a ^ (a - b - c)) & sign) != 0)                                                   \
    FAST(IR_SELECT, (b & -a) | (c & ~-a))                                                                              \
    FAST(IR_ZEXT, a)                                                                                                   \
    FAST(IR_SEXT, (a ^ sign) - sign)                                                                                   \
    FAST(IR_TRUNC, a)

static void evaluate_slowly(const expression *plain, const expression_node *node, const column *const *args,
                            column *out) {
    for (uint32_t test = 0; test < FIRST_SAMPLES; test++) {
        uint128 operands[IR_MAX_ARITY] = {0};
        for (uint32_t arg = 0; arg < node->arity; arg++)
            operands[arg] = args[arg]->at[test];
        out->at[test] = (uint64_t)expression_node_value(plain, node, operands);
    }
}

static void evaluate_node(const expression *plain, const expression_node *node, const column *const *args,
                          column *restrict out) {
    uint32_t bits = ir_bits(plain->items[node->args[0]].type);
    uint64_t sign = (uint64_t)1 << (bits - 1);
    uint64_t mask = lane_mask(node->type);
    switch (node->op) {
#define FAST(op, value)                                                                                                \
    case op:                                                                                                           \
        for (uint32_t test = 0; test < FIRST_SAMPLES; test++) {                                                        \
            __attribute__((unused)) uint64_t a = args[0]->at[test], b = args[1]->at[test], c = args[2]->at[test];      \
            out->at[test] = (uint64_t)(value) & mask;                                                                  \
        }                                                                                                              \
        break;
        FAST_OPERATORS(FAST)
#undef FAST
    default: evaluate_slowly(plain, node, args, out);
    }
}

void column_evaluate(const expression *plain, const column *const *inputs, column *out) {
    column own[EXPRESSION_MAX_PLAIN_NODES];
    const column *values[EXPRESSION_MAX_PLAIN_NODES];
    for (uint32_t index = 0; index < plain->count; index++) {
        const expression_node *node = &plain->items[index];
        column *result = index + 1 == plain->count ? out : &own[index];
        values[index] = node->op == IR_INPUT ? inputs[(uint32_t)node->number] : result;
        const column *args[IR_MAX_ARITY];
        for (uint32_t arg = 0; node->arity && arg < IR_MAX_ARITY; arg++)
            args[arg] = values[node->args[arg < node->arity ? arg : 0]];
        if (node->arity)
            evaluate_node(plain, node, args, result);
        else if (node->op == IR_CONST)
            column_fill(result, (uint64_t)node->number);
        else if (result == out)
            *out = *values[index];
    }
}

static bool is_fast(ir_op op) {
#define FAST(fast, value) op == (fast) ||
    return FAST_OPERATORS(FAST) op == IR_CONST;
#undef FAST
}

uint32_t column_steps(const expression *plain) {
    uint32_t steps = 0;
    vec_each (node, plain)
        steps += node->op == IR_INPUT ? 0 : is_fast(node->op) ? 1 : SLOW_STEPS;
    return steps;
}
