/* What the names of a table's columns say about time. Pure functions. */
#pragma once
#include <stdbool.h>

/* Nanoseconds for "ms", "seconds" and so on; 0 for anything else. */
double time_unit_ns(const char *unit);

/* Whether the column only numbers or times the rows. */
bool is_bookkeeping_name(const char *name);

/* The name's words without a unit at their end, for g_free(). */
char *split_unit(const char *name, double *unit_ns);

/* 0 unless it names a time column; a name with a unit is the surer. */
int time_name_rank(const char *name);
