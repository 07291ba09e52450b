/* Text for people. Labels and names come from the app, so any bytes can be in them. Every result
 * is for g_free(). */
#pragma once
#include <glib.h>
#include <stdint.h>
#include <stdio.h>

/* Valid UTF-8 in which control characters are spelled out, so that a terminal only prints it. */
char *text_printable(const char *text);

/* One line, made printable. */
G_GNUC_PRINTF(2, 3) void text_print_line(FILE *out, const char *format, ...);

/* Of printable text, in terminal columns. */
size_t text_width(const char *text);

/* Decimal megabytes. Only zero reads "0". */
char *text_megabytes(uint64_t bytes);

/* The same with a sign. */
char *text_megabytes_change(int64_t bytes);

/* The same, or "?" for CAP_UNKNOWN. */
char *text_estimate(uint64_t bytes);

/* A count with its noun: "1 pass", "2 passes". */
char *text_count(uint64_t count, const char *one, const char *many);

/* The 16 hex digits of a shader's hash. */
char *text_hash(uint64_t hash);
