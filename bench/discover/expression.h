/* Small pure expressions over scalar integers of up to 64 bits. */
#pragma once
#include "rules/rewrite.h"
#include "support/text.h"

enum { EXPRESSION_MAX_INPUTS = 3, EXPRESSION_MAX_NODES = 256 };

typedef struct {
    ir_op op;
    uint8_t arity;
    ir_type type;
    uint32_t args[IR_MAX_ARITY];
    uint64_t number;       /* of a constant, its value; of an IR_INPUT, which one */
    const ir_facts *facts; /* of an IR_INPUT: what is assumed of it, or NULL */
} expression_node;

/* Operands precede their users, and the last node is the result. */
typedef VEC(expression_node) expression;

static inline bool is_small_integer(ir_type type) {
    return ir_is_int(type) && !ir_is_vector(type) && ir_bits(type) <= 64;
}

/* Gives the node's index. */
uint32_t expression_add(arena *mem, expression *formula, expression_node node);
/* Appends `inner`, with the nodes `inputs` for its inputs, and gives the index of its result. */
uint32_t expression_splice(arena *mem, expression *formula, const expression *inner, const uint32_t *inputs);
/* The same value in generic operators only. False if expression_evaluate cannot compute that. */
bool expression_expand(arena *mem, const rule_set *rules, const expression *formula, expression *plain);
uint64_t expression_evaluate(const expression *plain, const uint64_t *inputs);
/* The nearest value to `bits` that has the facts of an input. */
uint64_t expression_fit_input(const expression_node *input, uint64_t bits);

typedef struct {
    ir_type generic;              /* is written T; may be IR_NO_TYPE */
    const char *const *constants; /* for each node, its text or NULL; may be NULL */
} expression_spelling;

void expression_print_as(const rule_set *rules, const expression *formula, expression_spelling spelling, text *out);
/* The facts of its inputs as conditions, with a blank before each. */
void expression_print_guards(const expression *formula, text *out);
/* As a term of the rule language. */
void expression_print(const rule_set *rules, const expression *formula, text *out);
