/* An aligned table for a terminal. */
#pragma once
#include <glib.h>
#include <stdio.h>

struct table;

/* `alignment` has an 'l' or an 'r' for each column. */
struct table *table_new(const char *alignment);

/* Prints the table, and frees it. */
void table_print(struct table *table, FILE *out);

/* Cells fill rows from the left. Their text is made printable, and a long one is shortened. */
G_GNUC_PRINTF(2, 3) void table_cell(struct table *table, const char *format, ...);

/* Takes `text`. */
void table_take(struct table *table, char *text);

void table_skip(struct table *table, size_t cells);

/* A row of fixed texts, one for each column. */
void table_row(struct table *table, const char *const texts[]);

/* A line of our own that does not follow the columns. Only between rows. */
G_GNUC_PRINTF(2, 3) void table_line(struct table *table, const char *format, ...);
