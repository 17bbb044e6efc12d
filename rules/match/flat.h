/* A list of guards as a flat program, which matching runs far more often than anything else evaluates an expression. */
#pragma once
#include "rules/expr.h"

enum { FLAT_SLOTS = 64 };

/* Each sets the accumulator, but for the first four. The commonest builtins have kinds of their own, to save a jump. */
typedef enum {
    FLAT_FAIL,
    FLAT_PASS,
    FLAT_SAVE,          /* it in slot `index` */
    FLAT_BIND,          /* variable `index` to it */
    FLAT_NUMBER,        /* `number` */
    FLAT_SAVED,         /* slot `index` */
    FLAT_VARIABLE,      /* the number of variable `index` */
    FLAT_TYPE,          /* its type */
    FLAT_CONSTANT,      /* whether it is a constant */
    FLAT_DIVERGENT,     /* whether it is divergent */
    FLAT_RANK,          /* its rank */
    FLAT_PROPERTY,      /* its property `builtin` */
    FLAT_OF_TYPE,       /* `builtin` of the accumulator, which is surely a type */
    FLAT_FEATURE,       /* feature `index` */
    FLAT_EQUALS,        /* whether the accumulator is `number` */
    FLAT_BEFORE_NUMBER, /* `builtin` of the accumulator and `number` */
    FLAT_AFTER_NUMBER,  /* `builtin` of `number` and the accumulator */
    FLAT_AFTER_SAVED,   /* `builtin` of slot `index` and the accumulator */
    FLAT_TREE,          /* `tree`, whose parameters are the slots from `index` on */
} flat_kind;

typedef struct {
    uint8_t kind; /* a flat_kind */
    uint8_t builtin;
    uint16_t index;
    uint32_t next[2]; /* by whether the accumulator is then other than 0 */
    uint32_t unused;  /* so that there is no padding to save */
    union {
        int128 number;
        const expr *tree;
    };
} flat_operation;

/* It starts at the last operation. */
typedef VEC(flat_operation) flat_guards;

flat_guards guards_flatten(arena *mem, const guard_vec *guards);

typedef enum {
    GUARDS_PASS,
    GUARDS_FAIL,
    GUARDS_FAIL_ALWAYS, /* on any match with the same types, constants and features */
} flat_verdict;

/* Binds the numbers as guards_check does, and gives each its low word as `value`. */
flat_verdict flat_guards_run(const flat_guards *guards, const rule_env *env);
