#include "bench/discover/price.h"

#include "select/hooks.h"

#include <math.h>

/* One use of an `inst` or an `operand`, without its own operands. */
static code_price tile_price(const select_job *job, const rule *tile, const rule_env *env) {
    const rule_set *rules = job->selector->rules;
    code_price sum = {.price = cost_model_resizing(job->costs, rules, tile, env)};
    vec_each (cost, &tile->costs) {
        double count = cost->count ? (double)expr_eval(cost->count, env) : 1;
        sum.price += count * cost_model_price(job->costs, rules, cost->timing, job->features & FEATURE_OPTSIZE);
        sum.instructions += rules->timings.items[cost->timing].over == RULE_NONE ? count : 0;
    }
    return sum;
}

/* Recurses as deep as the target nests its kinds of operand. */
static void add_use(const select_job *job, const machine_function *function, const machine_tile *use, double runs,
                    code_price *total) {
    code_price own = tile_price(job, use->tile, &(rule_env){use->bindings, job->features});
    total->price += runs * own.price;
    total->instructions += runs * own.instructions;
    vec_each (input, &use->tile->inputs)
        if (function->rules->operand_classes.items[use->tile->variables.items[*input].operand_class].kind ==
            OPERAND_CLASS_COMPLEX)
            add_use(job, function, &function->operands.items[use->bindings[*input].value], runs, total);
}

code_price function_price(const select_job *job, uint32_t *fired) {
    arena *mem = arena_new();
    select_job own = *job;
    own.log = &(rewrite_log){.step_limit = UINT64_MAX};
    own.log->fired = fired;
    own.stats = &(select_stats){0};
    own.failures = NULL;
    own.block_mem = NULL;
    const machine_function *function = select_function(mem, &own, &(diag){0});
    code_price total = function ? (code_price){0} : (code_price){INFINITY, INFINITY};
    for (uint32_t block = 0; function && block < function->ir->blocks.count; block++)
        vec_each (instruction, &function->blocks[block].instructions)
            if (instruction->kind == MACHINE_TILE)
                add_use(job, function, &instruction->use, function->ir->blocks.items[block].frequency, &total);
    arena_free(mem);
    total.price /= cost_model_price(job->costs, job->selector->rules, 0, job->features & FEATURE_OPTSIZE);
    return total;
}

typedef struct {
    ir_function function;
    lowering lower; /* only to ask what fits a register */
    index_vec returned;
    bool failed;
} builder;

static ir_value add_node(builder *self, ir_node node) {
    node.block = self->function.blocks.count;
    vec_push(self->function.mem, &self->function.nodes, node);
    return self->function.nodes.count - 1;
}

static ir_value add_unary(builder *self, ir_op op, ir_type type, ir_value operand) {
    return add_node(self, (ir_node){op, .type = type, .arity = 1, .args = {operand}});
}

/* The type of the register that passes it; IR_NO_TYPE if that takes two. */
static ir_type passed_as(builder *self, ir_type type) {
    ir_type held = self->lower.hooks->held_as(&self->lower, type);
    self->failed |= held ? ir_lanes(held) != ir_lanes(type) : !ir_lo_type(type);
    return self->failed ? type : held;
}

static ir_value add_input(builder *self, ir_type type) {
    ir_type held = passed_as(self, type);
    if (!held) {
        ir_value low = add_input(self, ir_lo_type(type));
        ir_value high = add_input(self, ir_hi_type(type));
        return add_node(self, (ir_node){IR_PAIR, .type = type, .arity = 2, .args = {low, high}});
    }
    ir_arguments *parameters = &self->function.signature.arguments;
    ir_value value = add_node(self, (ir_node){IR_PARAMETER, .type = held, .entry = parameters->count});
    vec_push(self->function.mem, parameters, (ir_argument){value, held, .position = (uint16_t)parameters->count});
    return held == type ? value : add_unary(self, ir_size(held) == ir_size(type) ? IR_BITCAST : IR_TRUNC, type, value);
}

static void add_result(builder *self, ir_value value, ir_type type) {
    ir_type held = passed_as(self, type);
    if (!held) {
        add_result(self, add_unary(self, IR_LO, ir_lo_type(type), value), ir_lo_type(type));
        add_result(self, add_unary(self, IR_HI, ir_hi_type(type), value), ir_hi_type(type));
        return;
    }
    if (held != type)
        value = add_unary(self, ir_size(held) == ir_size(type) ? IR_BITCAST : IR_SEXT, held, value);
    vec_push(self->function.mem, &self->returned, value);
    vec_push(self->function.mem, &self->function.signature.results, (ir_argument){IR_NONE, .type = held});
}

/* Gives the value of each node. */
static ir_value *add_code(builder *self, const window *subject) {
    arena *mem = self->function.mem;
    const bool *live = window_live_nodes(mem, subject);
    ir_value *values = expression_map(mem, &subject->code);
    for (uint32_t index = 0; index < subject->code.count; index++) {
        const expression_node *node = &subject->code.items[index];
        if (node->op != IR_INPUT)
            continue;
        ir_promise promise = {values[index] = add_input(self, node->type), node->facts};
        ir_facts_tighten(&promise.facts, node->type);
        vec_push(mem, &self->function.promises, promise);
    }
    for (uint32_t index = 0; index < subject->code.count; index++) {
        const expression_node *node = &subject->code.items[index];
        ir_node made = {node->op, node->flags, node->type, node->arity, .constant = node->number};
        for (uint32_t arg = 0; arg < node->arity; arg++)
            made.args[arg] = values[node->args[arg]];
        if (live[index] && node->op != IR_INPUT)
            values[index] = add_node(self, made);
    }
    return values;
}

static ir_block start_block(builder *self, float frequency) {
    ir_value start = add_node(self, (ir_node){IR_START, .type = IR_STATE});
    return (ir_block){.first = start,
                      .state = start,
                      .ending = IR_END_RETURN,
                      .condition = IR_NONE,
                      .layout = self->function.blocks.count,
                      .frequency = frequency};
}

static void end_block(builder *self, ir_block block) {
    block.end = self->function.nodes.count;
    block.returned = block.ending == IR_END_RETURN ? self->returned : (index_vec){0};
    vec_push(self->function.mem, &self->function.blocks, block);
}

/* Both successors return the results. */
static void end_with_branch(builder *self, ir_block block, ir_value condition) {
    block.ending = IR_END_BRANCH;
    block.condition = condition;
    for (uint32_t next = 1; next <= 2; next++)
        vec_push(self->function.mem, &block.successors, (ir_edge){next, 0.5F});
    end_block(self, block);
    vec_each (edge, &block.successors)
        end_block(self, start_block(self, edge->probability));
}

code_price window_price(const select_job *job, const window *subject) {
    arena *mem = arena_new();
    select_job own = *job;
    builder self = {.function = {mem, "window", .pointer_bits = job->function->pointer_bits},
                    .lower = {mem, &own, job->selector->rules, job->selector->target->hooks, .in = job->function}};
    own.function = &self.function;
    own.imported = NULL;
    ir_block entry = start_block(&self, 1);
    const ir_value *values = add_code(&self, subject);
    /* Where threads may part ways, a branch needs more than a window has. */
    bool branches = subject->branches && !self.lower.hooks->mark_divergence;
    for (uint32_t index = branches; index < subject->results.count; index++)
        add_result(&self, values[subject->results.items[index]],
                   subject->code.items[subject->results.items[index]].type);
    if (branches)
        end_with_branch(&self, entry, values[subject->results.items[0]]);
    else
        end_block(&self, entry);
    ir_find_loops(&self.function);
    code_price total = self.failed ? (code_price){INFINITY, INFINITY} : function_price(&own, NULL);
    arena_free(mem);
    return total;
}
