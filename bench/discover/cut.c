/* A window grows breadth first from its root through operands, and then takes in nearby operations that need no other
 * input, since a cheaper form may share an instruction with one of those. Windows overlap at their edges. */
#include "bench/discover/cut.h"

#include "select/cover/block.h"

enum { MOST_BEHIND_ROOT = 12, NEARBY_NODES = 48 };

typedef struct {
    arena *mem; /* for one window */
    const ir_function *function;
    uint32_t *uses;
    const ir_facts *facts;
    bool *covered;
    index_vec taken, inputs;
    uint32_t copies[WINDOW_MAX_OPERATIONS]; /* of those taken */
} cutter;

/* The count, if it is not there. */
static uint32_t position_of(index_vec values, ir_value value) {
    uint32_t position = 0;
    while (position < values.count && values.items[position] != value)
        position++;
    return position;
}

static bool contains(index_vec values, ir_value value) {
    return position_of(values, value) < values.count;
}

/* Halves only move a value between registers, which is the selector's business. */
static bool is_operation(const cutter *self, ir_value value, uint32_t block) {
    const ir_node *nodes = self->function->nodes.items;
    const ir_node *node = &nodes[value];
    return node->block == block && node->arity && self->uses[value] && node->op != IR_PAIR && node->op != IR_LO &&
           node->op != IR_HI && is_evaluable(node->op, node->type, nodes[node->args[0]].type);
}

static bool is_at_hand(const cutter *self, ir_value value) {
    return self->function->nodes.items[value].op == IR_CONST || contains(self->taken, value) ||
           contains(self->inputs, value);
}

static uint32_t new_inputs(const cutter *self, const ir_node *node) {
    uint32_t count = 0;
    for (uint32_t arg = 0; arg < node->arity; arg++)
        count += !is_at_hand(self, node->args[arg]);
    return count;
}

static void take(cutter *self, ir_value value) {
    const ir_node *node = &self->function->nodes.items[value];
    self->copies[self->taken.count] = IR_NONE;
    vec_push(self->mem, &self->taken, value);
    for (uint32_t arg = 0; arg < node->arity; arg++)
        if (!is_at_hand(self, node->args[arg]))
            vec_push(self->mem, &self->inputs, node->args[arg]);
}

static void take_operands(cutter *self, uint32_t block) {
    for (uint32_t next = 0; next < self->inputs.count && self->taken.count < MOST_BEHIND_ROOT;) {
        ir_value value = self->inputs.items[next];
        if (is_operation(self, value, block) &&
            self->inputs.count - 1 + new_inputs(self, &self->function->nodes.items[value]) <= WINDOW_MAX_INPUTS) {
            memmove(&self->inputs.items[next], &self->inputs.items[next + 1],
                    (--self->inputs.count - next) * sizeof(ir_value));
            take(self, value);
        } else {
            next++;
        }
    }
}

static void take_neighbours(cutter *self, ir_value root, uint32_t block) {
    const ir_function *function = self->function;
    for (ir_value value = root > NEARBY_NODES ? root - NEARBY_NODES : 0;
         value < root + NEARBY_NODES && value < function->nodes.count; value++)
        if (self->taken.count < WINDOW_MAX_OPERATIONS && is_operation(self, value, block) && !is_at_hand(self, value) &&
            !new_inputs(self, &function->nodes.items[value]))
            take(self, value);
}

static void mark_covered(cutter *self, uint32_t block) {
    vec_each (value, &self->taken) {
        const ir_node *node = &self->function->nodes.items[*value];
        bool at_edge = false;
        for (uint32_t arg = 0; arg < node->arity; arg++)
            at_edge |= is_operation(self, node->args[arg], block) && !contains(self->taken, node->args[arg]);
        self->covered[*value] |= !at_edge;
    }
}

/* Only those that a condition will state, and none that follows from another. */
static ir_facts assumed_facts(const ir_facts *known, ir_type type) {
    ir_facts assumed = ir_facts_unknown(type);
    if (ir_is_int(type) && ir_bits(type) <= 64) {
        assumed.zeros = known->zeros;
        assumed.umax = known->umax;
        assumed.sign_bits = known->leading_zeros ? 1 : known->sign_bits;
    }
    return assumed;
}

static uint32_t copy_value(cutter *self, ir_value value, expression *code) {
    const ir_node *node = &self->function->nodes.items[value];
    if (node->op == IR_CONST)
        return expression_constant(self->mem, code, node->type, node->constant);
    uint32_t position = position_of(self->taken, value);
    if (position == self->taken.count)
        return expression_add(self->mem, code,
                              (expression_node){value, IR_INPUT, .type = node->type,
                                                .facts = assumed_facts(&self->facts[value], node->type)});
    if (self->copies[position] == IR_NONE) {
        expression_node copy = {.op = node->op, .flags = node->flags, .is_in_program = true, .type = node->type};
        for (; copy.arity < node->arity; copy.arity++)
            copy.args[copy.arity] = copy_value(self, node->args[copy.arity], code);
        self->copies[position] = expression_add(self->mem, code, copy);
    }
    return self->copies[position];
}

static uint32_t uses_outside(const cutter *self, ir_value value) {
    uint32_t uses = self->uses[value];
    vec_each (user, &self->taken) {
        const ir_node *node = &self->function->nodes.items[*user];
        for (uint32_t arg = 0; arg < node->arity; arg++)
            uses -= node->args[arg] == value;
    }
    return uses;
}

static window copy_window(cutter *self, const ir_block *block) {
    window made = {.branches = block->ending == IR_END_BRANCH && contains(self->taken, block->condition)};
    if (made.branches)
        vec_push(self->mem, &made.results, copy_value(self, block->condition, &made.code));
    vec_each (value, &self->taken)
        if (uses_outside(self, *value) > (made.branches && *value == block->condition))
            vec_push(self->mem, &made.results, copy_value(self, *value, &made.code));
    return made;
}

static void count_use(void *context, ir_value operand) {
    if (operand != IR_NONE) /* the callee of an intrinsic */
        ((uint32_t *)context)[operand]++;
}

static uint32_t *count_uses(arena *mem, const ir_function *function) {
    uint32_t *uses = ARENA_ARRAY(mem, uint32_t, function->nodes.count);
    vec_each (node, &function->nodes)
        each_operand(function, node, count_use, uses);
    vec_each (phi, &function->phis)
        vec_each (input, &phi->inputs)
            uses[input->value]++;
    vec_each (block, &function->blocks) {
        vec_each (value, &block->returned)
            uses[*value]++;
        if (block->ending == IR_END_BRANCH || block->ending == IR_END_DISPATCH)
            uses[block->condition]++;
    }
    return uses;
}

void each_window(const ir_function *function, window_visitor *visit, void *context) {
    arena *mem = arena_new();
    cutter self = {arena_new(), function, count_uses(mem, function), ir_function_facts(mem, function),
                   .covered = ARENA_ARRAY(mem, bool, function->nodes.count)};
    for (ir_value root = function->nodes.count; root-- > 0;) {
        uint32_t block = function->nodes.items[root].block;
        if (self.covered[root] || !is_operation(&self, root, block))
            continue;
        arena_reset(self.mem);
        self.taken = self.inputs = (index_vec){0};
        take(&self, root);
        take_operands(&self, block);
        take_neighbours(&self, root, block);
        mark_covered(&self, block);
        window found = copy_window(&self, &function->blocks.items[block]);
        if (self.inputs.count && found.code.count <= WINDOW_MAX_NODES)
            visit(context, &found, &function->blocks.items[block]);
    }
    arena_free(self.mem);
    arena_free(mem);
}
