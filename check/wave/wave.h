/* What the interpreters of a work-group share. Both run the lanes of a wave in step and the waves in turn, from one
 * barrier to the next, so that even lanes that race for a location reach it in the same order. */
#pragma once
#include "check/decode/decode.h"
#include "check/run/machine.h"
#include "check/run/reference.h"
#include "targets/amdgpu/internal.h"
#include "llvm/registers.h"

enum { MOST_LANES = 64, MOST_WAVES = 2, MOST_EXCHANGES = 2 };
typedef uint64_t lane_set;

typedef enum {
    INPUT_DISPATCH,
    INPUT_QUEUE,
    INPUT_KERNARG,
    INPUT_IMPLICIT_ARGUMENTS,
    INPUT_GROUP_X,
    INPUT_GROUP_Y,
    INPUT_GROUP_Z,
    INPUT_ITEM_X,
    INPUT_ITEM_Y,
    INPUT_ITEM_Z,
    INPUT_COUNT
} input_kind;

typedef struct {
    const ir_function *function;
    const ir_call *call;
} made_call;
typedef VEC(made_call) made_calls;

/* One input: the shape of the work-group, and through `seed` its arguments and memory. */
typedef struct {
    arena *mem;
    const select_job *job;
    const machine_function *machine;
    const select_job *given;    /* the function before LLVM's passes, or NULL */
    index_vec given_parameters; /* for each of its parameters, the one of `job` in the same register, or IR_NONE */
    host_input inputs[INPUT_COUNT];
    made_calls *calls;               /* for each wave, those that it made when the IR last ran */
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
    const uint32_t *parks; /* as in amdgpu_function; NULL if lanes never part */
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
    uint32_t exchange; /* how many such operators the lane has evaluated in this node or instruction */
    uint64_t operands[MOST_EXCHANGES][MOST_LANES][IR_MAX_ARITY];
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
void launch_find_inputs(const select_job *job, host_input *inputs);
/* What one item finds in the register of a parameter. */
ir_datum launch_parameter(const launch *input, uint32_t item, uint32_t index);
ir_datum launch_result(const wave *run, uint32_t lane, const made_call *made, uint32_t index);
/* Records a register that a call or a return passes on. */
void launch_show(const wave *run, uint32_t lane, uint32_t position, const open_value *value);

static inline made_calls *calls_of(const wave *run) {
    return &run->input->calls[run->first_item / run->input->wave_size];
}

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
