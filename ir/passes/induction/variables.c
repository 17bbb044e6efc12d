/* The variables that a loop might have, besides those of the input. */
#include "ir/passes/induction/loop.h"

enum { MOST_PAIRED = 16 };

static const reader *access_below(const loop_state *loop, const reader_group *group, const reader *upper) {
    vec_each (each, &group->readers)
        if (each->bytes == upper->bytes && (uint64_t)each->offset + each->bytes == (uint64_t)upper->offset &&
            node_at(loop, each->use.user)->op == node_at(loop, upper->use.user)->op)
            return each;
    return NULL;
}

const reader *last_access(const reader_group *group) {
    const reader *last = NULL;
    vec_each (each, &group->readers)
        if (each->modes && (!last || each->use.user > last->use.user))
            last = each;
    return last;
}

/* Neighbours pair from the bottom up, and a pair has the address of its lower half. */
int64_t writeback_offset(const loop_state *loop, const reader_group *group) {
    const reader *last = last_access(group);
    if (!last)
        return 0;
    bool may_pair = last->bytes >= loop->options->paired_bytes && group->readers.count <= MOST_PAIRED;
    bool is_upper = false;
    for (const reader *below = last; may_pair && (below = access_below(loop, group, below));)
        is_upper = !is_upper;
    return is_upper ? access_below(loop, group, last)->offset : last->offset;
}

static void propose(loop_state *loop, progression value, uint32_t block) {
    block = can_increment_in(loop, block) ? block : loop->tail;
    vec_each (known, &loop->variables)
        if (known->block == block && known->value.type == value.type &&
            linear_equal(&known->value.start, &value.start) && linear_equal(&known->value.step, &value.step))
            return;
    if (loop->variables.count < MAX_VARIABLES)
        vec_push(loop->edit.function->mem, &loop->variables,
                 (induction_variable){value, block, IR_NONE, IR_NONE, false});
}

/* One that has the value after its increment. */
static void propose_ahead(loop_state *loop, progression value, uint32_t block) {
    if (can_increment_in(loop, block) && linear_add(&value.start, &value.step, -1, ir_bits(value.type)))
        propose(loop, value, block);
}

/* Counters that end at zero, from below and from above. */
static void propose_for_test(loop_state *loop, const reader_group *test) {
    progression negated = {.type = test->value.type, .basis = test->value.basis};
    linear_add(&negated.start, &test->value.start, -1, ir_bits(negated.type));
    linear_add(&negated.step, &test->value.step, -1, ir_bits(negated.type));
    bool descends = test->value.step.constant < 0;
    propose_ahead(loop, descends ? test->value : negated, test->block);
    propose_ahead(loop, descends ? negated : test->value, test->block);
}

static void propose_for_readers(loop_state *loop, const reader_group *group) {
    progression last = group->value;
    last.start.constant = linear_wrap(last.start.constant, writeback_offset(loop, group), ir_bits(last.type));
    propose(loop, group->value, loop->tail);
    if (last_access(group))
        propose(loop, last, group->block);
    propose_ahead(loop, group->value, group->block);
}

void propose_variables(loop_state *loop) {
    vec_each (group, &loop->groups) {
        if (group->is_test)
            propose_for_test(loop, group);
        else if (in_loop(loop, group->block))
            propose_for_readers(loop, group);
        else
            propose(loop, group->value, loop->tail);
    }
    /* An offset that several addresses can share as their index. */
    vec_each (group, &loop->groups)
        if (group->is_address)
            propose(loop, (progression){.step = group->value.step, .type = group->value.type, .basis = IR_NONE},
                    loop->tail);
}
