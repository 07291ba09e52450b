/* The periodic samples that a capture recorded itself. */
#pragma once
#include "tools/analysis/capture.h"
#include "tools/counters/samples.h"

/* Those of all streams, as one series. Each sample counts the whole GPU, so where two processes
 * sampled a counter at once, only one of them is heard. NULL if there are none. */
struct samples *recorded_samples(const struct capture *capture);
