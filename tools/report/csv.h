/* Cells of CSV. Each function adds its cells to a row, with a comma after each. */
#pragma once
#include "tools/analysis/stream.h"

#include <stdio.h>
#include <string.h>

/* Where up to `size` more bytes can go. */
static inline char *csv_room(GString *row, size_t size)
{
    size_t length = row->len;
    if (length + size >= row->allocated_len)
        g_string_truncate(g_string_set_size(row, length + size), length);
    return row->str + length;
}

/* Cells that were made before. GLib's own append is no inline function. */
static inline void csv_append(GString *row, const GString *cells)
{
    memcpy(csv_room(row, cells->len), cells->str, cells->len + 1);
    row->len += cells->len;
}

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

/* Makes the last cell end the row. Rows gather in the string, and go to standard output once there
 * are many; so after the last, call csv_flush(). */
void csv_end_row(GString *rows);
void csv_flush(GString *rows);
