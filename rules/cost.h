/* Cost models: what each timing class takes on one processor, and how those figures add up to a price. */
#pragma once
#include "ir/estimates.h"
#include "ir/passes/passes.h"
#include "rules/expr.h"

typedef struct {
    double latency;    /* cycles until the result is ready */
    double throughput; /* cycles between independent ones */
} timing_figures;

typedef enum {
    WEIGHT_INSTRUCTION, /* "instruction": for each one */
    WEIGHT_THROUGHPUT,  /* "throughput": for each cycle */
    WEIGHT_LATENCY,     /* "latency": for each cycle */
    WEIGHT_BYTE,        /* "byte" */
    WEIGHT_INVARIANT,   /* "invariant": the least share of its price that a loop-invariant value pays */
    WEIGHT_RECOMPUTE,   /* "recompute": for each register kept alive to compute a value again in another block */
    WEIGHT_RECURRENCE,  /* "recurrence": more for each cycle that a short loop waits; 0 unless it is given */
    WEIGHT_COUNT,
} cost_weight;

extern const char *const cost_weight_names[WEIGHT_COUNT];
extern const char *const cost_estimate_names[ESTIMATE_COUNT];

typedef struct cost_section cost_section;
typedef VEC(cost_section) cost_sections;

typedef struct {
    const char *name; /* the processor that it describes */
    double weights[WEIGHT_COUNT];
    double estimates[ESTIMATE_COUNT];
    timing_figures *timings; /* for each of rule_set.timings */
    ir_pass_set disabled;    /* optional passes, which only a section turns off */
    cost_sections sections;  /* for single functions, in order of name */
} cost_model;

/* The price of one instruction of a timing class. For size, bytes decide, and time only breaks ties. */
double cost_model_price(const cost_model *model, const rule_set *set, uint16_t timing, bool for_size);
/* What a tile's `bytes` adds to the prices of its timing classes. It is negative if the tile is smaller than they say.
 */
double cost_model_resizing(const cost_model *model, const rule_set *set, const rule *tile, const rule_env *env);
