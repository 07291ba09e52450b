/* The GPU counters of a Perfetto trace, which describes them inline or in interned data. */
#pragma once
#include "tools/counters/counter.h"
#include "tools/import/trace_sequence.h"

enum { NO_COLUMN = -1 };

/* A counter that the trace describes or samples. */
struct described {
    struct counter counter;
    bool looks_forward;
    int column;
};

struct trace_counters {
    const char *source;
    GPtrArray *sampled;          /* struct described, by column */
    GHashTable *by_id, *by_name; /* the inline ones, and the interned */
    GPtrArray *descriptors; /* interned tables from an ID to struct described, for the sequences */
};

void trace_counters_init(struct trace_counters *all, const char *source);
void trace_counters_finish(struct trace_counters *all);

void trace_counters_intern(struct trace_counters *all, struct sequence *sequence,
                           const Pf__InternedDescriptor *interned);

/* Gives a column to each counter that the event samples. False after a complaint. */
bool trace_counters_survey(struct trace_counters *all, const struct sequence *sequence,
                           const Pf__GpuCounterEvent *event, const char *path);

/* NULL if its interned descriptor was lost. */
struct described *trace_counter_of(struct trace_counters *all, const struct sequence *sequence,
                                   const Pf__GpuCounterEvent *event, uint32_t id);
