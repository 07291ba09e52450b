/* A table with a time column, however a spreadsheet or a profiler saved it. */
#pragma once
#include "tools/import/column_names.h"
#include "tools/import/csv_rows.h"
#include "tools/import/number.h"

#include <glib.h>

#define NOT_UTF8 "its encoding is not UTF-8; save it as \"CSV UTF-8\""

/* What the user said; NULL to go by the file. */
struct sheet_hints {
    const char *time_column, *decimal;
};

struct sheet_column {
    char *name;
    char *unit; /* from a row below the header; or NULL */
    uint64_t numbers, percentages;
    uint64_t text_line; /* of its first cell that is no number; or 0 */
    char *text;
};

struct sheet {
    const char *path;
    char delimiter;
    enum decimal_mark mark;
    GArray *columns; /* struct sheet_column */
    size_t time_column;
    double time_unit_ns; /* 0 if the header names none */
    uint64_t first_line, last_line, rows;
    uint64_t footer_line;         /* where rows without a time end the file; or 0 */
    long double earliest, latest; /* in the file's unit */
};

/* Reads the whole file, to learn its layout. False after a complaint; finish it all the same. */
bool sheet_survey(struct sheet *sheet, const char *path, struct sheet_hints hints);
void sheet_finish(struct sheet *sheet);

/* False stops the reading, as a failure. */
typedef bool sheet_function(void *context, int64_t time_ns, const struct row *row);

/* Reads the rows with a time. `time_unit_ns` must be set. False after a complaint. */
bool sheet_read(const struct sheet *sheet, sheet_function *each, void *context);
