/* Selected instructions as data, ready to become LLVM's MachineInstrs. Opcodes, registers, classes, subregisters and
 * target flags are named as LLVM's Machine IR spells them, and their strings outlive the function. */
#pragma once
#include "ir/function.h"
#include "support/diag.h"

typedef uint32_t vreg;
#define VREG_NONE UINT32_MAX

typedef enum {
    MIR_VIRTUAL,     /* register `index`; `name` is a subregister, or NULL */
    MIR_PHYSICAL,    /* register `name`, without its "$"; or if that is NULL, LLVM's register number `index` */
    MIR_IMMEDIATE,   /* `number` */
    MIR_SUBREGISTER, /* the index of subregister `name`, as an immediate */
    MIR_BLOCK,       /* `index` */
    MIR_SLOT,        /* `index` into ir_function.slots */
    MIR_SYMBOL,      /* `index` into ir_function.symbols, plus `number` */
    MIR_EXTERNAL,    /* the symbol `name`, which the module need not declare */
    MIR_POOL_SYMBOL, /* an entry of the constant pool that holds the address of the global `index` */
    MIR_POOL,        /* `index` into mir_function.pool, plus `number` */
    MIR_TABLE,       /* the jump table of block `index` */
    MIR_MASK,        /* the registers that a call preserves, such as "csr_aapcs" */
} mir_operand_kind;

enum {
    MIR_DEFINES = 1 << 0,
    MIR_IMPLICIT = 1 << 1,
    MIR_DEAD = 1 << 2,
    MIR_UNDEF = 1 << 3,
    MIR_EARLY_CLOBBER = 1 << 4,
    MIR_TIED = 1 << 5, /* to the operand whose position is `number` */
};
enum { MIR_MAX_TARGET_FLAGS = 4 };

typedef struct {
    uint8_t kind;  /* a mir_operand_kind */
    uint8_t flags; /* of a register */
    uint32_t index;
    int64_t number;
    const char *name;
    const char *const *target_flags; /* of an address: up to MIR_MAX_TARGET_FLAGS, ending with NULL; or NULL */
} mir_operand;

typedef enum { MIR_FROM_ACCESS, MIR_FROM_POOL, MIR_FROM_GOT, MIR_FROM_TABLE, MIR_FROM_GUARD } mir_memory_source;

typedef struct {
    bool loads, stores; /* neither if the instruction has no memory operand */
    bool dereferenceable;
    uint8_t source;   /* a mir_memory_source */
    uint32_t bits;    /* 0 if that is known only at run time */
    ir_access access; /* its index and offset count only with MIR_FROM_ACCESS */
} mir_memory;

enum { MIR_NO_FP_EXCEPT = 1 << 0 };

typedef struct {
    const char *opcode;
    VEC(mir_operand) operands; /* results first. Those that the opcode implies may be left out. */
    mir_memory memory;
    uint8_t flags;
    uint32_t location;            /* as in ir_node */
    uint32_t site;                /* of a call or a return: 1 + LLVM's number for what else it knows of it; else 0 */
    const source_position *where; /* of the entry that spells it; NULL if none does */
} mir_instruction;

typedef struct {
    VEC(mir_instruction) instructions;
} mir_block;

typedef struct {
    uint128 bits;
    uint32_t size; /* in bits */
} mir_constant;

/* For debuggers: the low bits of a register are bits of a node, wherever the register is defined. */
typedef struct {
    ir_value value;
    uint32_t first_bit, bits;
    vreg reg; /* VREG_NONE if those bits are `constant` */
    uint64_t constant;
} mir_holder;
typedef VEC(mir_holder) mir_holders;

typedef struct {
    arena *mem;
    const ir_function *ir; /* has the slots, symbols and accesses, and each block's successors */
    string_vec classes;    /* for each virtual register */
    mir_block *blocks;     /* one for each of the IR's */
    VEC(mir_constant) pool;
    mir_holders holders; /* none unless the IR has watches */
} mir_function;
