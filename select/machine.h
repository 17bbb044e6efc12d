/* A selected function: instructions over virtual registers, in SSA form. */
#pragma once
#include "mir/mir.h"
#include "rules/expr.h"
#include "select/platform.h"

typedef struct {
    const char *register_class; /* for a physical bank, the register's own name */
    ir_type type;               /* IR_NO_TYPE for a scratch register */
    uint16_t operand_class;
    bool unread; /* of a physical one: nothing reads this definition */
} machine_register;

/* One use of an `inst` or an `operand`. Numbers, constants and types are as they matched. The `value` of an input in a
 * bank, of an output and of a temp is its register; that of an operand is an index into machine_function.operands.
 * Bindings have no facts. */
typedef struct {
    const rule *tile;
    rule_binding *bindings;
} machine_tile;

typedef struct {
    const ir_call *info;
    vreg callee; /* VREG_NONE unless its address is in a register */
    vreg *arguments, *results;
    ir_value node; /* the call in machine_function.ir; IR_NONE if a tile makes it */
} machine_call;

typedef enum {
    MACHINE_TILE,      /* `use`; if its tile has a `call`, then `call` too */
    MACHINE_CALL,      /* `call` */
    MACHINE_UNDEFINED, /* `result` gets no particular value */
} machine_kind;

typedef struct {
    machine_kind kind;
    ir_value origin; /* the node of machine_function.ir that it best stands for, or IR_NONE */
    bool flags_idle; /* nothing reads the flags that it finds */
    vreg result;
    machine_tile use;
    machine_call *call;
} machine_instruction;

typedef struct {
    vreg result;
    vreg *inputs; /* in the order of the IR phi's */
    const ir_phi *phi;
} machine_phi;

/* It ends as the IR block of the same index does. Its last instruction covers the `branch` or `dispatch`, if any. */
typedef struct {
    VEC(machine_phi) phis;
    VEC(machine_instruction) instructions;
    vreg *returned;
} machine_block;

typedef struct machine_function {
    const struct target *target;
    const rule_set *rules;
    const char *cpu;
    feature_set features;
    /* The input after refinement, with everything that crosses a block or a call split into registers. */
    const ir_function *ir;
    const platform *system;
    const void *target_data;
    vreg *parameters; /* VREG_NONE for one that nothing reads */
    machine_block *blocks;
    VEC(machine_register) registers;
    VEC(machine_tile) operands;
    mir_holders holders;
} machine_function;
