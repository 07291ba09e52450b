/* A source that counts all work on the GPU, and so knows nothing of passes. Not thread-safe. */
#pragma once
#include "capture/counters/counter.h"

/* What was counted in an interval of CLOCK_MONOTONIC. */
struct cap_sample {
    uint64_t start_ns, end_ns;
    double values[CAP_MAX_COUNTERS];
};

enum cap_sample_result { CAP_SAMPLE_READ, CAP_SAMPLE_NONE_YET, CAP_SAMPLE_FAILED };

struct cap_source {
    struct cap_counter_set set; /* its method is the user's to fill in */

    /* Starts a sample every `period_ns`; with 0, only when one is requested. */
    bool (*start)(struct cap_source *source, uint64_t period_ns);
    bool (*request)(struct cap_source *source);
    /* Takes the oldest sample, which covers the time since the one before. */
    enum cap_sample_result (*read)(struct cap_source *source, int wait_ms,
                                   struct cap_sample *sample);
    void (*close)(struct cap_source *source);
};
