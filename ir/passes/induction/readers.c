/* Finds what reads a loop's progressions, and groups the readers that one sum can serve. */
#include "ir/passes/induction/loop.h"

enum { MOST_DOMINATORS = 64 };

bool dominates(const loop_state *loop, uint32_t upper, uint32_t lower) {
    for (uint32_t steps = 0; lower > upper && steps < MOST_DOMINATORS; steps++)
        lower = block_at(loop, lower)->dominator;
    return lower == upper;
}

bool can_increment_in(const loop_state *loop, uint32_t block) {
    return block_at(loop, block)->loop == loop->header && block_at(loop, block)->ending != IR_END_CALL &&
           dominates(loop, block, loop->tail);
}

/* The rarest block on the way from the value to its reader, so that an inner loop does not compute it. */
static uint32_t site_of(const loop_state *loop, ir_use use) {
    uint32_t home = node_at(loop, *use.operand)->block;
    uint32_t best = use.block;
    uint32_t at = use.block;
    for (uint32_t steps = 0; at != home; steps++) {
        at = steps < MOST_DOMINATORS ? block_at(loop, at)->dominator : home;
        const ir_block *block = block_at(loop, at);
        if (block->loop != block_at(loop, best)->loop && block->frequency < block_at(loop, best)->frequency)
            best = at;
    }
    return best;
}

static ir_value position_of(const loop_state *loop, ir_use use, uint32_t site) {
    if (site == use.block && use.user != IR_NONE && node_at(loop, use.user)->op != IR_PHI)
        return use.user;
    return block_at(loop, site)->ending == IR_END_CALL ? block_at(loop, site)->state : IR_NONE;
}

static bool is_access(const ir_call *call) {
    return call->intrinsic && !call->pure;
}

static reader describe_reader(const loop_state *loop, ir_use use) {
    const ir_node *user = use.user == IR_NONE ? NULL : node_at(loop, use.user);
    const ir_addressing *addressing = loop->options->addressing;
    if (user && user->op == IR_CALL && is_access(&loop->edit.function->calls.items[user->entry]))
        return (reader){use, .modes = &addressing->structures};
    if (!user || (user->op != IR_LOAD && user->op != IR_STORE) || use.operand != &user->args[1])
        return (reader){use, .modes = NULL};
    ir_type type = user->op == IR_STORE ? node_at(loop, user->args[2])->type : user->type;
    return (reader){use, .modes = addressing->modes_of(type), .bytes = ir_size(type) / 8};
}

static reader_group *find_group(const loop_state *loop, const progression *value, uint32_t site) {
    vec_each (group, &loop->groups)
        if (!group->is_test && group->block == site && group->value.type == value->type &&
            linear_equal(&group->value.step, &value->step) && linear_same_terms(&group->value.start, &value->start))
            return group;
    return NULL;
}

static void add_reader(loop_state *loop, const progression *value, ir_use use) {
    arena *mem = loop->edit.function->mem;
    uint32_t site = site_of(loop, use);
    reader_group *group = find_group(loop, value, site);
    if (!group) {
        vec_push(mem, &loop->groups, (reader_group){*value, .block = site, .first = IR_NONE, .is_address = true});
        group = &vec_last(&loop->groups);
    }
    reader added = describe_reader(loop, use);
    added.offset =
        linear_wrap(value->start.constant, (int64_t)-(uint64_t)group->value.start.constant, ir_bits(value->type));
    ir_value position = position_of(loop, use, site);
    group->first = position < group->first ? position : group->first;
    group->is_address &= added.modes != NULL;
    group->value.basis = group->value.basis == value->basis ? value->basis : IR_NONE;
    vec_push(mem, &group->readers, added);
}

/* Whether the loop ends as soon as the node has the value `outcome`, and every iteration tests it. */
static bool ends_loop_on(const loop_state *loop, ir_value test, bool outcome) {
    uint32_t index = node_at(loop, test)->block;
    const ir_block *block = block_at(loop, index);
    return block->ending == IR_END_BRANCH && block->condition == test && can_increment_in(loop, index) &&
           !in_loop(loop, block->successors.items[!outcome].block);
}

static int128 ordered(int64_t number, uint32_t bits, bool is_signed) {
    return is_signed ? number : (int128)((uint64_t)number & ir_low_bits(bits));
}

/* With only constants in it, a comparison that ends the loop is a test for the first value that is past the bound. */
static bool as_equality(const loop_state *loop, const progression *value, ir_use use, reader_group *test,
                        linear *bound) {
    const ir_node *user = node_at(loop, use.user);
    uint32_t bits = ir_bits(value->type);
    bool is_signed = user->op == IR_SLT || user->op == IR_SLE;
    if (value->start.count || value->step.count || bound->count ||
        (!is_signed && user->op != IR_ULT && user->op != IR_ULE))
        return false;
    int128 step = value->step.constant;
    bool holds_at_end = (use.operand == &user->args[0]) == (step < 0);
    bool ends_at_bound = holds_at_end == (user->op == IR_SLE || user->op == IR_ULE);
    int128 start = ordered(value->start.constant, bits, is_signed);
    int128 distance = (ordered(bound->constant, bits, is_signed) - start) * (step < 0 ? -1 : 1) - ends_at_bound;
    int128 last = start + step * (distance / (step < 0 ? -step : step) + 1);
    bound->constant = linear_wrap((int64_t)last, 0, bits);
    test->test = holds_at_end ? IR_EQ : IR_NE;
    return distance >= 0 && ordered(bound->constant, bits, is_signed) == last &&
           ends_loop_on(loop, use.user, holds_at_end);
}

static bool add_test(loop_state *loop, const progression *value, ir_use use) {
    const ir_node *user = node_at(loop, use.user);
    reader_group test = {*value, .block = use.block, .first = use.user, .is_test = true, .test = user->op};
    linear bound;
    if (ir_typing_of(user->op) != TYPING_INT_TEST ||
        !invariant_form(loop, user->args[use.operand == &user->args[0]], &bound) ||
        (user->op != IR_EQ && user->op != IR_NE && !as_equality(loop, value, use, &test, &bound)) ||
        !linear_add(&test.value.start, &bound, -1, ir_bits(value->type)))
        return false;
    vec_push(loop->edit.function->mem, &test.readers, (reader){use, .modes = NULL});
    vec_push(loop->edit.function->mem, &loop->groups, test);
    return true;
}

static void add_use(loop_state *loop, ir_value value, ir_use use) {
    bool is_own = use.user != IR_NONE && block_at(loop, node_at(loop, use.user)->block)->loop == loop->header;
    if (*use.operand != value || (is_own && loop->progressions[use.user]))
        return;
    if (!is_own || !add_test(loop, loop->progressions[value], use))
        add_reader(loop, loop->progressions[value], use);
}

static void move_value(reader_group *group, int64_t offset) {
    uint32_t bits = ir_bits(group->value.type);
    group->value.start.constant = linear_wrap(group->value.start.constant, offset, bits);
    vec_each (each, &group->readers)
        each->offset = linear_wrap(each->offset, (int64_t)-(uint64_t)offset, bits);
}

/* A group's value is one that is needed in a register anyway, or else its lowest address. */
static void settle_value(reader_group *group) {
    const reader *best = group->readers.items;
    vec_each (each, &group->readers)
        if (!each->modes != !best->modes ? !each->modes : each->offset < best->offset)
            best = each;
    move_value(group, best->offset);
}

bool group_readers(loop_state *loop) {
    vec_each (index, &loop->blocks) {
        const ir_block *block = block_at(loop, *index);
        for (ir_value value = block->first; value < block->end; value++) {
            for (uint32_t i = 0; loop->progressions[value] && i < loop->uses[value].count; i++) {
                add_use(loop, value, loop->uses[value].items[i]);
                if (loop->groups.count > MAX_GROUPS)
                    return false;
            }
        }
    }
    vec_each (group, &loop->groups)
        settle_value(group);
    return true;
}
