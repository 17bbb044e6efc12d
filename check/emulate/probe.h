/* A probe is a function around one use of an instruction, which has parameters for its inputs and results for its
 * outputs. Flags are set and read by other instructions of the target, and a branch gives one parameter or another. */
#pragma once
#include "check/emulate/uses.h"
#include "select/machine.h"

enum { PROBE_ADDRESS = 0x30000000, PROBE_VALUES = 12, PROBE_VALUE_BYTES = 32, PROBE_MEMORY = 256, PROBE_BLOCKS = 3 };

/* One run, before or after. The test program keeps it at PROBE_ADDRESS. */
typedef struct {
    uint8_t memory[PROBE_MEMORY];
    uint8_t values[PROBE_VALUES][PROBE_VALUE_BYTES]; /* parameters, which results replace */
    uint32_t probe;
    uint32_t vscale; /* 0 if it does not matter */
    uint8_t padding[8];
} probe_record;

typedef struct {
    const rule *tile;
    machine_function code;  /* nothing yet sets its parameters or reads its results */
    const char *listing;    /* for people */
    type_list parameters;   /* as they are passed */
    type_list results;      /* likewise */
    type_list compared;     /* for each result, the value in its low bits */
    VEC(probe_record) runs; /* pairs: before, and as the meaning says it is after */
} probe;

typedef struct {
    use_maker uses;
    const struct target *target;
    VEC(const rule *) flag_setters, flag_readers;
} probe_maker;

probe_maker probe_maker_new(arena *mem, const struct target *chosen, const rule_set *rules, feature_set features);

/* One attempt. `number` goes into its records. */
bool make_probe(probe_maker *maker, random_source *random, const rule *tile, const typing *types, const rule *wanted,
                uint32_t number, uint32_t runs, probe *made);
