/* Making up a work-group's arguments, memory and hardware inputs. */
#include "check/wave/wave.h"
#include "ir/eval_parts.h"
#include "ir/sample.h"

enum { DISPATCH = 0x1000, QUEUE = 0x2000, KERNARG = 0x10000, BUFFERS = 0x20000000, BUFFER_SPACING = 0x1000000 };
enum { GROUP_SIZE_FIELD = 4, GRID_SIZE_FIELD = 12, IMPLICIT_WORDS = 16, ITEM_BITS = 10 };

static random_source source_for(const launch *input, uint64_t first, uint64_t second) {
    return (random_source){random_next(&(random_source){input->seed ^ first << 32 ^ second})};
}

static open_value known(ir_datum bits) {
    return (open_value){bits, {.type = bits.type}};
}

/* A kernel's sizes and counts are mostly small, or its lanes would all leave at the first test, or never finish. */
static ir_datum plausible(random_source *random, ir_type type, bool tame) {
    ir_datum value = ir_sample_datum(random, type);
    for (uint32_t lane = 0; tame && lane < ir_lanes(type); lane++) {
        uint128 small = 1 + random_below(random, random_below(random, 2) ? 4 : 24);
        uint128 number = small;
        if (ir_is_float(type))
            (void)ir_eval_lane(IR_UITOFP, ir_lane_type(type), IR_I32, &small, &number);
        ir_datum_set_lane(&value, lane, number & ir_low_bits(ir_bits(type)));
    }
    return value;
}

open_value launch_argument(const launch *input, uint32_t item, uint32_t index) {
    const ir_argument *argument = &input->job->function->signature.arguments.items[index];
    bool shared = input->plan->is_kernel || argument->attributes & IR_INREG;
    random_source random = source_for(input, index + 1, shared ? 0 : item);
    if (input->plan->is_kernel && argument->attributes & IR_BYREF)
        return known(ir_datum_splat(argument->type, KERNARG + input->plan->explicit_offset + argument->start));
    if (argument->attributes & IR_POINTER) {
        uint64_t high = ir_bits(argument->type) == 64 ? (uint64_t)random_below(&random, 2) * UINT32_MAX << 8 : 0;
        return known(ir_datum_splat(argument->type, high + BUFFERS + (uint64_t)index * BUFFER_SPACING +
                                                        (shared ? 0 : (uint64_t)item << 12)));
    }
    return known(plausible(&random, argument->type, random_below(&random, input->plan->is_kernel ? 12 : 2)));
}

uint64_t launch_input(const launch *input, uint32_t item, input_kind kind) {
    random_source random = source_for(input, 0, kind);
    switch (kind) {
    case INPUT_DISPATCH: return DISPATCH;
    case INPUT_QUEUE: return QUEUE;
    case INPUT_KERNARG: return KERNARG;
    case INPUT_IMPLICIT_ARGUMENTS: return KERNARG + input->plan->implicit_offset;
    case INPUT_ITEM_X: return item % input->width;
    case INPUT_ITEM_Y: return item / input->width;
    case INPUT_ITEM_Z: return 0;
    default: return random_below(&random, 4) == 0;
    }
}

static void put(sparse_memory *memory, uint64_t address, const ir_datum *value, const ir_datum *unknown) {
    ir_datum at = ir_datum_splat(IR_I64, address);
    ir_datum bytes = *value;
    bytes.type = ir_int(align_up(ir_size(value->type), 8));
    memory_store(memory, &at, &bytes, unknown);
}

static void put_number(sparse_memory *memory, uint64_t address, ir_type type, uint64_t number) {
    ir_datum value = ir_datum_splat(type, number);
    put(memory, address, &value, NULL);
}

group_memory *launch_memory(const launch *input) {
    group_memory *memory = ARENA_NEW(input->mem, group_memory);
    sparse_memory empty = {.mem = input->mem, .seed = input->seed};
    *memory = (group_memory){empty, empty, empty, ARENA_ARRAY(input->mem, sparse_memory, input->items)};
    memory->local.seed++;
    memory->global.tame = memory->local.tame = input->plan->is_kernel && input->seed % 2;
    for (uint32_t item = 0; item < input->items; item++)
        memory->private[item] = (sparse_memory){.mem = input->mem, .seed = input->seed + item + 2};
    const uint64_t sizes[] = {input->width, input->items / input->width, 1};
    for (uint64_t axis = 0; axis < COUNT_OF(sizes); axis++) {
        put_number(&memory->global, DISPATCH + GROUP_SIZE_FIELD + 2 * axis, IR_I16, sizes[axis]);
        put_number(&memory->global, DISPATCH + GRID_SIZE_FIELD + 4 * axis, IR_I32, 2 * sizes[axis]);
    }
    random_source random = source_for(input, 0, INPUT_COUNT);
    for (uint64_t word = 0; word < IMPLICIT_WORDS; word++)
        put_number(&memory->global, KERNARG + input->plan->implicit_offset + 4 * word, IR_I32,
                   random_below(&random, 4) == 0);
    const ir_arguments *arguments = &input->job->function->signature.arguments;
    for (uint32_t i = 0; input->plan->is_kernel && i < arguments->count; i++) {
        open_value value = launch_argument(input, 0, i);
        if (!(arguments->items[i].attributes & IR_BYREF))
            put(&memory->global,
                KERNARG + input->plan->explicit_offset + arguments->items[i].start + arguments->items[i].offset,
                &value.bits, NULL);
    }
    return memory;
}

static open_value widened(open_value value, const ir_argument *part) {
    ir_type from = value.bits.type;
    if (from == IR_F16 && part->type == IR_F32) {
        (void)ir_eval(IR_FPEXT, IR_F32, &value.bits, &value.bits);
        return (open_value){value.bits, ir_datum_splat(IR_F32, datum_is_zero(&value.unknown) ? 0 : UINT32_MAX)};
    }
    uint128 upper = ir_low_bits(ir_size(part->type)) & ~ir_low_bits(ir_size(from));
    uint128 bits = value.bits.words[0];
    uint128 unknown = value.unknown.words[0];
    if (part->attributes & IR_SIGNEXT && bits >> (ir_size(from) - 1))
        bits |= upper;
    if (unknown || !(part->attributes & (IR_SIGNEXT | IR_ZEROEXT)))
        unknown |= upper;
    return (open_value){{part->type, {(uint64_t)bits}}, {part->type, {(uint64_t)unknown}}};
}

void launch_split(const launch *input, const open_value *value, const ir_arguments *parts, open_values *made) {
    ir_type type = value->bits.type;
    for (uint32_t at = 0; at < ir_size(type);) {
        const ir_argument *part = &parts->items[made->count];
        uint32_t left_in_lane = ir_bits(type) - at % ir_bits(type);
        ir_type piece = ir_is_vector(part->type) || left_in_lane >= 32 ? part->type
                        : left_in_lane == ir_bits(type)                ? ir_lane_type(type)
                                                                       : ir_int(left_in_lane);
        open_value sliced = {ir_datum_slice(&value->bits, at, piece), ir_datum_slice(&value->unknown, at, piece)};
        vec_push(input->mem, made, widened(sliced, part));
        at += ir_size(piece);
    }
}

static uint64_t input_register(const launch *input, uint32_t item, uint32_t parameter) {
    uint64_t value = 0;
    for (input_kind kind = 0; kind < INPUT_COUNT; kind++) {
        bool shares = kind >= INPUT_ITEM_X && input->plan->packed_items;
        if (input->plan->inputs[kind].parameter == parameter)
            value |= launch_input(input, item, kind) << (shares ? ITEM_BITS * (kind - INPUT_ITEM_X) : 0);
    }
    return value;
}

open_values launch_parameters(const launch *input, uint32_t item) {
    const ir_arguments *parts = &input->machine->ir->signature.arguments;
    open_values made = {0};
    for (uint32_t i = 0; !input->plan->is_kernel && i < input->job->function->signature.arguments.count; i++) {
        open_value value = launch_argument(input, item, i);
        launch_split(input, &value, parts, &made);
    }
    while (made.count < parts->count)
        vec_push(input->mem, &made,
                 known(ir_datum_splat(parts->items[made.count].type, input_register(input, item, made.count))));
    return made;
}

const ir_call *launch_imported_call(const launch *input, const ir_function *function, const ir_call *call) {
    if (function == input->job->function)
        return call;
    const ir_call *imported = input->job->function->calls.items;
    for (ptrdiff_t before = call - function->calls.items; imported->intrinsic || before--;)
        imported++;
    return imported;
}

open_value launch_result(const wave *run, uint32_t lane, const ir_call *imported, uint32_t index) {
    random_source random = source_for(run->input, ~(uint64_t)run->events, (run->first_item + lane) << 16 | index);
    return known(ir_sample_datum(&random, imported->signature.results.items[index].type));
}

open_values launch_call_results(const wave *run, uint32_t lane, const machine_call *call) {
    const ir_function *ir = run->input->machine->ir;
    const ir_call *imported = launch_imported_call(run->input, ir, &ir->calls.items[ir->nodes.items[call->node].entry]);
    open_values results = {0};
    for (uint32_t i = 0; i < imported->signature.results.count; i++) {
        open_value value = launch_result(run, lane, imported, i);
        launch_split(run->input, &value, &call->signature->results, &results);
    }
    return results;
}

void launch_show(const wave *run, uint32_t lane, const open_values *parts) {
    uint64_t address = (uint64_t)run->events << 32 | (uint64_t)(run->first_item + lane) << 16;
    for (uint64_t i = 0; i < parts->count; i++) {
        ir_datum unknown = parts->items[i].unknown;
        unknown.words[0] |= ~(uint64_t)ir_low_bits(ir_size(unknown.type));
        put(&run->memory->shown, address + 4 * i, &parts->items[i].bits, &unknown);
    }
}
