/* Makes the chosen variables, and has each reader take its value from one. What that leaves unread is swept later. */
#include "ir/passes/induction/loop.h"

typedef struct {
    loop_state *loop;
    uint32_t block;
    ir_value before;
    ir_type type;
} cursor;

static ir_value insert(const cursor *at, ir_node node) {
    const ir_block *block = block_at(at->loop, at->block);
    const ir_node *near = node_at(at->loop, at->before == IR_NONE ? block->end - 1 : at->before);
    node.block = at->block;
    node.source = near->source;
    node.location = at->before == IR_NONE ? block->location : near->location;
    return ir_insert(&at->loop->edit, node, at->before);
}

static ir_value constant(const cursor *at, int64_t number) {
    return insert(
        at, (ir_node){.op = IR_CONST, .type = at->type, .constant = (uint128)number & ir_low_bits(ir_bits(at->type))});
}

static ir_value unary(const cursor *at, ir_op op, ir_type type, ir_value operand) {
    return insert(at, (ir_node){.op = op, .type = type, .arity = 1, .args = {operand}});
}

static ir_value binary(const cursor *at, ir_op op, ir_value left, ir_value right) {
    return insert(at, (ir_node){.op = op, .type = at->type, .arity = 2, .args = {left, right}});
}

static ir_value plus(const cursor *at, ir_value value, int64_t offset) {
    return offset ? binary(at, IR_ADD, value, constant(at, offset)) : value;
}

static ir_value narrowed(const cursor *at, ir_value value) {
    return node_at(at->loop, value)->type == at->type ? value : unary(at, IR_TRUNC, at->type, value);
}

static ir_value scaled(const cursor *at, ir_value value, uint64_t factor) {
    if (__builtin_popcountll(factor) != 1)
        return binary(at, IR_MUL, value, constant(at, (int64_t)factor));
    return factor == 1 ? value : binary(at, IR_SHL, value, constant(at, __builtin_ctzll(factor)));
}

/* sum + factor * value, where IR_NONE is an empty sum. */
static ir_value add_term(const cursor *at, ir_value sum, ir_value value, int64_t factor) {
    if (factor < 0)
        return binary(at, IR_SUB, sum == IR_NONE ? constant(at, 0) : sum, scaled(at, value, -(uint64_t)factor));
    value = scaled(at, value, (uint64_t)factor);
    return sum == IR_NONE ? value : binary(at, IR_ADD, sum, value);
}

/* An invariant, or a copy of it if it is a leaf or the loop computes it. */
static ir_value usable(const cursor *at, ir_value value) {
    ir_node node = *node_at(at->loop, value);
    if (!is_leaf(&node) && !in_loop(at->loop, node.block))
        return value;
    if (node.arity)
        node.args[0] = usable(at, node.args[0]);
    node.flags = 0;
    node.undefined = false;
    return insert(at, node);
}

static ir_value add_terms(const cursor *at, ir_value sum, const linear *terms, int64_t least, int64_t most) {
    for (const linear_term *term = terms->terms; term < terms->terms + terms->count; term++)
        if (term->factor >= least && term->factor <= most)
            sum = add_term(at, sum, narrowed(at, usable(at, term->atom)), term->factor);
    return sum;
}

static ir_value make_sum(const cursor *at, const linear *terms) {
    ir_value sum = add_terms(at, add_terms(at, IR_NONE, terms, 1, 1), terms, 2, INT64_MAX);
    if (sum == IR_NONE)
        return add_terms(at, constant(at, terms->constant), terms, INT64_MIN, -1);
    return plus(at, add_terms(at, sum, terms, INT64_MIN, -1), terms->constant);
}

ir_value make_invariant(loop_state *loop, const linear *sum, ir_type type) {
    vec_each (known, &loop->made)
        if (known->type == type && linear_equal(&known->sum, sum))
            return known->value;
    ir_value value = make_sum(&(cursor){loop, loop->preheader, IR_NONE, type}, sum);
    vec_push(loop->edit.function->mem, &loop->made, (made_invariant){*sum, type, value});
    return value;
}

ir_value make_product(loop_state *loop, const linear *left, const linear *right, ir_type type) {
    ir_node product = {.op = IR_MUL, .args = {make_invariant(loop, left, type)}};
    product.args[1] = make_invariant(loop, right, type);
    for (uint32_t index = loop->first_insertion; index < loop->edit.insertions.count; index++) {
        const ir_node *known = &loop->edit.insertions.items[index].node;
        if (known->op == IR_MUL && known->args[0] == product.args[0] && known->args[1] == product.args[1])
            return loop->edit.function->nodes.count + index;
    }
    return binary(&(cursor){loop, loop->preheader, IR_NONE, type}, IR_MUL, product.args[0], product.args[1]);
}

static ir_value invariant_at(const cursor *at, const linear *sum) {
    if (!sum->count || !in_loop(at->loop, at->block))
        return make_sum(at, sum);
    return usable(at, make_invariant(at->loop, sum, at->type));
}

/* Variables. */

static ir_value increment(cursor at, const induction_variable *variable) {
    return binary(&at, IR_ADD, variable->phi, invariant_at(&at, &variable->value.step));
}

static void make_phi(loop_state *loop, induction_variable *variable) {
    ir_function *function = loop->edit.function;
    cursor top = {loop, loop->header, block_at(loop, loop->header)->first + 1, variable->value.type};
    variable->phi = insert(&top, (ir_node){.op = IR_PHI, .type = top.type, .entry = function->phis.count});
    vec_push(function->mem, &function->phis, (ir_phi){.node = variable->phi});
}

static void make_increment(loop_state *loop, induction_variable *variable, ir_value before) {
    ir_function *function = loop->edit.function;
    cursor at = {loop, variable->block, before, variable->value.type};
    ir_value start = make_invariant(loop, &variable->value.start, at.type);
    variable->next = increment(at, variable);
    ir_phi *phi = &function->phis.items[node_at(loop, variable->phi)->entry];
    vec_each (from, &block_at(loop, loop->header)->predecessors)
        vec_push(function->mem, &phi->inputs, (ir_phi_input){*from == loop->preheader ? start : variable->next, *from});
}

/* Of the first node in the increment's block that reads its result; IR_NONE for the end. */
static ir_value first_reader_of_next(const loop_state *loop, const group_choice *choices, uint32_t variable) {
    ir_value first = IR_NONE;
    for (uint32_t index = 0; index < loop->groups.count; index++) {
        const reader_group *group = &loop->groups.items[index];
        if (choices[index].variable == variable && choices[index].how.reads_next &&
            group->block == loop->variables.items[variable].block && group->first < first)
            first = group->first;
    }
    return first;
}

static void provide_variable(loop_state *loop, const group_choice *choices, uint32_t index) {
    induction_variable *variable = &loop->variables.items[index];
    if (variable->phi != IR_NONE)
        return;
    make_phi(loop, variable);
    make_increment(loop, variable, first_reader_of_next(loop, choices, index));
}

/* Readers. */

static ir_value read_variable(const cursor *at, const induction_variable *variable, const derivation *how) {
    if (!how->reads_next)
        return narrowed(at, variable->phi);
    ir_value next = variable->next;
    bool is_here = at->block == variable->block && at->before != IR_NONE;
    if (is_here && variable->is_original && next > at->before)
        next = increment((cursor){at->loop, at->block, at->before, variable->value.type}, variable);
    /* Without the pin, rules would find the old value again. */
    bool is_plain = how->ratio == 1 && linear_is_zero(&how->rest);
    return narrowed(at, is_here || is_plain ? next : unary(at, IR_PIN, variable->value.type, next));
}

static void rewrite_test(const cursor *at, const reader_group *test, ir_value variable, const derivation *how) {
    linear bound = {0};
    linear_add(&bound, &how->rest, how->ratio > 0 ? -1 : 1, ir_bits(at->type));
    ir_node *node = &at->loop->edit.function->nodes.items[test->first];
    node->args[0] = scaled(at, variable, how->ratio > 0 ? (uint64_t)how->ratio : -(uint64_t)how->ratio);
    node->args[1] = invariant_at(at, &bound);
    node->op = test->test;
    node->flags = 0;
}

/* The input's own node is better known, to rules and to debuggers. */
static bool is_as_given(const loop_state *loop, const induction_variable *variable, const derivation *how,
                        const reader *each) {
    ir_value source = how->reads_next ? variable->next : variable->phi;
    const ir_node *node = node_at(loop, *each->use.operand);
    bool is_one_step = node->arity == 2 && node->args[0] == source && node_at(loop, node->args[1])->op == IR_CONST;
    bool needs_a_step = each->offset || !linear_is_zero(&how->rest) || how->ratio != 1;
    bool is_as_cheap = is_one_step && needs_a_step && !each->modes && node->block == each->use.block;
    return variable->is_original && (*each->use.operand == source || is_as_cheap);
}

static bool reads_only(const reader_group *group, ir_value value) {
    vec_each (each, &group->readers)
        if (*each->use.operand != value)
            return false;
    return true;
}

static void rewrite_group(loop_state *loop, const reader_group *group, const group_choice *choice) {
    const induction_variable *variable = &loop->variables.items[choice->variable];
    const derivation *how = &choice->how;
    cursor at = {loop, group->block, group->first, group->value.type};
    if (group->value.basis != variable->phi || (how->reads_next && !reads_only(group, variable->next)))
        forget_flags(loop, variable->next);
    ir_value value = read_variable(&at, variable, how);
    if (group->is_test) {
        rewrite_test(&at, group, value, how);
        return;
    }
    bool is_offset = how->ratio == 1 && !how->rest.count;
    if (!is_offset)
        value = add_term(&at, linear_is_zero(&how->rest) ? IR_NONE : invariant_at(&at, &how->rest), value, how->ratio);
    vec_each (each, &group->readers)
        if (!is_as_given(loop, variable, how, each))
            *each->use.operand =
                plus(&at, value, linear_wrap(each->offset, is_offset ? how->rest.constant : 0, ir_bits(at.type)));
}

void rewrite_readers(loop_state *loop, const group_choice *choices) {
    for (uint32_t index = 0; index < loop->groups.count; index++)
        provide_variable(loop, choices, choices[index].variable);
    for (uint32_t index = 0; index < loop->groups.count; index++)
        rewrite_group(loop, &loop->groups.items[index], &choices[index]);
}
