/* The types at which patterns are proved and tested. docs/trust.md lists them. */
#pragma once
#include "rules/prove/partial.h"

typedef VEC(ir_type) type_list;

/* The usual types, and any that the guards name. `every_width` adds all integers up to 130 bits and more vectors, for a
 * rule that applies at none of those. */
type_list candidate_types(arena *mem, const guard_vec *guards, bool every_width);

/* A type for each variable of some patterns. */
typedef struct {
    ir_type types[RULE_MAX_VARIABLES];
} typing;
typedef VEC(typing) typing_vec;

/* Each well-typed assignment of candidates under which the guards may pass, narrowest first. An assignment has at most
 * one lane width that is not a power of two up to 128, unless an operator's typing gives more. */
typing_vec pattern_typings(arena *mem, const rule_set *set, const rule *entry, const term_vec *patterns,
                           const guard_vec *guards, const type_list *candidates);

partial_env typing_env(const rule *entry, const guard_vec *guards, const typing *chosen);
