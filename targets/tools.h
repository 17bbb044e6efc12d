/* What the tools that test and measure code must know of a target. Selection needs none of it. */
#pragma once
#include "select/target.h"

/* Registers that assembly writes as a letter and a number. */
typedef struct {
    const char *letters;
    uint32_t file;              /* 0 or 1 */
    uint32_t units, per_number; /* number N covers `units` registers, from N * units / per_number */
} register_spelling;

/* A processor that tests are selected for. */
typedef struct {
    const char *cpu;
    const char *features; /* besides those that list the processor, with blanks between */
    uint8_t pointer_bits;
    uint8_t uniform_space; /* an address space in which all threads see the same; in space 0 they may not */
    uint8_t spaces;        /* how many address spaces there are */
} test_processor;

/* Another instruction set, in which instructions are tested if they are not part of the main one. */
typedef struct {
    const char *triple, *cpu;
    const char *features; /* those that the rules then see, with blanks between */
} instruction_set;

typedef struct {
    const target *target;
    const char *name;   /* in reports */
    const char *triple; /* unless the user names another */
    const char *cpu;    /* likewise, for measuring */
    const char *qemu;   /* NULL if it runs kernels, not programs */

    const char *comment;            /* what starts one in assembly */
    const char *assembler_features; /* or NULL */
    register_spelling registers[5];

    const char *test_features; /* as -mattr, for a file test, which has the target's default processor; or NULL */
    /* Enough for every rule to apply on one, once its own `needs` are added. Ends with a zeroed entry. */
    const test_processor *test_processors;
    const instruction_set *other_sets; /* ends with a zeroed entry; or NULL */
} target_tools;

#define TARGET(name, backend) extern const target_tools name##_tools;
#include "targets/targets.def"
#undef TARGET

/* Ends with NULL. */
extern const target_tools *const all_tools[];

const target_tools *tools_of(const target *chosen);
/* NULL if no target has its architecture. */
const target_tools *tools_for_triple(const char *triple);
