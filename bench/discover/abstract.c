#include "bench/discover/abstract.h"

#include "bench/discover/samples.h"

enum {
    SAMPLED_FLAGS = IR_NSW | IR_NUW | IR_EXACT | IR_DISJOINT | IR_NNEG | IR_PARTIAL | IR_NNAN | IR_NINF | IR_NSZ,
    LEAST_DEFINED_SAMPLES = 16,
};

equation equation_alone(arena *mem, const equation *found) {
    equation made = {0};
    uint32_t *copies = expression_map(mem, &found->code);
    made.from = expression_copy(mem, &made.code, &found->code, found->from, copies);
    made.to = expression_copy(mem, &made.code, &found->code, found->to, copies);
    for (uint32_t index = 0; index < made.code.count; index++)
        made.code.items[index].flags &= index <= made.from ? SAMPLED_FLAGS : 0;
    return made;
}

typedef struct {
    arena *mem, *scratch;
    const rule_set *rules;
    equation best; /* its nodes keep their indices, though some fall out of use */
} abstraction;

static bool holds(const abstraction *self, const equation *guess) {
    arena_reset(self->scratch);
    equation alone = equation_alone(self->scratch, guess);
    sample_table samples = samples_new(self->scratch, &(expression){alone.code.items, .count = alone.from + 1});
    uint32_t defined = 0;
    for (uint32_t row = 0; row < ALL_SAMPLES; row++)
        defined += !samples.rows[row].is_poison[alone.from];
    return defined >= LEAST_DEFINED_SAMPLES && samples_agree(self->scratch, self->rules, &samples, &alone, ALL_SAMPLES);
}

static void try_node(abstraction *self, uint32_t index, expression_node replacement) {
    expression_node *node = &self->best.code.items[index];
    expression_node original = *node;
    *node = replacement;
    if (!holds(self, &self->best))
        *node = original;
}

static bool is_in_pattern(const abstraction *self, uint32_t index) {
    bool *reached = ARENA_ARRAY(self->mem, bool, self->best.code.count);
    expression_mark(&self->best.code, self->best.from, reached);
    return reached[index];
}

static void cut_subterms(abstraction *self) {
    for (uint32_t index = self->best.from; index-- > 0;) {
        const expression_node *node = &self->best.code.items[index];
        if (node->arity && is_in_pattern(self, index))
            try_node(self, index,
                     (expression_node){(uint128)IR_NONE + 1 + index, IR_INPUT, .type = node->type,
                                       .facts = ir_facts_unknown(node->type)});
    }
}

static void drop_flags(abstraction *self, uint32_t index) {
    for (uint32_t rest = self->best.code.items[index].flags; rest; rest &= rest - 1) {
        expression_node weaker = self->best.code.items[index];
        weaker.flags &= (ir_flags) ~(rest & -rest);
        try_node(self, index, weaker);
    }
}

static void try_facts(abstraction *self, uint32_t index, uint64_t zeros, uint64_t umax, uint16_t sign_bits) {
    expression_node weaker = self->best.code.items[index];
    weaker.facts.zeros = zeros;
    weaker.facts.umax = umax;
    weaker.facts.sign_bits = sign_bits;
    if (!ir_facts_equal(&weaker.facts, &self->best.code.items[index].facts))
        try_node(self, index, weaker);
}

static void drop_facts(abstraction *self, uint32_t index) {
    const ir_facts *facts = &self->best.code.items[index].facts;
    uint64_t largest = ir_facts_unknown(self->best.code.items[index].type).umax;
    try_facts(self, index, facts->zeros, facts->umax, 1);
    try_facts(self, index, 0, facts->umax, facts->sign_bits);
    try_facts(self, index, facts->zeros, largest, facts->sign_bits);
}

equation equation_abstracted(arena *mem, const rule_set *rules, const equation *found) {
    abstraction self = {mem, arena_new(), rules, {expression_clone(mem, &found->code), found->from, found->to}};
    cut_subterms(&self);
    for (uint32_t index = 0; index <= found->from; index++) {
        if (!is_in_pattern(&self, index))
            continue;
        if (self.best.code.items[index].op == IR_INPUT)
            drop_facts(&self, index);
        else
            drop_flags(&self, index);
    }
    arena_free(self.scratch);
    return equation_alone(mem, &self.best);
}
