#include "bench/tune/tuning.h"

#include "driver/costs.h"
#include "driver/embedded.h"
#include "driver/targets.h"
#include "rules/cost_file.h"
#include "support/file.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <math.h>

static bool read_over_base(tuning *self, const char *path, const char *contents, size_t size, diag *error) {
    self->base = cost_model_read(self->mem, self->rules, self->base, path, contents, size, error);
    return self->base != NULL;
}

static bool read_built_in(tuning *self, const target *chosen, const char *cpu, diag *error) {
    const char *path = arena_printf(self->mem, "targets/%s/costs/%s.cost", chosen->name, cpu);
    for (const embedded_file *file = embedded_files; file->path; file++)
        if (!strcmp(file->path, path))
            return read_over_base(self, path, file->contents, strlen(file->contents), error);
    return true;
}

static bool read_user_file(tuning *self, const char *path, diag *error) {
    text contents = {.mem = self->mem};
    return file_read(path, COST_MAX_FILE_BYTES, &contents, error) &&
           read_over_base(self, path, text_string(&contents), contents.length, error);
}

static const target *open_target(tuning *self, diag *error) {
    char *triple = LLVMNormalizeTargetTriple(self->llc.triple);
    self->llc.triple = arena_strdup(self->mem, triple);
    LLVMDisposeMessage(triple);
    const target *chosen = target_find(self->llc.triple, error);
    if (!chosen || !nlopt_library_load(&self->nlopt, error))
        return NULL;
    self->machine = tools_for_triple(self->llc.triple);
    return chosen;
}

static void copy_base(tuning *self) {
    self->tuned = *cost_model_with(self->mem, self->base, self->rules, (cost_settings){0});
    self->tuned.sections = self->base->sections;
}

bool tuning_open(tuning *self, const session_options *options, diag *error) {
    arena *mem = self->mem;
    const target *chosen = open_target(self, error);
    self->rules = chosen ? session_read_rules(mem, chosen, options->rule_files, error) : NULL;
    if (!self->rules)
        return false;
    uint32_t count = self->rules->timings.count;
    cost_model blank = {.name = chosen->default_cpu, .timings = ARENA_ARRAY(mem, timing_figures, count)};
    self->base = arena_copy(mem, &blank, sizeof blank);
    if (!read_built_in(self, chosen, chosen->default_cpu, error) ||
        (self->llc.cpu && !read_built_in(self, chosen, self->llc.cpu, error)) ||
        (options->cost_file && !read_user_file(self, options->cost_file, error)))
        return false;
    copy_base(self);
    return true;
}

bool tuning_open_session(tuning *self, const session_options *options, const char *cpu, diag *error) {
    const target *chosen = open_target(self, error);
    self->session = chosen ? session_new(self->mem, chosen, options, error) : NULL;
    if (!self->session)
        return false;
    self->rules = self->session->rules;
    const cost_model *own = costs_of_processor(self->mem, self->session, self->llc.triple, cpu);
    self->base = costs_with_users(self->mem, self->session, own ? own : self->session->default_costs);
    copy_base(self);
    return true;
}

static void add_change(json_t *changes, const char *subject, const char *figure, double before, double after) {
    if (before != after)
        json_array_append_new(
            changes, json_pack("{s:s++,s:f,s:f}", "figure", subject, " ", figure, "before", before, "after", after));
}

json_t *tuning_changes(const tuning *self) {
    json_t *changes = json_array();
    for (cost_weight weight = 0; weight < WEIGHT_COUNT; weight++)
        add_change(changes, cost_weight_names[weight], "weight", self->base->weights[weight],
                   self->tuned.weights[weight]);
    for (uint32_t timing = 0; timing < self->rules->timings.count; timing++) {
        const char *name = self->rules->timings.items[timing].name;
        timing_figures before = self->base->timings[timing];
        timing_figures after = self->tuned.timings[timing];
        add_change(changes, name, "latency", before.latency, after.latency);
        add_change(changes, name, "throughput", before.throughput, after.throughput);
    }
    return changes;
}

double round_figure(double figure) {
    return figure > 0 ? round(figure * 100) / 100 : 0;
}

bool tune_derive(tuning *self, string_vec *lacking, diag *error) {
    const char *features = self->llc.features ? self->llc.features : self->machine->assembler_features;
    return costs_from_llvm(self->mem, self->rules, self->llc.triple, self->llc.cpu, features, &self->tuned, lacking) ||
           diag_fail(error, "LLVM has no model of '%s'", self->llc.cpu);
}
