/* Small pure expressions, as DAGs. Each operator works lane by lane, so one lane of up to 128 bits stands for a vector.
 */
#pragma once
#include "ir/function.h"
#include "rules/rule.h"

enum { EXPRESSION_MAX_PLAIN_NODES = 192 };

typedef struct {
    uint128 number; /* of a constant, its value; of an IR_INPUT, what tells it from the others */
    ir_op op;
    ir_flags flags; /* no part of a node's identity */
    uint8_t arity;
    bool is_in_program; /* it was harvested, so using it adds nothing */
    ir_type type;
    uint32_t args[IR_MAX_ARITY];
    ir_facts facts; /* what is assumed of an IR_INPUT */
} expression_node;

/* Operands precede their users, and no two nodes are the same. */
typedef VEC(expression_node) expression;

/* Two nodes that have the same value wherever the first is not poison. */
typedef struct {
    expression code;
    uint32_t from, to;
} equation;

bool expression_same_node(const expression_node *a, const expression_node *b);
/* These give the node's index, and add it only if it is new. */
uint32_t expression_add(arena *mem, expression *code, expression_node node);
uint32_t expression_constant(arena *mem, expression *code, ir_type type, uint128 number);

expression expression_clone(arena *mem, const expression *code);
/* An IR_NONE for each node. */
uint32_t *expression_map(arena *mem, const expression *code);
/* Copies `root` into `into`, which may be `code`. `copies` says which nodes are there already, and as what. */
uint32_t expression_copy(arena *mem, expression *into, const expression *code, uint32_t root, uint32_t *copies);
/* Sets the flag of `root`, and of all that it reads. */
void expression_mark(const expression *code, uint32_t root, bool *reached);
uint32_t expression_operations(arena *mem, const expression *code, uint32_t root);

/* Whether expression_node_value knows this use of a generic operator. */
bool is_evaluable(ir_op op, ir_type type, ir_type first_operand);
/* Makes `root` the last node of `plain`, with meanings in the place of defined operators. The first `known` nodes
 * become inputs, numbered by their index. False if the result cannot be evaluated. */
bool expression_expand(arena *mem, const rule_set *rules, const expression *code, uint32_t root, uint32_t known,
                       expression *plain);
/* An operator without a meaning gives an arbitrary function of its operands. */
uint128 expression_node_value(const expression *plain, const expression_node *node, const uint128 *operands);
uint128 expression_evaluate(const expression *plain, const uint128 *inputs);
