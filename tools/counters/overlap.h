/* Finds what was running during each sample. */
#pragma once
#include "tools/counters/samples.h"
#include "tools/counters/slices.h"

/* The part of one slice that lies in a sample. */
struct part {
    const struct slice *slice;
    int64_t start_ns, end_ns;
    double even_ns; /* its length, if overlapping parts share their time equally */
};

struct overlap {
    struct sample sample;
    const struct part *parts; /* in order of their start */
    uint32_t count;
    int64_t idle_ns;
    bool is_outside; /* before the first slice, or after the last */
};

/* Reads `samples` from their start. Takes over `slices`. */
struct sweep *sweep_open(struct samples *samples, struct slices *slices);
void sweep_close(struct sweep *sweep);

/* For the next sample, and valid until the one after. NULL at the end. */
const struct overlap *sweep_next(struct sweep *sweep);
