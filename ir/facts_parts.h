/* What the files behind ir/facts.h share. */
#pragma once
#include "ir/bits.h"
#include "ir/facts.h"

#include <sys/param.h>

/* The low `bits` bits set, for up to 64. */
static inline uint64_t facts_mask(uint32_t bits) {
    return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

/* How many top bits every number from `least` to `most` has equal, at this width. */
static inline uint16_t facts_sign_bits(int128 least, int128 most, uint32_t bits) {
    uint32_t length = ir_bit_length((uint128)((least < 0 ? ~least : least) | (most < 0 ? ~most : most)));
    return (uint16_t)(length < bits ? bits - length : 1);
}

/* The transfer function of an integer operator whose operands and result have lanes of at most 64 bits. The result is
 * not tight and has no taints. */
ir_facts ir_facts_of_integer(ir_op op, ir_type type, const ir_operand_facts *operands);
