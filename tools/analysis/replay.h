/* Reads a loaded stream's file again, one execution at a time, in memory that does not grow with
 * its length. */
#pragma once
#include "tools/analysis/stream.h"

/* What an execution waits for before it is given out. */
enum replay_detail { REPLAY_SUBMITS, REPLAY_TIMES, REPLAY_EVERYTHING };

struct replayed_value {
    const struct series *series;
    double value;
};

/* An execution, or the end of a frame. */
struct replayed {
    const struct pass *pass; /* NULL for the end of a frame */
    uint64_t frame;
    uint64_t host_ns;     /* of the submit, or of the frame's end */
    struct cap_time time; /* on the GPU; for a frame, from the end of the last on the host */
    uint32_t device, queue, serial;
    bool awaits_time;
    GArray *resumed_serials; /* uint32_t; or NULL */

    /* With REPLAY_EVERYTHING. */
    struct cap_traffic traffic;          /* of a frame: that of its passes with known bytes */
    struct cap_definition *work, *label; /* the label may be NULL */
    GArray *values;                      /* struct replayed_value; or NULL */
};

struct replay *replay_open(const struct stream *stream, enum replay_detail detail);
void replay_close(struct replay *replay);

/* Until it is closed. Keeps `title`. */
void replay_show_progress(struct replay *replay, const char *title);

/* In the order of their submits. Valid until the next call; NULL at the end. */
const struct replayed *replay_next(struct replay *replay);

/* The struct cap_shader of a program that an execution's work names. */
const GArray *replay_program(const struct replay *replay, uint32_t program);
