/* The counters that a device measures for each pass.
 *
 * While a command buffer is recorded, queries and stops go into it, and *marks* say where
 * (marks.h). At a submit, the queue's *ledger* works out from the marks what each execution gets
 * (ledger.h). A *survey* then puts commands of ours around the app's, and reads the results
 * (survey.h). */
#pragma once
#include "layer/counters/gates.h"
#include "layer/counters/orphans.h"
#include "layer/counters/performance.h"

#include <sys/types.h>

struct layer_readback;

enum layer_source { LAYER_STATISTICS, LAYER_PERFORMANCE, LAYER_ISOLATION, LAYER_SOURCES };

/* Statistics need three kinds: a compute queue cannot count draws, and while mesh shaders draw,
 * nothing before the rasterizer may be counted. */
enum layer_query {
    LAYER_DRAW_QUERY,
    LAYER_MESH_QUERY,
    LAYER_COMPUTE_QUERY,
    LAYER_PERFORMANCE_QUERY,
    LAYER_QUERY_KINDS
};

struct layer_counters {
    uint32_t sets[LAYER_SOURCES]; /* in the stream; 0 for a source that is not in use */
    bool app_inherits_queries, has_mesh_shaders;
    struct layer_query_pools statistics[LAYER_PERFORMANCE_QUERY];
    struct layer_performance performance;
    struct layer_gates gates;
    struct layer_orphans orphans;
    pid_t isolating_process;
    _Atomic(struct layer_readback *) readbacks; /* of all queues that have had a survey */
};

/* What the counters add to a VkDeviceCreateInfo. Zero is nothing. */
struct layer_counter_request {
    const char *problems[LAYER_ISOLATION]; /* why a source cannot be used, or NULL */
    VkPhysicalDeviceFeatures features;
    VkPhysicalDevicePerformanceQueryFeaturesKHR performance;
    void *chains[LAYER_ISOLATION];
    const char **extensions; /* NULL unless we add one */
};

/* Whether the settings ask for anything that needs commands of ours. */
bool layer_counters_are_wanted(void);

/* Changes `info`, a copy of the app's, which then points into `request`. Returns whether it may
 * have added anything. */
bool layer_counters_request(struct layer_counter_request *request,
                            const struct layer_instance *instance, VkPhysicalDevice gpu,
                            VkDeviceCreateInfo *info);
void layer_counter_request_refuse(struct layer_counter_request *request);
void layer_counter_request_finish(struct layer_counter_request *request);

/* Declares the sets, and sets `device->counters` if any is to be measured. `info` is the app's. */
void layer_counters_open(struct layer_device *device, const struct layer_counter_request *request,
                         const struct layer_instance *instance, VkPhysicalDevice gpu,
                         const VkDeviceCreateInfo *info);

/* After the device's queues and command buffers are gone. */
void layer_counters_close(struct layer_device *device);

struct layer_query_pools *layer_counter_pools(struct layer_counters *counters, uint32_t family,
                                              enum layer_query kind);

static inline enum layer_source layer_source_of(enum layer_query kind)
{
    return kind == LAYER_PERFORMANCE_QUERY ? LAYER_PERFORMANCE : LAYER_STATISTICS;
}
