#include "tools/export/gauge.h"

struct gauge gauge_new(struct trace_writer *writer, uint64_t parent, const char *name,
                       const char *unit)
{
    return (struct gauge){.writer = writer,
                          .name = g_strdup(name),
                          .parent = parent,
                          .track = trace_counter_track(writer, parent, name, unit)};
}

static void end_gap(struct gauge *gauge, uint64_t end_ns)
{
    gauge->is_in_gap = false;
    if (end_ns <= gauge->until_ns)
        return;
    if (!gauge->gap_track) {
        g_autofree char *name = g_strconcat(gauge->name, ": gaps", NULL);
        gauge->gap_track = trace_track(gauge->writer, gauge->parent, name);
    }
    trace_name(gauge->writer, "not measured");
    trace_event(gauge->writer, gauge->gap_track, EVENT_BEGIN, gauge->until_ns);
    trace_event(gauge->writer, gauge->gap_track, EVENT_END, end_ns);
}

void gauge_finish(struct gauge *gauge, uint64_t end_ns)
{
    if (gauge->is_in_gap)
        end_gap(gauge, end_ns);
    g_free(gauge->name);
}

void gauge_set(struct gauge *gauge, struct cap_time time, double value)
{
    if (gauge->is_in_gap)
        end_gap(gauge, time.start_ns);
    trace_value(gauge->writer, gauge->track, time.start_ns, value);
    gauge->until_ns = MAX(gauge->until_ns, time.end_ns);
}

void gauge_miss(struct gauge *gauge, struct cap_time time)
{
    if (gauge->is_in_gap || !gauge->until_ns || time.end_ns <= gauge->until_ns)
        return;
    gauge->is_in_gap = true;
    gauge->until_ns = MAX(gauge->until_ns, time.start_ns);
}
