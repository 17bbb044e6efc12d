/* Runs the jobs that clang would, with eqsel in the place of its code generator. */
#include "cli/compile_options.h"
#include "cli/print.h"
#include "driver/clang.h"
#include "support/file.h"
#include "support/folder.h"
#include "support/process.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define OWN_PREFIX "--eqsel-"

enum { LEAVE_TO_CLANG = -1 };

static const cli_option back_end_options[] = {
    {"-verify-machineinstrs", NULL, NULL},
    {"--llc", "PATH", NULL},
    {0},
};

/* What may follow OWN_PREFIX. */
static const cli_command own_settings = {
    .name = "cc",
    .options = {back_end_options, cli_session_options, cli_selection_options},
};

typedef struct {
    arena *mem;
    string_vec clang_arguments;
    compile_options options;
    bool verbose, dry_run;
} build;

static build read_arguments(const cli_arguments *arguments) {
    arena *mem = arguments->mem;
    build asked = {.mem = mem};
    VEC(char *) own = {0};
    /* clang decides on colour when it plans the jobs, and then its errors go to us. */
    if (isatty(STDERR_FILENO))
        vec_push(mem, &asked.clang_arguments, "-fcolor-diagnostics");
    vec_each (word, &arguments->operands) {
        if (!strncmp(*word, OWN_PREFIX, strlen(OWN_PREFIX)))
            vec_push(mem, &own, arena_printf(mem, "--%s", *word + strlen(OWN_PREFIX)));
        else
            vec_push(mem, &asked.clang_arguments, *word);
        asked.verbose |= !strcmp(*word, "-v") || !strcmp(*word, "--verbose");
        asked.dry_run |= !strcmp(*word, "-###");
    }
    cli_arguments settings = cli_parse(mem, &own_settings, (int)own.count, own.items);
    asked.options = cli_compile_options(&settings);
    return asked;
}

static int run_child(const process *child) {
    diag error;
    int status = 0;
    return process_run(child, &status, &error) ? status : cli_fail(&error);
}

static int leave_to_llvm(const build *asked, const clang_job *job, const char *flag) {
    const char *source = vec_last(&job->words);
    if (asked->options.forbid_fallback) {
        diag error;
        diag_fail_at(&error, (source_position){.file = source}, "cannot select its functions with %s", flag);
        return cli_fail(&error);
    }
    cli_warn("%s: every function is left to LLVM: %s", source, flag);
    return run_child(&(process){.words = job->words});
}

static int generate_code(arena *mem, const build *asked, const clang_job *job) {
    clang_split split = clang_split_job(mem, job);
    if (split.unsupported)
        return leave_to_llvm(asked, job, split.unsupported);
    text bitcode = {.mem = mem};
    int status = run_child(&(process){.words = split.front_end, .output = &bitcode});
    if (status)
        return status;

    ir_input input = {strcmp(split.source, "-") ? split.source : "<stdin>", text_string(&bitcode), bitcode.length,
                      false};
    compile_options options = asked->options;
    options.llc = split.llc;
    options.llc.program = asked->options.llc.program;
    options.llc.verify = asked->options.llc.verify;
    options.llc.features = input_common_features(mem, &input, split.features);
    options.emit = split.as_object ? EMIT_OBJECT : EMIT_ASSEMBLY;
    diag error;
    compilation result;
    bool ok = compile(mem, &input, &options, &result, &error);
    cli_report_compilation(&options, &result);
    ok = ok && file_write(split.output, text_string(&result.output), result.output.length, &error);
    return ok ? EXIT_SUCCESS : cli_fail(&error);
}

static int run_job(const build *asked, const clang_job *job) {
    if (asked->verbose)
        fprintf(stderr, "%s\n", job->as_printed);
    if (job->defers_code)
        return leave_to_llvm(asked, job, "-flto");
    if (!job->generates_code)
        return run_child(&(process){.words = job->words});
    arena *mem = arena_new();
    int status = generate_code(mem, asked, job);
    arena_free(mem);
    return status;
}

static int run_jobs(const build *asked, const temporary_folder *folder) {
    diag error;
    clang_plan plan;
    if (!clang_plan_jobs(asked->mem, asked->clang_arguments, folder->path, &plan, &error))
        return cli_fail(&error);
    bool concerns_us = false;
    vec_each (job, &plan.jobs)
        concerns_us |= job->generates_code || job->defers_code;
    if (!concerns_us)
        return LEAVE_TO_CLANG;

    fprintf(stderr, "%s%s", asked->verbose ? text_string(&plan.banner) : "", text_string(&plan.warnings));
    int status = EXIT_SUCCESS;
    for (uint32_t index = 0; index < plan.jobs.count && status == EXIT_SUCCESS; index++)
        status = folder_is_interrupted(folder) ? EXIT_FAILURE : run_job(asked, &plan.jobs.items[index]);
    return status;
}

static int run_jobs_in_temporary_folder(const build *asked) {
    diag error;
    temporary_folder folder;
    if (!folder_open(asked->mem, &folder, &error))
        return cli_fail(&error);
    int status = run_jobs(asked, &folder);
    folder_close(&folder);
    return status;
}

static int become_clang(const build *asked) {
    char **words = ARENA_ARRAY(asked->mem, char *, asked->clang_arguments.count + 2);
    words[0] = CLANG_PROGRAM;
    for (uint32_t index = 0; index < asked->clang_arguments.count; index++)
        words[index + 1] = (char *)asked->clang_arguments.items[index];
    execvp(words[0], words);
    diag error;
    diag_fail(&error, "cannot run '%s': %s\nnote: install the package of that name", words[0], strerror(errno));
    return cli_fail(&error);
}

static int run(const cli_arguments *arguments) {
    build asked = read_arguments(arguments);
    int status = asked.dry_run ? LEAVE_TO_CLANG : run_jobs_in_temporary_folder(&asked);
    return status == LEAVE_TO_CLANG ? become_clang(&asked) : status;
}

const cli_command cc_command = {
    .name = "cc",
    .summary = "Compile and link as clang does, with eqsel selecting the instructions",
    .operands = "CLANG-ARGUMENTS...",
    .description = "Takes the arguments of " CLANG_PROGRAM ". These options of 'eqsel opt' are spelt with a prefix:\n"
                   "  --eqsel-rules=FILE  --eqsel-cost-model=FILE  --eqsel-disable-rule=NAME  --eqsel-bisect=N\n"
                   "  --eqsel-fallback=llvm|none  --eqsel-j=N  --eqsel-llc=PATH  --eqsel-verify-machineinstrs",
    .examples = "eqsel cc --target=aarch64-linux-gnu -O2 -static hello.c -o hello\n"
                "make CC='eqsel cc --target=aarch64-linux-gnu'\n"
                "eqsel cc --target=aarch64-linux-gnu -O2 --eqsel-fallback=none -S hello.c",
    .max_operands = UINT32_MAX,
    .unparsed = true,
    .run = run,
};
