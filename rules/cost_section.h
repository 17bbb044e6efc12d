/* What a cost model says of single functions. */
#pragma once
#include "rules/cost.h"

typedef enum { SETTING_WEIGHT, SETTING_ESTIMATE, SETTING_TIMING, SETTING_DISABLE } setting_kind;

/* One line of a cost file. */
typedef struct {
    setting_kind kind;
    uint32_t index;        /* a cost_weight, a cost_estimate, a timing class or an ir_pass */
    double value;          /* of a weight or an estimate */
    timing_figures timing; /* of a timing class */
} cost_setting;

typedef VEC(cost_setting) cost_settings;

struct cost_section {
    const char *function;
    cost_settings settings;
    uint32_t line; /* in the file that it was read from; else 0 */
};

cost_setting cost_model_setting(const cost_model *model, setting_kind kind, uint32_t index);
void cost_model_apply(cost_model *model, const cost_setting *setting);
/* A copy of the model, with these settings and no sections. */
cost_model *cost_model_with(arena *mem, const cost_model *model, const rule_set *set, cost_settings settings);

/* By name, and then by line. */
void cost_sections_sort(cost_sections sections);
/* The name without the ".N" that LLVM adds when linking or cloning would give two functions the same. */
const char *cost_section_name(arena *mem, const char *function);
/* Those of the function's own section, or else of the one that cost_section_name gives, or else none. */
cost_settings cost_settings_of(cost_sections sections, const char *function);
bool cost_settings_disable(cost_settings settings, ir_pass pass);
