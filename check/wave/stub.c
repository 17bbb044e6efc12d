#include "check/wave/compare.h"
comparison compare_work_groups(arena *mem, const select_job *job, const machine_function *function,
                               const comparison_options *options) {
    (void)mem;
    (void)job;
    (void)function;
    (void)options;
    return (comparison){.why_not = "not ported"};
}
