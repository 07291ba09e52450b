/* The table of a stream's passes, for a terminal. */
#pragma once
#include "tools/report/report.h"

/* Ends with the reason for each "?" in it. */
void print_pass_table(const struct stream *stream, const struct report_options *options, FILE *out);
