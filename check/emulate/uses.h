/* Random uses of instructions: types, operands' alternatives and constants that pass their steps. */
#pragma once
#include "rules/prove/trial.h"
#include "rules/prove/typings.h"
#include "select/target.h"

typedef struct form_use {
    const rule *form;
    rule_binding *bindings;
    struct form_use *operands[RULE_MAX_VARIABLES]; /* by variable */
    trial *run;                                    /* its values are inputs that pass the steps */
} form_use;

typedef struct {
    arena *mem;
    const rule_set *rules;
    feature_set features;
    uint32_t pointer_bits;
    typing_vec *typings; /* for each rule; filled in when first needed */
    bool *has_typings;
} use_maker;

use_maker use_maker_new(arena *mem, const target *chosen, const rule_set *rules, feature_set features);

/* Why a form cannot run on its own, such as "it names a symbol"; NULL if it can. */
const char *form_obstacle(const use_maker *maker, const rule *form);
const typing_vec *form_typings(use_maker *maker, const rule *form);
/* The first class of a bank that holds the type; NULL if there is none. */
const register_class *class_holding(const use_maker *maker, uint16_t place, ir_type type);

/* One attempt, which gives NULL if it fails. The use has `wanted`, if that is not NULL, among its operands. */
form_use *make_use(use_maker *maker, arena *mem, random_source *random, const rule *form, const typing *types,
                   const rule *wanted);
/* Picks new values for a use's registers. False if none are found that pass the steps and leave its numbers alone. */
bool vary_use(form_use *use);

static inline const ir_datum *use_value(const form_use *use, uint32_t variable) {
    return &use->run->values[use->run->subject->of_variable[variable]];
}

static inline place_kind variable_place_kind(const rule_set *rules, const rule *form, uint32_t variable) {
    return rules->places.items[form->variables.items[variable].place].kind;
}
