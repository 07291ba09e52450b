/* What a capture adds to a compiler's statistics: how the app used its shaders. */
#pragma once
#include "tools/analysis/capture.h"
#include "tools/shaders/statistics.h"

/* Adds its shaders, in the catalog's order and without figures, and the uses of its programs. */
void statistics_add_capture(struct statistics *statistics, const struct capture *capture);

/* The compiler assumes bilinear filtering, and trilinear takes twice the cycles. A shader's
 * textures are taken to be sampled equally often. */
void statistics_correct_for_trilinear(struct statistics *statistics, const struct capture *capture);
