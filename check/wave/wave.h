/* What the interpreters of a work-group share. Both run the lanes of a wave in step and the waves in turn, from one
 * barrier to the next, so that even lanes that race for a location reach it in the same order. */
#pragma once
#include "check/decode/decode.h"
#include "check/run/machine.h"
#include "check/run/reference.h"
#include "targets/amdgpu/internal.h"

enum { MOST_LANES = 64 };
typedef uint64_t lane_set;
typedef VEC(open_value) open_values;

/* One input: the shape of the work-group, and through `seed` its arguments and memory. */
typedef struct {
    arena *mem;
    const select_job *job;
    const machine_function *machine;
    const amdgpu_function *plan;
    const decoded_function *decoded; /* if not NULL, it runs in the place of `machine` */
    bool *reached;                   /* for each block of the instructions, whether any input has run it */
    uint64_t seed;
    uint32_t items, width; /* the group has rows of `width` items */
    uint32_t wave_size;
} launch;

/* Calls are not followed. `shown` records their arguments, and the function's results. */
typedef struct {
    sparse_memory global, local, shown;
    sparse_memory *private; /* for each item */
} group_memory;

typedef struct {
    const launch *input;
    group_memory *memory;
    uint32_t first_item, lanes;
    lane_set active;
    uint32_t block, position; /* of the next node or instruction within the block */
    uint32_t events;          /* calls so far */
    void *threads;            /* the interpreter's own */
    const char *fault;        /* why it cannot go on */
    bool lacks_meaning;       /* the fault is no fault of the code */

    /* An operator that looks across lanes is evaluated twice: first to collect each lane's operands. */
    uint32_t lane;
    bool collecting, collected, at_barrier;
    ir_datum operands[MOST_LANES][IR_MAX_ARITY];
} wave;

typedef enum { WAVE_ENDED_BLOCK, WAVE_WAITS, WAVE_RETURNED, WAVE_FAILED } wave_progress;

#define each_lane(lane, set)                                                                                           \
    for (uint32_t lane = 0; (lane) < MOST_LANES && (set) >> (lane); (lane)++)                                          \
        if ((set) >> (lane) & 1)

static inline uint32_t first_lane(lane_set set) {
    return set ? (uint32_t)__builtin_ctzll(set) : 0;
}

/* launch.c */
group_memory *launch_memory(const launch *input);
/* An argument of the imported function, as one item gets it. */
open_value launch_argument(const launch *input, uint32_t item, uint32_t index);
uint64_t launch_input(const launch *input, uint32_t item, input_kind kind);
/* What the registers hold of each parameter of the prepared function. */
open_values launch_parameters(const launch *input, uint32_t item);
/* The imported call that a call of either function is. */
const ir_call *launch_imported_call(const launch *input, const ir_function *function, const ir_call *call);
open_value launch_result(const wave *run, uint32_t lane, const ir_call *imported, uint32_t index);
/* What the registers hold of each result of a selected call. */
open_values launch_call_results(const wave *run, uint32_t lane, const machine_call *call);
/* Appends the registers that pass a value, given the signature's `parts`. Unspecified bits are unknown. */
void launch_split(const launch *input, const open_value *value, const ir_arguments *parts, open_values *made);
void launch_show(const wave *run, uint32_t lane, const open_values *parts);

/* operators.c */
/* Gives a lane's evaluator the wave's memories and its operators. */
void wave_adopt(wave *run, evaluator *thread);
/* Calls `evaluate` for each lane of `lanes`, and then again if an operator looked across them. */
void wave_for_lanes(wave *run, lane_set lanes, void (*evaluate)(wave *run, const void *what), const void *what);
/* Where the wave goes after its block, given the lanes whose condition holds. It narrows `active` if lanes part. */
uint32_t wave_branch(wave *run, const ir_block *block, lane_set taken);

/* reference.c, machine.c and decoded.c */
void reference_wave_start(wave *run, const ir_function *function);
wave_progress reference_wave_advance(wave *run);
void machine_wave_start(wave *run);
wave_progress machine_wave_advance(wave *run);
/* Whether the operator of this name makes the instruction's last result. */
bool machine_computes(const machine_instruction *instruction, const rule_set *rules, const char *name);
void decoded_wave_start(wave *run);
wave_progress decoded_wave_advance(wave *run);
