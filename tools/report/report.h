/* The forms of a report. */
#pragma once
#include "tools/analysis/capture.h"
#include "tools/analysis/gpu_profiles.h"

#include <jansson.h>
#include <stdio.h>

#define DEFAULT_FPS 60.0

struct report_options {
    double fps;
    const struct gpu_profile *gpu; /* NULL to go by each stream's device */
    bool attachments;              /* a row for each */
    bool estimates;                /* a table of them */
    const char *rank;              /* a counter to list all passes by; or NULL */
    bool all;                      /* every finding and occasional pass, not just the heaviest */
};

void report_table(const struct capture *capture, const struct report_options *options, FILE *out);

/* These two go to standard output. */
void report_json(const struct capture *capture, const struct report_options *options);
void report_csv(const struct capture *capture);

/* What report_json() prints. */
json_t *report_document(const struct capture *capture, const struct report_options *options);

/* The capture must have timelines. `path` is "-" for standard output. False after a complaint. */
bool report_html(const struct capture *capture, const struct report_options *options,
                 const char *path);
