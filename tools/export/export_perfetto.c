#include "tools/export/export.h"

#include "tools/counters/counter.h"
#include "tools/export/export_samples.h"
#include "tools/export/gauge.h"
#include "tools/report/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LANES = 32, BYTE_FIELDS = 4 };

static const char *const byte_names[BYTE_FIELDS] = {"load_bytes", "store_bytes", "resolve_bytes",
                                                    "msaa_writeback_bytes"};

/* Slices on a track must not overlap, so a queue has as many lanes as it needs. */
struct queue {
    uint64_t id; /* with its device */
    struct lane {
        uint64_t track, busy_until;
    } lanes[MOST_LANES];
};

/* The part of a pass's event that mostly repeats. */
struct usual_event {
    struct cap_traffic traffic;
    cap_bytes fields;
};

struct series_gauge {
    const struct series *series;
    struct gauge gauge;
};

struct stream_tracks {
    struct trace_writer *writer;
    const struct stream *stream;
    uint64_t process, frames, untimed;
    struct usual_event *usual; /* by the index of a pass */
    uint64_t bytes[BYTE_FIELDS];
    GHashTable *queues;
    GArray *gauges;         /* struct series_gauge, in order of their first values */
    struct cap_time *range; /* of all that is exported */
};

static char *track_name(const struct stream_tracks *tracks, const char *name)
{
    return g_strconcat(cap_api_name(tracks->stream->process.api), " ", name, NULL);
}

static uint64_t named_track(const struct stream_tracks *tracks, const char *name, const char *unit)
{
    g_autofree char *full = track_name(tracks, name);
    return unit ? trace_counter_track(tracks->writer, tracks->process, full, unit)
                : trace_track(tracks->writer, tracks->process, full);
}

static double byte_field(const struct cap_traffic *traffic, size_t field)
{
    return (double)(const uint64_t[]){traffic->load_bytes, traffic->store_bytes,
                                      traffic->resolve_bytes, traffic->msaa_writeback_bytes}[field];
}

static void annotate_traffic(struct trace_writer *writer, const struct cap_traffic *traffic)
{
    if (traffic->unknown)
        trace_annotate_text(writer, "unknown_bytes", traffic->unknown);
    for (size_t i = 0; i < BYTE_FIELDS && !traffic->unknown; i++)
        trace_annotate_number(writer, byte_names[i], byte_field(traffic, i));
}

static void write_frame(struct stream_tracks *tracks, const struct replayed *frame)
{
    g_autofree char *name = g_strdup_printf("frame %" PRIu64, frame->frame);
    if (!tracks->frames) {
        tracks->frames = named_track(tracks, "frames", NULL);
        for (size_t i = 0; i < BYTE_FIELDS; i++) {
            g_autofree char *title = g_strconcat("modelled ", byte_names[i], " per frame", NULL);
            tracks->bytes[i] = named_track(tracks, title, "bytes");
        }
    }
    annotate_traffic(tracks->writer, &frame->traffic);
    trace_name(tracks->writer, name);
    trace_event(tracks->writer, tracks->frames, EVENT_BEGIN, frame->time.start_ns);
    trace_event(tracks->writer, tracks->frames, EVENT_END, frame->time.end_ns);
    for (size_t i = 0; i < BYTE_FIELDS; i++)
        trace_value(tracks->writer, tracks->bytes[i], frame->time.start_ns,
                    byte_field(&frame->traffic, i));
}

/* 0 if all its lanes are busy. */
static uint64_t free_lane(struct stream_tracks *tracks, const struct replayed *each)
{
    uint64_t id = (uint64_t)each->device << 32 | each->queue;
    struct queue *queue = g_hash_table_lookup(tracks->queues, &id);
    if (!queue) {
        queue = g_new0(struct queue, 1);
        queue->id = id;
        g_hash_table_add(tracks->queues, queue);
    }
    for (struct lane *lane = queue->lanes; lane < queue->lanes + MOST_LANES; lane++) {
        if (lane->busy_until > each->time.start_ns)
            continue;
        if (!lane->track) {
            g_autofree char *name =
                g_strdup_printf("passes, device %u queue %u", each->device, each->queue);
            lane->track = named_track(tracks, name, NULL);
        }
        lane->busy_until = each->time.end_ns;
        return lane->track;
    }
    return 0;
}

static void annotate_usual(struct trace_writer *writer, const struct exported *exported,
                           struct usual_event *usual)
{
    const struct replayed *each = exported->replayed;
    if (!exported->has_new_label && !exported->has_new_shaders &&
        memcmp(&usual->traffic, &each->traffic, sizeof(usual->traffic)) == 0) {
        trace_repeat(writer, &usual->fields);
        return;
    }
    g_autofree char *name = g_strconcat(each->pass->id, " ", exported->label, NULL);
    trace_name(writer, name);
    trace_annotate_text(writer, "pass", each->pass->id);
    trace_annotate_text(writer, "kind", kind_name(pass_kind(each->pass)));
    annotate_traffic(writer, &each->traffic);
    trace_annotate_text(writer, "shaders", exported->shaders);
    trace_save(writer, &usual->fields);
    usual->traffic = each->traffic;
}

static void annotate_execution(struct trace_writer *writer, const struct exported *exported)
{
    const struct replayed *each = exported->replayed;
    trace_annotate_number(writer, "frame", (double)each->frame);
    trace_annotate_number(writer, "serial", each->serial);
    trace_annotate_number(writer, "draws", (double)exported->draws);
    for (guint i = 0; each->values && i < each->values->len; i++) {
        const struct replayed_value *value = &g_array_index(each->values, struct replayed_value, i);
        trace_annotate_number(writer, value->series->counter.name, value->value);
    }
}

/* Executions mostly have the same counters in the same order, so the search starts at `likely`. */
static struct gauge *gauge_of(struct stream_tracks *tracks, const struct series *series,
                              guint likely)
{
    GArray *gauges = tracks->gauges;
    for (guint n = 0, i = likely; n < gauges->len; n++, i++) {
        i = i < gauges->len ? i : 0;
        if (g_array_index(gauges, struct series_gauge, i).series == series)
            return &g_array_index(gauges, struct series_gauge, i).gauge;
    }
    g_autofree char *name = track_name(tracks, series->counter.name);
    struct series_gauge added = {
        series, gauge_new(tracks->writer, tracks->process, name, series->counter.unit)};
    g_array_append_val(gauges, added);
    return &g_array_index(gauges, struct series_gauge, gauges->len - 1).gauge;
}

static void write_values(struct stream_tracks *tracks, const struct replayed *each)
{
    guint count = each->values ? each->values->len : 0;
    for (guint i = 0; i < count; i++) {
        const struct replayed_value *value = &g_array_index(each->values, struct replayed_value, i);
        gauge_set(gauge_of(tracks, value->series, i), each->time, value->value);
    }
    for (guint i = 0; count < tracks->gauges->len && i < tracks->gauges->len; i++)
        gauge_miss(&g_array_index(tracks->gauges, struct series_gauge, i).gauge, each->time);
}

static void write_exported(void *context, const struct exported *exported)
{
    struct stream_tracks *tracks = context;
    const struct replayed *each = exported->replayed;
    if (each->time.start_ns)
        widen_time(tracks->range, each->time);
    if (!each->pass) {
        write_frame(tracks, each);
        return;
    }
    bool is_timed = each->time.start_ns && each->time.end_ns >= each->time.start_ns;
    uint64_t lane = is_timed ? free_lane(tracks, each) : 0;
    if (!lane && !tracks->untimed)
        tracks->untimed = named_track(tracks, "passes without a GPU time, when submitted", NULL);
    annotate_usual(tracks->writer, exported, &tracks->usual[each->pass->index]);
    annotate_execution(tracks->writer, exported);
    if (!lane) {
        trace_event(tracks->writer, tracks->untimed, EVENT_INSTANT, each->host_ns);
        return;
    }
    trace_event(tracks->writer, lane, EVENT_BEGIN, each->time.start_ns);
    trace_event(tracks->writer, lane, EVENT_END, each->time.end_ns);
    write_values(tracks, each);
}

static void write_stream(struct stream_tracks tracks, struct frame_range frames)
{
    tracks.queues = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    tracks.gauges = g_array_new(FALSE, FALSE, sizeof(struct series_gauge));
    tracks.usual = g_new0(struct usual_event, tracks.stream->passes->len);
    export_stream(tracks.stream, frames, write_exported, &tracks);
    for (guint i = 0; i < tracks.stream->passes->len; i++)
        free(tracks.usual[i].fields.items);
    g_free(tracks.usual);
    for (guint i = 0; i < tracks.gauges->len; i++)
        gauge_finish(&g_array_index(tracks.gauges, struct series_gauge, i).gauge,
                     tracks.range->end_ns);
    g_hash_table_unref(tracks.queues);
    g_array_unref(tracks.gauges);
}

void export_perfetto(const struct capture *capture, struct frame_range frames, FILE *out)
{
    struct trace_writer writer;
    struct cap_time range = {0};
    g_autoptr(GHashTable) processes = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, g_free);
    trace_writer_init(&writer, out, capture_timed_range(capture).start_ns);
    for (guint s = 0; s < capture->streams->len; s++) {
        struct stream *stream = capture->streams->pdata[s];
        if (stream->passes->len == 0)
            continue;
        uint64_t *process = g_hash_table_lookup(processes, &stream->process.pid);
        if (!process) {
            process = g_new(uint64_t, 1);
            *process = trace_process(&writer, stream->process.pid, stream->process.name);
            g_hash_table_insert(processes, &stream->process.pid, process);
        }
        write_stream(
            (struct stream_tracks){
                .writer = &writer, .stream = stream, .process = *process, .range = &range},
            frames);
    }
    export_samples(capture, range, &writer);
    trace_writer_finish(&writer);
}
