/* Fitting latencies and throughputs to measured blocks. */
#pragma once
#include "bench/tune/measurements.h"
#include "bench/tune/tuning.h"

typedef struct {
    uint32_t held_out;              /* rows; 0 if there are too few to spare any */
    double base_error, error;       /* mean relative errors on those rows, the second of a fit made without them */
    string_vec unmeasured, tangled; /* figures that keep their values: in no row, or only ever in sums with others */
} fit_report;

/* The model itself is fitted to every row. `seed` picks those that are held out. */
fit_report tune_fit(tuning *self, const measurements *data, uint64_t seed);
