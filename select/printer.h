/* Writing a function's Machine IR. Targets' hooks print through this. */
#pragma once
#include "select/emit/emitter.h"

typedef struct target_hooks target_hooks;

typedef struct pool_entry pool_entry;

typedef struct {
    text *out;
    arena *mem;
    const machine_function *function;
    const target_hooks *hooks;
    const uint32_t *locations;
    uint32_t block;
    uint32_t guard;    /* as guard_slot gives it */
    uint32_t location; /* of the lines being printed, or 0 */
    size_t line_start; /* 0 between lines */
    emitter *forms;    /* made on first use */
    pool_entry *pool;
    index_vec tables;    /* the blocks that have dispatched so far */
    uint32_t next_block; /* numbers for blocks and registers that only the printed form has */
    vreg next_register;
    const char *made_for_calls; /* a register that the target's calls in this block share; or NULL */
    bool flags_idle;            /* as for the instruction being printed */
    bool has_calls, has_tail_call;
} printer;

/* Appends to the current instruction, starting one if need be. In the format, {v} takes a vreg, {s} a string and
 * {d} an int. */
void print(printer *out, const char *format, ...);
/* Likewise, and ends the instruction. */
void print_line(printer *out, const char *format, ...);
void print_start_line(printer *out);
void print_end_line(printer *out);
/* With its class, unless `subregister` is given. */
void print_register(printer *out, vreg name, const char *subregister);
/* A new register, such as "%12:gpr64". */
const char *print_scratch(printer *out, const char *register_class);
void print_slot(printer *out, uint32_t slot);
/* The entry of the constant pool that holds these bits. */
void print_pooled(printer *out, uint128 bits, ir_type type);

/* The lines of an instruction's template, after those of its operands. */
void print_form(printer *out, const machine_form *use);

/* The pieces of a call: copies into its registers, those registers as implicit operands, and copies of its results. */
void print_argument_copies(printer *out, const machine_call *call);
void print_argument_uses(printer *out, const machine_call *call);
void print_result_definitions(printer *out, const machine_call *call);
void print_result_copies(printer *out, const machine_call *call);
/* The function's result registers as implicit operands. `separator` comes before the first. */
void print_returned_uses(printer *out, const char *separator);

/* The fields of the document that describe its frame, constants and jump tables. The body comes first. */
void print_frame(printer *out);
/* The slot that holds the stack protector's value, or IR_NONE. */
uint32_t guard_slot(const ir_function *function);

static inline const machine_register *printed_register(const printer *out, vreg name) {
    return &out->function->registers.items[name];
}
