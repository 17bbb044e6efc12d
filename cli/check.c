#include "driver/check.h"
#include "cli/compile_options.h"
#include "cli/print.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const cli_option options[] = {
    {"--inputs", "N", "how many inputs to try for each function (default 200)"},
    {"--seed", "N", "chooses the inputs (default 1)"},
    {"--steps", "N", "the most IR operations to run for one input (default 5000)"},
    {"--skip-proofs", NULL, "use --rules unproved, to see what a wrong rule does to a program"},
    {"--llvm-selection", NULL,
     "run the instructions that llc selects instead, to test their declared meanings (AMDGPU)"},
    {0},
};

static void show_progress(void *context, uint32_t done, uint32_t total) {
    (void)context;
    cli_progress("functions", done, total);
}

static int report(const char *file, const checked_functions *functions) {
    uint32_t differ = 0;
    uint32_t unchecked = 0;
    uint32_t unfinished = 0;
    uint64_t instructions = 0;
    uint64_t reached = 0;
    vec_each (function, functions) {
        const comparison *outcome = &function->outcome;
        if (outcome->difference) {
            printf("%s: '%s' differs from its IR\n%s", file, function->name, outcome->difference);
            differ++;
        } else if (!outcome->complete && !outcome->partial) {
            printf("%s: '%s' is not checked: %s\n", file, function->name,
                   outcome->why_not ? outcome->why_not : "every input met undefined behaviour or the step limit");
            unchecked++;
        } else {
            unfinished += !outcome->complete;
            instructions += outcome->instructions;
            reached += outcome->reached;
        }
    }
    if (reached < instructions)
        printf("%" PRIu64 " of %" PRIu64 " instructions ran in the functions that agree\n", reached, instructions);
    if (unfinished)
        printf("%u compared only in part: every input met undefined behaviour or the step limit\n", unfinished);
    printf("%u agree, %u not checked, %u differ\n", functions->count - differ - unchecked, unchecked, differ);
    return differ ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int run(const cli_arguments *arguments) {
    compile_options how = cli_compile_options(arguments);
    how.session.skip_proofs = cli_has(arguments, "--skip-proofs");
    comparison_options comparing = {
        .inputs = (uint32_t)cli_integer(arguments, "--inputs", 1, 100000000, 200),
        .seed = cli_integer(arguments, "--seed", 0, INT64_MAX, 1),
        .steps = (uint32_t)cli_integer(arguments, "--steps", 1, 100000000, 5000),
    };
    check_options checking = {how, comparing, cli_has(arguments, "--llvm-selection"), cli_threads(arguments),
                              show_progress};
    diag error;
    ir_input input;
    checked_functions functions = {0};
    if (!input_read(arguments->mem, arguments->operands.items[0], &input, &error) ||
        !check_module(arguments->mem, &input, &checking, &functions, &error))
        return cli_fail(&error);
    return report(input.name, &functions);
}

const cli_command check_command = {
    .name = "check",
    .summary = "Interpret a file's IR and its selected instructions, and compare them",
    .operands = "FILE",
    .description = "Each function runs on edge and random inputs. Its results, its memory, and the arguments of each\n"
                   "call must agree wherever the IR defines them. Prints an input on which they do not.",
    .examples = "eqsel check program.ll\n"
                "eqsel check program.ll --rules mine.rules --inputs 10000\n"
                "eqsel check kernels.ll -mcpu=gfx900 --llvm-selection",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, cli_codegen_options, cli_session_options, cli_selection_options},
    .run = run,
};
