#include "cli/command.h"
#include "cli/help.h"

#include <stdio.h>
#include <stdlib.h>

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

int main(int argc, char **argv) {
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
    const cli_command *command = find_command(argv[1]);
    arena *mem = arena_new();
    cli_arguments arguments = cli_parse(mem, command, argc - 2, argv + 2);
    int status = command->run(&arguments);
    arena_free(mem);
    return status;
}
