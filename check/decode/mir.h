/* AMDGPU Machine IR in SSA form, read from the text that llc prints. */
#pragma once
#include "ir/function.h"

typedef enum {
    PARSED_WORD, /* anything not below */
    PARSED_REGISTER,
    PARSED_NUMBER,
    PARSED_BLOCK,
    PARSED_SLOT,
    PARSED_SYMBOL,      /* its target flags are a word before it, and its offset a number after it */
    PARSED_SUBREGISTER, /* `offset` and `bits` say which */
    PARSED_HOLE,        /* `#number`, which only a spelling has */
} parsed_operand_kind;

typedef struct {
    parsed_operand_kind kind;
    uint32_t name;         /* of a register */
    uint32_t offset, bits; /* the part of the register; 0 bits for all that follow */
    int64_t number;
    const char *text; /* of a word or a symbol */
} parsed_operand;
typedef VEC(parsed_operand) parsed_operands;

/* Implicit operands follow the explicit ones. Those that only order instructions, such as $exec, are left out. */
typedef struct {
    const char *opcode;
    parsed_operands results, sources;
    uint32_t explicit_results, explicit_sources;
    uint32_t block;
    uint32_t space; /* of the memory that it reaches */
    bool stores;
} parsed_instruction;

/* Each numbered physical register is part of one of the two files. Each definition of $vcc, $scc or $m0 is given a
 * virtual register. */
enum { PARSED_SCALAR_FILE, PARSED_VECTOR_FILE, PARSED_EXEC, PARSED_FIRST_VIRTUAL };

typedef struct {
    uint32_t bits; /* 0 if no class is given */
    bool is_vector;
    uint32_t definer; /* an instruction, or IR_NONE */
} parsed_register;

typedef struct {
    VEC(parsed_register) registers;
    VEC(parsed_instruction) instructions;
    index_vec block_starts; /* and then the end of the last */
} parsed_function;

/* Reads lines up to the end of the text or of the YAML document. Virtual registers must be below `virtuals`. */
parsed_function *parsed_read(arena *mem, const char *body, uint32_t virtuals, uint32_t wave_size);
/* The function of this name in llc's output, or NULL. */
parsed_function *parsed_find(arena *mem, const char *documents, const char *name, uint32_t wave_size);
/* Such as "$sgpr4_sgpr5". */
parsed_operand parsed_physical(const char *name);

uint32_t parsed_size(const parsed_function *function, const parsed_operand *operand);
parsed_operand parsed_slice(parsed_operand whole, uint32_t offset, uint32_t bits);
/* Whether it only moves bits: a copy, a move of a constant, or a tuple. */
bool parsed_only_moves(const parsed_instruction *instruction);
/* Where the bits come from, through any instructions that only move them. */
parsed_operand parsed_origin(const parsed_function *function, parsed_operand operand);
/* NULL unless it is a virtual register that something defines. */
const parsed_instruction *parsed_definer(const parsed_function *function, const parsed_operand *operand);

static inline bool parsed_is(const parsed_instruction *instruction, const char *opcode) {
    return !strcmp(instruction->opcode, opcode);
}
