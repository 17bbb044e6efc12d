/* What each part of a choice of variables costs, in executed instructions. */
#include "ir/passes/induction/loop.h"

#include <math.h>

enum {
    MOST_WRITTEN_BACK = 8, /* the scheduler moves some of a longer run of accesses past the one that writes back */
    LARGEST_IMMEDIATE = 255,
};

static float estimate(const loop_state *loop, cost_estimate which) {
    return (float)loop->options->estimates[which];
}

static float weight_of(const loop_state *loop, uint32_t block) {
    if (loop->for_size)
        return 1;
    float frequency = block_at(loop, block)->frequency;
    return in_loop(loop, block) ? frequency
                                : frequency * loop->setup_weight / block_at(loop, loop->preheader)->frequency;
}

/* LLVM sinks a phi's input to its edge. */
static float weight_of_group(const loop_state *loop, const reader_group *group) {
    float edges = 0;
    vec_each (each, &group->readers) {
        const ir_node *user = each->use.user == IR_NONE ? NULL : node_at(loop, each->use.user);
        if (!user || user->op != IR_PHI || in_loop(loop, user->block))
            return weight_of(loop, group->block);
        edges += loop->setup_weight;
    }
    return fminf(edges, weight_of(loop, group->block));
}

/* Frequencies take every loop for a long one, although most are short. */
static float expected_trips(const loop_state *loop) {
    float by_frequency = block_at(loop, loop->header)->frequency / block_at(loop, loop->preheader)->frequency;
    vec_each (group, &loop->groups) {
        const progression *left = &group->value;
        if (group->is_test && !left->start.count && !left->step.count && can_increment_in(loop, group->block))
            return fminf(by_frequency, 1 + fabsf((float)left->start.constant / (float)left->step.constant));
    }
    return fminf(by_frequency, fmaxf(1, estimate(loop, ESTIMATE_TRIPS)));
}

static bool takes_general_register(const ir_node *node) {
    return node->type != IR_STATE && !ir_is_vector(node->type) && !ir_is_float(node->type) && !is_leaf(node);
}

static void count_resident(loop_state *loop, ir_value value) {
    const ir_node *node = node_at(loop, value);
    if (ir_is_inserted(&loop->edit, value) || loop->counted[value] == loop->header + 1 || !takes_general_register(node))
        return;
    loop->counted[value] = loop->header + 1;
    bool is_carried = node->op == IR_PHI && node->block == loop->header && !loop->progressions[value];
    loop->spare_registers -= (float)(is_carried || !in_loop(loop, node->block));
}

static void count_registers(loop_state *loop) {
    const ir_function *function = loop->edit.function;
    loop->spare_registers = (float)loop->options->addressing->registers - estimate(loop, ESTIMATE_TEMPORARIES);
    vec_each (index, &loop->blocks) {
        for (ir_value value = block_at(loop, *index)->first; value < block_at(loop, *index)->end; value++) {
            const ir_node *node = node_at(loop, value);
            loop->has_call |= node->op == IR_CALL && function->calls.items[node->entry].transfer.kind;
            for (uint32_t i = 0; !loop->progressions[value] && i < node->arity; i++)
                count_resident(loop, node->args[i]);
        }
    }
}

void weigh_loop(loop_state *loop) {
    loop->setup_weight = loop->for_size ? 1 : block_at(loop, loop->header)->frequency / expected_trips(loop);
    vec_each (group, &loop->groups)
        group->weight = weight_of_group(loop, group);
    count_registers(loop);
}

float register_price(const loop_state *loop, float registers) {
    float each = estimate(loop, loop->has_call         ? ESTIMATE_SAVED_REGISTER
                                : loop->has_inner_loop ? ESTIMATE_OUTER_REGISTER
                                                       : ESTIMATE_LOOP_REGISTER);
    return weight_of(loop, loop->header) * (each * registers + fmaxf(0, registers - loop->spare_registers));
}

static uint64_t magnitude(int64_t number) {
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

static bool is_shift(int64_t factor) {
    return __builtin_popcountll(magnitude(factor)) == 1;
}

float setup_price(const loop_state *loop, const linear *invariant) {
    float instructions = (float)invariant->count - (float)(invariant->count && !invariant->constant);
    bool has_plain_term = false;
    for (uint32_t i = 0; i < invariant->count; i++) {
        const linear_term *term = &invariant->terms[i];
        has_plain_term |= term->factor == 1;
        instructions += (float)(!is_shift(term->factor) + is_leaf(node_at(loop, term->atom)));
    }
    return loop->setup_weight * fmaxf(estimate(loop, ESTIMATE_COPY), instructions + (float)!has_plain_term);
}

float variable_price(const loop_state *loop, const induction_variable *variable) {
    const progression *value = &variable->value;
    return weight_of(loop, variable->block) + setup_price(loop, &value->start) +
           (value->step.count ? setup_price(loop, &value->step) : 0);
}

float writeback_saving(const loop_state *loop, const induction_variable *variable) {
    return weight_of(loop, variable->block) * (1 - estimate(loop, ESTIMATE_WRITEBACK));
}

/* Offers. */

static bool reaches(const reader *access, int64_t offset) {
    const ir_address_modes *modes = access->modes;
    int64_t size = access->bytes;
    return !offset ||
           (modes && ((offset >= modes->least_offset && offset <= modes->most_offset) ||
                      (size && offset > 0 && offset % size == 0 && offset / size <= modes->most_scaled_offset)));
}

/* The instructions that add constants, if a register holds the group's value less `offset`. */
static float offset_instructions(const loop_state *loop, const reader_group *group, int64_t offset) {
    float count = 0;
    const reader *last = NULL;
    vec_each (each, &group->readers) {
        if (reaches(each, linear_wrap(each->offset, offset, 64)) || (last && last->offset == each->offset))
            continue;
        count += each->modes && each->modes->most_step && last ? estimate(loop, ESTIMATE_CHAINED_OFFSET) : 1;
        last = each;
    }
    return count;
}

static bool can_index(const reader_group *group, int64_t ratio) {
    uint32_t shift = (uint32_t)__builtin_ctzll(magnitude(ratio));
    vec_each (each, &group->readers) {
        const ir_address_modes *modes = each->modes;
        if (!modes || each->offset || (ratio < 0 && !modes->subtracts) || !is_shift(ratio) ||
            !(shift < modes->index_shifts || (modes->scales_by_size && magnitude(ratio) == each->bytes)))
            return false;
    }
    return true;
}

static bool can_write_back(const reader_group *group, const linear *step) {
    uint32_t accesses = 0;
    bool is_possible = true;
    vec_each (each, &group->readers) {
        const ir_address_modes *modes = each->modes;
        accesses += modes != NULL;
        is_possible &=
            !modes || modes->steps_by_register || (!step->count && magnitude(step->constant) <= modes->most_step);
    }
    return is_possible && accesses && accesses <= MOST_WRITTEN_BACK;
}

static bool has_load(const loop_state *loop, const reader_group *group) {
    vec_each (each, &group->readers)
        if (each->modes && node_at(loop, each->use.user)->op == IR_LOAD)
            return true;
    return false;
}

/* The first access at the new address, or NULL. */
static const reader *pre_indexer(const reader_group *group, const derivation *how) {
    const reader *first = NULL;
    vec_each (each, &group->readers)
        if (each->modes && each->modes->pre_indexes && !linear_wrap(each->offset, how->rest.constant, 64) &&
            (!first || each->use.user < first->use.user))
            first = each;
    return first;
}

/* The access that can do the variable's increment, or NULL. */
static const reader *writer_of(const loop_state *loop, const reader_group *group, const induction_variable *variable,
                               const derivation *how) {
    if (group->block != variable->block || !can_write_back(group, &variable->value.step))
        return NULL;
    if (!how->reads_next && linear_wrap(how->rest.constant, writeback_offset(loop, group), 64))
        return NULL;
    return how->reads_next ? pre_indexer(group, how) : last_access(group);
}

static float scaling_instructions(const loop_state *loop, int64_t ratio) {
    return is_shift(ratio) ? 0 : estimate(loop, ESTIMATE_MULTIPLY);
}

static float price_test(const loop_state *loop, const reader_group *test, const induction_variable *variable,
                        offer *made) {
    const derivation *how = &made->how;
    float scaling = magnitude(how->ratio) == 1 ? 0 : 1 + scaling_instructions(loop, how->ratio);
    if (linear_is_zero(&how->rest))
        return scaling + (how->reads_next && test->block == variable->block ? 0 : estimate(loop, ESTIMATE_ZERO_TEST));
    if (how->rest.count || magnitude(how->rest.constant) > LARGEST_IMMEDIATE)
        linear_add(&made->held, &how->rest, how->ratio > 0 ? -1 : 1, ir_bits(test->value.type));
    return scaling + estimate(loop, ESTIMATE_EXIT_COMPARISON);
}

static float price_readers(const loop_state *loop, const reader_group *group, const induction_variable *variable,
                           offer *made) {
    const derivation *how = &made->how;
    if (how->ratio == 1 && !how->rest.count) {
        const reader *writer = writer_of(loop, group, variable, how);
        made->writes_back = writer != NULL;
        made->delays_loads = writer && node_at(loop, writer->use.user)->op == IR_STORE && !loop->for_size &&
                             estimate(loop, ESTIMATE_DELAYED_LOADS) >= 1;
        return fminf(offset_instructions(loop, group, how->rest.constant), 1 + offset_instructions(loop, group, 0));
    }
    made->held = how->rest;
    if (how->rest.count && can_index(group, how->ratio))
        return estimate(loop, ESTIMATE_INDEX) * (float)group->readers.count;
    return 1 + scaling_instructions(loop, how->ratio) + offset_instructions(loop, group, 0);
}

static offer make_offer(const loop_state *loop, const reader_group *group, const induction_variable *variable,
                        int64_t ratio, bool reads_next) {
    uint32_t bits = ir_bits(group->value.type);
    offer made = {.how = {ratio, group->value.start, reads_next}};
    if (!linear_add(&made.how.rest, &variable->value.start, -ratio, bits) ||
        (reads_next && !linear_add(&made.how.rest, &group->value.step, -1, bits)))
        return (offer){.price = INFINITY};
    made.price = group->weight * (group->is_test ? price_test(loop, group, variable, &made)
                                                 : price_readers(loop, group, variable, &made));
    made.loads = has_load(loop, group);
    made.writes_back &= !made.loads || !made.delays_loads;
    /* Outside the loop, the invariant is computed where it is added. */
    if (!in_loop(loop, group->block) && made.held.count > 1)
        made.price += setup_price(loop, &made.held) / 2;
    return made;
}

static float whole_price(const loop_state *loop, const offer *each, const induction_variable *variable) {
    return each->price + (linear_is_zero(&each->held) ? 0 : setup_price(loop, &each->held)) -
           (each->writes_back ? writeback_saving(loop, variable) : 0);
}

offer best_offer(const loop_state *loop, const reader_group *group, const induction_variable *variable) {
    uint32_t bits = ir_bits(group->value.type);
    int64_t ratio =
        bits <= ir_bits(variable->value.type) ? linear_ratio(&group->value.step, &variable->value.step, bits) : 0;
    if (!ratio)
        return (offer){.price = INFINITY};
    offer before = make_offer(loop, group, variable, ratio, false);
    if (!dominates(loop, variable->block, group->block))
        return before;
    /* The old value outlives the increment only as a copy, unless the scheduler can put its reader first. */
    if (group->block != variable->block || group->first == IR_NONE || group->is_test)
        before.price += weight_of(loop, variable->block) *
                        (group->is_test && group->block == variable->block ? estimate(loop, ESTIMATE_COPY) : 1);
    offer after = make_offer(loop, group, variable, ratio, true);
    /* An early increment cannot also be the test that ends its block. */
    if (group->block == variable->block && group->is_address && !after.writes_back)
        after.price += group->weight * estimate(loop, ESTIMATE_EARLY_INCREMENT);
    return whole_price(loop, &after, variable) < whole_price(loop, &before, variable) ? after : before;
}
