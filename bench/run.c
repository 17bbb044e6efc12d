#include "bench/run.h"

#include "bench/object.h"
#include "support/file.h"
#include "support/process.h"

#include <stdlib.h>

enum { TIMED_OUT = 124, CANNOT_START = 126, NOT_FOUND = 127 }; /* statuses of timeout and of the shell */

const char *qemu_plugin_build(arena *mem, const embedded_file *source, const char *folder, diag *error) {
    const char *path = arena_printf(mem, "%s/plugin.c", folder);
    const char *plugin = arena_printf(mem, "%s/plugin.so", folder);
    string_vec words = {0};
    words_add(mem, &words, "clang-22", "-O2", "-shared", "-fPIC", path, "-o", plugin, NULL);
    bool ok = file_write(path, source->contents, strlen(source->contents), error) && process_check(words, NULL, error);
    return ok ? plugin : NULL;
}

typedef struct {
    uint64_t address, runs;
} instruction_count;

typedef struct {
    instruction_count *items;
    size_t count;
} profile;

static int by_address(const void *left, const void *right) {
    const instruction_count *a = left;
    const instruction_count *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

/* Sorted, with each address once. */
static profile read_profile(const text *bytes) {
    size_t count = bytes->length / sizeof(instruction_count);
    profile merged = {arena_copy(bytes->mem, bytes->chars, bytes->length), 0};
    qsort(merged.items, count, sizeof *merged.items, by_address);
    for (size_t i = 0; i < count; i++) {
        if (merged.count && merged.items[merged.count - 1].address == merged.items[i].address)
            merged.items[merged.count - 1].runs += merged.items[i].runs;
        else
            merged.items[merged.count++] = merged.items[i];
    }
    return merged;
}

static void count_block(profile counts, uint64_t begin, uint64_t end, measured_block *block) {
    size_t first = 0;
    for (size_t limit = counts.count; first < limit;) {
        size_t middle = first + (limit - first) / 2;
        if (counts.items[middle].address < begin)
            first = middle + 1;
        else
            limit = middle;
    }
    for (size_t i = first; i < counts.count && counts.items[i].address < end; i++) {
        block->executed += counts.items[i].runs;
        block->runs = counts.items[i].runs > block->runs ? counts.items[i].runs : block->runs;
    }
}

static void attribute_counts(profile counts, const object_layout *layout, measurement *measured) {
    execution *run = &measured->run;
    for (size_t i = 0; i < counts.count; i++)
        run->executed += counts.items[i].runs;
    run->in_libraries = run->executed;
    each_function (function, measured) {
        uint64_t begin = object_address(layout, ".Lfunc_begin%u", function->number);
        uint64_t executed = 0;
        vec_each (block, &function->blocks) {
            uint64_t end = object_address(layout, ".LBB_END%u_%u", function->number, block->number);
            count_block(counts, begin, end, block);
            executed += block->executed;
            begin = end;
        }
        function->figures[METRIC_EXECUTED] = (double)executed;
        run->in_libraries -= executed;
    }
}

static bool read_counts(const text *bytes, const char *program, measurement *measured, diag *error) {
    object_layout layout;
    if (!object_read(bytes->mem, program, &layout, error))
        return false;
    attribute_counts(read_profile(bytes), &layout, measured);
    object_free(&layout);
    return true;
}

bool program_link(arena *mem, const workload *input, const run_options *options, const char *object,
                  const char *program, diag *error) {
    string_vec words = {0};
    words_add(mem, &words, "clang-22", arena_printf(mem, "--target=%s", input->llc.triple), "-static", "-fuse-ld=lld",
              "-Wl,--discard-none", object, "-o", program, NULL);
    vec_each (flag, &options->link_flags)
        vec_push(mem, &words, *flag);
    words_add(mem, &words, "-lm", input->needs_cxx_library ? "--driver-mode=g++" : NULL, NULL);
    return process_check(words, NULL, error);
}

static string_vec run_command(arena *mem, const workload *input, const run_options *options, const char *program,
                              const char *report) {
    string_vec words = {0};
    words_add(mem, &words, "timeout", "--foreground", "--kill-after=1", arena_printf(mem, "%f", options->seconds),
              NULL);
    if (options->command)
        words_add(mem, &words, "sh", "-c", arena_printf(mem, "exec %s \"$@\"", options->command), "sh", NULL);
    else
        words_add(mem, &words, input->machine->qemu, "-0", "program", "-plugin",
                  arena_printf(mem, "%s,out=%s", options->plugin, report), NULL);
    vec_push(mem, &words, program);
    vec_each (argument, &options->arguments)
        vec_push(mem, &words, *argument);
    return words;
}

bool program_run(const workload *input, const run_options *options, const char *program, execution *run, text *report,
                 diag *error) {
    arena *mem = report->mem;
    const char *report_path = arena_printf(mem, "%s.report", program);
    run->output.mem = mem;
    text errors = {.mem = mem};
    process child = {run_command(mem, input, options, program, report_path), "", 0, &run->output, &errors};
    if (!process_run(&child, &run->status, error))
        return false;
    if (run->status == TIMED_OUT)
        return diag_fail(error, "the program ran for more than %g seconds; --run-limit allows longer",
                         options->seconds);
    if ((run->status == CANNOT_START || run->status == NOT_FOUND) && errors.length)
        return diag_fail(error, "the program did not start: %s", text_string(&errors));
    if (!options->command && !file_read(report_path, SIZE_MAX / 2, report, error))
        return errors.length && diag_fail(error, "QEMU failed: %s", text_string(&errors));
    return true;
}

bool measure_run(arena *mem, const workload *input, const run_options *options, const char *stem, measurement *measured,
                 diag *error) {
    const char *program = arena_printf(mem, "%s.program", stem);
    text counts = {.mem = mem};
    return measured->run.ran = program_link(mem, input, options, measured->object, program, error) &&
                               program_run(input, options, program, &measured->run, &counts, error) &&
                               (!counts.length || read_counts(&counts, program, measured, error));
}
