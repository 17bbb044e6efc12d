#include "bench/discover/price.h"

code_price tile_price(const select_job *job, const rule *tile, const rule_env *env) {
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

bool function_price(arena *mem, const select_job *job, code_price *total) {
    select_job own = *job;
    own.log = &(rewrite_log){.step_limit = UINT64_MAX};
    own.stats = &(select_stats){0};
    const machine_function *function = select_function(mem, &own, &(diag){0});
    *total = (code_price){0};
    for (uint32_t block = 0; function && block < function->ir->blocks.count; block++)
        vec_each (instruction, &function->blocks[block].instructions)
            if (instruction->kind == MACHINE_TILE)
                add_use(job, function, &instruction->use, function->ir->blocks.items[block].frequency, total);
    return function != NULL;
}

static ir_value add_node(ir_function *function, ir_node node) {
    vec_push(function->mem, &function->nodes, node);
    return function->nodes.count - 1;
}

/* Inputs are numbered in the order in which they first occur. */
static void add_parameters(ir_function *function, const expression *formula) {
    ir_arguments *parameters = &function->signature.arguments;
    vec_each (node, formula) {
        if (node->op != IR_INPUT || node->number < parameters->count)
            continue;
        ir_value value = add_node(function, (ir_node){IR_PARAMETER, .type = node->type, .entry = parameters->count});
        vec_push(function->mem, parameters, (ir_argument){value, node->type, .position = (uint16_t)parameters->count});
        if (node->facts)
            vec_push(function->mem, &function->promises, (ir_promise){value, *node->facts});
    }
}

bool expression_price(arena *mem, const select_job *job, const expression *formula, code_price *total) {
    ir_function function = {mem, "expression", .pointer_bits = job->function->pointer_bits};
    ir_block block = {.frequency = 1,
                      .state = add_node(&function, (ir_node){IR_START, .type = IR_STATE}),
                      .ending = IR_END_RETURN,
                      .condition = IR_NONE};
    add_parameters(&function, formula);
    index_vec values = {0};
    vec_each (node, formula) {
        ir_node made = {node->op, .type = node->type, .arity = node->arity};
        if (node->op == IR_CONST)
            made.constant = node->number;
        for (uint32_t arg = 0; arg < node->arity; arg++)
            made.args[arg] = values.items[node->args[arg]];
        vec_push(mem, &values,
                 node->op == IR_INPUT ? function.signature.arguments.items[node->number].value
                                      : add_node(&function, made));
    }
    block.end = function.nodes.count;
    vec_push(mem, &block.returned, vec_last(&values));
    vec_push(mem, &function.signature.results, (ir_argument){IR_NONE, .type = vec_last(formula).type});
    vec_push(mem, &function.blocks, block);
    ir_find_loops(&function);
    select_job own = *job;
    own.function = &function;
    return function_price(mem, &own, total);
}
