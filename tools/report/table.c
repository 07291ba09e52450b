#include "tools/report/table.h"

#include "tools/report/text.h"

#include <stdbool.h>
#include <string.h>

enum { MAX_COLUMNS = 16, MAX_CELL_CHARACTERS = 64 };

struct cell {
    char *text;
    bool is_line;
};

struct table {
    const char *alignment;
    size_t column, widths[MAX_COLUMNS];
    GArray *cells;
};

struct table *table_new(const char *alignment)
{
    g_assert(strlen(alignment) <= MAX_COLUMNS);
    struct table *table = g_new0(struct table, 1);
    table->alignment = alignment;
    table->cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    return table;
}

/* The middle goes, because the end of a label often tells it from its neighbours. */
static char *shorten(char *text)
{
    glong length = g_utf8_strlen(text, -1), half = (MAX_CELL_CHARACTERS - 3) / 2;
    if (length <= MAX_CELL_CHARACTERS)
        return text;
    g_autofree char *start = g_utf8_substring(text, 0, half);
    char *shorter = g_strconcat(start, "...", g_utf8_offset_to_pointer(text, length - half), NULL);
    g_free(text);
    return shorter;
}

void table_take(struct table *table, char *text)
{
    struct cell cell = {.text = shorten(text_printable(text))};
    g_free(text);
    g_array_append_val(table->cells, cell);
    size_t width = text_width(cell.text);
    table->widths[table->column] = MAX(table->widths[table->column], width);
    table->column = table->alignment[table->column + 1] ? table->column + 1 : 0;
}

void table_cell(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    table_take(table, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void table_skip(struct table *table, size_t cells)
{
    while (cells-- > 0)
        table_take(table, g_strdup(""));
}

void table_row(struct table *table, const char *const texts[])
{
    for (size_t i = 0; table->alignment[i]; i++)
        table_cell(table, "%s", texts[i]);
}

void table_line(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct cell cell = {.text = g_strdup_vprintf(format, arguments), .is_line = true};
    va_end(arguments);
    g_array_append_val(table->cells, cell);
}

void table_print(struct table *table, FILE *out)
{
    g_autoptr(GString) row = g_string_new(NULL);
    size_t column = 0;
    for (guint i = 0; i < table->cells->len; i++) {
        struct cell *cell = &g_array_index(table->cells, struct cell, i);
        int padding = cell->is_line ? 0 : (int)(table->widths[column] - text_width(cell->text));
        int before = table->alignment[column] == 'r' ? padding : 0;
        g_string_append_printf(row, "%*s%s%*s  ", before, "", cell->text, padding - before, "");
        if (cell->is_line || !table->alignment[++column]) {
            fprintf(out, "%s\n", g_strchomp(row->str));
            g_string_truncate(row, 0);
            column = 0;
        }
        g_free(cell->text);
    }
    g_array_unref(table->cells);
    g_free(table);
}
