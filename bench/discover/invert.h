/* Working back from a component's result to one of its operands. No operator has an inverse written for it: the
 * component is probed with a few values of that operand. */
#pragma once
#include "bench/discover/bank.h"

typedef enum {
    INVERSE_NONE,
    INVERSE_BY_CASES,  /* the operand is narrow enough to try each value */
    INVERSE_BY_OFFSET, /* it is added or subtracted */
    INVERSE_BY_BITS,   /* its bits are copied, inverted or dropped, and all move equally far */
    INVERSE_BY_BYTES, /* each of its bytes decides that byte of the result, as in a selector; only a constant will do */
} inverse_method;

/* The method that holds on random operands. */
inverse_method inverse_of(const component *maker, uint32_t hole);
/* What the operand at `hole` needs at least for the component to give `wanted`. False if no value will do. */
bool invert(const component *maker, uint32_t hole, inverse_method method, const column *const *operands,
            const column *wanted, specification *needed, uint64_t *steps);
