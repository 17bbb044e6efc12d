/* Importing one function: finding its values and blocks, and handing each instruction to the file that knows it. */
#include "llvm/import/importer.h"

#include <ctype.h>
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

static bool needs_quotes(const char *name, size_t length) {
    bool plain = !isdigit((unsigned char)name[0]);
    for (size_t i = 0; plain && i < length; i++)
        plain = isalnum((unsigned char)name[i]) || name[i] == '.' || name[i] == '_' || name[i] == '-';
    return !plain;
}

static void append_quoted(text *out, const char *name, size_t length) {
    text_putc(out, '"');
    for (size_t i = 0; i < length; i++) {
        unsigned char each = (unsigned char)name[i];
        if (each < ' ' || each > '~' || each == '"' || each == '\\')
            text_printf(out, "\\%02X", each);
        else
            text_putc(out, name[i]);
    }
    text_putc(out, '"');
}

const char *import_spelling(importer *im, const char *prefix, LLVMValueRef value, uint32_t number) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    text out = {.mem = im->scratch};
    text_puts(&out, prefix);
    if (length == 0)
        text_int(&out, number);
    else if (needs_quotes(name, length))
        append_quoted(&out, name, length);
    else
        text_append(&out, name, length);
    return arena_strndup(im->mem, out.chars, out.length);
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
    LLVMValueRef instruction = current_notes(im)->ref;
    binding *bound = &im->bindings[im->instruction];
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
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
    case LLVMVAArg: import_refuse(im, "va_arg");
    case LLVMLandingPad:
    case LLVMCatchPad:
    case LLVMCleanupPad: import_refuse(im, "exception handling");
    default: *import_results(im, 1) = import_operation(im, instruction, opcode, bound);
    }
}

/* LLVM numbers the arguments, blocks and results that have no name. */
static uint32_t take_number(LLVMValueRef value, uint32_t *next) {
    size_t length = 0;
    LLVMGetValueName2(value, &length);
    return length == 0 && LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVoidTypeKind ? (*next)++ : IR_NONE;
}

static void index_values(importer *im) {
    LLVMValueRef function = im->source->ref;
    uint32_t next_number = 0;
    for (LLVMValueRef each = LLVMGetFirstParam(function); each; each = LLVMGetNextParam(each)) {
        binding *bound = ARENA_NEW(im->scratch, binding);
        bound->number = take_number(each, &next_number);
        pointer_map_put(&im->known, each, bound);
    }
    uint32_t index = 0;
    for (LLVMBasicBlockRef each = LLVMGetFirstBasicBlock(function); each; each = LLVMGetNextBasicBlock(each)) {
        LLVMValueRef label = LLVMBasicBlockAsValue(each);
        LLVMValueRef terminator = LLVMGetLastInstruction(each);
        source_block block = {.ref = each, .first = index, .piece = IR_NONE};
        block.name = import_spelling(im, "", label, take_number(label, &next_number));
        for (LLVMValueRef instruction = NULL; instruction != terminator; index++) {
            instruction = im->source->instructions.items[index].ref;
            im->bindings[index].number = take_number(instruction, &next_number);
            pointer_map_put(&im->known, instruction, &im->bindings[index]);
        }
        block.last = index - 1;
        vec_push(im->scratch, &im->blocks, block);
    }
    vec_each (block, &im->blocks)
        pointer_map_put(&im->known, block->ref, block);
}

static void import_function(importer *im) {
    const function_notes *source = im->source;
    uint32_t count = source->instructions.count;
    if (LLVMByteOrder(im->layout) == LLVMBigEndian)
        import_refuse(im, "big-endian data");
    if (LLVMGetGC(source->ref))
        import_refuse(im, "garbage collection");
    vec_each (notes, &source->instructions)
        if (!notes->ref)
            import_refuse(im, "a function that is already left to LLVM");

    ir_function *function = im->function;
    *function = (ir_function){.mem = im->mem,
                              .name = arena_strdup(im->mem, source->summary.name),
                              .pointer_bits = 8 * LLVMPointerSize(im->layout)};
    function->nodes.capacity = 2 * count + 8;
    function->nodes.items = arena_alloc_raw(im->mem, function->nodes.capacity * sizeof(ir_node));
    im->known = pointer_map_new(im->scratch, count + count / 2);
    im->bindings = ARENA_ARRAY(im->scratch, binding, count);
    import_function_attributes(im);
    im->for_min_size = ir_function_attribute(function, "minsize") != NULL;
    im->for_size = im->for_min_size || ir_function_attribute(function, "optsize");
    index_values(im);
    import_blocks(im);
    ir_analyse_control_flow(function);
    import_mark_repeats(function);
    if (im->options->paired_bytes)
        import_mark_neighbours(im);
}

static bool try_import(importer *im) {
    if (setjmp(im->refusal))
        return false;
    import_function(im);
    return true;
}

ir_function *ir_import(arena *mem, const ir_module *module, uint32_t index, const ir_import_options *options,
                       diag *why_not) {
    importer im = {.module = module,
                   .options = options,
                   .source = &module->functions.items[index],
                   .layout = LLVMCreateTargetData(module->data_layout),
                   .mem = mem,
                   .scratch = arena_new(),
                   .why_not = why_not,
                   .function = ARENA_NEW(mem, ir_function)};
    bool imported = try_import(&im);
    LLVMDisposeTargetData(im.layout);
    arena_free(im.scratch);
    return imported ? im.function : NULL;
}
