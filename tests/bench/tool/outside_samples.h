/* What another tool would record beside a capture: 10 counters, a thousand times a second. */
#pragma once
#include "capture/format.h"
#include "capture/recording.h"

#include <stdio.h>

enum { SAMPLED_COUNTERS = 10 };

struct outside_samples {
    FILE *csv, *trace; /* either may be NULL */
    bool with_stages;  /* the trace also has a render stage for each execution */
    uint64_t until_ns, random;
    double sums[SAMPLED_COUNTERS];
};

/* Once the files are set. */
void outside_samples_start(struct outside_samples *samples, uint64_t start_ns);

/* Passes come in order of time. `index` is the pass's place in its frame. */
void outside_samples_add(struct outside_samples *samples, const struct cap_pass *pass,
                         uint32_t index, struct cap_time time);
