/* Becomes clang, with the plugin loaded. */
#include "cli/compile_options.h"
#include "cli/plugin_path.h"
#include "cli/print.h"
#include "support/words.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define OWN_PREFIX "--eqsel-"

typedef struct {
    arena *mem;
    string_vec arguments; /* clang's */
    string_vec own;       /* as the plugin spells them */
    bool links_with_lld, verifies;
} command_line;

static bool is_own(const char *word) {
    return !strncmp(word, OWN_PREFIX, strlen(OWN_PREFIX));
}

static void note_word(command_line *line, const char *word) {
    if (!strcmp(word, OWN_PREFIX "verify-machineinstrs"))
        line->verifies = true;
    else if (is_own(word))
        vec_push(line->mem, &line->own, arena_printf(line->mem, "--%s", word + strlen(OWN_PREFIX)));
    else if (!strncmp(word, "-fuse-ld=", strlen("-fuse-ld=")) || !strncmp(word, "--ld-path=", strlen("--ld-path=")))
        line->links_with_lld = strstr(basename(word), "lld") != NULL;
}

/* A response file stays one, unless it has an option of ours. */
static bool add_word(command_line *line, const char *word, diag *error) {
    string_vec words = {0};
    vec_push(line->mem, &words, word);
    if (!words_expand_response_files(line->mem, &words, error))
        return false;
    bool has_own = false;
    vec_each (each, &words) {
        note_word(line, *each);
        has_own |= is_own(*each);
    }
    if (!has_own)
        vec_push(line->mem, &line->arguments, word);
    vec_each (each, &words)
        if (has_own && !is_own(*each))
            vec_push(line->mem, &line->arguments, *each);
    return true;
}

static void export_flags(const cli_command *command, const command_line *line) {
    cli_command plugin = cli_plugin_command;
    plugin.name = command->name;
    cli_arguments parsed = cli_parse(line->mem, &plugin, (int)line->own.count, (char **)line->own.items);
    (void)cli_compile_options(&parsed);
    text flags = {.mem = line->mem};
    text_puts(&flags, getenv(PLUGIN_FLAGS) ? getenv(PLUGIN_FLAGS) : "");
    vec_each (word, &line->own) {
        text_putc(&flags, ' ');
        for (const char *at = *word; *at; at++)
            text_printf(&flags, "%s%c", strchr(" \t\r\n\"'\\", *at) ? "\\" : "", *at);
    }
    setenv(PLUGIN_FLAGS, text_string(&flags), true);
}

/* Ours come first, so that they are not taken for the value of another, or for files after "--". */
static int become_clang(const cli_arguments *arguments, const char *program) {
    arena *mem = arguments->mem;
    command_line line = {.mem = mem};
    diag error;
    const char *plugin = cli_plugin_path(mem, &error);
    if (!plugin)
        return cli_fail(&error);
    vec_each (word, &arguments->operands)
        if (!add_word(&line, *word, &error))
            return cli_fail(&error);
    export_flags(arguments->command, &line);
    string_vec words = {0};
    words_add(mem, &words, program, "--start-no-unused-arguments", arena_printf(mem, "-fpass-plugin=%s", plugin), NULL);
    if (line.verifies)
        words_add(mem, &words, "-mllvm", "-verify-machineinstrs", NULL);
    if (line.links_with_lld)
        words_add(mem, &words, "-Xlinker", arena_printf(mem, "--load-pass-plugin=%s", plugin), NULL);
    vec_push(mem, &words, "--end-no-unused-arguments");
    vec_each (word, &line.arguments)
        vec_push(mem, &words, *word);
    vec_push(mem, &words, NULL);
    execvp(program, (char *const *)words.items);
    diag_fail(&error, "cannot run '%s': %s\nnote: install the package clang-22", program, strerror(errno));
    return cli_fail(&error);
}

static int run_cc(const cli_arguments *arguments) {
    return become_clang(arguments, "clang-22");
}

static int run_cxx(const cli_arguments *arguments) {
    return become_clang(arguments, "clang++-22");
}

#define OWN_OPTIONS                                                                                                    \
    "These options of 'eqsel opt' are spelt with a prefix:\n"                                                          \
    "  --eqsel-rules=FILE  --eqsel-cost-model=FILE  --eqsel-disable-rule=NAME  --eqsel-bisect=N\n"                     \
    "  --eqsel-fallback=llvm|none  --eqsel-stats=FILE  --eqsel-verify-machineinstrs"

const cli_command cc_command = {
    .name = "cc",
    .summary = "Compile and link as clang does, with eqsel selecting the instructions",
    .operands = "CLANG-ARGUMENTS...",
    .description = "Takes the arguments of clang-22. " OWN_OPTIONS,
    .examples = "eqsel cc --target=aarch64-linux-gnu -O2 -static hello.c -o hello\n"
                "make CC='eqsel cc --target=aarch64-linux-gnu'\n"
                "eqsel cc --target=aarch64-linux-gnu -O2 --eqsel-fallback=none -S hello.c",
    .max_operands = UINT32_MAX,
    .unparsed = true,
    .run = run_cc,
};

const cli_command cxx_command = {
    .name = "c++",
    .summary = "The same as clang++ does",
    .operands = "CLANG-ARGUMENTS...",
    .description = "Takes the arguments of clang++-22. " OWN_OPTIONS,
    .examples = "eqsel c++ --target=aarch64-linux-gnu -O2 -static hello.cpp -o hello",
    .max_operands = UINT32_MAX,
    .unparsed = true,
    .run = run_cxx,
};
