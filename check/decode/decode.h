/* Giving llc's Machine IR the meanings that the rule files declare, by reading their templates backwards. */
#pragma once
#include "check/decode/mir.h"
#include "select/machine.h"

/* Bits of an operand that a tile reads or writes as one of its registers. */
typedef struct {
    vreg name;           /* in decoded_function.tiles */
    uint32_t offset;     /* within that register for an input, and within the result for an output */
    parsed_operand bits; /* an input's operand */
    uint32_t result;     /* which of the instruction's results an output is */
    ir_type type;
    bool by_lane; /* each lane has one bit of it */
} register_link;

/* A condition on the values of a tile's inputs. */
typedef struct {
    machine_tile use;
    const expr *holds;
} value_condition;

/* A tile that an instruction matches. */
typedef struct {
    machine_instruction instruction;
    VEC(register_link) inputs, outputs;
    VEC(value_condition) conditions;
    bool has_effect;
    bool parts_lanes; /* its target is for the lanes whose condition fails */
} reading;

typedef enum {
    DECODED_SKIPPED,
    DECODED_MOVE,
    DECODED_PHI,
    DECODED_TILES,
    DECODED_JUMP,
    DECODED_CALL,
    DECODED_RETURN
} insn_kind;

typedef struct {
    insn_kind kind;
    VEC(reading) readings;
} decoded_insn;

typedef struct {
    const parsed_function *code;
    decoded_insn *insns;    /* for each instruction */
    machine_function tiles; /* the readings' operands and registers; it has no blocks */
} decoded_function;

/* Read before any check of llc's code: it declares what only llc selects. */
#define DECODE_RULES "targets/amdgpu/llc-only.rules"

/* `ours` is eqsel's selection of the same function. NULL, with the opcode in `why_not`, if an instruction has no
 * meaning. */
decoded_function *decode_function(arena *mem, const machine_function *ours, const parsed_function *code, diag *why_not);
