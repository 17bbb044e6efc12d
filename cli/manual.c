/* The manual page and bash completion, made from the tables of commands. The build installs both. */
#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>

static void print_roff(const char *prose) {
    for (const char *next = prose; *next; next++) {
        if ((next == prose || next[-1] == '\n') && strchr(".'", *next))
            fputs("\\&", stdout);
        if (*next == '\\')
            fputs("\\e", stdout);
        else
            printf("%s%c", *next == '-' ? "\\" : "", *next);
    }
}

static void print_roff_line(const char *request, const char *prose) {
    fputs(request, stdout);
    print_roff(prose);
    putchar('\n');
}

static void print_section(const cli_command *command) {
    printf(".SH \"eqsel %s %s\"\n%s.\n", command->name, command->operands ? command->operands : "", command->summary);
    if (command->description)
        print_roff_line(".PP\n", command->description);
    for (const cli_option *option = NULL; (option = cli_next_option(command, option));) {
        if (!option->help)
            continue;
        fputs(".TP\n\\fB", stdout);
        print_roff(option->name);
        print_roff_line("\\fR ", option->value ? option->value : "");
        print_roff_line("", option->help);
    }
    if (command->examples) {
        print_roff_line(".PP\nExamples:\n.PP\n.RS\n.nf\n", command->examples);
        puts(".fi\n.RE");
    }
}

static void print_manual(void) {
    puts(".TH EQSEL 1 \"\" \"eqsel " EQSEL_VERSION "\"\n"
         ".SH NAME\neqsel \\- select machine instructions by equality saturation\n"
         ".SH SYNOPSIS\n.B eqsel\n.I COMMAND\n.RI [ ARGUMENTS ]");
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_section(*command);
    puts(".SH \"EXIT STATUS\"\n0 on success, 1 on failure, 2 for a mistake in the arguments.\n"
         ".SH \"SEE ALSO\"\n.BR llc (1),\n.BR clang (1)");
}

static void print_completions_of(const cli_command *command) {
    printf("    %s)\n        options='--help", command->name);
    for (const cli_option *option = NULL; (option = cli_next_option(command, option));)
        if (option->help)
            printf(" %s", option->name);
    puts("'");
    for (const cli_option *option = NULL; (option = cli_next_option(command, option));)
        if (option->value && strchr(option->value, '|'))
            printf("        [[ $previous == %s ]] && choices='%s'\n", option->name, option->value);
    puts("        ;;");
}

static void print_completion(void) {
    puts("_eqsel() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]#=} previous=${COMP_WORDS[COMP_CWORD - 1]} options= choices=\n"
         "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    case ${COMP_WORDS[1]} in");
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_completions_of(*command);
    fputs("    esac\n    ((COMP_CWORD == 1)) && choices='--help --version", stdout);
    for (const cli_command *const *command = cli_commands; *command; command++)
        printf(" %s", (*command)->name);
    puts("'\n"
         "    [[ -z $choices && $word == -* ]] && choices=$options\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"${choices//|/ }\" -- \"$word\")\n"
         "}\n"
         "complete -o default -F _eqsel eqsel");
}

static int run(const cli_arguments *arguments) {
    if (cli_has(arguments, "--bash-completion"))
        print_completion();
    else
        print_manual();
    return EXIT_SUCCESS;
}

static const cli_option options[] = {
    {"--bash-completion", NULL, "print the completion script for bash instead"},
    {0},
};

const cli_command manual_command = {
    .name = "manual",
    .summary = "Print the manual page",
    .examples = "eqsel manual | man -l -\n"
                "source <(eqsel manual --bash-completion)",
    .options = {options},
    .run = run,
};
