#include "tools/analysis/distribution.h"

#include <glib.h>
#include <stdlib.h>

/* Values that agree in their 8 leading bits differ by less than 1/128. */
static uint64_t bin_key(const struct distribution *distribution, uint64_t value)
{
    if (!distribution->approximate || value < 256)
        return value;
    int dropped = 56 - __builtin_clzll(value);
    return value >> dropped << dropped;
}

static void place(struct distribution *distribution, struct distribution_bin values)
{
    uint64_t key = bin_key(distribution, values.value);
    uint64_t hash = (key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    for (uint32_t index = (uint32_t)(hash >> 32);; index++) {
        struct distribution_bin *bin = &distribution->bins[index & (distribution->size - 1)];
        if (bin->count == 0) {
            *bin = values;
            distribution->used++;
            return;
        }
        if (bin_key(distribution, bin->value) == key) {
            bin->count += values.count;
            return;
        }
    }
}

static void grow(struct distribution *distribution)
{
    struct distribution_bin *old = distribution->bins;
    uint32_t old_size = distribution->size;
    distribution->size = old_size ? 2 * old_size : 4;
    distribution->bins = g_new0(struct distribution_bin, distribution->size);
    distribution->used = 0;
    for (uint32_t i = 0; i < old_size; i++)
        if (old[i].count)
            place(distribution, old[i]);
    g_free(old);
}

void distribution_end_streak(struct distribution *distribution)
{
    if (distribution->streak.count == 0)
        return;
    if (distribution->used >= distribution->size / 2)
        grow(distribution);
    place(distribution, distribution->streak);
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
