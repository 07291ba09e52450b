/* Text for people. Labels and names come from the app, so any bytes can be in them. Every result
 * is for g_free(). */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* Valid UTF-8 in which control characters are spelled out, so that a terminal only prints it. */
char *text_printable(const char *text);

/* Of printable text, in terminal columns. */
size_t text_width(const char *text);

/* Decimal megabytes. Only zero reads "0". */
char *text_megabytes(uint64_t bytes);

/* A count with its noun: "1 pass", "2 passes". */
char *text_count(uint64_t count, const char *one, const char *many);

/* The 16 hex digits of a shader's hash. */
char *text_hash(uint64_t hash);
