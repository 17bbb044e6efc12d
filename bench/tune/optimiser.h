/* NLopt, which only tuning loads. */
#pragma once
#include "bench/nlopt_name.h"
#include "support/library.h"

#include <nlopt.h>

// clang-format off
#define NLOPT_FUNCTIONS(X) \
    X(nlopt_create) X(nlopt_destroy) X(nlopt_force_stop) X(nlopt_optimize) X(nlopt_set_lower_bounds1) \
    X(nlopt_set_maxeval) X(nlopt_set_min_objective) X(nlopt_set_population) X(nlopt_set_upper_bounds1) \
    X(nlopt_set_xtol_rel) X(nlopt_srand)
// clang-format on

typedef struct {
    NLOPT_FUNCTIONS(LIBRARY_FIELD)
} nlopt_library;

static inline bool nlopt_library_load(nlopt_library *library, diag *error) {
    static const char *const names[] = {NLOPT_FUNCTIONS(LIBRARY_NAME) NULL};
    return library_load(NLOPT_SONAME, names, library, error);
}
