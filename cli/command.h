/* A command and its options. Help, the manual page and shell completion are all made from these tables. */
#pragma once
#include "support/vec.h"

#include <stdbool.h>

enum { EXIT_USAGE = 2 };

/* As with llc, one dash or two are the same, and a value follows "=" or is the next argument. An option of one letter
 * may also touch its value, as in -O2. */
typedef struct {
    const char *name;  /* with its usual dashes */
    const char *value; /* NULL for a switch; else a placeholder such as "FILE", or the choices, as in "asm|obj" */
    const char *help;  /* NULL hides it */
} cli_option;

typedef struct cli_command cli_command;

typedef struct {
    const cli_option *option;
    const char *value;
} cli_setting;

typedef struct {
    arena *mem; /* lasts for the command */
    const cli_command *command;
    VEC(cli_setting) settings;
    string_vec operands;
} cli_arguments;

enum { CLI_MAX_OPTION_GROUPS = 5 };

struct cli_command {
    const char *name;
    const char *summary;     /* one line */
    const char *operands;    /* for the usage line, such as "FILE..."; NULL for none */
    const char *description; /* NULL for none */
    const char *examples;    /* one command on each line */
    uint32_t min_operands, max_operands;
    bool unparsed; /* every argument is an operand */
    /* Each group ends with a zeroed entry. Commands may share groups. */
    const cli_option *options[CLI_MAX_OPTION_GROUPS];
    int (*run)(const cli_arguments *arguments); /* gives the exit status */
};

/* Ends with NULL. */
extern const cli_command *const cli_commands[];

/* Steps through a command's options: start with NULL; NULL follows the last. */
const cli_option *cli_next_option(const cli_command *command, const cli_option *previous);

/* These exit on a mistake in the arguments. Options are named as in their table, and the last setting wins. */
cli_arguments cli_parse(arena *mem, const cli_command *command, int count, char **words);
bool cli_has(const cli_arguments *arguments, const char *name);
const char *cli_value(const cli_arguments *arguments, const char *name, const char *otherwise);
string_vec cli_values(const cli_arguments *arguments, const char *name);
uint64_t cli_integer(const cli_arguments *arguments, const char *name, uint64_t least, uint64_t most,
                     uint64_t otherwise);
/* A finite number above zero. */
double cli_real(const cli_arguments *arguments, const char *name, double otherwise);
_Noreturn void cli_usage_error(const cli_command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
