/* Vector constants whose lanes differ. Up to 128 bits, one is a bitcast of an integer; a larger one is a pair. */
#pragma once
#include "rules/graph.h"

/* The class of the constant that a generic operator gives, if a vector takes part and every operand is a constant. */
bool fold_vector_constants(value_graph *graph, ir_op op, ir_type type, const eclass *args, eclass *folded);
