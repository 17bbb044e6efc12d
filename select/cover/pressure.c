/* Estimates which loops have no general register to spare. A value that is hoisted out of one is not free: the
 * allocator computes it again, or reloads it or another. */
#include "select/cover/block.h"

typedef struct {
    const function_selection *function;
    uint32_t loop;
    uint32_t *counted; /* for each node, the last loop that counted it, plus 1 */
    uint32_t *held;    /* for each loop's header */
} resident_counter;

static void count_resident(void *context, ir_value value) {
    resident_counter *counter = context;
    const ir_function *ir = counter->function->ir;
    const ir_node *node = &ir->nodes.items[value];
    if (is_rematerialised(node) || counter->function->values[value].home != counter->function->general ||
        counter->counted[value] == counter->loop + 1)
        return;
    if ((node->op == IR_PHI && node->block == counter->loop) || !ir_loop_contains(ir, counter->loop, node->block)) {
        counter->counted[value] = counter->loop + 1;
        counter->held[counter->loop]++;
    }
}

void mark_high_pressure_loops(function_selection *function) {
    const ir_function *ir = function->ir;
    const double *estimates = function->job->costs->estimates;
    resident_counter counter = {function, .counted = ARENA_ARRAY(function->mem, uint32_t, ir->nodes.count),
                                .held = ARENA_ARRAY(function->mem, uint32_t, ir->blocks.count)};
    bool *calls = ARENA_ARRAY(function->mem, bool, ir->blocks.count);
    for (ir_value value = 0; value < ir->nodes.count; value++) {
        const ir_node *node = &ir->nodes.items[value];
        counter.loop = ir->blocks.items[node->block].loop;
        if (counter.loop == IR_NONE || !function->values[value].uses)
            continue;
        each_operand(ir, node, count_resident, &counter);
        calls[counter.loop] |= node->op == IR_CALL;
    }
    function->high_pressure = ARENA_ARRAY(function->mem, bool, ir->blocks.count);
    for (uint32_t loop = 0; loop < ir->blocks.count; loop++)
        function->high_pressure[loop] = counter.held[loop] + estimates[ESTIMATE_TEMPORARIES] +
                                            (calls[loop] ? estimates[ESTIMATE_LOST_TO_CALLS] : 0) >=
                                        function->limits.scheduled_registers[0];
}
