/* Values are built bottom up, by the number of instructions behind them, and known by their results on a few inputs.
 * Of those that agree on all of these, only the cheapest is kept. The last instruction's results are never stored:
 * most are ruled out by the first input. */
#include "bench/discover/enumerate.h"

#include "ir/sample.h"

#include <math.h>
#include <uthash.h>

enum { MOST_INSTRUCTIONS = 3, FIRST_TESTS = 12, ALL_TESTS = 512, MOST_VALUES = 300000, MOST_STEPS = 40000000 };

static const double least_gain = 0.01;

typedef struct value {
    uint64_t results[FIRST_TESTS];
    const component *maker; /* NULL for an input */
    const struct value *args[EXPRESSION_MAX_INPUTS];
    double price;
    uint32_t inputs; /* a bit for each that it reads */
    UT_hash_handle hh;
} value;

/* The values of one sort. */
typedef struct {
    value_sort sort;
    value *by_results;
    VEC(const value *) by_length[MOST_INSTRUCTIONS];
} shelf;

typedef struct {
    uint64_t inputs[EXPRESSION_MAX_INPUTS], wanted;
} test_case;

typedef struct {
    arena *mem;
    arena *scratch; /* for one candidate */
    const rule_set *rules;
    test_case tests[ALL_TESTS];
    const expression_node *inputs[EXPRESSION_MAX_INPUTS];
    uint32_t input_count;
    value_sort goal;
    VEC(shelf *) shelves;
    uint64_t values, steps; /* the second counts the nodes evaluated */
    double bound;           /* on the price */
    const value *best;

    /* The component being applied. */
    const shelf *sources[EXPRESSION_MAX_INPUTS];
    shelf *destination; /* NULL if results are only tested */
    uint32_t length;
    value next;
} enumeration;

static bool same_sort(value_sort a, value_sort b) {
    return a.operand_class == b.operand_class && a.type == b.type;
}

static shelf *find_shelf(const enumeration *self, value_sort sort) {
    vec_each (each, &self->shelves)
        if (same_sort((*each)->sort, sort))
            return *each;
    return NULL;
}

static uint64_t test_input(random_source *random, ir_type type, number_vec numbers, uint64_t previous) {
    uint64_t near = random_below(random, 2) ? numbers.items[random_below(random, numbers.count)] : previous;
    uint64_t choices[] = {random_next(random), (uint64_t)ir_sample_lane(random, type), near,
                          near + random_below(random, 3) - 1};
    return choices[random_below(random, COUNT_OF(choices))];
}

/* The first few tests tell values apart, so each should have another result than the one before. */
static void make_tests(enumeration *self, const expression *wanted) {
    number_vec numbers = constants_near(self->mem, wanted);
    random_source random = {1};
    for (uint32_t index = 0, varied = 1; index < ALL_TESTS; index++) {
        test_case test = {0};
        for (uint32_t input = 0; input < self->input_count; input++) {
            ir_type type = self->inputs[input]->type;
            uint64_t bits = index < 2 ? random_next(&random) : test_input(&random, type, numbers, test.inputs[0]);
            test.inputs[input] = expression_fit_input(self->inputs[input], bits);
        }
        test.wanted = expression_evaluate(wanted, test.inputs);
        uint32_t position =
            index && varied < FIRST_TESTS && test.wanted != self->tests[varied - 1].wanted ? varied++ : index;
        self->tests[index] = self->tests[position];
        self->tests[position] = test;
    }
}

static uint32_t add_meaning(const enumeration *self, arena *mem, const value *made, expression *meaning) {
    if (!made->maker) {
        uint32_t input = (uint32_t)__builtin_ctz(made->inputs);
        return expression_add(mem, meaning,
                              (expression_node){IR_INPUT, .type = self->inputs[input]->type, .number = input});
    }
    uint32_t args[EXPRESSION_MAX_INPUTS] = {0};
    for (uint32_t arg = 0; arg < made->maker->input_count; arg++)
        args[arg] = add_meaning(self, mem, made->args[arg], meaning);
    return expression_splice(mem, meaning, &made->maker->meaning, args);
}

/* For a value that passed the first tests. */
static void consider(enumeration *self, const value *made) {
    arena_reset(self->scratch);
    expression meaning = {0};
    expression plain;
    add_meaning(self, self->scratch, made, &meaning);
    if (!expression_expand(self->scratch, self->rules, &meaning, &plain))
        return;
    for (uint32_t test = 0; test < ALL_TESTS; test++, self->steps += plain.count)
        if (expression_evaluate(&plain, self->tests[test].inputs) != self->tests[test].wanted)
            return;
    self->best = arena_copy(self->mem, made, sizeof *made);
    self->bound = made->price - least_gain;
}

/* One-bit values agree on the first tests by chance too often to be taken for the same. */
static void keep(enumeration *self, shelf *destination, const value *made, uint32_t length) {
    bool merges = destination->sort.type != IR_I1;
    value *known;
    HASH_FIND(hh, destination->by_results, made->results, sizeof made->results, known);
    if ((known && known->price <= made->price) || self->values++ > MOST_VALUES)
        return;
    if (known)
        HASH_DEL(destination->by_results, known);
    value *kept = arena_copy(self->mem, made, sizeof *made);
    if (merges)
        HASH_ADD(hh, destination->by_results, results, sizeof kept->results, kept);
    vec_push(self->mem, &destination->by_length[length], kept);
}

static void evaluate_next(enumeration *self) {
    value *made = &self->next;
    const component *maker = made->maker;
    bool agrees = same_sort(maker->result, self->goal);
    for (uint32_t test = 0; test < FIRST_TESTS && (agrees || self->destination); test++) {
        uint64_t operands[EXPRESSION_MAX_INPUTS];
        for (uint32_t arg = 0; arg < maker->input_count; arg++)
            operands[arg] = made->args[arg]->results[test];
        made->results[test] = expression_evaluate(&maker->plain, operands);
        self->steps += maker->plain.count;
        agrees &= made->results[test] == self->tests[test].wanted;
    }
    if (agrees)
        consider(self, made);
    if (self->destination)
        keep(self, self->destination, made, self->length);
}

/* Chooses the operands from `arg` on, so that they have `length` instructions between them. */
static void choose_operands(enumeration *self, uint32_t arg, uint32_t length, double price, uint32_t inputs) {
    uint32_t count = self->next.maker->input_count;
    if (price >= self->bound || self->steps > MOST_STEPS)
        return;
    if (arg == count || arg == COUNT_OF(self->sources)) {
        self->next.price = price;
        self->next.inputs = inputs;
        if (!length && (self->destination || inputs == (1U << self->input_count) - 1))
            evaluate_next(self);
        return;
    }
    for (uint32_t own = arg + 1 == count ? length : 0; own <= length && own < MOST_INSTRUCTIONS; own++) {
        __auto_type choices = self->sources[arg]->by_length[own]; /* the shelf may grow meanwhile */
        vec_each (choice, &choices) {
            self->next.args[arg] = *choice;
            choose_operands(self, arg + 1, length - own, price + (*choice)->price, inputs | (*choice)->inputs);
        }
    }
}

static void apply(enumeration *self, const component *maker, uint32_t length, bool is_last) {
    self->destination = is_last ? NULL : find_shelf(self, maker->result);
    if (maker->cost.instructions > length || (!self->destination && !same_sort(maker->result, self->goal)))
        return;
    for (uint32_t arg = 0; arg < maker->input_count; arg++)
        self->sources[arg] = find_shelf(self, maker->inputs[arg]);
    self->length = length;
    self->next.maker = maker;
    choose_operands(self, 0, length - (uint32_t)maker->cost.instructions, maker->cost.price, 0);
}

/* Instructions come first, then free moves such as truncations, and then the operands that can be made of both. */
static void fill_length(enumeration *self, component_vec components, uint32_t length, bool is_last) {
    for (uint32_t stage = 0; stage < 3; stage++)
        vec_each (maker, &components) {
            bool is_operand =
                self->rules->operand_classes.items[maker->result.operand_class].kind == OPERAND_CLASS_COMPLEX;
            if (stage == (maker->cost.instructions > 0 ? 0U : is_operand ? 2U : 1U))
                apply(self, maker, length, is_last);
        }
}

static shelf *open_shelf(enumeration *self, value_sort sort) {
    shelf *found = find_shelf(self, sort);
    if (!found) {
        found = ARENA_NEW(self->mem, shelf);
        found->sort = sort;
        vec_push(self->mem, &self->shelves, found);
    }
    return found;
}

static void shelve_inputs(enumeration *self) {
    for (uint32_t input = 0; input < self->input_count; input++) {
        value made = {.inputs = 1U << input};
        for (uint32_t test = 0; test < FIRST_TESTS; test++)
            made.results[test] = self->tests[test].inputs[input];
        keep(self, open_shelf(self, (value_sort){self->goal.operand_class, self->inputs[input]->type}), &made, 0);
        if (self->inputs[input]->type == self->goal.type)
            consider(self, &made);
    }
}

static bool enumerate_up_to(arena *mem, const component_source *source, const expression *wanted, code_price current,
                            uint32_t longest, expression *meaning) {
    enumeration *self = ARENA_NEW(mem, enumeration);
    *self = (enumeration){mem, arena_new(), source->job->selector->rules, .goal = {source->bank, vec_last(wanted).type},
                          .bound = current.price - least_gain};
    vec_each (node, wanted)
        if (node->op == IR_INPUT && node->number == self->input_count)
            self->inputs[self->input_count++] = node;
    make_tests(self, wanted);
    component_vec components = components_for(mem, source, wanted);
    vec_each (maker, &components)
        for (uint32_t arg = 0; arg < maker->input_count; arg++)
            open_shelf(self, maker->inputs[arg]);
    shelve_inputs(self);
    for (uint32_t length = 0; length <= longest && !self->best; length++)
        fill_length(self, components, length, length == longest);
    *meaning = (expression){0};
    if (self->best)
        add_meaning(self, mem, self->best, meaning);
    vec_each (each, &self->shelves)
        HASH_CLEAR(hh, (*each)->by_results);
    arena_free(self->scratch);
    return self->best != NULL;
}

/* Storing the values of two instructions takes most of the budget, so the shorter sequences get a search to themselves.
 */
bool enumerate_sequences(arena *mem, const component_source *source, const expression *wanted, code_price current,
                         expression *meaning) {
    uint32_t longest = (uint32_t)fmin(MOST_INSTRUCTIONS, current.instructions - 1);
    return (longest == MOST_INSTRUCTIONS && enumerate_up_to(mem, source, wanted, current, longest - 1, meaning)) ||
           enumerate_up_to(mem, source, wanted, current, longest, meaning);
}
