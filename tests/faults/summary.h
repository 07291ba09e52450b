/* What a capture file holds, in a few numbers. */
#pragma once
#include "tests/support/test.h"

struct summary {
    bool exists, ends_cleanly;
    struct text excuses; /* its gaps, and why counters are missing */
    uint64_t frames, executions, draws, times, counted, uncounted, samples;
    /* Of passes, names, shaders, images and reads. Equal for two runs that recorded the same. */
    uint64_t digest;
};

/* At most one file may match the shell pattern, and it must open. */
struct summary summary_of(const char *pattern);
bool summary_is_complete(const struct summary *summary);
struct text summary_text(const struct summary *summary);
