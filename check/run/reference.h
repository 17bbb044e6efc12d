/* Interpreting IR, to say what a correct selection must compute. */
#pragma once
#include "check/run/evaluate.h"

/* A value, with the bits that a correct program may set either way: those of poison, undef, a frozen poison, the
 * payload of a NaN that arithmetic made, and whatever fast-math flags leave open. */
typedef struct {
    ir_datum bits, unknown;
} open_value;

typedef struct {
    evaluator run;
    open_value *values; /* of each node */
    bool undefined;     /* the behaviour is undefined, or depends on unknown bits */
} reference_thread;

reference_thread *reference_thread_new(arena *mem, const rule_set *rules, const ir_function *function,
                                       sparse_memory *memory);

/* Any node but a call. The caller gives parameters and results their values, through reference_set. */
void reference_execute(reference_thread *thread, ir_value node);
/* Also checks what is promised of the node. */
void reference_set(reference_thread *thread, ir_value node, const open_value *value);
/* Sets the phis of block `to`. */
void reference_enter(reference_thread *thread, uint32_t from, uint32_t to);
/* The low 64 bits of a node on which the behaviour depends, such as a condition or an address. */
uint64_t reference_decide(reference_thread *thread, ir_value node);

/* What is promised of a node; NULL if nothing is. */
const ir_facts *promise_of(const ir_function *function, ir_value node);
bool datum_is_zero(const ir_datum *datum);
