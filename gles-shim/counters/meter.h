/* Something of the driver's that counts between two calls: queries, or a performance monitor. */
#pragma once
#include "gles-shim/context.h"

enum { SHIM_SPANS = 512 };

/* The first member of an allocation that free() releases. `span` is below SHIM_SPANS. */
struct shim_meter {
    uint32_t set, count;
    GLenum targets[CAP_STAT_COUNT]; /* that it takes from the app; 0 after the last */
    struct shim_query_names names;  /* of its queries */
    bool (*begin)(struct shim_meter *meter, struct shim_context *context, uint32_t span);
    void (*end)(struct shim_meter *meter, uint32_t span);
    /* False until the GPU has finished. */
    bool (*read)(struct shim_meter *meter, uint32_t span, double *values);
};

/* Each declares its set, or why there is none. NULL if there is nothing to measure. */
struct shim_meter *shim_statistics_open(struct shim_context *context);
struct shim_meter *shim_monitors_open(struct shim_context *context);
