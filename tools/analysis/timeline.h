/* A stream's frames over time, in memory that does not grow with their number. */
#pragma once
#include "capture/traffic.h"

#include <glib.h>

enum { TIMELINE_BUCKETS = 512, LOADING_FRAMES = 1 };

struct frame_record {
    uint64_t number;
    struct cap_traffic traffic;
    GArray *passes; /* uint32_t: indices in the stream, in the order that they ran */
    GArray *bytes;  /* uint64_t for each of them; CAP_UNKNOWN where that is so */
};

/* Consecutive frames. */
struct bucket {
    uint64_t first_frame, frames;
    uint64_t least_bytes;
    struct frame_record heaviest; /* the first of them, among equals */
};

struct timeline {
    struct bucket buckets[TIMELINE_BUCKETS];
    uint32_t used;
    uint64_t frames_per_bucket;

    uint64_t loading_frames;
    struct frame_record peak; /* the heaviest after those; without arrays if there is none */

    struct frame_record running;
    uint32_t running_count; /* of its passes; its arrays can be longer */
    GArray *usual_order;    /* of passes: the one that most frames have, if there is one */
    uint64_t usual_votes;
};

/* Frames with a number below `loading_frames` cannot be the peak. */
struct timeline *timeline_new(uint64_t loading_frames);
void timeline_free(struct timeline *timeline); /* accepts NULL */

void timeline_add_execution(struct timeline *timeline, uint32_t pass,
                            const struct cap_traffic *traffic);
void timeline_end_frame(struct timeline *timeline, uint64_t number,
                        const struct cap_traffic *traffic);
