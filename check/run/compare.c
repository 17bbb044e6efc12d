#include "check/run/compare.h"

#include "check/run/machine.h"
#include "check/run/reference.h"
#include "check/wave/compare.h"
#include "ir/sample.h"
#include "select/legalize/prepare.h"

#include <inttypes.h>

enum { POINTERS = 0x20000000, REGISTERS = 0x60000000, REGISTER_SPACING = 0x10000, MOST_EVENTS = 200 };

typedef VEC(open_value) value_vec;

typedef enum { EVENT_CALL, EVENT_RETURN, EVENT_TRAP } event_kind;

/* What the IR showed to the world at one point. Values are in the parts that registers pass. */
typedef struct {
    event_kind kind;
    uint64_t callee;
    value_vec passed, results;
    sparse_memory memory;
} event;

typedef struct {
    arena *mem;
    const machine_function *machine;
    const ir_function *reference;
    uint64_t seed;
    uint64_t own_slots, end_of_slots; /* the selector's own slots are between these addresses */
    uint64_t first_slot;
    value_vec parameters;
    VEC(event) events;
    uint32_t blocks; /* how many the IR ran */
    text *out;
} contest;

/* Pointers are aligned and close, so that accesses overlap. Other values are made to keep their promises. */
static ir_datum sample_argument(const contest *c, random_source *random, const ir_argument *argument) {
    ir_datum value = ir_sample_datum(random, ir_at_vscale(argument->type, CHECKED_VSCALE));
    if ((argument->attributes & IR_POINTER) && !ir_is_vector(argument->type) && random_below(random, 16))
        value =
            ir_datum_splat(argument->type, POINTERS + 16 * random_below(random, random_below(random, 2) ? 4 : 4096));
    const ir_facts *promised = argument->value == IR_NONE ? NULL : promise_of(c->reference, argument->value);
    for (uint32_t lane = 0; promised && ir_bits(value.type) <= 64 && lane < ir_lanes(value.type); lane++) {
        uint64_t bits = (uint64_t)ir_datum_lane(&value, lane);
        if (bits < promised->umin || bits > promised->umax)
            bits = promised->umin + (uint64_t)(bits % ((uint128)promised->umax - promised->umin + 1));
        if (promised->sign_bits > 1)
            bits = (uint64_t)ir_sign_extend(bits, ir_bits(value.type) + 1 - promised->sign_bits);
        ir_datum_set_lane(&value, lane, (bits & ~promised->zeros) | promised->ones);
    }
    return value;
}

/* Makes up what arrives in a function, or comes back from a call. */
static value_vec receive(contest *c, reference_thread *thread, const ir_arguments *arguments, uint64_t seed) {
    random_source random = {seed};
    value_vec parts = {0};
    vec_each (argument, arguments) {
        ir_datum bits = sample_argument(c, &random, argument);
        open_value value = {bits, {.type = bits.type}};
        if (argument->value != IR_NONE)
            reference_set(thread, argument->value, &value);
        vec_push(c->mem, &parts, value);
    }
    return parts;
}

static uint64_t hash_part(uint64_t hash, const ir_datum *part) {
    for (uint32_t at = 0; at < ir_size(part->type); at += 64)
        hash = random_next(&(random_source){hash ^ part->words[at / 64]});
    return hash;
}

static uint64_t callee_in(reference_thread *thread, const ir_function *function, const ir_call *call) {
    return call->callee == IR_NONE ? symbol_address(function, call->transfer.symbol)
                                   : reference_decide(thread, call->callee);
}

/* A call of a pure routine may move or vanish, so it is no event: its results are a hash of its arguments. */
static void call_pure(const contest *c, reference_thread *thread, const ir_call *call) {
    random_source hash = {callee_in(thread, c->reference, call)};
    bool known = true;
    vec_each (argument, &call->signature.arguments) {
        hash.state = hash_part(hash.state, &thread->values[argument->value].bits);
        known &= datum_is_zero(&thread->values[argument->value].unknown);
    }
    thread->undefined |= !known;
    vec_each (result, &call->signature.results) {
        ir_type type = ir_at_vscale(result->type, CHECKED_VSCALE);
        open_value value = {ir_sample_datum(&hash, type), {.type = type}};
        if (result->value != IR_NONE)
            thread->values[result->value] = value;
    }
}

static void change_memory(const contest *c, sparse_memory *memory, uint32_t events) {
    memory_renew(memory, c->seed + events, c->own_slots, c->end_of_slots);
}

static void call_out(contest *c, reference_thread *thread, const ir_call *call) {
    event made = {EVENT_CALL, callee_in(thread, c->reference, call), .memory = *thread->run.memory};
    if (thread->undefined)
        return;
    vec_each (argument, &call->signature.arguments)
        vec_push(c->mem, &made.passed, thread->values[argument->value]);
    made.results = receive(c, thread, &call->signature.results, c->seed ^ (c->events.count + 1ULL) << 32);
    vec_push(c->mem, &c->events, made);
    change_memory(c, thread->run.memory, c->events.count);
}

/* LLVM's lowering reads the stack pointer and its like. Each points to memory of its own, where arguments go. */
static ir_datum register_value(const ir_argument *read) {
    return ir_datum_splat(read->type, REGISTERS + read->reg % 4096 * REGISTER_SPACING);
}

static void read_registers(reference_thread *thread, const ir_call *call) {
    vec_each (read, &call->signature.results)
        if (read->value != IR_NONE)
            reference_set(thread, read->value, &(open_value){register_value(read), {.type = read->type}});
}

static void run_call(contest *c, reference_thread *thread, const ir_call *call) {
    if (!call->transfer.kind)
        read_registers(thread, call);
    else if (call->pure)
        call_pure(c, thread, call);
    else
        call_out(c, thread, call);
}

static void end_reference(contest *c, const reference_thread *thread, const ir_block *block) {
    event made = {thread->run.trapped ? EVENT_TRAP : EVENT_RETURN, .memory = *thread->run.memory};
    for (uint32_t i = 0; !thread->run.trapped && i < block->returned.count; i++)
        vec_push(c->mem, &made.passed, thread->values[block->returned.items[i]]);
    vec_push(c->mem, &c->events, made);
}

/* True if it ran to the end. */
static bool run_reference(contest *c, reference_thread *thread, uint32_t steps) {
    const ir_function *function = c->reference;
    for (uint32_t index = 0, taken = 0; taken < steps && c->events.count < MOST_EVENTS; c->blocks++) {
        const ir_block *block = &function->blocks.items[index];
        for (ir_value node = block->first; node < block->end && !thread->undefined && !thread->run.trapped;
             node++, taken++) {
            const ir_node *at = &function->nodes.items[node];
            if (at->op != IR_CALL)
                reference_execute(thread, node);
            else
                run_call(c, thread, &function->calls.items[at->entry]);
        }
        bool chooses = block->ending == IR_END_BRANCH || block->ending == IR_END_DISPATCH;
        if (!thread->undefined && (thread->run.trapped || block->ending == IR_END_RETURN)) {
            end_reference(c, thread, block);
            return true;
        }
        uint32_t next = block_successor(block, chooses ? reference_decide(thread, block->condition) : 0);
        if (thread->undefined || next == IR_NONE)
            break;
        reference_enter(thread, index, next);
        index = next;
    }
    return false;
}

static bool memory_agrees(const contest *c, const event *expected, const sparse_memory *actual) {
    const sparse_memory *sides[] = {&expected->memory, actual};
    uint64_t hidden = expected->kind == EVENT_CALL ? c->own_slots : c->first_slot;
    for (uint32_t side = 0; side < 2; side++)
        vec_each (written, &sides[side]->written) {
            memory_byte wanted = memory_read(&expected->memory, written->address);
            uint8_t found = memory_read(actual, written->address).value;
            if ((written->address >= hidden && written->address < c->end_of_slots) ||
                !((wanted.value ^ found) & ~wanted.unknown))
                continue;
            text_printf(c->out, "  the byte at %#" PRIx64 " should be %#x, but is %#x\n", written->address,
                        wanted.value, found);
            return false;
        }
    return true;
}

static bool values_agree(const contest *c, machine_thread *thread, const event *expected, const vreg *registers) {
    for (uint32_t i = 0; i < expected->passed.count; i++) {
        const open_value *wanted = &expected->passed.items[i];
        ir_datum found = machine_read(thread, registers[i], wanted->bits.type);
        for (uint32_t word = 0; word < COUNT_OF(found.words); word++) {
            if (!((found.words[word] ^ wanted->bits.words[word]) & ~wanted->unknown.words[word]))
                continue;
            text_printf(c->out, "  %s register %u should be ", expected->kind == EVENT_CALL ? "argument" : "result",
                        i + 1);
            ir_datum_print(&wanted->bits, c->out);
            text_printf(c->out, ", but %%%u is ", registers[i]);
            ir_datum_print(&found, c->out);
            text_putc(c->out, '\n');
            return false;
        }
    }
    return true;
}

/* The unknown bits of what arrives are junk. */
static void deliver(machine_thread *thread, const value_vec *parts, const vreg *registers) {
    for (uint32_t i = 0; i < parts->count; i++) {
        ir_datum value = parts->items[i].bits;
        for (uint32_t at = 0; at < ir_size(value.type); at += 64)
            value.words[at / 64] ^= random_next(&thread->junk) & parts->items[i].unknown.words[at / 64];
        if (registers[i] != VREG_NONE)
            machine_write(thread, registers[i], &value);
    }
}

static uint64_t callee_of(machine_thread *thread, const machine_call *call) {
    if (call->callee == VREG_NONE)
        return symbol_address(thread->function->ir, call->info->transfer.symbol);
    return machine_read(thread, call->callee, thread->function->registers.items[call->callee].type).words[0];
}

static void write_registers_read(machine_thread *thread, const machine_call *call) {
    for (uint32_t i = 0; i < call->info->signature.results.count; i++) {
        ir_datum value = register_value(&call->info->signature.results.items[i]);
        machine_write(thread, call->results[i], &value);
    }
}

static void call_pure_routine(machine_thread *thread, const machine_call *call) {
    random_source hash = {callee_of(thread, call)};
    for (uint32_t i = 0; i < call->info->signature.arguments.count; i++) {
        ir_datum part = machine_read(thread, call->arguments[i], call->info->signature.arguments.items[i].type);
        hash.state = hash_part(hash.state, &part);
    }
    for (uint32_t i = 0; i < call->info->signature.results.count; i++) {
        ir_datum part =
            ir_sample_datum(&hash, ir_at_vscale(call->info->signature.results.items[i].type, CHECKED_VSCALE));
        machine_write(thread, call->results[i], &part);
    }
}

/* Compares the next event, and counts it. */
static bool event_agrees(contest *c, machine_thread *thread, uint32_t *seen, event_kind kind, const machine_call *call,
                         const vreg *passed) {
    static const char *const verbs[] = {"call", "return", "trap"};
    const event *expected = &c->events.items[(*seen)++];
    if (expected->kind != kind)
        text_printf(c->out, "  it should %s, but would %s\n", verbs[expected->kind], verbs[kind]);
    else if (call && (expected->callee != callee_of(thread, call) ||
                      expected->passed.count != call->info->signature.arguments.count))
        text_puts(c->out, "  it calls the wrong function\n");
    else if (values_agree(c, thread, expected, passed) && memory_agrees(c, expected, thread->run.memory))
        return true;
    return false;
}

static bool call_agrees(contest *c, machine_thread *thread, uint32_t *seen, const machine_call *call) {
    thread->flags = VREG_NONE;
    if (!call->info->transfer.kind) {
        write_registers_read(thread, call);
        return true;
    }
    if (call->info->pure) {
        call_pure_routine(thread, call);
        return true;
    }
    if (!event_agrees(c, thread, seen, EVENT_CALL, call, call->arguments))
        return false;
    deliver(thread, &c->events.items[*seen - 1].results, call->results);
    change_memory(c, thread->run.memory, *seen);
    return true;
}

static bool machine_agrees(contest *c, machine_thread *thread, uint32_t *seen) {
    for (uint32_t index = 0, blocks = 0; index != IR_NONE && blocks <= c->blocks; blocks++) {
        const machine_block *block = &c->machine->blocks[index];
        vec_each (instruction, &block->instructions) {
            if (instruction->kind != MACHINE_CALL)
                machine_execute(thread, instruction);
            else if (!call_agrees(c, thread, seen, instruction->call))
                return false;
            if (thread->fault || *seen == c->events.count || (instruction->call && instruction->call->info->tail))
                return !thread->fault;
            if (thread->run.trapped)
                return event_agrees(c, thread, seen, EVENT_TRAP, NULL, NULL);
        }
        const ir_block *ir = &c->machine->ir->blocks.items[index];
        if (ir->ending == IR_END_RETURN)
            return event_agrees(c, thread, seen, EVENT_RETURN, NULL, block->returned) && !thread->fault;
        uint32_t next = block_successor(ir, thread->run.choice);
        if (next != IR_NONE)
            machine_enter(thread, index, next);
        index = next;
    }
    text_puts(c->out, "  it takes another path, and does not get there\n");
    return false;
}

static void describe_input(const contest *c, const reference_thread *thread, uint32_t calls, text *out) {
    const ir_arguments *parameters = &c->reference->signature.arguments;
    text_puts(out, "  with the arguments (");
    for (uint32_t i = 0; i < parameters->count; i++) {
        text_printf(out, "%s%s ", i ? ", " : "", ir_type_name(parameters->items[i].type).chars);
        if (parameters->items[i].value != IR_NONE)
            ir_datum_print(&thread->values[parameters->items[i].value].bits, out);
    }
    text_printf(out, "), after %u calls:\n", calls);
}

static void try_input(contest c, uint32_t steps, comparison *result, text *difference) {
    sparse_memory memories[2] = {{.mem = c.mem, .seed = c.seed}, {.mem = c.mem, .seed = c.seed}};
    reference_thread *reference = reference_thread_new(c.mem, c.machine->rules, c.reference, &memories[0]);
    c.parameters = receive(&c, reference, &c.reference->signature.arguments, c.seed);
    bool complete = run_reference(&c, reference, steps);
    if (!c.events.count)
        return;
    machine_thread *thread = machine_thread_new(c.mem, c.machine, &memories[1], ~c.seed);
    deliver(thread, &c.parameters, c.machine->parameters);
    c.out = &(text){.mem = c.mem};
    uint32_t seen = 0;
    if (machine_agrees(&c, thread, &seen)) {
        *(complete ? &result->complete : &result->partial) += 1;
        return;
    }
    describe_input(&c, reference, seen - (seen && c.out->length), difference);
    text_printf(difference, thread->fault ? "  %s\n" : "%s", thread->fault ? thread->fault : text_string(c.out));
}

/* Intrinsics have a meaning only once the function is prepared. */
static bool needs_preparing(const ir_function *function) {
    vec_each (call, &function->calls)
        if (call->intrinsic)
            return true;
    return false;
}

static const ir_function *with_fixed_types(arena *mem, const ir_function *function) {
    ir_function *copy = arena_copy(mem, function, sizeof *function);
    copy->nodes.items = arena_copy(mem, function->nodes.items, function->nodes.count * sizeof(ir_node));
    vec_each (node, &copy->nodes)
        node->type = ir_at_vscale(node->type, CHECKED_VSCALE);
    return copy;
}

comparison compare_function(arena *mem, const select_job *job, const machine_function *function,
                            const comparison_options *options) {
    comparison result = {0};
    const ir_function *sides[] = {job->imported ? job->imported : job->function, function->ir};
    for (uint32_t side = 0; side < 2; side++)
        vec_each (node, &sides[side]->nodes)
            if (ir_size(ir_at_vscale(node->type, CHECKED_VSCALE)) > IR_DATUM_BITS)
                return (comparison){.why_not = arena_printf(mem, "it has a value of more than %d bits", IR_DATUM_BITS)};
    vec_each (call, &function->ir->calls)
        if (call->transfer.kind && call->callee == IR_NONE && call->transfer.symbol == IR_NONE)
            return (comparison){.why_not = "it has inline assembly"};
    if (function->target->hooks->mark_divergence)
        return compare_work_groups(mem, job, function, options);
    const uint64_t *slots = address_map_new(mem, function->ir).slots;
    contest c = {.mem = arena_new(),
                 .machine = function,
                 .reference = with_fixed_types(mem, sides[needs_preparing(job->function)]),
                 .first_slot = slots[0],
                 .own_slots = slots[job->function->slots.count],
                 .end_of_slots = slots[function->ir->slots.count]};
    text difference = {.mem = mem};
    random_source seeds = {options->seed};
    for (uint32_t i = 0; i < options->inputs && !difference.length; i++, arena_reset(c.mem)) {
        c.seed = random_next(&seeds);
        try_input(c, options->steps, &result, &difference);
    }
    arena_free(c.mem);
    result.difference = difference.length ? text_string(&difference) : NULL;
    return result;
}
