/* Random uses of instructions: types, operands' alternatives and constants that pass their guards. */
#pragma once
#include "rules/prove/trial.h"
#include "rules/prove/typings.h"
#include "select/target.h"

typedef struct tile_use {
    const rule *tile;
    rule_binding *bindings;
    struct tile_use *operands[RULE_MAX_VARIABLES]; /* by variable */
    trial *run;                                    /* its values are inputs that pass the guards */
} tile_use;

typedef struct {
    arena *mem;
    const rule_set *rules;
    feature_set features;
    uint32_t pointer_bits;
    typing_vec *typings; /* for each rule; filled in when first needed */
    bool *has_typings;
} use_maker;

use_maker use_maker_new(arena *mem, const target *chosen, const rule_set *rules, feature_set features);

/* Why a tile cannot run on its own, such as "it names a symbol"; NULL if it can. */
const char *tile_obstacle(const use_maker *maker, const rule *tile);
const typing_vec *tile_typings(use_maker *maker, const rule *tile);
/* The first class of a bank that holds the type; NULL if there is none. */
const register_class *class_holding(const use_maker *maker, uint16_t operand_class, ir_type type);

/* One attempt, which gives NULL if it fails. The use has `wanted`, if that is not NULL, among its operands. */
tile_use *make_use(use_maker *maker, arena *mem, random_source *random, const rule *tile, const typing *types,
                   const rule *wanted);
/* Picks new values for a use's registers. False if none are found that pass the guards and leave its numbers alone. */
bool vary_use(tile_use *use);

static inline const ir_datum *use_value(const tile_use *use, uint32_t variable) {
    return &use->run->values[use->run->subject->of_variable[variable]];
}

static inline operand_class_kind variable_operand_class_kind(const rule_set *rules, const rule *tile,
                                                             uint32_t variable) {
    return rules->operand_classes.items[tile->variables.items[variable].operand_class].kind;
}
