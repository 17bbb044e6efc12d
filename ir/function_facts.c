/* Facts across a function. Sweeps in reverse post-order first assume the best of each loop and give way until that
 * holds; further sweeps then win back what widening gave up. Their number is bounded, so the time is linear. */
#include "ir/facts_parts.h"
#include "ir/function.h"

enum {
    EXACT_SWEEPS = 2,    /* after these, a phi that changes keeps only its low bits */
    WIDENING_SWEEPS = 4, /* after these, it keeps nothing */
    HOPEFUL_SWEEPS = 8,  /* after these, nothing is assumed of any loop */
    NARROWING_SWEEPS = 2,
};

typedef struct {
    const ir_function *function;
    ir_facts *facts;
    uint8_t *changed_in; /* for each node, the last sweep that changed it */
    uint8_t sweep;       /* from 1 */
    bool narrowing;
    bool unsettled; /* a phi with a later input was seen for the first time, or changed */
} analysis;

static ir_facts of_operation(const analysis *run, const ir_node *node) {
    if (node->op == IR_CONST)
        return ir_facts_constant(node->type, node->constant);
    ir_operand_facts operands[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < node->arity; i++) {
        const ir_node *operand = &run->function->nodes.items[node->args[i]];
        operands[i] = (ir_operand_facts){operand->type, &run->facts[node->args[i]],
                                         operand->op == IR_CONST ? &operand->constant : NULL};
    }
    return ir_facts_of(node->op, node->type, operands, node->arity);
}

static bool has_later_input(const analysis *run, ir_value value) {
    const ir_node *node = &run->function->nodes.items[value];
    if (node->op != IR_PHI)
        return false;
    vec_each (input, &run->function->phis.items[node->entry].inputs)
        if (input->value >= value)
            return true;
    return false;
}

/* Inputs that no sweep has reached are left out. */
static ir_facts of_inputs(const analysis *run, const ir_node *node) {
    ir_facts facts = ir_facts_unknown(node->type);
    bool first = true;
    vec_each (input, &run->function->phis.items[node->entry].inputs) {
        if (run->function->nodes.items[input->value].undefined)
            return ir_facts_unknown(node->type);
        if (!run->changed_in[input->value])
            continue;
        if (first)
            facts = run->facts[input->value];
        else
            ir_facts_weaken(&facts, &run->facts[input->value], node->type);
        first = false;
    }
    return facts;
}

static ir_facts widened(const ir_facts *facts, ir_type type) {
    uint64_t low = facts_mask(ir_trailing_zeros(~(facts->zeros | facts->ones), 64));
    ir_facts wide = ir_facts_unknown(type);
    wide.zeros = facts->zeros & low;
    wide.ones = facts->ones & low;
    wide.excluded = facts->excluded;
    ir_facts_tighten(&wide, type);
    return wide;
}

static ir_facts of_phi(const analysis *run, ir_value value) {
    const ir_node *node = &run->function->nodes.items[value];
    ir_facts inputs = of_inputs(run, node);
    if (run->sweep == 1 || !has_later_input(run, value))
        return inputs;
    ir_facts facts = run->facts[value];
    if (run->narrowing) {
        ir_facts_strengthen(&facts, &inputs, node->type);
        return facts;
    }
    bool changed = ir_facts_weaken(&facts, &inputs, node->type);
    if (run->sweep > HOPEFUL_SWEEPS || (changed && run->sweep > WIDENING_SWEEPS))
        return ir_facts_unknown(node->type);
    return changed && run->sweep > EXACT_SWEEPS ? widened(&facts, node->type) : facts;
}

static bool is_stale(const analysis *run, const ir_node *node) {
    if (run->sweep == 1 || node->op == IR_PHI)
        return true;
    for (uint32_t i = 0; i < node->arity; i++)
        if (run->changed_in[node->args[i]] == run->sweep)
            return true;
    return false;
}

static void sweep(analysis *run) {
    const ir_function *function = run->function;
    run->sweep++;
    run->unsettled = false;
    uint32_t promise = 0;
    for (ir_value value = 0; value < function->nodes.count; value++) {
        const ir_node *node = &function->nodes.items[value];
        if (!is_stale(run, node))
            continue;
        ir_facts facts = node->op == IR_PHI ? of_phi(run, value) : of_operation(run, node);
        for (; promise < function->promises.count && function->promises.items[promise].value <= value; promise++)
            if (function->promises.items[promise].value == value)
                ir_facts_strengthen(&facts, &function->promises.items[promise].facts, node->type);
        if (run->sweep > 1 && ir_facts_equal(&facts, &run->facts[value]))
            continue;
        run->facts[value] = facts;
        run->changed_in[value] = run->sweep;
        run->unsettled = run->unsettled || has_later_input(run, value);
    }
}

ir_facts *ir_function_facts(arena *mem, const ir_function *function) {
    analysis run = {
        .function = function,
        .facts = ARENA_ARRAY(mem, ir_facts, function->nodes.count),
        .changed_in = ARENA_ARRAY(mem, uint8_t, function->nodes.count),
    };
    do
        sweep(&run);
    while (run.unsettled && run.sweep <= HOPEFUL_SWEEPS);
    run.narrowing = true;
    run.unsettled = run.sweep > EXACT_SWEEPS;
    for (uint32_t i = 0; i < NARROWING_SWEEPS && run.unsettled; i++)
        sweep(&run);
    return run.facts;
}
