/* A module's life: parsing, repairing the functions left to LLVM, and printing. */
#include "llvm/import/module.h"

#include <llvm-c/IRReader.h>
#include <stdlib.h>

const char *const import_attribute_names[ATTRIBUTE_COUNT] = {
#define NAME(name) [ATTRIBUTE_##name] = #name,
    KNOWN_ATTRIBUTES(NAME)
#undef NAME
};

static bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

/* LLVM says "NAME:LINE:COLUMN: error: CAUSE", and then quotes the line. */
static void report_parse_error(const char *name, const char *source, char *message, diag *error) {
    source_position where = {.file = name};
    char *rest = message;
    if (starts_with(rest, name) && rest[strlen(name)] == ':') {
        where.line = (uint32_t)strtoul(rest + strlen(name) + 1, &rest, 10);
        where.column = *rest == ':' ? (uint32_t)strtoul(rest + 1, &rest, 10) : 0;
    }
    const char *label = strstr(rest, "error: ");
    const char *cause = label ? label + strlen("error: ") : rest;
    diag_fail_at(error, where, "%.*s", (int)strcspn(cause, "\n"), cause);
    diag_quote(error, source);
}

static void number_attributes(ir_module *module) {
    module->known_attributes = ARENA_ARRAY(module->mem, uint8_t, LLVMGetLastEnumAttributeKind() + 1);
    for (uint32_t known = ATTRIBUTE_UNKNOWN + 1; known < ATTRIBUTE_COUNT; known++) {
        const char *name = import_attribute_names[known];
        module->attribute_kinds[known] = LLVMGetEnumAttributeKindForName(name, strlen(name));
        module->known_attributes[module->attribute_kinds[known]] = (uint8_t)known;
    }
}

static void describe(ir_module *module, const char *source) {
    module->triple = arena_strdup(module->mem, LLVMGetTarget(module->ref));
    module->data_layout = arena_strdup(module->mem, LLVMGetDataLayoutStr(module->ref));
    module->is_amdgpu = starts_with(module->triple, "amdgcn");
    module->is_arm = starts_with(module->triple, "arm") && !starts_with(module->triple, "arm64");
    number_attributes(module);
    import_take_notes(module);
    import_scan_text(module, source);
}

ir_module *ir_module_parse(const char *name, const char *source, size_t size, diag *error) {
    arena *mem = arena_new();
    ir_module *module = ARENA_NEW(mem, ir_module);
    module->mem = mem;
    module->context = LLVMContextCreate();
    /* The copy is terminated, which both the parser and our scan need. */
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(source, size, name);
    char *message = NULL;
    if (LLVMParseIRInContext2(module->context, buffer, &module->ref, &message)) {
        report_parse_error(name, LLVMGetBufferStart(buffer), message, error);
        LLVMDisposeMessage(message);
        ir_module_free(module);
        module = NULL;
    } else {
        describe(module, LLVMGetBufferStart(buffer));
    }
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

void ir_module_free(ir_module *module) {
    if (!module)
        return;
    LLVMContextDispose(module->context);
    arena_free(module->mem);
}

uint32_t ir_module_function_count(const ir_module *module) {
    return module->functions.count;
}

ir_function_summary ir_module_function(const ir_module *module, uint32_t index) {
    return module->functions.items[index].summary;
}

const char *ir_module_triple(const ir_module *module) {
    return module->triple;
}

const uint32_t *ir_module_locations(const ir_module *module) {
    return module->locations.items;
}

static bool stores_guard(LLVMValueRef instruction) {
    static const char name[] = "llvm.stackprotector";
    LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
    return callee && LLVMGetIntrinsicID(callee) == LLVMLookupIntrinsicID(name, sizeof name - 1);
}

static void erase_if_unused(function_notes *function, LLVMValueRef value) {
    vec_each (notes, &function->instructions)
        if (notes->ref == value && !LLVMGetFirstUse(value)) {
            LLVMInstructionEraseFromParent(value);
            notes->ref = NULL;
        }
}

/* Other functions keep their numbers: values are numbered within a function, and locations before any function. */
void ir_module_leave_to_llvm(ir_module *module, uint32_t index) {
    function_notes *function = &module->functions.items[index];
    vec_each (notes, &function->instructions) {
        if (!notes->ref || !stores_guard(notes->ref))
            continue;
        LLVMValueRef guard = LLVMGetOperand(notes->ref, 0);
        LLVMValueRef slot = LLVMGetOperand(notes->ref, 1);
        size_t length = 0;
        if (!starts_with(LLVMGetValueName2(slot, &length), "StackGuardSlot"))
            continue;
        erase_if_unused(function, notes->ref);
        erase_if_unused(function, guard);
        erase_if_unused(function, slot);
    }
}

void ir_module_print(ir_module *module, text *out) {
    char *printed = LLVMPrintModuleToString(module->ref);
    text_puts(out, printed);
    LLVMDisposeMessage(printed);
}

const char *ir_module_instruction_text(arena *mem, const ir_module *module, uint32_t index, uint32_t source) {
    const function_notes *function = &module->functions.items[index];
    if (source >= function->instructions.count || !function->instructions.items[source].ref)
        return "";
    char *printed = LLVMPrintValueToString(function->instructions.items[source].ref);
    const char *copy = arena_strdup(mem, printed + strspn(printed, " "));
    LLVMDisposeMessage(printed);
    return copy;
}

const char *ir_module_parameter_text(arena *mem, const ir_module *module, uint32_t index, uint32_t position) {
    char *printed = LLVMPrintValueToString(LLVMGetParam(module->functions.items[index].ref, position));
    /* Its type comes first. */
    const char *name = strstr(printed, " %\"");
    const char *copy = arena_strdup(mem, name ? name + 1 : strrchr(printed, ' ') + 1);
    LLVMDisposeMessage(printed);
    return copy;
}
