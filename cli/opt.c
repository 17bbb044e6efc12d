#include "cli/compile_options.h"
#include "cli/print.h"
#include "driver/costs.h"
#include "driver/targets.h"
#include "support/file.h"
#include "targets/tools.h"

#include <stdlib.h>
#include <unistd.h>

static const cli_option options[] = {
    {"-o", "FILE", "where to write (default: standard output)"},
    {"-filetype", "asm|obj", "write assembly (the default) or an object file"},
    {"--emit", "asm|mir|dag|egraph-json", "stop at the Machine IR, or show each block's chosen instructions or graph"},
    {"--stats", "FILE", "write who selected each function, graph sizes and times, as JSON"},
    {0},
};

static emit_kind read_emit(const cli_arguments *arguments) {
    const char *emit = cli_value(arguments, "--emit", "asm");
    bool as_object = !strcmp(cli_value(arguments, "-filetype", "asm"), "obj");
    if (!strcmp(emit, "asm"))
        return as_object ? EMIT_OBJECT : EMIT_ASSEMBLY;
    if (as_object)
        cli_usage_error(arguments->command, "--emit=%s gives text, so it cannot go with -filetype=obj", emit);
    if (!strcmp(emit, "egraph-json"))
        return EMIT_EGRAPH;
    return strcmp(emit, "mir") ? EMIT_DAG : EMIT_MIR;
}

static int list_processors(arena *mem, const char *triple) {
    text list = {.mem = mem};
    diag error;
    const target *only = triple ? target_find(triple, &error) : NULL;
    if (triple && !only)
        return cli_fail(&error);
    for (const target_tools *const *each = all_tools; *each; each++) {
        if (only && only != (*each)->target)
            continue;
        const session *loaded = session_new(mem, (*each)->target, &(session_options){0}, &error);
        if (!loaded)
            return cli_fail(&error);
        text_printf(&list, "Processors of %s, and where their costs come from:\n", (*each)->name);
        costs_list_processors(loaded, (*each)->triple, &list);
    }
    return file_write("-", list.chars, list.length, &error) ? EXIT_SUCCESS : cli_fail(&error);
}

static int run(const cli_arguments *arguments) {
    const char *output = cli_value(arguments, "-o", "-");
    const char *stats = cli_value(arguments, "--stats", NULL);
    compile_options how = cli_compile_options(arguments);
    if (how.codegen.cpu && !strcmp(how.codegen.cpu, "help"))
        return list_processors(arguments->mem, how.codegen.triple);
    how.emit = read_emit(arguments);
    how.want_stats = stats != NULL;
    if (how.emit == EMIT_OBJECT && !strcmp(output, "-") && isatty(STDOUT_FILENO))
        cli_usage_error(arguments->command, "an object file is not for a terminal: name a file with -o");

    diag error;
    ir_input input;
    if (!input_read(arguments->mem, arguments->operands.count ? arguments->operands.items[0] : "-", &input, &error))
        return cli_fail(&error);
    compilation result;
    bool ok = compile(arguments->mem, &input, &how, &result, &error);
    cli_report_selection(result.selected, result.warnings);
    ok = ok && (!stats || file_write(stats, text_string(&result.stats), result.stats.length, &error)) &&
         file_write(output, text_string(&result.output), result.output.length, &error);
    return ok ? EXIT_SUCCESS : cli_fail(&error);
}

const cli_command opt_command = {
    .name = "opt",
    .summary = "Compile LLVM IR to assembly or an object file",
    .operands = "[FILE]",
    .description = "FILE is LLVM IR as text or bitcode; without it, or as '-', it is standard input.\n"
                   "Flags that llc has keep its spelling and meaning.",
    .examples = "eqsel opt program.ll -o program.s\n"
                "eqsel opt program.bc -mcpu=neoverse-n1 -relocation-model=pic -filetype=obj -o program.o\n"
                "clang-22 --target=aarch64-linux-gnu -O2 -S -emit-llvm program.c -o - | eqsel opt --emit=dag\n"
                "eqsel opt program.ll --rules mine.rules --fallback=none --stats=stats.json -o program.s",
    .max_operands = 1,
    .options = {options, cli_codegen_options, cli_session_options, cli_selection_options, cli_pass_options},
    .run = run,
};
