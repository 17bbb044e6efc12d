#include "bench/discover/expression.h"

#include "ir/eval.h"
#include "rules/meaning.h"

#include <inttypes.h>

enum { LARGEST_DECIMAL = 255 };

uint32_t expression_add(arena *mem, expression *formula, expression_node node) {
    vec_push(mem, formula, node);
    return formula->count - 1;
}

static expression_node renumbered(expression_node node, const uint32_t *numbers) {
    for (uint32_t arg = 0; arg < node.arity; arg++)
        node.args[arg] = numbers[node.args[arg]];
    return node;
}

uint32_t expression_splice(arena *mem, expression *formula, const expression *inner, const uint32_t *inputs) {
    uint32_t *numbers = ARENA_ARRAY(mem, uint32_t, inner->count);
    for (uint32_t index = 0; index < inner->count; index++) {
        expression_node node = inner->items[index];
        numbers[index] =
            node.op == IR_INPUT ? inputs[node.number] : expression_add(mem, formula, renumbered(node, numbers));
    }
    return numbers[inner->count - 1];
}

typedef struct {
    arena *mem;
    const rule_set *rules;
    expression *plain;
    bool failed;
} expansion;

static uint32_t add_constant(void *context, ir_type type, uint128 lane) {
    expansion *self = context;
    self->failed |= !is_small_integer(type);
    return expression_add(self->mem, self->plain, (expression_node){IR_CONST, .type = type, .number = (uint64_t)lane});
}

static uint32_t add_expanded(void *context, ir_op op, ir_type type, const uint32_t *args) {
    expansion *self = context;
    expression_node node = {op, self->rules->operators.items[op].info.arity, .type = type};
    ir_type types[IR_MAX_ARITY] = {0};
    for (uint32_t arg = 0; arg < node.arity; arg++) {
        node.args[arg] = args[arg];
        types[arg] = self->plain->items[args[arg]].type;
    }
    uint32_t value;
    if (op >= IR_GENERIC_OPS &&
        operator_expand(self->rules, op, type, args, types, &(term_builder){add_constant, add_expanded, self}, &value))
        return value;
    self->failed |= op >= IR_GENERIC_OPS || !ir_is_lane_wise(op) || !is_small_integer(type);
    return expression_add(self->mem, self->plain, node);
}

bool expression_expand(arena *mem, const rule_set *rules, const expression *formula, expression *plain) {
    *plain = (expression){0};
    expansion self = {mem, rules, plain, false};
    uint32_t *numbers = ARENA_ARRAY(mem, uint32_t, formula->count);
    for (uint32_t index = 0; index < formula->count; index++) {
        expression_node node = renumbered(formula->items[index], numbers);
        numbers[index] = node.op == IR_INPUT   ? expression_add(mem, plain, node)
                         : node.op == IR_CONST ? add_constant(&self, node.type, node.number)
                                               : add_expanded(&self, node.op, node.type, node.args);
    }
    return !self.failed && plain->count <= EXPRESSION_MAX_NODES && numbers[formula->count - 1] == plain->count - 1;
}

uint64_t expression_evaluate(const expression *plain, const uint64_t *inputs) {
    uint128 values[EXPRESSION_MAX_NODES];
    uint128 result = 0;
    for (uint32_t index = 0; index < plain->count; index++) {
        const expression_node *node = &plain->items[index];
        uint128 operands[IR_MAX_ARITY] = {0};
        for (uint32_t arg = 0; arg < node->arity; arg++)
            operands[arg] = values[node->args[arg]];
        if (node->arity)
            ir_eval_lane(node->op, node->type, plain->items[node->args[node->op == IR_SELECT]].type, operands, &result);
        else
            result = node->op == IR_INPUT ? inputs[node->number] : node->number;
        values[index] = result;
    }
    return (uint64_t)result;
}

static void print_constant(const expression_node *node, text *out) {
    int64_t value = (int64_t)ir_sign_extend(node->number, ir_bits(node->type));
    if (node->number <= LARGEST_DECIMAL)
        text_int(out, (int64_t)node->number);
    else if (value < 0 && value >= -LARGEST_DECIMAL - 1)
        text_int(out, value);
    else
        text_printf(out, "%#" PRIx64, node->number);
}

/* A type is written only where the neighbours leave it open. */
static void print_node(const rule_set *rules, const expression *formula, const expression_spelling *spelling,
                       uint32_t index, bool needs_type, text *out) {
    const expression_node *node = &formula->items[index];
    const ir_op_info *info = &rules->operators.items[node->op].info;
    if (spelling->constants && spelling->constants[index])
        text_puts(out, spelling->constants[index]);
    else if (node->op == IR_CONST)
        print_constant(node, out);
    else if (node->op == IR_INPUT)
        text_putc(out, "xyz"[node->number]);
    else
        text_printf(out, "(%s", info->name);
    if (needs_type)
        text_printf(out, ":%s", node->type == spelling->generic ? "T" : ir_type_name(node->type).chars);
    bool is_generic = node->op < IR_GENERIC_OPS;
    bool types_follow = is_generic && (info->typing == TYPING_INT || info->typing == TYPING_SELECT);
    for (uint32_t arg = 0; arg < node->arity; arg++) {
        text_putc(out, ' ');
        print_node(rules, formula, spelling, node->args[arg], !types_follow && (!is_generic || arg == 0), out);
    }
    text_puts(out, node->arity ? ")" : "");
}

void expression_print_as(const rule_set *rules, const expression *formula, expression_spelling spelling, text *out) {
    print_node(rules, formula, &spelling, formula->count - 1, true, out);
}

void expression_print(const rule_set *rules, const expression *formula, text *out) {
    expression_print_as(rules, formula, (expression_spelling){.generic = IR_NO_TYPE}, out);
}

static void print_facts(const expression_node *input, text *out) {
    const ir_facts *facts = input->facts;
    char name = "xyz"[input->number];
    if (facts->zeros)
        text_printf(out, " (subset? %#" PRIx64 " (zeros %c))", facts->zeros, name);
    if (facts->umax < (~facts->zeros & (uint64_t)ir_low_bits(ir_bits(input->type))))
        text_printf(out, " (<= (umax %c) %#" PRIx64 ")", name, facts->umax);
    if (facts->sign_bits > 1 && !facts->leading_zeros)
        text_printf(out, " (>= (sign-bits %c) %u)", name, facts->sign_bits);
}

void expression_print_guards(const expression *formula, text *out) {
    uint64_t next = 0;
    vec_each (node, formula) {
        if (node->op != IR_INPUT || node->number != next)
            continue;
        next++;
        if (node->facts)
            print_facts(node, out);
    }
}

uint64_t expression_fit_input(const expression_node *input, uint64_t bits) {
    uint32_t width = ir_bits(input->type);
    const ir_facts *facts = input->facts;
    if (facts && !facts->leading_zeros)
        bits = (uint64_t)ir_sign_extend(bits & ir_low_bits(width + 1 - facts->sign_bits), width + 1 - facts->sign_bits);
    bits &= (uint64_t)ir_low_bits(width);
    return facts ? (bits > facts->umax ? bits % (facts->umax + 1) : bits) & ~facts->zeros : bits;
}
