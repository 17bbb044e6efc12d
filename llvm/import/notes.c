/* The one walk over a module that may change it. LLVM-C wraps metadata in new values to read it, so that is here too.
 */
#include "llvm/import/module.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

#define LOCATIONS "eqsel.locations"
#define UNNAMED_FUNCTION "unnamed.function"

typedef struct {
    ir_module *module;
    pointer_map locations;               /* to their index */
    pointer_map alias_tags, alias_types; /* from their metadata */
    VEC(LLVMValueRef) operands;
    uint32_t renamed;
    unsigned absolute, align, invariant, mmra, noclobber, nontemporal, noundef, profile, range, tbaa, uniform,
        unpredictable;
} note_taker;

static unsigned metadata_kind(const ir_module *module, const char *name) {
    return LLVMGetMDKindIDInContext(module->context, name, (unsigned)strlen(name));
}

static void read_operands(note_taker *taker, LLVMMetadataRef node) {
    LLVMValueRef wrapped = LLVMMetadataAsValue(taker->module->context, node);
    taker->operands.count = 0;
    for (unsigned count = LLVMGetMDNodeNumOperands(wrapped); count > 0; count--)
        vec_push(taker->module->mem, &taker->operands, NULL);
    LLVMGetMDNodeOperands(wrapped, taker->operands.items);
}

static bool is_word(LLVMValueRef operand) {
    return operand && LLVMIsAConstantInt(operand) && LLVMGetIntTypeWidth(LLVMTypeOf(operand)) <= 64;
}

/* Several ranges are in signed order, so one from the first bound to the last holds them all. */
static const value_range *read_range(note_taker *taker, LLVMMetadataRef node) {
    read_operands(taker, node);
    if (taker->operands.count < 2 || !is_word(taker->operands.items[0]))
        return NULL;
    value_range range = {LLVMConstIntGetZExtValue(taker->operands.items[0]),
                         LLVMConstIntGetZExtValue(vec_last(&taker->operands))};
    return arena_copy(taker->module->mem, &range, sizeof range);
}

static const uint32_t *read_weights(note_taker *taker, LLVMMetadataRef node, uint32_t successors) {
    index_vec weights = {0};
    read_operands(taker, node);
    vec_each (operand, &taker->operands)
        if (is_word(*operand))
            vec_push(taker->module->mem, &weights, (uint32_t)LLVMConstIntGetZExtValue(*operand));
    return weights.count == successors ? weights.items : NULL;
}

static bool is_string(LLVMValueRef operand, const char *wanted) {
    unsigned length = 0;
    const char *chars = operand ? LLVMGetMDString(operand, &length) : NULL;
    return chars && length == strlen(wanted) && !memcmp(chars, wanted, length);
}

/* NULL unless it has the usual format: a name, and then any parent. It recurses no deeper than `room`. */
static const ir_alias_type *read_alias_type(note_taker *taker, LLVMValueRef node, uint32_t room) {
    ir_alias_type *type = pointer_map_get(&taker->alias_types, node);
    if (type || !room || !LLVMIsAMDNode(node))
        return type;
    read_operands(taker, LLVMValueAsMetadata(node));
    if (taker->operands.count == 0 || taker->operands.count > 3 || !LLVMIsAMDString(taker->operands.items[0]))
        return NULL;
    bool is_root = taker->operands.count == 1;
    ir_alias_type made = {is_root ? NULL : read_alias_type(taker, taker->operands.items[1], room - 1)};
    if (!is_root && !made.parent)
        return NULL;
    type = arena_copy(taker->module->mem, &made, sizeof made);
    pointer_map_put(&taker->alias_types, node, type);
    return type;
}

static const ir_alias_tag *read_alias_tag(note_taker *taker, LLVMMetadataRef node) {
    enum { MAX_ANCESTORS = 16 };
    ir_alias_tag *tag = pointer_map_get(&taker->alias_tags, node);
    if (!tag) {
        tag = ARENA_NEW(taker->module->mem, ir_alias_tag);
        pointer_map_put(&taker->alias_tags, node, tag);
        read_operands(taker, node);
        const LLVMValueRef *fields = taker->operands.items;
        if (taker->operands.count < 3 || !is_word(fields[2]))
            return NULL;
        tag->structure = fields[0] == fields[1] ? NULL : fields[0];
        tag->offset = LLVMConstIntGetZExtValue(fields[2]);
        tag->accessed = read_alias_type(taker, fields[1], MAX_ANCESTORS);
    }
    return tag->accessed ? tag : NULL;
}

static void note_attachment(note_taker *taker, instruction_notes *notes, unsigned kind, LLVMMetadataRef node) {
    notes->invariant |= kind == taker->invariant;
    notes->nontemporal |= kind == taker->nontemporal;
    notes->noundef |= kind == taker->noundef;
    notes->unclobbered |= kind == taker->noclobber;
    notes->uniform |= kind == taker->uniform;
    notes->unpredictable |= kind == taker->unpredictable;
    if (kind == taker->range) {
        notes->range = read_range(taker, node);
    } else if (kind == taker->profile && LLVMIsATerminatorInst(notes->ref)) {
        notes->weights = read_weights(taker, node, LLVMGetNumSuccessors(notes->ref));
    } else if (kind == taker->tbaa && (LLVMIsALoadInst(notes->ref) || LLVMIsAStoreInst(notes->ref))) {
        notes->alias_tag = read_alias_tag(taker, node);
    } else if (kind == taker->mmra) {
        read_operands(taker, node);
        notes->orders_local = taker->operands.count == 2 &&
                              is_string(taker->operands.items[0], "amdgpu-synchronize-as") &&
                              is_string(taker->operands.items[1], "local");
    } else if (kind == taker->align) {
        read_operands(taker, node);
        notes->log_alignment = (uint8_t)__builtin_ctzll(LLVMConstIntGetZExtValue(taker->operands.items[0]));
    }
}

/* Listing a location in named metadata gives it a number that Machine IR can use. */
static uint32_t location_index(note_taker *taker, LLVMMetadataRef location) {
    ir_module *module = taker->module;
    uint32_t *index = pointer_map_get(&taker->locations, location);
    if (!index) {
        index = arena_copy(module->mem, &module->locations.count, sizeof *index);
        pointer_map_put(&taker->locations, location, index);
        vec_push(module->mem, &module->locations, 0);
        LLVMAddNamedMetadataOperand(module->ref, LOCATIONS, LLVMMetadataAsValue(module->context, location));
    }
    return *index;
}

static void read_location_numbers(ir_module *module, uint32_t listed_before) {
    static const char heading[] = "\n!" LOCATIONS " = !{";
    char *printed = LLVMPrintModuleToString(module->ref);
    char *cursor = strstr(printed, heading) + strlen(heading);
    for (uint32_t i = 0; i < listed_before; i++)
        cursor = strchr(cursor, '!') + 1;
    for (uint32_t index = 1; index < module->locations.count; index++)
        module->locations.items[index] = (uint32_t)strtoul(strchr(cursor, '!') + 1, &cursor, 10);
    LLVMDisposeMessage(printed);
}

static void name_alloca(note_taker *taker, LLVMValueRef alloca) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(alloca, &length);
    bool safe = length > 0 && (isalpha((unsigned char)name[0]) || name[0] == '_');
    for (size_t i = 0; safe && i < length; i++)
        safe = isalnum((unsigned char)name[i]) || name[i] == '_' || name[i] == '.';
    if (safe)
        return;
    name = arena_printf(taker->module->mem, "slot.%u", taker->renamed++);
    LLVMSetValueName2(alloca, name, strlen(name));
}

/* A struct remembers whether it has a size, so the first time of asking writes to it. */
static void settle_type(LLVMTypeRef type) {
    LLVMTypeIsSized(type);
}

static instruction_notes note_instruction(note_taker *taker, LLVMValueRef instruction) {
    instruction_notes notes = {.ref = instruction};
    settle_type(LLVMTypeOf(instruction));
    for (unsigned i = 0, count = (unsigned)LLVMGetNumOperands(instruction); i < count; i++)
        settle_type(LLVMTypeOf(LLVMGetOperand(instruction, i)));
    if (LLVMIsAAllocaInst(instruction))
        name_alloca(taker, instruction);
    if (!LLVMHasMetadata(instruction))
        return notes;
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    notes.location = location ? location_index(taker, location) : 0;
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(instruction, &count);
    for (unsigned i = 0; i < count; i++)
        note_attachment(taker, &notes, LLVMValueMetadataEntriesGetKind(entries, i),
                        LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return notes;
}

static const char *string_attribute(arena *mem, LLVMValueRef function, const char *key) {
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, (unsigned)LLVMAttributeFunctionIndex, key, (unsigned)strlen(key));
    if (!attribute)
        return NULL;
    unsigned length = 0;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    return arena_strndup(mem, length ? value : "", length);
}

static void note_kernel_metadata(note_taker *taker, function_notes *function) {
    static const char *const keys[] = {"reqd_work_group_size", "llvm.amdgcn.lds.kernel.id"};
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function->ref, &count);
    for (unsigned i = 0; i < count * COUNT_OF(keys); i++) {
        const char *key = keys[i / count];
        if (LLVMValueMetadataEntriesGetKind(entries, i % (unsigned)count) != metadata_kind(taker->module, key))
            continue;
        text numbers = {.mem = taker->module->mem};
        read_operands(taker, LLVMValueMetadataEntriesGetMetadata(entries, i % (unsigned)count));
        vec_each (operand, &taker->operands)
            if (is_word(*operand))
                text_printf(&numbers, "%s%llu", numbers.length ? "," : "", LLVMConstIntGetZExtValue(*operand));
        vec_push(taker->module->mem, &function->metadata, (ir_attribute){key, text_string(&numbers)});
    }
    LLVMDisposeValueMetadataEntries(entries);
}

static void note_function(note_taker *taker, LLVMValueRef ref) {
    arena *mem = taker->module->mem;
    function_notes function = {.ref = ref};
    taker->renamed = 0;
    if (taker->module->is_amdgpu)
        note_kernel_metadata(taker, &function);
    settle_type(LLVMGetReturnType(LLVMGlobalGetValueType(ref)));
    for (LLVMValueRef each = LLVMGetFirstParam(ref); each; each = LLVMGetNextParam(each))
        settle_type(LLVMTypeOf(each));
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(ref); block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef each = LLVMGetFirstInstruction(block); each; each = LLVMGetNextInstruction(each))
            vec_push(mem, &function.instructions, note_instruction(taker, each));
    size_t length = 0;
    function.summary = (ir_function_summary){.name = arena_strdup(mem, LLVMGetValueName2(ref, &length)),
                                             .instructions = function.instructions.count,
                                             .cpu = string_attribute(mem, ref, "target-cpu"),
                                             .features = string_attribute(mem, ref, "target-features")};
    vec_push(mem, &taker->module->functions, function);
}

static int64_t absolute_address(note_taker *taker, LLVMValueRef variable) {
    int64_t address = -1;
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(variable, &count);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) != taker->absolute)
            continue;
        const value_range *range = read_range(taker, LLVMValueMetadataEntriesGetMetadata(entries, i));
        if (range && range->high == range->low + 1)
            address = (int64_t)range->low;
    }
    LLVMDisposeValueMetadataEntries(entries);
    return address;
}

static void note_global(note_taker *taker, LLVMValueRef global, uint32_t *unnamed) {
    global_notes *notes = ARENA_NEW(taker->module->mem, global_notes);
    size_t length = 0;
    LLVMGetValueName2(global, &length);
    if (length == 0 && LLVMIsAFunction(global) && !LLVMIsDeclaration(global)) {
        /* Machine IR finds a function by its name. */
        length = strlen(UNNAMED_FUNCTION);
        LLVMSetValueName2(global, UNNAMED_FUNCTION, length);
    }
    notes->number = length ? IR_NONE : (*unnamed)++;
    settle_type(LLVMGlobalGetValueType(global));
    notes->absolute = LLVMIsAGlobalVariable(global) ? absolute_address(taker, global) : -1;
    if (LLVMIsAFunction(global) && LLVMGetIntrinsicID(global))
        notes->translation = import_find_translation(LLVMGetIntrinsicID(global));
    pointer_map_put(&taker->module->globals, global, notes);
}

/* In the order in which LLVM numbers the unnamed ones. */
static void note_globals(note_taker *taker) {
    LLVMModuleRef module = taker->module->ref;
    uint32_t unnamed = 0;
    for (LLVMValueRef each = LLVMGetFirstGlobal(module); each; each = LLVMGetNextGlobal(each))
        note_global(taker, each, &unnamed);
    for (LLVMValueRef each = LLVMGetFirstGlobalAlias(module); each; each = LLVMGetNextGlobalAlias(each))
        note_global(taker, each, &unnamed);
    for (LLVMValueRef each = LLVMGetFirstGlobalIFunc(module); each; each = LLVMGetNextGlobalIFunc(each))
        note_global(taker, each, &unnamed);
    for (LLVMValueRef each = LLVMGetFirstFunction(module); each; each = LLVMGetNextFunction(each))
        note_global(taker, each, &unnamed);
}

static bool has_pie_level(note_taker *taker) {
    static const char key[] = "PIE Level";
    LLVMMetadataRef level = LLVMGetModuleFlag(taker->module->ref, key, sizeof key - 1);
    if (!level)
        return false;
    read_operands(taker, level);
    return taker->operands.count == 1 && is_word(taker->operands.items[0]) && !LLVMIsNull(taker->operands.items[0]);
}

void import_take_notes(ir_module *module) {
    note_taker taker = {.module = module,
                        .locations = pointer_map_new(module->mem, 0),
                        .alias_tags = pointer_map_new(module->mem, 0),
                        .alias_types = pointer_map_new(module->mem, 0),
                        .absolute = metadata_kind(module, "absolute_symbol"),
                        .align = metadata_kind(module, "align"),
                        .invariant = metadata_kind(module, "invariant.load"),
                        .mmra = metadata_kind(module, "mmra"),
                        .noclobber = metadata_kind(module, "amdgpu.noclobber"),
                        .nontemporal = metadata_kind(module, "nontemporal"),
                        .noundef = metadata_kind(module, "noundef"),
                        .profile = metadata_kind(module, "prof"),
                        .range = metadata_kind(module, "range"),
                        .tbaa = metadata_kind(module, "tbaa"),
                        .uniform = metadata_kind(module, "amdgpu.uniform"),
                        .unpredictable = metadata_kind(module, "unpredictable")};
    module->globals = pointer_map_new(module->mem, 0);
    module->is_executable = has_pie_level(&taker);
    note_globals(&taker);

    uint32_t listed_before = LLVMGetNamedMetadataNumOperands(module->ref, LOCATIONS);
    vec_push(module->mem, &module->locations, 0);
    for (LLVMValueRef each = LLVMGetFirstFunction(module->ref); each; each = LLVMGetNextFunction(each))
        if (!LLVMIsDeclaration(each))
            note_function(&taker, each);
    if (module->locations.count > 1)
        read_location_numbers(module, listed_before);
}
