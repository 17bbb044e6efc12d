#include "bench/simulator.h"

#include "bench/digest.h"
#include "support/process.h"

#include <ctype.h>
#include <stdlib.h>

#define uthash_malloc(size) arena_alloc_raw(self->mem, size)
#define uthash_free(pointer, size) ((void)0)
#include "support/hash.h"

struct region {
    uint64_t digest;
    double cycles;
    UT_hash_handle hh;
};

static text without_labels(arena *mem, string_vec instructions) {
    text code = {.mem = mem};
    vec_each (instruction, &instructions) {
        const char *rest = *instruction;
        for (const char *label; (label = strstr(rest, ".L"));) {
            text_append(&code, rest, (size_t)(label - rest));
            text_puts(&code, ".Llabel");
            for (rest = label + 1; isalnum((unsigned char)*rest) || *rest == '_';)
                rest++;
        }
        text_printf(&code, "%s\n", rest);
    }
    return code;
}

const double *simulator_add(simulator *self, string_vec instructions) {
    if (!self->source.mem)
        self->source.mem = arena_new();
    text code = without_labels(self->source.mem, instructions);
    uint64_t digest = digest_of(&code);
    region *found;
    HASH_FIND(hh, self->by_digest, &digest, sizeof digest, found);
    if (found)
        return &found->cycles;
    found = ARENA_NEW(self->mem, region);
    found->digest = digest;
    HASH_ADD(hh, self->by_digest, digest, sizeof digest, found);
    if (code.length)
        text_printf(&self->source, "# LLVM-MCA-BEGIN %u\n%s# LLVM-MCA-END\n", self->pending.count, code.chars);
    vec_push(self->mem, &self->pending, found);
    return &found->cycles;
}

static void read_summaries(const simulator *self, char *report) {
    static const char title[] = "Code Region - ";
    static const char total[] = "Total Cycles:";
    unsigned long number = self->pending.count;
    for (const char *line; (line = strsep(&report, "\n"));) {
        const char *name = strstr(line, title);
        if (name)
            number = strtoul(name + strlen(title), NULL, 10);
        else if (!strncmp(line, total, strlen(total)) && number < self->pending.count)
            self->pending.items[number]->cycles = strtod(line + strlen(total), NULL) / self->iterations;
    }
}

void add_assembler_flags(arena *mem, const workload *input, string_vec *words) {
    vec_push(mem, words, arena_printf(mem, "-mcpu=%s", input->cpu));
    const char *features = input->machine->assembler_features ? input->machine->assembler_features : input->features;
    if (features)
        vec_push(mem, words, arena_printf(mem, "-mattr=%s", features));
}

static bool run_mca(const simulator *self, diag *error) {
    arena *mem = self->source.mem;
    text report = {.mem = mem};
    text errors = {.mem = mem};
    process child = {
        .input = self->source.chars, .input_size = self->source.length, .output = &report, .errors = &errors};
    words_add(mem, &child.words, "llvm-mca-22", arena_printf(mem, "-mtriple=%s", self->input->llc.triple),
              arena_printf(mem, "-iterations=%u", self->iterations), "-call-latency=1", "-all-views=false",
              "-summary-view", "-skip-unsupported-instructions=any", NULL);
    add_assembler_flags(mem, self->input, &child.words);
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

bool simulator_run(simulator *self, diag *error) {
    bool ok = !self->source.length || run_mca(self, error);
    if (!ok) /* or they would be taken to cost nothing */
        HASH_CLEAR(hh, self->by_digest);
    if (self->source.mem)
        arena_free(self->source.mem);
    self->source = (text){0};
    self->pending.count = 0;
    return ok;
}
