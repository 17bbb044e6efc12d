/* Each block is simulated alone, as if it were a loop, which counts both its throughput and its recurrences. */
#include "bench/assembly.h"
#include "bench/simulator.h"

enum { ITERATIONS = 10 };

bool estimate_cycles(const workload *input, measurement *measured, diag *error) {
    arena *mem = arena_new();
    simulator mca = {mem, input, .iterations = ITERATIONS};
    VEC(const double *) of_blocks = {0};
    each_function (function, measured)
        vec_each (block, &function->blocks)
            vec_push(mem, &of_blocks, simulator_add(&mca, block->instructions));
    bool ok = simulator_run(&mca, error);
    uint32_t next = 0;
    each_function (function, measured) {
        function->figures[METRIC_CYCLES] = 0;
        vec_each (block, &function->blocks) {
            block->cycles = *of_blocks.items[next++];
            function->figures[METRIC_CYCLES] += block->cycles * block->frequency;
        }
    }
    arena_free(mem);
    return ok;
}
