/* The part of a target that is C: where values live, and the calling convention. */
#pragma once
#include "select/legalize/lowering.h"
#include "select/printer.h"

/* Added to ir_argument.attributes when a value travels in several parts. */
enum { PART_OF_SPLIT = 1 << 14, PART_FIRST = 1 << 15 };

typedef enum { INTRINSIC_UNKNOWN, INTRINSIC_LOWERED, INTRINSIC_REFUSED } intrinsic_outcome;

/* Those marked optional may be NULL. */
struct target_hooks {
    /* False, with the reason, for a function that asks for something that the target does not implement. */
    bool (*accepts)(const lowering *lower, diag *why_not);
    /* Optional: the function to select in place of `lower->in`. It may refuse. */
    const ir_function *(*reshape)(lowering *lower);

    /* The type in which a value stays in one register between blocks: its own, another of the same size, or one with
     * wider lanes. IR_NO_TYPE splits it into `lo` and `hi`. */
    ir_type (*held_as)(const lowering *lower, ir_type type);
    /* Likewise across a call. An integer of the same size may be split in its turn. */
    ir_type (*passed_as)(const lowering *lower, const ir_signature *signature, const ir_argument *argument);
    /* The bank that holds such a value. */
    uint16_t (*home)(const rule_set *rules, ir_type type, bool divergent);
    /* Optional: the bank in which a phi or the stack takes a constant 0, if the target has a register that always holds
     * it. */
    uint16_t (*zero_bank)(uint16_t home);
    /* Optional: sets TAINT_DIVERGENT and TAINT_PER_THREAD in the facts of the prepared function's nodes. */
    void (*mark_divergence)(lowering *lower, ir_facts *facts);

    /* Places each part of a signature. `layout` comes with a location for each, in its home bank. */
    bool (*lay_out)(const lowering *lower, const ir_signature *signature, call_layout *layout, diag *why_not);
    /* Optional: runs after the parameters are lowered, and may add more. Gives the new state of memory. */
    ir_value (*lower_entry)(lowering *lower, ir_value state);
    /* Optional: the first try at an intrinsic. It updates `state`, and fills in each of `results`. */
    intrinsic_outcome (*lower_intrinsic)(lowering *lower, const ir_call *call, ir_value *state, ir_value *results);
    /* Optional: has the last word on a selected function. */
    void (*finish)(machine_function *function);

    /* If llc does not schedule before it allocates registers: how many general ones, and how many others of 64 bits,
     * our scheduler may fill. Otherwise 0. */
    uint8_t scheduled_registers[2];
    /* The widest integer register, if comparisons need their operands extended to 32 bits. Otherwise IR_NO_TYPE. */
    ir_type extends_to;
    bool widens_conditions;      /* whether an i1 is in the same bank as an i32, so that a phi may hold 0 or 1 */
    bool jumps_with_stack;       /* whether print_call can put a tail call's arguments in their incoming slots */
    const char *jump;            /* the opcode of an unconditional branch */
    const char *jump_table_kind; /* as Machine IR spells it */
    /* Optional: whether the block's last instruction names its second successor, so that the jump goes to the first. */
    bool (*branches_if_false)(const machine_function *function, uint32_t block);
    /* The document's own fields, such as `machineFunctionInfo`; may be NULL. The driver adds `alignment`. */
    void (*print_properties)(printer *out);
    void (*print_stack_parameter)(printer *out, vreg result, const argument_location *location);
    void (*print_call)(printer *out, const machine_call *call);
    /* The results are already in their registers. */
    void (*print_return)(printer *out);
    /* Branches to block `failure` unless the guard slot still holds the stack protector's value. */
    void (*print_guard_check)(printer *out, uint32_t slot, uint32_t failure);
    /* The target's own `{@name …}`, ending with a zeroed entry. */
    const template_printer *printers;
    const char *own_class; /* optional: a class for temporaries that `finish` replaces by one of LLVM's */
};
