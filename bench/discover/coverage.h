/* Choosing the samples by which a search tells terms apart. */
#pragma once
#include "bench/discover/samples.h"

/* Moves to the front exact samples that take each pair of conditions every way. */
void choose_first_samples(const expression *code, sample_table *table);
