/* Importing one function: finding its values and blocks, and handing each instruction to the file that knows it. */
#include "llvm/import/importer.h"

#include <llvm-c/DebugInfo.h>
#include <stdarg.h>
#include <stdio.h>

void import_refuse(importer *im, const char *format, ...) {
    char construct[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(construct, sizeof construct, format, arguments);
    va_end(arguments);
    diag_fail(im->why_not, "%s", construct);
    longjmp(im->refusal, 1);
}

ir_builder import_builder(const importer *im) {
    return (ir_builder){im->function, im->block, im->location, im->instruction, im->state};
}

void import_resume(importer *im, const ir_builder *at, bool ok) {
    if (!ok)
        longjmp(im->refusal, 1);
    im->state = at->state;
}

ir_value *import_results(importer *im, uint32_t count) {
    binding *bound = &im->bindings[im->instruction];
    bound->block = im->block;
    bound->parts = count > 1 ? ARENA_ARRAY(im->scratch, ir_value, count) : &bound->single;
    return bound->parts;
}

static void import_phi(importer *im, LLVMValueRef phi) {
    const shape *parts = import_shape(im, LLVMTypeOf(phi));
    ir_value *results = import_results(im, parts->count);
    for (uint32_t i = 0; i < parts->count; i++) {
        uint32_t entry = im->bindings[im->instruction].first_phi + i;
        results[i] = emit(im, (ir_node){.op = IR_PHI, .type = parts->items[i].type, .entry = entry});
        im->function->phis.items[entry].node = results[i];
        im->function->phis.items[entry].uniform = host_is_uniform(im->host, phi);
    }
}

static void import_member(importer *im, LLVMValueRef instruction, LLVMOpcode opcode) {
    uint32_t count = import_shape(im, LLVMTypeOf(instruction))->count;
    uint32_t start = import_member_start(im, instruction);
    const ir_value *whole = import_binding(im, LLVMGetOperand(instruction, 0))->parts;
    ir_value *results = import_results(im, count);
    memcpy(results, opcode == LLVMExtractValue ? whole + start : whole, count * sizeof *results);
    if (opcode == LLVMInsertValue) {
        LLVMValueRef member = LLVMGetOperand(instruction, 1);
        memcpy(results + start, import_binding(im, member)->parts,
               import_shape(im, LLVMTypeOf(member))->count * sizeof *results);
    }
}

void import_instruction(importer *im) {
    LLVMValueRef instruction = instruction_at(im, im->instruction);
    binding *bound = &im->bindings[im->instruction];
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (im->options->bfloat_intrinsics && import_bfloat(im, instruction, opcode))
        return;
    switch (opcode) {
    case LLVMPHI: import_phi(im, instruction); break;
    case LLVMCall: import_call(im, instruction); break;
    case LLVMAlloca: import_alloca(im, instruction); break;
    case LLVMSelect: import_select(im, instruction); break;
    case LLVMFreeze: import_freeze(im, instruction); break;
    case LLVMExtractValue:
    case LLVMInsertValue: import_member(im, instruction, opcode); break;
    case LLVMLoad:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
    case LLVMFence: import_memory_instruction(im, instruction, opcode); break;
    case LLVMVAArg: import_lowered(im, instruction); break;
    case LLVMLandingPad: import_landing_pad(im, instruction); break;
    case LLVMCatchPad:
    case LLVMCleanupPad: import_refuse(im, "exception handling by funclets");
    default: *import_results(im, 1) = import_operation(im, instruction, opcode, bound);
    }
}

static void index_values(importer *im) {
    LLVMValueRef function = im->source->function;
    for (LLVMValueRef each = LLVMGetFirstParam(function); each; each = LLVMGetNextParam(each))
        pointer_map_put(&im->known, each, ARENA_NEW(im->scratch, binding));
    uint32_t index = 0;
    for (LLVMBasicBlockRef each = LLVMGetFirstBasicBlock(function); each; each = LLVMGetNextBasicBlock(each)) {
        LLVMValueRef terminator = LLVMGetLastInstruction(each);
        source_block block = {.ref = each, .first = index, .subblock = IR_NONE};
        for (LLVMValueRef instruction = NULL; instruction != terminator; index++) {
            instruction = instruction_at(im, index);
            pointer_map_put(&im->known, instruction, &im->bindings[index]);
        }
        block.last = index - 1;
        vec_push(im->scratch, &im->blocks, block);
    }
    vec_each (block, &im->blocks)
        pointer_map_put(&im->known, block->ref, block);
}

static void watch(importer *im, LLVMValueRef value) {
    const binding *bound = pointer_map_get(&im->known, value);
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    bool is_single = kind != LLVMVoidTypeKind && kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind;
    if (is_single && bound->parts && !bound->remade && LLVMGetFirstUse(value) &&
        type_of(im, bound->parts[0]) != IR_STATE && !ir_is_scalable(type_of(im, bound->parts[0])))
        vec_push(im->mem, &im->function->watches, (ir_watch){value, bound->parts[0], 0});
}

/* All values are watched, as a variable whose own is folded away may be found from the operands of that. */
static void watch_values(importer *im) {
    if (!LLVMGetSubprogram(im->source->function))
        return;
    for (LLVMValueRef each = LLVMGetFirstParam(im->source->function); each; each = LLVMGetNextParam(each))
        watch(im, each);
    for (uint32_t index = 0; index < im->source->instruction_count; index++)
        watch(im, instruction_at(im, index));
}

/* A sum that leaves its object may point into another memory than its base does. */
static void keep_only_inbounds_sums(importer *im) {
    vec_each (node, &im->function->nodes) {
        if (node->op != IR_ADD || !(node->flags & IR_NUW) || ir_bits(node->type) != im->function->pointer_bits)
            continue;
        LLVMValueRef maker = instruction_at(im, node->source);
        if (!LLVMIsAGetElementPtrInst(maker) || !LLVMIsInBounds(maker))
            node->flags &= (ir_flags)~IR_NUW;
    }
}

static void import_function(importer *im) {
    uint32_t count = im->source->instruction_count;
    ir_function *function = im->function;
    *function = (ir_function){.mem = im->mem,
                              .name = im->source->name,
                              .pointer_bits = 8 * LLVMPointerSize(im->layout),
                              .convention = LLVMGetFunctionCallConv(im->source->function)};
    vec_reserve(im->mem, &function->nodes, 2 * count + 8);
    im->known = pointer_map_new(im->scratch, count + count / 2);
    im->bindings = ARENA_ARRAY(im->scratch, binding, count);
    host_list_attributes(im->host, function);
    im->for_min_size = ir_function_attribute(function, "minsize") != NULL;
    im->for_size = im->for_min_size || ir_function_attribute(function, "optsize");
    index_values(im);
    import_blocks(im);
    watch_values(im);
    ir_sort_promises(function);
    if (im->options->flat_pointers)
        keep_only_inbounds_sums(im);
}

static bool try_import(importer *im) {
    if (setjmp(im->refusal))
        return false;
    import_function(im);
    return true;
}

static ir_op find_operator(const void *rules, const char *name) {
    uint16_t op = rule_set_operator(rules, name);
    return op == RULE_NONE ? IR_MAX_OPS : op;
}

ir_function *ir_import(arena *mem, host_function *host, const target *chosen, const rule_set *rules,
                       const ir_pipeline *pipeline, diag *why_not) {
    host_set_vocabulary(
        host, &(target_vocabulary){find_operator, rules, chosen->direct_addresses, chosen->indirect_addresses});
    const host_summary *source = host_describe(host);
    importer im = {.host = host,
                   .source = source,
                   .options = &chosen->import_options,
                   .pipeline = pipeline,
                   .layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(source->function)),
                   .mem = mem,
                   .scratch = arena_new(),
                   .why_not = why_not,
                   .function = ARENA_NEW(mem, ir_function),
                   .guard_slot = IR_NONE};
    bool imported = try_import(&im);
    arena_free(im.scratch);
    return imported ? im.function : NULL;
}
