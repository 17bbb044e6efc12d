/* Evaluating any operator for one thread: what the interpreters of IR and of Machine IR share. */
#pragma once
#include "check/run/memory.h"
#include "ir/function.h"
#include "rules/rewrite.h"

/* Where symbols and slots are. Symbols may overlap, which no selection can tell. */
typedef struct {
    uint64_t *slots; /* for each slot, and then where the last one ends */
} address_map;

address_map address_map_new(arena *mem, const ir_function *function);
uint64_t symbol_address(const ir_function *function, uint32_t symbol);

typedef struct {
    ir_datum address, value;
    ir_access access;
    bool stores;
} memory_use;

/* Longer than types state, so that code which relies on the stated length shows. */
enum { CHECKED_VSCALE = 2 };

typedef struct evaluator evaluator;
struct evaluator {
    arena *mem;
    const rule_set *rules;
    const ir_function *function;
    address_map addresses;
    sparse_memory *memory;
    /* Optional: the memory that an access means, for a target with several address spaces. */
    sparse_memory *(*memory_for)(const evaluator *run, ir_access access);
    /* Optional: a defined operator without a meaning. False leaves it a hash of its operands, or no effect. */
    bool (*unknown_operator)(evaluator *run, ir_op op, const ir_datum *operands, ir_datum *result);
    void *context;
    uint32_t vscale; /* values have the fixed types that scalable ones come to */

    /* Since evaluator_begin. Loads see none of the stores until evaluator_commit. */
    VEC(ir_datum) values;
    VEC(memory_use) accesses;
    bool trapped;
    uint64_t choice; /* the operand of a branch or a dispatch */
};

void evaluator_begin(evaluator *run);
void evaluator_commit(evaluator *run);
sparse_memory *evaluator_memory(const evaluator *run, ir_access access);

/* These take and give positions in `values`. No type may be wider than IR_DATUM_BITS. */
uint32_t evaluator_add(evaluator *run, const ir_datum *value);
uint32_t evaluate_operator(evaluator *run, ir_op op, ir_type type, const uint32_t *args);
