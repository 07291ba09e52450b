/* Periodic samples, whether the capture recorded them or another tool did. */
#pragma once
#include "tools/counters/counter.h"

enum { MAX_COUNTERS = 1024 };

/* Times lie within this many nanoseconds of zero, 73 years, so that none of our sums overflows. */
#define LATEST_NS (INT64_C(1) << 61)

/* For anything that starts with an int64_t. */
static inline int compare_times(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

struct sample {
    int64_t start_ns, end_ns; /* on CLOCK_MONOTONIC */
    int64_t horizon_ns;       /* neither this sample nor a later one starts before this */
    const double *values; /* one for each counter; NAN where it has none. Valid until the next */
};

/* Can be read any number of times. Implementations embed it as their first member. */
struct samples {
    const GArray *counters; /* struct counter */
    int64_t first_ns, last_ns;
    void (*rewind)(struct samples *samples); /* also before the first reading */
    bool (*next)(struct samples *samples, struct sample *sample);
    void (*free)(struct samples *samples);
};
