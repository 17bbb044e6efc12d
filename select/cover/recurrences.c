/* Finds the values on which the next iteration of a short loop waits. */
#include "select/cover/block.h"

enum { MASK_BITS = 64 };

/* A bit for each of the first phis of the value's own loop. */
typedef struct {
    uint64_t from, to;
} phi_paths;

static uint32_t loop_of(const ir_function *ir, ir_value value) {
    return ir->blocks.items[ir->nodes.items[value].block].loop;
}

static void link_paths(const ir_function *ir, phi_paths *paths, ir_value user, ir_value operand) {
    if (operand < user && loop_of(ir, operand) == loop_of(ir, user) && ir->nodes.items[operand].type != IR_STATE) {
        paths[user].from |= paths[operand].from;
        paths[operand].to |= paths[user].to;
    }
}

static void link_operands(const ir_function *ir, phi_paths *paths, ir_value value) {
    const ir_node *node = &ir->nodes.items[value];
    if (loop_of(ir, value) == IR_NONE)
        return;
    for (uint32_t i = 0; i < node->arity; i++)
        link_paths(ir, paths, value, node->args[i]);
    if (node->op == IR_PHI)
        vec_each (input, &ir->phis.items[node->entry].inputs)
            link_paths(ir, paths, value, input->value);
}

static phi_paths *find_paths(arena *mem, const ir_function *ir) {
    phi_paths *paths = ARENA_ARRAY(mem, phi_paths, ir->nodes.count);
    vec_each (phi, &ir->phis) {
        uint32_t header = ir->nodes.items[phi->node].block;
        uint32_t position = phi->node - ir->blocks.items[header].first;
        if (loop_of(ir, phi->node) != header || position >= MASK_BITS)
            continue;
        paths[phi->node].from = (uint64_t)1 << position;
        vec_each (input, &phi->inputs)
            if (loop_of(ir, input->value) == header)
                paths[input->value].to |= paths[phi->node].from;
    }
    for (ir_value value = 0; value < ir->nodes.count; value++)
        link_operands(ir, paths, value);
    for (ir_value value = ir->nodes.count; value-- > 0;)
        link_operands(ir, paths, value);
    return paths;
}

typedef struct {
    uint32_t nodes;
    uint32_t *steps;      /* for each phi */
    uint64_t loaded_from; /* the phis that the address of a load is made from */
} loop_size;

void mark_recurrences(function_selection *function) {
    const ir_function *ir = function->ir;
    if (!ir->phis.count)
        return;
    const phi_paths *paths = find_paths(function->mem, ir);
    double slack = function->job->costs->estimates[ESTIMATE_RECURRENCE_SLACK];
    loop_size *loops = ARENA_ARRAY(function->mem, loop_size, ir->blocks.count);
    for (ir_value value = 0; value < ir->nodes.count; value++) {
        const ir_node *node = &ir->nodes.items[value];
        if (loop_of(ir, value) == IR_NONE || node->arity == 0)
            continue;
        loop_size *loop = &loops[loop_of(ir, value)];
        if (!loop->nodes++)
            loop->steps = ARENA_ARRAY(function->mem, uint32_t, MASK_BITS);
        loop->loaded_from |= node->op == IR_LOAD ? paths[value].from : 0;
        for (uint64_t phis = paths[value].from & paths[value].to; phis; phis &= phis - 1)
            loop->steps[__builtin_ctzll(phis)]++;
    }
    for (ir_value value = 0; value < ir->nodes.count; value++) {
        for (uint64_t phis = paths[value].from & paths[value].to; phis; phis &= phis - 1) {
            const loop_size *loop = &loops[loop_of(ir, value)];
            function->values[value].recurs |= loop->nodes && loop->nodes <= slack * loop->steps[__builtin_ctzll(phis)];
            function->values[value].moves_loads |= (phis & loop->loaded_from) != 0;
        }
    }
}
