/* What is known of a value for every input. Facts hold in every lane, and speak of its bits even if it is a float.
 * Of a lane wider than 64 bits, nothing is known but `sign_bits` and `leading_zeros`. */
#pragma once
#include "ir/op.h"

typedef struct {
    uint64_t zeros, ones;   /* bits known to be 0, and 1 */
    uint64_t umin, umax;    /* unsigned bounds */
    uint16_t sign_bits;     /* at least this many top bits are equal; 1 or more */
    uint16_t leading_zeros; /* at least this many top bits are 0 */
    uint8_t excluded;       /* NEVER_... */
    uint8_t taints;         /* TAINT_...: a result has those of its operands */
} ir_facts;

enum { NEVER_NAN = 1, NEVER_SIGNALLING = 2 };
enum {
    TAINT_DIVERGENT = 1,  /* may differ between the threads of a wave */
    TAINT_VARYING = 2,    /* may differ between iterations of the innermost loop */
    TAINT_PER_THREAD = 4, /* though it does not differ, it is kept as a divergent value would be */
};

/* Nothing is known, and there is no taint. */
ir_facts ir_facts_unknown(ir_type type);
ir_facts ir_facts_constant(ir_type type, uint128 value);

typedef struct {
    ir_type type;
    const ir_facts *facts;
    const uint128 *constant; /* NULL unless it is one */
} ir_operand_facts;

/* The transfer function of any operator; of one that a rule file defines, it knows only the taints. */
ir_facts ir_facts_of(ir_op op, ir_type type, const ir_operand_facts *operands, uint32_t arity);

/* Both describe one value: adds what `other` knows, and keeps only the taints of both. True if `facts` changed by
 * enough to pass on: a bound that only creeps does not count, so that a cycle of updates soon ends. */
bool ir_facts_strengthen(ir_facts *facts, const ir_facts *other, ir_type type);
/* The value is one or the other: keeps what both know, and the taints of either. True if `facts` changed. */
bool ir_facts_weaken(ir_facts *facts, const ir_facts *other, ir_type type);

bool ir_facts_equal(const ir_facts *a, const ir_facts *b);
bool ir_facts_as_constant(const ir_facts *facts, ir_type type, uint128 *value);
/* Signed bounds, for lanes of up to 64 bits. */
int64_t ir_facts_smin(const ir_facts *facts, ir_type type);
int64_t ir_facts_smax(const ir_facts *facts, ir_type type);

/* Lets each field of `facts` improve the others. The functions above give tight facts. */
void ir_facts_tighten(ir_facts *facts, ir_type type);
