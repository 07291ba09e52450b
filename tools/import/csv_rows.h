/* The rows of a delimited text file, one at a time. UTF-8, or UTF-16 with a byte-order mark. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct row {
    char *const *cells; /* without spaces around them; empty ones at the end are left off */
    size_t count;       /* at least 1 */
    uint64_t line;
};

enum row_verdict { ROW_GO_ON, ROW_ENOUGH, ROW_FAILED };

typedef enum row_verdict row_function(void *context, const struct row *row);

/* False after a complaint, or if `each` failed. With `only_start`, it reads no more than holds any
 * header, and a row that is too long just ends it. */
bool csv_read_rows(const char *path, char delimiter, bool only_start, row_function *each,
                   void *context);
