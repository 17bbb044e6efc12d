/* Enough processors for every rule to apply on one. A rule's own `needs` are added to their features. */
#include "check/fire/parts.h"

#include <assert.h>

static const test_processor processors[] = {
    {"aarch64", "generic", "neon", 64, 0, 1},
    {"aarch64", "generic", "neon fullfp16 dotprod lse rcpc", 64, 0, 1},
    {"arm", "generic", "v7 vfp3", 32, 0, 1},
    {"arm", "generic", "v7 vfp3 neon", 32, 0, 1},
    {"arm", "generic", "v7 vfp3 neon vfp4 fp-armv8 fp16 hwdiv-arm mp acquire-release", 32, 0, 1},
    {"amdgpu", "gfx600", "", 64, 4, 6},
    {"amdgpu", "gfx700", "hsa flush", 64, 4, 6},
    {"amdgpu", "gfx900", "hsa", 64, 4, 6},
    {"amdgpu", "gfx1100", "hsa", 64, 4, 6},
};

const test_processor *pick_processor(const target *chosen, random_source *random) {
    const test_processor *picked = NULL;
    uint32_t seen = 0;
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        if (!strcmp(processors[i].target, chosen->name) && !random_below(random, ++seen))
            picked = &processors[i];
    assert(picked);
    return picked;
}

static bool has_word(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

feature_set processor_features(const rule_set *rules, const test_processor *processor) {
    feature_set found = 0;
    for (uint32_t index = 0; index < rules->features.count; index++) {
        const rule_feature *feature = &rules->features.items[index];
        bool present = has_word(processor->features, feature->name);
        vec_each (prefix, &feature->cpus)
            present |= !strncmp(processor->cpu, *prefix, strlen(*prefix));
        found |= (feature_set)present << index;
    }
    return found;
}
