/* Sparse memory for interpreters. Every address can be read: a byte that nothing wrote depends only on the seed. */
#pragma once
#include "ir/eval.h"
#include "support/vec.h"

typedef struct {
    uint64_t address;
    uint8_t value;
    uint8_t unknown; /* the bits that a correct program may set either way */
} memory_byte;

typedef struct {
    arena *mem; /* set this and `seed` before use */
    uint64_t seed;
    bool tame;                /* its words start as small numbers, which do for sizes and indices */
    VEC(memory_byte) written; /* in the order of first writes */
    uint32_t *index;          /* a hash table of positions in `written`, counted from 1 */
    uint32_t index_size;
} sparse_memory;

memory_byte memory_read(const sparse_memory *memory, uint64_t address);
void memory_write(sparse_memory *memory, memory_byte byte);
/* Gives new contents to all but the bytes from `kept` up to `kept_end`. The old `written` stays readable. */
void memory_renew(sparse_memory *memory, uint64_t seed, uint64_t kept, uint64_t kept_end);

/* Addresses wrap at the width of their type. `unknown` may be NULL. */
ir_datum memory_load(const sparse_memory *memory, const ir_datum *address, ir_type type, ir_datum *unknown);
void memory_store(sparse_memory *memory, const ir_datum *address, const ir_datum *value, const ir_datum *unknown);
