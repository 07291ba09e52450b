/* Arm's kernel driver and its tools keep time on CLOCK_MONOTONIC_RAW. */
#pragma once
#include "capture/platform.h"

#include <time.h>

/* Add this to a raw time to get one on CLOCK_MONOTONIC; it wraps. The clocks drift apart by up to
 * 0.05%, so it holds only for recent times. */
static inline uint64_t cap_raw_clock_offset(void)
{
    uint64_t offset = 0, shortest = UINT64_MAX;
    /* The best of three, since the thread may lose its core between two readings. */
    for (int i = 0; i < 3; i++) {
        struct timespec raw;
        uint64_t before = cap_monotonic_ns();
        clock_gettime(CLOCK_MONOTONIC_RAW, &raw);
        uint64_t took = cap_monotonic_ns() - before;
        if (took < shortest) {
            shortest = took;
            offset = before + took / 2 - (uint64_t)raw.tv_sec * 1000000000 - (uint64_t)raw.tv_nsec;
        }
    }
    return offset;
}
