#pragma once
#include "select/target.h"

/* Checks the templates of the entries from `first` on against the target's printers and LLVM's description of it. The
 * build does this for the built-in files, and a session for the user's. */
bool check_templates(const rule_set *rules, uint32_t first, const target *chosen, diag *error);
