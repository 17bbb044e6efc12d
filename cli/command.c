#include "cli/command.h"

#include "cli/help.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void cli_usage_error(const cli_command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("eqsel: error: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nnote: see 'eqsel %s%s--help'\n", command ? command->name : "", command ? " " : "");
    exit(EXIT_USAGE);
}

const cli_option *cli_next_option(const cli_command *command, const cli_option *previous) {
    for (size_t group = 0; group < CLI_MAX_OPTION_GROUPS && command->options[group]; group++) {
        for (const cli_option *option = command->options[group]; option->name; option++) {
            if (!previous)
                return option;
            if (option == previous)
                previous = NULL;
        }
    }
    return NULL;
}

static const char *undashed(const char *word) {
    return word + (word[0] == '-') + !strncmp(word, "--", 2);
}

/* Also gives the value that is part of the word, or NULL. */
static cli_setting find_option(const cli_command *command, const char *word) {
    const char *name = undashed(word);
    size_t length = strcspn(name, "=");
    cli_setting touching = {0};
    for (const cli_option *option = NULL; (option = cli_next_option(command, option));) {
        const char *known = undashed(option->name);
        if (strlen(known) == length && !strncmp(known, name, length))
            return (cli_setting){option, name[length] ? name + length + 1 : NULL};
        /* Short values only, or a mistyped -option would name a file for -o. */
        if (option->value && !known[1] && known[0] == name[0] && (isdigit((unsigned char)name[1]) || !name[2]))
            touching = (cli_setting){option, name + 1};
    }
    if (!touching.option)
        cli_usage_error(command, "unknown option '%s'", word);
    return touching;
}

static bool is_among(const char *choices, const char *value) {
    for (;;) {
        size_t length = strcspn(choices, "|");
        if (strlen(value) == length && !strncmp(choices, value, length))
            return true;
        if (!choices[length])
            return false;
        choices += length + 1;
    }
}

static void check_value(const cli_command *command, cli_setting setting) {
    const cli_option *option = setting.option;
    if (!option->value && setting.value)
        cli_usage_error(command, "%s takes no value", option->name);
    if (option->value && !setting.value)
        cli_usage_error(command, "%s needs a value: %s", option->name, option->value);
    if (option->value && strchr(option->value, '|') && !is_among(option->value, setting.value))
        cli_usage_error(command, "%s takes %s, not '%s'", option->name, option->value, setting.value);
}

cli_arguments cli_parse(arena *mem, const cli_command *command, int count, char **words) {
    cli_arguments parsed = {.mem = mem, .command = command};
    bool only_operands = command->unparsed;
    for (int index = 0; index < count; index++) {
        const char *word = words[index];
        if (cli_asks_for_help(word) && (!only_operands || count == 1)) {
            help_print_command(command);
            exit(EXIT_SUCCESS);
        }
        if (only_operands || word[0] != '-' || !word[1]) {
            vec_push(mem, &parsed.operands, word);
        } else if (!strcmp(word, "--")) {
            only_operands = true;
        } else {
            cli_setting setting = find_option(command, word);
            if (setting.option->value && !setting.value && index + 1 < count)
                setting.value = words[++index];
            check_value(command, setting);
            vec_push(mem, &parsed.settings, setting);
        }
    }
    if (parsed.operands.count < command->min_operands)
        cli_usage_error(command, "'%s' needs %s", command->name, command->operands);
    if (parsed.operands.count > command->max_operands)
        cli_usage_error(command, "unexpected argument '%s'", parsed.operands.items[command->max_operands]);
    return parsed;
}

string_vec cli_values(const cli_arguments *arguments, const char *name) {
    string_vec values = {0};
    vec_each (setting, &arguments->settings)
        if (!strcmp(setting->option->name, name))
            vec_push(arguments->mem, &values, setting->value);
    return values;
}

bool cli_has(const cli_arguments *arguments, const char *name) {
    return cli_values(arguments, name).count > 0;
}

const char *cli_value(const cli_arguments *arguments, const char *name, const char *otherwise) {
    string_vec values = cli_values(arguments, name);
    return values.count ? vec_last(&values) : otherwise;
}

uint64_t cli_integer(const cli_arguments *arguments, const char *name, uint64_t least, uint64_t most,
                     uint64_t otherwise) {
    const char *word = cli_value(arguments, name, NULL);
    if (!word)
        return otherwise;
    char *end = NULL;
    errno = 0;
    uint64_t value = strtoull(word, &end, 10);
    if (!isdigit((unsigned char)word[0]) || *end || errno || value < least || value > most)
        cli_usage_error(arguments->command, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name,
                        least, most, word);
    return value;
}

double cli_real(const cli_arguments *arguments, const char *name, double otherwise) {
    const char *word = cli_value(arguments, name, NULL);
    if (!word)
        return otherwise;
    char *end = NULL;
    double value = strtod(word, &end);
    if (*end || !isfinite(value) || value <= 0)
        cli_usage_error(arguments->command, "%s takes a number above zero, not '%s'", name, word);
    return value;
}
