/* The checks go from the outline to the details, so that each may index by what those before it have checked. */
#include "ir/verify.h"

#include <math.h>

typedef struct {
    const ir_function *function;
    const ir_node *nodes;
    const ir_block *blocks;
    arena *scratch;
    diag *fault;
    uint32_t *last_edge_from; /* by block: 1 + the last one that was seen to lead to it */
} verifier;

static bool fail_block(const verifier *self, uint32_t index, const char *cause) {
    return diag_fail(self->fault, "b%u %s", index, cause);
}

static bool fail_node(const verifier *self, ir_value value, const char *cause) {
    return diag_fail(self->fault, "%%%u %s", value, cause);
}

static bool check_extent(const verifier *self, uint32_t index) {
    const ir_block *block = &self->blocks[index];
    bool is_last = index + 1 == self->function->blocks.count;
    if (block->first != (index ? block[-1].end : 0) || block->end <= block->first ||
        block->end > self->function->nodes.count || (is_last && block->end != self->function->nodes.count))
        return fail_block(self, index, "does not have the run of nodes between its neighbours'");
    for (ir_value value = block->first; value < block->end; value++) {
        if (self->nodes[value].block != index)
            return fail_node(self, value, "names another block than its own");
        if ((self->nodes[value].op == IR_START) != (value == block->first))
            return fail_block(self, index, "must begin with its only start state");
    }
    return (block->frequency > 0 && isfinite(block->frequency)) || fail_block(self, index, "has no positive frequency");
}

static bool check_edges(const verifier *self, uint32_t index) {
    const ir_block *block = &self->blocks[index];
    uint32_t count = self->function->blocks.count;
    uint32_t expected = block->ending == IR_END_BRANCH ? 2 : block->ending == IR_END_JUMP;
    bool has_many = block->ending == IR_END_DISPATCH || block->ending == IR_END_CALL;
    if (has_many ? !block->successors.count : block->successors.count != expected)
        return fail_block(self, index, "has the wrong number of successors");
    float total = 0;
    vec_each (edge, &block->successors) {
        if (edge->block >= count || !edge->block || self->last_edge_from[edge->block] == index + 1)
            return fail_block(self, index, "has a successor that is missing, repeated or the entry");
        self->last_edge_from[edge->block] = index + 1;
        total += edge->probability >= 0 ? edge->probability : NAN;
    }
    vec_each (target, &block->table)
        if (*target >= count || self->last_edge_from[*target] != index + 1)
            return fail_block(self, index, "has a block in its table that is no successor");
    return !block->successors.count || fabsf(total - 1) < 0.01F ||
           fail_block(self, index, "has probabilities that do not add up to 1");
}

static bool check_order(const verifier *self) {
    bool *reached = ARENA_ARRAY(self->scratch, bool, self->function->blocks.count);
    for (uint32_t index = 0; index < self->function->blocks.count; index++) {
        if (index && !reached[index])
            return fail_block(self, index, "is not reached from an earlier block");
        vec_each (edge, &self->blocks[index].successors)
            reached[edge->block] = true;
    }
    return true;
}

static bool same_indices(const index_vec *a, const index_vec *b) {
    return a->count == b->count && (!a->count || !memcmp(a->items, b->items, a->count * sizeof *a->items));
}

static bool check_analyses(const verifier *self) {
    ir_function *fresh = ir_function_without_code(self->scratch, self->function);
    vec_each (block, &fresh->blocks)
        block->predecessors = (index_vec){0};
    ir_find_loops(fresh);
    for (uint32_t index = 0; index < fresh->blocks.count; index++) {
        const ir_block *found = &fresh->blocks.items[index];
        const ir_block *kept = &self->blocks[index];
        if (!same_indices(&found->predecessors, &kept->predecessors) || found->dominator != kept->dominator ||
            found->loop != kept->loop || found->outer_loop != kept->outer_loop)
            return fail_block(self, index, "has stale predecessors, dominator or loops");
    }
    return true;
}

static bool dominates(const verifier *self, uint32_t above, uint32_t block) {
    while (block > above)
        block = self->blocks[block].dominator;
    return block == above;
}

/* `before` is the user, or the end of the block for what its ending or a successor's phi reads. */
static bool check_use(const verifier *self, ir_value value, uint32_t block, ir_value before) {
    if (value >= before || !dominates(self, self->nodes[value].block, block))
        return diag_fail(self->fault, "%%%u does not dominate its use in b%u", value, block);
    const ir_node *node = &self->nodes[value];
    if ((node->op == IR_CONST || node->type == IR_STATE) && node->block != block)
        return diag_fail(self->fault, "%%%u, a constant or a state, is used outside its block, in b%u", value, block);
    return true;
}

static bool check_typed_use(const verifier *self, ir_value value, ir_type type, uint32_t block, ir_value before) {
    if (!check_use(self, value, block, before))
        return false;
    return self->nodes[value].type == type ||
           diag_fail(self->fault, "%%%u is used in b%u as %s", value, block, ir_type_name(type).chars);
}

static bool check_call(const verifier *self, ir_value value) {
    const ir_node *node = &self->nodes[value];
    if (node->entry >= self->function->calls.count)
        return fail_node(self, value, "has no entry among the calls");
    const ir_call *call = &self->function->calls.items[node->entry];
    if (call->callee != IR_NONE && !check_use(self, call->callee, node->block, value))
        return false;
    vec_each (argument, &call->signature.arguments)
        if (!check_typed_use(self, argument->value, argument->type, node->block, value))
            return false;
    vec_each (result, &call->signature.results)
        if (result->value != IR_NONE &&
            (result->value >= self->blocks[node->block].end || self->nodes[result->value].op != IR_RESULT ||
             self->nodes[result->value].args[0] != value || self->nodes[result->value].type != result->type))
            return fail_node(self, value, "lists a result that is not its own");
    const ir_block *block = &self->blocks[node->block];
    return !call->tail || (block->state == value && block->ending == IR_END_RETURN) ||
           fail_node(self, value, "is a tail call that does not end its block");
}

/* Its call has been checked. */
static bool check_result(const verifier *self, ir_value value) {
    const ir_node *node = &self->nodes[value];
    const ir_node *call = &self->nodes[node->args[0]];
    const ir_arguments *results =
        call->op == IR_CALL ? &self->function->calls.items[call->entry].signature.results : NULL;
    return (results && node->entry < results->count && results->items[node->entry].value == value) ||
           fail_node(self, value, "is a result that no call lists");
}

static bool check_phi(const verifier *self, ir_value value) {
    const ir_node *node = &self->nodes[value];
    if (node->entry >= self->function->phis.count || self->function->phis.items[node->entry].node != value)
        return fail_node(self, value, "has no entry among the phis");
    const ir_phi *phi = &self->function->phis.items[node->entry];
    const index_vec *predecessors = &self->blocks[node->block].predecessors;
    for (uint32_t i = 0; i < phi->inputs.count || i < predecessors->count; i++) {
        if (phi->inputs.count != predecessors->count || phi->inputs.items[i].block != predecessors->items[i])
            return fail_node(self, value, "does not have an input for each predecessor, in order");
        ir_phi_input input = phi->inputs.items[i];
        if (!check_typed_use(self, input.value, node->type, input.block, self->blocks[input.block].end))
            return false;
    }
    return true;
}

static bool check_parameter(const verifier *self, ir_value value) {
    const ir_node *node = &self->nodes[value];
    const ir_arguments *parameters = &self->function->signature.arguments;
    return (!node->block && node->entry < parameters->count && parameters->items[node->entry].value == value &&
            parameters->items[node->entry].type == node->type) ||
           fail_node(self, value, "is not the entry block's parameter that the signature lists");
}

static bool check_operands(const verifier *self, ir_value value) {
    const ir_node *node = &self->nodes[value];
    bool is_generic = node->op < IR_GENERIC_OPS;
    if (is_generic ? node->arity != ir_ops[node->op].arity : node->arity > IR_MAX_ARITY)
        return fail_node(self, value, "has the wrong number of operands");
    ir_type types[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < node->arity; i++) {
        if (!check_use(self, node->args[i], node->block, value))
            return false;
        types[i] = self->nodes[node->args[i]].type;
    }
    return !is_generic || ir_op_accepts(node->op, node->type, types) ||
           diag_fail(self->fault, "%%%u has types that %s does not take", value, ir_ops[node->op].name);
}

static bool check_node(const verifier *self, ir_value value) {
    const ir_node *node = &self->nodes[value];
    if (!check_operands(self, value))
        return false;
    switch (node->op) {
    case IR_CONST:
        return node->constant <= ir_low_bits(ir_bits(node->type)) || fail_node(self, value, "does not fit its type");
    case IR_CALL: return check_call(self, value);
    case IR_RESULT: return check_result(self, value);
    case IR_PHI: return check_phi(self, value);
    case IR_PARAMETER: return check_parameter(self, value);
    default: return true;
    }
}

/* Each effect and each load takes the state that the last effect left. */
static bool check_memory(const verifier *self, uint32_t index) {
    const ir_block *block = &self->blocks[index];
    ir_value memory = block->first;
    for (ir_value value = block->first + 1; value < block->end; value++) {
        const ir_node *node = &self->nodes[value];
        if (node->op == IR_CALL && self->function->calls.items[node->entry].pure)
            continue;
        if ((node->type == IR_STATE || node->op == IR_LOAD) && (!node->arity || node->args[0] != memory))
            return fail_node(self, value, "does not take the latest state");
        memory = node->type == IR_STATE ? value : memory;
    }
    return block->state == memory || fail_block(self, index, "does not end in its latest state");
}

static bool check_ending(const verifier *self, uint32_t index) {
    const ir_block *block = &self->blocks[index];
    const ir_arguments *results = &self->function->signature.results;
    if (block->ending == IR_END_BRANCH)
        return check_typed_use(self, block->condition, IR_I1, index, block->end);
    if (block->ending == IR_END_DISPATCH)
        return check_typed_use(self, block->condition, ir_int(self->function->pointer_bits), index, block->end);
    const ir_node *last = &self->nodes[block->state];
    if (last->op == IR_CALL && self->function->calls.items[last->entry].tail)
        return true;
    if (block->returned.count != (block->ending == IR_END_RETURN ? results->count : 0))
        return fail_block(self, index, "returns the wrong number of values");
    for (uint32_t i = 0; i < block->returned.count; i++)
        if (!check_typed_use(self, block->returned.items[i], results->items[i].type, index, block->end))
            return false;
    return true;
}

static bool check_tables(const verifier *self) {
    const ir_function *function = self->function;
    for (uint32_t entry = 0; entry < function->phis.count; entry++) {
        ir_value value = function->phis.items[entry].node;
        if (value >= function->nodes.count || self->nodes[value].op != IR_PHI || self->nodes[value].entry != entry)
            return diag_fail(self->fault, "entry %u among the phis has no node", entry);
    }
    vec_each (promise, &function->promises)
        if (promise->value >= function->nodes.count ||
            (promise > function->promises.items && promise[-1].value > promise->value))
            return fail_node(self, promise->value, "has a promise, but is missing or out of order");
    return true;
}

static bool check_all(const verifier *self, uint32_t count, bool (*check)(const verifier *self, uint32_t index)) {
    for (uint32_t index = 0; index < count; index++)
        if (!check(self, index))
            return false;
    return true;
}

bool ir_verify(const ir_function *function, diag *fault) {
    uint32_t blocks = function->blocks.count;
    if (!blocks)
        return diag_fail(fault, "there is no block");
    arena *scratch = arena_new();
    const verifier self = {function,
                           function->nodes.items,
                           function->blocks.items,
                           scratch,
                           fault,
                           ARENA_ARRAY(scratch, uint32_t, blocks)};
    bool ok = check_all(&self, blocks, check_extent) && check_all(&self, blocks, check_edges) && check_order(&self) &&
              check_analyses(&self) && check_all(&self, function->nodes.count, check_node) &&
              check_all(&self, blocks, check_memory) && check_all(&self, blocks, check_ending) && check_tables(&self);
    arena_free(scratch);
    return ok;
}
