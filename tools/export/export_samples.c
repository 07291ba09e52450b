#include "tools/export/export_samples.h"

#include "tools/counters/sampled.h"
#include "tools/export/gauge.h"
#include "tools/progress.h"

#include <math.h>

struct sample_tracks {
    struct trace_writer *writer;
    struct cap_time range;
};

static void write_samples(void *context, struct samples *samples, const struct import *import)
{
    const struct sample_tracks *tracks = context;
    const GArray *counters = samples->counters;
    if (counters->len == 0)
        return;
    g_autofree char *title =
        g_strconcat("GPU counters", import ? " of " : NULL, import ? import->source : NULL, NULL);
    uint64_t group = trace_track(tracks->writer, 0, title);
    struct gauge *gauges = g_new0(struct gauge, counters->len);
    for (guint c = 0; c < counters->len; c++) {
        const struct counter *counter = &g_array_index(counters, struct counter, c);
        gauges[c] = gauge_new(tracks->writer, group, counter->name, counter->unit);
    }
    struct progress progress = progress_start("Exporting samples", (uint64_t)samples->last_ns -
                                                                       (uint64_t)samples->first_ns);
    samples->rewind(samples);
    for (struct sample sample; samples->next(samples, &sample);) {
        progress_tick(&progress, (uint64_t)sample.end_ns - (uint64_t)samples->first_ns);
        struct cap_time time = {(uint64_t)MAX(sample.start_ns, 0), (uint64_t)MAX(sample.end_ns, 0)};
        if (time.end_ns <= tracks->range.start_ns || time.start_ns >= tracks->range.end_ns)
            continue;
        for (guint c = 0; c < counters->len; c++) {
            if (isnan(sample.values[c]))
                continue;
            gauge_miss(&gauges[c], (struct cap_time){0, time.start_ns});
            gauge_set(&gauges[c], time, sample.values[c]);
        }
    }
    progress_clear(&progress);
    for (guint c = 0; c < counters->len; c++) {
        gauge_miss(&gauges[c], tracks->range);
        gauge_finish(&gauges[c], tracks->range.end_ns);
    }
    g_free(gauges);
}

void export_samples(const struct capture *capture, struct cap_time range,
                    struct trace_writer *writer)
{
    visit_samples(capture, write_samples, &(struct sample_tracks){writer, range});
}
