/* What changed between two captures. Both must have been loaded with timelines, and must outlive
 * the diff. */
#pragma once
#include "tools/analysis/capture.h"

#include <jansson.h>
#include <stdio.h>

/* After minus before. */
struct delta {
    int64_t load_bytes, store_bytes, resolve_bytes, msaa_writeback_bytes, total_bytes, gpu_ns;
    bool bytes_known, time_known;
};

enum change {
    CHANGE_GREW,
    CHANGE_CAME,
    CHANGE_SHRANK,
    CHANGE_WENT,
    CHANGE_SHIFTED, /* between the byte fields, with the same total */
    CHANGE_SAME,
    CHANGE_UNKNOWN,
    CHANGE_COUNT
};

struct pass_change {
    const struct pass *before, *after; /* either may be NULL */
    enum change change;
    struct delta delta; /* of one execution */
    bool shaders_changed;
};

struct stream_diff {
    const struct stream *before, *after;  /* either may be NULL; then nothing else is known */
    struct delta delta;                   /* of the typical frame */
    uint64_t gpu_ns_before, gpu_ns_after; /* sums over its passes, or CAP_UNKNOWN */
    GArray *typical, *occasional;         /* struct pass_change, the largest change first */
    GPtrArray *fixed_findings, *new_findings;
};

struct diff {
    const struct capture *before, *after;
    GPtrArray *streams; /* struct stream_diff: pairs first, and of those the heaviest */
    GPtrArray *notes;   /* strings: why the figures could mislead */
};

struct diff *diff_new(const struct capture *before, const struct capture *after);
void diff_free(struct diff *diff);

const char *change_name(enum change change);

static inline const struct pass *changed_pass(const struct pass_change *change)
{
    return change->after ? change->after : change->before;
}

/* `all` lists every pass, not just the largest changes. */
void diff_table(const struct diff *diff, bool all, FILE *out);

json_t *diff_json_document(const struct diff *diff);

/* The same, to standard output. */
void diff_json(const struct diff *diff);
