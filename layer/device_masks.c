#include "layer/device_masks.h"

#include "layer/dispatch.h"

#include <string.h>

/* 0 if it is unknown. */
static size_t size_of(const VkBaseInStructure *node)
{
    switch (node->sType) {
    case VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO:
        return sizeof(VkDeviceGroupSubmitInfo);
    case VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO:
        return sizeof(VkTimelineSemaphoreSubmitInfo);
    case VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO:
        return sizeof(VkProtectedSubmitInfo);
    case VK_STRUCTURE_TYPE_PERFORMANCE_QUERY_SUBMIT_INFO_KHR:
        return sizeof(VkPerformanceQuerySubmitInfoKHR);
#ifdef VK_EXT_frame_boundary
    case VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT:
        return sizeof(VkFrameBoundaryEXT);
#endif
#ifdef VK_NV_low_latency2
    case VK_STRUCTURE_TYPE_LATENCY_SUBMISSION_PRESENT_ID_NV:
        return sizeof(VkLatencySubmissionPresentIdNV);
#endif
    default:
        return 0;
    }
}

static size_t aligned(size_t size)
{
    return (size + 7) / 8 * 8;
}

size_t layer_masked_chain_size(const void *chain, size_t buffers)
{
    const VkDeviceGroupSubmitInfo *group =
        layer_find_struct(chain, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
    if (!group)
        return 0;
    /* With a mask of 0 a buffer need not run, and our copy would wait for its queries for ever. */
    for (uint32_t i = 0; i < group->commandBufferCount; i++)
        if (group->pCommandBufferDeviceMasks[i] != 1)
            return 0;

    size_t size = aligned(buffers * sizeof(uint32_t));
    for (const VkBaseInStructure *node = chain; node != group->pNext; node = node->pNext) {
        if (size_of(node) == 0)
            return 0;
        size += aligned(size_of(node));
    }
    return size;
}

size_t layer_copy_masked_chain(const void *chain, uint32_t buffers, char *copy)
{
    char *next = copy;
    const VkBaseInStructure *node = chain;
    for (; node->sType != VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO; node = node->pNext) {
        VkBaseInStructure *ours = memcpy(next, node, size_of(node));
        next += aligned(size_of(node));
        ours->pNext = (const VkBaseInStructure *)next;
    }
    VkDeviceGroupSubmitInfo *group = memcpy(next, node, sizeof(*group));
    next += aligned(sizeof(*group));

    uint32_t *masks = (uint32_t *)next;
    for (uint32_t i = 0; i < buffers; i++)
        masks[i] = 1;
    group->commandBufferCount = buffers;
    group->pCommandBufferDeviceMasks = masks;
    return (size_t)(next - copy) + aligned(buffers * sizeof(uint32_t));
}
