/* The inputs that the hardware gives a kernel and that calls hand on. llc sets a kernel descriptor's enable bits from
 * the function's attributes, so the registers here follow the same attributes. */
#include "targets/amdgpu/internal.h"

#include <stdlib.h>

enum { ITEM_BITS = 10, MAX_GROUP_SIZE = 1024, PADDED_REGISTERS = 16, BARE_ARGUMENT_OFFSET = 36, CALLEE_ITEMS = 31 };

static const struct {
    const char *field;     /* of argumentInfo in Machine IR */
    const char *intrinsic; /* after "llvm.amdgcn." */
    const char *absent;    /* the attribute that says that nothing reads it */
    uint32_t registers;
    uint32_t in_callee;
} kinds[INPUT_COUNT] = {
    {"privateSegmentBuffer", NULL, NULL, 4, 0},
    {"dispatchPtr", "dispatch.ptr", "amdgpu-no-dispatch-ptr", 2, 4},
    {"queuePtr", "queue.ptr", "amdgpu-no-queue-ptr", 2, 6},
    {"kernargSegmentPtr", "kernarg.segment.ptr", NULL, 2, IR_NONE},
    {"dispatchID", "dispatch.id", "amdgpu-no-dispatch-id", 2, 10},
    {"flatScratchInit", NULL, "amdgpu-no-flat-scratch-init", 2, IR_NONE},
    {"workGroupIDX", "workgroup.id.x", "amdgpu-no-workgroup-id-x", 1, 12},
    {"workGroupIDY", "workgroup.id.y", "amdgpu-no-workgroup-id-y", 1, 13},
    {"workGroupIDZ", "workgroup.id.z", "amdgpu-no-workgroup-id-z", 1, 14},
    {"privateSegmentWaveByteOffset", NULL, NULL, 1, IR_NONE},
    {"implicitArgPtr", "implicitarg.ptr", "amdgpu-no-implicitarg-ptr", 2, 8},
    {"LDSKernelId", "lds.kernel.id", "amdgpu-no-lds-kernel-id", 1, 15},
    {"workItemIDX", "workitem.id.x", "amdgpu-no-workitem-id-x", 1, IR_NONE},
    {"workItemIDY", "workitem.id.y", "amdgpu-no-workitem-id-y", 1, IR_NONE},
    {"workItemIDZ", "workitem.id.z", "amdgpu-no-workitem-id-z", 1, IR_NONE},
};

uint32_t amdgpu_callee_register(input_kind kind) {
    return kinds[kind].in_callee;
}

uint32_t amdgpu_input_registers(input_kind kind) {
    return kinds[kind].registers;
}

const char *amdgpu_input_field(input_kind kind) {
    return kinds[kind].field;
}

const char *amdgpu_register_name(arena *mem, char file, uint32_t first, uint32_t count) {
    text name = {.mem = mem};
    for (uint32_t i = 0; i < count; i++)
        text_printf(&name, "%c%cgpr%u", i ? '_' : '$', file, first + i);
    return text_string(&name);
}

/* One of the numbers in an attribute such as "1,256". */
static uint32_t listed_number(const ir_function *function, const char *key, uint32_t position, uint32_t otherwise) {
    const char *list = ir_function_attribute(function, key);
    for (; list && position; position--) {
        list = strchr(list, ',');
        list += list != NULL;
    }
    return list ? (uint32_t)strtoul(list, NULL, 10) : otherwise;
}

static uint32_t largest_item(const ir_function *function, input_kind kind) {
    uint32_t flat = listed_number(function, "amdgpu-flat-work-group-size", 1, MAX_GROUP_SIZE);
    uint32_t size = listed_number(function, "reqd_work_group_size", kind - INPUT_ITEM_X, flat);
    return size && size <= MAX_GROUP_SIZE ? size - 1 : MAX_GROUP_SIZE - 1;
}

static bool lists(const ir_attribute *attributes, uint32_t count, const char *key) {
    for (uint32_t i = 0; key && i < count; i++)
        if (!strcmp(attributes[i].key, key))
            return true;
    return false;
}

static bool is_declined(const ir_attribute *attributes, uint32_t count, input_kind kind) {
    static const char *const clusters[] = {"amdgpu-no-cluster-id-x", "amdgpu-no-cluster-id-y",
                                           "amdgpu-no-cluster-id-z"};
    return lists(attributes, count, kinds[kind].absent) &&
           (kind < INPUT_GROUP_X || kind > INPUT_GROUP_Z || lists(attributes, count, clusters[kind - INPUT_GROUP_X]));
}

static bool is_wanted(const ir_function *function, input_kind kind) {
    return !is_declined(function->attributes.items, function->attributes.count, kind) &&
           (kind <= INPUT_ITEM_X || largest_item(function, kind) > 0);
}

bool amdgpu_callee_wants(const ir_call *call, input_kind kind) {
    return !is_declined(call->attributes.items, call->attributes.count, kind);
}

static bool kernel_gets(const lowering *lower, input_kind kind) {
    const ir_function *function = lower->in;
    bool hsa = lower_has_feature(lower, "hsa");
    bool sets_up_scratch = !lower_has_feature(lower, "gfx11");
    switch (kind) {
    case INPUT_SCRATCH_BUFFER: return hsa && sets_up_scratch;
    case INPUT_WAVE_OFFSET: return sets_up_scratch;
    case INPUT_FLAT_SCRATCH:
        return hsa && sets_up_scratch && lower_has_feature(lower, "gfx7") && is_wanted(function, kind);
    case INPUT_KERNARG:
        return function->signature.arguments.count ||
               (is_wanted(function, INPUT_IMPLICIT_ARGUMENTS) &&
                listed_number(function, "amdgpu-implicitarg-num-bytes", 0, 1) != 0);
    case INPUT_GROUP_X:
    case INPUT_ITEM_X: return true;
    case INPUT_ITEM_Y: return is_wanted(function, kind) || is_wanted(function, INPUT_ITEM_Z);
    default: return is_wanted(function, kind);
    }
}

static uint32_t place_kernel_inputs(const lowering *lower, amdgpu_function *plan, input_kind first, input_kind last,
                                    uint32_t next) {
    for (input_kind kind = first; kind <= last; kind++) {
        if (!kernel_gets(lower, kind))
            continue;
        plan->inputs[kind].reg = amdgpu_register_name(lower->mem, 's', next, kinds[kind].registers);
        next += kinds[kind].registers;
    }
    return next;
}

static void plan_kernel(const lowering *lower, amdgpu_function *plan) {
    bool hsa = lower_has_feature(lower, "hsa");
    plan->user_registers = place_kernel_inputs(lower, plan, INPUT_SCRATCH_BUFFER, INPUT_FLAT_SCRATCH, 0);
    /* Some processors start a wave wrongly unless sixteen registers are initialised. */
    if (lower_has_feature(lower, "user-sgpr-init16-bug"))
        plan->padding =
            PADDED_REGISTERS - place_kernel_inputs(lower, plan, INPUT_GROUP_X, INPUT_GROUP_Z, plan->user_registers);
    place_kernel_inputs(lower, plan, INPUT_GROUP_X, INPUT_WAVE_OFFSET, plan->user_registers + plan->padding);
    plan->packed_items = lower_has_feature(lower, "gfx11");
    for (input_kind kind = INPUT_ITEM_X; kind <= INPUT_ITEM_Z; kind++)
        if (kernel_gets(lower, kind))
            plan->inputs[kind].reg =
                amdgpu_register_name(lower->mem, 'v', plan->packed_items ? 0 : kind - INPUT_ITEM_X, 1);
    plan->explicit_offset = hsa ? 0 : BARE_ARGUMENT_OFFSET;
    plan->implicit_offset = plan->explicit_offset + align_up(lower->in->signature.size, hsa ? 8 : 4);
}

void amdgpu_plan_inputs(const lowering *lower, amdgpu_function *plan) {
    plan->is_kernel = lower->in->signature.convention == CONVENTION_KERNEL;
    for (input_kind kind = INPUT_ITEM_X; kind <= INPUT_ITEM_Z; kind++)
        plan->largest_items[kind - INPUT_ITEM_X] = largest_item(lower->in, kind);
    if (plan->is_kernel) {
        plan_kernel(lower, plan);
        return;
    }
    plan->packed_items = true;
    for (input_kind kind = 0; kind < INPUT_COUNT; kind++) {
        if (kind >= INPUT_ITEM_X && is_wanted(lower->in, kind))
            plan->inputs[kind].reg = amdgpu_register_name(lower->mem, 'v', CALLEE_ITEMS, 1);
        else if (kinds[kind].in_callee != IR_NONE && is_wanted(lower->in, kind))
            plan->inputs[kind].reg =
                amdgpu_register_name(lower->mem, 's', kinds[kind].in_callee, kinds[kind].registers);
    }
}

input_kind amdgpu_input_read_by(const char *intrinsic) {
    static const char prefix[] = "llvm.amdgcn.";
    if (!intrinsic || strncmp(intrinsic, prefix, strlen(prefix)) != 0)
        return INPUT_COUNT;
    input_kind kind = 0;
    while (kind < INPUT_COUNT && !(kinds[kind].intrinsic && !strcmp(intrinsic + strlen(prefix), kinds[kind].intrinsic)))
        kind++;
    return kind;
}

/* A bit for each input that the code reads. A call hands on all of them. */
static uint32_t inputs_read(const lowering *lower) {
    uint32_t read = 0;
    vec_each (call, &lower->in->calls)
        read |= call->intrinsic ? 1U << amdgpu_input_read_by(call->intrinsic) : UINT32_MAX;
    return read & 1U << INPUT_IMPLICIT_ARGUMENTS ? read | 1U << INPUT_KERNARG : read;
}

static void promise_at_most(lowering *lower, ir_value value, uint64_t largest) {
    ir_facts facts = ir_facts_unknown(IR_I32);
    facts.umax = largest;
    ir_facts_tighten(&facts, IR_I32);
    vec_push(lower->mem, &lower->out->promises, (ir_promise){.value = value, .facts = facts});
}

/* Whether a work-item id has its register to itself. */
static bool stands_alone(const amdgpu_function *plan) {
    return !plan->packed_items || (plan->is_kernel && !plan->inputs[INPUT_ITEM_Y].reg);
}

static void add_input(lowering *lower, amdgpu_function *plan, input_kind kind) {
    function_input *input = &plan->inputs[kind];
    bool is_item = kind >= INPUT_ITEM_X;
    input->parameter = lower->out->signature.arguments.count;
    ir_value value = lower_add_parameter(lower, ir_int(32 * kinds[kind].registers),
                                         (argument_location){input->reg, .place = is_item ? BANK_VECTOR : BANK_SCALAR});
    vec_last(&lower->out->signature.arguments).attributes = is_item ? 0 : IR_INREG;
    if (is_item && stands_alone(plan))
        promise_at_most(lower, value, largest_item(lower->in, kind));
}

ir_value amdgpu_lower_entry(lowering *lower, ir_value state) {
    amdgpu_function *plan = lower->target_data;
    uint32_t read = inputs_read(lower);
    uint32_t packed = IR_NONE;
    for (input_kind kind = 0; kind < INPUT_COUNT; kind++) {
        function_input *input = &plan->inputs[kind];
        bool shares = kind >= INPUT_ITEM_X && plan->packed_items;
        input->parameter = shares && input->reg ? packed : IR_NONE;
        if (input->reg && kinds[kind].intrinsic && read >> kind & 1 && input->parameter == IR_NONE)
            add_input(lower, plan, kind);
        packed = shares && input->reg ? input->parameter : packed;
    }
    return state;
}

static ir_value item_id(lowering *lower, ir_value holder, input_kind kind) {
    if (stands_alone(lower->target_data))
        return holder;
    uint32_t shift = ITEM_BITS * (kind - INPUT_ITEM_X);
    uint32_t bits = 32 - (uint32_t)__builtin_clz(largest_item(lower->in, kind));
    if (shift)
        holder = LOWER(lower, IR_LSHR, IR_I32, holder, lower_constant(lower, IR_I32, shift));
    return LOWER(lower, IR_AND, IR_I32, holder, lower_constant(lower, IR_I32, ir_low_bits(bits)));
}

intrinsic_outcome amdgpu_lower_intrinsic(lowering *lower, const ir_call *call,
                                         ir_value *state, // NOLINT(readability-non-const-parameter): a hook
                                         ir_value *results) {
    (void)state;
    const amdgpu_function *plan = lower->target_data;
    input_kind kind = amdgpu_input_read_by(call->intrinsic);
    if (kind == INPUT_COUNT)
        return INTRINSIC_UNKNOWN;
    if (kind >= INPUT_ITEM_X && largest_item(lower->in, kind) == 0) {
        results[0] = lower_constant(lower, IR_I32, 0);
        return INTRINSIC_LOWERED;
    }
    bool follows_arguments = kind == INPUT_IMPLICIT_ARGUMENTS && plan->is_kernel;
    uint32_t parameter = plan->inputs[follows_arguments ? INPUT_KERNARG : kind].parameter;
    if (parameter == IR_NONE)
        return INTRINSIC_REFUSED;
    ir_value holder = lower->out->signature.arguments.items[parameter].value;
    results[0] = kind >= INPUT_ITEM_X ? item_id(lower, holder, kind)
                                      : lower_offset(lower, holder, follows_arguments ? plan->implicit_offset : 0);
    return INTRINSIC_LOWERED;
}
