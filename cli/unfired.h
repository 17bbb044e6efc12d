/* `eqsel prove --unfired`: the rewrites that no file test exercises. */
#pragma once
#include "cli/command.h"
#include "driver/proofs.h"

/* Gives the exit status. The folder is laid out as docs/testing.md describes. */
int report_unfired(const cli_arguments *arguments, const chosen_rule_sets *sets, const char *folder);
