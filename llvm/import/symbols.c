/* Globals and library routines as symbols, described as llc sees them in an ELF file. */
#include "llvm/import/importer.h"

enum { MAX_SYMBOLS = 1 << 24 };

static bool has_local_linkage(LLVMValueRef global) {
    return LLVMGetLinkage(global) == LLVMInternalLinkage || LLVMGetLinkage(global) == LLVMPrivateLinkage;
}

/* Without position independence ARM takes every address directly. The other targets still go through the GOT. */
static bool addresses_all_directly(const importer *im) {
    return im->module->is_arm && !im->options->position_independent;
}

static ir_tls_model tls_model(const importer *im, LLVMValueRef global, bool local) {
    LLVMThreadLocalMode asked = LLVMGetThreadLocalMode(global);
    bool in_library = im->options->position_independent && !im->module->is_executable;
    if (asked == LLVMNotThreadLocal)
        return IR_NOT_THREAD_LOCAL;
    if (asked == LLVMLocalExecTLSModel || (local && !in_library))
        return IR_TLS_LOCAL_EXEC;
    return asked == LLVMInitialExecTLSModel || !in_library ? IR_TLS_INITIAL_EXEC : IR_TLS_DYNAMIC;
}

static const char *linker_name(importer *im, LLVMValueRef global, const global_notes *notes) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(global, &length);
    const char *prefix = LLVMGetLinkage(global) == LLVMPrivateLinkage ? ".L" : "";
    if (length == 0)
        return arena_printf(im->mem, "%s__unnamed_%u", prefix, notes->number + 1);
    if (name[0] == '\1')
        return arena_strdup(im->mem, name + 1);
    return *prefix ? arena_printf(im->mem, "%s%s", prefix, name) : arena_strndup(im->mem, name, length);
}

static uint32_t add_symbol(importer *im, ir_symbol symbol) {
    if (im->function->symbols.count == MAX_SYMBOLS)
        import_refuse(im, "more than %d symbols", MAX_SYMBOLS);
    vec_push(im->mem, &im->function->symbols, symbol);
    return im->function->symbols.count - 1;
}

static void describe_variable(importer *im, LLVMValueRef variable, ir_symbol_descriptor *symbol, binding *bound) {
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    uint64_t size = LLVMTypeIsSized(type) ? LLVMABISizeOfType(im->layout, type) : 0;
    uint32_t alignment = LLVMGetAlignment(variable);
    if (alignment == 0 && LLVMTypeIsSized(type))
        alignment = LLVMABIAlignmentOfType(im->layout, type);
    symbol->size = (uint16_t)(size < UINT16_MAX ? size : UINT16_MAX);
    symbol->log_alignment = log_alignment_of(alignment) & 15U;
    bound->readable = symbol->weak ? 0 : size;
    bound->read_only = LLVMIsGlobalConstant(variable);
}

void import_describe_global(importer *im, LLVMValueRef global, binding *bound) {
    const global_notes *notes = pointer_map_get(&im->module->globals, global);
    bool weak = LLVMGetLinkage(global) == LLVMExternalWeakLinkage;
    bool local =
        notes->dso_local || has_local_linkage(global) || (LLVMGetVisibility(global) != LLVMDefaultVisibility && !weak);
    uint32_t index = add_symbol(im, (ir_symbol){.name = linker_name(im, global, notes),
                                                .spelling = import_spelling(im, "@", global, notes->number),
                                                .absolute = notes->absolute});
    ir_symbol_descriptor symbol = {.bits = index};
    symbol.space = import_address_space(im, global) & 15U;
    symbol.local = (local && !weak) || addresses_all_directly(im);
    symbol.weak = weak;
    symbol.function = LLVMGetTypeKind(LLVMGlobalGetValueType(global)) == LLVMFunctionTypeKind;
    symbol.tls = tls_model(im, global, local) & 3U;
    if (LLVMIsAGlobalVariable(global))
        describe_variable(im, global, &symbol, bound);
    bound->descriptor = symbol.bits;
    bound->global = global;
}

/* The name is a literal, so its address identifies it. */
ir_value import_library_symbol(importer *im, const char *name) {
    ir_symbol_descriptor *symbol = pointer_map_get(&im->known, name);
    if (!symbol) {
        symbol = ARENA_NEW(im->scratch, ir_symbol_descriptor);
        symbol->bits = add_symbol(im, (ir_symbol){name, arena_printf(im->mem, "&%s", name), -1});
        symbol->local = addresses_all_directly(im);
        symbol->function = true;
        pointer_map_put(&im->known, name, symbol);
    }
    return emit1(im, IR_SYMBOL, ir_int(im->function->pointer_bits), emit_constant(im, IR_I64, symbol->bits));
}
