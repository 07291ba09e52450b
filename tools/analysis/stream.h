/* One capture file, reduced to its passes and its typical frame. */
#pragma once
#include "tools/analysis/frames.h"
#include "tools/analysis/timeline.h"
#include "tools/findings/finding.h"
#include "tools/trial/log.h"

struct stream {
    char *path;
    struct cap_process process;
    struct trial_log *trial; /* NULL unless the app ran under `tilemeter try` */
    char *device;            /* the GPUs that ran passes; failing that, all that were opened */
    enum cap_clock clock;    /* the least exact among them; none if nothing was timed */
    bool complete;
    GPtrArray *notes, *unknown_extensions; /* strings */

    struct frame_rule frame_rule;
    uint64_t frames;          /* that are reported */
    uint64_t all_frames;      /* in the file */
    struct cap_traffic frame; /* medians, over the passes whose bytes are known */
    uint64_t frame_total, peak_total, peak_frame;
    uint64_t passes_left_out;
    bool is_mostly_unframed;   /* more executions follow its last frame than lie in all of them */
    struct timeline *timeline; /* NULL unless it was asked for */

    struct estimate estimate; /* of a typical frame */
    uint64_t frame_vertices;  /* likewise; only those that the commands state */
    const struct pass *most_vertices;
    bool has_typical_passes;

    GPtrArray *all_passes; /* also those outside the reported frames, which findings can name */
    GPtrArray *passes;     /* in order of first execution */
    GPtrArray *findings;   /* struct finding, largest saving first */
};

/* `only_frame` is CAP_UNKNOWN for all. NULL if the file cannot be opened, with the reason in
 * `problem`. Otherwise it fills and takes over `timeline`, which may be NULL. */
struct stream *stream_load(const char *path, uint64_t only_frame, struct shader_catalog *catalog,
                           struct timeline *timeline, char problem[CAP_PROBLEM_SIZE]);
void stream_free(void *object);

/* Whether the pass runs in at least half of the frames. */
static inline bool stream_is_typical(const struct stream *stream, const struct pass *pass)
{
    return 2 * pass->executions >= stream->frames;
}

/* Where no pass is typical, such as in frames of one submit each, all stand for a typical frame. */
static inline bool stream_is_occasional(const struct stream *stream, const struct pass *pass)
{
    return stream->has_typical_passes && !stream_is_typical(stream, pass);
}

/* A figure for one execution of `pass` as its part of a typical frame: whole for a typical pass,
 * and otherwise averaged over all frames. CAP_UNKNOWN stays so. */
uint64_t stream_per_frame(const struct stream *stream, const struct pass *pass, uint64_t figure);

/* For each reason why reads may be missing, the first struct site whose store it leaves unjudged.
 */
GPtrArray *stream_blind_spots(const struct stream *stream);
