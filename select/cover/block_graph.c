/* Builds one block's e-graph. */
#include "select/cover/block.h"

/* How many operators behind an incoming value are imported: more if this block is its only reader. */
enum { SHARED_DEPTH = 1, PRIVATE_DEPTH = 3 };

/* A graph starts with room for what it usually grows to. */
enum { USUAL_IMPORTS = 16, USUAL_GROWTH = 3 };

void each_operand(const ir_function *function, const ir_node *node, void (*visit)(void *context, ir_value operand),
                  void *context) {
    for (uint32_t i = 0; i < node->arity; i++)
        visit(context, node->args[i]);
    if (node->op != IR_CALL)
        return;
    const ir_call *call = &function->calls.items[node->entry];
    if (call->callee != IR_NONE)
        visit(context, call->callee);
    vec_each (argument, &call->signature.arguments)
        visit(context, argument->value);
}

static value_state *visited(const block_selection *block, ir_value value) {
    value_state *state = &block->function->values[value];
    if (state->visit != block->index + 1) {
        state->visit = block->index + 1;
        state->in_graph = NO_CLASS;
        state->uses_here = 0;
        state->needed = false;
    }
    return state;
}

static void mark_needed(void *context, ir_value value) {
    value_state *state = visited(context, value);
    state->needed = true;
    state->uses_here++;
}

static void find_needed(block_selection *block) {
    const ir_function *ir = block->function->ir;
    mark_needed(block, block->ir->state);
    vec_each (root, &block->roots)
        mark_needed(block, root->value);
    for (ir_value value = block->ir->end; value-- > block->ir->first;)
        if (visited(block, value)->needed)
            each_operand(ir, &ir->nodes.items[value], mark_needed, block);
}

static bool varies(const block_selection *block, const ir_node *node) {
    uint32_t loop = block->ir->loop;
    return loop != IR_NONE && (node->block == block->index || ir_loop_contains(block->function->ir, loop, node->block));
}

/* A leaf whose payload is the IR node: rules see only its facts. */
static eclass add_leaf(block_selection *block, ir_value value, ir_op op) {
    const ir_node *node = &block->function->ir->nodes.items[value];
    ir_facts facts = block->function->facts[value];
    if (varies(block, node))
        facts.taints |= TAINT_VARYING;
    return graph_leaf(block->graph, op, node->type, value, &facts);
}

static bool is_opaque(const ir_node *node) {
    switch (node->op) {
    case IR_START:
    case IR_PARAMETER:
    case IR_PHI:
    case IR_CALL:
    case IR_RESULT:
    case IR_PIN:
    case IR_EITHER:
    case IR_KEEP: return true;
    default: return false;
    }
}

static bool is_only_reader(const block_selection *block, ir_value value) {
    const value_state *state = visited(block, value);
    return state->reg == VREG_NONE && state->uses_left <= (state->uses_here ? state->uses_here : 1);
}

/* Operators that an instruction can often absorb, so that computing them again is free. */
static bool is_foldable(const ir_function *ir, const ir_node *node) {
    if (node->op == IR_ZEXT || node->op == IR_SEXT || node->op == IR_TRUNC || node->op == IR_FNEG ||
        node->type == IR_I1)
        return true;
    return node->arity == 2 && ir->nodes.items[node->args[1]].op == IR_CONST;
}

static bool can_recompute(const block_selection *block, const ir_node *node) {
    const lowering *lower = block->function->lower;
    if (is_opaque(node) || node->arity == 0 || lower->rules->operators.items[node->op].info.properties & OP_STAYS)
        return false;
    for (uint32_t i = 0; i < node->arity; i++) {
        const ir_node *operand = &lower->out->nodes.items[node->args[i]];
        if (operand->op != IR_CONST && lower->hooks->held_as(lower, operand->type) != operand->type)
            return false;
    }
    return true;
}

static eclass import_value(block_selection *block, ir_value value, uint32_t depth);

static eclass add_operation(block_selection *block, const ir_node *node, uint32_t depth) {
    if (node->op == IR_CONST)
        return graph_constant(block->graph, node->type, node->constant);
    eclass args[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < node->arity; i++)
        args[i] = import_value(block, node->args[i], depth);
    return graph_add(block->graph, node->op, node->type, args);
}

static eclass add_incoming(block_selection *block, ir_value value, uint32_t depth) {
    const ir_function *ir = block->function->ir;
    const ir_node *node = &ir->nodes.items[value];
    eclass leaf = add_leaf(block, value, IR_INPUT);
    uint32_t limit = is_only_reader(block, value) ? PRIVATE_DEPTH : is_foldable(ir, node) ? SHARED_DEPTH : 0;
    if (depth < limit && can_recompute(block, node))
        graph_merge(block->graph, leaf, add_operation(block, node, depth + 1));
    return leaf;
}

static void describe(block_selection *block, ir_value value, eclass made) {
    const function_selection *function = block->function;
    const ir_node *node = &function->ir->nodes.items[value];
    if (node->op == IR_CONST) {
        graph_info(block->graph, made)->shared |= ir_is_vector(node->type) && function->values[value].uses > 1;
        return;
    }
    if (node->type != IR_STATE)
        graph_assume(block->graph, made, &function->facts[value]);
    value_info *info = graph_info(block->graph, made);
    /* Each use of a symbol, and often of an address, has a node of its own. */
    info->shared |= function->values[value].uses > 1 || info->origin != IR_NONE;
    if (!info->is_constant)
        info->facts.taints |= function->facts[value].taints;
    if (value < info->origin)
        info->origin = value;
}

/* Recurses only into other blocks, to a bounded depth: this block's own nodes are imported in order. */
static eclass import_value(block_selection *block, ir_value value, uint32_t depth) {
    value_state *state = visited(block, value);
    if (state->in_graph != NO_CLASS)
        return state->in_graph;
    const ir_node *node = &block->function->ir->nodes.items[value];
    if (node->block != block->index && !is_rematerialised(node))
        state->in_graph = add_incoming(block, value, depth);
    else if (is_opaque(node))
        state->in_graph = add_leaf(block, value, node->op == IR_PHI || node->op == IR_PARAMETER ? IR_INPUT : node->op);
    else
        state->in_graph = add_operation(block, node, depth);
    describe(block, value, state->in_graph);
    vec_push(block->mem, &block->imported, value);
    return state->in_graph;
}

static void import_operand(void *context, ir_value value) {
    import_value(context, value, 0);
}

void block_build_graph(block_selection *block) {
    const function_selection *function = block->function;
    block->graph = graph_new(block->mem, function->lower->rules, function->job->features);
    graph_share_failures(block->graph, function->job->failures);
    egraph_reserve(graph_egraph(block->graph), USUAL_GROWTH * (block->ir->end - block->ir->first + USUAL_IMPORTS));
    find_needed(block);
    for (ir_value value = block->ir->first; value < block->ir->end; value++) {
        const ir_node *node = &function->ir->nodes.items[value];
        if (!function->values[value].needed || node->op == IR_CONST)
            continue;
        if (is_opaque(node))
            each_operand(function->ir, node, import_operand, block);
        import_value(block, value, 0);
    }
    vec_each (root, &block->roots)
        import_value(block, root->value, root->feeds == IR_NONE ? 0 : PRIVATE_DEPTH);
}

eclass block_class_of(const block_selection *block, ir_value value) {
    return egraph_find(graph_egraph(block->graph), block->function->values[value].in_graph);
}

/* A condition must get from the flags to a register, and its operands may need extending or making. */
static double instructions_for(const function_selection *function, const ir_node *node) {
    const double *estimates = function->job->costs->estimates;
    if (node->op == IR_TRUNC || node->type != IR_I1)
        return node->op != IR_TRUNC;
    const ir_node *last = &function->ir->nodes.items[node->args[node->arity - 1]];
    bool extends = last->type == IR_I8 || last->type == IR_I16;
    bool is_large = last->op == IR_CONST && (double)last->constant > estimates[ESTIMATE_LARGEST_IMMEDIATE];
    return estimates[ESTIMATE_CONDITION] + extends + is_large;
}

/* The same, with the operands that nothing else needs. */
static double instructions_behind(const block_selection *block, const ir_node *node, uint32_t depth) {
    const function_selection *function = block->function;
    double count = instructions_for(function, node);
    for (uint32_t i = 0; depth && i < node->arity; i++) {
        const ir_node *operand = &function->ir->nodes.items[node->args[i]];
        if (function->values[node->args[i]].uses == 1 && operand->block == node->block && can_recompute(block, operand))
            count += instructions_behind(block, operand, depth - 1);
    }
    return count;
}

double block_incoming_price(const block_selection *block, ir_value value) {
    const function_selection *function = block->function;
    const ir_node *node = &function->ir->nodes.items[value];
    if (node->block == block->index)
        return 0;
    bool is_live = function->values[value].uses_here || function->values[value].reg != VREG_NONE;
    double price = is_live ? 0 : function->job->costs->weights[WEIGHT_RECOMPUTE];
    if (is_only_reader(block, value) && can_recompute(block, node)) {
        double instructions = instructions_behind(block, node, PRIVATE_DEPTH);
        double ratio = function->ir->blocks.items[node->block].frequency / block->ir->frequency;
        price += instructions * (ratio < 1 ? ratio : 1);
    }
    return price * function->unit_price;
}
