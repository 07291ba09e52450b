#include "layer/command_buffer.h"

#include "layer/counters/marks.h"

#include "layer/trial/trial.h"

#include <stdlib.h>
#include <string.h>

struct layer_command_pool {
    struct layer_object object;
    struct layer_command_buffer *buffers;
    struct layer_family family;
    uint32_t family_index;
    bool is_protected;
};

struct layer_command_buffer *layer_command_buffer_stand_in(struct layer_device *device,
                                                           struct layer_command_buffer *buffer)
{
    if (buffer) {
        buffer->device = device;
        buffer->ignored = true;
    }
    return buffer;
}

static void forget_buffer(VkCommandBuffer handle)
{
    struct layer_command_buffer *buffer = cap_map_remove(&layer_command_buffers, (uintptr_t)handle);
    if (!buffer)
        return;
    *buffer->link = buffer->next;
    if (buffer->next)
        buffer->next->link = buffer->link;
    layer_query_chunks_finish(&buffer->device->queries, &buffer->queries);
    layer_counting_free(buffer);
    for (size_t point = 0; point < LAYER_BIND_POINTS; point++)
        free(buffer->bindings[point].pushed.items);
    if (buffer->trial)
        layer_trial_forget_buffer(buffer->trial);
    free(buffer->set_history.noted);
    cap_recording_finish(&buffer->recording);
    free(buffer);
}

static void finish_pool(struct layer_object *object)
{
    struct layer_command_pool *pool = (struct layer_command_pool *)object;
    for (struct layer_command_buffer *buffer = pool->buffers, *next; buffer; buffer = next) {
        next = buffer->next;
        forget_buffer(buffer->handle);
    }
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateCommandPool(VkDevice handle,
                                                       const VkCommandPoolCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkCommandPool *pool_handle)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateCommandPool(handle, info, allocator, pool_handle);
    struct layer_command_pool *pool =
        result == VK_SUCCESS ? layer_object_new(device, sizeof(*pool)) : NULL;
    if (pool) {
        pool->object.finish = finish_pool;
        pool->family = layer_family_of(device, info->queueFamilyIndex);
        pool->family_index = info->queueFamilyIndex;
        pool->is_protected = info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT;
        layer_track(device, LAYER_COMMAND_POOL, LAYER_KEY(*pool_handle), pool);
    }
    return result;
}

LAYER_DESTROY_HOOK(DestroyCommandPool, VkCommandPool, LAYER_COMMAND_POOL)

static bool track_buffer(struct layer_device *device, struct layer_command_pool *pool,
                         VkCommandBuffer handle, VkCommandBufferLevel level)
{
    struct layer_command_buffer *buffer =
        pool ? layer_command_buffer_stand_in(device, calloc(1, sizeof(*buffer))) : NULL;
    if (!buffer ||
        cap_map_add(&layer_command_buffers, (uintptr_t)handle, buffer) != CAP_MAP_ADDED) {
        free(buffer);
        return false;
    }
    buffer->handle = handle;
    buffer->is_secondary = level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
    buffer->pool = pool;
    buffer->link = &pool->buffers;
    buffer->next = pool->buffers;
    if (buffer->next)
        buffer->next->link = &buffer->next;
    pool->buffers = buffer;
    return true;
}

VKAPI_ATTR VkResult VKAPI_CALL layer_AllocateCommandBuffers(VkDevice handle,
                                                            const VkCommandBufferAllocateInfo *info,
                                                            VkCommandBuffer *buffers)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.AllocateCommandBuffers(handle, info, buffers);
    struct layer_command_pool *pool = LAYER_FIND(device, LAYER_COMMAND_POOL, info->commandPool);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++)
        if (!track_buffer(device, pool, buffers[i], info->level))
            cap_stream_out_of_memory(device->stream);
    return result;
}

VKAPI_ATTR void VKAPI_CALL layer_FreeCommandBuffers(VkDevice handle, VkCommandPool pool,
                                                    uint32_t count, const VkCommandBuffer *buffers)
{
    for (uint32_t i = 0; i < count; i++)
        forget_buffer(buffers[i]);
    layer_device_of(handle)->next.FreeCommandBuffers(handle, pool, count, buffers);
}

static enum cap_timing choose_timing(const struct layer_command_buffer *buffer,
                                     VkCommandBufferUsageFlags usage)
{
    const struct layer_command_pool *pool = buffer->pool;
    if (buffer->device->timing != CAP_TIMING_MEASURED)
        return buffer->device->timing;
    if (pool->is_protected)
        return CAP_TIMING_PROTECTED;
    if (pool->family.timestamp_bits == 0)
        return CAP_TIMING_UNSUPPORTED;
    /* One queue could reset the queries that another is waiting for. */
    if ((usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT) && pool->family.app_queues > 1)
        return CAP_TIMING_SHARED_BETWEEN_QUEUES;
    return CAP_TIMING_MEASURED;
}

/* With thousands of buffers, each has left the cache since it was last recorded. */
static void prefetch_state(const struct layer_command_buffer *buffer)
{
    __builtin_prefetch(buffer->recording.passes.items, 1);
    __builtin_prefetch(buffer->recording.tallies.items, 1);
    __builtin_prefetch(buffer->recording.accesses.items, 1);
    __builtin_prefetch(buffer->set_history.uses, 1);
}

/* Every other way to reset a buffer is followed by this one before the buffer can run again. */
static void restart(struct layer_command_buffer *buffer, VkCommandBufferUsageFlags usage)
{
    prefetch_state(buffer);
    cap_recording_clear(&buffer->recording);
    cap_label_stack_reset(&buffer->recording.labels);
    memset(buffer->programs, 0, sizeof(buffer->programs));
    for (size_t point = 0; point < LAYER_BIND_POINTS; point++)
        buffer->bindings[point].count = buffer->bindings[point].pushed.count = 0;
    buffer->draw_state = (struct layer_draw_state){0};
    buffer->bound_stages = buffer->app_queries = buffer->set_history.count = 0;
    buffer->stages_changed = buffer->label_open = false;
    /* A secondary buffer can inherit a condition. */
    buffer->is_conditional = buffer->is_secondary;
    layer_query_chunks_restart(&buffer->queries);
    buffer->timing = choose_timing(buffer, usage);
    buffer->ignored = !cap_stream_is_live(buffer->device->stream);
    if (buffer->device->counters)
        layer_counting_restart(buffer, buffer->pool->family_index, buffer->pool->is_protected,
                               usage);
    if (buffer->is_secondary && (usage & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT))
        layer_begin_pass(buffer, CAP_OP_RENDER, CAP_PASS_INSIDE);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_BeginCommandBuffer(VkCommandBuffer handle,
                                                        const VkCommandBufferBeginInfo *info)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    if (buffer->pool)
        restart(buffer, info->flags);
    return buffer->device->next.BeginCommandBuffer(handle, info);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_EndCommandBuffer(VkCommandBuffer handle)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    layer_close_pass(buffer);
    return buffer->device->next.EndCommandBuffer(handle);
}

VKAPI_ATTR void VKAPI_CALL layer_CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                                                    const VkCommandBuffer *secondaries)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    struct cap_recording *recording = &buffer->recording;
    uint32_t passes_before = recording->passes.count;
    layer_tally_draws(buffer);
    for (uint32_t i = 0; i < count && !buffer->ignored; i++)
        cap_recording_append(recording, &layer_command_buffer_of(secondaries[i])->recording);
    for (uint32_t i = passes_before; buffer->app_queries && i < recording->passes.count; i++)
        recording->passes.items[i].traits |= CAP_TRAIT_FEEDS_APP;
    buffer->device->next.CmdExecuteCommands(handle, count, secondaries);
}
