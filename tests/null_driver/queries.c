/* Statistics and performance queries, with the rules that the specification has for them. */
#include <stdio.h>
#include <string.h>

#include "tests/null_driver/driver.h"

#define COUNTER(name, unit, storage, scope, slot)            \
    {                                                        \
        name, VK_PERFORMANCE_COUNTER_UNIT_##unit##_KHR,      \
            VK_PERFORMANCE_COUNTER_STORAGE_##storage##_KHR,  \
            VK_PERFORMANCE_COUNTER_SCOPE_##scope##_KHR, slot \
    }

/* As null_driver.h describes them. Counters that share a slot need a pass each. */
static const struct counter {
    const char *name;
    VkPerformanceCounterUnitKHR unit;
    VkPerformanceCounterStorageKHR storage;
    VkPerformanceCounterScopeKHR scope;
    int slot;
} counters[] = {
    COUNTER("Tile bytes", BYTES, UINT32, RENDER_PASS, 0),
    COUNTER("Ticks", CYCLES, UINT64, COMMAND, 1),
    COUNTER("Debt", GENERIC, INT32, COMMAND, 2),
    COUNTER("Deep debt", GENERIC, INT64, COMMAND, 3),
    COUNTER("Busy", PERCENTAGE, FLOAT32, COMMAND, 4),
    COUNTER("Heat", KELVIN, FLOAT64, COMMAND, 5),
    COUNTER("Rival", CYCLES, UINT64, COMMAND, 1),
    COUNTER("Whole", CYCLES, UINT64, COMMAND_BUFFER, 6),
};

/* The compute family lacks the first, so its indexes differ. */
static const struct counter *counters_of(uint32_t family, size_t *count)
{
    bool is_compute = family == NULL_FAMILY_COMPUTE;
    *count = family == NULL_FAMILY_GRAPHICS || is_compute ? COUNT_OF(counters) - is_compute : 0;
    return counters + is_compute;
}

static const struct counter *counter_at(uint32_t family, uint32_t index)
{
    size_t count;
    const struct counter *first = counters_of(family, &count);
    if (index >= count)
        null_complain("a queue family has no such counter");
    return index < count ? first + index : counters;
}

static VKAPI_ATTR VkResult VKAPI_CALL EnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR(
    VkPhysicalDevice gpu, uint32_t family, uint32_t *count, VkPerformanceCounterKHR *facts,
    VkPerformanceCounterDescriptionKHR *texts)
{
    size_t available;
    const struct counter *counter = counters_of(family, &available);
    if (!facts || *count > available)
        *count = (uint32_t)available;
    for (uint32_t i = 0; facts && i < *count; i++, counter++) {
        if (facts[i].sType != VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_KHR ||
            texts[i].sType != VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_DESCRIPTION_KHR)
            null_complain("a counter's structure lacks its type");
        facts[i].unit = counter->unit;
        facts[i].storage = counter->storage;
        facts[i].scope = counter->scope;
        snprintf(texts[i].name, sizeof texts[i].name, "%s", counter->name);
        snprintf(texts[i].description, sizeof texts[i].description, "Of no use.");
    }
    return *count < available ? VK_INCOMPLETE : VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL GetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR(
    VkPhysicalDevice gpu, const VkQueryPoolPerformanceCreateInfoKHR *info, uint32_t *passes)
{
    uint32_t users[COUNT_OF(counters)] = {0};
    *passes = 0;
    for (uint32_t i = 0; i < info->counterIndexCount; i++) {
        uint32_t needed =
            ++users[counter_at(info->queueFamilyIndex, info->pCounterIndices[i])->slot];
        *passes = needed > *passes ? needed : *passes;
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL
AcquireProfilingLockKHR(VkDevice handle, const VkAcquireProfilingLockInfoKHR *info)
{
    if (null_fails("vkAcquireProfilingLockKHR")) {
        if (info->timeout)
            null_complain("a wait for the profiling lock would stall");
        return VK_TIMEOUT;
    }
    ((struct null_device *)handle)->has_profiling_lock = true;
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL ReleaseProfilingLockKHR(VkDevice handle)
{
    struct null_device *device = (struct null_device *)handle;
    if (!device->has_profiling_lock)
        null_complain("the profiling lock was released without being held");
    device->has_profiling_lock = false;
}

static void choose_counters(struct null_query_pool *pool, const struct null_device *device,
                            const VkQueryPoolPerformanceCreateInfoKHR *info)
{
    uint32_t passes = 0;
    if (info)
        GetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR(VK_NULL_HANDLE, info, &passes);
    if (!device->has_performance_queries || passes != 1) {
        null_complain("a performance query pool lacks its feature, or would need %u passes",
                      passes);
        return;
    }
    pool->family = info->queueFamilyIndex;
    pool->value_count = info->counterIndexCount;
    memcpy(pool->counters, info->pCounterIndices, pool->value_count * sizeof *pool->counters);
}

static VKAPI_ATTR VkResult VKAPI_CALL CreateQueryPool(VkDevice handle,
                                                      const VkQueryPoolCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkQueryPool *out)
{
    const struct null_device *device = (struct null_device *)handle;
    if (null_fails("vkCreateQueryPool"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    struct null_query_pool *pool =
        null_allocate(sizeof *pool + info->queryCount * sizeof *pool->queries);
    pool->type = info->queryType;
    pool->count = info->queryCount;
    pool->value_count = 1;
    if (pool->type == VK_QUERY_TYPE_PIPELINE_STATISTICS) {
        if (!device->has_statistics)
            null_complain("pipeline statistics were not enabled");
        pool->statistics = info->pipelineStatistics;
        pool->value_count = __builtin_popcount(pool->statistics);
    } else if (pool->type == VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR) {
        choose_counters(
            pool, device,
            null_find(info->pNext, VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR));
    }
    *out = (VkQueryPool)pool;
    return VK_SUCCESS;
}

static bool has_scope(const struct null_query_pool *pool, VkPerformanceCounterScopeKHR scope)
{
    bool found = false;
    for (uint32_t i = 0; i < pool->value_count; i++)
        found |= counter_at(pool->family, pool->counters[i])->scope == scope;
    return found;
}

static const char *misuse_of_performance(const struct null_commands *commands,
                                         const struct null_query_pool *pool)
{
    if (!commands->began_with_lock || !commands->pool->device->has_profiling_lock)
        return "without the profiling lock";
    if (pool->family != commands->pool->family)
        return "of another queue family";
    if (has_scope(pool, VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR))
        return "that must span its command buffer";
    if (commands->inside_pass && has_scope(pool, VK_PERFORMANCE_COUNTER_SCOPE_RENDER_PASS_KHR))
        return "inside a render pass";
    return NULL;
}

static void add_edge(VkCommandBuffer handle, enum null_op_kind kind, VkQueryPool pool_handle,
                     uint32_t query)
{
    struct null_commands *commands = null_commands_of(handle);
    struct null_query_pool *pool = OBJECT_OF(pool_handle);
    bool is_performance = pool->type == VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR;
    bool *is_active = is_performance ? &commands->in_performance : &commands->in_statistics;
    const char *misuse = is_performance ? misuse_of_performance(commands, pool) : NULL;
    if (*is_active != (kind == NULL_OP_END_QUERY))
        misuse = "that is not paired";
    if (commands->pool->family == NULL_FAMILY_COMPUTE &&
        (pool->statistics & ~VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT))
        misuse = "of draws on a compute queue";
    if (misuse)
        null_complain("a query %s", misuse);
    *is_active = kind == NULL_OP_BEGIN_QUERY;
    null_add_query_op(handle, *is_active ? "vkCmdBeginQuery" : "vkCmdEndQuery",
                      (struct null_op){.kind = kind, .object = pool, .first = query, .count = 1});
}

static VKAPI_ATTR void VKAPI_CALL CmdBeginQuery(VkCommandBuffer handle, VkQueryPool pool,
                                                uint32_t query, VkQueryControlFlags flags)
{
    add_edge(handle, NULL_OP_BEGIN_QUERY, pool, query);
}

static VKAPI_ATTR void VKAPI_CALL CmdEndQuery(VkCommandBuffer handle, VkQueryPool pool,
                                              uint32_t query)
{
    add_edge(handle, NULL_OP_END_QUERY, pool, query);
}

void null_run_query_edge(struct null_queue *queue, const struct null_op *op)
{
    struct null_query_pool *pool = op->object;
    struct null_query *query = &pool->queries[op->first];
    if (op->kind == NULL_OP_END_QUERY) {
        query->value = queue->work - query->value;
        query->state = NULL_QUERY_WRITTEN;
        return;
    }
    if (query->state != NULL_QUERY_RESET)
        null_complain("a query began that was not reset");
    query->value = queue->work;
    if (pool->type != VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR)
        return;
    if (query->reset_by == queue->primary)
        null_complain("a performance query was reset in the command buffer that begins it");
    if (queue->performance_pool && queue->performance_pool != pool)
        null_complain("a command buffer uses two performance query pools");
    queue->performance_pool = pool;
}

static VkPerformanceCounterResultKHR result_of(VkPerformanceCounterStorageKHR storage,
                                               uint64_t ticks)
{
    VkPerformanceCounterResultKHR result;
    memset(&result, 0xa5, sizeof result);
    if (storage == VK_PERFORMANCE_COUNTER_STORAGE_UINT32_KHR)
        result.uint32 = (uint32_t)(2 * ticks);
    else if (storage == VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR)
        result.uint64 = ticks;
    else if (storage == VK_PERFORMANCE_COUNTER_STORAGE_INT32_KHR)
        result.int32 = -(int32_t)ticks;
    else if (storage == VK_PERFORMANCE_COUNTER_STORAGE_INT64_KHR)
        result.int64 = -(int64_t)(ticks << 32);
    else if (storage == VK_PERFORMANCE_COUNTER_STORAGE_FLOAT32_KHR)
        result.float32 = (float)ticks / 1024;
    else
        result.float64 = (double)ticks + 0.25;
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL GetQueryPoolResults(VkDevice device, VkQueryPool handle,
                                                          uint32_t first, uint32_t count,
                                                          size_t size, void *out,
                                                          VkDeviceSize stride,
                                                          VkQueryResultFlags flags)
{
    const struct null_query_pool *pool = OBJECT_OF(handle);
    VkPerformanceCounterResultKHR *results = out;
    if (pool->type != VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR || flags || count != 1 ||
        size < pool->value_count * sizeof *results || (uintptr_t)out % sizeof *results) {
        null_complain("only one performance query can be read, with room for it and no flags");
        return VK_ERROR_UNKNOWN;
    }
    const struct null_query *query = &pool->queries[first];
    if (query->state != NULL_QUERY_WRITTEN)
        return VK_NOT_READY;
    for (uint32_t i = 0; i < pool->value_count; i++)
        results[i] = result_of(counter_at(pool->family, pool->counters[i])->storage, query->value);
    return VK_SUCCESS;
}

#define PERFORMANCE(name) NULL_EXTENSION(name, VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME)

const struct null_function null_query_functions[] = {
    NULL_CORE(CreateQueryPool),
    NULL_CORE(CmdBeginQuery),
    NULL_CORE(CmdEndQuery),
    NULL_CORE(GetQueryPoolResults),
    PERFORMANCE(AcquireProfilingLockKHR),
    PERFORMANCE(ReleaseProfilingLockKHR),
    {0},
};

const struct null_function null_physical_query_functions[] = {
    PERFORMANCE(EnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR),
    PERFORMANCE(GetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR),
    {0},
};
