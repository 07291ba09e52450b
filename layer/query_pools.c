#include "layer/query_pools.h"

#include "layer/device.h"

#include <stdlib.h>

/* A chunk is reset as a whole, so a buffer with one pass must not pay for many. */
const struct layer_query_kind layer_timestamps = {
    .type = VK_QUERY_TYPE_TIMESTAMP, .values = 1, .chunk = 32, .max_pools = LAYER_MAX_QUERY_POOLS};

void layer_query_pools_init(struct layer_query_pools *pools, const struct layer_query_kind *kind)
{
    pools->kind = *kind;
    pthread_mutex_init(&pools->lock, NULL);
}

void layer_query_pools_finish(struct layer_query_pools *pools, struct layer_device *device)
{
    for (size_t i = 0; i < LAYER_MAX_QUERY_POOLS && pools->pools[i]; i++)
        device->next.DestroyQueryPool(device->handle, pools->pools[i], NULL);
    free(pools->returned.items);
    pthread_mutex_destroy(&pools->lock);
}

void layer_query_chunks_finish(struct layer_query_pools *pools, struct layer_query_chunks *chunks)
{
    if (chunks->chunks.count) {
        pthread_mutex_lock(&pools->lock);
        /* Backwards, so that they are lent again in order and can be copied in one go. */
        while (chunks->chunks.count && CAP_RESERVE(&pools->returned, 1))
            pools->returned.items[pools->returned.count++] =
                chunks->chunks.items[--chunks->chunks.count];
        pthread_mutex_unlock(&pools->lock);
    }
    free(chunks->chunks.items);
}

static bool add_pool(struct layer_device *device, struct layer_query_pools *pools, uint32_t index)
{
    const VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .pNext = pools->kind.chain,
        .queryType = pools->kind.type,
        .queryCount = LAYER_POOL_QUERIES,
        .pipelineStatistics = pools->kind.statistics,
    };
    VkQueryPool pool;
    if (index == pools->kind.max_pools ||
        device->next.CreateQueryPool(device->handle, &info, NULL, &pool) != VK_SUCCESS)
        return false;
    pools->pools[index] = pool;
    return true;
}

static bool borrow_chunk(struct layer_device *device, struct layer_query_pools *pools,
                         layer_first_queries *chunks)
{
    if (!CAP_RESERVE(chunks, 1))
        return false;
    uint32_t had = chunks->count;
    pthread_mutex_lock(&pools->lock);
    if (pools->returned.count) {
        chunks->items[chunks->count++] = pools->returned.items[--pools->returned.count];
    } else if (!pools->exhausted) {
        pools->exhausted = pools->lent_until % LAYER_POOL_QUERIES == 0 &&
                           !add_pool(device, pools, pools->lent_until / LAYER_POOL_QUERIES);
        if (!pools->exhausted) {
            chunks->items[chunks->count++] = pools->lent_until;
            pools->lent_until += pools->kind.chunk;
        }
    }
    pthread_mutex_unlock(&pools->lock);
    return chunks->count > had;
}

static bool start_chunk(struct layer_device *device, struct layer_query_pools *pools,
                        struct layer_query_chunks *chunks)
{
    if (chunks->used == chunks->chunks.count && !borrow_chunk(device, pools, &chunks->chunks))
        return false;
    chunks->next = chunks->chunks.items[chunks->used++];
    chunks->left = pools->kind.chunk;
    return true;
}

bool layer_take_queries(struct layer_device *device, struct layer_query_pools *pools,
                        struct layer_query_chunks *chunks, uint32_t count, uint32_t *first)
{
    if (chunks->left < count && !start_chunk(device, pools, chunks))
        return false;
    *first = chunks->next;
    chunks->next += count;
    chunks->left -= count;
    return true;
}

uint32_t layer_write_timestamp(struct layer_device *device, VkCommandBuffer buffer,
                               struct layer_query_chunks *chunks)
{
    struct layer_query_pools *pools = &device->queries;
    if (chunks->left == 0) {
        if (!start_chunk(device, pools, chunks))
            return 0;
        device->next.CmdResetQueryPool(buffer, layer_pool_of(pools, chunks->next),
                                       chunks->next % LAYER_POOL_QUERIES, chunks->left);
    }
    uint32_t query = chunks->next++;
    chunks->left--;
    /* A start at the top of the pipe would include the wait for all earlier passes. */
    device->next.CmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                   layer_pool_of(pools, query), query % LAYER_POOL_QUERIES);
    return query + 1;
}

void layer_query_run_flush(struct layer_query_run *run)
{
    if (run->count == 0)
        return;
    const struct layer_dispatch *vk = &run->device->next;
    VkQueryPool pool = layer_pool_of(run->pools, run->first);
    uint32_t first = run->first % LAYER_POOL_QUERIES;
    VkDeviceSize stride = run->pools->kind.values * sizeof(uint64_t);
    if (run->results)
        vk->CmdCopyQueryPoolResults(run->commands, pool, first, run->count, run->results,
                                    run->offset, stride,
                                    VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    else
        vk->CmdResetQueryPool(run->commands, pool, first, run->count);
    run->offset += run->count * stride;
    run->count = 0;
}
