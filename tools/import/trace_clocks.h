/* Converts between a trace's clocks by its snapshots. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A sequence's private clocks have the sequence in their upper half. */
struct clock_reading {
    uint64_t clock;
    int64_t ns;
};

struct trace_clocks *trace_clocks_new(void);
void trace_clocks_free(struct trace_clocks *clocks);

void trace_clocks_add_snapshot(struct trace_clocks *clocks, const struct clock_reading *readings,
                               size_t count);

/* Call once, after the last snapshot. Finds each clock's way to `goal`. */
void trace_clocks_aim(struct trace_clocks *clocks, uint64_t goal);

/* Goes by the latest snapshot at or before the time, and failing that by the first. If no way leads
 * to the goal, it returns false and leaves the time as it is. */
bool trace_clocks_convert(const struct trace_clocks *clocks, uint64_t clock, int64_t *ns);
