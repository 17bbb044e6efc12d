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

/* Vector code meets the same long guards with the same types and constants again and again, and mostly fails them. */
enum { LEAST_REMEMBERED_GUARDS = 24 };

static inline uint64_t digest_match(const value_info *infos, const ematch_shape *shape, const eclass *registers,
                                    feature_set features) {
    const rule_query *query = shape->owner;
    uint64_t digest =
        features ^ ((uint64_t)query->entry->index * RULE_MAX_OUTPUTS + query->output) * 0xd6e8feb86659fd93U;
    for (uint32_t index = 0; index < shape->slot_count; index++) {
        const value_info *info = &infos[registers[shape->slots[index].index]];
        uint64_t words[] = {info->type | (uint64_t)info->is_constant << 32, (uint64_t)info->constant,
                            (uint64_t)(info->constant >> 64)};
        for (uint32_t word = 0; word < (info->is_constant ? COUNT_OF(words) : 1); word++) {
            uint128 product = (uint128)(digest ^ words[word] ^ 0x2d358dccaa6c78a5U) * 0x9e3779b97f4a7c15U;
            digest = (uint64_t)product ^ (uint64_t)(product >> 64);
        }
    }
    return digest;
}

static inline bool is_remembered(const flat_guards *guards, const failed_matches *failures) {
    return failures && guards->count >= LEAST_REMEMBERED_GUARDS;
}

static inline uint64_t *failure_slot(failed_matches *failures, uint64_t digest) {
    return &failures->digests[digest % COUNT_OF(failures->digests)];
}

/* Binds the match, unless it is known to fail. Only failures are remembered, so a collision cannot fire a rule. */
static inline bool passes_guards(const value_info *infos, const ematch_shape *shape, const eclass *registers,
                                 const flat_guards *guards, const rule_env *env, failed_matches *failures) {
    bool remembers = is_remembered(guards, failures);
    uint64_t digest = remembers ? digest_match(infos, shape, registers, env->features) : 0;
    uint64_t *known = remembers ? failure_slot(failures, digest) : NULL;
    if (known && *known == digest)
        return false;
    bind_match(infos, shape, registers, env->bindings);
    flat_verdict verdict = flat_guards_run(guards, env);
    if (known && verdict == GUARDS_FAIL_ALWAYS)
        *known = digest;
    return verdict == GUARDS_PASS;
}
