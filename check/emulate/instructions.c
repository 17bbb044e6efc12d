#include "check/emulate/instructions.h"

#include "check/emulate/program.h"
#include "check/run/machine.h"
#include "ir/bits.h"
#include "ir/eval_parts.h"
#include "support/folder.h"
#include "support/parallel.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    PROBES = 6,
    PROBES_WITH_FLAGS = 10,
    RUNS = 24,
    ATTEMPTS = 12,
    TILES_IN_A_PROGRAM = 200,
    MOST_FAILED_PROGRAMS = 60
};

/* Some of the tests, which one thread builds into one program. */
typedef struct {
    const instruction_test_options *options;
    probe_maker maker;
    program_options program;
    VEC(probe) probes;
    index_vec owners; /* for each probe, its test */
    instruction_test *tests;
    uint32_t failed_programs;
} batch;

/* What some of the tests are built for. */
typedef struct {
    codegen_options code;
    feature_set features;
} processor;
typedef VEC(processor) processor_vec;

/* It has every feature that describes a processor, as QEMU's most capable one has them all. */
static processor main_processor(arena *mem, const rule_set *rules, const target_tools *where) {
    text spelling = {.mem = mem};
    feature_set features = 0;
    for (uint32_t i = 0; i < rules->features.count; i++) {
        const rule_feature *feature = &rules->features.items[i];
        if (!feature->has_probe && !feature->cpus.count)
            continue;
        features |= (feature_set)1 << i;
        text_printf(&spelling, "%s+%s", spelling.length ? "," : "", feature->name);
    }
    return (processor){{.triple = where->triple, .features = text_string(&spelling)}, features};
}

static processor_vec list_processors(arena *mem, const rule_set *rules, const target_tools *where) {
    processor_vec all = {0};
    vec_push(mem, &all, main_processor(mem, rules, where));
    for (const instruction_set *set = where->other_sets; set && set->triple; set++) {
        processor other = {{.triple = set->triple, .cpu = set->cpu}, 0};
        char *rest = arena_strdup(mem, set->features);
        for (const char *name; (name = strtok_r(rest, " ", &rest));)
            other.features |= (feature_set)1 << rule_set_feature(rules, name);
        vec_push(mem, &all, other);
    }
    return all;
}

/* The first that may select it; or else the main one, which can also run what a feature only makes needless. */
static const processor *processor_for(const processor_vec *all, const rule *tile) {
    vec_each (each, all)
        if (each == all->items ? !(tile->needs & ~each->features) : rule_available(tile, each->features))
            return each;
    return all->items;
}

static void add_probe(batch *work, uint32_t test, random_source *random, uint32_t turn, const rule *wanted) {
    const rule *tile = work->tests[test].tile;
    const typing_vec *typings = tile_typings(&work->maker.uses, tile);
    for (uint32_t attempt = 0; typings->count && attempt < ATTEMPTS; attempt++) {
        /* The widest types come first, as they are the likeliest to be used. */
        uint32_t choice = attempt || turn >= typings->count || (turn && typings->count > PROBES)
                              ? random_below(random, typings->count)
                              : typings->count - 1 - turn;
        probe made;
        if (make_probe(&work->maker, random, tile, &typings->items[choice], wanted, work->probes.count, RUNS, &made)) {
            vec_push(work->maker.uses.mem, &work->probes, made);
            vec_push(work->maker.uses.mem, &work->owners, test);
            return;
        }
    }
}

static bool takes_operand(const rule *tile, const rule *operand) {
    vec_each (input, &tile->inputs)
        if (tile->variables.items[*input].operand_class == operand->outputs.items[0].operand_class)
            return true;
    return false;
}

static void add_probes(batch *work, uint32_t test) {
    const rule_set *rules = work->maker.uses.rules;
    instruction_test *tested = &work->tests[test];
    const rule *tile = tested->tile;
    tested->detail = tile_obstacle(&work->maker.uses, tile);
    random_source random = {tile->where.line};
    for (const char *at = tile->name; *at; at++)
        random.state = random_next(&random) + (uint8_t)*at;
    uint32_t before = work->probes.count;
    bool sets_flags = false;
    vec_each (output, &tile->outputs)
        sets_flags |= rules->operand_classes.items[output->operand_class].kind == OPERAND_CLASS_PHYSICAL;
    bool has_constants = false;
    vec_each (variable, &tile->variables)
        has_constants |= variable->kind == VARIABLE_CONSTANT && variable->name;
    uint32_t typings = tested->detail ? 0 : tile_typings(&work->maker.uses, tile)->count;
    uint32_t turns = sets_flags ? PROBES_WITH_FLAGS : has_constants || typings > PROBES ? PROBES : typings;
    for (uint32_t round = 0; typings && round < work->options->effort; round++) {
        for (uint32_t turn = 0; turn < turns; turn++)
            add_probe(work, test, &random, round * turns + turn, NULL);
        vec_each (operand, &rules->rules)
            if ((*operand)->kind == RULE_OPERAND && takes_operand(tile, *operand) &&
                !tile_obstacle(&work->maker.uses, *operand))
                add_probe(work, test, &random, UINT32_MAX, *operand);
    }
    if (!tested->detail && work->probes.count == before)
        tested->detail = typings ? "no use was found that passes its conditions" : "no types suit it";
    tested->verdict = tested->detail ? MEANING_NOT_RUN : MEANING_AGREES;
}

static ir_datum record_value(const probe_record *record, uint32_t slot, ir_type type) {
    ir_datum whole = {0};
    memcpy(whole.words, record->values[slot], PROBE_VALUE_BYTES);
    return ir_is_scalable(type) ? scalable_lanes(&whole, type, record->vscale) : ir_datum_slice(&whole, 0, type);
}

/* A meaning does not say which NaN arithmetic gives. */
static bool values_agree(const ir_datum *meant, const ir_datum *found) {
    uint32_t bits = ir_bits(meant->type);
    for (uint32_t lane = 0; lane < ir_lanes(meant->type); lane++) {
        uint128 a = ir_datum_lane(meant, lane);
        uint128 b = ir_datum_lane(found, lane);
        if (a != b && !(ir_is_float(meant->type) && ir_float_is_nan(a, bits) && ir_float_is_nan(b, bits)))
            return false;
    }
    return true;
}

static void describe_difference(const probe *run, const probe_record *meant, const probe_record *found, text *out) {
    for (uint32_t i = 0; i < run->compared.count; i++) {
        ir_datum values[2] = {record_value(meant, i, run->compared.items[i]),
                              record_value(found, i, run->compared.items[i])};
        if (values_agree(&values[0], &values[1]))
            continue;
        text_printf(out, "  result %u, of type %s, means ", i + 1, ir_type_name(values[0].type).chars);
        ir_datum_print(&values[0], out);
        text_puts(out, ", but QEMU gives ");
        ir_datum_print(&values[1], out);
        text_putc(out, '\n');
    }
    for (uint32_t i = 0; i < PROBE_MEMORY && !out->length; i++)
        if (meant->memory[i] != found->memory[i])
            text_printf(out, "  the byte at %#x means %#x, but QEMU gives %#x\n", PROBE_ADDRESS + i, meant->memory[i],
                        found->memory[i]);
}

/* The least normal number counts, since a result is flushed before it is rounded up to that. */
static bool has_tiny_single(const probe_record *record, const type_list *types) {
    for (uint32_t i = 0; i < types->count; i++) {
        ir_datum words = record_value(record, i, ir_vector(IR_I32, ir_size(types->items[i]) / 32));
        for (uint32_t lane = 0; lane < ir_lanes(words.type); lane++) {
            uint32_t magnitude = (uint32_t)ir_datum_lane(&words, lane) & INT32_MAX;
            if (magnitude && magnitude <= 1U << 23)
                return true;
        }
    }
    return false;
}

static void compare_run(arena *mem, const probe *run, const probe_record *before, const probe_record *found,
                        instruction_test *test) {
    if (run->tile->flushes &&
        (has_tiny_single(before, &run->parameters) || has_tiny_single(before + 1, &run->compared)))
        return;
    text difference = {.mem = mem};
    describe_difference(run, before + 1, found, &difference);
    if (!difference.length || test->verdict == MEANING_WRONG)
        return;
    text out = {.mem = mem};
    text_printf(&out, "%s  with the arguments (", run->listing);
    for (uint32_t i = 0; i < run->parameters.count; i++) {
        ir_datum value =
            record_value(before, i, ir_int(ir_size(ir_at_vscale(run->parameters.items[i], before->vscale))));
        text_puts(&out, i ? ", " : "");
        ir_datum_print(&value, &out);
    }
    text_printf(&out, "):\n%s", text_string(&difference));
    *test = (instruction_test){test->tile, MEANING_WRONG, text_string(&out)};
}

/* A program that cannot be built or run is halved, to find the probe at fault. */
static void run_range(batch *work, uint32_t first, uint32_t count) {
    arena *mem = work->maker.uses.mem;
    while (count && work->tests[work->owners.items[first]].verdict == MEANING_WRONG)
        first++, count--;
    text records = {.mem = mem};
    diag error;
    if (count && !run_probes(&work->program, &work->probes.items[first], count, &records, &error)) {
        bool gives_up = ++work->failed_programs > MOST_FAILED_PROGRAMS;
        for (uint32_t i = first; (count == 1 || gives_up) && i < first + count; i++) {
            instruction_test *test = &work->tests[work->owners.items[i]];
            test->verdict = gives_up ? MEANING_NOT_RUN : MEANING_WRONG;
            test->detail = gives_up ? "too many others could not be built"
                                    : arena_printf(mem, "%s  %s\n", work->probes.items[i].listing, error.message);
        }
        if (count > 1 && !gives_up) {
            run_range(work, first, count / 2);
            run_range(work, first + count / 2, count - count / 2);
        }
        return;
    }
    const probe_record *found = (const probe_record *)records.chars;
    for (uint32_t i = first; i < first + count; i++)
        for (uint32_t run = 0; run < work->probes.items[i].runs.count; run += 2)
            compare_run(mem, &work->probes.items[i], &work->probes.items[i].runs.items[run], found++,
                        &work->tests[work->owners.items[i]]);
}

typedef struct {
    const instruction_test_options *options;
    const processor *built_for;
    instruction_tests tests;
    arena *mem;
    pthread_mutex_t lock; /* of `mem` and `error` */
    diag *error;
    bool failed;
} target_run;

static void run_batch(void *context, uint32_t index) {
    target_run *run = context;
    arena *mem = arena_new();
    uint32_t first = index * TILES_IN_A_PROGRAM;
    uint32_t count = run->tests.count - first < TILES_IN_A_PROGRAM ? run->tests.count - first : TILES_IN_A_PROGRAM;
    batch work = {run->options,
                  probe_maker_new(mem, run->options->target, run->options->rules, run->built_for->features),
                  .tests = run->tests.items + first};
    diag error;
    temporary_folder folder;
    bool has_folder = folder_open(mem, &folder, &error);
    work.program = (program_options){tools_of(run->options->target), run->built_for->code, folder.path};
    bool ok = has_folder && run_probes(&work.program, NULL, 0, &(text){.mem = mem}, &error);
    for (uint32_t test = 0; ok && test < count; test++)
        add_probes(&work, test);
    run_range(&work, 0, work.probes.count);
    if (has_folder)
        folder_close(&folder);
    pthread_mutex_lock(&run->lock);
    for (uint32_t test = 0; test < count; test++)
        work.tests[test].detail = arena_strdup(run->mem, work.tests[test].detail ? work.tests[test].detail : "");
    if (!ok)
        *run->error = error;
    run->failed |= !ok;
    pthread_mutex_unlock(&run->lock);
    arena_free(mem);
}

static bool test_on(arena *mem, const instruction_test_options *options, const processor_vec *all, const processor *one,
                    instruction_tests *tests, diag *error) {
    target_run run = {options, one, .mem = mem, .lock = PTHREAD_MUTEX_INITIALIZER, .error = error};
    use_maker uses = use_maker_new(mem, options->target, options->rules, one->features);
    vec_each (entry, &options->chosen) {
        if (processor_for(all, *entry) != one)
            continue;
        if ((*entry)->kind == RULE_INST)
            vec_push(mem, &run.tests, (instruction_test){.tile = *entry});
        else if ((*entry)->kind == RULE_OPERAND && tile_obstacle(&uses, *entry))
            vec_push(mem, tests, (instruction_test){*entry, MEANING_NOT_RUN, tile_obstacle(&uses, *entry)});
    }
    uint32_t batches = (run.tests.count + TILES_IN_A_PROGRAM - 1) / TILES_IN_A_PROGRAM;
    parallel_run(&(parallel_job){batches, options->threads, run_batch, options->progress, &run});
    vec_each (test, &run.tests)
        vec_push(mem, tests, *test);
    return !run.failed;
}

bool test_instructions(arena *mem, const instruction_test_options *options, instruction_tests *tests, diag *error) {
    const target_tools *where = tools_of(options->target);
    if (!where->qemu)
        return true;
    processor_vec all = list_processors(mem, options->rules, where);
    vec_each (one, &all)
        if (!test_on(mem, options, &all, one, tests, error))
            return false;
    return true;
}
