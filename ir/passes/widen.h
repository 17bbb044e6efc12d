/* The pass widen: chooses the integers that cross blocks extended. */
#pragma once
#include "ir/passes/passes.h"

/* How an integer is extended while it crosses blocks. */
typedef struct {
    ir_type type; /* IR_NO_TYPE if it is not */
    bool is_signed;
} widening;

/* An item for each node. `unfolded_share` of the extensions of a word take an instruction. `*facts` are the function's,
 * or NULL; they are found if they are needed. */
const widening *ir_choose_widenings(arena *mem, const ir_function *in, const ir_pass_options *options,
                                    float unfolded_share, const ir_facts **facts);
