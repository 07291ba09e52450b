/* Counters for a terminal. */
#pragma once
#include "tools/analysis/capture.h"
#include "tools/counters/counter.h"

#include <stdio.h>

/* Whether any stream has a counter of this name, or one known by it. False after a complaint. */
bool check_counter_name(const struct capture *capture, const char *name);

/* A row for each counter, with the pass in which it is highest. */
void print_counter_overview(const struct stream *stream, FILE *out);

/* Each counter with its sentence and its highest passes; with `only`, that one with all passes. */
void print_counter_rankings(const struct stream *stream, const char *only, bool all_passes,
                            FILE *out);

/* The figure, marked if it is unresolved. For g_free(). */
char *figure_text(const struct series *series, const struct pass *pass);
