#include "rules/prove/prove.h"

#include "support/random.h"

#include <z3.h>

/* Raise this when a change to the prover, or to an operator's meaning, can change a verdict. */
enum { PROVER_VERSION = 5 };

typedef struct {
    const rule_set *set;
    random_source halves[2];
    bool has_native;
} digest;

static void add_word(digest *sum, uint64_t word) {
    sum->halves[0].state = random_next(&sum->halves[0]) ^ word;
    sum->halves[1].state = random_next(&sum->halves[1]) + word * 0xd6e8feb86659fd93U + (sum->halves[0].state >> 7);
}

static void add_string(digest *sum, const char *string) {
    for (; string && *string; string++)
        add_word(sum, (uint8_t)*string);
    add_word(sum, 0);
}

static void add_expr(digest *sum, const expr *formula) {
    add_word(sum, formula ? 1U + formula->kind : 0);
    if (!formula)
        return;
    add_word(sum, (uint64_t)formula->builtin << 32 | (uint64_t)formula->index << 16 | formula->arg_count);
    for (uint32_t i = 0; i < formula->arg_count; i++)
        add_expr(sum, formula->args[i]);
    sum->has_native |= formula->kind == EXPR_NATIVE;
    if (formula->kind == EXPR_CALL)
        add_expr(sum, formula->body);
    if (formula->kind == EXPR_NUMBER) {
        add_word(sum, (uint64_t)formula->number);
        add_word(sum, (uint64_t)(formula->number >> 64));
    }
}

static void add_rule(digest *sum, const rule *entry);

static void add_term(digest *sum, const term *node) {
    add_word(sum, (uint64_t)node->kind << 48 | (uint64_t)node->flags << 32 | node->fixed_type);
    add_word(sum, node->variable);
    add_expr(sum, node->type);
    add_expr(sum, node->value);
    if (node->kind != TERM_OPERATOR)
        return;
    const rule_operator *known = &sum->set->operators.items[node->op];
    add_string(sum, known->info.name);
    add_word(sum, known->info.properties);
    if (known->definition)
        add_rule(sum, known->definition);
    for (uint32_t i = 0; i < node->arity; i++)
        add_term(sum, node->args[i]);
}

static void add_rule(digest *sum, const rule *entry) {
    add_word(sum, entry->kind);
    vec_each (variable, &entry->variables) {
        add_word(sum, variable->kind);
        add_string(sum, variable->name);
    }
    add_word(sum, entry->guards.count);
    vec_each (guard, &entry->guards) {
        add_word(sum, guard->variable);
        add_expr(sum, guard->value);
    }
    add_word(sum, entry->patterns.count);
    vec_each (pattern, &entry->patterns)
        add_term(sum, *pattern);
    add_word(sum, entry->results.count);
    vec_each (result, &entry->results)
        add_term(sum, *result);
}

uint128 rule_digest(const rule_reading *reading) {
    digest sum = {.set = reading->set, .halves = {{PROVER_VERSION}, {~(uint64_t)PROVER_VERSION}}};
    unsigned version[4];
    Z3_get_version(&version[0], &version[1], &version[2], &version[3]);
    for (size_t i = 0; i < COUNT_OF(version); i++)
        add_word(&sum, version[i]);
    add_rule(&sum, reading->entry);
    uint128 high = random_next(&sum.halves[0]);
    return sum.has_native ? 0 : high << 64 | random_next(&sum.halves[1]);
}
