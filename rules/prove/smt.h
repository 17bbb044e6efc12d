/* Claims in Z3's terms. Every lane is a bit vector, floats and masks too, and a state is a token that
 * unknown functions read. */
#pragma once
#include "ir/eval.h"
#include "rules/prove/claim.h"

#include <z3.h>

/* Ways to say the same claim, or a stronger one. */
typedef enum {
    SMT_EXACT,
    SMT_RING,     /* shifts left are products, so that the simplifier can expand polynomials */
    SMT_ABSTRACT, /* products, quotients and float arithmetic are unknown functions: only a proof counts */
    SMT_LEMMAS, /* likewise, but products are long multiplications, quotients have bounds, and float sums have signs */
    SMT_EXTENSIONS, /* likewise for extended values: limbs of 0 or all ones are exact, and bounds are looser */
    SMT_STYLES,
} smt_style;

typedef struct {
    Z3_context z3;
    arena *mem;
    smt_style style;
    uint32_t limb_bits;     /* of long multiplication; 0 for none */
    uint32_t divider_cells; /* the size of the exact quotients as circuits */
    bool reveals;           /* for tests: unknown arithmetic is the real thing */
    bool has_lemmas;        /* the formula differs from the abstract one */
    bool abstracted;        /* the style made a difference */
    bool unreadable;        /* the formula lacks something, so a model of it may be no counterexample */
    VEC(Z3_ast) assumed;    /* the guards, and what is true of facts */
} smt;

/* Starts the name of each variable that stands for a value, rather than a constant or a fact. */
#define SMT_VALUE_PREFIX "value"

Z3_ast smt_number(const smt *s, uint128 value, uint32_t bits);
Z3_ast smt_variable(const smt *s, const char *prefix, uint32_t index, uint32_t bits);
uint32_t smt_width(const smt *s, Z3_ast value);
Z3_ast smt_slice(const smt *s, Z3_ast value, uint32_t low, uint32_t bits);
/* Extends or truncates. */
Z3_ast smt_resize(const smt *s, Z3_ast value, uint32_t bits, bool is_signed);
/* Between conditions and single bits. */
Z3_ast smt_bit(const smt *s, Z3_ast condition);
Z3_ast smt_is_set(const smt *s, Z3_ast bit);
Z3_ast smt_and(const smt *s, Z3_ast a, Z3_ast b);
Z3_ast smt_or(const smt *s, Z3_ast a, Z3_ast b);
/* A function of which nothing is known, but that it may commute in its first two operands. */
Z3_ast smt_unknown(const smt *s, const char *name, Z3_sort result, const Z3_ast *args, uint32_t count, bool commutes);

/* As ir_eval_lane. */
Z3_ast smt_lane(smt *s, ir_op op, ir_type result, ir_type operand, const Z3_ast *args);
Z3_ast smt_product(smt *s, Z3_ast a, Z3_ast b);
Z3_ast smt_upper_product(smt *s, Z3_ast a, Z3_ast b, bool is_signed);
Z3_ast smt_quotient(smt *s, Z3_ast a, Z3_ast b, bool is_signed);
Z3_ast smt_remainder(smt *s, Z3_ast a, Z3_ast b, bool is_signed);
Z3_ast smt_float_lane(smt *s, ir_op op, uint32_t bits, const Z3_ast *args);
/* See CLAIM_NAN. */
Z3_ast smt_made_nan(const smt *s, uint32_t bits);
Z3_ast smt_is_nan(const smt *s, Z3_ast value);

/* A node's value: one term for each lane. */
typedef const Z3_ast *smt_value;

/* The expressions of one claim. `values` must have the patterns' nodes before any is encoded. */
typedef struct smt_scope smt_scope;
smt_scope *smt_scope_new(smt *s, const claim *subject, const smt_value *values);
void smt_assume_guards(smt_scope *scope);
/* One lane of a result's constant. */
Z3_ast smt_constant(smt_scope *scope, const expr *formula, ir_type type);

/* What stands for a pattern's constant. */
Z3_ast smt_constant_variable(const smt *s, uint32_t variable, ir_type type);
/* Gives each node's value, and adds to `assumed`. */
const smt_value *smt_encode(smt *s, const claim *subject);
ir_datum smt_model_value(const smt *s, Z3_model model, smt_value value, ir_type type);
