#include "tools/analysis/distribution.h"

#include "tools/analysis/spill.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* More than an approximate distribution ever needs. */
enum { MOST_BINS = 1 << 14 };

/* Tallies take a kilobyte, which a figure must earn. Small values are their own approximate number.
 */
enum { CHANGES_WITHOUT_TALLIES = 64, SMALL_VALUES = 256 };

static inline uint64_t bin_number(const struct distribution *distribution, uint64_t value)
{
    return distribution->approximate ? approximate_number(value) : value;
}

/* The bin with this number, or else a free one. A figure mostly wanders among neighbouring numbers,
 * so those get neighbouring bins, which never collide and share cache lines. */
static inline struct distribution_bin *find(const struct distribution *distribution,
                                            uint64_t number)
{
    uint64_t hash = (number ^ number >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    for (uint32_t index = (uint32_t)number;; index += (uint32_t)(hash >> 32) | 1) {
        struct distribution_bin *bin = &distribution->bins[index & (distribution->size - 1)];
        if (bin->count == 0 || bin_number(distribution, bin->value) == number)
            return bin;
    }
}

static void empty_tally(struct distribution *distribution, uint32_t index)
{
    uint32_t tally = distribution->tallies[index];
    if (tally)
        find(distribution, (tally / TALLY_LIMIT - 1) * TALLIES + index)->count +=
            tally % TALLY_LIMIT;
    distribution->tallies[index] = 0;
}

/* Moves the bins in use to the front, which ends their use as a table. */
static void gather(struct distribution *distribution)
{
    for (uint32_t i = 0; distribution->tallies && i < TALLIES; i++)
        empty_tally(distribution, i);
    struct distribution_bin *bins = distribution->bins;
    for (uint32_t i = 0, kept = 0; i < distribution->size; i++)
        if (bins[i].count)
            bins[kept++] = bins[i];
}

static void make_room(struct distribution *distribution)
{
    gather(distribution);
    if (distribution->size == MOST_BINS &&
        spill_add(&distribution->spill, distribution->bins, distribution->used)) {
        memset(distribution->bins, 0, MOST_BINS * sizeof(*distribution->bins));
        distribution->used = 0;
        return;
    }
    struct distribution_bin *old = distribution->bins;
    distribution->size = MAX(2 * distribution->size, 4);
    distribution->bins = g_new0(struct distribution_bin, distribution->size);
    for (uint32_t i = 0; i < distribution->used; i++)
        *find(distribution, bin_number(distribution, old[i].value)) = old[i];
    g_free(old);
}

static void add_to_bin(struct distribution *distribution, struct distribution_bin added)
{
    if (added.count == 0)
        return;
    if (distribution->used >= distribution->size / 2)
        make_room(distribution);
    uint64_t number = bin_number(distribution, added.value);
    struct distribution_bin *bin = find(distribution, number);
    if (bin->count == 0) {
        bin->value = added.value;
        distribution->used++;
    }
    bin->count += added.count;
}

static void add_with_tally(struct distribution *distribution, struct distribution_bin added)
{
    uint64_t number = approximate_number(added.value);
    add_to_bin(distribution, added);
    empty_tally(distribution, number % TALLIES);
    distribution->tallies[number % TALLIES] = (uint16_t)fresh_tally(number);
}

void distribution_add_other(struct distribution *distribution, uint64_t value, uint64_t count)
{
    struct distribution_bin added = {value, count};
    if (count && value < distribution->tallied_below) {
        add_with_tally(distribution, added);
        return;
    }
    add_to_bin(distribution, distribution->streak);
    distribution->streak = added;
    if (!distribution->tallies && distribution->changes++ == CHANGES_WITHOUT_TALLIES) {
        add_to_bin(distribution, added);
        distribution->streak.count = 0;
        distribution->tallies = g_new0(uint16_t, TALLIES);
        distribution->tallied_below = distribution->approximate ? UINT64_MAX : SMALL_VALUES;
    }
}

static int compare_bins(const void *left, const void *right)
{
    const struct distribution_bin *a = left, *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

static uint64_t select_in_memory(struct distribution_bin *bin, size_t count, uint64_t below)
{
    qsort(bin, count, sizeof(*bin), compare_bins);
    for (; below >= bin->count; bin++)
        below -= bin->count;
    return bin->value;
}

uint64_t distribution_reduce(struct distribution *distribution)
{
    if (!distribution->bins)
        return distribution->streak.value;
    add_to_bin(distribution, distribution->streak);
    gather(distribution);
    g_free(distribution->tallies);
    uint64_t below = (distribution->count - 1) / 2;
    uint64_t median =
        distribution->spill
            ? spill_select(distribution->spill, distribution->bins, distribution->used, below)
            : select_in_memory(distribution->bins, distribution->used, below);
    g_free(distribution->bins);
    *distribution = (struct distribution){0};
    return median;
}
