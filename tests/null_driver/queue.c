/* Submits and fences. */
#include <inttypes.h>
#include <string.h>

#include "tests/null_driver/driver.h"

enum { JITTER_SHARE = 16, JITTER_FLOOR_TICKS = 512 };

struct fence {
    atomic_bool signaled;
};

static atomic_uint_fast64_t submits_accepted;

static bool gpu_is_hung(void)
{
    return submits_accepted > null_settings.hang_after;
}

/* A real GPU varies by a share of the work, and a little even between empty timestamps. */
static void spend(struct null_queue *queue, uint64_t ticks)
{
    queue->ticks += ticks;
    queue->work += ticks;
    if (ticks && null_settings.work && !null_settings.work(ticks))
        null_lose_device(queue->device);
    if (null_settings.steady) {
        if (ticks && (null_settings.work || null_settings.threads))
            null_sleep_until(queue->ticks);
        return;
    }
    queue->random = queue->random * UINT64_C(6364136223846793005) + 1;
    queue->ticks += (queue->random >> 48) * (ticks / JITTER_SHARE + JITTER_FLOOR_TICKS) >> 16;
}

static struct null_query *queries_of(const struct null_op *op)
{
    return ((struct null_query_pool *)op->object)->queries + op->first;
}

static void write_timestamp(const struct null_queue *queue, struct null_query *query)
{
    if (query->state != NULL_QUERY_RESET)
        null_complain("a timestamp was written to a query that was not reset");
    query->state = NULL_QUERY_WRITTEN;
    query->value = queue->ticks & null_settings.valid_mask;
    if (null_settings.tracing)
        null_trace("timestamp %" PRIu64, query->value);
}

static void copy_queries(const struct null_op *op)
{
    const struct null_query *queries = queries_of(op);
    for (uint32_t i = 0; i < op->count; i++) {
        if (queries[i].state != NULL_QUERY_WRITTEN)
            null_complain("the GPU would wait for ever for a query that was not written");
        uint64_t *values = (uint64_t *)(op->destination + i * op->size);
        for (uint32_t v = 0; v < ((struct null_query_pool *)op->object)->value_count; v++)
            values[v] = queries[i].value;
    }
}

/* Another thread may poll these words, and then read what earlier commands wrote. */
static void fill(const struct null_op *op)
{
    _Atomic uint32_t *words = (_Atomic uint32_t *)op->destination;
    for (VkDeviceSize i = 0; i < op->size / sizeof *words; i++)
        atomic_store_explicit(&words[i], op->value, memory_order_release);
}

/* NOLINTNEXTLINE(misc-no-recursion): secondary buffers nest */
static void execute(struct null_queue *queue, const struct null_commands *commands)
{
    uint64_t spent = 0;
    for (size_t i = 0; i < commands->op_count; i++) {
        const struct null_op *op = &commands->ops[i];
        spend(queue, op->ticks - spent);
        spent = op->ticks;
        if (queue->device->is_lost)
            return;
        switch (op->kind) {
        case NULL_OP_TRACE:
            null_trace("%s", (const char *)op->object);
            break;
        case NULL_OP_RESET_QUERIES:
            for (uint32_t query = 0; query < op->count; query++)
                queries_of(op)[query] =
                    (struct null_query){NULL_QUERY_RESET, .reset_by = queue->primary};
            break;
        case NULL_OP_TIMESTAMP:
            write_timestamp(queue, queries_of(op));
            break;
        case NULL_OP_COPY_QUERIES:
            copy_queries(op);
            break;
        case NULL_OP_BEGIN_QUERY:
        case NULL_OP_END_QUERY:
            null_run_query_edge(queue, op);
            break;
        case NULL_OP_SET_EVENT:
        case NULL_OP_WAIT_EVENT:
            null_run_event(queue, op);
            break;
        case NULL_OP_FILL:
            fill(op);
            break;
        case NULL_OP_EXECUTE:
            execute(queue, op->object);
            break;
        }
    }
    spend(queue, commands->ticks - spent);
}

static void catch_up(struct null_queue *queue)
{
    uint64_t now = null_ticks_at(null_host_ns());
    if (queue->ticks < now)
        queue->ticks = now;
}

void null_execute(struct null_queue *queue, const struct null_commands *primary)
{
    if (null_settings.threads)
        catch_up(queue);
    queue->primary = primary;
    queue->performance_pool = NULL;
    if (!queue->device->is_lost)
        execute(queue, primary);
    /* Only here where nobody can tell, or a benchmark would count a sleep for each timestamp. */
    if (null_settings.steady)
        null_sleep_until(queue->ticks);
}

static void run(struct null_queue *queue, VkCommandBuffer handle, bool protected_batch)
{
    struct null_commands *commands = null_commands_of(handle);
    if (!commands->executable)
        null_complain("a submitted command buffer is not executable");
    if (commands->pool->family != queue->family || commands->pool->device != queue->device)
        null_complain("a command buffer was submitted to another family or device");
    if (commands->pool->is_protected != protected_batch)
        null_complain("a batch mixes protected and unprotected work");
    if (queue->hung)
        commands->pending = 1;
    else if (!null_settings.threads)
        null_execute(queue, commands);
}

/* `chain` is that of the first batch. */
static VkResult begin_submit(struct null_queue *queue, const void *chain, bool has_batches)
{
    const struct null_probe *probe = null_find(chain, NULL_STRUCTURE_TYPE_PROBE);
    if (probe && probe->result != VK_SUCCESS)
        return probe->result;
    if (queue->device->is_lost)
        return VK_ERROR_DEVICE_LOST;
    if (atomic_exchange(&queue->in_use, true))
        null_complain("two threads use one queue at once");

    submits_accepted += has_batches;
    queue->hung = gpu_is_hung();
    if (!null_settings.threads)
        catch_up(queue);
    return VK_SUCCESS;
}

static VkResult end_submit(struct null_queue *queue, VkFence handle)
{
    struct fence *fence = OBJECT_OF(handle);
    if (fence && fence->signaled)
        null_complain("a submit was given a fence that is already signalled");
    if (null_settings.threads)
        null_defer(queue, &(VkSubmitInfo){0}, handle);
    else if (!queue->hung)
        null_signal(handle);
    atomic_store_explicit(&queue->in_use, false, memory_order_release);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL QueueSubmit(VkQueue handle, uint32_t count,
                                                  const VkSubmitInfo *batches, VkFence fence)
{
    struct null_queue *queue = (struct null_queue *)handle;
    VkResult result = begin_submit(queue, count ? batches->pNext : NULL, count);
    if (result != VK_SUCCESS)
        return result;
    for (uint32_t i = 0; i < count; i++) {
        const VkSubmitInfo *batch = &batches[i];
        const VkProtectedSubmitInfo *protection =
            null_find(batch->pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
        const VkDeviceGroupSubmitInfo *group =
            null_find(batch->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
        if (group && group->commandBufferCount != batch->commandBufferCount)
            null_complain("a batch has more command buffers than device masks");
        null_trace_probes("vkQueueSubmit", batch->pNext);
        for (uint32_t j = 0; j < batch->commandBufferCount; j++)
            run(queue, batch->pCommandBuffers[j], protection && protection->protectedSubmit);
        if (null_settings.threads)
            null_defer(queue, batch, VK_NULL_HANDLE);
    }
    return end_submit(queue, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL QueueSubmit2(VkQueue handle, uint32_t count,
                                                   const VkSubmitInfo2 *batches, VkFence fence)
{
    struct null_queue *queue = (struct null_queue *)handle;
    VkResult result = begin_submit(queue, count ? batches->pNext : NULL, count);
    if (result != VK_SUCCESS)
        return result;
    for (uint32_t i = 0; i < count; i++) {
        null_trace_probes("vkQueueSubmit2", batches[i].pNext);
        for (uint32_t j = 0; j < batches[i].commandBufferInfoCount; j++)
            run(queue, batches[i].pCommandBufferInfos[j].commandBuffer,
                batches[i].flags & VK_SUBMIT_PROTECTED_BIT);
    }
    return end_submit(queue, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    null_trace_probes("vkQueuePresentKHR", info->pNext);
    for (uint32_t i = 0; info->pResults && i < info->swapchainCount; i++)
        info->pResults[i] = VK_SUCCESS;
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL QueueBeginDebugUtilsLabelEXT(VkQueue queue,
                                                               const VkDebugUtilsLabelEXT *label)
{
    null_trace("vkQueueBeginDebugUtilsLabelEXT %s", label->pLabelName);
}

static VKAPI_ATTR void VKAPI_CALL QueueEndDebugUtilsLabelEXT(VkQueue queue)
{
    null_trace("vkQueueEndDebugUtilsLabelEXT");
}

static VKAPI_ATTR VkResult VKAPI_CALL QueueWaitIdle(VkQueue handle)
{
    struct null_queue *queue = (struct null_queue *)handle;
    if (gpu_is_hung())
        null_complain("a wait for an idle GPU would never end");
    null_await_jobs(queue);
    return gpu_is_hung() || queue->device->is_lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL DeviceWaitIdle(VkDevice handle)
{
    struct null_device *device = (struct null_device *)handle;
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < device->queue_count; i++)
        result = QueueWaitIdle((VkQueue)&device->queues[i]);
    return result;
}

void null_signal(VkFence fence)
{
    if (fence)
        ((struct fence *)OBJECT_OF(fence))->signaled = true;
}

static VKAPI_ATTR VkResult VKAPI_CALL CreateFence(VkDevice device, const VkFenceCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkFence *out)
{
    if (null_fails("vkCreateFence"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    *out = (VkFence)null_allocate(sizeof(struct fence));
    if (info->flags & VK_FENCE_CREATE_SIGNALED_BIT)
        null_signal(*out);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL ResetFences(VkDevice device, uint32_t count,
                                                  const VkFence *fences)
{
    for (uint32_t i = 0; i < count; i++)
        ((struct fence *)OBJECT_OF(fences[i]))->signaled = false;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL GetFenceStatus(VkDevice device, VkFence fence)
{
    return ((struct fence *)OBJECT_OF(fence))->signaled ? VK_SUCCESS : VK_NOT_READY;
}

static VKAPI_ATTR VkResult VKAPI_CALL WaitForFences(VkDevice device, uint32_t count,
                                                    const VkFence *fences, VkBool32 all,
                                                    uint64_t timeout)
{
    uint32_t signaled = 0;
    for (uint32_t i = 0; i < count; i++)
        signaled += GetFenceStatus(device, fences[i]) == VK_SUCCESS;
    if (signaled >= (all ? count : 1))
        return VK_SUCCESS;
    if (timeout)
        null_complain("a wait for a fence would stall");
    return VK_TIMEOUT;
}

const struct null_function null_queue_functions[] = {
    NULL_CORE(QueueSubmit),
    NULL_CORE(QueueSubmit2),
    NULL_CORE(CreateFence),
    NULL_CORE(ResetFences),
    NULL_CORE(GetFenceStatus),
    NULL_CORE(WaitForFences),
    NULL_CORE(QueueWaitIdle),
    NULL_CORE(DeviceWaitIdle),
    NULL_ALIAS(QueueSubmit2KHR, QueueSubmit2, "VK_KHR_synchronization2"),
    NULL_EXTENSION(QueuePresentKHR, "VK_KHR_swapchain"),
    NULL_EXTENSION(QueueBeginDebugUtilsLabelEXT, "VK_EXT_debug_utils"),
    NULL_EXTENSION(QueueEndDebugUtilsLabelEXT, "VK_EXT_debug_utils"),
    {0},
};
