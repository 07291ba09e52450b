#include "capture/counters/mali.h"

#include <stdio.h>

struct cap_source *cap_mali_open(char problem[CAP_COUNTER_TEXT_SIZE])
{
    snprintf(problem, CAP_COUNTER_TEXT_SIZE, "this build cannot read Mali counters");
    return NULL;
}
