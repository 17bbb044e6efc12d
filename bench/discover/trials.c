#include "bench/discover/trials.h"

const rule *trials_add(rule_trials *self, discovered_rule found) {
    diag error = {0};
    if (!self->rules) {
        self->rules = session_read_rules(self->mem, self->loaded->target, self->options->rule_files, &error);
        if (!self->rules)
            return NULL;
        self->given = self->rules->rules.count;
    }
    text file = {.mem = self->mem};
    text_puts(&file, "version 1\n");
    found.name = arena_printf(self->mem, "trial-%u", self->rules->rules.count);
    discovered_rule_print(&found, &file);
    if (!rule_set_read(self->rules, "<trial>", file.chars, file.length, &error))
        self->rules = NULL;
    return self->rules ? vec_last(&self->rules->rules) : NULL;
}

selector trials_selector(arena *mem, const rule_trials *self, rule_list enabled) {
    const rule_set *rules = self->rules;
    bool *disabled = ARENA_ARRAY(mem, bool, rules->rules.count);
    vec_each (entry, &rules->rules) {
        disabled[(*entry)->index] = (*entry)->index >= self->given;
        vec_each (name, &self->options->disabled_rules)
            disabled[(*entry)->index] |= !strcmp((*entry)->name, *name);
    }
    vec_each (entry, &enabled)
        disabled[(*entry)->index] = false;
    selector made = self->loaded->selector;
    made.rules = rules;
    made.matchers = rule_matchers_new(mem, rules, disabled);
    selector_index_rules(mem, &made, disabled);
    return made;
}
