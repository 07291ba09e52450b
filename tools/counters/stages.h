/* Joins a driver's render stages to executions, by the key and serial in our labels. */
#pragma once
#include "tools/counters/slices.h"

struct stage_join *stage_join_open(const struct capture *capture, const struct import *import);
void stage_join_close(struct stage_join *join);

/* In order of time. Leaves out the stages of passes that the capture does not have. */
bool stage_join_next(struct stage_join *join, struct slice *slice);

/* Adds to the streams a counter for the time in each stage, and sets `is_staged` for each stream
 * that has any. Returns how many stages were joined. */
uint64_t stages_measure(const struct capture *capture, const struct import *import,
                        bool *is_staged);

/* What to add to the import's times so that its stages start when their executions did. False if
 * no stage belongs to a timed pass that was submitted only once. */
bool stages_find_offset(const struct capture *capture, const struct import *import,
                        int64_t *offset_ns);
