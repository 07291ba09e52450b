#include "tools/report/csv.h"

#include "tools/report/text.h"

#include <csv.h>
#include <math.h>
#include <string.h>

/* Where up to `size` more bytes can go. */
static inline char *make_room(GString *row, size_t size)
{
    size_t length = row->len;
    if (length + size >= row->allocated_len)
        g_string_truncate(g_string_set_size(row, length + size), length);
    return row->str + length;
}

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
    end_cell(row, csv_write(make_room(row, most + 1), most, cell, size));
}

enum { MOST_CHARACTERS = 24 };

/* Writes backwards from `end`, and returns the first digit. */
static inline char *put_digits(char *end, uint64_t value)
{
    for (; value >= 100; value /= 100) {
        unsigned pair = (unsigned)(value % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    for (bool more = true; more; more = value /= 10)
        *--end = (char)('0' + value % 10);
    return end;
}

/* `start` has MOST_CHARACTERS behind it, since a copy of a known size needs no call. */
static inline void add_number(GString *row, const char *start, const char *end)
{
    memcpy(make_room(row, MOST_CHARACTERS + 1), start, MOST_CHARACTERS);
    end_cell(row, (size_t)(end - start));
}

void csv_figure(GString *row, uint64_t value, bool known)
{
    char text[2 * MOST_CHARACTERS] = {0}, *end = text + MOST_CHARACTERS;
    add_number(row, known ? put_digits(end, value) : end, end);
}

/* As "%.15g" if that reads back the same, and else as "%.17g", but far faster. For fractions from
 * 1e-4 to 1e14. Powers of ten up to 1e22 are exact, so dividing by one rounds as reading the text
 * would. */
static void add_fraction(GString *row, double value)
{
    int places = 0;
    double scale = 1;
    for (; value * scale < 1e14; places++)
        scale *= 10;
    uint64_t digits = (uint64_t)llrint(value * scale);
    if ((double)digits / scale != value) {
        places += 2;
        double product = value * (100 * scale);
        digits = (uint64_t)((int64_t)product + llrint(fma(value, 100 * scale, -product)));
    }
    for (; digits % 10 == 0; digits /= 10)
        places--;
    char text[2 * MOST_CHARACTERS] = {0}, *end = text + MOST_CHARACTERS;
    char *start = put_digits(end, digits), *point = end - places;
    while (start >= point)
        *--start = '0';
    memmove(start - 1, start, (size_t)(point - start));
    point[-1] = '.';
    add_number(row, start - 1, end);
}

void csv_real(GString *row, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (isnan(value)) {
        csv_figure(row, 0, false);
    } else if (value >= 0 && value < 0x1p63 && value == (double)(int64_t)value) {
        csv_figure(row, (uint64_t)value, true);
    } else if (value >= 1e-4 && value < 1e14) {
        add_fraction(row, value);
    } else {
        if (g_ascii_strtod(g_ascii_formatd(text, sizeof(text), "%.15g", value), NULL) != value)
            g_ascii_dtostr(text, sizeof(text), value);
        g_string_append_c(g_string_append(row, text), ',');
    }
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
