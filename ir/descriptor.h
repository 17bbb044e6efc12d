/* Descriptors are i64 constants that say which access, symbol or stack slot an operator means. Their properties are
 * bit fields, so that guards can read them: rules/prelude.rules has the same layout. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { IR_UNNAMED_ACCESS = (1 << 24) - 1 };

typedef enum { IR_NOT_ATOMIC, IR_UNORDERED, IR_MONOTONIC, IR_ACQUIRE, IR_RELEASE, IR_ACQ_REL, IR_SEQ_CST } ir_ordering;

typedef enum {
    RMW_XCHG,
    RMW_ADD,
    RMW_SUB,
    RMW_AND,
    RMW_NAND,
    RMW_OR,
    RMW_XOR,
    RMW_MAX,
    RMW_MIN,
    RMW_UMAX,
    RMW_UMIN,
    RMW_FADD,
    RMW_FSUB,
    RMW_FMAX,
    RMW_FMIN,
    RMW_UINC_WRAP,
    RMW_UDEC_WRAP,
} ir_rmw_operation;

typedef union {
    uint64_t bits;
    struct {
        uint64_t index : 24;        /* into ir_function.accesses, or IR_UNNAMED_ACCESS */
        uint64_t offset : 16;       /* bytes past the pointer that the entry names */
        uint64_t log_alignment : 4; /* of this address, offset included */
        uint64_t space : 4;         /* the address space */
        uint64_t ordering : 3;      /* an ir_ordering */
        uint64_t is_volatile : 1;
        uint64_t invariant : 1;     /* nothing writes the location while the function runs */
        uint64_t unclobbered : 1;   /* nothing has written it since the kernel began */
        uint64_t operation : 5;     /* an ir_rmw_operation */
        uint64_t single_thread : 1; /* atomic only against signal handlers */
        uint64_t has_neighbour : 1; /* its block has a like access right beside it */
    };
} ir_access;

typedef union {
    uint64_t bits;
    struct {
        uint64_t index : 24; /* into ir_function.symbols */
        uint64_t size : 16;  /* of the object, in bytes; 65535 for that or more, and 0 if unknown */
        uint64_t log_alignment : 4;
        uint64_t space : 4;
        uint64_t local : 1; /* LLVM reaches it without a GOT entry */
        uint64_t weak : 1;  /* may be null */
        uint64_t function : 1;
    };
} ir_symbol_descriptor;

typedef union {
    uint64_t bits;
    struct {
        uint64_t index : 24; /* into ir_function.slots */
        uint64_t unused : 16;
        uint64_t log_alignment : 4;
    };
} ir_slot_descriptor;

static inline bool ir_access_is_plain(ir_access access) {
    return !access.is_volatile && access.ordering == IR_NOT_ATOMIC;
}
