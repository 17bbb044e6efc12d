#include "driver/explain.h"
#include "cli/compile_options.h"
#include "cli/print.h"
#include "support/file.h"

#include <stdlib.h>
#include <strings.h>

static const cli_option options[] = {
    {"--function", "NAME", "the function to explain; not needed if the file has only one"},
    {"--block", "LABEL", "only this block: its label in the IR, or bb.N"},
    {"--why-not", "RULE", "say which subpattern or guard of a rule or an instruction failed"},
    {"--format", "text|json|dot|svg|html", "what to write (default: by the output's extension, or else text)"},
    {"-o", "FILE", "where to write (default: standard output)"},
    {"--greedy", NULL, "explain the greedy baseline's choices"},
    {0},
};

static bool print_document(json_t *document, const char *format, text *out, diag *error) {
    if (!strcasecmp(format, "svg"))
        return explanation_print_svg(document, out, error);
    if (!strcasecmp(format, "html"))
        return explanation_print_html(document, out, error);
    if (!strcasecmp(format, "json"))
        json_append(out, json_incref(document), JSON_INDENT(1) | JSON_REAL_PRECISION(8));
    else if (!strcasecmp(format, "dot"))
        explanation_print_dot(document, out);
    else
        explanation_print_text(document, out);
    return true;
}

static int run(const cli_arguments *arguments) {
    const char *output = cli_value(arguments, "-o", "-");
    const char *extension = strrchr(output, '.');
    const char *format = cli_value(arguments, "--format", extension ? extension + 1 : "text");
    compile_options how = cli_compile_options(arguments);
    explain_request request = {cli_value(arguments, "--block", NULL), cli_value(arguments, "--why-not", NULL)};
    diag error;
    ir_input input;
    if (!input_read(arguments->mem, arguments->operands.items[0], &input, &error))
        return cli_fail(&error);
    json_t *document = explain_input(&input, &how, cli_value(arguments, "--function", NULL), &request, &error);
    text out = {.mem = arguments->mem};
    bool ok = document && print_document(document, format, &out, &error) &&
              file_write(output, text_string(&out), out.length, &error);
    json_decref(document);
    return ok ? EXIT_SUCCESS : cli_fail(&error);
}

const cli_command explain_command = {
    .name = "explain",
    .summary = "Show why a function got its instructions, and draw its e-graphs",
    .operands = "FILE",
    .description = "Lists each chosen instruction with the IR that it covers, the rules that led to it, and the\n"
                   "alternatives that lost. SVG and HTML need Graphviz's dot.",
    .examples = "eqsel explain program.ll --function main\n"
                "eqsel explain program.ll --function main --block loop --why-not udiv-pow2\n"
                "eqsel explain program.ll --function main -o main.html",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, cli_codegen_options, cli_session_options},
    .run = run,
};
