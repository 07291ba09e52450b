/* The tool's own access to files that may hold a studio's shaders. See also capture/files.h. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Creates or replaces an output that the user named, private to the user. Writes through a symbolic
 * link only to a pipe, a device or our standard output. NULL after a complaint. */
FILE *output_open(const char *path);

/* False after a complaint. */
bool output_close(FILE *out, const char *path);

/* All that is left of `descriptor`, which it closes, and a NUL; for g_free(). NULL with errno,
 * which is EFBIG past `limit`, and is left alone if `descriptor` is -1. */
char *read_whole(int descriptor, size_t limit, size_t *size);
