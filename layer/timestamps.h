/* Timestamp queries. A device lends them to command buffers in chunks, so that writing one takes
 * no lock. A *timer* is 1 + a query's number among all of the device's. */
#pragma once
#include "capture/array.h"

#include <pthread.h>
#include <vulkan/vulkan_core.h>

struct layer_device;

enum { LAYER_POOL_QUERIES = 2048, LAYER_MAX_QUERY_POOLS = 1024 };

typedef CAP_ARRAY(uint32_t) layer_first_queries;

struct layer_query_pools {
    pthread_mutex_t lock;
    layer_first_queries returned; /* chunks that can be lent again */
    uint32_t lent_until;          /* queries from here on have never been lent */
    bool exhausted;
    VkQueryPool pools[LAYER_MAX_QUERY_POOLS]; /* an entry never changes once it is set */
};

/* A command buffer keeps its chunks until it is freed. */
struct layer_query_chunks {
    layer_first_queries chunks;
    uint32_t used; /* queries, in this recording */
};

void layer_query_pools_init(struct layer_query_pools *pools);
void layer_query_pools_finish(struct layer_device *device);
void layer_query_chunks_finish(struct layer_device *device, struct layer_query_chunks *chunks);

/* Only outside a render pass. Returns the timer, or 0 on failure. */
uint32_t layer_write_timestamp(struct layer_device *device, VkCommandBuffer buffer,
                               struct layer_query_chunks *chunks);
