#include "tools/report/csv.h"

#include "tools/report/text.h"

#include <csv.h>
#include <math.h>
#include <string.h>

void csv_text(GString *row, const char *text)
{
    g_autofree char *printable = text_printable(text);
    char first = printable[strspn(printable, " ")];
    g_autofree char *cell = g_strconcat(first && strchr("=+-@", first) ? "'" : "", printable, NULL);
    size_t start = row->len, size = csv_write(NULL, 0, cell, strlen(cell));
    g_string_set_size(row, start + size);
    csv_write(row->str + start, size, cell, strlen(cell));
    g_string_append_c(row, ',');
}

void csv_figure(GString *row, uint64_t value, bool known)
{
    char digits[sizeof("18446744073709551615")], *next = digits + sizeof(digits);
    *--next = ',';
    for (bool more = known; more; more = value /= 10)
        *--next = (char)('0' + value % 10);
    g_string_append_len(row, next, digits + sizeof(digits) - next);
}

void csv_real(GString *row, double value)
{
    if (isnan(value) || (value >= 0 && value < 0x1p63 && value == floor(value))) {
        csv_figure(row, isnan(value) ? 0 : (uint64_t)value, !isnan(value));
        return;
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (g_ascii_strtod(g_ascii_formatd(text, sizeof(text), "%.15g", value), NULL) != value)
        g_ascii_dtostr(text, sizeof(text), value);
    g_string_append_c(g_string_append(row, text), ',');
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

void csv_print_row(GString *row)
{
    row->str[row->len - 1] = '\n';
    fwrite(row->str, 1, row->len, stdout);
    g_string_truncate(row, 0);
}
