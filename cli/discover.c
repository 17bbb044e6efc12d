#include "bench/discover/discover.h"

#include "cli/compile_options.h"
#include "cli/print.h"
#include "support/file.h"
#include "support/json.h"

#include <stdlib.h>

enum { REPORT_VERSION = 1, DEFAULT_SEARCHES = 500, MOST_SEARCHES = 10000, JSON_DIGITS = 6 };

static const cli_option options[] = {
    {"-o", "FILE", "write the rules here (default: standard output)"},
    {"--json", NULL, "write JSON, which also names the programs, instead of a rule file"},
    {"--searches", "N", "search the N most promising expressions (default: 500)"},
    {"--cflag", "FLAG", "pass a flag to clang for source files; may repeat"},
    {"-j", "N", "search on N threads (default: one for each core)"},
    {0},
};

static void print_rules(const discoveries *found, uint32_t programs, text *out) {
    text_printf(out, "; %u expressions, %u searched, %u with a cheaper form, %u proved, %u paying\nversion 1\n",
                found->harvested, found->searched, found->candidates, found->proved, found->rules.count);
    vec_each (each, &found->rules) {
        text_printf(out, "\n; Pays on %u of %u programs; saves %.3g instructions in 1,000 operations.\n",
                    each->programs.count, programs, 1000 * each->gain);
        discovered_rule_print(each, out);
    }
}

static void print_json(const discoveries *found, text *out) {
    json_t *rules = json_array();
    vec_each (each, &found->rules) {
        json_t *programs = json_array();
        vec_each (name, &each->programs)
            json_array_append_new(programs, json_any_string(*name));
        json_array_append_new(rules, json_pack("{s:s,s:s,s:s,s:s*,s:s*,s:s,s:f,s:o}", "name", each->name, "kind",
                                               each->kind, "from", each->from, "with", each->with, "when", each->when,
                                               "to", each->to, "gain", each->gain, "programs", programs));
    }
    json_append(out,
                json_pack("{s:i,s:i,s:i,s:i,s:i,s:o}", "version", REPORT_VERSION, "expressions", (int)found->harvested,
                          "searched", (int)found->searched, "candidates", (int)found->candidates, "proved",
                          (int)found->proved, "rules", rules),
                JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
}

static int run(const cli_arguments *arguments) {
    arena *mem = arguments->mem;
    compile_options compile = cli_compile_options(arguments);
    temporary_folder folder;
    discovery_plan plan = {
        .llc = compile.codegen,
        .clang_flags = cli_values(arguments, "--cflag"),
        .session = compile.session,
        .searches = (uint32_t)cli_integer(arguments, "--searches", 1, MOST_SEARCHES, DEFAULT_SEARCHES),
        .threads = cli_threads(arguments),
        .folder = &folder,
        .progress = cli_progress,
    };
    diag error = {0};
    vec_each (path, &arguments->operands)
        if (!sources_add(mem, *path, &plan.sources, &error))
            return cli_fail(&error);
    if (!folder_open(mem, &folder, &error))
        return cli_fail(&error);
    discoveries found;
    bool ok = discover_rules(mem, &plan, &found, &error);
    folder_close(&folder);
    if (!ok)
        return cli_fail(&error);
    text out = {.mem = mem};
    if (cli_has(arguments, "--json"))
        print_json(&found, &out);
    else
        print_rules(&found, plan.sources.count, &out);
    return file_write(cli_value(arguments, "-o", "-"), out.chars, out.length, &error) ? EXIT_SUCCESS : cli_fail(&error);
}

const cli_command discover_command = {
    .name = "discover",
    .summary = "Search for cheaper forms of a corpus's hot expressions, and print proved rules",
    .operands = "FILE|DIR...",
    .description = "Files are as for bench, and each source counts as one program.",
    .examples = "eqsel discover src --cflag=-Iinclude -o found.rules\n"
                "eqsel bench src --cflag=-Iinclude --rules found.rules",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .options = {options, cli_codegen_options, cli_session_options},
    .run = run,
};
