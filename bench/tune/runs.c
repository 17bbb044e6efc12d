#include "bench/tune/runs.h"

#include "bench/digest.h"
#include "bench/path_cycles.h"
#include "rules/cost_file.h"
#include "support/parallel.h"
#include "support/words.h"

runner runner_open(const corpus *inputs, const rule_set *rules, journal *saved) {
    uint32_t count = inputs->files.count;
    runner self = {inputs, rules, saved, ARENA_ARRAY(inputs->mem, simulator, count)};
    for (uint32_t index = 0; index < count; index++)
        self.simulators[index] = path_simulator(arena_new(), &inputs->files.items[index]);
    return self;
}

void runner_close(runner *self) {
    for (uint32_t index = 0; index < self->corpus->files.count; index++)
        arena_free(self->simulators[index].mem);
}

typedef struct {
    arena *mem;
    uint32_t index;
    traced_functions traced;
    index_vec asked; /* for each of those, its place in the score */
    uint64_t printed;
    bool ok;
    diag error;
} program_trial;

typedef struct {
    const runner *runner;
    string_vec runs;
    program_functions functions;
    run_score *score;
    program_trial *programs;
} run_trial;

static void find_functions(const run_trial *trial, program_trial *program, const measurement *measured) {
    for (uint32_t index = 0; index < trial->functions.count; index++) {
        const program_function *asked = &trial->functions.items[index];
        const measured_function *code =
            asked->program == program->index ? measurement_find_symbol(program->mem, measured, asked->name) : NULL;
        if (!code)
            continue;
        trial->score->is_llvms[index] = code->fallback != NULL;
        vec_push(program->mem, &program->traced,
                 arena_copy(program->mem, &(traced_function){.code = code}, sizeof(traced_function)));
        vec_push(program->mem, &program->asked, index);
    }
}

static bool run_once(const run_trial *trial, program_trial *program, const char *path, const char *arguments) {
    const corpus *inputs = trial->runner->corpus;
    arena *mem = program->mem;
    run_options how = inputs->how_to_run;
    how.arguments = words_split(mem, arguments);
    execution run = {0};
    if (!paths_trace(mem, &inputs->files.items[program->index], &how, path, program->traced, &run, &program->error))
        return false;
    if (run.status)
        return diag_fail(&program->error, "it exits with %d on the arguments '%s'", run.status, arguments);
    program->printed = program->printed * 3 + digest_of(&run.output);
    double *cycles = ARENA_ARRAY(mem, double, program->traced.count);
    if (!paths_add_cycles(mem, &trial->runner->simulators[program->index], program->traced, cycles, &program->error))
        return false;
    for (uint32_t i = 0; i < program->asked.count; i++)
        trial->score->cycles[program->asked.items[i]] += cycles[i];
    return true;
}

static void score_program(void *context, uint32_t index) {
    const run_trial *trial = context;
    const corpus *inputs = trial->runner->corpus;
    const workload *file = &inputs->files.items[index];
    program_trial *program = &trial->programs[index];
    arena *mem = arena_new();
    *program = (program_trial){mem, .index = index};
    contender selector = corpus_selector(mem, inputs);
    const char *stem = corpus_stem(mem, inputs, index);
    const char *path = arena_printf(mem, "%s.program", stem);
    measurement measured;
    program->ok = measure_code(mem, file, &selector, stem, &measured, &program->error) &&
                  program_link(mem, file, &inputs->how_to_run, measured.object, path, &program->error);
    find_functions(trial, program, &measured);
    vec_each (arguments, &trial->runs)
        program->ok = program->ok && run_once(trial, program, path, *arguments);
    measurement_free(&measured);
    arena_free(mem);
}

static bool score_programs(run_trial *trial, diag *error) {
    const corpus *inputs = trial->runner->corpus;
    parallel_run(&(parallel_job){inputs->files.count, inputs->threads, score_program, .context = trial});
    for (uint32_t index = 0; index < inputs->files.count; index++) {
        const program_trial *program = &trial->programs[index];
        if (!program->ok)
            return diag_fail_at(error, (source_position){.file = inputs->files.items[index].name}, "%s",
                                program->error.message);
        trial->score->printed = trial->score->printed * 3 + (uint32_t)(program->printed >> 32);
    }
    return true;
}

static json_t *save_score(const run_score *score, uint32_t count) {
    json_t *functions = json_array();
    for (uint32_t index = 0; index < count; index++)
        json_array_append_new(functions, json_pack("[fb]", score->cycles[index], score->is_llvms[index]));
    return json_pack("[fo]", (double)score->printed, functions);
}

static bool restore_score(json_t *saved, uint32_t count, run_score *score) {
    double printed;
    json_t *functions;
    if (json_unpack(saved, "[Fo]", &printed, &functions) || !(printed >= 0 && printed <= UINT32_MAX))
        return false;
    score->printed = (uint32_t)printed;
    for (uint32_t index = 0; index < count; index++) {
        int is_llvms;
        if (json_unpack(json_array_get(functions, index), "[Fb]", &score->cycles[index], &is_llvms))
            return false;
        score->is_llvms[index] = is_llvms;
    }
    return true;
}

static run_score blank_score(arena *mem, uint32_t count) {
    return (run_score){ARENA_ARRAY(mem, double, count), ARENA_ARRAY(mem, bool, count), 0};
}

bool runner_score(arena *mem, const runner *self, const cost_model *model, string_vec runs, program_functions functions,
                  run_score *score, diag *error) {
    text file = {.mem = mem};
    cost_model_write(model, self->rules, NULL, &file);
    text key = {.mem = mem};
    text_puts(&key, file.chars);
    vec_each (arguments, &runs)
        text_printf(&key, "run %s\n", *arguments);
    vec_each (function, &functions)
        text_printf(&key, "%u %s\n", function->program, function->name);
    *score = blank_score(mem, functions.count);
    if (restore_score(journal_find(self->saved, &key), functions.count, score))
        return true;
    *score = blank_score(mem, functions.count);
    run_trial trial = {self, runs, functions, score, ARENA_ARRAY(mem, program_trial, self->corpus->files.count)};
    return corpus_set_model(self->corpus, &file, error) && score_programs(&trial, error) &&
           journal_add(self->saved, &key, save_score(score, functions.count), error);
}
