/* Making a proved rule of an equation, for more subterms, widths and constants than it was found at. */
#pragma once
#include "bench/discover/price.h"
#include "bench/discover/trials.h"

/* Gives the most general statement that is proved and makes the window cheaper, without a name. False if none is. */
bool generalise(rule_trials *trials, const select_job *job, const window *subject, const equation *found,
                discovered_rule *made);
