/* Files that are built into the program. Each list ends with a zeroed entry. */
#pragma once
#include "rules/rule.h"

extern const embedded_file bench_suite[];
extern const embedded_file bench_page[];    /* report.html */
extern const embedded_file bench_counter[]; /* qemu_counter.c */
extern const embedded_file bench_paths[];   /* qemu_paths.c */
extern const embedded_file bench_harness[]; /* tune/harness.c */
