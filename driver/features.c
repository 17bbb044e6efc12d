#include "driver/features.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>

typedef enum { UNMENTIONED, TURNED_ON, TURNED_OFF } mention;

static mention last_mention(const char *features, const char *name) {
    mention last = UNMENTIONED;
    while (*features) {
        size_t length = strcspn(features, ",");
        if (length == strlen(name) + 1 && !strncmp(features + 1, name, length - 1))
            last = features[0] == '-' ? TURNED_OFF : TURNED_ON;
        features += length + (features[length] == ',');
    }
    return last;
}

static bool lists_cpu(const rule_feature *feature, const char *cpu) {
    vec_each (prefix, &feature->cpus)
        if (!strncmp(cpu, *prefix, strlen(*prefix)))
            return true;
    return false;
}

static LLVMDisasmContextRef new_disassembler(const char *triple, const char *cpu, const char *features) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllDisassemblers();
    return LLVMCreateDisasmCPUFeatures(triple, cpu, features, NULL, 0, NULL, NULL);
}

static bool decodes(LLVMDisasmContextRef disassembler, uint32_t word) {
    uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16), (uint8_t)(word >> 24)};
    char assembly[128];
    return disassembler && LLVMDisasmInstruction(disassembler, bytes, sizeof bytes, 0, assembly, sizeof assembly);
}

feature_set features_of_processor(const rule_set *rules, const char *triple, const char *cpu, const char *features) {
    /* Made only when a probe needs it: LLVM has none for some GPUs, and aborts. */
    LLVMDisasmContextRef disassembler = NULL;
    feature_set found = 0;
    for (uint32_t index = 0; index < rules->features.count; index++) {
        const rule_feature *feature = &rules->features.items[index];
        mention said = last_mention(features, feature->name);
        bool present = said != TURNED_OFF && lists_cpu(feature, cpu);
        if (feature->has_probe && !disassembler)
            disassembler = new_disassembler(triple, cpu, features);
        present |= feature->has_probe ? decodes(disassembler, feature->probe) : said == TURNED_ON;
        found |= (feature_set)present << index;
    }
    if (disassembler)
        LLVMDisasmDispose(disassembler);
    return found & ~(feature_set)(FEATURE_PIC | FEATURE_OPTSIZE);
}
