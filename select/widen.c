/* Chooses the narrow values that cross blocks zero-extended. Loads and comparisons extend for nothing, and
 * users in other blocks then need no mask. */
#include "select/prepare.h"

static bool is_narrow(const ir_node *node) {
    return node->type == IR_I8 || node->type == IR_I16;
}

static bool reads_sign(const ir_node *node) {
    return node->op == IR_SEXT || node->op == IR_SLT || node->op == IR_SLE || node->op == IR_ASHR ||
           node->op == IR_SITOFP;
}

static bool extends_for_nothing(const ir_function *function, const ir_phi_input *input) {
    const ir_node *node = &function->nodes.items[input->value];
    uint8_t typing = ir_ops[node->op].typing;
    return node->op == IR_CONST ||
           (node->block == input->block && (typing == TYPING_INT_TEST || typing == TYPING_FLOAT_TEST));
}

static void withdraw(arena *mem, bool *widened, index_vec *withdrawn, ir_value value) {
    if (widened[value])
        vec_push(mem, withdrawn, value);
    widened[value] = false;
}

/* A phi is widened only if all its inputs are, so each withdrawal spreads to the phis that it feeds. */
static void withdraw_phis(const lowering *lower, bool *widened, index_vec *withdrawn) {
    const ir_function *in = lower->in;
    index_vec *fed = NULL;
    vec_each (phi, &in->phis) {
        if (!widened[phi->node])
            continue;
        fed = fed ? fed : ARENA_ARRAY(lower->mem, index_vec, in->nodes.count);
        vec_each (input, &phi->inputs) {
            if (widened[input->value])
                vec_push(lower->mem, &fed[input->value], phi->node);
            else if (!extends_for_nothing(in, input))
                withdraw(lower->mem, widened, withdrawn, phi->node);
        }
    }
    while (fed && withdrawn->count) {
        const index_vec *users = &fed[vec_pop(withdrawn)];
        vec_each (user, users)
            withdraw(lower->mem, widened, withdrawn, *user);
    }
}

bool *find_widened(const lowering *lower) {
    const ir_function *in = lower->in;
    bool *widened = ARENA_ARRAY(lower->mem, bool, in->nodes.count);
    for (ir_value value = 0; value < in->nodes.count; value++) {
        const ir_node *node = &in->nodes.items[value];
        widened[value] = (is_narrow(node) && (node->op == IR_LOAD || node->op == IR_PHI)) ||
                         (node->type == IR_I1 && node->op == IR_PHI && lower->hooks->widens_conditions);
        for (uint32_t i = 0; i < node->arity && reads_sign(node); i++)
            widened[node->args[i]] = false;
    }
    withdraw_phis(lower, widened, &(index_vec){0});
    return widened;
}
