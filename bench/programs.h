/* Programs of several files. */
#pragma once
#include "bench/workload.h"

/* Links into each workload that defines `main` the others that it needs, as if they were an archive's members, and sets
 * `absorbed` for those. */
bool programs_link(arena *mem, workload *const *files, uint32_t count, bool *absorbed, diag *error);
