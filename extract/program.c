/* Extraction as an integer program, with a column for each option and then one for each class.
 * Cycles are excluded lazily: each answer that has some adds rows against them. */
#include "extract/exact.h"
#include "extract/solver.h"
#include "support/clock.h"

#include <math.h>

/* Work is counted for each term of the program: this much for a solve, and one for each branch. */
enum { WORK_PER_SOLVE = 20, MOST_ROWS_PER_CYCLE = 8 };

typedef struct {
    const graph_index *index;
    binary_program program;
    double scale; /* of the costs */
    bool *in_cycle;
} model;

static void add_row(model *self, double most) {
    vec_push(self->program.mem, &self->program.row_most, most);
}

static void add_term(model *self, uint32_t column, double factor) {
    vec_push(self->program.mem, &self->program.terms, (program_term){self->program.row_most.count - 1, column, factor});
}

static uint32_t class_column(const model *self, uint32_t eclass) {
    return self->index->option_count + eclass;
}

/* A class is in use when exactly one of its options is, and it is in use if any option of some parent uses it. */
static void add_class_rows(model *self, uint32_t eclass) {
    const graph_index *index = self->index;
    add_row(self, 0);
    add_term(self, class_column(self, eclass), -1);
    each_option (each, index, eclass)
        add_term(self, each, 1);
    if (self->program.least[class_column(self, eclass)] > 0)
        return;
    uint32_t parent = EXTRACT_NONE;
    each_user (user, index, eclass) {
        if (index->options[*user].eclass != parent) {
            add_row(self, 1);
            add_term(self, class_column(self, eclass), 1);
        }
        parent = index->options[*user].eclass;
        add_term(self, *user, -1);
    }
}

static bool leaves_cycle(const model *self, uint32_t id) {
    each_child (child, self->index, id)
        if (self->in_cycle[*child])
            return false;
    return true;
}

/* If one of these classes is in use, then one of them has an option with no child among them. */
static void exclude_cycle(model *self, const uint32_t *members, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        self->in_cycle[members[i]] = true;
    for (uint32_t row = 0; row < count && row < MOST_ROWS_PER_CYCLE; row++) {
        add_row(self, count);
        add_term(self, class_column(self, members[row]), -1);
        for (uint32_t i = 0; i < count; i++)
            each_option (each, self->index, members[i])
                if (leaves_cycle(self, each))
                    add_term(self, each, 1);
    }
    for (uint32_t i = 0; i < count; i++)
        self->in_cycle[members[i]] = false;
}

/* Adds rows against each component of `graph` that has a cycle. Gives whether there was one. */
static bool exclude_components(model *self, const graph_index *graph) {
    bool found = false;
    for (uint32_t first = 0, size; first < graph->reachable_count; first += size) {
        size = index_component_size(graph, first);
        if (size > 1)
            exclude_cycle(self, graph->reachable + first, size);
        found |= size > 1;
    }
    return found;
}

/* Only cycles that the roots reach matter. */
static bool exclude_cycles_in(model *self, const bool *values) {
    const graph_index *index = self->index;
    extract_graph chosen = {index->class_count, {0}, index->graph->children, index->roots};
    for (uint32_t i = 0; i < index->option_count; i++)
        if (values[i])
            vec_push(index->mem, &chosen.nodes, index->graph->nodes.items[index->options[i].node]);
    graph_index answer = index_graph(index->mem, &chosen);
    index_components(&answer);
    return exclude_components(self, &answer);
}

/* The solver's tolerances are absolute. Whole costs stay whole, as it then prunes more. */
static double cost_scale(const graph_index *index, double most) {
    bool whole = most < 1e9;
    for (uint32_t i = 0; i < index->option_count; i++)
        whole &= index->options[i].cost == floor(index->options[i].cost);
    return whole ? 1 : 1e6 / most;
}

static model build_model(const graph_index *index, double most) {
    arena *mem = index->mem;
    uint32_t columns = index->option_count + index->class_count;
    model self = {
        .index = index,
        .program = {.mem = mem,
                    .column_count = columns,
                    .costs = ARENA_ARRAY(mem, double, columns),
                    .least = ARENA_ARRAY(mem, double, columns),
                    .most = ARENA_ARRAY(mem, double, columns)},
        .scale = cost_scale(index, most),
        .in_cycle = ARENA_ARRAY(mem, bool, index->class_count),
    };
    for (uint32_t i = 0; i < columns; i++) {
        double cost = i < index->option_count ? index->options[i].cost : 0;
        self.program.most[i] = cost <= most;
        self.program.costs[i] = cost <= most ? cost * self.scale : 0;
    }
    vec_each (root, &index->roots)
        self.program.least[class_column(&self, *root)] = 1;
    for (uint32_t i = 0; i < index->class_count; i++)
        add_class_rows(&self, i);
    exclude_components(&self, index);
    return self;
}

static bool *values_of(const model *self, const extraction *known) {
    const graph_index *index = self->index;
    bool *values = ARENA_ARRAY(index->mem, bool, self->program.column_count);
    for (uint32_t i = 0; i < index->option_count; i++)
        if (known->choices[index->options[i].eclass] == index->options[i].node)
            values[i] = values[class_column(self, index->options[i].eclass)] = true;
    return values;
}

static void learn_from(const model *self, const program_answer *answer, extraction *best) {
    extraction near = extract_near(self->index, answer->values);
    if (near.cost < best->cost) {
        best->choices = near.choices;
        best->cost = near.cost;
    }
    /* A solver that was stopped early has no bound of its own, and reports the cost of its start. */
    double bound = answer->bound / self->scale;
    if (answer->optimal || bound < best->cost * (1 - 1e-9))
        best->lower_bound = fmax(best->lower_bound, bound);
    best->optimal = best->lower_bound >= best->cost * (1 - 1e-9);
}

void search_with_solver(const graph_index *index, search_budget *budget, extraction *best) {
    if (budget->work / WORK_PER_SOLVE < index->option_count)
        return;
    model self = build_model(index, best->cost);
    while (clock_seconds() < budget->deadline) {
        uint64_t size = self.program.terms.count;
        if (budget->work / size < WORK_PER_SOLVE)
            return;
        uint64_t branches = budget->work / size - WORK_PER_SOLVE;
        const program_answer *answer =
            program_solve(&self.program, values_of(&self, best), branches < INT32_MAX ? (uint32_t)branches : INT32_MAX,
                          budget->deadline);
        budget_spend(budget, size * (WORK_PER_SOLVE + (answer ? answer->branches : 0)));
        if (!answer)
            return;
        learn_from(&self, answer, best);
        if (best->optimal || !exclude_cycles_in(&self, answer->values))
            return;
    }
}
