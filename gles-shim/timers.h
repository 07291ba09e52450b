/* Our timestamp queries. */
#pragma once
#include "capture/gpu_clock.h"
#include "capture/recording.h"
#include "gles-shim/query_names.h"

struct shim_context;

struct shim_stamp {
    uint32_t number; /* counted from 1; 0 for none */
    enum cap_timing timing;
};

struct shim_timers {
    struct shim_queries *queries; /* NULL until the first timestamp */
    struct shim_query_names names;
    bool given_up;
    /* Reading GL_GPU_DISJOINT_EXT clears it, so whoever reads it tells the other. */
    bool disjoint_for_app, disjoint_for_us;
};

/* Only at the edge of a pass. */
struct shim_stamp shim_timestamp(struct shim_context *context);

void shim_await_time(struct shim_context *context, uint64_t execution, const struct cap_pass *pass,
                     uint64_t host_ns);

/* Takes the times and counters that are ready. Only after a submit. */
void shim_collect_results(struct shim_context *context);
bool shim_awaits_results(const struct shim_context *context);

/* Deletes our queries for good, as when the app wants one of their names. */
void shim_yield_timers(struct shim_context *context);
