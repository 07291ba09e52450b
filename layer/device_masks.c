#include "layer/device_masks.h"

#include "layer/chains.h"
#include "layer/dispatch.h"

static size_t room_for_masks(size_t buffers)
{
    return (buffers + 1) / 2 * 2 * sizeof(uint32_t);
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
    size_t size = layer_chain_size(chain, group);
    return size ? size + room_for_masks(buffers) : 0;
}

size_t layer_copy_masked_chain(const void *chain, uint32_t buffers, char *copy)
{
    const void *original = layer_find_struct(chain, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
    size_t size = layer_chain_size(chain, original);
    VkDeviceGroupSubmitInfo *group = layer_copy_chain(chain, original, copy);
    uint32_t *masks = (uint32_t *)(copy + size);
    for (uint32_t i = 0; i < buffers; i++)
        masks[i] = 1;
    group->commandBufferCount = buffers;
    group->pCommandBufferDeviceMasks = masks;
    return size + room_for_masks(buffers);
}
