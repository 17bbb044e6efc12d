/* `eqsel prove --fire`: a test for each rewrite, made from its own pattern. */
#pragma once
#include "cli/command.h"
#include "driver/proofs.h"

/* Gives the exit status. */
int report_firing(const cli_arguments *arguments, const chosen_rule_sets *sets, const proof_options *how);
