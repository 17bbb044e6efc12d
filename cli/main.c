#include "cli/command.h"
#include "cli/help.h"
#include "cli/plugin_path.h"
#include "cli/print.h"
#include "cli/signals.h"
#include "support/words.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define COMMAND(name) extern const cli_command name##_command;
#include "cli/commands.def"
#undef COMMAND

const cli_command *const cli_commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
    NULL,
};

static const cli_command *find_command(const char *name) {
    for (const cli_command *const *command = cli_commands; *command; command++)
        if (!strcmp((*command)->name, name))
            return *command;
    cli_usage_error(NULL, "unknown command '%s'", name);
}

/* At exit, so that no command's printing can fail unnoticed. */
static void check_standard_output(void) {
    errno = EIO;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return;
    diag error;
    diag_fail_at(&error, (source_position){.file = "<stdout>"}, "cannot write it: %s", strerror(errno));
    _exit(cli_fail(&error));
}

static int run_command(arena *mem, const cli_command *command, string_vec words) {
    /* An unparsed command hands its arguments, and the process, to another program. */
    if (!command->unparsed) {
        cli_watch_signals();
        diag error;
        if (!words_expand_response_files(mem, &words, &error))
            return cli_fail(&error);
    }
    cli_arguments arguments = cli_parse(mem, command, (int)words.count, (char **)words.items);
    return command->run(&arguments);
}

static int print_plugin(void) {
    arena *mem = arena_new();
    diag error;
    const char *path = cli_plugin_path(mem, &error);
    if (path)
        puts(path);
    arena_free(mem);
    return path ? EXIT_SUCCESS : cli_fail(&error);
}

int main(int argc, char **argv) {
    atexit(check_standard_output);
    if (argc < 2)
        cli_usage_error(NULL, "no command given");
    if (cli_asks_for_help(argv[1]) || !strcmp(argv[1], "help")) {
        if (argc > 2)
            help_print_command(find_command(argv[2]));
        else
            help_print_overview();
        return EXIT_SUCCESS;
    }
    if (!strcmp(argv[1], "--version")) {
        puts("eqsel " EQSEL_VERSION);
        return EXIT_SUCCESS;
    }
    if (!strcmp(argv[1], "--print-plugin"))
        return print_plugin();
    const cli_command *command = find_command(argv[1]);
    arena *mem = arena_new();
    string_vec words = {0};
    for (int index = 2; index < argc; index++)
        vec_push(mem, &words, argv[index]);
    int status = run_command(mem, command, words);
    arena_free(mem);
    return status;
}
