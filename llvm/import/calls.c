/* Signatures, calls and returns. */
#include "llvm/import/importer.h"

/* One for each part of `type`, without values. */
static void add_arguments(importer *im, ir_arguments *list, LLVMTypeRef type, uint32_t position,
                          const value_attributes *attributes) {
    if (position > UINT16_MAX)
        import_refuse(im, "more than %d arguments", UINT16_MAX);
    ir_argument argument = {.value = IR_NONE, .position = (uint16_t)position, .alignment = attributes->stack_alignment};
    uint16_t passing = attributes->passing | (LLVMGetTypeKind(type) == LLVMArrayTypeKind ? IR_IN_ARRAY : 0);
    if (attributes->pointee) {
        import_check_fixed_size(im, attributes->pointee);
        argument.size = (uint32_t)LLVMABISizeOfType(im->layout, attributes->pointee);
        if (!argument.alignment)
            argument.alignment = attributes->alignment;
        if (!argument.alignment)
            argument.alignment = LLVMABIAlignmentOfType(im->layout, attributes->pointee);
    }
    const shape *parts = import_shape(im, type);
    vec_each (each, parts) {
        argument.type = each->type;
        argument.offset = each->offset;
        argument.attributes = passing | each->attributes;
        vec_push(im->mem, list, argument);
    }
}

/* Gives the offset at which a GPU kernel finds the parameter in memory. */
static uint32_t append_field(importer *im, LLVMTypeRef type, const value_attributes *attributes) {
    ir_signature *signature = &im->function->signature;
    LLVMTypeRef stored = attributes->pointee ? attributes->pointee : type;
    uint32_t alignment = attributes->pointee && attributes->alignment ? (uint32_t)attributes->alignment
                                                                      : LLVMABIAlignmentOfType(im->layout, stored);
    uint32_t start = (signature->size + alignment - 1) & ~(alignment - 1);
    signature->size = start + (uint32_t)LLVMABISizeOfType(im->layout, stored);
    signature->alignment = alignment > signature->alignment ? alignment : signature->alignment;
    return start;
}

static void import_parameter(importer *im, LLVMValueRef parameter, uint32_t position) {
    ir_arguments *list = &im->function->signature.arguments;
    value_attributes attributes = import_value_attributes(im, im->source->ref, position + 1);
    uint32_t first = list->count;
    add_arguments(im, list, LLVMTypeOf(parameter), position, &attributes);
    uint32_t start = im->module->is_amdgpu ? append_field(im, LLVMTypeOf(parameter), &attributes) : 0;
    binding *bound = pointer_map_get(&im->known, parameter);
    bound->parts = ARENA_ARRAY(im->scratch, ir_value, list->count - first + 1);
    bound->readable = attributes.pointee ? list->items[first].size : attributes.dereferenceable;
    bound->noalias = attributes.passing & IR_NOALIAS;
    for (uint32_t entry = first; entry < list->count; entry++) {
        ir_argument *argument = &list->items[entry];
        argument->start = start;
        argument->value = emit(im, (ir_node){.op = IR_PARAMETER, .type = argument->type, .entry = entry});
        bound->parts[entry - first] = argument->value;
        if (attributes.noundef && !attributes.pointee)
            import_promise(im, argument->value, attributes.range, attributes.alignment);
    }
}

void import_parameters(importer *im) {
    LLVMValueRef function = im->source->ref;
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    ir_signature *signature = &im->function->signature;
    signature->convention = LLVMGetFunctionCallConv(function);
    signature->variadic = LLVMIsFunctionVarArg(type);
    value_attributes attributes = import_value_attributes(im, function, LLVMAttributeReturnIndex);
    add_arguments(im, &signature->results, LLVMGetReturnType(type), 0, &attributes);
    for (unsigned position = 0; position < LLVMCountParams(function); position++)
        import_parameter(im, LLVMGetParam(function, position), position);
}

/* Adds the call's node, and those of its results if they are `used`. */
static void emit_call(importer *im, const ir_call *call, bool used) {
    ir_value node = emit1(im, IR_CALL, IR_STATE, call->pure ? im->start : im->state);
    node_of(im, node)->entry = im->function->calls.count;
    vec_push(im->mem, &im->function->calls, *call);
    if (!call->pure)
        im->state = node;
    const ir_arguments *results = &call->signature.results;
    for (uint32_t i = 0; used && i < results->count; i++)
        results->items[i].value = emit(
            im, (ir_node){.op = IR_RESULT, .type = results->items[i].type, .arity = 1, .entry = i, .args = {node}});
}

static const intrinsic_translation *translation_of(const importer *im, LLVMValueRef call) {
    const global_notes *notes = pointer_map_get(&im->module->globals, LLVMGetCalledValue(call));
    return notes ? notes->translation : NULL;
}

/* Whether nothing but a return, hints, and instructions that only rearrange values follow the current call. */
static bool precedes_return(const importer *im) {
    for (const instruction_notes *next = current_notes(im) + 1;; next++) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(next->ref);
        if (opcode == LLVMRet)
            return true;
        bool is_hint = opcode == LLVMCall && import_is_hint(translation_of(im, next->ref));
        if (!is_hint && opcode != LLVMExtractValue && opcode != LLVMInsertValue && opcode != LLVMBitCast &&
            opcode != LLVMPtrToInt && opcode != LLVMIntToPtr)
            return false;
    }
}

/* The return decides, when it has its values. */
static void consider_tail_call(importer *im, LLVMValueRef instruction) {
    if (!LLVMIsTailCall(instruction) || !precedes_return(im))
        return;
    const char *disabled = ir_function_attribute(im->function, "disable-tail-calls");
    if (!disabled || strcmp(disabled, "true") != 0 || LLVMGetTailCallKind(instruction) == LLVMTailCallKindMustTail)
        im->tail_call = im->function->calls.count;
}

static void add_call_arguments(importer *im, LLVMValueRef instruction, ir_signature *signature) {
    LLVMTypeRef type = LLVMGetCalledFunctionType(instruction);
    signature->convention = LLVMGetInstructionCallConv(instruction);
    signature->variadic = LLVMIsFunctionVarArg(type);
    for (unsigned position = 0, count = LLVMGetNumArgOperands(instruction); position < count; position++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, position);
        value_attributes attributes = import_value_attributes(im, instruction, position + 1);
        attributes.passing |= position >= LLVMCountParamTypes(type) ? IR_VARIADIC : 0;
        uint32_t first = signature->arguments.count;
        add_arguments(im, &signature->arguments, LLVMTypeOf(operand), position, &attributes);
        const ir_value *values = import_binding(im, operand)->parts;
        for (uint32_t i = first; i < signature->arguments.count; i++)
            signature->arguments.items[i].value = values[i - first];
    }
}

static bool has_prefix(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static void describe_intrinsic(importer *im, LLVMValueRef instruction, ir_call *call) {
    size_t length = 0;
    call->intrinsic = arena_strdup(im->mem, LLVMGetValueName2(LLVMGetCalledValue(instruction), &length));
    if (has_prefix(call->intrinsic, "llvm.experimental.constrained."))
        import_refuse(im, "constrained floating point (%s)", call->intrinsic);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
        if (LLVMGetValueKind(LLVMGetOperand(instruction, i)) == LLVMMetadataAsValueValueKind)
            import_refuse(im, "the metadata argument of %s", call->intrinsic);
    /* The call site's own attributes could hide what the intrinsic does. */
    LLVMAttributeRef memory =
        LLVMGetEnumAttributeAtIndex(LLVMGetCalledValue(instruction), (unsigned)LLVMAttributeFunctionIndex,
                                    im->module->attribute_kinds[ATTRIBUTE_memory]);
    call->pure = memory && LLVMGetEnumAttributeValue(memory) == 0 &&
                 LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind &&
                 !import_call_attribute(im, instruction, ATTRIBUTE_convergent);
}

static void bind_results(importer *im, const ir_call *call, const value_attributes *attributes) {
    const ir_arguments *results = &call->signature.results;
    ir_value *values = import_results(im, results->count);
    for (uint32_t i = 0; i < results->count; i++)
        values[i] = results->items[i].value;
    im->bindings[im->instruction].readable = attributes->dereferenceable;
    const instruction_notes *notes = current_notes(im);
    bool defined = attributes->noundef || notes->noundef ||
                   (call->intrinsic && has_prefix(call->intrinsic, "llvm.amdgcn.workitem.id."));
    if (defined && results->count == 1)
        import_promise(im, values[0], notes->range ? notes->range : attributes->range, attributes->alignment);
}

void import_plain_call(importer *im, LLVMValueRef instruction) {
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    if (LLVMIsAInlineAsm(callee))
        import_refuse(im, "inline assembly");
    if (LLVMGetNumOperandBundles(instruction))
        import_refuse(im, "an operand bundle");
    ir_call call = {.callee = IR_NONE};
    if (LLVMIsAFunction(callee) && LLVMGetIntrinsicID(callee)) {
        describe_intrinsic(im, instruction, &call);
        call.flags = import_fast_math(instruction);
    } else {
        call.callee = value_of(im, callee);
        call.must_tail = LLVMGetTailCallKind(instruction) == LLVMTailCallKindMustTail;
        call.returns_twice = import_call_attribute(im, instruction, ATTRIBUTE_returns_twice) != NULL;
        if (im->options->call_attributes)
            import_call_attributes(im, instruction, &call);
        consider_tail_call(im, instruction);
    }
    add_call_arguments(im, instruction, &call.signature);
    value_attributes attributes = import_value_attributes(im, instruction, LLVMAttributeReturnIndex);
    add_arguments(im, &call.signature.results, LLVMTypeOf(instruction), 0, &attributes);
    bool used = LLVMGetFirstUse(instruction) != NULL;
    emit_call(im, &call, used);
    if (used)
        bind_results(im, &call, &attributes);
}

/* llc's IR passes try the instruction first, and spell it as a call to the library that cannot set errno. */
static bool is_bare_square_root(importer *im, LLVMValueRef instruction) {
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    if (LLVMGetNumArgOperands(instruction) != 1 || !LLVMIsAFunction(callee) || !LLVMIsDeclaration(callee))
        return false;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if ((kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind) || LLVMTypeOf(LLVMGetOperand(instruction, 0)) != type)
        return false;
    size_t length = 0;
    LLVMAttributeRef memory = import_call_attribute(im, instruction, ATTRIBUTE_memory);
    return !strcmp(LLVMGetValueName2(callee, &length), kind == LLVMFloatTypeKind ? "sqrtf" : "sqrt") && memory &&
           LLVMGetEnumAttributeValue(memory) == 0 && !import_call_attribute(im, instruction, ATTRIBUTE_nobuiltin);
}

void import_call(importer *im, LLVMValueRef instruction) {
    const intrinsic_translation *translation = translation_of(im, instruction);
    if (!translation && is_bare_square_root(im, instruction))
        translation = import_find_translation(LLVMLookupIntrinsicID("llvm.sqrt", strlen("llvm.sqrt")));
    if (translation)
        import_translate_intrinsic(im, instruction, translation);
    else if (!import_pointer_routine(im, instruction) && !import_block_comparison(im, instruction))
        import_plain_call(im, instruction);
}

static void pass_values(importer *im, ir_signature *signature, ir_type result, const ir_value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        vec_push(im->mem, &signature->arguments,
                 (ir_argument){.value = values[i], .type = type_of(im, values[i]), .position = (uint16_t)i});
    vec_push(im->mem, &signature->results, (ir_argument){.value = IR_NONE, .type = result});
}

ir_value import_own_intrinsic(importer *im, const char *name, bool pure, ir_type type, const ir_value *arguments,
                              uint32_t count) {
    ir_call call = {.callee = IR_NONE, .intrinsic = name, .pure = pure};
    pass_values(im, &call.signature, type, arguments, count);
    emit_call(im, &call, true);
    return call.signature.results.items[0].value;
}

ir_value import_library_call(importer *im, const char *name, ir_type type, const ir_value *arguments, uint32_t count) {
    ir_call call = {.callee = import_library_symbol(im, name)};
    pass_values(im, &call.signature, type, arguments, count);
    emit_call(im, &call, true);
    return call.signature.results.items[0].value;
}

void import_library_move(importer *im, LLVMValueRef instruction, const char *name, const ir_value *arguments) {
    ir_call call = {.callee = import_library_symbol(im, name)};
    pass_values(im, &call.signature, type_of(im, arguments[0]), arguments, 3);
    call.signature.arguments.items[0].attributes = IR_POINTER | IR_RETURNED_ARGUMENT;
    call.signature.results.items[0].attributes = IR_POINTER;
    consider_tail_call(im, instruction);
    emit_call(im, &call, false);
}

/* If the block returns the argument that the call gives back, makes it return the call's result instead. */
static void return_through_call(importer *im, ir_call *call, ir_block *block) {
    if (block->returned.count != 1 || call->signature.results.count != 1)
        return;
    ir_argument *result = &call->signature.results.items[0];
    vec_each (argument, &call->signature.arguments) {
        if (!(argument->attributes & IR_RETURNED_ARGUMENT) || argument->value != block->returned.items[0] ||
            argument->type != result->type)
            continue;
        if (result->value == IR_NONE)
            result->value = emit1(im, IR_RESULT, result->type, im->state);
        block->returned.items[0] = result->value;
    }
}

static bool returns_results(const importer *im, const ir_call *call, const ir_block *block) {
    const ir_arguments *given = &call->signature.results;
    if (block->returned.count && block->returned.count != given->count)
        return false;
    for (uint32_t i = 0; i < block->returned.count; i++) {
        uint16_t wanted = im->function->signature.results.items[i].attributes;
        uint16_t different = wanted ^ given->items[i].attributes;
        if (block->returned.items[i] != given->items[i].value || different & wanted & (IR_SIGNEXT | IR_ZEROEXT) ||
            different & (IR_INREG | IR_ONE_LANE))
            return false;
    }
    return true;
}

void import_return(importer *im, LLVMValueRef instruction, ir_block *block) {
    uint32_t count = im->function->signature.results.count;
    const ir_value *values = count ? import_binding(im, LLVMGetOperand(instruction, 0))->parts : NULL;
    for (uint32_t i = 0; i < count; i++)
        vec_push(im->mem, &block->returned, values[i]);
    if (im->tail_call == IR_NONE)
        return;
    ir_call *call = &im->function->calls.items[im->tail_call];
    return_through_call(im, call, block);
    call->tail = returns_results(im, call, block);
    if (call->must_tail && !call->tail)
        import_refuse(im, "a musttail call whose result is not returned as it is");
}
