/* Giving llc's Machine IR the meanings that the rule files declare, by reading their templates backwards. */
#pragma once
#include "check/decode/mir.h"
#include "select/machine.h"

/* Bits of an operand that a form reads or writes as one of its registers. */
typedef struct {
    vreg name;           /* in decoded_function.forms */
    uint32_t offset;     /* within that register for an input, and within the result for an output */
    parsed_operand bits; /* an input's operand */
    uint32_t result;     /* which of the instruction's results an output is */
    ir_type type;
    bool by_lane; /* each lane has one bit of it */
} register_link;

/* A condition on the values of a form's inputs. */
typedef struct {
    machine_form use;
    const expr *holds;
} value_condition;

/* One form that an instruction matches. */
typedef struct {
    machine_instruction instruction;
    VEC(register_link) inputs, outputs;
    VEC(value_condition) conditions;
    bool has_effect;
    bool parts_lanes; /* its target is for the lanes whose condition fails */
} reading;

typedef enum { STEP_SKIPPED, STEP_MOVE, STEP_PHI, STEP_FORMS, STEP_JUMP, STEP_CALL, STEP_RETURN } step_kind;

typedef struct {
    step_kind kind;
    VEC(reading) readings;
} decoded_step;

typedef struct {
    const parsed_function *code;
    decoded_step *steps;    /* for each instruction */
    machine_function forms; /* the readings' operands and registers; it has no blocks */
} decoded_function;

/* Read before any check of llc's code: it declares what only llc selects. */
#define DECODE_RULES "targets/amdgpu/llc-only.rules"

/* `ours` is eqsel's selection of the same function. NULL, with the opcode in `why_not`, if an instruction has no
 * meaning. */
decoded_function *decode_function(arena *mem, const machine_function *ours, const parsed_function *code, diag *why_not);
