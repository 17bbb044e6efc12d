#include "bench/discover/expression.h"

#include "ir/eval.h"
#include "rules/meaning.h"
#include "support/random.h"

bool expression_same_node(const expression_node *a, const expression_node *b) {
    if (a->op != b->op || a->type != b->type || a->number != b->number)
        return false;
    bool commutes = a->op < IR_GENERIC_OPS && ir_ops[a->op].properties & OP_COMMUTES;
    uint32_t swapped = commutes && a->args[0] == b->args[1] && a->args[1] == b->args[0] ? 2 : 0;
    return !memcmp(a->args + swapped, b->args + swapped, (a->arity - swapped) * sizeof *a->args);
}

uint32_t expression_add(arena *mem, expression *code, expression_node node) {
    vec_each (each, code)
        if (expression_same_node(each, &node))
            return (uint32_t)(each - code->items);
    vec_push(mem, code, node);
    return code->count - 1;
}

uint32_t expression_constant(arena *mem, expression *code, ir_type type, uint128 number) {
    return expression_add(mem, code, (expression_node){number & ir_low_bits(ir_bits(type)), IR_CONST, .type = type});
}

expression expression_clone(arena *mem, const expression *code) {
    enum { ROOM = 8 };
    expression copy = {.count = code->count};
    vec_reserve(mem, &copy, code->count + ROOM);
    memcpy(copy.items, code->items, code->count * sizeof *code->items);
    return copy;
}

uint32_t *expression_map(arena *mem, const expression *code) {
    size_t size = code->count * sizeof(uint32_t);
    return memset(arena_alloc_raw(mem, size), 0xff, size);
}

uint32_t expression_copy(arena *mem, expression *into, const expression *code, uint32_t root, uint32_t *copies) {
    if (copies[root] == IR_NONE) {
        expression_node node = code->items[root];
        for (uint32_t arg = 0; arg < node.arity; arg++)
            node.args[arg] = expression_copy(mem, into, code, node.args[arg], copies);
        copies[root] = expression_add(mem, into, node);
    }
    return copies[root];
}

void expression_mark(const expression *code, uint32_t root, bool *reached) {
    if (reached[root])
        return;
    reached[root] = true;
    for (uint32_t arg = 0; arg < code->items[root].arity; arg++)
        expression_mark(code, code->items[root].args[arg], reached);
}

uint32_t expression_operations(arena *mem, const expression *code, uint32_t root) {
    bool *reached = ARENA_ARRAY(mem, bool, code->count);
    expression_mark(code, root, reached);
    uint32_t count = 0;
    for (uint32_t index = 0; index <= root; index++)
        count += reached[index] && code->items[index].arity;
    return count;
}

static bool has_lane(ir_type type) {
    return ir_bits(type) && ir_bits(type) <= 128 && !ir_is_scalable(type);
}

bool is_evaluable(ir_op op, ir_type type, ir_type first_operand) {
    if (!has_lane(type) || !has_lane(first_operand) || ir_lanes(type) != ir_lanes(first_operand))
        return false;
    return op == IR_BITCAST || op == IR_LO || op == IR_HI || op == IR_PAIR || (ir_is_lane_wise(op) && op != IR_PIN);
}

typedef struct {
    arena *mem;
    const rule_set *rules;
    expression *plain;
    uint32_t *expanded; /* for each operation of the source */
    bool failed;
} expansion;

static uint32_t add_constant(void *context, ir_type type, uint128 lane) {
    expansion *self = context;
    return expression_constant(self->mem, self->plain, type, lane);
}

static uint32_t add_expanded(void *context, ir_op op, ir_type type, const uint32_t *args) {
    expansion *self = context;
    const rule_operator *used = &self->rules->operators.items[op];
    expression_node node = {.op = op, .arity = used->info.arity, .type = type};
    ir_type types[IR_MAX_ARITY] = {0};
    for (uint32_t arg = 0; arg < node.arity; arg++) {
        node.args[arg] = args[arg];
        types[arg] = self->plain->items[args[arg]].type;
    }
    uint32_t value;
    if (operator_expand(self->rules, op, type, args, types, &(term_builder){add_constant, add_expanded, self}, &value))
        return value;
    self->failed |= used->definition ? used->definition->results.count > 0 : !is_evaluable(op, type, types[0]);
    return expression_add(self->mem, self->plain, node);
}

static uint32_t expand_node(expansion *self, const expression *code, uint32_t index, uint32_t known) {
    expression_node node = code->items[index];
    if (node.op == IR_CONST)
        return add_constant(self, node.type, node.number);
    if (index < known || node.op == IR_INPUT) {
        self->failed |= index >= known;
        return expression_add(self->mem, self->plain, (expression_node){index, IR_INPUT, .type = node.type});
    }
    if (self->expanded[index] == IR_NONE) {
        for (uint32_t arg = 0; arg < node.arity; arg++)
            node.args[arg] = expand_node(self, code, node.args[arg], known);
        self->expanded[index] = add_expanded(self, node.op, node.type, node.args);
    }
    return self->expanded[index];
}

bool expression_expand(arena *mem, const rule_set *rules, const expression *code, uint32_t root, uint32_t known,
                       expression *plain) {
    *plain = (expression){0};
    expansion self = {mem, rules, plain, .expanded = expression_map(mem, code)};
    uint32_t result = expand_node(&self, code, root, known);
    plain->count = result + 1;
    return !self.failed && plain->count <= EXPRESSION_MAX_PLAIN_NODES;
}

static uint128 arbitrary_value(const expression_node *node, const uint128 *operands) {
    random_source mixer = {node->op};
    for (uint32_t arg = 0; arg < node->arity; arg++)
        mixer.state = random_next(&mixer) ^ (uint64_t)operands[arg];
    return random_next(&mixer);
}

uint128 expression_node_value(const expression *plain, const expression_node *node, const uint128 *operands) {
    ir_type operand = plain->items[node->args[node->op == IR_SELECT]].type;
    uint128 value = operands[0];
    if (node->op >= IR_GENERIC_OPS)
        value = arbitrary_value(node, operands);
    else if (node->op == IR_HI)
        value >>= ir_bits(operand) - ir_bits(node->type);
    else if (node->op == IR_PAIR)
        value |= operands[1] << ir_bits(operand);
    else if (node->op != IR_LO && node->op != IR_BITCAST)
        ir_eval_lane(node->op, ir_lane_type(node->type), ir_lane_type(operand), operands, &value);
    return value & ir_low_bits(ir_bits(node->type));
}

uint128 expression_evaluate(const expression *plain, const uint128 *inputs) {
    uint128 values[EXPRESSION_MAX_PLAIN_NODES];
    uint128 result = 0;
    for (uint32_t index = 0; index < plain->count; index++) {
        const expression_node *node = &plain->items[index];
        uint128 operands[IR_MAX_ARITY] = {0};
        for (uint32_t arg = 0; arg < node->arity; arg++)
            operands[arg] = values[node->args[arg]];
        if (node->arity)
            result = expression_node_value(plain, node, operands);
        else
            result = node->op == IR_INPUT ? inputs[(uint32_t)node->number] : node->number;
        values[index] = result;
    }
    return result;
}
