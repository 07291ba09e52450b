/* Counters, whichever source they come from. A source declares a set, and then gives one value for
 * each of its counters: for an execution, or for an interval of time. Pure functions. */
#pragma once
#include "capture/settings.h"

enum { CAP_MAX_COUNTERS = 64, CAP_MAX_OFFERED_COUNTERS = 4096, CAP_COUNTER_TEXT_SIZE = 512 };

enum cap_unit {
    CAP_UNIT_ITEMS,
    CAP_UNIT_BYTES,
    CAP_UNIT_CYCLES,
    CAP_UNIT_NANOSECONDS,
    /* These are levels or rates: they are averaged, and never added up. */
    CAP_UNIT_PERCENT,
    CAP_UNIT_BYTES_PER_SECOND,
    CAP_UNIT_HERTZ,
    CAP_UNIT_LEVEL, /* such as a temperature, or a ratio */
    CAP_UNIT_COUNT
};

static inline bool cap_unit_is_averaged(enum cap_unit unit)
{
    return unit >= CAP_UNIT_PERCENT;
}

enum cap_method {
    CAP_METHOD_QUERY,      /* the driver counts the pass's own commands: exact, and no stall */
    CAP_METHOD_ISOLATED,   /* the GPU is read around a pass that runs alone: exact */
    CAP_METHOD_OVERLAPPED, /* the GPU is read periodically, whatever is running */
    CAP_METHOD_OFFERED,    /* only listed; no values follow */
    CAP_METHOD_COUNT
};

struct cap_counter {
    const char *name, *description;
    enum cap_unit unit;
};

struct cap_counter_set {
    const char *source; /* "stats", "mali", or the extension's name */
    enum cap_method method;
    uint32_t count; /* at most CAP_MAX_COUNTERS, or CAP_MAX_OFFERED_COUNTERS if only offered */
    const struct cap_counter *counters;
    const char *problem; /* why counters that were asked for are missing; or NULL */
};

/* Why an execution has no values. */
enum cap_uncounted {
    CAP_COUNTED,
    CAP_UNCOUNTED_APP_QUERY,   /* the app's own query was in the way */
    CAP_UNCOUNTED_UNSUPPORTED, /* by this queue, or for this kind of pass */
    CAP_UNCOUNTED_PROTECTED,
    CAP_UNCOUNTED_OVERWRITTEN, /* the command buffer ran again before they were read */
    CAP_UNCOUNTED_NOT_ALONE,   /* it could not be isolated */
    CAP_UNCOUNTED_FAILED,
    CAP_UNCOUNTED_SIMULTANEOUS, /* runs of its command buffer could share one query or event */
    CAP_UNCOUNTED_IN_PARTS,     /* subpasses, secondary buffers or segments: no query spans them */
    CAP_UNCOUNTED_COUNT
};

/* A value for each counter of a set, in its order. NaN is unknown. */
struct cap_values {
    uint32_t set, count;
    const double *items;
};

/* Pipeline statistics, in the order of Vulkan's bits. */
enum cap_statistic {
    CAP_STAT_VERTICES,
    CAP_STAT_PRIMITIVES,
    CAP_STAT_VERTEX_INVOCATIONS,
    CAP_STAT_CLIPPED_PRIMITIVES,
    CAP_STAT_FRAGMENT_INVOCATIONS,
    CAP_STAT_COMPUTE_INVOCATIONS,
    CAP_STAT_COUNT
};

#define CAP_STATISTICS_SOURCE "stats"
extern const struct cap_counter cap_statistics[CAP_STAT_COUNT];

/* Finds the counters that the settings name among those that a driver offers. Case does not matter,
 * and `_` stands for any character but a letter or digit. Returns how many indexes it put in
 * `chosen`. `problem` is empty, or names those that are missing. */
uint32_t cap_choose_counters(const struct cap_settings *settings, const struct cap_counter *offered,
                             uint32_t count, uint32_t chosen[CAP_MAX_COUNTERS],
                             char problem[CAP_COUNTER_TEXT_SIZE]);

/* Adds why a chosen counter is left out, unless `problem` has that already. */
void cap_add_counter_problem(char problem[CAP_COUNTER_TEXT_SIZE], const char *name,
                             const char *why);
