/* Finds the values of a loop that are linear in the number of its iterations. */
#include "ir/passes/induction/loop.h"

enum { MAX_INVARIANT_DEPTH = 4, MAX_FAMILIES = 256, MAX_FACTORS = 64 };

static bool is_word(const ir_function *function, ir_type type) {
    return type == IR_I32 || type == ir_int(function->pointer_bits);
}

bool may_be_progression(const ir_function *function, const ir_node *node) {
    switch (node->op) {
    case IR_PHI:
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL:
    case IR_OR:
    case IR_XOR:
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC: return is_word(function, node->type);
    default: return false;
    }
}

static int64_t number_of(const ir_node *constant) {
    return (int64_t)ir_sign_extend(constant->constant, ir_bits(constant->type));
}

static bool is_extension(const ir_node *node) {
    return node->op == IR_ZEXT || node->op == IR_SEXT;
}

/* A node as factors[0] * its first operand + factors[1] * its second + a constant. */
typedef struct {
    int64_t factors[2], constant;
} combination;

static bool as_combination(const loop_state *loop, const ir_node *node, combination *found) {
    if (!may_be_progression(loop->edit.function, node) || node->op == IR_PHI || is_extension(node))
        return false;
    const ir_node *last = node_at(loop, node->args[node->arity - 1]);
    bool is_known = last->op == IR_CONST && !last->undefined;
    int64_t number = is_known ? number_of(last) : 0;
    *found = (combination){{1, 1}, 0};
    switch (node->op) {
    case IR_OR: return node->flags & IR_DISJOINT;
    case IR_SUB: found->factors[1] = -1; return true;
    case IR_TRUNC: found->factors[1] = 0; return is_word(loop->edit.function, last->type);
    case IR_XOR: *found = (combination){{-1, 0}, -1}; return number == -1;
    case IR_MUL: *found = (combination){{number, 0}, 0}; return is_known;
    case IR_SHL:
        *found = (combination){{(int64_t)((uint64_t)1 << (number & 63)), 0}, 0};
        return is_known && number >= 0 && number < ir_bits(node->type);
    default: return true;
    }
}

/* Invariants. */

static bool are_equal(const loop_state *loop, ir_value first, ir_value second) {
    const ir_node *a = node_at(loop, first);
    const ir_node *b = node_at(loop, second);
    if (first == second || a->op != b->op || a->type != b->type || !(is_leaf(a) || is_extension(a)))
        return first == second;
    return a->op == IR_CONST ? a->constant == b->constant : are_equal(loop, a->args[0], b->args[0]);
}

/* A variable may add an invariant that a reader then takes away, so it must be one value for both. */
static void define_inputs(loop_state *loop, const ir_node *node) {
    ir_function *function = loop->edit.function;
    if (node->op == IR_PHI)
        vec_each (input, &function->phis.items[node->entry].inputs)
            if (!ir_is_inserted(&loop->edit, input->value))
                function->nodes.items[input->value].undefined = false;
}

static bool atom_form(loop_state *loop, ir_value value, linear *form) {
    const ir_node *node = node_at(loop, value);
    invariant_family own = {value, value, 0};
    if (node->op == IR_ADD && node_at(loop, node->args[1])->op == IR_CONST)
        own = (invariant_family){node->args[0], value, number_of(node_at(loop, node->args[1]))};
    vec_each (family, &loop->families) {
        if (are_equal(loop, family->root, own.root)) {
            if (family->atom != value)
                forget_flags(loop, family->atom);
            *form = linear_of_atom(family->atom);
            form->constant = linear_wrap(own.offset, (int64_t)-(uint64_t)family->offset, ir_bits(node->type));
            return true;
        }
    }
    if (loop->families.count == MAX_FAMILIES)
        return false;
    define_inputs(loop, node_at(loop, own.root));
    vec_push(loop->edit.function->mem, &loop->families, own);
    *form = linear_of_atom(value);
    return true;
}

/* LLVM sinks extensions and parts of addresses into the loop, although they do not vary. */
static bool form_within(loop_state *loop, ir_value value, uint32_t depth, linear *form) {
    const ir_node *node = node_at(loop, value);
    combination parts;
    if (node->op == IR_CONST) {
        *form = (linear){.constant = number_of(node)};
        return !node->undefined;
    }
    bool is_outside =
        is_leaf(node) || !in_loop(loop, is_extension(node) ? node_at(loop, node->args[0])->block : node->block);
    if (is_outside && node->op != IR_TRUNC)
        return atom_form(loop, value, form);
    if (!depth || !as_combination(loop, node, &parts))
        return is_outside && atom_form(loop, value, form);
    *form = (linear){.constant = parts.constant};
    for (uint32_t i = 0; i < 2 && parts.factors[i]; i++) {
        linear operand;
        if (!form_within(loop, node->args[i], depth - 1, &operand) ||
            !linear_add(form, &operand, parts.factors[i], ir_bits(node->type)))
            return false;
    }
    return true;
}

bool invariant_form(loop_state *loop, ir_value value, linear *form) {
    return form_within(loop, value, MAX_INVARIANT_DEPTH, form);
}

/* Progressions. */

static const progression *progression_of(const loop_state *loop, ir_value value) {
    bool is_own =
        !ir_is_inserted(&loop->edit, value) && block_at(loop, node_at(loop, value)->block)->loop == loop->header;
    return is_own ? loop->progressions[value] : NULL;
}

static void record(loop_state *loop, ir_value value, const progression *found) {
    if (!linear_is_zero(&found->step))
        loop->progressions[value] = arena_copy(loop->edit.function->mem, found, sizeof *found);
}

/* The value that all the edges from inside the loop give the phi, or IR_NONE. */
static ir_value value_fed_back(const loop_state *loop, const ir_phi *phi, ir_value *start) {
    ir_value next = IR_NONE;
    vec_each (input, &phi->inputs) {
        if (input->block == loop->preheader)
            *start = input->value;
        else if (next != IR_NONE && next != input->value)
            return IR_NONE;
        else
            next = input->value;
    }
    return next;
}

static void try_variable(loop_state *loop, ir_value phi) {
    const ir_node *node = node_at(loop, phi);
    ir_value start = IR_NONE;
    ir_value next = value_fed_back(loop, &loop->edit.function->phis.items[node->entry], &start);
    if (next == IR_NONE || ir_is_inserted(&loop->edit, next))
        return;
    const ir_node *sum = node_at(loop, next);
    bool is_swapped = sum->op == IR_ADD && sum->args[1] == phi;
    if ((sum->op != IR_ADD && sum->op != IR_SUB) || sum->args[is_swapped] != phi ||
        block_at(loop, sum->block)->loop != loop->header)
        return;
    progression found = {.type = node->type, .basis = phi};
    linear amount;
    if (!invariant_form(loop, sum->args[!is_swapped], &amount) || linear_is_zero(&amount) ||
        !invariant_form(loop, start, &found.start) || loop->variables.count == MAX_VARIABLES)
        return;
    linear_add(&found.step, &amount, sum->op == IR_SUB ? -1 : 1, ir_bits(node->type));
    record(loop, phi, &found);
    vec_push(loop->edit.function->mem, &loop->variables, (induction_variable){found, sum->block, phi, next, true});
}

static void try_combination(loop_state *loop, ir_value value, const combination *parts) {
    const ir_node *node = node_at(loop, value);
    progression sum = {.start.constant = parts->constant, .type = node->type, .basis = IR_NONE};
    for (uint32_t i = 0, varying = 0; i < 2 && parts->factors[i]; i++) {
        progression invariant = {0};
        const progression *operand = progression_of(loop, node->args[i]);
        if (operand)
            sum.basis = !varying++ || sum.basis == operand->basis ? operand->basis : IR_NONE;
        else if (invariant_form(loop, node->args[i], &invariant.start))
            operand = &invariant;
        if (!operand || !linear_add(&sum.start, &operand->start, parts->factors[i], ir_bits(node->type)) ||
            !linear_add(&sum.step, &operand->step, parts->factors[i], ir_bits(node->type)))
            return;
    }
    record(loop, value, &sum);
}

static linear product_form(loop_state *loop, const linear *left, const linear *right, ir_type type) {
    linear product = {0};
    if (left->count && right->count)
        return linear_of_atom(make_product(loop, left, right, type));
    linear_add(&product, left->count ? left : right, left->count ? right->constant : left->constant, ir_bits(type));
    return product;
}

static void try_product(loop_state *loop, ir_value value) {
    ir_node node = *node_at(loop, value);
    bool is_swapped = !progression_of(loop, node.args[0]);
    const progression *varying = progression_of(loop, node.args[is_swapped]);
    linear factor;
    if (loop->made.count < MAX_FACTORS && invariant_form(loop, node.args[!is_swapped], &factor))
        record(loop, value,
               &(progression){product_form(loop, &varying->start, &factor, node.type),
                              product_form(loop, &varying->step, &factor, node.type), node.type, varying->basis});
}

/* The variable with this phi, if it starts and steps by constants, and the input promises that it never wraps. */
static const progression *unwrapped_counter(const loop_state *loop, ir_value phi, ir_flags promise) {
    vec_each (variable, &loop->variables) {
        const ir_node *next = node_at(loop, variable->next);
        if (variable->phi == phi && next->op == IR_ADD && next->flags & promise && !variable->value.start.count &&
            !variable->value.step.count)
            return &variable->value;
    }
    return NULL;
}

static int64_t extended(int64_t word, ir_flags promise) {
    return promise == IR_NSW ? word : (int64_t)(uint32_t)word;
}

/* Of a counter, or of its sum with a constant. */
static void try_extension(loop_state *loop, ir_value value) {
    const ir_node *node = node_at(loop, value);
    const ir_node *sum = node_at(loop, node->args[0]);
    ir_flags promise = node->op == IR_SEXT || node->flags & IR_NNEG ? IR_NSW : IR_NUW;
    bool is_sum = sum->op == IR_ADD && sum->flags & promise && node_at(loop, sum->args[1])->op == IR_CONST;
    const progression *counter = unwrapped_counter(loop, is_sum ? sum->args[0] : node->args[0], promise);
    if (!counter)
        return;
    progression wide = {.type = node->type, .basis = IR_NONE};
    wide.start.constant = extended(counter->start.constant, promise) +
                          (is_sum ? extended(number_of(node_at(loop, sum->args[1])), promise) : 0);
    wide.step.constant = extended(counter->step.constant, promise);
    record(loop, value, &wide);
}

static void try_node(loop_state *loop, ir_value value) {
    const ir_node *node = node_at(loop, value);
    combination parts;
    if (node->op == IR_PHI) {
        if (node->block == loop->header)
            try_variable(loop, value);
    } else if (progression_of(loop, node->args[0]) || progression_of(loop, node->args[node->arity - 1])) {
        if (as_combination(loop, node, &parts))
            try_combination(loop, value, &parts);
        else if (node->op == IR_MUL)
            try_product(loop, value);
        else if (is_extension(node))
            try_extension(loop, value);
    }
}

void find_progressions(loop_state *loop) {
    vec_each (index, &loop->blocks) {
        const ir_block *block = block_at(loop, *index);
        for (ir_value value = block->first; value < block->end; value++)
            if (may_be_progression(loop->edit.function, node_at(loop, value)))
                try_node(loop, value);
        if (!loop->variables.count)
            return;
    }
}
