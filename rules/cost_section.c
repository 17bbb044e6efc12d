#include "rules/cost_section.h"

#include <stdlib.h>

cost_setting cost_model_setting(const cost_model *model, setting_kind kind, uint32_t index) {
    cost_setting setting = {kind, .index = index};
    if (kind == SETTING_WEIGHT)
        setting.value = model->weights[index];
    else if (kind == SETTING_ESTIMATE)
        setting.value = model->estimates[index];
    else if (kind == SETTING_TIMING)
        setting.timing = model->timings[index];
    return setting;
}

void cost_model_apply(cost_model *model, const cost_setting *setting) {
    if (setting->kind == SETTING_WEIGHT)
        model->weights[setting->index] = setting->value;
    else if (setting->kind == SETTING_ESTIMATE)
        model->estimates[setting->index] = setting->value;
    else if (setting->kind == SETTING_TIMING)
        model->timings[setting->index] = setting->timing;
    else
        model->disabled |= PASS_BIT(setting->index);
}

cost_model *cost_model_with(arena *mem, const cost_model *model, const rule_set *set, cost_settings settings) {
    cost_model *copy = arena_copy(mem, model, sizeof *model);
    copy->timings = arena_copy(mem, model->timings, set->timings.count * sizeof *model->timings);
    copy->sections = (cost_sections){0};
    vec_each (setting, &settings)
        cost_model_apply(copy, setting);
    return copy;
}

static int by_name_and_line(const void *left, const void *right) {
    const cost_section *a = left;
    const cost_section *b = right;
    int order = strcmp(a->function, b->function);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

void cost_sections_sort(cost_sections sections) {
    if (sections.count)
        qsort(sections.items, sections.count, sizeof *sections.items, by_name_and_line);
}

typedef struct {
    const char *chars;
    size_t length;
} name_part;

/* A name that LLVM must not mangle starts with an escape, which is no part of the symbol. */
static name_part symbol_of(const char *function) {
    function += function[0] == '\1';
    return (name_part){function, strlen(function)};
}

static name_part without_number(name_part symbol) {
    const char *dot = strrchr(symbol.chars, '.');
    if (dot && dot > symbol.chars && dot[1] && !dot[1 + strspn(dot + 1, "0123456789")])
        symbol.length = (size_t)(dot - symbol.chars);
    return symbol;
}

const char *cost_section_name(arena *mem, const char *function) {
    name_part name = without_number(symbol_of(function));
    return arena_strndup(mem, name.chars, name.length);
}

static int compare_name(const void *key, const void *item) {
    const name_part *name = key;
    const char *function = ((const cost_section *)item)->function;
    int order = strncmp(name->chars, function, name->length);
    return order ? order : -(function[name->length] != '\0');
}

static const cost_section *find_section(cost_sections sections, name_part name) {
    return bsearch(&name, sections.items, sections.count, sizeof *sections.items, compare_name);
}

cost_settings cost_settings_of(cost_sections sections, const char *function) {
    if (!sections.count)
        return (cost_settings){0};
    const cost_section *found = find_section(sections, symbol_of(function));
    if (!found)
        found = find_section(sections, without_number(symbol_of(function)));
    return found ? found->settings : (cost_settings){0};
}

bool cost_settings_disable(cost_settings settings, ir_pass pass) {
    vec_each (setting, &settings)
        if (setting->kind == SETTING_DISABLE && setting->index == pass)
            return true;
    return false;
}
