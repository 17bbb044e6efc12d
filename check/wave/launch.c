/* Making up a work-group's arguments, memory and hardware inputs. */
#include "check/wave/wave.h"
#include "ir/eval_parts.h"
#include "ir/sample.h"
#include "llvm/host.h"

#include <llvm-c/Target.h>

enum { DISPATCH = 0x1000, QUEUE = 0x2000, KERNARG = 0x10000, BUFFERS = 0x20000000, BUFFER_SPACING = 0x1000000 };
enum { GROUP_SIZE_FIELD = 4, GRID_SIZE_FIELD = 12, IMPLICIT_WORDS = 16, BARE_ARGUMENT_OFFSET = 36 };
enum { IMPLICIT_SIZE_FIELD = 12, STACK_POINTER = 0x1000000 };

static uint32_t align_up(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static bool is_kernel(const launch *input) {
    return input->job->function->convention == CONVENTION_KERNEL;
}

static bool has_runtime(const select_job *job) {
    return amdgpu_has(job->selector->rules, job->features, "hsa");
}

void launch_find_inputs(const select_job *job, host_input *inputs) {
    static const char *const intrinsics[INPUT_COUNT] = {
        "llvm.amdgcn.dispatch.ptr",    "llvm.amdgcn.queue.ptr",      "llvm.amdgcn.kernarg.segment.ptr",
        "llvm.amdgcn.implicitarg.ptr", "llvm.amdgcn.workgroup.id.x", "llvm.amdgcn.workgroup.id.y",
        "llvm.amdgcn.workgroup.id.z",  "llvm.amdgcn.workitem.id.x",  "llvm.amdgcn.workitem.id.y",
        "llvm.amdgcn.workitem.id.z"};
    for (input_kind kind = has_runtime(job) ? INPUT_DISPATCH : INPUT_KERNARG; kind < INPUT_COUNT; kind++)
        inputs[kind] = host_find_input(job->system, intrinsics[kind]);
}

static random_source source_for(const launch *input, uint64_t first, uint64_t second) {
    return (random_source){random_next(&(random_source){input->seed ^ first << 32 ^ second})};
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

static uint64_t implicit_arguments(const launch *input) {
    return KERNARG + input->inputs[INPUT_IMPLICIT_ARGUMENTS].offset;
}

static uint64_t input_value(const launch *input, uint32_t item, input_kind kind) {
    random_source random = source_for(input, 0, kind);
    switch (kind) {
    case INPUT_DISPATCH: return DISPATCH;
    case INPUT_QUEUE: return QUEUE;
    case INPUT_KERNARG:
    case INPUT_IMPLICIT_ARGUMENTS: return KERNARG;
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

static uint64_t buffer_address(random_source *random, uint32_t index) {
    return ((uint64_t)random_below(random, 2) * UINT8_MAX << 32) + BUFFERS + (uint64_t)(index % 64) * BUFFER_SPACING;
}

/* Any other type is left as memory has it. */
static void put_kernel_argument(const launch *input, sparse_memory *memory, uint64_t address, LLVMTypeRef type,
                                uint32_t bits) {
    random_source random = source_for(input, address, 0);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMPointerTypeKind && bits <= 64) {
        put_number(memory, address, ir_int(bits), buffer_address(&random, (uint32_t)address / 4));
    } else if ((kind == LLVMIntegerTypeKind && bits <= 64) || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind) {
        ir_datum value =
            plausible(&random, kind == LLVMIntegerTypeKind ? ir_int(bits) : ir_float(bits), random_below(&random, 12));
        put(memory, address, &value, NULL);
    }
}

static void put_kernel_arguments(const launch *input, sparse_memory *memory) {
    LLVMValueRef kernel = host_describe((host_function *)input->job->system)->function;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    uint64_t start = KERNARG + (has_runtime(input->job) ? 0 : BARE_ARGUMENT_OFFSET);
    unsigned by_reference = LLVMGetEnumAttributeKindForName("byref", strlen("byref"));
    for (uint32_t i = 0, offset = 0; i < LLVMCountParams(kernel); i++) {
        LLVMAttributeRef object = LLVMGetEnumAttributeAtIndex(kernel, i + 1, by_reference);
        LLVMTypeRef type = object ? LLVMGetTypeAttributeValue(object) : LLVMTypeOf(LLVMGetParam(kernel, i));
        uint32_t stated = object ? (uint32_t)host_parameter_notes(kernel, i).alignment : 0;
        offset = align_up(offset, stated > 1 ? stated : LLVMABIAlignmentOfType(layout, type));
        put_kernel_argument(input, memory, start + offset, type, (uint32_t)LLVMSizeOfTypeInBits(layout, type));
        offset += (uint32_t)LLVMABISizeOfType(layout, type);
    }
}

group_memory *launch_memory(const launch *input) {
    group_memory *memory = ARENA_NEW(input->mem, group_memory);
    sparse_memory empty = {.mem = input->mem, .seed = input->seed};
    *memory = (group_memory){empty, empty, empty, ARENA_ARRAY(input->mem, sparse_memory, input->items)};
    memory->local.seed++;
    memory->global.tame = memory->local.tame = is_kernel(input) && input->seed % 2;
    for (uint32_t item = 0; item < input->items; item++)
        memory->private[item] = (sparse_memory){.mem = input->mem, .seed = input->seed + item + 2};
    const uint64_t sizes[] = {input->width, input->items / input->width, 1};
    for (uint64_t axis = 0; axis < COUNT_OF(sizes); axis++) {
        put_number(&memory->global, DISPATCH + GROUP_SIZE_FIELD + 2 * axis, IR_I16, sizes[axis]);
        put_number(&memory->global, DISPATCH + GRID_SIZE_FIELD + 4 * axis, IR_I32, 2 * sizes[axis]);
    }
    random_source random = source_for(input, 0, INPUT_COUNT);
    for (uint64_t word = 0; word < IMPLICIT_WORDS; word++)
        put_number(&memory->global, implicit_arguments(input) + 4 * word, IR_I32, random_below(&random, 4) == 0);
    /* Since version 5 of the code object, the group's size is among the implicit arguments too. */
    for (uint64_t axis = 0; axis < COUNT_OF(sizes); axis++)
        put_number(&memory->global, implicit_arguments(input) + IMPLICIT_SIZE_FIELD + 2 * axis, IR_I16, sizes[axis]);
    if (is_kernel(input))
        put_kernel_arguments(input, &memory->global);
    return memory;
}

static ir_datum keeping_promise(const ir_function *function, const ir_argument *argument, ir_datum value) {
    const ir_facts *promised = argument->value == IR_NONE ? NULL : promise_of(function, argument->value);
    if (!promised || ir_is_vector(value.type))
        return value;
    uint64_t bits = value.words[0];
    if (bits < promised->umin || bits > promised->umax)
        bits = promised->umin + (uint64_t)(bits % ((uint128)promised->umax - promised->umin + 1));
    if (promised->sign_bits > 1)
        bits = (uint64_t)ir_sign_extend(bits, ir_bits(value.type) + 1 - promised->sign_bits);
    return ir_datum_splat(value.type, ((bits & ~promised->zeros) | promised->ones) & ir_low_bits(ir_bits(value.type)));
}

/* False if the register holds no input from the hardware. */
static bool input_register(const launch *input, uint32_t item, uint32_t reg, uint64_t *value) {
    bool found = false;
    for (input_kind kind = 0; kind < INPUT_COUNT; kind++) {
        if (input->inputs[kind].reg != reg)
            continue;
        found = true;
        *value |= input_value(input, item, kind) << input->inputs[kind].shift;
    }
    return found;
}

/* Of a pointer in two registers, only the low word is chosen: each item gets a page of its own. */
ir_datum launch_parameter(const launch *input, uint32_t item, uint32_t index) {
    const ir_function *function = input->job->function;
    const ir_argument *parameter = &function->signature.arguments.items[index];
    uint64_t number = 0;
    if (input_register(input, item, parameter->reg, &number))
        return ir_datum_splat(parameter->type, number);
    item = parameter->attributes & IR_UNIFORM_REGISTER ? 0 : item;
    random_source random = source_for(input, index + 1, item);
    if (parameter->attributes & IR_POINTER)
        return ir_datum_splat(parameter->type, (uint32_t)buffer_address(&random, index) + ((uint64_t)item << 12));
    return keeping_promise(function, parameter, plausible(&random, parameter->type, random_below(&random, 2)));
}

/* The imported function has a lane's address. Without flat scratch the register counts the bytes of the whole wave. */
static uint32_t stack_pointer(const launch *input, const ir_function *function) {
    bool is_scaled =
        function == input->machine->ir && !amdgpu_has_flat_scratch(input->machine->rules, input->job->features);
    return STACK_POINTER * (is_scaled ? input->wave_size : 1);
}

ir_datum launch_result(const wave *run, uint32_t lane, const made_call *made, uint32_t index) {
    const ir_argument *result = &made->call->signature.results.items[index];
    if (!made->call->transfer.kind)
        return ir_datum_splat(result->type, stack_pointer(run->input, made->function));
    lane = result->attributes & IR_UNIFORM_REGISTER ? 0 : lane;
    random_source random = source_for(run->input, ~(uint64_t)run->events, (run->first_item + lane) << 16 | index);
    return keeping_promise(made->function, result, ir_sample_datum(&random, result->type));
}

void launch_show(const wave *run, uint32_t lane, uint32_t position, const open_value *value) {
    uint64_t address = (uint64_t)run->events << 32 | (uint64_t)(run->first_item + lane) << 16 | 8 * position;
    ir_datum unknown = value->unknown;
    unknown.words[0] |= ~(uint64_t)ir_low_bits(ir_size(unknown.type));
    put(&run->memory->shown, address, &value->bits, &unknown);
}
