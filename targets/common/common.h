/* What the targets' hooks share. */
#pragma once
#include "select/hooks.h"

enum { CONVENTION_C = 0, CONVENTION_FAST = 8, CONVENTION_COLD = 9, CONVENTION_AAPCS = 67, CONVENTION_AAPCS_VFP = 68 };

/* False if the function asks for hardening or instrumentation that selection would have to implement. */
bool accepts_attributes(const ir_function *function, diag *why_not);

/* The banks of ARM and AArch64, in the order in which their rules declare them. */
enum { BANK_GPR = 1, BANK_FPR, BANK_VEC };

uint16_t home_bank(const rule_set *rules, ir_type type, bool divergent);
/* The hooks held_as and passed_as, for a vector in NEON's registers of 64 and 128 bits. */
ir_type neon_held_as(ir_type type);
ir_type neon_passed_as(const ir_argument *argument);
/* Whether the sender of a narrow scalar must extend it to 32 bits. */
bool is_extended_to_word(const ir_argument *argument);

/* The index after the last part that belongs to the same argument as part `first`. */
uint32_t end_of_argument(const ir_arguments *parts, uint32_t first);

/* Copies `size` bytes, a multiple of the pointer's size, between two aligned objects. */
ir_value copy_words(lowering *lower, ir_value state, ir_value to, ir_value from, uint32_t size);

static inline uint32_t align_up(uint32_t value, uint32_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

/* Whether a tail call's argument is a parameter that already lies at that offset on the stack. */
bool is_already_on_stack(const printer *out, vreg value, uint32_t offset);

/* How a target's Machine IR spells calls. */
typedef struct {
    const char *preserved;   /* the mask of registers that a callee keeps */
    const char *jump_class;  /* registers that no epilogue restores, for a tail call's destination */
    const char *by_register; /* the opcode of an indirect call */
} call_spelling;

/* The call or the jump itself, after its arguments are copied to their registers. */
void print_call_instruction(printer *out, const machine_call *call, const call_spelling *spelling);
