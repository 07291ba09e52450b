/* Hardware counters of Mali GPUs, from the kernel driver's /dev/mali0. */
#pragma once
#include "capture/counters/source.h"

/* NULL, with the reason in `problem`, if there is no Mali GPU that we know. */
struct cap_source *cap_mali_open(char problem[CAP_COUNTER_TEXT_SIZE]);
