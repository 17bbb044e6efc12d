#include "driver/jobs.h"

#include "driver/features.h"
#include "llvm/import.h"

static feature_set processor_features(job_maker *maker, host_function *host) {
    const host_summary *summary = host_describe(host);
    vec_each (known, &maker->processors)
        if (known->key == summary->processor)
            return known->features;
    feature_set features = features_of_processor(maker->mem, maker->session->rules, host);
    vec_push(maker->mem, &maker->processors, (known_processor){summary->processor, features});
    return features;
}

/* clang names a generic processor in every function, which must not hide -mcpu. */
static const cost_model *choose_costs(const job_maker *maker, const ir_function *function, const char *cpu) {
    const session *loaded = maker->session;
    if (loaded->forced_costs)
        return loaded->forced_costs;
    const char *candidates[] = {ir_function_attribute(function, "tune-cpu"), cpu, maker->cpu};
    const cost_model *costs = loaded->default_costs;
    for (size_t index = 0; index < COUNT_OF(candidates) && costs == loaded->default_costs; index++)
        costs = session_costs(loaded, candidates[index]);
    return costs;
}

bool job_make(job_maker *maker, arena *mem, host_function *host, select_job *job, diag *why_not) {
    if (host_refusal(host))
        return diag_fail(why_not, "%s", host_refusal(host));
    const session *loaded = maker->session;
    const host_summary *summary = host_describe(host);
    feature_set features = processor_features(maker, host) | (summary->position_independent ? FEATURE_PIC : 0);
    ir_function described = {.mem = mem};
    host_list_attributes(host, &described);
    features |= features_of_attributes(loaded->rules, &described);
    if (loaded->target->function_features)
        features |= loaded->target->function_features(loaded->rules, summary->triple, &described);
    const ir_pipeline pipeline = {loaded->target->pass_options(loaded->rules, features), maker->monitor};
    ir_function *function = ir_import(mem, host, loaded->target, loaded->rules, &pipeline, why_not);
    if (!function || !ir_run_passes(&pipeline, function, why_not))
        return false;
    *job = (select_job){.selector = &loaded->selector,
                        .function = function,
                        .system = host_platform(host),
                        .level = summary->level,
                        .cpu = summary->cpu,
                        .features = features,
                        .monitor = maker->monitor,
                        .costs = choose_costs(maker, function, summary->cpu)};
    return true;
}
