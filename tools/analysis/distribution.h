/* The median of many values, in bounded memory. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct distribution_bin {
    uint64_t value, count;
};

/* Zero is empty and exact. */
struct distribution {
    /* Set before the first value: those within 1% share a bin. Otherwise, if thousands differ, they
     * go to a temporary file. */
    bool approximate;
    uint64_t count;
    struct distribution_bin streak; /* the latest values, while they are equal */
    struct distribution_bin *bins;
    uint32_t used, size;
    struct spill *spill;
};

void distribution_end_streak(struct distribution *distribution);

/* The lower median, which is one of the values added; 0 if there are none. Frees the bins. */
uint64_t distribution_reduce(struct distribution *distribution);

static inline void distribution_add(struct distribution *distribution, uint64_t value,
                                    uint64_t count)
{
    if (value != distribution->streak.value) {
        distribution_end_streak(distribution);
        distribution->streak.value = value;
    }
    distribution->streak.count += count;
    distribution->count += count;
}
