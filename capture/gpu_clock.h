/* Puts a GPU's timestamps on the host's clock. Not thread-safe. */
#pragma once
#include "capture/format.h"

struct cap_gpu_clock {
    double tick_ns;
    uint32_t valid_bits;
    /* One moment on both clocks. It must be within half the counter's range of any timestamp. */
    uint64_t ticks, host_ns;
    bool anchored;
};

/* A time whose start and end are still in ticks. */
struct cap_ticks {
    uint64_t start, end;
};

/* The two clocks drift apart, so an anchor from the driver serves only for a while. */
static inline bool cap_gpu_clock_needs_anchor(const struct cap_gpu_clock *clock, uint64_t now_ns)
{
    const uint64_t lifetime_ns = 250000000;
    return !clock->anchored || now_ns >= clock->host_ns + lifetime_ns;
}

struct cap_time cap_gpu_clock_convert(const struct cap_gpu_clock *clock, struct cap_ticks ticks);

/* For a driver that cannot calibrate: moves the anchor as little as puts `work` between the moment
 * when it was submitted and the moment when its results were seen. */
void cap_gpu_clock_estimate(struct cap_gpu_clock *clock, struct cap_ticks work,
                            uint64_t submitted_ns, uint64_t seen_ns);
