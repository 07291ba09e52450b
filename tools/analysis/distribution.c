#include "tools/analysis/distribution.h"

#include <glib.h>
#include <stdlib.h>

/* Values that agree in their 8 leading bits differ by less than 1/128, and share a number. */
static inline uint64_t bin_number(const struct distribution *distribution, uint64_t value)
{
    if (!distribution->approximate)
        return value;
    int dropped = 56 - __builtin_clzll(value | 255);
    return ((uint64_t)dropped << 7) + (value >> dropped);
}

/* The bin for `value`, or else a free one. A figure mostly wanders among neighbouring numbers, so
 * those get neighbouring bins, which never collide and share cache lines. */
static inline struct distribution_bin *find(const struct distribution *distribution, uint64_t value)
{
    uint64_t number = bin_number(distribution, value);
    uint64_t hash = (number ^ number >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    for (uint32_t index = (uint32_t)number;; index += (uint32_t)(hash >> 32) | 1) {
        struct distribution_bin *bin = &distribution->bins[index & (distribution->size - 1)];
        if (bin->count == 0 || bin_number(distribution, bin->value) == number)
            return bin;
    }
}

static void grow(struct distribution *distribution)
{
    struct distribution_bin *old = distribution->bins;
    uint32_t old_size = distribution->size;
    distribution->size = old_size ? 2 * old_size : 4;
    distribution->bins = g_new0(struct distribution_bin, distribution->size);
    for (uint32_t i = 0; i < old_size; i++)
        if (old[i].count)
            *find(distribution, old[i].value) = old[i];
    g_free(old);
}

void distribution_end_streak(struct distribution *distribution)
{
    if (distribution->streak.count == 0)
        return;
    if (distribution->used >= distribution->size / 2)
        grow(distribution);
    struct distribution_bin *bin = find(distribution, distribution->streak.value);
    if (bin->count == 0) {
        bin->value = distribution->streak.value;
        distribution->used++;
    }
    bin->count += distribution->streak.count;
    distribution->streak.count = 0;
}

static int compare_bins(const void *left, const void *right)
{
    const struct distribution_bin *a = left, *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

uint64_t distribution_reduce(struct distribution *distribution)
{
    if (distribution->used == 0)
        return distribution->streak.value;
    distribution_end_streak(distribution);
    struct distribution_bin *bin = distribution->bins;
    qsort(bin, distribution->size, sizeof(*bin), compare_bins);
    for (uint64_t below = (distribution->count - 1) / 2; below >= bin->count; bin++)
        below -= bin->count;

    uint64_t median = bin->value;
    g_free(distribution->bins);
    *distribution = (struct distribution){0};
    return median;
}
