#include "cli/command.h"
#include "cli/print.h"
#include "extract/serialize.h"
#include "support/file.h"

#include <stdlib.h>

enum { MOST_INPUT_BYTES = 1 << 30, DEFAULT_SECONDS = 60 };

static int run_extract(const cli_arguments *arguments) {
    bool exact = cli_has(arguments, "--exact");
    if (!exact && cli_has(arguments, "--time-limit"))
        cli_usage_error(arguments->command, "--time-limit needs --exact");
    extract_limits limits = {.seconds = cli_real(arguments, "--time-limit", DEFAULT_SECONDS)};
    arena *mem = arguments->mem;
    const char *path = arguments->operands.items[0];
    text input = {.mem = mem};
    named_graph source;
    diag error = {0};
    if ((exact && !extract_load_solver(&error)) || !file_read(path, MOST_INPUT_BYTES, &input, &error) ||
        !egraph_json_read(mem, path, &input, cli_values(arguments, "--root"), &source, &error))
        return cli_fail(&error);

    extraction result;
    if (exact)
        extract_exact(mem, &source.graph, limits, &result);
    else
        extract_fast(mem, &source.graph, &result);
    text output = {.mem = mem};
    extraction_write_json(&output, &source, &result);
    if (!file_write(cli_value(arguments, "-o", "-"), output.chars, output.length, &error))
        return cli_fail(&error);
    return EXIT_SUCCESS;
}

static const cli_option extract_options[] = {
    {"--exact", NULL, "search for the cheapest choice, and prove it"},
    {"--time-limit", "SECONDS", "stop the exact search with its best answer and a lower bound (default: 60)"},
    {"--root", "CLASS", "extract this class instead of the file's roots; may be repeated"},
    {"-o", "FILE", "write the answer here (default: standard output)"},
    {0},
};

const cli_command extract_command = {
    .name = "extract",
    .summary = "Choose the cheapest acyclic terms of an e-graph from egg or egglog",
    .operands = "FILE.json",
    .description = "Reads the egraph-serialize format and prints a node for each class in use. A shared node is paid "
                   "for once.",
    .examples = "eqsel extract graph.json\neqsel extract graph.json --exact --time-limit=20",
    .min_operands = 1,
    .max_operands = 1,
    .options = {extract_options},
    .run = run_extract,
};
