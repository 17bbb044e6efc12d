/* A block by itself, repeated, would wait for values that it never waits for, and for none from other blocks. A search
 * would learn to please that. A closed path has the dependences that the program has. */
#include "bench/path_cycles.h"

#include <stdlib.h>

enum { ITERATIONS = 8 };
/* llvm-mca also counts the cycles that drain the pipeline. Unrolling spreads them thin, the more so for a hot path. */
enum { LEAST_LENGTH = 32, SHARED_LENGTH = 800 };
enum { MOST_EXACT = 140, MOST_SAMPLED = 60 }; /* paths of one function */

typedef struct {
    uint32_t function;
    double times;
    const double *cycles;
} path_term;

typedef struct {
    arena *mem;
    simulator *mca;
    VEC(path_term) terms;
    double executed; /* by the function in hand */
} path_sum;

simulator path_simulator(arena *mem, const workload *input) {
    return (simulator){mem, input, .iterations = ITERATIONS};
}

/* The path stands for this many executed instructions. */
static void add_term(path_sum *sum, uint32_t index, const traced_function *function, const executed_path *path,
                     double executed) {
    string_vec instructions = {0};
    while (instructions.count < (double)LEAST_LENGTH + (double)SHARED_LENGTH * executed / sum->executed)
        path_add_instructions(sum->mem, function, path, &instructions);
    vec_push(sum->mem, &sum->terms,
             (path_term){index, executed / instructions.count, simulator_add(sum->mca, instructions)});
}

/* Picks paths at even steps through the instructions that the rare ones executed. */
static void sample_rare_paths(path_sum *sum, uint32_t index, const traced_function *function) {
    const executed_path *paths = function->paths.items;
    double step = 0;
    for (uint32_t i = MOST_EXACT; i < function->paths.count; i++)
        step += (double)paths[i].executed / (double)MOST_SAMPLED;
    double ahead = step / 2;
    for (uint32_t i = MOST_EXACT; i < function->paths.count; i++) {
        ahead -= (double)paths[i].executed;
        while (ahead < 0) {
            add_term(sum, index, function, &paths[i], step);
            ahead += step;
        }
    }
}

static int by_falling_weight(const void *left, const void *right) {
    const executed_path *a = left;
    const executed_path *b = right;
    if (a->executed != b->executed)
        return a->executed < b->executed ? 1 : -1;
    return (a->segments > b->segments) - (a->segments < b->segments);
}

static void add_function(path_sum *sum, uint32_t index, traced_function *function) {
    executed_path *paths = function->paths.items;
    sum->executed = 0;
    vec_each (path, &function->paths)
        sum->executed += (double)path->executed;
    uint32_t exact = function->paths.count;
    if (exact > MOST_EXACT + MOST_SAMPLED) {
        qsort(paths, function->paths.count, sizeof *paths, by_falling_weight);
        sample_rare_paths(sum, index, function);
        exact = MOST_EXACT;
    }
    for (uint32_t i = 0; i < exact; i++)
        add_term(sum, index, function, &paths[i], (double)paths[i].executed);
}

bool paths_add_cycles(arena *mem, simulator *mca, traced_functions functions, double *cycles, diag *error) {
    path_sum sum = {mem, .mca = mca};
    for (uint32_t index = 0; index < functions.count; index++)
        add_function(&sum, index, functions.items[index]);
    if (!simulator_run(mca, error))
        return false;
    vec_each (term, &sum.terms)
        cycles[term->function] += term->times * *term->cycles;
    return true;
}
