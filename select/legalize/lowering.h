/* Preparing a function for selection: a copy in which flags are refined away, intrinsics are replaced by their
 * meanings, and whatever crosses a block or a call fits a register. Targets' hooks add nodes through this. */
#pragma once
#include "ir/passes/counters.h"
#include "ir/passes/widen.h"
#include "select/select.h"

typedef struct {
    arena *mem;
    const select_job *job;
    const rule_set *rules;
    const target_hooks *hooks;
    const ir_function *in;
    ir_function *out;
    void *target_data; /* the target's own, handed on to machine_function */
    diag *why_not;
    bool failed;
    ir_pipeline pipeline;

    ir_node cursor;          /* the block, location and source that new nodes get */
    ir_value state;          /* the last node of `in` that changed memory */
    ir_value *lowered;       /* for each node of `in` */
    index_vec *parts;        /* for each node of `in` that other blocks read in parts */
    uint32_t *uses;          /* of each node of `in` */
    const widening *widened; /* for each node of `in` */
    const counter *counters; /* likewise, or NULL */
    ir_value *restored;      /* for each counter: the last new node that took its increment back, or 0 */
    const ir_facts *facts;   /* see lower_facts */
} lowering;

/* False, with the construct named in `why_not`, if the function must be left to LLVM. */
bool lower_function(lowering *lower);

/* The new value for a node of `in`, usable in the current block. */
ir_value lower_use(lowering *lower, ir_value old);

ir_value lower_constant(lowering *lower, ir_type type, uint128 lane);
/* `args` has as many values as the operator has operands. */
ir_value lower_node(lowering *lower, ir_op op, ir_type type, const ir_value *args);
#define LOWER(lower, op, type, ...) lower_node((lower), (op), (type), (const ir_value[IR_MAX_ARITY]){__VA_ARGS__})
/* An operator that the target's rules define. */
ir_op lower_operator(const lowering *lower, const char *name);
bool lower_has_feature(const lowering *lower, const char *name);

/* `offset` bytes past an address. */
ir_value lower_offset(lowering *lower, ir_value address, int64_t offset);

/* The bank of the register that passes it. */
uint16_t argument_bank(const lowering *lower, const ir_argument *argument);
/* A call of a library routine that takes and gives each of these types in one register. NULL if the function has
 * failed. */
const ir_call *lower_routine(lowering *lower, const char *name, ir_signature *signature);

/* Fails the function. */
void lower_refuse(lowering *lower, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline ir_type lowered_type(const lowering *lower, ir_value value) {
    return lower->out->nodes.items[value].type;
}

/* Adds each feature that has the name of one of the call's fast-math flags. */
feature_set features_of_call(const rule_set *rules, feature_set features, const ir_call *call);

/* Whether a full intrinsic name is `stem`, with or without type suffixes. */
bool intrinsic_is(const char *name, const char *stem);
