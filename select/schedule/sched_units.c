/* What each selected instruction reads, writes and takes. */
#include "select/schedule/schedule.h"

enum { LARGEST_INDEX = 1 << 24 }; /* so far from wrapping that offsets compare as numbers */

typedef struct {
    const function_selection *function;
    footprint *footprints; /* for each of the function's accesses */
    vreg *feeds;           /* for each register, a phi that takes it, or VREG_NONE */
    bool *is_phi;
} sched_unit_maker;

static footprint footprint_of(const ir_function *ir, const ir_node *access) {
    const ir_node *nodes = ir->nodes.items;
    footprint found = {access->args[1], .index = IR_NONE};
    while (nodes[found.base].op == IR_ADD && nodes[nodes[found.base].args[1]].op == IR_CONST) {
        found.first += (int32_t)nodes[nodes[found.base].args[1]].constant;
        found.base = nodes[found.base].args[0];
    }
    if (nodes[found.base].op == IR_ADD) {
        found.index = nodes[found.base].args[1];
        found.base = nodes[found.base].args[0];
    }
    found.end = found.first + (ir_size(access->op == IR_LOAD ? access->type : nodes[access->args[2]].type) + 7) / 8;
    return found;
}

/* Rules may split or narrow an access, but it keeps its entry only while it stays inside the original. */
static footprint *find_footprints(const function_selection *function) {
    const ir_function *ir = function->ir;
    footprint *footprints = ARENA_ARRAY(function->mem, footprint, ir->accesses.count);
    vec_each (node, &ir->nodes) {
        if (node->op != IR_LOAD && node->op != IR_STORE)
            continue;
        ir_access access = {.bits = (uint64_t)ir->nodes.items[node->args[node->arity - 1]].constant};
        if (access.index == IR_UNNAMED_ACCESS)
            continue;
        footprint *known = &footprints[access.index];
        footprint found = footprint_of(ir, node);
        if (known->first != known->end) {
            found.base = known->base == found.base && known->index == found.index ? found.base : IR_NONE;
            found.first = known->first < found.first ? known->first : found.first;
            found.end = known->end > found.end ? known->end : found.end;
        }
        *known = found;
        known->largest_index = found.index == IR_NONE ? 0 : function->facts[found.index].umax;
        known->entry = &ir->accesses.items[access.index];
    }
    return footprints;
}

/* Notes each load and store in a meaning, which is only as deep as the target declares it. */
static void add_accesses(const sched_unit_maker *maker, const machine_tile *use, const term *meaning,
                         sched_unit *made) {
    if (meaning->kind != TERM_OPERATOR)
        return;
    for (uint32_t i = 0; i < meaning->arity; i++)
        add_accesses(maker, use, meaning->args[i], made);
    if (meaning->op != IR_LOAD && meaning->op != IR_STORE)
        return;
    const term *descriptor = meaning->args[meaning->arity - 1];
    ir_access access = {.bits = (uint64_t)use->bindings[descriptor->variable].number};
    made->is_barrier |= descriptor->kind != TERM_CONSTANT || !ir_access_is_plain(access);
    bool known = !made->accesses++ && access.index < maker->function->ir->accesses.count;
    made->touched = known ? maker->footprints[access.index] : (footprint){0};
}

static void add_timings(const sched_unit_maker *maker, const machine_tile *use, sched_unit *made) {
    const rule_env env = {use->bindings, maker->function->job->features};
    vec_each (cost, &use->tile->costs) {
        const timing_figures *figures = &maker->function->job->costs->timings[cost->timing];
        made->latency += (float)figures->latency * (cost->count ? (float)expr_eval(cost->count, &env) : 1);
        if (figures->throughput > made->throughput) {
            made->throughput = (float)figures->throughput;
            made->timing = cost->timing;
        }
    }
}

/* Operands nest only as deep as the target declares them. */
static void add_inputs(const sched_unit_maker *maker, const machine_tile *use, sched_unit *made) {
    const function_selection *function = maker->function;
    add_timings(maker, use, made);
    made->writes_flags |= use->tile->clobbers != 0;
    vec_each (input, &use->tile->inputs) {
        uint32_t value = use->bindings[*input].value;
        operand_class_kind kind =
            function->lower->rules->operand_classes.items[use->tile->variables.items[*input].operand_class].kind;
        made->reads_flags |= kind == OPERAND_CLASS_PHYSICAL;
        made->reads_memory |= kind == OPERAND_CLASS_STATE;
        if (kind == OPERAND_CLASS_COMPLEX)
            add_inputs(maker, &function->machine->operands.items[value], made);
        if (kind == OPERAND_CLASS_BANK)
            vec_push(function->mem, &made->reads, value);
        if (kind == OPERAND_CLASS_BANK && use->tile->destroys >> *input & 1)
            vec_push(function->mem, &made->overwrites, value);
    }
}

static void describe_tile(const sched_unit_maker *maker, const machine_tile *use, sched_unit *made) {
    const function_selection *function = maker->function;
    add_inputs(maker, use, made);
    vec_each (output, &use->tile->outputs) {
        add_accesses(maker, use, output->meaning, made);
        made->writes_flags |= output->operand_class == function->physical;
        made->writes_memory |= output->operand_class == STATE_OPERAND_CLASS;
        made->is_barrier |= output->operand_class == STATE_OPERAND_CLASS && output->meaning->op != IR_STORE;
        if (output->operand_class == STATE_OPERAND_CLASS || output->operand_class == function->physical)
            continue;
        vreg result = use->bindings[output->variable].value;
        vec_push(function->mem, &made->writes, result);
        if (maker->feeds[result] == VREG_NONE)
            continue;
        vec_push(function->mem, &made->overwrites, maker->feeds[result]);
        vec_each (name, &made->reads)
            if (maker->is_phi[*name])
                vec_push(function->mem, &made->overwrites, *name);
    }
}

static void describe_call(arena *mem, const machine_call *call, sched_unit *made) {
    if (call->callee != VREG_NONE)
        vec_push(mem, &made->reads, call->callee);
    for (uint32_t i = 0; i < call->info->signature.arguments.count; i++)
        vec_push(mem, &made->reads, call->arguments[i]);
    for (uint32_t i = 0; i < call->info->signature.results.count; i++)
        vec_push(mem, &made->writes, call->results[i]);
    made->is_barrier = true;
}

static void find_phis(sched_unit_maker *maker) {
    const function_selection *function = maker->function;
    size_t count = function->machine->registers.count;
    maker->feeds = memset(ARENA_ARRAY(function->mem, vreg, count), 0xff, count * sizeof(vreg));
    maker->is_phi = ARENA_ARRAY(function->mem, bool, count);
    for (uint32_t index = function->ir->blocks.count; index-- > 0;) {
        vec_each (phi, &function->machine->blocks[index].phis) {
            maker->is_phi[phi->result] = true;
            for (uint32_t i = 0; i < phi->phi->inputs.count; i++)
                if (phi->inputs[i] != VREG_NONE &&
                    (phi->phi->inputs.items[i].block >= index || maker->feeds[phi->inputs[i]] == VREG_NONE))
                    maker->feeds[phi->inputs[i]] = phi->result;
        }
    }
}

sched_unit **describe_sched_units(const function_selection *function) {
    sched_unit_maker maker = {function, .footprints = find_footprints(function)};
    find_phis(&maker);
    sched_unit **sched_units = ARENA_ARRAY(function->mem, sched_unit *, function->ir->blocks.count);
    for (uint32_t index = 0; index < function->ir->blocks.count; index++) {
        const machine_block *block = &function->machine->blocks[index];
        sched_unit *made = sched_units[index] = ARENA_ARRAY(function->mem, sched_unit, block->instructions.count);
        vec_each (instruction, &block->instructions) {
            if (instruction->call)
                describe_call(function->mem, instruction->call, made);
            else if (instruction->kind == MACHINE_TILE)
                describe_tile(&maker, &instruction->use, made);
            made++;
        }
    }
    return sched_units;
}

/* Whether `first` ends before `second` starts, whatever their indices are. */
static bool precedes(footprint first, footprint second) {
    return first.largest_index <= LARGEST_INDEX && second.largest_index <= LARGEST_INDEX &&
           first.end + (int64_t)first.largest_index <= second.first;
}

static bool are_apart(platform *system, footprint first, footprint second) {
    if (first.first == first.end || second.first == second.end)
        return false;
    if (first.base != IR_NONE && first.base == second.base && first.index == second.index)
        return first.end <= second.first || second.end <= first.first;
    if (first.base != IR_NONE && first.base == second.base && (precedes(first, second) || precedes(second, first)))
        return true;
    return !system->may_alias(system, first.entry, second.entry);
}

bool sched_units_conflict(platform *system, const sched_unit *first, const sched_unit *second) {
    if ((first->writes_flags && (second->reads_flags || second->writes_flags)) ||
        (first->reads_flags && second->writes_flags))
        return true;
    return first->reads_memory && second->reads_memory && (first->writes_memory || second->writes_memory) &&
           !are_apart(system, first->touched, second->touched);
}
