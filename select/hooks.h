/* The part of a target that is C: where values live, and which opcodes pass control. */
#pragma once
#include "select/emit/emitter.h"
#include "select/legalize/lowering.h"

/* The opcode for one of the nodes by which LLVM's target lowers a call or a return, or for "BR", a jump. */
typedef struct {
    const char *kind; /* as in ir_transfer */
    bool by_register;
    const char *opcode;
    const char *needs[2]; /* features that must be present, or absent if written "!name"; or NULL */
} transfer_entry;

typedef struct {
    uint32_t forbidden_banks; /* a bit for each */
    bool aligned_accesses;    /* a load or a store must be aligned to its size */
    /* If llc does not schedule before it allocates registers: how many general ones, and how many others of 64 bits,
     * our scheduler may fill. Otherwise 0. */
    uint8_t scheduled_registers[2];
} instruction_limits;

/* Those marked optional may be NULL. */
struct target_hooks {
    /* Optional: false, with the reason, for a function that asks for something that the target does not implement. */
    bool (*accepts)(const lowering *lower, diag *why_not);
    /* Optional: the function to select in place of `lower->in`. It may refuse. */
    const ir_function *(*reshape)(lowering *lower);

    /* Optional: what the function's features and attributes rule out. */
    instruction_limits (*limits)(const lowering *lower);
    /* The type in which a value stays in one register between blocks: its own, another of the same size, or one with
     * wider lanes. IR_NO_TYPE splits it into `lo` and `hi`. */
    ir_type (*held_as)(const lowering *lower, ir_type type);
    /* The bank that holds such a value. */
    uint16_t (*home)(const rule_set *rules, ir_type type, bool divergent);
    /* Optional: the bank in which a phi takes a constant 0, if the target has a register that always holds
     * it. */
    uint16_t (*zero_bank)(uint16_t home);
    /* Optional: sets TAINT_DIVERGENT and TAINT_PER_THREAD in the facts of the prepared function's nodes. */
    void (*mark_divergence)(lowering *lower, ir_facts *facts);

    /* Optional: has the last word on a selected function. */
    void (*finish)(machine_function *function);

    const transfer_entry *transfers; /* the first that fits is used; ends with a zeroed entry */
    /* Optional: whether the block's last instruction names its second successor, so that the jump goes to the first. */
    bool (*branches_if_false)(const machine_function *function, uint32_t block);
    /* The target's own `{@name …}`, ending with a zeroed entry. */
    const template_printer *printers;
    const char *own_class; /* optional: a class for temporaries that `finish` replaces by one of LLVM's */
};
