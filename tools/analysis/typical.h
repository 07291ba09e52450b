/* The passes of a typical frame, and how another frame departs from it. The order in a frame, and
 * departures, need a stream that was loaded with its timeline. */
#pragma once
#include "tools/analysis/stream.h"

struct pass_lists {
    GPtrArray *typical;    /* in the order that a frame runs them */
    GPtrArray *occasional; /* in fewer than half of the frames; in order of first execution */
};

/* Where no pass runs in half of the frames, all count as typical. */
struct pass_lists pass_lists_of(const struct stream *stream);
void pass_lists_finish(struct pass_lists *lists);

enum departure_kind { DEPARTURE_EXTRA, DEPARTURE_MISSING, DEPARTURE_RESIZED };

struct departure {
    const struct pass *pass;
    enum departure_kind kind;
    int64_t bytes; /* more than in a typical frame */
    bool known;
};

/* An array of struct departure, the largest addition first. */
GArray *departures_of(const struct stream *stream, const struct frame_record *frame);
