/* Interpreting selected instructions through their tiles' meanings.
 *
 * A thread is one set of registers. To run a wave, make a thread for each lane, and give each instruction to the lanes
 * that are active. */
#pragma once
#include "check/run/evaluate.h"
#include "select/machine.h"
#include "support/random.h"

typedef struct {
    const machine_function *function;
    evaluator run;
    ir_datum *registers; /* the bits above a value are junk */
    vreg flags;          /* the one that the physical bank holds, or VREG_NONE */
    random_source junk;
    const char *fault; /* why the code cannot be right, whatever it computes; or NULL */
} machine_thread;

machine_thread *machine_thread_new(arena *mem, const machine_function *function, sparse_memory *memory, uint64_t seed);

ir_datum machine_read(machine_thread *thread, vreg name, ir_type type);
void machine_write(machine_thread *thread, vreg name, const ir_datum *value);

/* Any but a MACHINE_CALL. A branch or a dispatch leaves its operand in run.choice, and run.accesses has the memory that
 * was used. */
void machine_execute(machine_thread *thread, const machine_instruction *instruction);
/* The value of a tile's input, which may be an operand. */
ir_datum machine_input(machine_thread *thread, const machine_tile *use, uint32_t variable);
/* Sets the phis of block `to`. */
void machine_enter(machine_thread *thread, uint32_t from, uint32_t to);

/* The block that follows one whose branch or dispatch had this operand; IR_NONE if there is none. */
uint32_t block_successor(const ir_block *block, uint64_t choice);

/* A register for scalable vectors has this many bits for each `vscale`, and one for masks a bit for each byte of that.
 * The lanes share it equally, each in the low bits of its part. */
enum { GRANULE_BITS = 128 };
ir_datum scalable_lanes(const ir_datum *reg, ir_type type, uint32_t vscale);
