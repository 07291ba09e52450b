/* The counters of each execution, straight from a capture: reports give only medians. */
#pragma once
#include "capture/counters/counter.h"
#include "tests/support/test.h"

#include <math.h>

enum { COUNTED_NOTHING = CAP_UNCOUNTED_COUNT }; /* the source has no record of the execution */

struct counted_execution {
    unsigned why; /* enum cap_uncounted, or COUNTED_NOTHING */
    double values[CAP_MAX_COUNTERS];
};

/* What one source counted in one stream. */
struct counted {
    bool is_declared;
    enum cap_method method;
    struct text names, problem; /* names have commas between */
    enum cap_unit units[CAP_MAX_COUNTERS];
    uint32_t counter_count, execution_count;
    struct counted_execution *executions;
};

/* Reads the stream that matches `pattern`, in `directory`. Fails if it is damaged, or has two
 * records of one execution. */
struct counted counted_read(const char *directory, const char *pattern, const char *source);
void counted_free(struct counted *counted);

/* There must be exactly these executions. NAN stands for an unknown value. */
#define EXPECT_COUNTED(counted, ...)                                   \
    expect_counted(counted, (struct counted_execution[]){__VA_ARGS__}, \
                   COUNT_OF(((struct counted_execution[]){__VA_ARGS__})))
void expect_counted(const struct counted *counted, const struct counted_execution *expected,
                    size_t count);
void expect_execution(const struct counted *counted, size_t index,
                      struct counted_execution expected);
