/* The windows of a corpus, with how often they run. */
#pragma once
#include "bench/discover/window.h"
#include "driver/imports.h"

#include <uthash.h>

typedef struct {
    uint32_t program, function;
    double runs; /* for one call */
} occurrence;
typedef VEC(occurrence) occurrence_vec;

typedef struct {
    const char *key; /* its text */
    window subject;
    double heat;          /* summed over programs: its runs as a share of all the program's operations */
    occurrence_vec sites; /* by program, then function */
    UT_hash_handle hh;
} harvested;

typedef struct {
    arena *mem;
    harvested *by_key;
    VEC(harvested *) found;
    VEC(double) operations; /* that each program runs, if each of its functions is called once */
} harvest;

/* Adds the next program's windows. */
void harvest_program(harvest *self, const imported_module *plan);
/* Sorts `found` by heat times the number of programs, and frees the table. */
void harvest_finish(harvest *self);
