#include "layer/timestamps.h"

#include "layer/device.h"

#include <stdlib.h>

/* A chunk is reset as a whole, so a buffer with one pass must not pay for many. */
enum { CHUNK_QUERIES = 32 };

void layer_query_pools_init(struct layer_query_pools *pools)
{
    pthread_mutex_init(&pools->lock, NULL);
}

void layer_query_pools_finish(struct layer_device *device)
{
    struct layer_query_pools *pools = &device->queries;
    for (size_t i = 0; i < LAYER_MAX_QUERY_POOLS && pools->pools[i]; i++)
        device->next.DestroyQueryPool(device->handle, pools->pools[i], NULL);
    free(pools->returned.items);
    pthread_mutex_destroy(&pools->lock);
}

void layer_query_chunks_finish(struct layer_device *device, struct layer_query_chunks *chunks)
{
    if (chunks->chunks.count) {
        pthread_mutex_lock(&device->queries.lock);
        /* Backwards, so that they are lent again in order and can be copied in one go. */
        while (chunks->chunks.count && CAP_RESERVE(&device->queries.returned, 1))
            device->queries.returned.items[device->queries.returned.count++] =
                chunks->chunks.items[--chunks->chunks.count];
        pthread_mutex_unlock(&device->queries.lock);
    }
    free(chunks->chunks.items);
}

static bool add_pool(struct layer_device *device, uint32_t index)
{
    const VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = LAYER_POOL_QUERIES,
    };
    VkQueryPool pool;
    if (index == LAYER_MAX_QUERY_POOLS ||
        device->next.CreateQueryPool(device->handle, &info, NULL, &pool) != VK_SUCCESS)
        return false;
    device->queries.pools[index] = pool;
    return true;
}

static bool borrow_chunk(struct layer_device *device, layer_first_queries *chunks)
{
    struct layer_query_pools *pools = &device->queries;
    if (!CAP_RESERVE(chunks, 1))
        return false;
    uint32_t had = chunks->count;
    pthread_mutex_lock(&pools->lock);
    if (pools->returned.count) {
        chunks->items[chunks->count++] = pools->returned.items[--pools->returned.count];
    } else if (!pools->exhausted) {
        pools->exhausted = pools->lent_until % LAYER_POOL_QUERIES == 0 &&
                           !add_pool(device, pools->lent_until / LAYER_POOL_QUERIES);
        if (!pools->exhausted) {
            chunks->items[chunks->count++] = pools->lent_until;
            pools->lent_until += CHUNK_QUERIES;
        }
    }
    pthread_mutex_unlock(&pools->lock);
    return chunks->count > had;
}

uint32_t layer_write_timestamp(struct layer_device *device, VkCommandBuffer buffer,
                               struct layer_query_chunks *chunks)
{
    uint32_t chunk = chunks->used / CHUNK_QUERIES, position = chunks->used % CHUNK_QUERIES;
    if (chunk == chunks->chunks.count && !borrow_chunk(device, &chunks->chunks))
        return 0;
    uint32_t query = chunks->chunks.items[chunk] + position;
    VkQueryPool pool = device->queries.pools[query / LAYER_POOL_QUERIES];
    if (position == 0)
        device->next.CmdResetQueryPool(buffer, pool, query % LAYER_POOL_QUERIES, CHUNK_QUERIES);
    /* A start at the top of the pipe would include the wait for all earlier passes. */
    device->next.CmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool,
                                   query % LAYER_POOL_QUERIES);
    chunks->used++;
    return query + 1;
}
