/* Holds a capture to limits. Captures must have been loaded with timelines, and must outlive the
 * verdict. */
#pragma once
#include "tools/analysis/capture.h"

#include <stdio.h>

struct limits {
    uint64_t frame_bytes, peak_bytes, growth_bytes; /* CAP_UNKNOWN for no limit */
    double growth_percent;                          /* negative for no limit */
    const struct capture *baseline;                 /* with a limit on growth; else NULL */
    GPtrArray *forbidden_rules;                     /* strings */
    bool allow_incomplete, allow_trial;
};

struct culprit {
    const struct pass *pass;
    int64_t bytes; /* its part of the measured figure */
    bool known;
    char *why; /* may be NULL */
};

struct outcome {
    const char *check;
    const struct stream *stream; /* NULL if it concerns the whole capture */
    bool passed;
    bool measured; /* the two figures hold */
    int64_t bytes, limit_bytes;
    char *message;
    GArray *culprits; /* struct culprit, the largest first; empty if it passed */
};

struct verdict {
    GPtrArray *outcomes;
    GPtrArray *notes; /* strings */
    guint failures;
};

struct verdict *check_capture(const struct capture *capture, const struct limits *limits);
void verdict_free(struct verdict *verdict);

void verdict_print(const struct verdict *verdict, FILE *out);

/* To standard output. */
void verdict_json(const struct verdict *verdict);
