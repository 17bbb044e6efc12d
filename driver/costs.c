#include "driver/costs.h"

#include "rules/cost_file.h"
#include "llvm/scheduling.h"

#include <math.h>

/* To the precision of a cost file. */
static double surcharge(double whole, double under) {
    return whole > under ? round((whole - under) * 100) / 100 : 0;
}

bool costs_from_llvm(arena *mem, const rule_set *rules, const char *triple, const char *cpu, const char *features,
                     cost_model *costs, string_vec *lacking) {
    uint32_t count = rules->timings.count;
    timed_sample *samples = ARENA_ARRAY(mem, timed_sample, count);
    for (uint32_t timing = 0; timing < count; timing++)
        samples[timing].assembly = rules->timings.items[timing].sample;
    if (!llvm_time_samples(triple, cpu, features, samples, count))
        return false;
    for (uint32_t timing = 0; timing < count; timing++) {
        const rule_timing *declared = &rules->timings.items[timing];
        timed_sample under = declared->over == RULE_NONE ? (timed_sample){.modelled = true} : samples[declared->over];
        if (samples[timing].modelled && under.modelled)
            costs->timings[timing] = (timing_figures){surcharge(samples[timing].latency, under.latency),
                                                      surcharge(samples[timing].throughput, under.throughput)};
        else if (lacking)
            vec_push(mem, lacking, declared->name);
    }
    return true;
}

static bool reads_model(const session *loaded, const char *cpu) {
    return loaded->target->has_modelled_costs && strcmp(cpu, loaded->target->default_cpu) != 0;
}

const cost_model *costs_of_processor(arena *mem, const session *loaded, const char *triple, const char *cpu) {
    const cost_model *built_in = session_costs(loaded, cpu);
    if (built_in != loaded->default_costs)
        return built_in;
    if (!cpu || !reads_model(loaded, cpu))
        return NULL;
    cost_model *costs = arena_copy(mem, built_in, sizeof *built_in);
    costs->name = arena_strdup(mem, cpu);
    costs->timings = arena_copy(mem, built_in->timings, loaded->rules->timings.count * sizeof *costs->timings);
    return costs_from_llvm(mem, loaded->rules, triple, cpu, NULL, costs, NULL) ? costs : NULL;
}

const cost_model *costs_with_users(arena *mem, const session *loaded, const cost_model *base) {
    const text *file = &loaded->users_costs;
    /* The session has read it once, so it has no fault. */
    return file->length ? cost_model_read(mem, loaded->rules, base, "", file->chars, file->length, &(diag){0}) : base;
}

void costs_list_processors(const session *loaded, const char *triple, text *out) {
    llvm_processors all = llvm_list_processors(out->mem, triple);
    vec_each (processor, &all) {
        const cost_model *built_in = session_costs(loaded, processor->name);
        if (built_in == loaded->default_costs && processor->modelled && reads_model(loaded, processor->name))
            text_printf(out, "  %-20s LLVM's scheduling model\n", processor->name);
        else
            text_printf(out, "  %-20s the cost file of %s\n", processor->name, built_in->name);
    }
}
