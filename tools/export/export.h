/* A capture's executions, one by one, for other tools. Both forms stream. */
#pragma once
#include "tools/analysis/capture.h"
#include "tools/analysis/replay.h"

#include <stdio.h>

struct frame_range {
    uint64_t first, last;
};

/* To standard output. */
void export_csv(const struct capture *capture, struct frame_range frames);
void export_perfetto(const struct capture *capture, struct frame_range frames, FILE *out);

/* What both forms say of one execution. */
struct exported {
    const struct replayed *replayed;
    const char *label;        /* these two: NULL for the end of a frame */
    const char *shaders;      /* "HASH.STAGE", between spaces */
    uint64_t draws, vertices; /* the latter may be CAP_UNKNOWN */
    /* False only if they are the same as in the pass's last exported execution. */
    bool has_new_label, has_new_shaders;
};

typedef void exported_function(void *context, const struct exported *each);

void export_stream(const struct stream *stream, struct frame_range frames, exported_function *each,
                   void *context);
