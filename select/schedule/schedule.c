/* A list scheduler. An instruction moves ahead of the selected order only to fill a wait, and only if the instructions
 * that it passes would still find registers. */
#include "select/schedule/schedule.h"

enum { POOLS = 2, LOOKAHEAD = 48, SMALLEST_BLOCK = 24, SMALLEST_HOT_BLOCK = 3, UNSEEN_REGISTERS = 2 };
static const float ISSUE_TIME = 0.5F;
static const float LEAST_HOT_FREQUENCY = 0.15F;

typedef struct {
    uint32_t block;     /* that defines it */
    uint32_t uses_left; /* in the whole function, less those already scheduled in the current block */
    uint32_t loop;      /* plus 1: the last loop that it was found to occupy throughout */
    uint32_t region;    /* that the next three describe */
    sched_unit_set readers;
    uint32_t reads;  /* in the region */
    uint32_t writer; /* plus 1 */
    uint8_t pool, size;
} register_state;

typedef struct {
    int used[POOLS];
} pressure;

typedef struct {
    function_selection *function;
    sched_unit **sched_units;
    register_state *registers;
    pressure *resident;    /* for each loop's header: the registers that are taken throughout the loop */
    float *unit_free;      /* for each timing class */
    uint32_t accumulating; /* the timing class of float multiply-adds */
    uint32_t block, region;
    pressure live;

    const sched_unit *region_sched_units;
    sched_unit_set left, before[REGION_SIZE];
    float height[REGION_SIZE], done_at[REGION_SIZE], clock;
} scheduler;

static sched_unit_set bit(uint32_t index) {
    return (sched_unit_set)1 << index;
}

static uint32_t lowest(sched_unit_set set) {
    return (uint32_t)((uint64_t)set ? __builtin_ctzll((uint64_t)set) : 64 + __builtin_ctzll((uint64_t)(set >> 64)));
}

static void add_register(pressure *sum, const register_state *state, int sign) {
    sum->used[state->pool] += sign * state->size;
}

static void count_block(scheduler *order, uint32_t index) {
    const machine_block *block = &order->function->machine->blocks[index];
    vec_each (phi, &block->phis) {
        order->registers[phi->result].block = index;
        for (uint32_t i = 0; i < phi->phi->inputs.count; i++)
            if (phi->inputs[i] != VREG_NONE)
                order->registers[phi->inputs[i]].uses_left++;
    }
    for (uint32_t at = 0; at < block->instructions.count; at++) {
        vec_each (name, &order->sched_units[index][at].reads)
            order->registers[*name].uses_left++;
        vec_each (name, &order->sched_units[index][at].writes)
            order->registers[*name].block = index;
    }
    for (uint32_t i = 0; block->returned && i < order->function->ir->blocks.items[index].returned.count; i++)
        order->registers[block->returned[i]].uses_left++;
}

static bool is_from_outside(const scheduler *order, const register_state *state, uint32_t loop) {
    return loop != IR_NONE && !ir_loop_contains(order->function->ir, loop, state->block);
}

static void find_residents(scheduler *order, uint32_t index) {
    uint32_t loop = order->function->ir->blocks.items[index].loop;
    for (uint32_t at = 0; loop != IR_NONE && at < order->function->machine->blocks[index].instructions.count; at++) {
        vec_each (name, &order->sched_units[index][at].reads) {
            register_state *state = &order->registers[*name];
            if (state->loop != loop + 1 && is_from_outside(order, state, loop)) {
                state->loop = loop + 1;
                add_register(&order->resident[loop], state, 1);
            }
        }
    }
}

static bool outlives_region(const scheduler *order, const register_state *state) {
    return state->uses_left > state->reads ||
           is_from_outside(order, state, order->function->ir->blocks.items[order->block].loop);
}

static register_state *in_region(scheduler *order, vreg name) {
    register_state *state = &order->registers[name];
    if (state->region != order->region) {
        state->region = order->region;
        state->readers = state->reads = state->writer = 0;
    }
    return state;
}

static void find_dependencies(scheduler *order, uint32_t index, sched_unit_set *ordered) {
    const sched_unit *item = &order->region_sched_units[index];
    sched_unit_set before = 0;
    vec_each (name, &item->overwrites)
        before |= in_region(order, *name)->readers;
    vec_each (name, &item->reads) {
        register_state *state = in_region(order, *name);
        before |= state->writer ? bit(state->writer - 1) : 0;
        state->readers |= bit(index);
        state->reads++;
    }
    vec_each (name, &item->writes)
        in_region(order, *name)->writer = index + 1;
    if (item->reads_flags || item->writes_flags || item->reads_memory) {
        for (sched_unit_set rest = *ordered; rest; rest &= rest - 1)
            if (sched_units_conflict(order->function->job->system, &order->region_sched_units[lowest(rest)], item))
                before |= bit(lowest(rest));
        *ordered |= bit(index);
    }
    order->before[index] = before;
}

/* The height of a unit is the time from its start to the end of the longest chain that waits for it. */
static void start_region(scheduler *order, const sched_unit *sched_units, uint32_t count) {
    order->region++;
    order->region_sched_units = sched_units;
    order->left = count < REGION_SIZE ? bit(count) - 1 : ~(sched_unit_set)0;
    sched_unit_set ordered = 0;
    for (uint32_t index = 0; index < count; index++) {
        find_dependencies(order, index, &ordered);
        order->height[index] = sched_units[index].latency;
    }
    for (uint32_t index = count; index-- > 0;) {
        for (sched_unit_set rest = order->before[index]; rest; rest &= rest - 1) {
            float through = order->height[index] + sched_units[lowest(rest)].latency;
            if (through > order->height[lowest(rest)])
                order->height[lowest(rest)] = through;
        }
    }
}

/* How a unit changes the pressure if it runs while the units in `later` have not. */
static pressure change_by(const scheduler *order, uint32_t index, sched_unit_set later) {
    const sched_unit *item = &order->region_sched_units[index];
    pressure change = {0};
    vec_each (name, &item->writes)
        add_register(&change, &order->registers[*name], order->registers[*name].uses_left > 0);
    vec_each (name, &item->reads) {
        const register_state *state = &order->registers[*name];
        bool repeated = name > item->reads.items && name[-1] == *name;
        if (!(state->readers & later) && !repeated && !outlives_region(order, state))
            add_register(&change, state, -1);
    }
    return change;
}

static float start_time(const scheduler *order, uint32_t index) {
    const sched_unit *item = &order->region_sched_units[index];
    float start = order->clock > order->unit_free[item->timing] ? order->clock : order->unit_free[item->timing];
    vec_each (name, &item->reads) {
        uint32_t writer = order->registers[*name].writer;
        if (writer && order->done_at[writer - 1] > start)
            start = order->done_at[writer - 1];
    }
    return start;
}

/* Where general registers already overflow, even a move that needs no more of them makes for more spills. */
static bool finds_registers(const scheduler *order, pressure peak, pressure change) {
    const uint8_t *limits = order->function->limits.scheduled_registers;
    for (uint32_t pool = 0; pool < POOLS; pool++)
        if (change.used[pool] >= (pool ? 1 : 0) && peak.used[pool] + change.used[pool] > limits[pool])
            return false;
    return true;
}

/* The unit that can start first; of several, the one that the most waits for. */
static uint32_t choose(const scheduler *order) {
    uint32_t best = lowest(order->left);
    float best_start = start_time(order, best);
    pressure live = order->live;
    pressure peak = live;
    sched_unit_set rest = order->left;
    for (uint32_t seen = 0; rest && seen < LOOKAHEAD; seen++) {
        uint32_t index = lowest(rest);
        rest &= rest - 1;
        if (seen && !(order->before[index] & order->left)) {
            float start = start_time(order, index);
            bool better = start < best_start || (start == best_start && order->height[index] > order->height[best]);
            if (better && finds_registers(order, peak, change_by(order, index, order->left & ~bit(index)))) {
                best = index;
                best_start = start;
            }
        }
        pressure change = change_by(order, index, rest);
        for (uint32_t pool = 0; pool < POOLS; pool++) {
            live.used[pool] += change.used[pool];
            peak.used[pool] = live.used[pool] > peak.used[pool] ? live.used[pool] : peak.used[pool];
        }
    }
    return best;
}

static void issue(scheduler *order, uint32_t index) {
    const sched_unit *item = &order->region_sched_units[index];
    float start = start_time(order, index);
    order->clock = start + ISSUE_TIME;
    order->unit_free[item->timing] = start + item->throughput;
    order->done_at[index] = start + item->latency;
    order->left &= ~bit(index);
    pressure change = change_by(order, index, order->left);
    for (uint32_t pool = 0; pool < POOLS; pool++)
        order->live.used[pool] += change.used[pool];
    vec_each (name, &item->reads) {
        order->registers[*name].uses_left--;
        order->registers[*name].reads--;
    }
}

static bool has_float_register(const scheduler *order, const sched_unit *item) {
    const index_vec *names = item->writes.count ? &item->writes : &item->reads;
    vec_each (name, names)
        if (order->registers[*name].pool)
            return true;
    return false;
}

static void move_within(uint8_t *sequence, uint32_t from, uint32_t to) {
    uint8_t moved = sequence[from];
    for (; from < to; from++)
        sequence[from] = sequence[from + 1];
    for (; from > to; from--)
        sequence[from] = sequence[from - 1];
    sequence[to] = moved;
}

/* Whether the access at `from` can go to `to`, past those in between. */
static bool can_fill(const scheduler *order, const uint8_t *sequence, uint32_t from, uint32_t to) {
    const sched_unit *item = &order->region_sched_units[sequence[from]];
    if (!item->accesses || !has_float_register(order, item))
        return false;
    for (uint32_t at = from < to ? from + 1 : to; at <= (from < to ? to : from - 1); at++)
        if (order->before[sequence[at]] & bit(sequence[from]) || order->before[sequence[from]] & bit(sequence[at]))
            return false;
    return true;
}

static bool stalls_after(const scheduler *order, const sched_unit *first, const sched_unit *next) {
    if (first->timing != order->accumulating || next->accesses || !has_float_register(order, next))
        return false;
    bool waits = next->timing != order->accumulating;
    vec_each (name, &next->reads)
        waits |= *name == first->writes.items[0];
    return waits;
}

/* llc splits a float multiply-add that float arithmetic follows at once, so a nearby float access goes between. */
static void space_accumulations(const scheduler *order, uint8_t *sequence, uint32_t count) {
    enum { REACH = 4 };
    const sched_unit *sched_units = order->region_sched_units;
    for (uint32_t at = 0; at + 1 < count; at++) {
        for (uint32_t far = 1;
             far <= REACH && stalls_after(order, &sched_units[sequence[at]], &sched_units[sequence[at + 1]]); far++) {
            if (at + 1 + far < count && can_fill(order, sequence, at + 1 + far, at + 1)) {
                move_within(sequence, at + 1 + far, at + 1);
            } else if (far <= at && can_fill(order, sequence, at - far, at) &&
                       (far == at || sched_units[sequence[at - far - 1]].timing != order->accumulating)) {
                move_within(sequence, at - far, at);
                break;
            }
        }
    }
}

static void schedule_region(scheduler *order, uint32_t first, uint32_t count) {
    machine_instruction *instructions = order->function->machine->blocks[order->block].instructions.items + first;
    machine_instruction selected[REGION_SIZE];
    sched_unit *sched_units = order->sched_units[order->block] + first;
    sched_unit described[REGION_SIZE];
    memcpy(described, sched_units, count * sizeof *sched_units);
    memcpy(selected, instructions, count * sizeof *instructions);
    start_region(order, described, count);
    uint8_t sequence[REGION_SIZE];
    for (uint32_t at = 0; at < count; at++) {
        sequence[at] = (uint8_t)choose(order);
        issue(order, sequence[at]);
    }
    space_accumulations(order, sequence, count);
    for (uint32_t at = 0; at < count; at++) {
        instructions[at] = selected[sequence[at]];
        sched_units[at] = described[sequence[at]];
    }
}

/* What is live on entry: the loop's residents, and whatever else the block reads from others. */
static void start_block(scheduler *order, uint32_t index) {
    uint32_t loop = order->function->ir->blocks.items[index].loop;
    const machine_block *block = &order->function->machine->blocks[index];
    order->block = index;
    order->live = loop == IR_NONE ? (pressure){0} : order->resident[loop];
    order->region++;
    for (uint32_t at = 0; at < block->instructions.count; at++) {
        vec_each (name, &order->sched_units[index][at].reads) {
            register_state *state = &order->registers[*name];
            if (state->region != order->region && !is_from_outside(order, state, loop))
                add_register(&order->live, state, 1);
            state->region = order->region;
        }
        vec_each (name, &order->sched_units[index][at].writes)
            order->registers[*name].region = order->region;
    }
    if (order->function->ir->blocks.count > 1)
        order->live.used[0] += UNSEEN_REGISTERS;
}

static bool is_simple_load(const sched_unit *item) {
    return item->accesses == 1 && !item->writes_memory && !item->is_barrier && !item->writes_flags &&
           !item->reads_flags && item->reads.count == 1 && item->writes.count == 1;
}

static uint32_t end_of_loads(const sched_unit *sched_units, uint32_t first, uint32_t count) {
    uint32_t end = first;
    while (end < count && is_simple_load(&sched_units[end]) &&
           sched_units[end].reads.items[0] == sched_units[first].reads.items[0])
        end++;
    return end;
}

static void move_ahead(const scheduler *order, uint32_t index, uint32_t from, uint32_t to) {
    machine_instruction *instructions = order->function->machine->blocks[index].instructions.items;
    machine_instruction moved = instructions[from];
    sched_unit described = order->sched_units[index][from];
    memmove(instructions + to + 1, instructions + to, (from - to) * sizeof moved);
    memmove(order->sched_units[index] + to + 1, order->sched_units[index] + to, (from - to) * sizeof described);
    instructions[to] = moved;
    order->sched_units[index][to] = described;
}

/* Of two runs of loads, the one that is the last use of its pointer goes first, and leaves a register to the other. */
static void free_pointers_first(const scheduler *order, uint32_t index) {
    const sched_unit *sched_units = order->sched_units[index];
    uint32_t count = order->function->machine->blocks[index].instructions.count;
    for (uint32_t first = 0, end; first<count; first = end> first ? end : first + 1) {
        uint32_t middle = end_of_loads(sched_units, first, count);
        end = end_of_loads(sched_units, middle, count);
        bool swaps = end > middle + 1 && middle > first &&
                     order->registers[sched_units[first].reads.items[0]].uses_left > middle - first &&
                     order->registers[sched_units[middle].reads.items[0]].uses_left == end - middle;
        for (uint32_t at = first; swaps && at < middle; at++)
            swaps = sched_units[at].writes.items[0] != sched_units[middle].reads.items[0];
        for (uint32_t at = middle; swaps && at < end; at++)
            move_ahead(order, index, at, first + at - middle);
    }
}

/* In the selected order a short function needs the fewest moves, and llc merges the most tails of rare blocks. */
static uint32_t smallest_scheduled(const ir_function *ir, uint32_t index) {
    const ir_block *block = &ir->blocks.items[index];
    bool is_hot = block->loop != IR_NONE || (ir->blocks.count > 1 && block->frequency >= LEAST_HOT_FREQUENCY);
    return is_hot ? SMALLEST_HOT_BLOCK : SMALLEST_BLOCK;
}

static void schedule_block(scheduler *order, uint32_t index) {
    const sched_unit *sched_units = order->sched_units[index];
    uint32_t count = order->function->machine->blocks[index].instructions.count;
    if (order->function->job->features & FEATURE_OPTSIZE || count < smallest_scheduled(order->function->ir, index)) {
        free_pointers_first(order, index);
        return;
    }
    start_block(order, index);
    for (uint32_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && end - first < REGION_SIZE; end++)
            if (sched_units[first].is_barrier || sched_units[end].is_barrier)
                break;
        schedule_region(order, first, end - first);
    }
    for (uint32_t at = 0; at < count; at++)
        vec_each (name, &sched_units[at].reads)
            order->registers[*name].uses_left++;
}

void schedule_function(function_selection *function) {
    const machine_function *machine = function->machine;
    uint32_t blocks = function->ir->blocks.count;
    scheduler order = {function,
                       describe_sched_units(function),
                       ARENA_ARRAY(function->mem, register_state, machine->registers.count),
                       ARENA_ARRAY(function->mem, pressure, blocks),
                       .unit_free = ARENA_ARRAY(function->mem, float, machine->rules->timings.count),
                       .accumulating = rule_set_timing(machine->rules, "float-multiply-add")};
    for (vreg name = 0; name < machine->registers.count; name++) {
        order.registers[name].pool = machine->registers.items[name].operand_class != function->general;
        order.registers[name].size = ir_size(machine->registers.items[name].type) > 64 ? 2 : 1;
    }
    for (uint32_t index = 0; index < blocks; index++)
        count_block(&order, index);
    for (uint32_t index = 0; index < blocks; index++)
        find_residents(&order, index);
    for (uint32_t index = 0; index < blocks; index++)
        schedule_block(&order, index);
}
