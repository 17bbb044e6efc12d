/* Which registers LLVM's target gave a function, for those who run its instructions. Any thread may ask. */
#pragma once
#include "select/platform.h"

/* Of an ir_argument, as Machine IR spells it: "$sgpr4_sgpr5". */
const char *host_register_name(platform *function, arena *mem, uint32_t reg);

/* An input from the hardware is a register's bits from `shift` up, plus `offset`. */
typedef struct {
    uint32_t reg; /* as in the parameter's ir_argument; 0 if the function does not get the input */
    uint32_t shift;
    uint64_t offset;
} host_input;

/* The input that an intrinsic without operands reads. */
host_input host_find_input(platform *function, const char *intrinsic);
