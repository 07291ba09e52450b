/* The forms of a report. */
#pragma once
#include "tools/capture.h"
#include "tools/gpu_profiles.h"

#include <stdio.h>

#define DEFAULT_FPS 60.0

struct report_options {
    double fps;
    const struct gpu_profile *gpu; /* NULL to go by each stream's device */
    bool attachments;              /* a row for each */
    bool estimates;                /* a table of them */
    bool all;                      /* every finding and occasional pass, not just the heaviest */
};

void report_table(const struct capture *capture, const struct report_options *options, FILE *out);

/* These two go to standard output. */
void report_json(const struct capture *capture, const struct report_options *options);
void report_csv(const struct capture *capture);
