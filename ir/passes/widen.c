/* Loads and many operations extend for nothing, and users in other
 * blocks then need not. Phis that feed each other are decided together. */
#include "ir/passes/widen.h"

/* What holding a group of values extended would save and cost, in executed instructions. Indexed by `is_signed`. */
typedef struct {
    float saved[2], paid[2];
    uint32_t counted_in[2]; /* the last block, plus 1, for which a saving was counted */
    ir_value leader;        /* toward the value that stands for the group */
    bool sign_is_read;
} balance;

typedef struct {
    arena *mem;
    const ir_function *in;
    const ir_pass_options *options;
    float unfolded_share;
    const ir_facts **facts;
    balance *values;
} widener;

static bool is_narrow(ir_type type) {
    return type == IR_I8 || type == IR_I16;
}

/* IR_NO_TYPE if the node is never widened. */
static ir_type wider_type(const widener *self, const ir_node *node) {
    if (is_narrow(node->type) || (node->type == IR_I1 && node->op == IR_PHI && self->options->widens_conditions))
        return IR_I32;
    return node->type == IR_I32 && self->options->extends_to == IR_I64 ? IR_I64 : IR_NO_TYPE;
}

static ir_value leader_of(const widener *self, ir_value value) {
    balance *values = self->values;
    while (values[value].leader != value)
        value = values[value].leader = values[values[value].leader].leader;
    return value;
}

static bool truncates_extension(const widener *self, const ir_node *node, bool is_signed) {
    if (!*self->facts)
        *self->facts = ir_function_facts(self->mem, self->in);
    const ir_facts *facts = &(*self->facts)[node->args[0]];
    uint32_t dropped = ir_bits(self->in->nodes.items[node->args[0]].type) - ir_bits(node->type);
    return is_signed ? facts->sign_bits > dropped : facts->leading_zeros >= dropped;
}

static bool extends_for_nothing(const widener *self, ir_value value, uint32_t block, bool is_signed) {
    const ir_node *node = &self->in->nodes.items[value];
    uint8_t typing = ir_typing_of(node->op);
    if (node->op == IR_CONST || (node->op == IR_LOAD && (node->block == block || !is_signed)))
        return true;
    if (typing == TYPING_INT_TEST || typing == TYPING_FLOAT_TEST)
        return node->block == block;
    if (!self->options->extends_to)
        return false;
    if (node->op == IR_TRUNC)
        return truncates_extension(self, node, is_signed);
    if (node->op == IR_ZEXT || (node->op == IR_SEXT && is_signed))
        return true;
    if (node->type == IR_I32)
        return !is_signed && (typing == TYPING_INT || node->op == IR_SELECT || node->op == IR_SEXT);
    return node->op == (is_signed ? IR_ASHR : IR_LSHR) ||
           (node->op == IR_AND && !is_signed && self->in->nodes.items[node->args[1]].op == IR_CONST);
}

static void count_cost(const widener *self, balance *group, ir_value value, uint32_t block) {
    for (int is_signed = 0; is_signed < 2; is_signed++)
        if (!extends_for_nothing(self, value, block, is_signed))
            group->paid[is_signed] += self->in->blocks.items[block].frequency;
}

static void count_saving(const widener *self, ir_value value, const ir_node *user, bool is_signed) {
    const ir_node *node = &self->in->nodes.items[value];
    balance *own = &self->values[value];
    if ((node->block == user->block && node->op != IR_PHI) || own->counted_in[is_signed] == user->block + 1)
        return;
    own->counted_in[is_signed] = user->block + 1;
    self->values[leader_of(self, value)].saved[is_signed] +=
        self->in->blocks.items[user->block].frequency * (node->type == IR_I32 ? self->unfolded_share : 1);
}

static void count_user(const widener *self, ir_value value, const ir_node *user) {
    ir_op op = user->op;
    bool reads_sign = op == IR_SEXT || op == IR_SLT || op == IR_SLE || op == IR_ASHR || op == IR_SITOFP;
    bool reads_zeros = op == IR_ZEXT || op == IR_EQ || op == IR_NE || op == IR_ULT || op == IR_ULE || op == IR_UITOFP;
    self->values[leader_of(self, value)].sign_is_read |= reads_sign;
    bool extends = op == IR_ZEXT || op == IR_SEXT || is_narrow(self->in->nodes.items[value].type);
    if ((reads_sign || reads_zeros) && extends && self->options->extends_to)
        count_saving(self, value, user, reads_sign);
}

static void group_phis(const widener *self) {
    const ir_node *nodes = self->in->nodes.items;
    vec_each (phi, &self->in->phis) {
        if (!wider_type(self, &nodes[phi->node]))
            continue;
        vec_each (input, &phi->inputs) {
            const ir_node *node = &nodes[input->value];
            if (node->op == IR_PHI || (node->op == IR_LOAD && is_narrow(node->type)))
                self->values[leader_of(self, input->value)].leader = leader_of(self, phi->node);
        }
    }
}

static void count_node(const widener *self, ir_value value) {
    const ir_node *nodes = self->in->nodes.items;
    const ir_node *node = &nodes[value];
    for (uint32_t i = 0; i < node->arity; i++)
        if (wider_type(self, &nodes[node->args[i]]))
            count_user(self, node->args[i], node);
    if (!wider_type(self, node))
        return;
    balance *group = &self->values[leader_of(self, value)];
    if (node->op != IR_PHI) {
        count_cost(self, group, value, node->block);
        return;
    }
    vec_each (input, &self->in->phis.items[node->entry].inputs)
        if (leader_of(self, input->value) != leader_of(self, value))
            count_cost(self, group, input->value, input->block);
}

static widening decide(const widener *self, ir_value value) {
    const ir_node *node = &self->in->nodes.items[value];
    const balance *group = &self->values[leader_of(self, value)];
    float gains[] = {group->saved[0] - group->paid[0], group->saved[1] - group->paid[1]};
    bool is_signed = gains[1] > gains[0] && node->type != IR_I1;
    if (gains[is_signed] > 0)
        return (widening){wider_type(self, node), is_signed};
    /* Calls and returns may want it extended too. */
    bool is_free = node->type != IR_I32 && (node->op == IR_PHI || node->op == IR_LOAD) && group->paid[0] == 0;
    return (widening){.type = is_free && !group->sign_is_read ? IR_I32 : IR_NO_TYPE};
}

const widening *ir_choose_widenings(arena *mem, const ir_function *in, const ir_pass_options *options,
                                    float unfolded_share, const ir_facts **facts) {
    widener self = {mem, in, options, unfolded_share, facts, ARENA_ARRAY(mem, balance, in->nodes.count)};
    for (ir_value value = 0; value < in->nodes.count; value++)
        self.values[value].leader = value;
    group_phis(&self);
    for (ir_value value = 0; value < in->nodes.count; value++)
        count_node(&self, value);
    widening *widened = ARENA_ARRAY(mem, widening, in->nodes.count);
    for (ir_value value = 0; value < in->nodes.count; value++)
        if (in->nodes.items[value].op != IR_CONST && wider_type(&self, &in->nodes.items[value]))
            widened[value] = decide(&self, value);
    return widened;
}
