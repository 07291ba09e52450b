#include "layer/queue.h"

#include "capture/reserve.h"
#include "layer/swapchains.h"

#include <stdlib.h>

struct layer_queue *layer_queue_lock(struct layer_device *device, VkQueue handle)
{
    struct layer_queue *queue = cap_map_get(&device->queues, (uintptr_t)handle);
    if (queue)
        pthread_mutex_lock(&queue->lock);
    return queue;
}

void layer_queue_unlock(struct layer_queue *queue)
{
    pthread_mutex_unlock(&queue->lock);
}

void layer_queue_destroy(void *object)
{
    struct layer_queue *queue = object;
    cap_stream_forget_pending(queue->device->stream, &queue->pending);
    layer_readback_finish(&queue->readback);
    layer_ledger_finish(&queue->ledger);
    cap_recording_finish(&queue->recording);
    cap_label_stack_finish(&queue->labels);
    free(queue->patched.items);
    free(queue->chains.items);
    free(queue->timers_seen.items);
    pthread_mutex_destroy(&queue->lock);
    cap_reserve_free(queue);
}

static void track_queue(struct layer_device *device, VkQueue handle, uint32_t family)
{
    if (!handle || cap_map_get(&device->queues, (uintptr_t)handle))
        return;
    /* Without it, nobody would reset the queries that counters put in the app's buffers. */
    struct layer_queue *queue = cap_reserve_allocate(sizeof(*queue));
    if (!queue)
        return;
    pthread_mutex_init(&queue->lock, NULL);
    queue->device = device;
    queue->number = device->queue_count++;
    layer_readback_init(&queue->readback, device, handle, family);
    if (cap_map_add(&device->queues, (uintptr_t)handle, queue) != CAP_MAP_ADDED)
        layer_queue_destroy(queue);
}

VKAPI_ATTR void VKAPI_CALL layer_GetDeviceQueue(VkDevice handle, uint32_t family, uint32_t index,
                                                VkQueue *queue)
{
    struct layer_device *device = layer_device_of(handle);
    device->next.GetDeviceQueue(handle, family, index, queue);
    track_queue(device, *queue, family);
}

VKAPI_ATTR void VKAPI_CALL layer_GetDeviceQueue2(VkDevice handle, const VkDeviceQueueInfo2 *info,
                                                 VkQueue *queue)
{
    struct layer_device *device = layer_device_of(handle);
    device->next.GetDeviceQueue2(handle, info, queue);
    track_queue(device, *queue, info->queueFamilyIndex);
}

bool layer_ends_frame(const void *chain)
{
#ifdef VK_EXT_frame_boundary
    const VkFrameBoundaryEXT *boundary =
        layer_find_struct(chain, VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT);
    return boundary && (boundary->flags & VK_FRAME_BOUNDARY_FRAME_END_BIT_EXT);
#else
    (void)chain;
    return false;
#endif
}

VKAPI_ATTR VkResult VKAPI_CALL layer_QueueBindSparse(VkQueue handle, uint32_t count,
                                                     const VkBindSparseInfo *binds, VkFence fence)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.QueueBindSparse(handle, count, binds, fence);
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
        if (layer_ends_frame(binds[i].pNext))
            cap_stream_frame(device->stream, CAP_FRAME_BOUNDARY);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL layer_QueuePresentKHR(VkQueue handle, const VkPresentInfoKHR *info)
{
    struct layer_device *device = layer_device_of(handle);
    /* First, since a present can block while another thread submits the next frame. One that fails
     * still ends its frame. */
    for (uint32_t i = 0; i < info->swapchainCount; i++)
        layer_note_present(device, info->pSwapchains[i], info->pImageIndices[i]);
    cap_stream_frame(device->stream, CAP_FRAME_PRESENT);
    return layer_note_loss(device, device->next.QueuePresentKHR(handle, info));
}
