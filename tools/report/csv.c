#include "tools/report/csv.h"

#include "tools/report/digits.h"
#include "tools/report/text.h"

#include <csv.h>
#include <math.h>

enum { WRITTEN_AT_ONCE = 1 << 16 };

static inline void end_cell(GString *row, size_t size)
{
    row->len += size + 1;
    memcpy(row->str + row->len - 1, ",", 2);
}

void csv_text(GString *row, const char *text)
{
    g_autofree char *printable = text_printable(text);
    char first = printable[strspn(printable, " ")];
    g_autofree char *guarded =
        first && strchr("=+-@", first) ? g_strconcat("'", printable, NULL) : NULL;
    const char *cell = guarded ? guarded : printable;
    size_t size = strlen(cell), most = 2 * size + 2; /* if all of it is quotes */
    end_cell(row, csv_write(csv_room(row, most + 1), most, cell, size));
}

void csv_figure(GString *row, uint64_t value, bool known)
{
    char *text = csv_room(row, DIGITS_ROOM);
    end_cell(row, known ? digits_of_whole(text, value) : 0);
}

void csv_real(GString *row, double value)
{
    char *text = csv_room(row, DIGITS_ROOM);
    end_cell(row, isnan(value) ? 0 : digits_of_real(text, value));
}

void csv_stream(GString *row, const struct stream *stream)
{
    csv_text(row, stream->process.name);
    csv_figure(row, stream->process.pid, true);
    csv_text(row, cap_api_name(stream->process.api));
}

void csv_traffic(GString *row, const struct cap_traffic *traffic)
{
    csv_figure(row, traffic->load_bytes, !traffic->unknown);
    csv_figure(row, traffic->store_bytes, !traffic->unknown);
    csv_figure(row, traffic->resolve_bytes, !traffic->unknown);
    csv_figure(row, traffic->msaa_writeback_bytes, !traffic->unknown);
}

void csv_counter_heading(GString *row, const char *name)
{
    g_autofree char *heading = g_strconcat("counter:", name, NULL);
    csv_text(row, heading);
}

void csv_flush(GString *rows)
{
    fwrite(rows->str, 1, rows->len, stdout);
    g_string_truncate(rows, 0);
}

void csv_end_row(GString *rows)
{
    rows->str[rows->len - 1] = '\n';
    if (rows->len >= WRITTEN_AT_ONCE)
        csv_flush(rows);
}
