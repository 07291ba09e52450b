/* Messages of Streamline's annotation protocol, version 5, as Arm's own client writes them. Each
 * function adds one whole message, or nothing if memory ran out. Times are CLOCK_MONOTONIC_RAW. */
#pragma once
#include "capture/encoder.h"

/* Red, green and blue as 0xRRGGBB; 0 lets Streamline choose. */
typedef uint32_t cap_colour;

/* A view is a chart of tracks, on which jobs lie. */
struct cap_wire_job {
    int32_t view, job, track;
    uint64_t start_ns, duration_ns;
    cap_colour colour;
    const char *text;
};

/* It shows amounts that add up. */
struct cap_wire_counter {
    int32_t id;
    const char *title, *name, *units, *description;
};

void cap_wire_handshake(cap_bytes *bytes, uint32_t thread, uint32_t process);
void cap_wire_view(cap_bytes *bytes, int32_t view, const char *name);
void cap_wire_track(cap_bytes *bytes, int32_t view, int32_t track, const char *name);
void cap_wire_job(cap_bytes *bytes, const struct cap_wire_job *job);
void cap_wire_marker(cap_bytes *bytes, uint64_t time_ns, const char *text);
void cap_wire_counter(cap_bytes *bytes, const struct cap_wire_counter *counter);
void cap_wire_value(cap_bytes *bytes, uint64_t time_ns, int32_t counter, uint64_t value);
