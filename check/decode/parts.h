/* What the files of the decoder share. */
#pragma once
#include "check/decode/decode.h"
#include "rules/prove/typings.h"

enum { MOST_USES = 12, MOST_LINES = 24 };

/* An `inst`, or the alternative chosen for an operand of use `parent`. */
typedef struct {
    const rule *tile;
    uint32_t parent;
    uint16_t variable;  /* of the parent */
    uint32_t registers; /* the virtual register of its first variable */
} spelled_use;

/* A number or a name that a template leaves to its bindings. */
typedef struct {
    uint32_t use;
    const expr *value;
    parsed_operand_kind kind;
} hole;

/* An `inst` with an alternative for each operand, as Machine IR in which a variable is a register or a hole. */
typedef struct {
    spelled_use uses[MOST_USES];
    uint32_t use_count;
    VEC(hole) holes;
    uint64_t accesses; /* the variables of the `inst` that are access descriptors */
    const parsed_function *code;
    const parsed_instruction *root; /* the last line that does more than move bits */
    const char *identity;           /* the same for spellings that differ only in where they want their inputs */
} spelling;
typedef VEC(const spelling *) spellings;

/* Where a spelling's register or part of it was found. */
typedef struct {
    uint32_t name, offset;
    bool whole;
    parsed_operand found;
} matched_input;

typedef struct {
    const spelling *pattern;
    const parsed_instruction *instruction;
    VEC(matched_input) inputs;
    parsed_operand *holes;
    const parsed_instruction *lines[MOST_LINES];
    bool parts_lanes;
} match;

typedef struct opcode_spellings opcode_spellings;

typedef struct {
    arena *mem, *scratch; /* the second lasts for one match */
    const machine_function *ours;
    decoded_function *made;
    opcode_spellings *by_opcode;
    spellings **by_tile;
    typing_vec **typings; /* for each tile */
} decoder;

/* spellings.c */
const spellings *spellings_of(decoder *state, const char *opcode);
/* `holes` may be NULL. */
bool opcode_matches(const char *pattern, const char *opcode, parsed_operand *holes);
parsed_operand spelled_register(const spelling *pattern, uint32_t use, uint32_t variable);

/* match.c */
bool match_spelling(const decoder *state, match *found);

/* solve.c: finds types and constants with which the tiles print as what was matched. */
bool solve_match(decoder *state, const match *found, reading *made);
