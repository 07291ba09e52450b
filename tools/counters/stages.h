/* Joins a driver's render stages to executions, by the key and serial in our labels. */
#pragma once
#include "tools/counters/slices.h"

struct stage_join *stage_join_open(const struct capture *capture, const struct import *import);
void stage_join_close(struct stage_join *join);

/* In order of time. Leaves out the stages of passes that the capture does not have. */
bool stage_join_next(struct stage_join *join, struct slice *slice);

/* A stream's stages. */
struct stage_sums {
    size_t count;
    /* By the index of a pass: its executions, and then the time in each of the import's stages. */
    double *items;
};

/* One for each stream, all zero. */
struct stage_sums *stage_sums_new(const struct capture *capture, const struct import *import);
void stage_sums_free(const struct capture *capture, struct stage_sums *sums);

/* Sets `is_staged` for each stream that has any stage. Returns how many were joined. */
uint64_t stages_measure(const struct capture *capture, const struct import *import,
                        struct stage_sums *sums, bool *is_staged);

/* Adds to the streams a counter for the time in each stage. */
void stages_give_figures(const struct capture *capture, const struct import *import,
                         const struct stage_sums *sums);

/* What to add to the import's times so that its stages start when their executions did. False if
 * no stage belongs to a timed pass that was submitted only once. */
bool stages_find_offset(const struct capture *capture, const struct import *import,
                        int64_t *offset_ns);
