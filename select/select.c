/* Selects a function's blocks, users before definers, so that a block computes only what others turned out to read. */
#include "select/schedule/schedule.h"

#include "ir/passes/branches.h"
#include "select/cover/greedy.h"
#include "support/clock.h"

void selector_index_rules(arena *mem, selector *made, const bool *disabled) {
    made->refinements = ARENA_ARRAY(mem, rule_list, made->rules->operators.count);
    made->intrinsics = (rule_list){0};
    vec_each (entry, &made->rules->rules) {
        if (disabled && disabled[(*entry)->index])
            continue;
        if ((*entry)->kind == RULE_REFINE)
            vec_push(mem, &made->refinements[(*entry)->patterns.items[0]->op], *entry);
        if ((*entry)->kind == RULE_INTRINSIC)
            vec_push(mem, &made->intrinsics, *entry);
    }
}

const ir_call *block_tail_call(const ir_function *function, const ir_block *block) {
    const ir_node *last = &function->nodes.items[block->state];
    const ir_call *call = last->op == IR_CALL ? &function->calls.items[last->entry] : NULL;
    return call && call->tail && block->ending == IR_END_RETURN ? call : NULL;
}

typedef struct {
    function_selection *function;
    index_vec reached;
} use_counter;

static void count_use(void *context, ir_value value) {
    use_counter *counter = context;
    value_state *state = &counter->function->values[value];
    state->uses_left++;
    if (state->uses++ == 0)
        vec_push(counter->function->mem, &counter->reached, value);
}

static void count_uses(function_selection *function) {
    const ir_function *ir = function->ir;
    use_counter counter = {.function = function};
    vec_each (block, &ir->blocks) {
        count_use(&counter, block->state);
        if (!block_tail_call(ir, block))
            vec_each (value, &block->returned)
                count_use(&counter, *value);
    }
    while (counter.reached.count) {
        const ir_node *node = &ir->nodes.items[vec_pop(&counter.reached)];
        each_operand(ir, node, count_use, &counter);
        if (node->op == IR_LOAD || node->op == IR_STORE)
            function->values[node->args[1]].address_uses++;
        if (node->op == IR_PHI)
            vec_each (input, &ir->phis.items[node->entry].inputs)
                count_use(&counter, input->value);
    }
}

static uint16_t home_of(const function_selection *function, ir_value value) {
    const lowering *lower = function->lower;
    const ir_node *node = &function->ir->nodes.items[value];
    if (node->type == IR_STATE)
        return STATE_OPERAND_CLASS;
    if (node->op == IR_PARAMETER)
        return argument_bank(lower, &function->ir->signature.arguments.items[node->entry]);
    if (node->op == IR_RESULT) {
        const ir_call *call = &function->ir->calls.items[function->ir->nodes.items[node->args[0]].entry];
        return argument_bank(lower, &call->signature.results.items[node->entry]);
    }
    return lower->hooks->home(lower->rules, node->type,
                              function->facts[value].taints & (TAINT_DIVERGENT | TAINT_PER_THREAD));
}

static void analyse(function_selection *function) {
    const ir_function *ir = function->ir;
    ir_facts *facts = ir_function_facts(function->mem, ir);
    if (function->lower->hooks->mark_divergence)
        function->lower->hooks->mark_divergence(function->lower, facts);
    else if (ir_pass_runs(&function->lower->pipeline, PASS_FOLD_BRANCHES))
        ir_fold_branches(function->lower->out, facts);
    function->facts = facts;
    function->values = arena_alloc_raw(function->mem, ir->nodes.count * sizeof(value_state));
    for (ir_value value = 0; value < ir->nodes.count; value++)
        function->values[value] = (value_state){.reg = VREG_NONE, .home = home_of(function, value)};
    count_uses(function);
    if (function->job->costs->weights[WEIGHT_RECURRENCE] > 0 ||
        function->job->costs->estimates[ESTIMATE_DELAYED_LOADS] > 0)
        mark_recurrences(function);
    if (function->limits.scheduled_registers[0])
        mark_high_pressure_loops(function);
    if (function->job->costs->estimates[ESTIMATE_FREE_REGISTERS] > 0) {
        function->register_timing = rule_set_timing(function->lower->rules, "register");
        mark_scarce_registers(function);
    }
}

static const double *price_list(const function_selection *function, const cost_model *costs) {
    const rule_set *rules = function->lower->rules;
    double *prices = ARENA_ARRAY(function->mem, double, rules->timings.count);
    for (uint32_t timing = 0; timing < rules->timings.count; timing++)
        prices[timing] = cost_model_price(costs, rules, (uint16_t)timing, function->job->features & FEATURE_OPTSIZE);
    return prices;
}

static const double *loop_prices(const function_selection *function) {
    const rule_set *rules = function->lower->rules;
    const cost_model *costs = function->job->costs;
    double *prices = arena_copy(function->mem, function->prices, rules->timings.count * sizeof *prices);
    for (uint32_t timing = 0; timing < rules->timings.count; timing++)
        prices[timing] +=
            costs->estimates[ESTIMATE_LOOP_TIME] * cost_model_price(costs, rules, (uint16_t)timing, false);
    return prices;
}

static void set_prices(function_selection *function) {
    uint32_t count = function->lower->rules->timings.count;
    cost_model unhurried = *function->job->costs;
    unhurried.timings = arena_copy(function->mem, unhurried.timings, count * sizeof *unhurried.timings);
    for (timing_figures *figures = unhurried.timings; count--; figures++)
        figures->latency = figures->latency > 1 ? figures->latency - 1 : 0;
    function->prices = price_list(function, function->job->costs);
    function->early_prices = price_list(function, &unhurried);
    cost_model hurried = *function->job->costs;
    hurried.weights[WEIGHT_LATENCY] += hurried.weights[WEIGHT_RECURRENCE];
    function->recurring_prices = price_list(function, &hurried);
    function->unit_price = function->prices[0];
    if (function->job->features & FEATURE_OPTSIZE && !ir_function_attribute(function->ir, "minsize"))
        function->loop_prices = loop_prices(function);
}

static uint16_t physical_bank(const rule_set *rules) {
    for (uint32_t operand_class = 0; operand_class < rules->operand_classes.count; operand_class++)
        if (rules->operand_classes.items[operand_class].kind == OPERAND_CLASS_PHYSICAL)
            return (uint16_t)operand_class;
    return RULE_NONE;
}

typedef VEC(block_root) root_vec;

static uint16_t input_bank(const function_selection *function, ir_value input, uint16_t home) {
    const ir_node *node = &function->ir->nodes.items[input];
    const target_hooks *hooks = function->lower->hooks;
    return node->op == IR_CONST && node->constant == 0 && hooks->zero_bank ? hooks->zero_bank(home) : home;
}

/* Makes the live phis, and gives for each block the inputs that it must provide. */
static root_vec *make_phis(function_selection *function) {
    const ir_function *ir = function->ir;
    root_vec *fed = ARENA_ARRAY(function->mem, root_vec, ir->blocks.count);
    vec_each (phi, &ir->phis) {
        const value_state *state = &function->values[phi->node];
        if (!state->uses)
            continue;
        machine_phi made = {VREG_NONE, ARENA_ARRAY(function->mem, vreg, phi->inputs.count), phi};
        for (uint32_t i = 0; i < phi->inputs.count; i++) {
            const ir_phi_input *input = &phi->inputs.items[i];
            if (!ir->nodes.items[input->value].undefined) {
                vec_push(function->mem, &fed[input->block],
                         (block_root){input->value, input_bank(function, input->value, state->home), &made.inputs[i],
                                      .feeds = phi->node});
                continue;
            }
            made.inputs[i] = new_register(function, ir->nodes.items[phi->node].type, state->home);
            vec_push(function->mem, &function->machine->blocks[input->block].instructions,
                     (machine_instruction){.kind = MACHINE_UNDEFINED, .origin = IR_NONE, .result = made.inputs[i]});
        }
        vec_push(function->mem, &function->machine->blocks[ir->nodes.items[phi->node].block].phis, made);
    }
    return fed;
}

static void find_roots(block_selection *block, const root_vec *fed) {
    function_selection *function = block->function;
    vec_each (root, fed)
        vec_push(block->mem, &block->roots, *root);
    for (ir_value value = block->ir->first; value < block->ir->end; value++) {
        const value_state *state = &function->values[value];
        ir_op op = function->ir->nodes.items[value].op;
        if (state->reg != VREG_NONE && op != IR_PHI && op != IR_PARAMETER)
            vec_push(block->mem, &block->roots, (block_root){value, state->home, .feeds = IR_NONE});
    }
    if (block->ir->ending != IR_END_RETURN || block_tail_call(function->ir, block->ir))
        return;
    vreg *returned = ARENA_ARRAY(function->mem, vreg, block->ir->returned.count);
    function->machine->blocks[block->index].returned = returned;
    for (uint32_t i = 0; i < block->ir->returned.count; i++)
        vec_push(block->mem, &block->roots,
                 (block_root){block->ir->returned.items[i],
                              argument_bank(function->lower, &function->ir->signature.results.items[i]), &returned[i],
                              .feeds = IR_NONE});
}

static void discount_use(void *context, ir_value value) {
    value_state *state = &((function_selection *)context)->values[value];
    state->uses_left -= state->uses_left > 0;
}

static void retire_uses(const block_selection *block) {
    function_selection *function = block->function;
    for (ir_value value = block->ir->first; value < block->ir->end; value++)
        if (function->values[value].uses)
            each_operand(function->ir, &function->ir->nodes.items[value], discount_use, function);
    vec_each (root, &block->roots)
        if (root->reader)
            discount_use(function, root->value);
}

/* Those who watch selection see every block. */
static bool is_empty(const block_selection *block) {
    return block->ir->state == block->ir->first && !block->roots.count && !block->function->job->observer;
}

static bool select_blocks(function_selection *function, diag *why_not) {
    const root_vec *fed = make_phis(function);
    arena *own = function->job->block_mem ? NULL : arena_new();
    arena *scratch = own ? own : function->job->block_mem;
    bool ok = true;
    for (uint32_t index = function->ir->blocks.count; ok && index-- > 0; arena_reset(scratch)) {
        block_selection block = {scratch, function, index, .ir = &function->ir->blocks.items[index]};
        find_roots(&block, &fed[index]);
        ok = is_empty(&block) || select_block(&block, why_not);
        retire_uses(&block);
    }
    arena_free(own);
    return ok;
}

static void name_arrivals(function_selection *function) {
    const ir_arguments *parameters = &function->ir->signature.arguments;
    machine_function *machine = function->machine;
    machine->parameters = ARENA_ARRAY(function->mem, vreg, parameters->count);
    for (uint32_t i = 0; i < parameters->count; i++)
        machine->parameters[i] = function->values[parameters->items[i].value].reg;
    for (uint32_t index = 0; index < function->ir->blocks.count; index++)
        vec_each (phi, &machine->blocks[index].phis)
            phi->result = register_of(function, phi->phi->node);
}

static machine_function *new_machine_function(const lowering *lower) {
    machine_function *machine = ARENA_NEW(lower->mem, machine_function);
    *machine = (machine_function){.target = lower->job->selector->target,
                                  .rules = lower->rules,
                                  .cpu = lower->job->cpu,
                                  .features = lower->job->features,
                                  .ir = lower->out,
                                  .system = lower->job->system,
                                  .target_data = lower->target_data,
                                  .blocks = ARENA_ARRAY(lower->mem, machine_block, lower->out->blocks.count)};
    return machine;
}

machine_function *select_function(arena *mem, const select_job *job, diag *why_not) {
    double start = job->stats->timed ? clock_seconds() : 0;
    const selector *shared = job->selector;
    lowering lower = {mem, job, shared->rules, shared->target->hooks, job->function, .why_not = why_not};
    if (!lower_function(&lower))
        return NULL;
    function_selection function = {mem,
                                   job,
                                   &lower,
                                   lower.out,
                                   new_machine_function(&lower),
                                   .physical = physical_bank(shared->rules),
                                   .general = lower.hooks->home(shared->rules, IR_I32, false),
                                   .phase_start = start};
    if (lower.hooks->limits)
        function.limits = lower.hooks->limits(&lower);
    analyse(&function);
    if (lower.failed)
        return NULL;
    set_prices(&function);
    if (shared->greedy)
        function.greedy = greedy_plan_new(&function);
    if (!select_blocks(&function, why_not))
        return NULL;
    name_arrivals(&function);
    note_lasting_holders(&function);
    resolve_registers(&function);
    if (function.limits.scheduled_registers[0] && !lower.failed)
        schedule_function(&function);
    if (lower.hooks->finish)
        lower.hooks->finish(function.machine);
    return lower.failed ? NULL : function.machine;
}
