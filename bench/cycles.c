/* Each block is simulated alone, as if it were a loop, which counts both its throughput and its recurrences. */
#include "bench/assembly.h"
#include "support/process.h"

#include <ctype.h>
#include <stdlib.h>

enum { ITERATIONS = 10 };

/* Blocks that differ only in their labels are simulated once. */
typedef struct {
    const char *code;
    double cycles;
    UT_hash_handle hh;
} region;

typedef struct {
    arena *mem;
    region *by_code;
    VEC(region *) regions;
    text source;
} simulation;

static const char *without_labels(arena *mem, const measured_block *block) {
    text code = {.mem = mem};
    vec_each (instruction, &block->instructions) {
        const char *rest = *instruction;
        for (const char *label; (label = strstr(rest, ".L"));) {
            text_append(&code, rest, (size_t)(label - rest));
            text_puts(&code, ".Llabel");
            for (rest = label + 1; isalnum((unsigned char)*rest) || *rest == '_';)
                rest++;
        }
        text_printf(&code, "%s\n", rest);
    }
    return text_string(&code);
}

static region *region_of(simulation *self, const measured_block *block) {
    const char *code = without_labels(self->mem, block);
    region *found;
    HASH_FIND_STR(self->by_code, code, found);
    if (found)
        return found;
    found = ARENA_NEW(self->mem, region);
    found->code = code;
    HASH_ADD_STR(self->by_code, code, found);
    if (*code)
        text_printf(&self->source, "# LLVM-MCA-BEGIN %u\n%s# LLVM-MCA-END\n", self->regions.count, code);
    vec_push(self->mem, &self->regions, found);
    return found;
}

static void read_summaries(simulation *self, char *report) {
    static const char title[] = "Code Region - ";
    static const char total[] = "Total Cycles:";
    unsigned long number = self->regions.count;
    for (const char *line; (line = strsep(&report, "\n"));) {
        const char *name = strstr(line, title);
        if (name)
            number = strtoul(name + strlen(title), NULL, 10);
        else if (!strncmp(line, total, strlen(total)) && number < self->regions.count)
            self->regions.items[number]->cycles = strtod(line + strlen(total), NULL) / (double)ITERATIONS;
    }
}

void add_assembler_flags(arena *mem, const workload *input, string_vec *words) {
    vec_push(mem, words, arena_printf(mem, "-mcpu=%s", input->cpu));
    const char *features = input->machine->assembler_features ? input->machine->assembler_features : input->features;
    if (features)
        vec_push(mem, words, arena_printf(mem, "-mattr=%s", features));
}

static bool simulate(simulation *self, const workload *input, diag *error) {
    arena *mem = self->mem;
    text report = {.mem = mem};
    text errors = {.mem = mem};
    process child = {
        .input = self->source.chars, .input_size = self->source.length, .output = &report, .errors = &errors};
    words_add(mem, &child.words, "llvm-mca-22", arena_printf(mem, "-mtriple=%s", input->llc.triple),
              arena_printf(mem, "-iterations=%d", ITERATIONS), "-call-latency=1", "-all-views=false", "-summary-view",
              "-skip-unsupported-instructions=any", NULL);
    add_assembler_flags(mem, input, &child.words);
    int status;
    if (!process_run(&child, &status, error))
        return false;
    if (status) {
        const char *cause = strstr(text_string(&errors), "error: ");
        return diag_fail(error, "llvm-mca failed: %s", cause ? cause + strlen("error: ") : text_string(&errors));
    }
    read_summaries(self, report.chars);
    return true;
}

bool estimate_cycles(const workload *input, measurement *measured, diag *error) {
    arena *mem = arena_new();
    simulation self = {.mem = mem, .source.mem = mem};
    VEC(region *) of_blocks = {0};
    each_function (function, measured)
        vec_each (block, &function->blocks)
            vec_push(mem, &of_blocks, region_of(&self, block));
    bool ok = !self.source.length || simulate(&self, input, error);
    uint32_t next = 0;
    each_function (function, measured) {
        function->figures[METRIC_CYCLES] = 0;
        vec_each (block, &function->blocks) {
            block->cycles = of_blocks.items[next++]->cycles;
            function->figures[METRIC_CYCLES] += block->cycles * block->frequency;
        }
    }
    HASH_CLEAR(hh, self.by_code);
    arena_free(mem);
    return ok;
}
