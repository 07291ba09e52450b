/* Reads a GPU-wide source around one pass, with the GPU idle at both ends. Other contexts are
 * never held up, so a pass that shares its time with one of theirs gets no values. */
#pragma once
#include "capture/counters/sampler.h"

struct shim_isolation {
    bool is_open;
    uint32_t ticket; /* 0 if another pass was open when this one began */
    enum cap_uncounted why;
    struct cap_values values;
    struct cap_sample sample;
};

/* Call both after glFinish. */
void shim_isolation_begin(struct shim_isolation *isolation, struct cap_sampler *sampler);
void shim_isolation_end(struct shim_isolation *isolation, struct cap_sampler *sampler);

void shim_isolation_abandon(struct shim_isolation *isolation);
