#include "driver/jobs.h"

#include "driver/costs.h"
#include "driver/features.h"
#include "ir/edit.h"
#include "rules/cost_section.h"
#include "llvm/import.h"

/* clang names a generic processor in every function, which must not hide -mcpu. */
static const cost_model *choose_costs(const job_maker *maker, const host_summary *summary, const char *tuned_for) {
    const char *candidates[] = {tuned_for, summary->cpu, maker->cpu};
    const cost_model *costs = NULL;
    for (size_t index = 0; index < COUNT_OF(candidates) && !costs; index++)
        costs = costs_of_processor(maker->mem, maker->session, summary->triple, candidates[index]);
    return costs_with_users(maker->mem, maker->session, costs ? costs : maker->session->default_costs);
}

/* LLVM makes a subtarget for each processor, tuning and set of features. */
static known_processor processor_of(job_maker *maker, host_function *host, const ir_function *described) {
    const host_summary *summary = host_describe(host);
    const char *tuned_for = ir_function_attribute(described, "tune-cpu");
    vec_each (known, &maker->processors)
        if (known->key == summary->processor)
            return *known;
    vec_push(maker->mem, &maker->processors,
             (known_processor){summary->processor, features_of_processor(maker->mem, maker->session->rules, host),
                               choose_costs(maker, summary, tuned_for)});
    return vec_last(&maker->processors);
}

static const cost_model *costs_of_function(arena *mem, const job_maker *maker, const cost_model *of_processor,
                                           const char *name) {
    if (maker->costs)
        return maker->costs;
    cost_settings own = cost_settings_of(maker->session->sections, name);
    return own.count ? cost_model_with(mem, of_processor, maker->session->rules, own) : of_processor;
}

static ir_pass_options pass_options(const session *loaded, feature_set features, const cost_model *costs,
                                    uint32_t level) {
    ir_pass_options options = loaded->target->pass_options(loaded->rules, features);
    options.skipped |= costs->disabled | (level ? 0 : PASS_BIT(PASS_CHOOSE_INDUCTION));
    options.estimates = costs->estimates;
    return options;
}

bool job_make(job_maker *maker, arena *mem, host_function *host, select_job *job, diag *why_not) {
    if (host_refusal(host))
        return diag_fail(why_not, "%s", host_refusal(host));
    const session *loaded = maker->session;
    const host_summary *summary = host_describe(host);
    ir_function described = {.mem = mem};
    host_list_attributes(host, &described);
    known_processor processor = processor_of(maker, host, &described);
    feature_set features = processor.features | (summary->position_independent ? FEATURE_PIC : 0);
    features |= features_of_attributes(loaded->rules, &described);
    if (loaded->target->function_features)
        features |= loaded->target->function_features(loaded->rules, summary->triple, &described);
    if (loaded->target->settled_features)
        features = loaded->target->settled_features(loaded->rules, features);
    const cost_model *costs = costs_of_function(mem, maker, processor.costs, summary->name);
    const ir_pipeline pipeline = {pass_options(loaded, features, costs, summary->level), maker->monitor};
    ir_function *function = ir_import(mem, host, loaded->target, loaded->rules, &pipeline, why_not);
    const ir_function *imported = function && maker->keeps_imported ? ir_snapshot(function) : NULL;
    if (!function || !ir_run_passes(&pipeline, function, why_not))
        return false;
    *job = (select_job){.selector = &loaded->selector,
                        .function = function,
                        .imported = imported,
                        .system = host_platform(host),
                        .level = summary->level,
                        .cpu = summary->cpu,
                        .features = features,
                        .monitor = maker->monitor,
                        .costs = costs};
    return true;
}
