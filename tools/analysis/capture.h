/* One run in a capture directory. */
#pragma once
#include "tools/analysis/stream.h"

struct capture {
    const char *directory;
    uint64_t only_frame; /* CAP_UNKNOWN for all */
    char *run;
    GPtrArray *other_runs; /* strings, newest first */
    GPtrArray *unreadable; /* strings: "FILE: why" */
    GPtrArray *streams;    /* those with passes first; otherwise in order of their start */
    struct shader_catalog catalog;
};

/* `run` is NULL for the newest. Complains of each unreadable file. Returns NULL, after a complaint,
 * if there is nothing to read. Keeps `directory`. */
struct capture *capture_load(const char *directory, const char *run, uint64_t only_frame);
void capture_free(struct capture *capture);

/* The same, with a timeline in each stream. */
struct capture *capture_load_timelines(const char *directory, const char *run, uint64_t only_frame,
                                       uint64_t loading_frames);

/* The same without reading any shader, which can take minutes: for the passes and their work alone.
 * It has no findings, no figures from periodic samples and no medians for a shader in a pass, and
 * its estimates are worthless. */
struct capture *capture_load_work(const char *directory, const char *run);

/* Faster still, and without what the passes and their shaders read. */
struct capture *capture_load_passes(const char *directory, const char *run);

static inline bool capture_reports_frame(const struct capture *capture, uint64_t frame)
{
    return capture->only_frame == CAP_UNKNOWN || capture->only_frame == frame;
}

/* From the first GPU time of any stream to the last; zero if nothing was timed. */
struct cap_time capture_timed_range(const struct capture *capture);

/* Whether it is of GL over Zink or ANGLE, so that its process's Vulkan stream has its work too. */
bool stream_runs_on_vulkan(const struct stream *stream);

/* Whether both were read from the same files. */
bool capture_is_same_run(const struct capture *a, const struct capture *b);

/* Puts the streams' notes on standard error, for output that does not show them to a person. */
void capture_complain_of_notes(const struct capture *capture);

/* The paths of a run's capture files, sorted. */
GPtrArray *capture_run_files(const char *directory, const char *run);

/* The IDs of its runs, newest first. */
GPtrArray *capture_runs(const char *directory);

/* Whether any process of this run has created its file. */
bool capture_has_run(const char *directory, const char *run);
