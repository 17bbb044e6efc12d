/* What a rule says at one assignment of types, as a straight-line program of generic operators. Tests run it, and the
 * solver reads it. */
#pragma once
#include "rules/prove/partial.h"

enum {
    CLAIM_NAN = IR_MAX_OPS, /* the NaN that arithmetic gives: any quiet one */
    CLAIM_SAME,             /* for each lane, whether two values have the same bits; or whether two states do */
};
#define CLAIM_NONE UINT32_MAX

/* Nodes have fixed types. Scalable ones are longer than they state, so that a rule cannot rely on the stated length. */
enum { CLAIM_VSCALE = 2 };

/* Besides those two: IR_INPUT is `variable`; IR_CONST is `formula`, or `constant` without one; a load or a store has no
 * descriptor; and an operator that has no meaning is some function of its operands. */
typedef struct {
    ir_op op;
    uint8_t arity;
    uint16_t variable;
    ir_type type;
    uint32_t args[IR_MAX_ARITY];
    uint32_t returned; /* of a store that stands for an atomic operation, the load; else 0 */
    const expr *formula;
    uint128 constant;
} claim_node;

/* One result, with one choice for each `either`. */
typedef struct {
    uint32_t index;  /* in rule.results */
    uint32_t result; /* its node */
    uint32_t holds;  /* a node that must be 1 in every lane */
} claim_goal;

typedef struct {
    arena *mem;
    const rule_set *set;
    partial_env env;
    VEC(claim_node) nodes;
    uint32_t pattern_end;                     /* the nodes before this are those of the patterns */
    uint32_t of_variable[RULE_MAX_VARIABLES]; /* nodes, or CLAIM_NONE */
    VEC(claim_goal) goals;
    VEC(type_pin) result_types; /* what the results' type expressions were taken to give */
    bool approximate;           /* the pattern has afn or reassoc */
} claim;

/* The patterns' nodes, and no goal. `env` has passed its guards. */
claim claim_of_patterns(arena *mem, const rule_set *set, const partial_env *env, const term_vec *patterns);
/* Adds a goal for each well-typed result. If a type is undecided, sets env.wanted instead. */
void claim_add_results(claim *subject);
/* If no lane depends on another, leaves only one. */
void claim_keep_one_lane(claim *subject);

/* Whether an operator's NaN result has bits that are not specified. */
bool claim_makes_nan(ir_op op);

/* Building. */
uint32_t claim_add(claim *subject, ir_op op, ir_type type, const uint32_t *args);
uint32_t claim_constant(claim *subject, ir_type type, uint128 lane);
/* Operators whose type follows from their operands. */
uint32_t claim_unary(claim *subject, ir_op op, uint32_t a);
uint32_t claim_binary(claim *subject, ir_op op, uint32_t a, uint32_t b);
uint32_t claim_ternary(claim *subject, ir_op op, uint32_t a, uint32_t b, uint32_t c);
/* Of masks; CLAIM_NONE is false. */
uint32_t claim_or(claim *subject, uint32_t a, uint32_t b);

static inline ir_type claim_type(const claim *subject, uint32_t node) {
    return subject->nodes.items[node].type;
}

/* The lanes in which these flags make an operator's node poison, as ir_lane_is_poison has it; CLAIM_NONE for none. */
uint32_t claim_flag_poison(claim *subject, uint32_t node, ir_flags flags);
/* The lanes in which `result` may stand for the first pattern. */
uint32_t claim_stands_for(claim *subject, uint32_t result);
