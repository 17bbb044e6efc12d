/* Finds the blocks in which a GPU's waves need so many registers that fewer of them run at once. Lifetimes are taken
 * along the order of the nodes, which LLVM's scheduler will change, so this is an estimate. */
#include "select/cover/block.h"

typedef struct {
    ir_value *last_user; /* for each node */
    ir_value user;
} lifetimes;

static void note_user(void *context, ir_value operand) {
    lifetimes *found = context;
    if (found->user > found->last_user[operand])
        found->last_user[operand] = found->user;
}

static const ir_value *find_last_users(const function_selection *function) {
    const ir_function *ir = function->ir;
    lifetimes found = {ARENA_ARRAY(function->mem, ir_value, ir->nodes.count), 0};
    for (; found.user < ir->nodes.count; found.user++)
        if (function->values[found.user].uses)
            each_operand(ir, &ir->nodes.items[found.user], note_user, &found);
    vec_each (phi, &ir->phis) {
        vec_each (input, &phi->inputs) {
            found.user = ir->blocks.items[input->block].end - 1;
            note_user(&found, input->value);
        }
    }
    return found.last_user;
}

static uint32_t lane_registers(const function_selection *function, ir_value value) {
    ir_type type = function->ir->nodes.items[value].type;
    bool is_per_lane = function->facts[value].taints & (TAINT_DIVERGENT | TAINT_PER_THREAD);
    return is_per_lane && type != IR_STATE && type != IR_I1 ? (ir_size(type) + 31) / 32 : 0;
}

void mark_scarce_registers(function_selection *function) {
    const ir_function *ir = function->ir;
    const ir_value *last_user = find_last_users(function);
    uint32_t *freed = ARENA_ARRAY(function->mem, uint32_t, ir->nodes.count);
    function->costs_waves = ARENA_ARRAY(function->mem, bool, ir->blocks.count);
    uint32_t live = 0;
    for (ir_value value = 0; value < ir->nodes.count; value++) {
        uint32_t taken = last_user[value] > value ? lane_registers(function, value) : 0;
        freed[last_user[value]] += taken;
        live = live + taken - freed[value];
        function->costs_waves[ir->nodes.items[value].block] |=
            live > function->job->costs->estimates[ESTIMATE_FREE_REGISTERS];
    }
}
