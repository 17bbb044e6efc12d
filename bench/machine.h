/* What measuring needs to know about each family of targets. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Registers that assembly writes as a letter and a number. */
typedef struct {
    const char *letters;
    uint32_t file;              /* 0 or 1 */
    uint32_t units, per_number; /* number N covers `units` registers, from N * units / per_number */
} register_spelling;

typedef struct {
    const char *name;
    const char *triple, *cpu; /* for sources, unless the user names others */
    const char *comment;      /* what starts one in assembly */
    const char *qemu;         /* NULL if it runs kernels, not programs */
    const char *assembler_features;
    register_spelling registers[5];
} bench_machine;

enum { MACHINE_AARCH64, MACHINE_ARM, MACHINE_AMDGPU, MACHINE_COUNT };
extern const bench_machine bench_machines[MACHINE_COUNT];

/* NULL for any other triple. */
const bench_machine *bench_machine_of(const char *triple);
