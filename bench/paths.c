#include "bench/paths.h"

#include "bench/object.h"
#include "support/file.h"

#include <stdlib.h>

typedef VEC(uint64_t) address_vec;

typedef struct {
    uint64_t begin, end;
    traced_function *traced;
    address_vec executed;      /* sorted, and each once */
    const char **instructions; /* for each of those; NULL for padding */
} placed_function;

typedef struct {
    arena *mem;
    object_layout layout;
    placed_function *functions;
    uint32_t count;
} tracer;

/* Also orders placed functions, which start with one. */
static int by_address(const void *left, const void *right) {
    const uint64_t *a = left;
    const uint64_t *b = right;
    return (*a > *b) - (*a < *b);
}

static bool write_bounds(tracer *self, traced_functions functions, const char *path, diag *error) {
    self->functions = ARENA_ARRAY(self->mem, placed_function, functions.count);
    vec_each (function, &functions) {
        uint32_t number = (*function)->code->number;
        self->functions[self->count++] =
            (placed_function){object_address(&self->layout, ".Lfunc_begin%u", number),
                              object_address(&self->layout, ".Lfunc_end%u", number), .traced = *function};
        (*function)->paths.count = 0;
    }
    qsort(self->functions, self->count, sizeof *self->functions, by_address);
    address_vec bounds = {0};
    for (uint32_t i = 0; i < self->count; i++) {
        vec_push(self->mem, &bounds, self->functions[i].begin);
        vec_push(self->mem, &bounds, self->functions[i].end);
    }
    return file_write(path, bounds.count ? (const char *)bounds.items : "", bounds.count * sizeof(uint64_t), error);
}

static void sort_distinct(address_vec *addresses) {
    qsort(addresses->items, addresses->count, sizeof *addresses->items, by_address);
    uint32_t kept = 0;
    vec_each (address, addresses)
        if (!kept || addresses->items[kept - 1] != *address)
            addresses->items[kept++] = *address;
    addresses->count = kept;
}

/* Instructions may differ in size, but a block is entered at its top, so those that ran are its first ones. */
static void name_instructions(const tracer *self, placed_function *function) {
    const measured_function *code = function->traced->code;
    sort_distinct(&function->executed);
    function->instructions = ARENA_ARRAY(self->mem, const char *, function->executed.count);
    uint32_t next = 0;
    vec_each (block, &code->blocks) {
        uint64_t begin = object_address(&self->layout, "%s", block->label);
        uint64_t end = object_address(&self->layout, ".LBB_END%u_%u", code->number, block->number);
        for (uint32_t rank = 0; next < function->executed.count && function->executed.items[next] < end; next++)
            if (function->executed.items[next] >= begin && rank < block->instructions.count)
                function->instructions[next] = block->instructions.items[rank++];
    }
}

typedef struct {
    uint64_t function, length;
    uint64_t addresses[];
} saved_segment;

static string_vec instructions_of(const tracer *self, const saved_segment *segment) {
    const placed_function *function = &self->functions[segment->function];
    string_vec instructions = {0};
    for (uint64_t i = 0; i < segment->length; i++) {
        const uint64_t *found = bsearch(&segment->addresses[i], function->executed.items, function->executed.count,
                                        sizeof *found, by_address);
        if (function->instructions[found - function->executed.items])
            vec_push(self->mem, &instructions, function->instructions[found - function->executed.items]);
    }
    return instructions;
}

typedef struct {
    const saved_segment **saved;
    string_vec *instructions;
} segment_table;

/* Gives the words that follow them. */
static const uint64_t *read_segments(const tracer *self, const uint64_t *next, segment_table *table) {
    uint64_t count = *next++;
    table->saved = ARENA_ARRAY(self->mem, const saved_segment *, count);
    for (uint64_t i = 0; i < count; i++) {
        const saved_segment *segment = table->saved[i] = (const saved_segment *)next;
        for (uint64_t k = 0; k < segment->length; k++)
            vec_push(self->mem, &self->functions[segment->function].executed, segment->addresses[k]);
        next = segment->addresses + segment->length;
    }
    for (uint32_t i = 0; i < self->count; i++)
        if (self->functions[i].executed.count)
            name_instructions(self, &self->functions[i]);
    table->instructions = ARENA_ARRAY(self->mem, string_vec, count);
    for (uint64_t i = 0; i < count; i++)
        table->instructions[i] = instructions_of(self, table->saved[i]);
    return next;
}

static void read_paths(const tracer *self, const text *report) {
    const uint64_t *words = arena_copy(self->mem, report->chars, report->length);
    segment_table table;
    const uint64_t *next = read_segments(self, words, &table);
    for (; next < words + report->length / sizeof *words; next += 2 + next[1]) {
        executed_path path = {next[0], .segments = next + 2, .length = next[1]};
        for (uint64_t i = 0; i < path.length; i++)
            path.executed += path.runs * table.instructions[path.segments[i]].count;
        traced_function *function = self->functions[table.saved[path.segments[0]]->function].traced;
        function->segments = table.instructions;
        if (path.executed)
            vec_push(self->mem, &function->paths, path);
    }
}

bool paths_trace(arena *mem, const workload *input, const run_options *options, const char *program,
                 traced_functions functions, execution *run, diag *error) {
    tracer self = {.mem = mem};
    const char *bounds = arena_printf(mem, "%s.functions", program);
    run_options how = *options;
    how.plugin = arena_printf(mem, "%s,functions=%s", options->plugin, bounds);
    text report = {.mem = mem};
    bool ok = object_read(mem, program, &self.layout, error) && write_bounds(&self, functions, bounds, error) &&
              program_run(input, &how, program, run, &report, error);
    if (ok && !run->status && report.length)
        read_paths(&self, &report);
    object_free(&self.layout);
    return ok;
}

void path_add_instructions(arena *mem, const traced_function *function, const executed_path *path, string_vec *out) {
    for (uint64_t i = 0; i < path->length; i++)
        vec_each (instruction, &function->segments[path->segments[i]])
            vec_push(mem, out, *instruction);
}
