/* Brings another tool's counters into a capture: a Perfetto trace, or a table with a time column.
 */
#pragma once
#include "tools/counters/attribution.h"

/* What the user said. Any may be NULL. */
struct import_options {
    const char *offset;  /* to add to the file's times, with a unit: "1.5s" */
    const char *markers; /* Streamline's annotation log */
    const char *time_column, *time_unit, *decimal;
    char **averaged, **summed; /* names of counters, each list ending with NULL */
};

/* Gives the capture's streams the file's counters, and keeps them for later reports. `each` may be
 * NULL. Returns sentences on what was read and how it was aligned, or NULL after a complaint. */
GPtrArray *import_file(const struct capture *capture, const char *path,
                       const struct import_options *options, sharing_function *each, void *context);

/* The same with the default options, saying those sentences on standard error. `run` is NULL for
 * the newest. False after a complaint. */
bool import_into_run(const char *directory, const char *run, const char *path);
