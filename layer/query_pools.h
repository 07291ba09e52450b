/* Queries of one kind, numbered across their pools. A device lends them to command buffers in
 * chunks, so that taking one needs no lock. A *timer* is 1 + the number of a timestamp query. */
#pragma once
#include "capture/array.h"

#include <pthread.h>
#include <vulkan/vulkan_core.h>

struct layer_device;

enum { LAYER_POOL_QUERIES = 4096, LAYER_MAX_QUERY_POOLS = 512 };

struct layer_query_kind {
    VkQueryType type;
    VkQueryPipelineStatisticFlags statistics;
    const void *chain; /* of a pool's create info; it must last */
    uint32_t values;   /* of 8 bytes, in a result */
    uint32_t chunk;    /* a power of two */
    uint32_t max_pools;
};

typedef CAP_ARRAY(uint32_t) layer_first_queries;

struct layer_query_pools {
    struct layer_query_kind kind;
    pthread_mutex_t lock;
    layer_first_queries returned; /* chunks that can be lent again */
    uint32_t lent_until;          /* queries from here on have never been lent */
    bool exhausted;
    VkQueryPool pools[LAYER_MAX_QUERY_POOLS]; /* an entry never changes once it is set */
};

/* A command buffer keeps its chunks until it is freed. */
struct layer_query_chunks {
    layer_first_queries chunks;
    uint32_t used;       /* chunks, in this recording */
    uint32_t next, left; /* queries, in the last of those */
};

extern const struct layer_query_kind layer_timestamps;

void layer_query_pools_init(struct layer_query_pools *pools, const struct layer_query_kind *kind);
void layer_query_pools_finish(struct layer_query_pools *pools, struct layer_device *device);
void layer_query_chunks_finish(struct layer_query_pools *pools, struct layer_query_chunks *chunks);

static inline void layer_query_chunks_restart(struct layer_query_chunks *chunks)
{
    chunks->used = chunks->left = 0;
}

static inline VkQueryPool layer_pool_of(const struct layer_query_pools *pools, uint32_t query)
{
    return pools->pools[query / LAYER_POOL_QUERIES];
}

/* Takes consecutive queries, at most a chunk. They are not reset. */
bool layer_take_queries(struct layer_device *device, struct layer_query_pools *pools,
                        struct layer_query_chunks *chunks, uint32_t count, uint32_t *first);

/* Only outside a render pass. Returns the timer, or 0 on failure. */
uint32_t layer_write_timestamp(struct layer_device *device, VkCommandBuffer buffer,
                               struct layer_query_chunks *chunks);

/* Copies the results of queries one after the other, in as few commands as it can. */
struct layer_query_run {
    const struct layer_device *device;
    VkCommandBuffer commands;
    VkBuffer results; /* VK_NULL_HANDLE to reset the queries instead */
    VkDeviceSize offset;
    const struct layer_query_pools *pools;
    uint32_t first, count; /* not yet recorded */
};

void layer_query_run_flush(struct layer_query_run *run);

static inline void layer_query_run_add(struct layer_query_run *run,
                                       const struct layer_query_pools *pools, uint32_t first,
                                       uint32_t count)
{
    if (first != run->first + run->count || first % LAYER_POOL_QUERIES == 0 ||
        pools != run->pools) {
        layer_query_run_flush(run);
        run->pools = pools;
        run->first = first;
    }
    run->count += count;
}
