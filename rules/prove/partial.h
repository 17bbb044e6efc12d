/* What a rule's types alone decide of its expressions. */
#pragma once
#include "ir/eval.h"
#include "rules/expr.h"

enum { PARTIAL_MAX_PINS = 4, PARTIAL_MAX_ARGUMENTS = 16 };

/* A type that depends on constants or facts is taken case by case: a pin is one case. */
typedef struct {
    const expr *formula;
    ir_type type;
} type_pin;

typedef struct {
    const rule *entry;
    const guard_vec *guards;
    ir_type types[RULE_MAX_VARIABLES]; /* IR_NO_TYPE until chosen */
    uint64_t known;                    /* a bit for each variable whose number is decided */
    int128 numbers[RULE_MAX_VARIABLES];
    type_pin pins[PARTIAL_MAX_PINS];
    uint32_t pin_count;
    const expr *wanted; /* the first expression that was needed as a type and is undecided */
} partial_env;

/* False if a guard fails whatever the values are. Decides the lets that it can, and the constants that must equal a
 * decided number. */
bool partial_check_guards(partial_env *env);
bool partial_eval(partial_env *env, const expr *formula, int128 *value);
/* Like partial_eval, but sets `wanted` if the type is undecided. */
bool partial_type(partial_env *env, const expr *formula, ir_type *type);

const type_pin *partial_find_pin(const partial_env *env, const expr *formula);
/* Whether argument `index` of a builtin or a fold is a type. */
bool expr_takes_type(const expr *formula, uint32_t index);
/* A builtin, fold or native function of these numbers instead of its own arguments. */
int128 expr_apply(const expr *formula, const int128 *arguments);
