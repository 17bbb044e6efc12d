/* Most conditions of a rule ask only about one variable's type. A filter has their answers for the common types, so
 * that most matches are rejected by testing a bit. */
#pragma once
#include "rules/expr.h"

enum { UNCOMMON_TYPE = 31 };

/* The type's bit in a filter; UNCOMMON_TYPE if it has none of its own. */
uint8_t type_filter_bit(ir_type type);

typedef struct {
    uint16_t variable;
    uint32_t passing; /* the types that may get through the guards; always includes UNCOMMON_TYPE */
} type_test;

typedef VEC(type_test) type_test_vec;

typedef struct {
    type_test_vec tests;
    guard_vec remaining; /* the guards still to check, if the tested variables pass and have common types */
} type_filter;

type_filter type_filter_of(arena *mem, arena *scratch, const guard_vec *guards);
