/* Building expressions, and folding those whose value is already known. */
#include "ir/eval.h"
#include "rules/reader/reader.h"

static const expr *keep(reader *in, const expr *node) {
    spend(in, sizeof *node);
    expr *kept = arena_alloc_raw(in->set->mem, sizeof *node + node->arg_count * sizeof(const expr *));
    const expr **args = (const expr **)(kept + 1);
    *kept = *node;
    for (uint32_t i = 0; i < node->arg_count; i++)
        args[i] = node->args[i];
    kept->args = args;
    return kept;
}

const expr *make_number(reader *in, int128 number) {
    const expr **recent = &in->names->numbers[(uint64_t)number * 0x9e3779b97f4a7c15U >> 56];
    if (!*recent || (*recent)->number != number)
        *recent = keep(in, &(expr){.kind = EXPR_NUMBER, .weight = 1, .number = number});
    return *recent;
}

const expr *make_leaf(reader *in, expr_kind kind, expr_builtin builtin, uint16_t index) {
    return keep(in, &(expr){.kind = (uint8_t)kind, .builtin = (uint8_t)builtin, .index = index, .weight = 1});
}

static bool reads_features(const expr *formula) {
    for (uint32_t i = 0; i < formula->arg_count; i++)
        if (reads_features(formula->args[i]))
            return true;
    return formula->kind == EXPR_FEATURE || (formula->kind == EXPR_CALL && reads_features(formula->body));
}

const expr *make_node(reader *in, expr node) {
    uint32_t weight = 1U + (node.kind == EXPR_CALL ? node.body->weight : 0U);
    bool is_constant = true;
    for (uint32_t i = 0; i < node.arg_count; i++) {
        weight += node.args[i]->weight;
        is_constant &= is_number(node.args[i]);
    }
    if (weight > MAX_WEIGHT)
        fail_at(in, in->site, "evaluating an expression here could take more than %d steps", MAX_WEIGHT);
    node.weight = (uint16_t)weight;
    spend(in, weight);
    if (is_constant && !reads_features(&node))
        return make_number(in, expr_eval(&node, &(rule_env){0}));
    return keep(in, &node);
}

static const expr *make_builtin(reader *in, expr_builtin builtin, const expr *const *args, uint16_t count) {
    return make_node(in, (expr){.kind = EXPR_BUILTIN, .builtin = (uint8_t)builtin, .arg_count = count, .args = args});
}

const expr *make_unary(reader *in, expr_builtin builtin, const expr *operand) {
    return make_builtin(in, builtin, &operand, 1);
}

static bool is_condition(const expr *formula) {
    return formula->kind == EXPR_FEATURE ||
           (formula->kind == EXPR_BUILTIN && formula->builtin >= BUILTIN_EQ && formula->builtin <= BUILTIN_NOT);
}

const expr *make_binary(reader *in, expr_builtin builtin, const expr *left, const expr *right) {
    if ((builtin == BUILTIN_AND || builtin == BUILTIN_OR) && is_number(left) != is_number(right)) {
        bool known = (is_number(left) ? left : right)->number != 0;
        const expr *other = is_number(left) ? right : left;
        if (known == (builtin == BUILTIN_OR))
            return make_number(in, known);
        if (is_condition(other))
            return other;
    }
    return make_builtin(in, builtin, (const expr *[]){left, right}, 2);
}

const expr *make_if(reader *in, const expr *condition, const expr *then, const expr *otherwise) {
    if (is_number(condition))
        return condition->number ? then : otherwise;
    return make_builtin(in, BUILTIN_IF, (const expr *[]){condition, then, otherwise}, 3);
}

static const expr *float_bits(reader *in, const word *literal, ir_type type) {
    uint128 operands[IR_MAX_ARITY] = {(uint128)literal->number};
    uint128 bits = operands[0];
    if (type != IR_F64)
        ir_eval_lane(type == IR_F128 ? IR_FPEXT : IR_FPTRUNC, type, IR_F64, operands, &bits);
    return make_number(in, (int128)bits);
}

const expr *make_float(reader *in, const word *literal, const expr *type) {
    if (literal->number == 0)
        return make_number(in, 0);
    const expr *width = make_unary(in, BUILTIN_BITS, type);
    const expr *bits = float_bits(in, literal, IR_F128);
    for (uint32_t narrower = 16; narrower <= 64; narrower *= 2)
        bits = make_if(in, make_binary(in, BUILTIN_EQ, width, make_number(in, narrower)),
                       float_bits(in, literal, ir_float(narrower)), bits);
    return bits;
}
