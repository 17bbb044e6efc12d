/* The list of passes, which is passes.def, and running, printing and verifying them. */
#pragma once
#include "ir/estimates.h"
#include "ir/function.h"
#include "support/diag.h"

typedef enum {
#define PASS(enumerator, ...) PASS_##enumerator,
#define PART PASS
#define MAKE PASS
#include "ir/passes/passes.def"
#undef PASS
#undef PART
#undef MAKE
    PASS_COUNT,
} ir_pass;

typedef uint32_t ir_pass_set;
#define PASS_BIT(pass) ((ir_pass_set)1 << (pass))

/* What one kind of access can add to a register, and write back. They only guide prices. */
typedef struct {
    int32_t least_offset, most_offset;
    int32_t most_scaled_offset; /* in multiples of the access's size */
    uint32_t most_step;         /* that it can write back */
    uint8_t index_shifts;       /* an index can be shifted by less than this; 0 if it takes none */
    bool scales_by_size;        /* or be multiplied by the access's size */
    bool subtracts;             /* an index */
    bool pre_indexes;
    bool steps_by_register;
} ir_address_modes;

typedef struct {
    const ir_address_modes *(*modes_of)(ir_type accessed);
    ir_address_modes structures; /* of the intrinsics that access memory */
    uint32_t registers;          /* general ones */
} ir_addressing;

/* What a target wants of the passes. */
typedef struct {
    ir_pass_set skipped;
    float min_early_exit;        /* split-conditions: how likely the edge that either test can take must be */
    uint32_t move_bytes;         /* inline-moves: the widest access; 16 uses v16i8 */
    uint32_t max_moves;          /* the most stores of one; longer ones call the library, and UINT32_MAX never does */
    uint32_t max_moves_for_size; /* the same under optsize */
    uint32_t max_fills_for_size; /* the same for a memset */
    uint32_t multiple_words;     /* the most words that `eqsel.copy.words` moves; 0 if the target lacks it */
    bool unaligned_moves;        /* whether they may be unaligned, and overlap at the end */
    bool calls_fma;              /* import: `fma` of doubles is a call, with an argument on the stack */
    const ir_addressing *addressing; /* choose-induction; NULL skips it */
    const double *estimates;         /* choose-induction: the cost model's, which the target leaves NULL */
    uint32_t paired_bytes;           /* mark-neighbours: the narrowest accesses that LLVM pairs */
    /* widen: the widest integer register, if comparisons need their operands extended to 32 bits; else IR_NO_TYPE */
    ir_type extends_to;
    bool widens_conditions; /* whether an i1 is in the same bank as an i32, so that a phi may hold 0 or 1 */
} ir_pass_options;

/* What a user wants of them. */
typedef struct {
    ir_pass_set disabled, printed;
    bool verify;
} ir_pass_requests;

/* Serves one thread. */
typedef struct {
    ir_pass_requests requests;
    const char *const *defined_names; /* as for ir_function_print */
    text printout;
    bool broken; /* the verifier has rejected a function */
} ir_pass_monitor;

typedef struct {
    ir_pass_options options;
    ir_pass_monitor *monitor; /* or NULL */
} ir_pipeline;

const char *ir_pass_name(ir_pass pass);
/* PASS_COUNT if there is none. */
ir_pass ir_pass_named(const char *name);
ir_pass_set ir_optional_passes(void);

bool ir_pass_runs(const ir_pipeline *pipeline, ir_pass pass);
/* Prints and verifies what a pass has made, if that is requested. False if it is broken. */
bool ir_pass_finish(const ir_pipeline *pipeline, ir_pass pass, const ir_function *function, diag *error);
/* Finishes the import, and runs the passes that change a function in place. False if one leaves it broken. */
bool ir_run_passes(const ir_pipeline *pipeline, ir_function *function, diag *error);

void ir_choose_induction(ir_function *function, const ir_pass_options *options);
void ir_mark_repeats(ir_function *function, const ir_pass_options *options);
void ir_mark_neighbours(ir_function *function, const ir_pass_options *options);
