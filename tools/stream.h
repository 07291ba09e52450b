/* One capture file, reduced to its passes and its typical frame. */
#pragma once
#include "tools/frames.h"
#include "tools/pass.h"

struct stream {
    struct cap_process process;
    char *device;         /* the GPUs that ran passes; failing that, all that were opened */
    enum cap_clock clock; /* the least exact among them; none if nothing was timed */
    bool complete;
    GPtrArray *notes, *unknown_extensions; /* strings */

    struct frame_rule frame_rule;
    uint64_t frames;          /* that are reported */
    uint64_t all_frames;      /* in the file */
    struct cap_traffic frame; /* medians, over the passes whose bytes are known */
    uint64_t frame_total, peak_total, peak_frame;
    uint64_t passes_left_out;

    GPtrArray *passes; /* in order of first execution */
};

/* `only_frame` is CAP_UNKNOWN for all. NULL if the file cannot be opened, with the reason in
 * `problem`. */
struct stream *stream_load(const char *path, uint64_t only_frame, struct shader_catalog *catalog,
                           char problem[CAP_PROBLEM_SIZE]);
void stream_free(void *object);
