#include "cli/help.h"

#include <stdio.h>

enum { OPTION_COLUMN = 30 };

bool cli_asks_for_help(const char *word) {
    return !strcmp(word, "--help") || !strcmp(word, "-help") || !strcmp(word, "-h");
}

void help_print_overview(void) {
    puts("eqsel selects machine instructions for LLVM IR by equality saturation.\n\n"
         "Usage: eqsel COMMAND [ARGUMENTS]\n\nCommands:");
    for (const cli_command *const *command = cli_commands; *command; command++)
        printf("  %-10s %s\n", (*command)->name, (*command)->summary);
    puts("\n'eqsel COMMAND --help' lists a command's options and examples. 'eqsel --version' prints the version.");
}

static void print_option(const cli_option *option) {
    int width = printf("  %s", option->name);
    if (option->value)
        width += printf("%s%s", option->name[2] ? "=" : " ", option->value);
    if (width >= OPTION_COLUMN - 1) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", OPTION_COLUMN - width, "", option->help);
}

static void print_indented(const char *lines) {
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        printf("  %.*s\n", (int)length, lines);
        lines += length + (lines[length] != '\0');
    }
}

void help_print_command(const cli_command *command) {
    bool has_options = cli_next_option(command, NULL) != NULL;
    printf("%s.\n\nUsage: eqsel %s%s %s\n", command->summary, command->name, has_options ? " [OPTIONS]" : "",
           command->operands ? command->operands : "");
    if (command->description)
        printf("\n%s\n", command->description);
    if (has_options)
        puts("\nOptions:");
    for (const cli_option *option = NULL; (option = cli_next_option(command, option));)
        if (option->help)
            print_option(option);
    if (command->examples) {
        puts("\nExamples:");
        print_indented(command->examples);
    }
}
