/* One capture file, reduced to its passes and its typical frame. */
#pragma once
#include "tools/analysis/frames.h"
#include "tools/analysis/timeline.h"
#include "tools/findings/finding.h"
#include "tools/trial/log.h"

/* More executions than the interposers can have waiting for their times. */
enum { TIME_WINDOW = 1 << 18 };

struct stream {
    char *path;
    struct cap_process process;
    struct trial_log *trial; /* NULL unless the app ran under `tilemeter try` */
    char *device;            /* the GPUs that ran passes; failing that, all that were opened */
    enum cap_clock clock;    /* the least exact among them; none if nothing was timed */
    bool complete;
    GPtrArray *notes, *unknown_extensions; /* strings */
    GPtrArray *gaps;                       /* those notes that say why it is not complete */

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

    uint64_t executions;   /* in the file */
    struct cap_time timed; /* from the first GPU time to the last; zero if there is none */
    GPtrArray *counters;   /* struct series */
    bool has_samples;      /* periodic ones, of its own */
    uint64_t counter_lag;  /* the most executions between one and the record of its counters */

    GPtrArray *all_passes; /* also those outside the reported frames, which findings can name */
    GPtrArray *passes;     /* in order of first execution */
    GPtrArray *findings;   /* struct finding, largest saving first */
};

struct stream_request {
    uint64_t only_frame;       /* CAP_UNKNOWN for all */
    struct timeline *timeline; /* to fill; or NULL */
    bool skips_graph;          /* so nothing is known of what passes read */
};

/* NULL if the file cannot be opened, with the reason in `problem`. Otherwise it takes over the
 * timeline. */
struct stream *stream_load(const char *path, struct stream_request request,
                           struct shader_catalog *catalog, char problem[CAP_PROBLEM_SIZE]);

/* Without passes. */
struct stream *stream_new(const char *path, const struct cap_process *process);
void stream_free(void *object);

/* Makes `range`, which may be zero, enclose `time`. */
static inline void widen_time(struct cap_time *range, struct cap_time time)
{
    range->start_ns = range->end_ns ? MIN(range->start_ns, time.start_ns) : time.start_ns;
    range->end_ns = MAX(range->end_ns, time.end_ns);
}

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
