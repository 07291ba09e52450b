#include "layer/chains.h"

#include <string.h>
#include <vulkan/vk_layer.h>

size_t layer_struct_size(VkStructureType type)
{
#define STRUCTURE(value, Type) \
    case value:                \
        return sizeof(Type);

    switch (type) {
        STRUCTURE(VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VkLayerDeviceCreateInfo)
#include "structure_sizes.inc"
    default:
        return 0;
    }
}

static size_t room_for(const VkBaseInStructure *node)
{
    return (layer_struct_size(node->sType) + 7) / 8 * 8;
}

size_t layer_chain_size(const void *chain, const void *last)
{
    size_t size = 0;
    for (const VkBaseInStructure *node = chain; room_for(node); node = node->pNext) {
        size += room_for(node);
        if (node == last)
            return size;
    }
    return 0;
}

void *layer_copy_chain(const void *chain, const void *last, void *copy)
{
    for (const VkBaseInStructure *node = chain;; node = node->pNext) {
        VkBaseInStructure *ours = memcpy(copy, node, layer_struct_size(node->sType));
        if (node == last)
            return ours;
        ours->pNext = copy = (char *)copy + room_for(node);
    }
}
