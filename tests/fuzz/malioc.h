/* Our reading of what malioc prints, for the harness of statistics. */
#pragma once
#include <stdbool.h>

/* Returns a sound report, for free(). */
char *malioc_prepare(const char *directory);

/* Whether it gave figures. What follows a form feed is the errors of a malioc that failed. The
 * whole command reads it again in a child process, and keeps the result for a report. */
bool malioc_read(const char *printed, bool whole_command);
