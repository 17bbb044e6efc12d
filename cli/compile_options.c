#include "cli/compile_options.h"

#include "cli/print.h"

#include <stdio.h>

enum { MOST_THREADS = 1024 };

const cli_option cli_codegen_options[] = {
    {"-O", "0|1|2|3|s|z", "1 is a small budget, 2 the default, 3 extracts exactly, s and z minimise bytes"},
    {"-mtriple", "TRIPLE", "the target, in place of the file's"},
    {"-mcpu", "CPU", "the processor of functions that name none; also picks the costs. 'help' lists them"},
    {"-mattr", "+A,-B", "features to add to each function's"},
    {"-relocation-model", "static|pic|dynamic-no-pic|ropi|rwpi|ropi-rwpi", "only static and pic are selected by eqsel"},
    {"-code-model", "tiny|small|kernel|medium|large", "eqsel selects small, and AArch64's tiny and large"},
    {"-float-abi", "default|soft|hard", "where ARM passes floats"},
    {"-frame-pointer", "all|non-leaf|non-leaf-no-reserve|reserved|none", "which functions keep a frame pointer"},
    {"-function-sections", NULL, "put each function in its own section"},
    {"-data-sections", NULL, "put each variable in its own section"},
    {"-verify-machineinstrs", NULL, "verify eqsel's IR and the Machine IR after every pass"},
    {"-Xllc", "FLAG", "any other of llc's flags; may repeat"},
    {0},
};

const cli_option cli_session_options[] = {
    {"--rules", "FILE", "add your own rules; may repeat"},
    {"--cost-model", "FILE", "use this cost file for every function"},
    {"--disable-rule", "NAME", "never use this rule or instruction; may repeat"},
    {0},
};

const cli_option cli_selection_options[] = {
    {"--fallback", "llvm|none", "leave what eqsel cannot select to LLVM (the default), or fail"},
    {"--greedy", NULL, "apply the same rules greedily, keeping no alternatives, as a baseline"},
    {"--bisect", "N", "stop optional rewriting after N steps, and name the last"},
    {"-j", "N", "use at most N threads (default: one for each core)"},
    {0},
};

const cli_option cli_pass_options[] = {
    {"--print-after", "PASS", "show eqsel's IR after this pass, or after 'all'; may repeat"},
    {"--disable-pass", "PASS", "skip this optional pass; may repeat"},
    {"--only-pass", "PASS", "skip the optional passes other than this; may repeat"},
    {0},
};

static const cli_option plugin_options[] = {
    {"-O", "0|1|2|3", NULL},
    {"--stats", "FILE", NULL},
    {0},
};

const cli_command cli_plugin_command = {
    .name = "opt",
    .summary = "Select instructions inside LLVM",
    .options = {plugin_options, cli_session_options, cli_selection_options, cli_pass_options},
};

static const char *joined_features(const cli_arguments *arguments) {
    string_vec lists = cli_values(arguments, "-mattr");
    text joined = {.mem = arguments->mem};
    vec_each (list, &lists)
        text_printf(&joined, "%s%s", joined.length ? "," : "", *list);
    return joined.chars;
}

static string_vec extra_flags(const cli_arguments *arguments) {
    static const char *const passed_on[] = {"-frame-pointer", "-function-sections", "-data-sections"};
    string_vec flags = cli_values(arguments, "-Xllc");
    for (size_t index = 0; index < COUNT_OF(passed_on); index++) {
        const char *name = passed_on[index];
        const char *value = cli_value(arguments, name, NULL);
        if (cli_has(arguments, name))
            vec_push(arguments->mem, &flags, value ? arena_printf(arguments->mem, "%s=%s", name, value) : name);
    }
    return flags;
}

typedef struct {
    uint32_t number;
    char size; /* 's', 'z' or 0 */
} optimisation;

/* The last -O counts, except that -O3 and a goal of size go together. */
static optimisation read_optimisation(const cli_arguments *arguments) {
    optimisation found = {.number = 2};
    string_vec given = cli_values(arguments, "-O");
    vec_each (word, &given) {
        if (**word > '3')
            found = (optimisation){found.number == 3 ? 3 : 2, **word};
        else if (**word == '3')
            found.number = 3;
        else
            found = (optimisation){.number = (uint32_t)(**word - '0')};
    }
    return found;
}

static codegen_options read_codegen_options(const cli_arguments *arguments) {
    optimisation level = read_optimisation(arguments);
    return (codegen_options){
        .triple = cli_value(arguments, "-mtriple", NULL),
        .cpu = cli_value(arguments, "-mcpu", NULL),
        .features = joined_features(arguments),
        .relocation_model = cli_value(arguments, "-relocation-model", NULL),
        .code_model = cli_value(arguments, "-code-model", NULL),
        .float_abi = cli_value(arguments, "-float-abi", NULL),
        .level = level.number,
        .for_size = level.size != 0,
        .for_least_size = level.size == 'z',
        .verify = cli_has(arguments, "-verify-machineinstrs"),
        .extra_flags = extra_flags(arguments),
    };
}

static const char *pass_names(arena *mem, ir_pass_set passes) {
    text names = {.mem = mem};
    for (ir_pass pass = 0; pass < PASS_COUNT; pass++)
        if (passes & PASS_BIT(pass))
            text_printf(&names, "%s, ", ir_pass_name(pass));
    return text_string(&names);
}

static ir_pass_set read_passes(const cli_arguments *arguments, const char *option, ir_pass_set allowed) {
    ir_pass_set passes = 0;
    string_vec names = cli_values(arguments, option);
    vec_each (name, &names) {
        ir_pass_set named = strcmp(*name, "all") ? PASS_BIT(ir_pass_named(*name)) & allowed : allowed;
        if (!named)
            cli_usage_error(arguments->command, "%s takes %sor all, not '%s'", option,
                            pass_names(arguments->mem, allowed), *name);
        passes |= named;
    }
    return passes;
}

static ir_pass_requests read_pass_requests(const cli_arguments *arguments) {
    const ir_pass_set every = PASS_BIT(PASS_COUNT) - 1;
    ir_pass_set optional = ir_optional_passes();
    ir_pass_set only = read_passes(arguments, "--only-pass", every);
    return (ir_pass_requests){.disabled =
                                  read_passes(arguments, "--disable-pass", optional) | (only ? optional & ~only : 0),
                              .printed = read_passes(arguments, "--print-after", every),
                              .verify = cli_has(arguments, "-verify-machineinstrs")};
}

uint32_t cli_threads(const cli_arguments *arguments) {
    return (uint32_t)cli_integer(arguments, "-j", 1, MOST_THREADS, 0);
}

compile_options cli_compile_options(const cli_arguments *arguments) {
    (void)cli_threads(arguments); /* a mistake in it is an error for every command */
    return (compile_options){
        .codegen = read_codegen_options(arguments),
        .session = {.rule_files = cli_values(arguments, "--rules"),
                    .disabled_rules = cli_values(arguments, "--disable-rule"),
                    .cost_file = cli_value(arguments, "--cost-model", NULL),
                    .greedy = cli_has(arguments, "--greedy")},
        .selection = {.forbid_fallback = !strcmp(cli_value(arguments, "--fallback", "llvm"), "none"),
                      .bisect = cli_has(arguments, "--bisect"),
                      .bisect_steps = cli_integer(arguments, "--bisect", 0, INT64_MAX, 0),
                      .passes = read_pass_requests(arguments)},
    };
}

string_vec cli_session_flags(const cli_arguments *arguments) {
    string_vec flags = {0};
    for (const cli_option *option = cli_session_options; option->name; option++) {
        string_vec values = cli_values(arguments, option->name);
        vec_each (value, &values)
            vec_push(arguments->mem, &flags,
                     option->value ? arena_printf(arguments->mem, "%s=%s", option->name, *value) : option->name);
    }
    return flags;
}

void cli_report_selection(const selection *selected, string_vec warnings) {
    if (selected)
        fputs(text_string(&selected->monitor.printout), stderr);
    vec_each (warning, &warnings)
        cli_warn("%s", *warning);
    const char *bisection = selected ? selection_describe_bisection(selected) : NULL;
    if (bisection)
        fprintf(stderr, "%s\n", bisection);
}
