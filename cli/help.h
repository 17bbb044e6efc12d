/* What the tables of commands say, on standard output. */
#pragma once
#include "cli/command.h"

bool cli_asks_for_help(const char *word);
void help_print_overview(void);
void help_print_command(const cli_command *command);
