#include "tools/export/trace_writer.h"

#include <math.h>

enum { SEQUENCE = 1, STATE_CLEARED = 1, UNIT_NS = 1, UNIT_COUNT, UNIT_BYTES };

/* Protobuf strings must be UTF-8. The result lasts until the next packet is written. */
static char *valid_text(struct trace_writer *writer, const char *text)
{
    if (!text || g_utf8_validate(text, -1, NULL))
        return (char *)text;
    char *valid = g_utf8_make_valid(text, -1);
    g_ptr_array_add(writer->texts, valid);
    return valid;
}

static void write_packet(struct trace_writer *writer, Pf__Packet *packet)
{
    packet->has_sequence = true;
    packet->sequence = SEQUENCE;
    Pf__Trace trace = PF__TRACE__INIT;
    trace.n_packets = 1;
    trace.packets = &packet;
    g_byte_array_set_size(writer->packet, (guint)pf__trace__get_packed_size(&trace));
    fwrite(writer->packet->data, 1, pf__trace__pack(&trace, writer->packet->data), writer->out);
    g_ptr_array_set_size(writer->texts, 0);
}

void trace_writer_init(struct trace_writer *writer, FILE *out, uint64_t start_ns)
{
    *writer = (struct trace_writer){out,
                                    0,
                                    g_byte_array_new(),
                                    g_array_new(FALSE, FALSE, sizeof(Pf__Annotation)),
                                    g_ptr_array_new(),
                                    g_ptr_array_new_with_free_func(g_free)};
    /* The capture does not know the time since boot, so ours becomes the trace's own clock. */
    Pf__ClockReading reading = PF__CLOCK_READING__INIT, *readings = &reading;
    reading.has_clock = reading.has_timestamp = true;
    reading.clock = PERFETTO_MONOTONIC;
    reading.timestamp = start_ns;
    Pf__ClockSnapshot snapshot = PF__CLOCK_SNAPSHOT__INIT;
    snapshot.n_readings = 1;
    snapshot.readings = &readings;
    snapshot.has_primary_clock = true;
    snapshot.primary_clock = PERFETTO_MONOTONIC;
    Pf__Packet packet = PF__PACKET__INIT;
    packet.clock_snapshot = &snapshot;
    packet.has_sequence_flags = true;
    packet.sequence_flags = STATE_CLEARED;
    write_packet(writer, &packet);
}

void trace_writer_finish(struct trace_writer *writer)
{
    g_byte_array_unref(writer->packet);
    g_array_unref(writer->annotations);
    g_ptr_array_unref(writer->pointers);
    g_ptr_array_unref(writer->texts);
}

static uint64_t write_track(struct trace_writer *writer, uint64_t parent, const char *name,
                            Pf__Process *process, Pf__CounterTrack *counter)
{
    Pf__Track track = PF__TRACK__INIT;
    track.has_uuid = true;
    track.uuid = ++writer->last_track;
    track.has_parent = parent != 0;
    track.parent = parent;
    track.name = valid_text(writer, name);
    track.process = process;
    track.counter = counter;
    Pf__Packet packet = PF__PACKET__INIT;
    packet.track = &track;
    write_packet(writer, &packet);
    return track.uuid;
}

uint64_t trace_process(struct trace_writer *writer, uint32_t pid, const char *name)
{
    Pf__Process process = PF__PROCESS__INIT;
    process.has_pid = true;
    process.pid = (int32_t)pid;
    process.name = valid_text(writer, name);
    return write_track(writer, 0, NULL, &process, NULL);
}

uint64_t trace_track(struct trace_writer *writer, uint64_t parent, const char *name)
{
    return write_track(writer, parent, name, NULL, NULL);
}

uint64_t trace_counter_track(struct trace_writer *writer, uint64_t parent, const char *name,
                             const char *unit)
{
    Pf__CounterTrack counter = PF__COUNTER_TRACK__INIT;
    counter.unit = g_str_equal(unit, "bytes") ? UNIT_BYTES : g_str_equal(unit, "ns") ? UNIT_NS : 0;
    counter.has_unit = counter.unit != 0;
    counter.unit_name = counter.has_unit || !*unit ? NULL : valid_text(writer, unit);
    return write_track(writer, parent, name, NULL, &counter);
}

static bool is_whole(double value)
{
    return fabs(value) < 0x1p63 && value == floor(value);
}

void trace_annotate_text(struct trace_writer *writer, const char *name, const char *text)
{
    Pf__Annotation annotation = PF__ANNOTATION__INIT;
    annotation.name = valid_text(writer, name);
    annotation.text = valid_text(writer, text);
    g_array_append_val(writer->annotations, annotation);
}

void trace_annotate_number(struct trace_writer *writer, const char *name, double value)
{
    Pf__Annotation annotation = PF__ANNOTATION__INIT;
    annotation.name = valid_text(writer, name);
    annotation.has_integer = is_whole(value);
    annotation.has_real = !annotation.has_integer;
    annotation.integer = annotation.has_integer ? (int64_t)value : 0;
    annotation.real = value;
    g_array_append_val(writer->annotations, annotation);
}

static void write_event(struct trace_writer *writer, Pf__TrackEvent *event, uint64_t track,
                        enum event_type type, uint64_t time_ns)
{
    event->has_track = event->has_type = true;
    event->track = track;
    event->type = type;
    Pf__Packet packet = PF__PACKET__INIT;
    packet.has_timestamp = packet.has_clock = true;
    packet.timestamp = time_ns;
    packet.clock = PERFETTO_MONOTONIC;
    packet.track_event = event;
    write_packet(writer, &packet);
}

void trace_event(struct trace_writer *writer, uint64_t track, enum event_type type,
                 uint64_t time_ns, const char *name)
{
    Pf__TrackEvent event = PF__TRACK_EVENT__INIT;
    for (guint i = 0; i < writer->annotations->len; i++)
        g_ptr_array_add(writer->pointers, &g_array_index(writer->annotations, Pf__Annotation, i));
    event.n_annotations = writer->pointers->len;
    event.annotations = (Pf__Annotation **)writer->pointers->pdata;
    event.name = valid_text(writer, name);
    write_event(writer, &event, track, type, time_ns);
    g_array_set_size(writer->annotations, 0);
    g_ptr_array_set_size(writer->pointers, 0);
}

void trace_value(struct trace_writer *writer, uint64_t track, uint64_t time_ns, double value)
{
    Pf__TrackEvent event = PF__TRACK_EVENT__INIT;
    event.has_integer = is_whole(value);
    event.has_real = !event.has_integer;
    event.integer = event.has_integer ? (int64_t)value : 0;
    event.real = value;
    write_event(writer, &event, track, EVENT_COUNTER, time_ns);
}
