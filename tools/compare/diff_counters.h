/* How the counters that both captures have changed. */
#pragma once
#include "tools/compare/diff.h"

#include <jansson.h>

void diff_print_counters(const struct stream_diff *diff, FILE *out);

/* By name: a typical frame's count before and after, its change, and both methods. */
json_t *diff_frame_counters(const struct stream_diff *diff);

/* Adds `counters` to the `before`, `after` and `delta` of a pass's change. */
void diff_set_pass_counters(json_t *object, const struct stream_diff *diff,
                            const struct pass_change *change);
