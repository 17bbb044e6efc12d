/* AMDGPU Machine IR in SSA form, read from the text that llc prints. */
#pragma once
#include "ir/function.h"

typedef enum {
    MIR_WORD, /* anything not below */
    MIR_REGISTER,
    MIR_NUMBER,
    MIR_BLOCK,
    MIR_SLOT,
    MIR_SYMBOL,      /* its target flags are a word before it, and its offset a number after it */
    MIR_SUBREGISTER, /* `offset` and `bits` say which */
    MIR_HOLE,        /* `#number`, which only a spelling has */
} mir_operand_kind;

typedef struct {
    mir_operand_kind kind;
    uint32_t name;         /* of a register */
    uint32_t offset, bits; /* the part of the register; 0 bits for all that follow */
    int64_t number;
    const char *text; /* of a word or a symbol */
} mir_operand;
typedef VEC(mir_operand) mir_operands;

/* Implicit operands follow the explicit ones. Those that only order instructions, such as $exec, are left out. */
typedef struct {
    const char *opcode;
    mir_operands results, sources;
    uint32_t explicit_results, explicit_sources;
    uint32_t block;
    uint32_t space; /* of the memory that it reaches */
    bool stores;
} mir_instruction;

/* Each numbered physical register is part of one of the two files. Each definition of $vcc, $scc or $m0 is given a
 * virtual register. */
enum { MIR_SCALAR_FILE, MIR_VECTOR_FILE, MIR_EXEC, MIR_FIRST_VIRTUAL };

typedef struct {
    uint32_t bits; /* 0 if no class is given */
    bool is_vector;
    uint32_t definer; /* an instruction, or IR_NONE */
} mir_register;

typedef struct {
    VEC(mir_register) registers;
    VEC(mir_instruction) instructions;
    index_vec block_starts; /* and then the end of the last */
} mir_function;

/* Reads lines up to the end of the text or of the YAML document. Virtual registers must be below `virtuals`. */
mir_function *mir_read(arena *mem, const char *body, uint32_t virtuals, uint32_t wave_size);
/* The function of this name in llc's output, or NULL. */
mir_function *mir_find(arena *mem, const char *documents, const char *name, uint32_t wave_size);
/* Such as "$sgpr4_sgpr5". */
mir_operand mir_physical(const char *name);

uint32_t mir_size(const mir_function *function, const mir_operand *operand);
mir_operand mir_slice(mir_operand whole, uint32_t offset, uint32_t bits);
/* Whether it only moves bits: a copy, a move of a constant, or a tuple. */
bool mir_only_moves(const mir_instruction *instruction);
/* Where the bits come from, through any instructions that only move them. */
mir_operand mir_origin(const mir_function *function, mir_operand operand);
/* NULL unless it is a virtual register that something defines. */
const mir_instruction *mir_definer(const mir_function *function, const mir_operand *operand);

static inline bool mir_is(const mir_instruction *instruction, const char *opcode) {
    return !strcmp(instruction->opcode, opcode);
}
