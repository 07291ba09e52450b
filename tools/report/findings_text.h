/* A stream's findings and estimates, for a terminal. */
#pragma once
#include "tools/report/report.h"

void print_findings(const struct stream *stream, const struct report_options *options, FILE *out);

/* A row for each pass and each of its shaders. */
void print_estimates(const struct stream *stream, FILE *out);
