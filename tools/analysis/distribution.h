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
    uint8_t changes; /* of the streak, until there are tallies */
    uint64_t count;
    struct distribution_bin streak; /* the latest values, while they are equal */
    struct distribution_bin *bins;
    uint32_t used, size;
    uint16_t *tallies;
    uint64_t tallied_below; /* which values they take; 0 while there are none */
    struct spill *spill;
};

/* The lower median, which is one of the values added; 0 if there are none. Frees the bins. */
uint64_t distribution_reduce(struct distribution *distribution);

/* The rest is how a value is added, which a report does several times for each execution. */

/* Values that agree in their 8 leading bits differ by less than 1/128, and share a number. */
static inline uint64_t approximate_number(uint64_t value)
{
    unsigned dropped = (63 ^ __builtin_clzll(value | 255)) - 7;
    return ((uint64_t)dropped << 7) + (value >> dropped);
}

/* The bins of a frame's passes do not fit the processor's cache, so a distribution with
 * many values counts in small tallies first. A bin's number, which is below 15 x TALLIES, picks one
 * by its low bits. That holds 1 + the high bits, above a count that the bin still lacks. */
enum { TALLIES = 512, TALLY_LIMIT = 1 << 12 };

static inline uint64_t fresh_tally(uint64_t number)
{
    return (number / TALLIES + 1) * TALLY_LIMIT;
}

void distribution_add_other(struct distribution *distribution, uint64_t value, uint64_t count);

static inline void distribution_add(struct distribution *distribution, uint64_t value,
                                    uint64_t count)
{
    distribution->count += count;
    if (value < distribution->tallied_below && count < TALLY_LIMIT) {
        uint64_t number = approximate_number(value);
        uint16_t *tally = &distribution->tallies[number % TALLIES];
        if (*tally - fresh_tally(number) < TALLY_LIMIT - count) {
            *tally += (uint16_t)count;
            return;
        }
    } else if (value == distribution->streak.value) {
        distribution->streak.count += count;
        return;
    }
    distribution_add_other(distribution, value, count);
}
