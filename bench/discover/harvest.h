/* The expressions of a corpus, with how often they run. */
#pragma once
#include "bench/discover/expression.h"
#include "driver/imports.h"

#include <uthash.h>

typedef struct {
    uint32_t program, function;
    double runs; /* of the expression, for one call */
} occurrence;

typedef struct {
    const char *term; /* its text, which is the key */
    expression formula;
    uint32_t operations;
    double heat;           /* summed over programs: its runs as a share of all the program's operations */
    VEC(occurrence) sites; /* by program, then function */
    UT_hash_handle hh;
} harvested;

typedef struct {
    arena *mem;
    harvested *by_term;
    VEC(harvested *) found;
    VEC(double) operations; /* that each program runs, if each of its functions is called once */
} harvest;

/* Adds the next program's expressions. */
void harvest_program(harvest *self, const imported_module *plan);
/* Sorts `found` by heat times the number of programs, and frees the table. */
void harvest_finish(harvest *self);
uint32_t harvested_programs(const harvested *entry);
