/* Gathers the counters that a stream recorded for single executions. */
#pragma once
#include "tools/analysis/stream.h"

/* Zero it but for the stream. */
struct measured {
    struct stream *stream;
    GArray *counters; /* struct counter; sets share those of one name */
    GArray *sets;
    GPtrArray
        *passes; /* by the index of a pass: a GArray with an entry for each counter, or NULL */
};

/* Also notes in the stream why counters are missing. */
void measured_add_set(struct measured *measured, const struct cap_counter_set *set);
void measured_add_values(struct measured *measured, struct pass *pass, struct cap_values values,
                         enum cap_uncounted why);

/* Gives the stream its series, and the passes their `measured_vertices`. Frees the rest. */
void measured_reduce(struct measured *measured);

/* "" for a plain count or level. */
const char *recorded_unit_name(enum cap_unit unit);

/* The index of a set's counter in `counters`, where it is added if its name is new; -1 if there
 * is no room for it. */
int recorded_counter_index(GArray *counters, const struct cap_counter_set *set, uint32_t index);
