/* What the C files of the AMDGPU target share. */
#pragma once
#include "targets/common/common.h"

/* As amdgpu.rules declares them. */
enum { BANK_VECTOR = 1, BANK_SCALAR, BANK_MASK };
enum { CONVENTION_KERNEL = 91 };
enum { SPACE_FLAT = 0, SPACE_GLOBAL = 1, SPACE_LOCAL = 3, SPACE_CONSTANT = 4, SPACE_PRIVATE = 5 };

/* What the hardware or the caller provides besides the arguments, in the order of a kernel's registers. */
typedef enum {
    INPUT_SCRATCH_BUFFER,
    INPUT_DISPATCH,
    INPUT_QUEUE,
    INPUT_KERNARG,
    INPUT_DISPATCH_ID,
    INPUT_FLAT_SCRATCH,
    INPUT_GROUP_X,
    INPUT_GROUP_Y,
    INPUT_GROUP_Z,
    INPUT_WAVE_OFFSET,
    INPUT_IMPLICIT_ARGUMENTS,
    INPUT_LDS_KERNEL,
    INPUT_ITEM_X,
    INPUT_ITEM_Y,
    INPUT_ITEM_Z,
    INPUT_COUNT,
} input_kind;

typedef struct {
    const char *reg;    /* NULL if the function does not get it */
    uint32_t parameter; /* its index among the prepared function's; IR_NONE if only llc reads it */
} function_input;

typedef struct {
    function_input inputs[INPUT_COUNT];
    bool is_kernel;
    bool packed_items;         /* the three work-item ids share a register, ten bits each */
    uint32_t user_registers;   /* the scalar registers that a kernel's inputs take before the work-group ids */
    uint32_t padding;          /* unused registers after those */
    uint32_t explicit_offset;  /* in the kernarg segment, of the arguments */
    uint32_t implicit_offset;  /* and of the implicit ones */
    uint32_t largest_items[3]; /* the largest work-item id on each axis */
    uint32_t *parks;           /* for each block, as amdgpu_find_parking gives it */
} amdgpu_function;

static inline bool amdgpu_has(const rule_set *rules, feature_set features, const char *name) {
    return features >> rule_set_feature(rules, name) & 1;
}

/* inputs.c */
void amdgpu_plan_inputs(const lowering *lower, amdgpu_function *plan);
/* Such as "$sgpr4_sgpr5". */
const char *amdgpu_register_name(arena *mem, char file, uint32_t first, uint32_t count);
/* The scalar register in which a callee expects an input, or IR_NONE. */
uint32_t amdgpu_callee_register(input_kind kind);
bool amdgpu_callee_wants(const ir_call *call, input_kind kind);
uint32_t amdgpu_input_registers(input_kind kind);
const char *amdgpu_input_field(input_kind kind);
/* INPUT_COUNT if the intrinsic reads none. */
input_kind amdgpu_input_read_by(const char *intrinsic);
ir_value amdgpu_lower_entry(lowering *lower, ir_value state);
intrinsic_outcome amdgpu_lower_intrinsic(lowering *lower, const ir_call *call, ir_value *state, ir_value *results);

/* convention.c */
ir_type amdgpu_held_as(const lowering *lower, ir_type type);
ir_type amdgpu_passed_as(const lowering *lower, const ir_signature *signature, const ir_argument *argument);
bool amdgpu_lay_out(const lowering *lower, const ir_signature *signature, call_layout *layout, diag *why_not);

/* divergence.c */
/* For each block, the successor in which lanes wait while the rest of the wave takes the other one, or IR_NONE. */
uint32_t *amdgpu_find_parking(arena *mem, const ir_function *function);
/* TAINT_DIVERGENT and TAINT_PER_THREAD for each node of an imported or a prepared function. */
uint8_t *amdgpu_divergence(arena *mem, const rule_set *rules, const ir_function *function, const uint32_t *parks);
void amdgpu_mark_divergence(lowering *lower, ir_facts *facts);
bool amdgpu_dominates(const ir_function *function, uint32_t above, uint32_t block);
/* The header of the loop that lanes leave one by one at the end of this block, or IR_NONE. */
uint32_t amdgpu_divergent_loop(const ir_function *function, const uint32_t *parks, uint32_t latch);

/* reshape.c */
const ir_function *amdgpu_reshape(lowering *lower);

/* finish.c */
void amdgpu_finish(machine_function *function);

/* print.c */
void amdgpu_print_properties(printer *out);
void amdgpu_print_stack_parameter(printer *out, vreg result, const argument_location *location);
void amdgpu_print_call(printer *out, const machine_call *call);
void amdgpu_print_return(printer *out);

/* printers.c */
extern const template_printer amdgpu_printers[];
