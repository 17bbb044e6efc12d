/* For measuring, never for deciding: output does not depend on time. */
#pragma once
#include <time.h>

/* Wall time from an arbitrary start. Cheap enough to read for every block. */
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
