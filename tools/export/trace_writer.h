/* Writes a Perfetto trace of track events. Times are on CLOCK_MONOTONIC; texts may be any bytes. */
#pragma once
#include "capture/encoder.h"
#include "tools/import/trace_packets.h"

#include <glib.h>
#include <stdio.h>

enum event_type { EVENT_BEGIN = 1, EVENT_END, EVENT_INSTANT, EVENT_COUNTER };

struct trace_writer {
    FILE *out;
    uint64_t last_track;
    cap_bytes packets; /* that are not yet written */
    cap_bytes event;   /* the fields of the next */
    GPtrArray *texts;
    struct checked_name {
        const char *name;
        size_t size;
    } names[251];
};

void trace_writer_init(struct trace_writer *writer, FILE *out, uint64_t start_ns);
void trace_writer_finish(struct trace_writer *writer);

/* Each returns the new track. `parent` may be 0. */
uint64_t trace_process(struct trace_writer *writer, uint32_t pid, const char *name);
uint64_t trace_track(struct trace_writer *writer, uint64_t parent, const char *name);
uint64_t trace_counter_track(struct trace_writer *writer, uint64_t parent, const char *name,
                             const char *unit);

/* For the next event. A number's name must last as long as the writer. */
void trace_name(struct trace_writer *writer, const char *name);
void trace_annotate_text(struct trace_writer *writer, const char *name, const char *text);
void trace_annotate_number(struct trace_writer *writer, const char *name, double value);

/* Saves what the next event has so far, and gives a later one the same. The caller frees the items.
 */
void trace_save(const struct trace_writer *writer, cap_bytes *saved);
void trace_repeat(struct trace_writer *writer, const cap_bytes *saved);

void trace_event(struct trace_writer *writer, uint64_t track, enum event_type type,
                 uint64_t time_ns);
void trace_value(struct trace_writer *writer, uint64_t track, uint64_t time_ns, double value);
