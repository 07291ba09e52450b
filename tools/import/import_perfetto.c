/* Reads a trace twice: for its clocks and counters, and then for its samples and stages. */
#include "tools/import/job.h"

#include "tools/cli.h"
#include "tools/import/trace_counters.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

struct trace {
    struct job *job;
    struct trace_clocks *clocks;
    bool is_surveyed;
    struct trace_counters counters;
    uint64_t stage_events, unconverted;
    bool is_cut_off;

    /* Of the reading that is under way. */
    GHashTable *sequences;
    GPtrArray *listed_stages;
    struct sequence *sequence;
    struct clock_reading time;
};

static const char *stage_name(const struct trace *trace, const Pf__StageEvent *event)
{
    if (event->has_stage_iid)
        return interned_get(trace->sequence->gpu_names, event->stage_iid);
    return event->has_stage_index && (guint)event->stage_index < trace->listed_stages->len
               ? trace->listed_stages->pdata[event->stage_index]
               : NULL;
}

/* The last "[KEY #SERIAL]" in the text, since labels can nest. */
static bool find_label(const char *text, struct stage *stage)
{
    enum { KEY_SIZE = CAP_KEY_TEXT_SIZE - 1 };
    bool found = false;
    for (const char *next = text; next && (next = strchr(next, '[')); next++) {
        char *end = NULL;
        if (strnlen(next, KEY_SIZE + 1) <= KEY_SIZE || !g_str_has_prefix(next + 1 + KEY_SIZE, " #"))
            continue;
        guint64 serial = g_ascii_strtoull(next + KEY_SIZE + 3, &end, 10);
        if (*end == ']' && serial > 0 && serial <= UINT32_MAX) {
            memcpy(stage->key, next + 1, KEY_SIZE);
            stage->serial = (uint32_t)serial;
            found = true;
        }
    }
    return found;
}

/* Arm's driver gives the label as extra data, and Turnip as the name of a stage. Returns the name
 * of the stage, or NULL if it has none of our labels. */
static const char *read_label(const struct trace *trace, const Pf__StageEvent *event,
                              struct stage *stage)
{
    const char *name = stage_name(trace, event);
    if (find_label(name, stage))
        return "labelled";
    bool found = find_label(event->name, stage) ||
                 (event->has_name_iid &&
                  find_label(interned_get(trace->sequence->event_names, event->name_iid), stage));
    for (size_t i = 0; i < event->n_extra_data; i++)
        found |= find_label(event->extra_data[i]->value, stage);
    return !found ? NULL : name ? name : "unnamed";
}

static bool survey_packet(struct trace *trace, const Pf__Packet *packet)
{
    if (packet->clock_snapshot) {
        size_t count = packet->clock_snapshot->n_readings;
        struct clock_reading *readings = g_new(struct clock_reading, count);
        for (size_t i = 0; i < count; i++)
            readings[i] = sequence_reading(trace->sequence, packet->clock_snapshot->readings[i]);
        trace_clocks_add_snapshot(trace->clocks, readings, count);
        g_free(readings);
    }
    return !packet->counter_event || trace_counters_survey(&trace->counters, trace->sequence,
                                                           packet->counter_event, trace->job->path);
}

static int64_t packet_time(struct trace *trace)
{
    int64_t ns = trace->time.ns;
    trace->unconverted += !trace_clocks_convert(trace->clocks, trace->time.clock, &ns);
    return ns;
}

static void add_row(struct trace *trace, const Pf__GpuCounterEvent *event)
{
    double values[MAX_COUNTERS];
    /* Values that come with a descriptor at time 0 stand for no interval. */
    if (event->n_values == 0 || (event->counters && trace->time.ns == 0))
        return;
    for (guint c = 0; c < trace->job->import->counters->len; c++)
        values[c] = NAN;
    for (size_t i = 0; i < event->n_values; i++) {
        const Pf__GpuCounterValue *value = event->values[i];
        const struct described *described =
            trace_counter_of(&trace->counters, trace->sequence, event, value->id);
        double number = value->has_real ? value->real : (double)value->integer;
        if (described && described->column != NO_COLUMN && fabs(number) <= LARGEST_VALUE)
            values[described->column] = number;
    }
    import_add_row(trace->job->import, packet_time(trace), values);
}

static void add_stage(struct trace *trace, const Pf__StageEvent *event)
{
    const Pf__StageList *list = event->stage_list;
    if (list && list->n_stages)
        g_ptr_array_set_size(trace->listed_stages, 0);
    for (size_t i = 0; list && i < list->n_stages; i++)
        g_ptr_array_add(trace->listed_stages, g_strdup(list->stages[i]->name));

    struct stage stage = {0};
    trace->stage_events += event->duration != 0;
    const char *name = event->duration ? read_label(trace, event, &stage) : NULL;
    if (!name)
        return;
    GPtrArray *names = trace->job->import->stage_names;
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &stage.name)) {
        stage.name = MIN(names->len, MAX_STAGE_NAMES - 1);
        if (names->len < MAX_STAGE_NAMES)
            g_ptr_array_add(names, g_strdup(names->len < MAX_STAGE_NAMES - 1 ? name : "other"));
    }
    stage.start_ns = packet_time(trace);
    stage.end_ns = stage.start_ns + (int64_t)MIN(event->duration, LATEST_NS);
    import_add_stage(trace->job->import, &stage);
}

static bool follow_packet(void *context, const Pf__Packet *packet, const Pf__StageEvent *stage)
{
    struct trace *trace = context;
    trace->sequence = sequence_follow(trace->sequences, packet, &trace->time);
    for (size_t i = 0; packet->interned && i < packet->interned->n_counter_descriptors; i++)
        trace_counters_intern(&trace->counters, trace->sequence,
                              packet->interned->counter_descriptors[i]);
    if (!trace->is_surveyed)
        return survey_packet(trace, packet);
    if (packet->counter_event && trace->counters.sampled->len)
        add_row(trace, packet->counter_event);
    if (stage)
        add_stage(trace, stage);
    return true;
}

static bool read_once(struct trace *trace)
{
    trace->sequences = sequences_new();
    trace->listed_stages = g_ptr_array_new_with_free_func(g_free);
    bool is_read = read_trace_packets(trace->job->path, trace->is_surveyed, follow_packet, trace,
                                      &trace->is_cut_off);
    g_hash_table_unref(trace->sequences);
    g_ptr_array_set_size(trace->counters.descriptors, 0);
    g_ptr_array_unref(trace->listed_stages);
    trace->is_surveyed = true;
    return is_read;
}

static bool read_trace(struct trace *trace)
{
    struct job *job = trace->job;
    if (!read_once(trace))
        return false;
    trace_clocks_aim(trace->clocks, PERFETTO_MONOTONIC);
    for (guint c = 0; c < trace->counters.sampled->len; c++) {
        const struct described *described = trace->counters.sampled->pdata[c];
        job_add_counter(job, described->counter, described->looks_forward);
    }
    if (!read_once(trace))
        return false;
    uint64_t records = job->import->rows + job->import->stages;
    if (records == 0) {
        complain(
            "%s%s has no GPU counter samples, and no render stages with our labels; record the "
            "data sources gpu.counters and gpu.renderstages",
            job->path, trace->is_cut_off ? " is cut off, and" : "");
        return false;
    }
    if (trace->unconverted && trace->unconverted < records) {
        complain("%s has GPU data on a clock that no snapshot ties to its other clocks", job->path);
        return false;
    }
    job->is_monotonic = trace->unconverted == 0;
    if (trace->is_cut_off)
        job_note(job, "the trace is cut off; its whole packets are used");
    if (trace->stage_events && !job->import->stages)
        job_note(job,
                 "none of its %" PRIu64 " render stages has our labels, so the capture's own GPU "
                 "times are used",
                 trace->stage_events);
    return import_end(job->import);
}

bool read_perfetto(struct job *job)
{
    struct trace trace = {.job = job, .clocks = trace_clocks_new()};
    trace_counters_init(&trace.counters, job->import->source);
    bool is_read = read_trace(&trace);
    trace_clocks_free(trace.clocks);
    trace_counters_finish(&trace.counters);
    return is_read;
}
