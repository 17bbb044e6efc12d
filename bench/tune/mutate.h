/* Small changes to a section. None alters the list that it is given. */
#pragma once
#include "bench/tune/tuning.h"
#include "rules/cost_section.h"
#include "support/random.h"

/* In the place of any other for the same figure. */
cost_settings settings_with(arena *mem, cost_settings settings, cost_setting added);
cost_settings settings_without(arena *mem, cost_settings settings, uint32_t position);
/* Turns the pass off, or on again. */
cost_settings settings_toggle(arena *mem, cost_settings settings, ir_pass pass);
/* One change at random, which leaves choose-induction as it is. `used` marks the timing classes that matter most. */
cost_settings settings_mutate(arena *mem, const tuning *subject, cost_settings settings, const bool *used,
                              random_source *random);
