/* Student's t-interval for a mean. */
#pragma once
#include <stddef.h>

struct interval {
    double low, high;
};

/* At 95%, of at least two values. */
struct interval student_interval(const double *values, size_t count);
