/* Parameters, calls and returns. */
#include "llvm/import/importer.h"

static uint16_t sign_bits_of(int128 value, uint32_t width) {
    uint64_t magnitude = (uint64_t)(value < 0 ? ~value : value);
    return (uint16_t)(magnitude ? width - 64 + (uint32_t)__builtin_clzll(magnitude) : width);
}

static void add_range(ir_facts *facts, value_range range, uint32_t width) {
    uint64_t last = (range.high - 1) & (uint64_t)ir_low_bits(width);
    if (range.low <= last) {
        facts->umin = range.low;
        facts->umax = last;
    }
    int128 smin = ir_sign_extend(range.low, width);
    int128 smax = ir_sign_extend(last, width);
    if (smin <= smax)
        facts->sign_bits = sign_bits_of(~smin > smax ? smin : smax, width);
}

void import_promise(importer *im, ir_value value, const value_notes *notes) {
    ir_type type = type_of(im, value);
    bool has_range = notes->range.low != notes->range.high;
    if (!notes->noundef || (!has_range && notes->alignment <= 1) || !ir_is_int(type) || ir_bits(type) > 64)
        return;
    ir_facts promised = ir_facts_unknown(type);
    if (has_range)
        add_range(&promised, notes->range, ir_bits(type));
    if (notes->alignment > 1)
        promised.zeros |= (notes->alignment - 1) & (uint64_t)ir_low_bits(ir_bits(type));
    ir_promise promise = {value, ir_facts_unknown(type)};
    ir_facts_strengthen(&promise.facts, &promised, type);
    vec_push(im->mem, &im->function->promises, promise);
}

static void bind_parameter(importer *im, LLVMValueRef parameter, uint32_t position, ir_value *values) {
    const shape *parts = import_shape(im, LLVMTypeOf(parameter));
    value_notes notes = host_parameter_notes(im->source->function, position);
    binding *bound = pointer_map_get(&im->known, parameter);
    bound->readable = notes.dereferenceable;
    bound->parts = !parts->count || *values != IR_NONE ? values : NULL;
    if (parts->count != 1 || !bound->parts)
        return;
    import_promise(im, *values, &notes);
    const ir_node *low = node_of(im, node_of(im, *values)->op == IR_PAIR ? node_of(im, *values)->args[0] : *values);
    if (low->op == IR_PARAMETER && parts->items[0].is_pointer)
        im->function->signature.arguments.items[low->entry].attributes |= IR_POINTER;
    if (node_of(im, *values)->op == IR_PARAMETER) {
        im->function->signature.arguments.items[node_of(im, *values)->entry].position = (uint16_t)(position + 1);
    }
}

void import_parameters(importer *im) {
    LLVMValueRef function = im->source->function;
    import_shape(im, LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    uint32_t count = 0;
    for (LLVMValueRef each = LLVMGetFirstParam(function); each; each = LLVMGetNextParam(each))
        count += import_shape(im, LLVMTypeOf(each))->count;
    ir_value *values = ARENA_ARRAY(im->scratch, ir_value, count + 1);
    ir_builder at = import_builder(im);
    import_resume(im, &at, host_lower_entry(im->host, &at, values, &im->result_address, im->why_not));
    uint32_t position = 0;
    for (LLVMValueRef each = LLVMGetFirstParam(function); each; each = LLVMGetNextParam(each)) {
        bind_parameter(im, each, position++, values);
        values += import_shape(im, LLVMTypeOf(each))->count;
    }
}

/* The parts of the first `count` operands, in order. */
static index_vec operand_parts(importer *im, LLVMValueRef instruction, unsigned count) {
    index_vec values = {0};
    for (unsigned position = 0; position < count; position++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, position);
        const ir_value *parts = import_binding(im, operand)->parts;
        for (uint32_t i = 0, end = import_shape(im, LLVMTypeOf(operand))->count; i < end; i++)
            vec_push(im->scratch, &values, parts[i]);
    }
    return values;
}

static void note_result(importer *im, LLVMValueRef call, bool is_defined) {
    value_notes notes = host_result_notes(call);
    binding *bound = &im->bindings[im->instruction];
    bound->readable = notes.dereferenceable;
    notes.noundef |= is_defined;
    /* A callee that returns its argument gives back an earlier value, of which nothing is promised. */
    if (import_shape(im, LLVMTypeOf(call))->count == 1 && node_of(im, bound->parts[0])->source == im->instruction)
        import_promise(im, bound->parts[0], &notes);
}

/* A call that must check the stack protector first cannot be a jump. */
static void lower_call(importer *im, call_request *request) {
    ir_builder at = import_builder(im);
    request->may_jump = !im->checks_guard;
    import_resume(im, &at, host_lower_call(im->host, &at, request, im->why_not));
    im->has_jumped = request->may_jump;
}

static void import_assembly(importer *im, LLVMValueRef call) {
    import_check_fixed_size(im, LLVMTypeOf(call));
    for (unsigned position = 0; position < LLVMGetNumArgOperands(call); position++)
        import_check_fixed_size(im, LLVMTypeOf(LLVMGetOperand(call, position)));
    index_vec arguments = operand_parts(im, call, LLVMGetNumArgOperands(call));
    ir_value *results = import_results(im, import_shape(im, LLVMTypeOf(call))->count);
    ir_builder at = import_builder(im);
    import_resume(im, &at, host_lower_assembly(im->host, &at, call, arguments.items, results, im->why_not));
}

static void import_assembly_landing(importer *im, LLVMValueRef call) {
    ir_value *results = import_results(im, import_shape(im, LLVMTypeOf(call))->count);
    ir_builder at = import_builder(im);
    import_resume(im, &at, host_lower_assembly_landing(im->host, &at, call, results, im->why_not));
}

static void import_function_call(importer *im, LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee)) {
        import_assembly(im, call);
        return;
    }
    if (im->checks_guard && LLVMIsACallInst(call) && LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail)
        import_refuse(im, "a musttail call behind a stack protector");
    index_vec arguments = operand_parts(im, call, LLVMGetNumArgOperands(call));
    call_request request = {call, .callee = LLVMIsAGlobalValue(callee) ? IR_NONE : value_of(im, callee),
                            .arguments = arguments.items, .argument_count = arguments.count,
                            .results = import_results(im, import_shape(im, LLVMTypeOf(call))->count)};
    lower_call(im, &request);
    if (!im->has_jumped && LLVMGetFirstUse(call))
        note_result(im, call, false);
}

void import_leaving_call(importer *im, LLVMValueRef instruction) {
    if (host_intrinsic_name(LLVMGetCalledValue(instruction)))
        import_refuse(im, "an intrinsic that may leave its block");
    import_function_call(im, instruction);
    ir_call *own = &vec_last(&im->function->calls);
    while (!own->transfer.kind)
        own--;
    own->leaves = true;
}

void import_landing_pad(importer *im, LLVMValueRef instruction) {
    ir_value *results = import_results(im, import_shape(im, LLVMTypeOf(instruction))->count);
    ir_builder at = import_builder(im);
    import_resume(im, &at, host_lower_landing_pad(im->host, &at, instruction, results, im->why_not));
}

void import_routine(importer *im, const char *name, const ir_value *arguments, uint32_t count) {
    lower_call(im,
               &(call_request){instruction_at(im, im->instruction), name, IR_NONE, arguments, .argument_count = count});
}

void import_lowered(importer *im, LLVMValueRef instruction) {
    bool is_call = LLVMIsACallInst(instruction) != NULL;
    index_vec operands = operand_parts(im, instruction, is_call ? LLVMGetNumArgOperands(instruction) : 1);
    uint32_t count = import_shape(im, LLVMTypeOf(instruction))->count;
    ir_builder at = import_builder(im);
    import_resume(
        im, &at,
        host_lower_instruction(im->host, &at, instruction, operands.items, import_results(im, count), im->why_not));
    if (is_call && count)
        note_result(im, instruction, true);
}

static ir_arguments passing(importer *im, const ir_value *values, uint32_t count) {
    ir_arguments arguments = {0};
    for (uint32_t i = 0; i < count; i++)
        vec_push(im->mem, &arguments, (ir_argument){.value = values[i], .type = type_of(im, values[i])});
    return arguments;
}

/* A pure one hangs from the start of the block, outside the chain of states. */
static void emit_intrinsic(importer *im, const ir_call *call) {
    ir_builder at = import_builder(im);
    at.state = call->pure ? im->start : im->state;
    ir_build_call(&at, call);
    im->state = call->pure ? im->state : at.state;
}

/* Of the metadata of constrained floating point, rules need only a comparison's predicate. */
static void add_constraint(importer *im, ir_call *call, LLVMValueRef metadata) {
    static const char prefix[] = "llvm.experimental.constrained.";
    static const char *const predicates[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                             "uno",   "ueq", "ugt", "uge", "ult", "ule", "une"};
    unsigned length = 0;
    const char *word = LLVMGetMDString(metadata, &length);
    if (!word || strncmp(call->intrinsic, prefix, strlen(prefix)) != 0)
        import_refuse(im, "the intrinsic %s", call->intrinsic);
    for (uint32_t number = 0; number < COUNT_OF(predicates); number++)
        if (length == strlen(predicates[number]) && !strncmp(word, predicates[number], length))
            vec_push(im->mem, &call->signature.arguments,
                     (ir_argument){emit_constant(im, IR_I32, number), .type = IR_I32});
}

void import_intrinsic_call(importer *im, LLVMValueRef instruction) {
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    size_t length = 0;
    ir_call call = {
        .callee = IR_NONE, .intrinsic = LLVMGetValueName2(callee, &length), .flags = import_fast_math(instruction)};
    for (unsigned position = 0; position < LLVMGetNumArgOperands(instruction); position++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, position);
        if (LLVMGetValueKind(operand) == LLVMMetadataAsValueValueKind) {
            add_constraint(im, &call, operand);
            continue;
        }
        const ir_value *values = import_binding(im, operand)->parts;
        const shape *parts = import_shape(im, LLVMTypeOf(operand));
        uint32_t size = host_parameter_notes(instruction, position).element_size;
        vec_each (each, parts)
            vec_push(im->mem, &call.signature.arguments, (ir_argument){*values++, each->type, .size = size});
    }
    const shape *parts = import_shape(im, LLVMTypeOf(instruction));
    vec_each (each, parts)
        vec_push(im->mem, &call.signature.results, (ir_argument){.type = each->type});
    /* The call site's own attributes could hide what the intrinsic does. */
    call.pure = host_accesses_no_memory(callee) && parts->count && !host_call_has(instruction, "convergent");
    emit_intrinsic(im, &call);
    ir_value *results = import_results(im, parts->count);
    for (uint32_t i = 0; i < parts->count; i++)
        results[i] = call.signature.results.items[i].value;
    note_result(im, instruction, false);
}

ir_value import_own_intrinsic(importer *im, const char *name, bool pure, ir_type type, const ir_value *arguments,
                              uint32_t count) {
    ir_call call = {
        .signature.arguments = passing(im, arguments, count), .callee = IR_NONE, .intrinsic = name, .pure = pure};
    if (type != IR_NO_TYPE)
        vec_push(im->mem, &call.signature.results, (ir_argument){.type = type});
    emit_intrinsic(im, &call);
    return type != IR_NO_TYPE ? call.signature.results.items[0].value : IR_NONE;
}

ir_value import_library_call(importer *im, const char *name, ir_type type, const ir_value *arguments, uint32_t count) {
    ir_arguments given = passing(im, arguments, count);
    ir_argument result = {.type = type};
    ir_builder at = import_builder(im);
    platform *system = host_platform(im->host);
    import_resume(im, &at,
                  system->call_library(system, &at, name, &given, &(ir_arguments){&result, 1, 1}, im->why_not));
    return result.value;
}

LLVMValueRef import_direct_callee(LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    return callee && LLVMGlobalGetValueType(callee) == LLVMGetCalledFunctionType(call) ? callee : NULL;
}

bool import_calls_builtin(const importer *im, LLVMValueRef call, const char *name) {
    LLVMValueRef callee = import_direct_callee(call);
    size_t length = 0;
    return callee && !strcmp(LLVMGetValueName2(callee, &length), name) && host_is_builtin(im->host, call);
}

/* llc's IR passes try the instruction first, and spell it as a call to the library that cannot set errno. */
static bool is_bare_square_root(const importer *im, LLVMValueRef call) {
    return (import_calls_builtin(im, call, "sqrt") || import_calls_builtin(im, call, "sqrtf")) &&
           host_accesses_no_memory(call) && !host_call_has(call, "strictfp");
}

static bool is_lowered_by_target(const importer *im, const char *intrinsic) {
    for (const char *const *name = im->options->lowered_intrinsics; name && *name; name++)
        if (!strcmp(*name, intrinsic))
            return true;
    return false;
}

void import_call(importer *im, LLVMValueRef instruction) {
    const char *intrinsic = host_intrinsic_name(LLVMGetCalledValue(instruction));
    if (!intrinsic && is_bare_square_root(im, instruction))
        intrinsic = "llvm.sqrt";
    if (intrinsic && import_generic_intrinsic(im, instruction, intrinsic))
        return;
    if (!host_has_known_bundles(instruction))
        import_refuse(im, "an operand bundle");
    if (!intrinsic) {
        if (!import_block_comparison(im, instruction))
            import_function_call(im, instruction);
    } else if (!strcmp(intrinsic, "llvm.callbr.landingpad")) {
        import_assembly_landing(im, instruction);
    } else if (is_lowered_by_target(im, intrinsic)) {
        import_lowered(im, instruction);
    } else if (!import_pointer_routine(im, instruction)) {
        import_intrinsic_call(im, instruction);
    }
}

static void store_results(importer *im, LLVMTypeRef type, const ir_value *values) {
    import_check_fixed_size(im, type);
    const shape *parts = import_shape(im, type);
    memory_ref to = {im->result_address, .access.index = IR_UNNAMED_ACCESS,
                     .alignment = LLVMABIAlignmentOfType(im->layout, type)};
    to.access.space = im->options->stack_space & 15U;
    for (uint32_t i = 0; i < parts->count; i++)
        import_store_at(im, &to, parts->items[i].offset, values[i]);
}

void import_return(importer *im, LLVMValueRef instruction, ir_block *block) {
    index_vec values = operand_parts(im, instruction, (unsigned)LLVMGetNumOperands(instruction));
    if (im->result_address != IR_NONE)
        store_results(im, LLVMTypeOf(LLVMGetOperand(instruction, 0)), values.items);
    ir_builder at = import_builder(im);
    import_resume(im, &at, host_lower_return(im->host, &at, values.items, block, im->why_not));
}
