/* The LLVM IR of the program that runs probes. */
#pragma once
#include "check/emulate/probe.h"

/* It starts with an outline of each probe: a call to fetch each parameter from the record, and then one to deliver
 * each result. So no convention limits their number. The probes' numbers must be consecutive. */
void harness_print(text *out, const probe *probes, uint32_t count);
