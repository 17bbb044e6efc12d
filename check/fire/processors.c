#include "check/fire/parts.h"

#include <assert.h>

const test_processor *pick_processor(const target *chosen, random_source *random) {
    const test_processor *picked = NULL;
    uint32_t seen = 0;
    for (const test_processor *each = tools_of(chosen)->test_processors; each->cpu; each++)
        if (!random_below(random, ++seen))
            picked = each;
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
