#include "explain/wins.h"
#include "cli/compile_options.h"
#include "cli/print.h"
#include "driver/imports.h"
#include "driver/proofs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const cli_option options[] = {
    {"--unused", NULL, "list only the rewrites that never win"},
    {0},
};

/* One entry of a file, summed over the targets that have it. */
typedef struct {
    const char *name;
    source_position where;
    uint64_t fired, won;
} rule_total;
typedef VEC(rule_total) rule_totals;

static rule_total *total_of(arena *mem, rule_totals *totals, const rule *entry) {
    vec_each (total, totals)
        if (total->where.line == entry->where.line && !strcmp(total->name, entry->name) &&
            !strcmp(total->where.file, entry->where.file))
            return total;
    source_position where = {.file = arena_strdup(mem, entry->where.file), .line = entry->where.line};
    vec_push(mem, totals, (rule_total){.name = arena_strdup(mem, entry->name), .where = where});
    return &vec_last(totals);
}

static void add_module(arena *mem, const imported_module *imported, rule_totals *totals) {
    const module *opened = imported->module;
    const session *loaded = imported->session;
    uint32_t count = loaded->rules->rules.count;
    rule_counts counts = {ARENA_ARRAY(opened->mem, uint32_t, count), ARENA_ARRAY(opened->mem, uint32_t, count)};
    arena *scratch = arena_new();
    vec_each (function, &imported->functions) {
        if (!function->why_not)
            count_wins(scratch, function->job, &counts);
        arena_reset(scratch);
    }
    arena_free(scratch);
    vec_each (entry, &loaded->rules->rules) {
        if (!rule_is_rewrite(*entry))
            continue;
        rule_total *total = total_of(mem, totals, *entry);
        total->fired += counts.fired[(*entry)->index];
        total->won += counts.won[(*entry)->index];
    }
}

static bool add_file(arena *mem, const char *path, const compile_options *how, rule_totals *totals, diag *error) {
    ir_input input;
    module *opened = input_read(mem, path, &input, error) ? module_open(&input, &how->codegen, error) : NULL;
    const session *loaded = opened ? session_new(opened->mem, opened->target, &how->session, error) : NULL;
    const imported_module *imported = loaded ? module_import(opened, loaded, how->codegen.cpu, error) : NULL;
    if (imported)
        add_module(mem, imported, totals);
    if (opened)
        module_free(opened);
    return imported;
}

static int run(const cli_arguments *arguments) {
    compile_options how = cli_compile_options(arguments);
    rule_totals totals = {0};
    diag error;
    for (uint32_t i = 0; i < arguments->operands.count; i++) {
        if (!add_file(arguments->mem, arguments->operands.items[i], &how, &totals, &error))
            return cli_fail(&error);
        cli_progress("files", i + 1, arguments->operands.count);
    }
    uint32_t fired = 0;
    uint32_t won = 0;
    vec_each (total, &totals) {
        fired += total->fired > 0;
        won += total->won > 0;
        if (!total->won || !cli_has(arguments, "--unused"))
            printf("%s:%u: %s: fired %" PRIu64 ", won %" PRIu64 "\n", total->where.file, total->where.line, total->name,
                   total->fired, total->won);
    }
    printf("%u rewrites: %u fired, %u won\n", totals.count, fired, won);
    return EXIT_SUCCESS;
}

const cli_command wins_command = {
    .name = "wins",
    .summary = "Count how often each rewrite fires on some programs, and how often it wins",
    .operands = "FILE...",
    .description = "Files are LLVM IR, and may be for different targets. A rewrite wins when a chosen instruction\n"
                   "covers what it made, or what later rewrites made from that.",
    .examples = "eqsel wins program.ll --rules mine.rules\n"
                "eqsel wins corpus/*.bc --unused",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .options = {options, cli_codegen_options, cli_session_options},
    .run = run,
};
