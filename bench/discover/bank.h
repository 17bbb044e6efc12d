/* The terms that a search has built, known by their results on the first samples. */
#pragma once
#include "bench/discover/components.h"

/* Terms are tried by rising weight. A node of the window is lighter than one that is only derived from it. Equal
 * terms give way to the lightest, so an unusual operator weighs more, as does a shift by a variable. */
enum { OWN_WEIGHT = 1, DERIVED_WEIGHT = 2, OPERATOR_WEIGHT = 2, MOST_WEIGHT = 12 };

typedef struct bank_term {
    column results;
    const component *maker; /* NULL for an atom */
    const struct bank_term *args[IR_MAX_ARITY];
    uint32_t node; /* of an atom, in the searched code; IR_NONE for a constant that is not there */
    ir_type type;
    uint32_t weight, serial;
    bool is_constant;
    uint64_t reads; /* a bit for each operation of the window that it needs */
    const struct bank_term *next_in_bucket;
} bank_term;
typedef VEC(const bank_term *) bank_terms;

/* The results that a term must have, in the bits that `care` marks. */
typedef struct {
    ir_type type;
    column wanted, care;
    uint64_t forbidden; /* as in `reads` */
} specification;

typedef struct term_bank term_bank;

term_bank *bank_new(arena *mem, type_list types);
/* Copies the term, unless it is no atom and an equal one is as light and needs no more of the window. */
void bank_add(term_bank *self, const bank_term *made);
/* Gives up to `most` terms that meet the specification, and adds its work to `steps`. */
uint32_t bank_find(const term_bank *self, const specification *goal, const bank_term **found, uint32_t most,
                   uint64_t *steps);

/* Choosing the operands of a component. */
typedef struct {
    const component *maker;
    uint32_t hole;      /* an operand to leave NULL, or IR_NONE */
    uint64_t forbidden; /* as in `reads` */
    uint64_t steps, step_limit;
    void (*visit)(void *context, const bank_term *const *args, uint64_t *steps);
    void *context;
} operand_walk;

/* Visits each choice whose weights have this sum, until the steps run out. */
void bank_walk(const term_bank *self, operand_walk *walk, uint32_t weight);

/* Evaluates the component for these operands. */
bank_term bank_term_apply(const component *maker, const bank_term *const *args);
/* Appends the term to the code that was searched, and gives its node. */
uint32_t bank_term_build(arena *mem, const bank_term *source, expression *code);
