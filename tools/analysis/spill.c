#include "tools/analysis/spill.h"

#include <glib.h>
#include <unistd.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, BINS_AT_ONCE = 2048 };

struct spill {
    int file;
    size_t size;
};

bool spill_add(struct spill **spill, const struct distribution_bin *bins, size_t count)
{
    if (!*spill) {
        g_autofree char *path = NULL;
        int file = g_file_open_tmp("tilemeter-values-XXXXXX", &path, NULL);
        if (file < 0)
            return false;
        unlink(path);
        *spill = g_new0(struct spill, 1);
        (*spill)->file = file;
    }
    size_t size = count * sizeof(*bins);
    if (pwrite((*spill)->file, bins, size, (off_t)(*spill)->size) != (ssize_t)size)
        return false;
    (*spill)->size += size;
    return true;
}

/* The value is found from its top digit down, with a reading of the file for each. */
struct search {
    uint64_t found, found_mask;
    int shift;
    uint64_t counts[DIGITS]; /* by the next digit, of the values that start as it does */
};

static void count_digits(struct search *search, const struct distribution_bin *bins, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if ((bins[i].value & search->found_mask) == search->found)
            search->counts[(bins[i].value >> search->shift) % DIGITS] += bins[i].count;
}

static void count_spilled(struct search *search, const struct spill *spill)
{
    struct distribution_bin bins[BINS_AT_ONCE];
    for (size_t done = 0; done < spill->size; done += sizeof(bins)) {
        size_t size = MIN(sizeof(bins), spill->size - done);
        if (pread(spill->file, bins, size, (off_t)done) != (ssize_t)size)
            g_error("cannot read back a temporary file");
        count_digits(search, bins, size / sizeof(*bins));
    }
}

uint64_t spill_select(struct spill *spill, const struct distribution_bin *bins, size_t count,
                      uint64_t below)
{
    struct search search = {0};
    for (int shift = 63 / DIGIT_BITS * DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
        search = (struct search){search.found, search.found_mask, shift, {0}};
        count_digits(&search, bins, count);
        count_spilled(&search, spill);
        uint64_t digit = 0;
        for (; digit < DIGITS - 1 && below >= search.counts[digit]; digit++)
            below -= search.counts[digit];
        search.found |= digit << shift;
        search.found_mask = UINT64_MAX << shift;
    }
    close(spill->file);
    g_free(spill);
    return search.found;
}
