/* Puts a block's instructions in order, last to first. It follows the input's order where it can, and never lets one
 * instruction spoil flags that another still has to read. */
#include "select/schedule/sched_graph.h"

typedef struct {
    block_selection *block;
    sched_graph graph;
    VEC(uint128) ready;  /* a max-heap of lateness, priority, class and instruction, in 32 bits each */
    index_vec blocked;   /* ready, but waiting for the live flags to be set */
    uint32_t *unready;   /* for each instruction, how many readers of its flags are not yet ready */
    index_vec *waiting;  /* for each instruction, the readers of its flags that wait for those */
    index_vec awaited;   /* the instructions whose readers have waited */
    uint32_t live_flags; /* the instruction whose flags are wanted below this point */
    uint32_t leaving;    /* the call that may leave the block, until it is placed */
    uint32_t done;
    bool may_reprice, repriced;
} scheduler;

/* A constant that a conditional move overwrites goes after the comparison, and can take an operand's register. */
static uint32_t priority(const sched_node *item) {
    if (item->is_destroyed && item->first_dependency == NO_SCHED_NODE)
        return UINT32_MAX;
    if (item->gives_flags)
        return UINT32_MAX - 1;
    return item->sinks || item->origin == IR_NONE ? UINT32_MAX - 2 : item->origin;
}

static void make_ready(scheduler *order, uint32_t index) {
    /* The parts of one value were made lowest first, which is the order in which llc merges their accesses. */
    const sched_node *item = &order->graph.sched_nodes.items[index];
    uint128 key = ((uint128)priority(item) << 32 | order->block->goals.items[item->goal].value) << 32 | index;
    key |= (uint128)item->is_late << 96;
    vec_push(order->block->mem, &order->ready, key);
    uint128 *heap = order->ready.items;
    uint32_t at = order->ready.count - 1;
    for (; at && heap[(at - 1) / 2] < key; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = key;
}

static void stop_waiting(scheduler *order, uint32_t setter) {
    order->unready[setter] = 0;
    while (order->waiting[setter].count)
        make_ready(order, vec_pop(&order->waiting[setter]));
}

/* The readers of one setting of the flags wait for each other, or it might have to be made twice. */
static void release(scheduler *order, uint32_t index) {
    uint32_t setter = order->graph.sched_nodes.items[index].flags_from;
    if (setter == NO_SCHED_NODE || !order->unready[setter]) {
        make_ready(order, index);
        return;
    }
    vec_push(order->block->mem, &order->waiting[setter], index);
    if (--order->unready[setter] == 0)
        stop_waiting(order, setter);
    else
        vec_push(order->block->mem, &order->awaited, setter);
}

static uint32_t take_ready(scheduler *order) {
    uint128 *heap = order->ready.items;
    uint128 top = heap[0];
    uint128 key = vec_pop(&order->ready);
    uint32_t at = 0;
    for (uint32_t child = 1; child < order->ready.count; at = child, child = 2 * at + 1) {
        if (child + 1 < order->ready.count && heap[child + 1] > heap[child])
            child++;
        if (heap[child] < key)
            break;
        heap[at] = heap[child];
    }
    heap[at] = key;
    return (uint32_t)top;
}

static bool outlives_block(const block_selection *block, const sched_node *item) {
    const candidate *chosen = chosen_candidate(block, item->goal);
    if (chosen->kind != CANDIDATE_ARRIVES)
        return false;
    const function_selection *function = block->function;
    uint32_t loop = block->ir->loop;
    return function->values[chosen->value].reg != VREG_NONE ||
           (loop != IR_NONE && !ir_loop_contains(function->ir, loop, function->ir->nodes.items[chosen->value].block));
}

static void pay_for_copy(scheduler *order, const sched_node *item) {
    block_selection *block = order->block;
    uint32_t choice = block->chosen.choices[item->goal];
    if (!order->may_reprice || block->candidates.items[choice].pays_for_copy)
        return;
    block->costed.nodes.items[choice].cost += block->function->unit_price;
    block->candidates.items[choice].pays_for_copy = order->repriced = true;
}

/* An instruction that overwrites an input needs a copy of it, if that input is wanted afterwards. */
static void price_copies(scheduler *order, const sched_node *item) {
    for (uint32_t i = item->first_dependency; i != NO_SCHED_NODE; i = order->graph.dependencies.items[i].next) {
        const dependency *on = &order->graph.dependencies.items[i];
        const sched_node *input = &order->graph.sched_nodes.items[on->sched_node];
        if (on->is_destroyed && (input->live & result_bit(on->output) || outlives_block(order->block, input)))
            pay_for_copy(order, item);
    }
}

static void append(scheduler *order, uint32_t index) {
    const sched_node *item = &order->graph.sched_nodes.items[index];
    bool flags_read = order->live_flags == index;
    /* What the other successors read must be there before the call. */
    if (order->leaving != NO_SCHED_NODE && !item->is_late)
        lower_refuse(order->block->function->lower, "flags that are live across a call that may leave its block");
    if (order->leaving == index)
        order->leaving = NO_SCHED_NODE;
    vec_push(order->block->mem, &order->block->schedule,
             (scheduled){item->goal, flags_read, order->live_flags == NO_SCHED_NODE});
    if (flags_read) {
        order->live_flags = NO_SCHED_NODE;
        while (order->blocked.count)
            make_ready(order, vec_pop(&order->blocked));
    }
    if (item->flags_from != NO_SCHED_NODE) {
        order->live_flags = item->flags_from;
        stop_waiting(order, item->flags_from);
    }
}

static void schedule(scheduler *order, uint32_t index) {
    sched_node *item = &order->graph.sched_nodes.items[index];
    append(order, index);
    price_copies(order, item);
    item->done = true;
    order->done++;
    for (uint32_t i = item->first_dependency; i != NO_SCHED_NODE; i = order->graph.dependencies.items[i].next) {
        const dependency *on = &order->graph.dependencies.items[i];
        sched_node *input = &order->graph.sched_nodes.items[on->sched_node];
        if (on->is_value)
            input->live |= result_bit(on->output);
        if (--input->users == 0)
            release(order, on->sched_node);
    }
}

static bool fits_live_flags(const scheduler *order, uint32_t index) {
    const sched_node *item = &order->graph.sched_nodes.items[index];
    if (order->live_flags == NO_SCHED_NODE || order->live_flags == index)
        return true;
    return !item->spoils_flags && (item->flags_from == NO_SCHED_NODE || item->flags_from == order->live_flags);
}

static void schedule_all(scheduler *order) {
    while (order->ready.count || order->blocked.count || order->awaited.count) {
        if (!order->ready.count && !order->blocked.count) {
            stop_waiting(order, vec_pop(&order->awaited));
            continue;
        }
        if (!order->ready.count) {
            /* Nothing can go between the flags and their readers so far: those get a second copy of their own. */
            append(order, order->live_flags);
            continue;
        }
        uint32_t index = take_ready(order);
        if (fits_live_flags(order, index))
            schedule(order, index);
        else
            vec_push(order->block->mem, &order->blocked, index);
    }
}

static bool ends_with_instruction(const block_selection *block) {
    return block->ir->ending == IR_END_BRANCH || block->ir->ending == IR_END_DISPATCH ||
           block_tail_call(block->function->ir, block->ir);
}

static void count_readers(scheduler *order) {
    order->unready = ARENA_ARRAY(order->block->mem, uint32_t, order->graph.sched_nodes.count);
    order->waiting = ARENA_ARRAY(order->block->mem, index_vec, order->graph.sched_nodes.count);
    vec_each (item, &order->graph.sched_nodes)
        if (item->flags_from != NO_SCHED_NODE)
            order->unready[item->flags_from]++;
}

static bool reads_arrival(const scheduler *order, const sched_node *item, ir_value value) {
    for (uint32_t i = item->first_dependency; i != NO_SCHED_NODE; i = order->graph.dependencies.items[i].next) {
        uint32_t input = order->graph.dependencies.items[i].sched_node;
        const candidate *chosen = chosen_candidate(order->block, order->graph.sched_nodes.items[input].goal);
        if (chosen->kind == CANDIDATE_ARRIVES && chosen->value == value)
            return true;
    }
    return false;
}

/* The next value of a phi takes its register, so a branch that still tests the current one needs a copy. */
static void price_late_test(scheduler *order, const sched_node *test) {
    block_selection *block = order->block;
    vec_each (root, &block->roots) {
        uint32_t update = producer_of(block, root->goal).goal;
        if (root->feeds != IR_NONE && update != test->goal && chosen_candidate(block, update)->kind == CANDIDATE_TILE &&
            reads_arrival(order, test, root->feeds))
            pay_for_copy(order, test);
    }
}

order_outcome block_order(block_selection *block, bool may_reprice) {
    scheduler order = {.block = block, .live_flags = NO_SCHED_NODE, .may_reprice = may_reprice};
    block->schedule.count = 0;
    if (!build_sched_graph(block, &order.graph))
        return ORDER_IMPOSSIBLE;
    order.leaving = mark_late_sched_nodes(block, &order.graph);
    count_readers(&order);
    uint32_t terminator = ends_with_instruction(block) ? order.graph.last : NO_SCHED_NODE;
    for (uint32_t index = 0; index < order.graph.sched_nodes.count; index++)
        if (order.graph.sched_nodes.items[index].users == 0 && index != terminator)
            release(&order, index);
    if (terminator != NO_SCHED_NODE)
        schedule(&order, terminator);
    schedule_all(&order);
    if (order.done < order.graph.sched_nodes.count) {
        forbid_cycle(block, &order.graph);
        return ORDER_IMPOSSIBLE;
    }
    uint32_t test = terminator == NO_SCHED_NODE ? NO_SCHED_NODE : order.graph.sched_nodes.items[terminator].flags_from;
    if (test != NO_SCHED_NODE)
        price_late_test(&order, &order.graph.sched_nodes.items[test]);
    return order.repriced ? ORDER_REPRICED : ORDER_DONE;
}
