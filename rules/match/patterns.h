/* A rule set's patterns as e-graph queries, and their matches as bindings. */
#pragma once
#include "egraph/pattern.h"
#include "rules/match/flat.h"
#include "rules/match/type_filter.h"
#include "rules/rewrite.h"

/* What a query stands for. */
typedef struct {
    const rule *entry;
    feature_set needs, forbids;
    uint32_t output;       /* of a tile */
    uint16_t root;         /* the variable of the class that is rewritten or given */
    bool ages;             /* it is not `finite`, and a result has an operator below its root that does not fold */
    type_test_vec tests;   /* their variables are replaced by the indices of their slots */
    flat_guards remaining; /* the guards that remain, if those variables have common types */
    flat_guards all_guards;
} rule_query;

struct rule_matchers {
    pattern_set *rewrites, *expansions;
    pattern_set *tiles[RULE_MAX_OPERAND_CLASSES];  /* by the operand class of the output; NULL if there is none */
    uint64_t moved_from[RULE_MAX_OPERAND_CLASSES]; /* a bit for each operand class from which a tile moves a value to
                                                      this one */
};

/* The guards that a match has yet to pass, or NULL if features or types already rule it out. */
static inline const flat_guards *filter_match(const value_info *infos, const ematch_shape *shape,
                                              const eclass *registers, feature_set features) {
    const rule_query *query = shape->owner;
    if ((query->needs & ~features) | (query->forbids & features))
        return NULL;
    const flat_guards *guards = &query->remaining;
    for (uint32_t index = 0; index < query->tests.count; index++) {
        const type_test *test = &query->tests.items[index];
        uint8_t bit = infos[registers[shape->slots[test->variable].index]].type_bit;
        if (!(test->passing >> bit & 1))
            return NULL;
        if (bit == UNCOMMON_TYPE)
            guards = &query->all_guards;
    }
    return guards;
}

/* Whether an entry that knows only fixed lengths has matched a scalable vector. */
static inline bool mistakes_length(const value_info *infos, const ematch_shape *shape, const eclass *registers) {
    const rule_query *query = shape->owner;
    for (uint32_t index = 0; query->entry->lengths == LENGTHS_FIXED && index < shape->slot_count; index++)
        if (ir_is_scalable(infos[registers[shape->slots[index].index]].type))
            return true;
    return false;
}

/* `infos` is the graph's analysis, and the class is canonical. */
static inline void bind_class(const value_info *infos, eclass value, rule_binding *binding) {
    const value_info *info = &infos[value];
    binding->number = (int128)info->constant;
    binding->facts = &info->facts;
    binding->value = value;
    binding->type = info->type;
    binding->is_constant = info->is_constant;
    binding->single_use = !info->shared;
}

static inline void bind_match(const value_info *infos, const ematch_shape *shape, const eclass *registers,
                              rule_binding *bindings) {
    for (uint32_t index = 0; index < shape->slot_count; index++)
        bind_class(infos, registers[shape->slots[index].index], &bindings[shape->slots[index].variable]);
}
