/* Reordering a selected function's instructions to hide their latencies, for targets on which llc does not do so before
 * it allocates registers. */
#pragma once
#include "select/cover/block.h"

enum { REGION_SIZE = 128 };
typedef uint128 sched_unit_set; /* a bit for each instruction of a region */

/* Bytes that an access touches, past a pointer. They are unknown if there are none, or the base is IR_NONE. */
typedef struct {
    ir_value base, index; /* the pointer is their sum; the index may be IR_NONE */
    int64_t first, end;
    uint64_t largest_index;
    const ir_access_entry *entry;
} footprint;

/* What scheduling needs to know of one instruction. */
typedef struct {
    index_vec reads, writes; /* registers, apart from the flags */
    index_vec overwrites;    /* registers whose earlier readers should stay ahead, or a copy would be needed */
    footprint touched;
    uint32_t accesses;
    float latency, throughput;
    uint16_t timing;
    bool reads_flags, writes_flags, reads_memory, writes_memory;
    bool is_barrier;
} sched_unit;

/* A unit for each instruction of each block. */
sched_unit **describe_sched_units(const function_selection *function);
/* Whether the order of two units matters to memory or the flags. */
bool sched_units_conflict(platform *system, const sched_unit *first, const sched_unit *second);

void schedule_function(function_selection *function);
