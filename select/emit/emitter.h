/* Building the instructions of a mir_function, one operand at a time or from a tile's templates.
 *
 * A name that is put together from fragments lives in `mem`, so its address identifies it only while `mem` lasts. */
#pragma once
#include "rules/template_check.h"
#include "select/machine.h"

enum { EMIT_MAX_NAME = 96 };

/* The opcode of an instruction whose template was given a value that it cannot spell. No target has it. */
#define EMIT_INVALID_OPCODE "<a value in the template is out of range>"

typedef struct template_printer template_printer;
typedef struct pooled_constant pooled_constant;

/* Set the first six fields, and zero the others. It serves one function. */
typedef struct {
    arena *mem;
    const machine_function *function;
    mir_function *out;
    uint32_t block;
    uint32_t location;
    bool flags_idle; /* nothing reads the flags that the next tile finds */

    mir_instruction *last;
    uint8_t next_flags; /* for the next operand */
    const char *const *next_target_flags;
    bool is_invalid;
    bool in_name;
    item_kind name_kind;
    uint32_t name_length;
    char name[EMIT_MAX_NAME];
    pooled_constant *pool;
    const template_printer *printers[RULE_MAX_PRINTERS]; /* those of rule_set.printers that have been looked up */
    uint32_t target_notes;                               /* for the target's printers to remember something in */
} emitter;

/* Appends the lines of the tile's operands, and then its own. */
void emit_tile(emitter *out, const machine_tile *use);
/* A new last instruction of the block. The pointer is good until the block gets another. */
mir_instruction *emit_instruction(emitter *out, const char *opcode);
/* These append to the instruction that was made last. */
void emit_operand(emitter *out, mir_operand operand);
void emit_immediate(emitter *out, int64_t number);
void emit_physical(emitter *out, const char *name, uint8_t flags);
/* A register of the machine function, which may be of a physical bank. `subregister` may be NULL. */
void emit_register(emitter *out, vreg name, const char *subregister, uint8_t flags);
void emit_pooled(emitter *out, uint128 bits, uint32_t size);

/* An opcode, a physical register or a subregister can be put together from fragments. An operand also ends it. */
void emit_open_name(emitter *out, item_kind kind);
void emit_fragment(emitter *out, const char *fragment);
void emit_digits(emitter *out, int64_t number);
void emit_close_name(emitter *out);

/* One of a target's own `{@name …}`. */
struct template_printer {
    printer_signature signature;
    /* Its types and accesses are valid ones. It sets `is_invalid` if it has no spelling for them. */
    void (*print)(emitter *out, const int128 *arguments);
};

/* `printers` ends with a zeroed entry. NULL if none has that name. */
const template_printer *printer_named(const template_printer *printers, const char *name);
