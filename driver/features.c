#include "driver/features.h"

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

feature_set features_of_processor(arena *mem, const rule_set *rules, host_function *host) {
    const char *features = host_features(host, mem);
    feature_set found = 0;
    for (uint32_t index = 0; index < rules->features.count; index++) {
        const rule_feature *feature = &rules->features.items[index];
        mention said = last_mention(features, feature->name);
        bool present = said != TURNED_OFF && lists_cpu(feature, host_describe(host)->cpu);
        present |= feature->has_probe ? host_decodes(host, feature->probe) : said == TURNED_ON;
        found |= (feature_set)present << index;
    }
    return found & ~(feature_set)(FEATURE_PIC | FEATURE_OPTSIZE);
}

feature_set features_of_attributes(const rule_set *rules, const ir_function *function) {
    feature_set found = 0;
    vec_each (attribute, &function->attributes) {
        uint16_t feature = rule_set_feature(rules, strcmp(attribute->key, "minsize") ? attribute->key : "optsize");
        if (feature != RULE_NONE && strcmp(attribute->value, "false") != 0)
            found |= (feature_set)1 << feature;
    }
    return found;
}
