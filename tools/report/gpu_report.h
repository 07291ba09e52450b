/* The part of a report that depends on the GPU: a profile's estimates, and power. */
#pragma once
#include "tools/analysis/gpu_estimate.h"
#include "tools/report/report.h"

#include <jansson.h>

/* Adds to the `estimate` objects of a stream's JSON and of each of its `passes`. */
void gpu_add_estimates(json_t *object, const struct stream *stream,
                       const struct report_options *options);

/* The lines that follow the totals of a stream that has frames. */
void gpu_print_totals(const struct stream *stream, const struct report_options *options, FILE *out);

void gpu_print_list(FILE *out);
