/* Cells of CSV. Each function adds its cells to a row, with a comma after each. */
#pragma once
#include "tools/analysis/stream.h"

#include <stdio.h>

/* Quoted and printable, and never a formula to a spreadsheet. */
void csv_text(GString *row, const char *text);

/* Empty if it is not known. */
void csv_figure(GString *row, uint64_t value, bool known);

/* With as few digits as read back exactly; empty for NAN. */
void csv_real(GString *row, double value);

/* The process, its ID and the API. */
void csv_stream(GString *row, const struct stream *stream);

/* The four byte fields. */
void csv_traffic(GString *row, const struct cap_traffic *traffic);

/* Has a prefix, because a counter can have the name of another column. */
void csv_counter_heading(GString *row, const char *name);

/* Makes the last cell end the row, prints the row on standard output, and empties it. */
void csv_print_row(GString *row);
