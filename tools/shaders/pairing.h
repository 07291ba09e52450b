/* Which shader of one set of statistics became which of another. */
#pragma once
#include "tools/shaders/statistics.h"

struct shader_pair {
    const struct shader_statistics *before, *after;
};

struct pairing {
    /* struct shader_pair. Both have figures. A shader can be in several, as when only one of the
     * programs that shared it has an edited copy. */
    GArray *pairs;
    guint edited;             /* pairs whose hashes differ */
    GPtrArray *lost, *gained; /* struct shader_statistics with figures, in no pair; by name */
};

/* `stage` is NULL for all. The result points into both statistics. */
struct pairing pair_shaders(const struct statistics *before, const struct statistics *after,
                            const char *stage);
void pairing_clear(struct pairing *pairing);
