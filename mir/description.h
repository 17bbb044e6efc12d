/* What LLVM knows of a target's instructions, with names as Machine IR spells them. C++ includes this too. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* A letter for each explicit operand. */
enum {
    SHAPE_RESULT = 'd',
    SHAPE_REGISTER = 'r',  /* that is read */
    SHAPE_IMMEDIATE = 'i', /* or a symbol, a block or anything else that is no register */
    SHAPE_SOURCE = 's',    /* either of the last two */
    SHAPE_ANY = '?',
    SHAPE_MORE = '*', /* any number of any kind */
};

typedef struct {
    const char *name, *shape;
} mir_opcode;

typedef enum {
    MIR_REGISTER_NAMES,
    MIR_SUBREGISTER_NAMES,
    MIR_CLASS_NAMES,
    MIR_MASK_NAMES,
    MIR_TARGET_FLAG_NAMES,
    MIR_NAME_LISTS,
} mir_name_list;

typedef struct {
    const mir_opcode *opcodes; /* sorted by name */
    uint32_t opcode_count;
    const char *const *names[MIR_NAME_LISTS]; /* each ends with NULL */
} mir_description;
