#include "check/emulate/instructions.h"
#include "cli/command.h"
#include "cli/fire.h"
#include "cli/print.h"
#include "cli/unfired.h"
#include "driver/targets.h"
#include "rules/prove/transfer.h"

#include <stdio.h>
#include <stdlib.h>

static const cli_option options[] = {
    {"--target", "NAME", "only this target's rules"},
    {"--only", "NAME", "only entries with this name, which may have * and ?; may be repeated"},
    {"--instructions", NULL, "instead of proving rewrites, run each instruction under QEMU and compare its meaning"},
    {"--fire", NULL, "instead of proving rewrites, test that each fires on its own pattern and can be selected"},
    {"--unfired", "FOLDER", "instead of proving rewrites, list those that no .ll file in the folder fires"},
    {"--effort", "N", "give the solver N times as many steps, or run N times as many tests (default 1)"},
    {"--no-cache", NULL, "neither read nor save verdicts"},
    {"--verbose", NULL, "list every entry, with its time"},
    {"-j", "N", "use N threads (default: one for each core)"},
    {0},
};

static void show_progress(void *context, uint32_t done, uint32_t all) {
    (void)context;
    cli_progress("proving", done, all);
}

typedef struct {
    uint32_t counts[PROOF_VERDICTS];
    bool verbose;
} tally;

static void report(tally *totals, const rule_proof *item) {
    static const char *const verdicts[] = {"proved", "tested only", "refuted", "never applies"};
    proof_verdict verdict = item->outcome.verdict;
    totals->counts[verdict]++;
    if (verdict == PROOF_PROVED && !totals->verbose)
        return;
    printf("%s:%u: %s: %s", item->where.file, item->where.line, verdicts[verdict], item->name);
    if (totals->verbose)
        printf(" (%.2f s)", item->seconds);
    if (verdict == PROOF_REFUTED)
        printf("\n%s", item->outcome.detail);
    else
        printf("%s%s\n", *item->outcome.detail ? ": " : "", item->outcome.detail);
}

static int prove_rewrites(const cli_arguments *arguments, const chosen_rule_sets *sets, const proof_options *how) {
    rule_proofs proofs = prove_rules(arguments->mem, sets, how);
    if (!proofs.count && how->only.count)
        cli_usage_error(arguments->command, "no rewrite is named '%s'", how->only.items[0]);
    if (!how->files.count && !how->only.count)
        vec_push(arguments->mem, &proofs,
                 (rule_proof){.name = "ir_facts_of",
                              .where = {"ir/facts.h", 1, 1},
                              .outcome = test_transfer_functions(arguments->mem)});
    tally totals = {.verbose = cli_has(arguments, "--verbose")};
    for (proof_verdict verdict = PROOF_PROVED; verdict < PROOF_VERDICTS; verdict++)
        vec_each (item, &proofs) {
            /* A shared rule may be meant for another target. */
            bool for_others =
                verdict == PROOF_VACUOUS && how->target && !strncmp(item->where.file, "rules/", strlen("rules/"));
            if (item->outcome.verdict == verdict && !for_others)
                report(&totals, item);
        }
    uint32_t refuted = totals.counts[PROOF_REFUTED] + totals.counts[PROOF_VACUOUS];
    printf("%u proved, %u tested only, %u refuted\n", totals.counts[PROOF_PROVED], totals.counts[PROOF_TESTED],
           refuted);
    return refuted ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int compare_instructions(const cli_arguments *arguments, const chosen_rule_sets *sets,
                                const proof_options *how) {
    instruction_tests tests = {0};
    diag error;
    vec_each (set, sets) {
        instruction_test_options testing = {set->target, set->rules,   set->chosen,
                                            how->effort, how->threads, how->progress};
        if (set->target && !test_instructions(arguments->mem, &testing, &tests, &error))
            return cli_fail(&error);
    }
    if (!tests.count && how->only.count)
        cli_usage_error(arguments->command, "no instruction that QEMU can run is named '%s'", how->only.items[0]);
    static const char *const verdicts[] = {"agrees", "not run", "wrong"};
    uint32_t counts[MEANING_VERDICTS] = {0};
    for (meaning_verdict verdict = MEANING_AGREES; verdict < MEANING_VERDICTS; verdict++)
        vec_each (test, &tests) {
            counts[verdict] += test->verdict == verdict;
            if (test->verdict != verdict || (verdict == MEANING_AGREES && !cli_has(arguments, "--verbose")))
                continue;
            printf("%s:%u: %s: %s", test->tile->where.file, test->tile->where.line, verdicts[verdict],
                   test->tile->name);
            printf(verdict == MEANING_WRONG ? "\n%s" : verdict == MEANING_NOT_RUN ? ": %s\n" : "%s\n", test->detail);
        }
    printf("%u agree with QEMU, %u not run, %u wrong\n", counts[MEANING_AGREES], counts[MEANING_NOT_RUN],
           counts[MEANING_WRONG]);
    return counts[MEANING_WRONG] ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int run(const cli_arguments *arguments) {
    diag error;
    proof_options how = {
        .files = arguments->operands,
        .only = cli_values(arguments, "--only"),
        .cache = cli_has(arguments, "--no-cache") ? NULL : proof_cache_folder(arguments->mem),
        .effort = (uint32_t)cli_integer(arguments, "--effort", 1, 1000, 1),
        .threads = (uint32_t)cli_integer(arguments, "-j", 1, 256, 0),
        .progress = show_progress,
    };
    if (cli_has(arguments, "--target") && !(how.target = target_find(cli_value(arguments, "--target", NULL), &error)))
        return cli_fail(&error);
    chosen_rule_sets sets = {0};
    if (!choose_rules(arguments->mem, &how, &sets, &error))
        return cli_fail(&error);
    if (cli_has(arguments, "--fire"))
        return report_firing(arguments, &sets, &how);
    if (cli_has(arguments, "--unfired"))
        return report_unfired(arguments, &sets, cli_value(arguments, "--unfired", NULL));
    return (cli_has(arguments, "--instructions") ? compare_instructions : prove_rewrites)(arguments, &sets, &how);
}

const cli_command prove_command = {
    .name = "prove",
    .summary = "Prove rules, and compare instructions' meanings with QEMU",
    .operands = "[FILE...]",
    .description = "Without files, proves every built-in rule. A file with the path of a built-in one replaces it;\n"
                   "any other is read after a target's rules. Verdicts are cached in $XDG_CACHE_HOME/eqsel.",
    .examples = "eqsel prove\n"
                "eqsel prove mine.rules\n"
                "eqsel prove --target aarch64 --only 'udiv-*' --effort 10",
    .max_operands = UINT32_MAX,
    .options = {options},
    .run = run,
};
