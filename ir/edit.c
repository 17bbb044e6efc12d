#include "ir/edit.h"

static void visit_call(ir_call *call, ir_use use, ir_use_visitor *visit, void *context) {
    use.operand = &call->callee;
    if (call->callee != IR_NONE)
        visit(context, use);
    vec_each (argument, &call->signature.arguments) {
        use.operand = &argument->value;
        visit(context, use);
    }
}

void ir_each_use(ir_function *function, ir_use_visitor *visit, void *context) {
    for (ir_value value = 0; value < function->nodes.count; value++) {
        ir_node *node = &function->nodes.items[value];
        for (uint32_t i = 0; i < node->arity; i++)
            visit(context, (ir_use){&node->args[i], value, node->block});
        if (node->op == IR_CALL)
            visit_call(&function->calls.items[node->entry], (ir_use){NULL, value, node->block}, visit, context);
        if (node->op == IR_PHI)
            vec_each (input, &function->phis.items[node->entry].inputs)
                visit(context, (ir_use){&input->value, value, input->block});
    }
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        ir_block *block = &function->blocks.items[index];
        visit(context, (ir_use){&block->state, IR_NONE, index});
        if (block->ending == IR_END_BRANCH || block->ending == IR_END_DISPATCH)
            visit(context, (ir_use){&block->condition, IR_NONE, index});
        vec_each (value, &block->returned)
            visit(context, (ir_use){value, IR_NONE, index});
    }
}

ir_value ir_insert(ir_editor *edit, ir_node node, ir_value before) {
    vec_push(edit->function->mem, &edit->insertions, (ir_insertion){node, before});
    return edit->function->nodes.count + edit->insertions.count - 1;
}

/* Each old node has a gap before it, and each block one at its end. */
static uint32_t gap_of(const ir_function *function, const ir_insertion *insertion) {
    uint32_t block = insertion->node.block;
    return block + (insertion->before == IR_NONE ? function->blocks.items[block].end : insertion->before);
}

/* Gives the new number of each node, and moves the blocks' bounds. */
static ir_value *number_nodes(const ir_editor *edit) {
    ir_function *function = edit->function;
    uint32_t old = function->nodes.count;
    ir_value *numbers = ARENA_ARRAY(function->mem, ir_value, old + edit->insertions.count);
    uint32_t *gaps = ARENA_ARRAY(function->mem, uint32_t, old + function->blocks.count);
    vec_each (insertion, &edit->insertions)
        gaps[gap_of(function, insertion)]++;
    ir_value next = 0;
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const ir_block *block = &function->blocks.items[index];
        for (ir_value value = block->first; value <= block->end; value++) {
            uint32_t size = gaps[index + value];
            gaps[index + value] = next;
            next += size;
            if (value < block->end)
                numbers[value] = next++;
        }
    }
    for (uint32_t i = 0; i < edit->insertions.count; i++)
        numbers[old + i] = gaps[gap_of(function, &edit->insertions.items[i])]++;
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        ir_block *block = &function->blocks.items[index];
        block->first = numbers[block->first];
        block->end = gaps[index + block->end];
    }
    return numbers;
}

static void renumber_use(void *numbers, ir_use use) {
    *use.operand = ((const ir_value *)numbers)[*use.operand];
}

static void renumber_definitions(const ir_arguments *list, const ir_value *numbers) {
    vec_each (argument, list)
        if (argument->value != IR_NONE)
            argument->value = numbers[argument->value];
}

static void renumber(ir_function *function, ir_value *numbers) {
    ir_each_use(function, renumber_use, numbers);
    renumber_definitions(&function->signature.arguments, numbers);
    vec_each (call, &function->calls)
        renumber_definitions(&call->signature.results, numbers);
    vec_each (phi, &function->phis)
        phi->node = numbers[phi->node];
    vec_each (promise, &function->promises)
        promise->value = numbers[promise->value];
    vec_each (watch, &function->watches)
        watch->value = numbers[watch->value];
}

void ir_commit(ir_editor *edit) {
    ir_function *function = edit->function;
    if (!edit->insertions.count)
        return;
    ir_value *numbers = number_nodes(edit);
    uint32_t count = function->nodes.count + edit->insertions.count;
    ir_node *nodes = arena_alloc_raw(function->mem, count * sizeof *nodes);
    for (ir_value value = 0; value < count; value++)
        nodes[numbers[value]] = *ir_edited_node(edit, value);
    function->nodes.items = nodes;
    function->nodes.count = function->nodes.capacity = count;
    edit->insertions.count = 0;

    renumber(function, numbers);
}

typedef struct {
    const ir_function *function;
    bool *needed;
    index_vec pending;
} marker;

static bool is_removable(const ir_node *node) {
    return node->op == IR_PHI || node->op == IR_TRUNC || node->op == IR_PIN || ir_typing_of(node->op) == TYPING_INT;
}

static void mark(marker *self, ir_value value) {
    if (!self->needed[value] && is_removable(&self->function->nodes.items[value]))
        vec_push(self->function->mem, &self->pending, value);
    self->needed[value] = true;
}

static void mark_if_kept(void *context, ir_use use) {
    marker *self = context;
    if (use.user == IR_NONE || !is_removable(&self->function->nodes.items[use.user]))
        mark(self, *use.operand);
}

static const bool *find_needed(ir_function *function) {
    marker self = {function, .needed = ARENA_ARRAY(function->mem, bool, function->nodes.count)};
    ir_each_use(function, mark_if_kept, &self);
    vec_each (promise, &function->promises)
        mark(&self, promise->value);
    while (self.pending.count) {
        const ir_node *node = &function->nodes.items[vec_pop(&self.pending)];
        for (uint32_t i = 0; i < node->arity; i++)
            mark(&self, node->args[i]);
        if (node->op == IR_PHI)
            vec_each (input, &function->phis.items[node->entry].inputs)
                mark(&self, input->value);
    }
    return self.needed;
}

static void sweep_phis(ir_function *function, const bool *needed) {
    uint32_t kept = 0;
    vec_each (phi, &function->phis) {
        function->nodes.items[phi->node].entry = kept;
        if (needed[phi->node])
            function->phis.items[kept++] = *phi;
    }
    function->phis.count = kept;
}

static void sweep_watches(ir_function *function, const ir_value *numbers) {
    uint32_t kept = 0;
    vec_each (watch, &function->watches)
        if (numbers[watch->value] != IR_NONE)
            function->watches.items[kept++] = *watch;
    function->watches.count = kept;
}

void ir_sweep(ir_function *function) {
    const bool *needed = find_needed(function);
    sweep_phis(function, needed);
    ir_node *nodes = function->nodes.items;
    ir_value *numbers = arena_alloc_raw(function->mem, function->nodes.count * sizeof *numbers);
    function->nodes.count = 0;
    vec_each (block, &function->blocks) {
        for (ir_value value = block->first; value < block->end; value++) {
            numbers[value] = needed[value] || !is_removable(&nodes[value]) ? function->nodes.count++ : IR_NONE;
            if (numbers[value] != IR_NONE)
                nodes[numbers[value]] = nodes[value];
        }
        block->first = numbers[block->first];
        block->end = function->nodes.count;
    }
    sweep_watches(function, numbers);
    renumber(function, numbers);
}

#define DETACH(mem, vec)                                                                                               \
    ((vec)->items = arena_copy((mem), (vec)->items, ((vec)->capacity = (vec)->count) * sizeof *(vec)->items))

ir_function *ir_snapshot(const ir_function *function) {
    arena *mem = function->mem;
    ir_function *copy = arena_copy(mem, function, sizeof *function);
    DETACH(mem, &copy->nodes);
    DETACH(mem, &copy->signature.arguments);
    DETACH(mem, &copy->promises);
    DETACH(mem, &copy->watches);
    DETACH(mem, &copy->blocks);
    vec_each (block, &copy->blocks)
        DETACH(mem, &block->returned);
    DETACH(mem, &copy->phis);
    vec_each (phi, &copy->phis)
        DETACH(mem, &phi->inputs);
    DETACH(mem, &copy->calls);
    vec_each (call, &copy->calls) {
        DETACH(mem, &call->signature.arguments);
        DETACH(mem, &call->signature.results);
    }
    return copy;
}
