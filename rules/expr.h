/* Evaluating a rule's expressions. */
#pragma once
#include "rules/rule.h"

typedef enum {
    /* Of numbers. Negation is 0 - x, and ~x is x ^ -1; > and >= swap their operands; `in?` is an `or` of `=`. */
    BUILTIN_ADD,
    BUILTIN_SUB,
    BUILTIN_MUL,
    BUILTIN_DIV,
    BUILTIN_REM,
    BUILTIN_SHL,
    BUILTIN_ASHR,
    BUILTIN_LSHR,
    BUILTIN_BIT_AND,
    BUILTIN_BIT_OR,
    BUILTIN_BIT_XOR,
    BUILTIN_EQ,
    BUILTIN_NE,
    BUILTIN_LT,
    BUILTIN_LE,
    BUILTIN_AND,
    BUILTIN_OR,
    BUILTIN_NOT,
    BUILTIN_IF,
    BUILTIN_MIN,
    BUILTIN_MAX,
    BUILTIN_MASK,
    BUILTIN_SEXT,
    BUILTIN_POPCOUNT,
    BUILTIN_TRAILING_ZEROS,
    BUILTIN_LOG2,
    BUILTIN_IS_POW2,
    /* Of types. One that would make an impossible type gives IR_NO_TYPE. */
    BUILTIN_BITS,
    BUILTIN_LANES,
    BUILTIN_SIZE,
    BUILTIN_LANE,
    BUILTIN_IS_INT,
    BUILTIN_IS_FLOAT,
    BUILTIN_IS_VECTOR,
    BUILTIN_INT,
    BUILTIN_FLOAT,
    BUILTIN_VECTOR,
    BUILTIN_WITH_LANE,
    BUILTIN_WITH_BITS,
    BUILTIN_SCALABLE,
    BUILTIN_LO_TYPE,
    BUILTIN_HI_TYPE,
    BUILTIN_PAIR_TYPE,
    /* Properties of a variable. A function whose body asks for one of a parameter is expanded in place. */
    BUILTIN_TYPE,
    BUILTIN_SIGNED,
    BUILTIN_ZEROS,
    BUILTIN_ONES,
    BUILTIN_UMIN,
    BUILTIN_UMAX,
    BUILTIN_SMIN,
    BUILTIN_SMAX,
    BUILTIN_SIGN_BITS,
    BUILTIN_LEADING_ZEROS,
    BUILTIN_NEVER_NAN,
    BUILTIN_NEVER_SIGNALLING,
    BUILTIN_IS_CONSTANT,
    BUILTIN_IS_DIVERGENT,
    BUILTIN_IS_INVARIANT,
    BUILTIN_RANK,
    BUILTIN_IS_SINGLE_USE,
} expr_builtin;

/* What one variable stands for. */
typedef struct {
    int128 number;         /* a constant's lane, a type or a let */
    const ir_facts *facts; /* of a value or a constant; NULL if nothing is known */
    uint32_t value;        /* the matcher's own handle: a class, or an IR value */
    ir_type type;
    bool is_constant, single_use;
} rule_binding;

typedef struct {
    rule_binding *bindings; /* one for each of the rule's variables */
    feature_set features;
} rule_env;

/* For lanes over 64 bits, the bounds are those that `leading-zeros` and `sign-bits` give; from 128 bits on, the
 * unsigned upper bound stops at the largest number. */
int128 expr_eval(const expr *formula, const rule_env *env);

/* The type that a number stands for, or IR_NO_TYPE. */
ir_type expr_number_type(int128 number);

/* Checks the rule's guards, binding its numbers. Gives the guard that failed, or NULL if the rule applies. */
const rule_guard *rule_check_guards(const rule *entry, const rule_env *env);
/* Likewise for one list of guards, such as an output's. */
const rule_guard *guards_check(const guard_vec *guards, const rule_env *env);

/* Whether the number is the type of some value other than a state. */
static inline bool rule_is_sized(int128 number) {
    return ir_size(expr_number_type(number)) != 0;
}

/* Whether the number is a type that an entry of the constant pool can have. */
static inline bool rule_fits_pool(int128 number) {
    uint32_t size = ir_size(expr_number_type(number));
    return size >= 8 && size <= 128 && !(size & (size - 1));
}
