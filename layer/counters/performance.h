/* The driver's own counters, through VK_KHR_performance_query. */
#pragma once
#include "layer/device.h"

#define LAYER_PERFORMANCE_EXTENSION VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME

/* Each queue family has counters of its own. */
struct layer_performance_family {
    VkQueryPoolPerformanceCreateInfoKHR info;
    uint32_t indexes[CAP_MAX_COUNTERS]; /* the driver's */
    uint8_t places[CAP_MAX_COUNTERS];   /* in the set */
    VkPerformanceCounterStorageKHR storage[CAP_MAX_COUNTERS];
    struct layer_query_pools pools; /* only one, since a command buffer may use only one */
    _Atomic uint32_t resets[LAYER_POOL_QUERIES]; /* how many have been submitted, for each query */
};

/* Zero is closed. */
struct layer_performance {
    bool has_lock;
    uint32_t count;                                                /* in the set */
    struct layer_performance_family *families[LAYER_MAX_FAMILIES]; /* NULL without counters */
};

bool layer_performance_is_offered(const struct layer_instance *instance, VkPhysicalDevice gpu);

/* Completes and declares `set`. Returns its number, if it is to be measured. */
uint32_t layer_performance_open(struct layer_performance *performance, struct layer_device *device,
                                const struct layer_instance *instance, VkPhysicalDevice gpu,
                                struct cap_counter_set set);
void layer_performance_close(struct layer_performance *performance, struct layer_device *device);

/* Reads a finished query into `values`, without waiting. Few drivers let the GPU copy these
 * results, so a later run can wipe them first: `resets` is the query's count when it was submitted.
 */
enum cap_uncounted layer_performance_read(const struct layer_performance *performance,
                                          const struct layer_device *device, uint32_t family,
                                          uint32_t query, uint32_t resets, double *values);
