#include "tools/export/trace_writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SEQUENCE = 1, STATE_CLEARED = 1, UNIT_NS = 1, UNIT_COUNT, UNIT_BYTES };

/* No message of an event needs more than ROOM beside its texts. Asking would double the work. */
enum { ROOM = 64, WRITTEN_AT_ONCE = 1 << 16 };

/* Protobuf strings must be UTF-8. The result lasts until the next message is packed. */
static char *valid_text(struct trace_writer *writer, const char *text)
{
    if (!text || g_utf8_validate(text, -1, NULL))
        return (char *)text;
    char *valid = g_utf8_make_valid(text, -1);
    g_ptr_array_add(writer->texts, valid);
    return valid;
}

static inline void pack(struct trace_writer *writer, cap_bytes *to, const ProtobufCMessage *message,
                        size_t most_bytes)
{
    if (!CAP_RESERVE(to, most_bytes))
        g_error("out of memory");
    to->count += (uint32_t)protobuf_c_message_pack(message, to->items + to->count);
    if (writer->texts->len)
        g_ptr_array_set_size(writer->texts, 0);
}

static void flush(struct trace_writer *writer)
{
    fwrite(writer->packets.items, 1, writer->packets.count, writer->out);
    writer->packets.count = 0;
}

static void write_packet(struct trace_writer *writer, Pf__Packet *packet)
{
    packet->has_sequence = true;
    packet->sequence = SEQUENCE;
    Pf__Trace trace = PF__TRACE__INIT;
    trace.n_packets = 1;
    trace.packets = &packet;
    pack(writer, &writer->packets, &trace.base, pf__trace__get_packed_size(&trace));
}

void trace_writer_init(struct trace_writer *writer, FILE *out, uint64_t start_ns)
{
    *writer = (struct trace_writer){.out = out, .texts = g_ptr_array_new_with_free_func(g_free)};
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
    flush(writer);
    free(writer->packets.items);
    free(writer->event.items);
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
    return fabs(value) < 0x1p63 && value == (double)(int64_t)value;
}

void trace_name(struct trace_writer *writer, const char *name)
{
    Pf__TrackEventPart part = PF__TRACK_EVENT_PART__INIT;
    part.name = valid_text(writer, name);
    pack(writer, &writer->event, &part.base, ROOM + strlen(part.name));
}

static void annotate(struct trace_writer *writer, const char *name, Pf__Annotation *annotation)
{
    Pf__TrackEventPart part = PF__TRACK_EVENT_PART__INIT;
    part.annotation = annotation;
    annotation->name = valid_text(writer, name);
    pack(writer, &writer->event, &part.base,
         ROOM + strlen(annotation->name) + (annotation->text ? strlen(annotation->text) : 0));
}

void trace_annotate_text(struct trace_writer *writer, const char *name, const char *text)
{
    Pf__Annotation annotation = PF__ANNOTATION__INIT;
    annotation.text = valid_text(writer, text);
    annotate(writer, name, &annotation);
}

/* 0 unless it is UTF-8. The same few names come for every execution. */
static size_t valid_size(struct trace_writer *writer, const char *name)
{
    struct checked_name *checked = &writer->names[(uintptr_t)name % G_N_ELEMENTS(writer->names)];
    if (checked->name != name)
        *checked = (struct checked_name){name, g_utf8_validate(name, -1, NULL) ? strlen(name) : 0};
    return checked->size;
}

void trace_annotate_number(struct trace_writer *writer, const char *name, double value)
{
    if (!is_whole(value)) {
        Pf__Annotation annotation = PF__ANNOTATION__INIT;
        annotation.has_real = true;
        annotation.real = value;
        annotate(writer, name, &annotation);
        return;
    }
    Pf__WholeAnnotation whole = PF__WHOLE_ANNOTATION__INIT;
    whole.integer = (int64_t)value;
    whole.name = (ProtobufCBinaryData){valid_size(writer, name), (uint8_t *)name};
    if (whole.name.len == 0) {
        char *valid = valid_text(writer, name);
        whole.name = (ProtobufCBinaryData){strlen(valid), (uint8_t *)valid};
    }
    Pf__WholePart part = PF__WHOLE_PART__INIT;
    part.annotation = &whole;
    pack(writer, &writer->event, &part.base, ROOM + whole.name.len);
}

static void append(cap_bytes *to, const cap_bytes *from)
{
    if (!CAP_EXTEND(to, from->items, from->count))
        g_error("out of memory");
}

void trace_save(const struct trace_writer *writer, cap_bytes *saved)
{
    saved->count = 0;
    append(saved, &writer->event);
}

void trace_repeat(struct trace_writer *writer, const cap_bytes *saved)
{
    append(&writer->event, saved);
}

static void write_timed(struct trace_writer *writer, const ProtobufCMessage *trace,
                        size_t most_bytes)
{
    pack(writer, &writer->packets, trace, most_bytes);
    if (writer->packets.count >= WRITTEN_AT_ONCE)
        flush(writer);
}

void trace_event(struct trace_writer *writer, uint64_t track, enum event_type type,
                 uint64_t time_ns)
{
    Pf__TrackEvent event = PF__TRACK_EVENT__INIT;
    event.track = track;
    event.type = type;
    pack(writer, &writer->event, &event.base, ROOM);
    Pf__EventPacket packet = PF__EVENT_PACKET__INIT;
    packet.timestamp = time_ns;
    packet.sequence = SEQUENCE;
    packet.track_event = (ProtobufCBinaryData){writer->event.count, writer->event.items};
    packet.clock = PERFETTO_MONOTONIC;
    Pf__EventTrace trace = PF__EVENT_TRACE__INIT;
    trace.packet = &packet;
    write_timed(writer, &trace.base, ROOM + writer->event.count);
    writer->event.count = 0;
}

void trace_value(struct trace_writer *writer, uint64_t track, uint64_t time_ns, double value)
{
    Pf__CounterEvent event = PF__COUNTER_EVENT__INIT;
    event.track = track;
    event.type = EVENT_COUNTER;
    event.has_integer = is_whole(value);
    event.has_real = !event.has_integer;
    event.integer = event.has_integer ? (int64_t)value : 0;
    event.real = value;
    Pf__CounterPacket packet = PF__COUNTER_PACKET__INIT;
    packet.timestamp = time_ns;
    packet.sequence = SEQUENCE;
    packet.track_event = &event;
    packet.clock = PERFETTO_MONOTONIC;
    Pf__CounterTrace trace = PF__COUNTER_TRACE__INIT;
    trace.packet = &packet;
    write_timed(writer, &trace.base, ROOM);
}
