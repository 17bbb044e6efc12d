/* What is known of each operator besides its meaning. */
#pragma once
#include "ir/type.h"

enum {
#define OP(enumerator, ...) IR_##enumerator,
#include "ir/ops.def"
#undef OP
    IR_GENERIC_OPS, /* operators that rule files define are numbered from here */
    IR_MAX_OPS = 1024,
    IR_MAX_ARITY = 4,
};
typedef uint16_t ir_op;

/* How the types of operands and result are related. */
typedef enum {
    TYPING_FREE,       /* not at all */
    TYPING_SAME,       /* all one type */
    TYPING_INT,        /* all one integer type */
    TYPING_FLOAT,      /* all one float type */
    TYPING_INT_TEST,   /* (T, T) gives T's mask */
    TYPING_FLOAT_TEST, /* likewise */
    TYPING_CARRY_IN,   /* (T, T, mask) gives T */
    TYPING_CARRY_OUT,  /* (T, T, mask) gives the mask */
    TYPING_SELECT,     /* (mask, T, T) gives T */
    TYPING_CONVERT,    /* the same number of lanes */
    TYPING_LO,
    TYPING_HI,
    TYPING_PAIR,
    TYPING_SPLAT,   /* the operand is a lane of the result */
    TYPING_LANE,    /* the result is a lane of the first operand */
    TYPING_INSERT,  /* (T, lane, i32) gives T */
    TYPING_SHUFFLE, /* (T, T, i128) gives any number of T's lanes */
    TYPING_EFFECT,  /* the first operand and the result are states */
} ir_typing;

enum {
    OP_COMMUTES = 1, /* its first two operands */
    OP_STAYS = 2,    /* never computed again in another block */
};

typedef struct {
    const char *name;
    uint8_t arity;
    uint8_t typing; /* an ir_typing */
    uint8_t properties;
} ir_op_info;

extern const ir_op_info ir_ops[IR_GENERIC_OPS];

/* Nothing is known here of an operator that rule files define. */
static inline uint8_t ir_typing_of(ir_op op) {
    return op < IR_GENERIC_OPS ? ir_ops[op].typing : (uint8_t)TYPING_FREE;
}

/* Whether a generic operator can give `result` from operands of these types. */
bool ir_op_accepts(ir_op op, ir_type result, const ir_type *operands);

/* Freedoms that one IR instruction has. Only `refine` rules see them; the e-graph has none. */
enum {
    IR_NSW = 1 << 0,
    IR_NUW = 1 << 1,
    IR_EXACT = 1 << 2,
    IR_DISJOINT = 1 << 3,
    IR_NNEG = 1 << 4,
    /* Poison, or undefined behaviour, where the operator's total meaning fills a gap: a shift past the width, a float
     * out of an integer's range, counting the zeros of 0, abs of the most negative number, a lane past the last,
     * division by 0 or overflowing. */
    IR_PARTIAL = 1 << 5,
    IR_NNAN = 1 << 6,
    IR_NINF = 1 << 7,
    IR_NSZ = 1 << 8,
    IR_ARCP = 1 << 9,
    IR_CONTRACT = 1 << 10, /* may fuse with another; on fma, may also round the product */
    IR_AFN = 1 << 11,
    IR_REASSOC = 1 << 12,
    /* No freedom, but advice: a neighbouring block makes this comparison too. It subtracts an equality's second operand
     * from the first, or another comparison's first operand from the second. */
    IR_REPEATED = 1 << 13,
    IR_FLAG_COUNT = 14,
};
typedef uint16_t ir_flags;

extern const char *const ir_flag_names[IR_FLAG_COUNT]; /* by bit number, in lower case */
