#pragma once
#include "tests/faults/run.h"

/* For an app that set `probe.weighs` before it began, and has a stream open: the heap must be no
 * larger after `steps` steps than after the first `warm_up`. */
void require_flat(void (*step)(void *context), void *context, uint64_t warm_up, uint64_t steps);

/* A step. */
void draw_frame(void *lane);
