/* A counter's track, which holds measured values only. Perfetto draws each until the next and has
 * no value for "unknown", so a track of slices beside it marks where nothing was measured. */
#pragma once
#include "tools/export/trace_writer.h"

struct gauge {
    struct trace_writer *writer;
    char *name;
    uint64_t parent, track;
    uint64_t gap_track; /* 0 until there is a gap */
    uint64_t until_ns;  /* the end of the latest measurement or gap; 0 before the first */
    bool is_in_gap;     /* which began at `until_ns` */
};

struct gauge gauge_new(struct trace_writer *writer, uint64_t parent, const char *name,
                       const char *unit);

/* Ends any gap at `end_ns`. */
void gauge_finish(struct gauge *gauge, uint64_t end_ns);

void gauge_set(struct gauge *gauge, struct cap_time time, double value);

/* Begins a gap, which lasts until the next value, where `time` goes beyond what was measured. */
void gauge_miss(struct gauge *gauge, struct cap_time time);
