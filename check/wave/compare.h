/* Running a GPU function's IR and its selected instructions for a whole work-group. */
#pragma once
#include "check/run/compare.h"

/* Each lane counts as one of `options->inputs`. The instructions are compared with the imported IR, and with the
 * prepared IR too, which leaves less open: it has decided what fast-math flags allow. llc's may have decided
 * otherwise. */
comparison compare_work_groups(arena *mem, const select_job *job, const machine_function *function,
                               const comparison_options *options);
