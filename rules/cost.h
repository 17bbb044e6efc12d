/* Cost models: what each timing class takes on one processor, and how those figures add up to a price. */
#pragma once
#include "ir/estimates.h"
#include "rules/expr.h"
#include "support/text.h"

enum { COST_MAX_FILE_BYTES = 1 << 20 };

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

typedef struct {
    const char *name; /* the processor that it describes */
    double weights[WEIGHT_COUNT];
    double estimates[ESTIMATE_COUNT];
    timing_figures *timings; /* for each of rule_set.timings */
} cost_model;

/* What the file leaves out comes from `base`, so that a file stays valid when timing classes are added. With no base,
 * leaving out anything but an estimate or the weight of recurrences, which are then 0, is an error. */
cost_model *cost_model_read(arena *mem, const rule_set *set, const cost_model *base, const char *path,
                            const char *contents, size_t size, diag *error);
/* `comment` heads the file; it may have several lines. */
void cost_model_write(const cost_model *model, const rule_set *set, const char *comment, text *out);

/* The price of one instruction of a timing class. For size, bytes decide, and time only breaks ties. */
double cost_model_price(const cost_model *model, const rule_set *set, uint16_t timing, bool for_size);
/* What a tile's `bytes` adds to the prices of its timing classes. It is negative if the tile is smaller than they say.
 */
double cost_model_resizing(const cost_model *model, const rule_set *set, const rule *tile, const rule_env *env);
